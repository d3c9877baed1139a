//! Runs a solution on ever larger generated inputs until it fails, and then looks for a shorter
//! failure. No input is ever edited, so what it shows is as legal as the generator makes it.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;

use super::generate::{Draw, Generated, Generator, Reference};
use super::{Judge, Judgement, Task};
use crate::compile::Program;
use crate::files::{self, interrupt::PostponedInterrupt};
use crate::problem::Problem;
use crate::process::MB;
use crate::progress;
use crate::rules::Verdict;

/// The first inputs are tiny, so it takes a few to have different answers.
const INPUTS_FOR_CHECKER: usize = 10;
/// How many bytes of shorter inputs may wait on the disk at once.
const MOST_WAITING: u64 = 128 * MB;
/// Inputs just short of one that times out are slow too. Together they get so many time limits.
const PATIENCE: u32 = 8;

pub struct Stress<'a> {
    pub judge: &'a Judge,
    pub problem: &'a Problem,
    pub solution: &'a Program,
    pub generator: &'a Generator,
    /// An interactor needs none.
    pub reference: Option<&'a Reference>,
    pub seed: u64,
    pub runs: usize,
    /// The hashes of the inputs that were tried before any failure.
    pub inputs_seen: Mutex<HashSet<String>>,
}

/// One input, and what came of it.
pub struct Tried<'a> {
    pub generated: Generated<'a>,
    pub judgement: Judgement,
}

impl<'a> Stress<'a> {
    /// Most inputs are small, and the last have the full size.
    pub fn draws(&self) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        self.growing(self.seeds(), self.generator.largest, 1.5)
    }

    /// Seeds of 31 bits come from a sequence that never repeats.
    fn seeds(&self) -> impl Iterator<Item = u64> + use<> {
        const ODD_STEP: u64 = 0x4F1B_BCDD;
        let are_wide = self.generator.takes_wide_seeds;
        let mut random = Rng::with_seed(self.seed);
        let first = Rng::with_seed(self.seed).u64(..1 << 31);
        (0..).map(
            move |run| {
                if are_wide { random.u64(..) } else { (first + run * ODD_STEP) % (1 << 31) }
            },
        )
    }

    /// Each round tries every shape. The higher `slowness` is, the longer the sizes stay small.
    fn growing<Seeds: Iterator<Item = u64>>(
        &self,
        seeds: Seeds,
        largest: usize,
        slowness: f64,
    ) -> impl Iterator<Item = Draw<'a>> + use<'a, Seeds> {
        let shapes = &self.generator.shapes;
        let in_round = shapes.len().max(1);
        let last_round = (self.runs / in_round).max(2) - 1;
        (0..self.runs).zip(seeds).map(move |(run, seed)| {
            let done = ((run / in_round) as f64 / last_round as f64).min(1.0);
            let size = (largest as f64).powf(done.powf(slowness)).round() as usize;
            Draw { shape: shapes.get(run % in_round).map(String::as_str), size, seed }
        })
    }

    /// The rules that each input is judged by. A checker is tried on the problem's own tests, or
    /// else on the first inputs.
    pub fn task(&self) -> Result<Arc<Task>> {
        if !self.problem.cases.is_empty() {
            return self.judge.task(self.problem.clone());
        }
        let mut first = Vec::new();
        if self.problem.comparison.has_program() {
            for draw in self.draws().take(INPUTS_FOR_CHECKER) {
                let mut generated = self.judge.generate(self.generator, draw)?;
                self.judge.answer(self.reference, &mut generated)?;
                first.push(generated);
            }
        }
        let cases = first.iter().map(|generated| generated.case.clone());
        self.judge
            .task(self.problem.with_cases(cases.filter(|case| !case.is_unchecked()).collect()))
    }

    /// The failure comes with the number of its input, counted from 1.
    pub fn first_failure(&self, task: &Task) -> Result<Option<(usize, Tried<'a>)>> {
        let bar = progress::bar("trying", self.runs);
        self.judge.first_in_order((1..).zip(self.draws()), |(run, draw)| {
            bar.inc(1);
            let generated = self.judge.generate(self.generator, draw)?;
            let hash = files::hash(&generated.case.input)?;
            self.inputs_seen.lock().expect("no thread panics while it holds this").insert(hash);
            let tried = self.attempt(task, generated)?;
            Ok((!tried.judgement.passes_all()).then_some((run, tried)))
        })
    }

    /// The shortest failure among as many inputs again, of the same size as `failure` and below.
    /// After an `interrupt`, it is the shortest so far.
    pub fn shortest_failure(
        &self,
        task: &Task,
        mut failure: Tried<'a>,
        interrupt: &PostponedInterrupt,
    ) -> Result<Tried<'a>> {
        let bar = progress::bar("looking for a shorter one", self.runs);
        let seeds = self.seeds().skip(self.runs);
        let draws = Vec::from_iter(self.growing(seeds, failure.generated.draw.size, 1.0));
        let has_timed_out = failure.judgement.count(Verdict::TimeLimit) > 0;
        let time_limit = self.solution.limits(task.limits).time;
        let patience =
            Mutex::new(if has_timed_out { PATIENCE * time_limit } else { Duration::MAX });
        let patience = || patience.lock().expect("no thread panics while it holds this");

        let mut tried = HashSet::new();
        for batch in draws.chunks((MOST_WAITING / failure.generated.length.max(1)).max(2) as usize)
        {
            let candidates = self.judge.for_each(batch, |&draw| {
                bar.inc(1);
                if interrupt.has_come() {
                    return Ok(None);
                }
                let generated = self.judge.generate(self.generator, draw)?;
                let is_shorter = generated.length < failure.generated.length;
                Ok(is_shorter.then_some((files::hash(&generated.case.input)?, generated)))
            })?;
            let mut candidates = Vec::from_iter(candidates.into_iter().flatten());
            candidates.retain(|(hash, _)| tried.insert(hash.clone()));
            candidates.sort_by_key(|(_, generated)| generated.length);

            // The shortest go first, so the search ends with the first failure, time-out or not.
            let in_time = candidates
                .into_iter()
                .take_while(|_| !patience().is_zero() && !interrupt.has_come());
            let shorter = self.judge.first_in_order(in_time, |(_, generated)| {
                let tried = self.attempt(task, generated)?;
                let mut left = patience();
                *left = left.saturating_sub(
                    tried.judgement.results().map(|(_, outcome)| outcome.cpu).sum(),
                );
                Ok((!tried.judgement.passes_all()).then_some(tried))
            })?;
            failure = shorter.unwrap_or(failure);
        }
        Ok(failure)
    }

    pub fn distinct_inputs(&self) -> usize {
        self.inputs_seen.lock().expect("no thread panics while it holds this").len()
    }

    fn attempt(&self, task: &Task, mut generated: Generated<'a>) -> Result<Tried<'a>> {
        self.judge.answer(self.reference, &mut generated)?;
        let task = task.with_only(&generated.case);
        let judgement = self.judge.judge_on_this_thread(&task, self.solution)?;
        Ok(Tried { generated, judgement })
    }
}
