//! Runs a solution on ever larger generated inputs, until it fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;

use super::generate::{Generated, Generator, Recipe, Reference};
use super::{Judge, Judgement, Task};
use crate::compile::Program;
use crate::progress;
use crate::settings::Settings;
use crate::suite::Suite;

/// The first inputs are tiny, so it takes a few to have different answers.
const INPUTS_FOR_CHECKER: usize = 10;

pub struct Stress<'a> {
    pub judge: &'a Judge,
    pub settings: &'a Settings,
    pub solution: &'a Program,
    pub generator: &'a Generator,
    pub reference: &'a Reference,
    pub seed: u64,
    pub runs: usize,
}

pub struct Failure<'a> {
    /// Which input it was, counted from 1.
    pub run: usize,
    pub generated: Generated<'a>,
    pub judgement: Judgement,
}

impl<'a> Stress<'a> {
    /// Each round tries every shape. Most rounds are small, and the last has the full size.
    pub fn recipes(&self) -> impl Iterator<Item = Recipe<'a>> + use<'a> {
        let Generator { shapes, largest, .. } = self.generator;
        let last_round = (self.runs / shapes.len()).max(2) - 1;
        let mut seeds = Rng::with_seed(self.seed);
        (0..self.runs).map(move |run| {
            let done = ((run / shapes.len()) as f64 / last_round as f64).min(1.0);
            let size = (*largest as f64).powf(done.powf(1.5)).round() as usize;
            Recipe { shape: &shapes[run % shapes.len()], size, seed: seeds.u64(..) }
        })
    }

    /// The rules that each input is judged by. A checker is tried on the first inputs.
    pub fn task(&self) -> Result<Arc<Task>> {
        let mut first = Vec::new();
        if self.settings.comparison.as_ref().is_some_and(|how| how.checker.is_some()) {
            for recipe in self.recipes().take(INPUTS_FOR_CHECKER) {
                let mut generated = self.judge.generate(self.generator, recipe)?;
                self.judge.answer(self.reference, &mut generated)?;
                first.push(generated);
            }
        }
        let cases = first.iter().map(|generated| generated.case.clone());
        self.judge
            .task(self.settings, Suite::of(cases.filter(|case| !case.is_unchecked()).collect()))
    }

    pub fn first_failure(&self, task: &Task) -> Result<Option<Failure<'a>>> {
        let bar = progress::bar("trying", self.runs);
        first_in_order(self.judge, (1..).zip(self.recipes()), |(run, recipe)| {
            bar.inc(1);
            self.attempt(task, run, self.judge.generate(self.generator, recipe)?)
        })
    }

    fn attempt(
        &self,
        task: &Task,
        run: usize,
        mut generated: Generated<'a>,
    ) -> Result<Option<Failure<'a>>> {
        self.judge.answer(self.reference, &mut generated)?;
        let task = task.with_only(&generated.case);
        let judgement = self.judge.judge_on_this_thread(&task, self.solution)?;
        Ok((!judgement.passes_all()).then_some(Failure { run, generated, judgement }))
    }
}

/// What `attempt` finds, or its error, for the first of the `items` that gives either. It uses all
/// the threads, and still gives what one thread would.
fn first_in_order<Item: Send, Found: Send>(
    judge: &Judge,
    items: impl Iterator<Item = Item> + Send,
    attempt: impl Fn(Item) -> Result<Option<Found>> + Sync,
) -> Result<Option<Found>> {
    let is_over = AtomicBool::new(false);
    // Items start in order, so all those before a find have started when it is made.
    let started = items.enumerate().take_while(|_| !is_over.load(Ordering::Relaxed));
    let finds = started.par_bridge().filter_map(|(place, item)| {
        let found = attempt(item).transpose()?;
        is_over.store(true, Ordering::Relaxed);
        Some((place, found))
    });
    let first = judge.threads.install(|| finds.min_by_key(|&(place, _)| place));
    first.map(|(_, found)| found).transpose()
}
