//! Lets a problem's own solutions prove its settings: right ones must pass, and wrong ones fail.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::{Judge, Judgement, Task};
use crate::compile::Source;
use crate::compile::language::Language;
use crate::problem::OwnSolution;
use crate::rules::Verdict;
use crate::settings::Model;

/// One wrong solution may pass because the tests are weak, but hardly this many.
const MOST_WRONG_TRIED: usize = 3;

pub enum Proof {
    /// The model of this name earns full marks.
    By(String),
    /// No model can be built here.
    NoModel,
    /// None earns full marks, and this one came nearest.
    Failed(Box<Judgement>),
}

impl Task {
    /// The problem's own solutions that are wanted and can be judged, the quickest languages first.
    fn solutions_that(&self, are_wanted: impl Fn(&OwnSolution) -> bool) -> Vec<&Source> {
        let wanted = self.problem.solutions.iter().filter(|own| are_wanted(own));
        let mut sources = Vec::from_iter(wanted.flat_map(|own| own.source(&self.problem)));
        sources.sort_by_key(|source| source.language.map(|own| (!own.is_compiled, own.is_slow)));
        sources
    }

    fn right_solutions(&self) -> Vec<&Source> {
        self.solutions_that(|own| own.is_right(&self.problem))
    }
}

impl Judge {
    /// Judges the problem's models, until one earns full marks.
    pub fn prove(&self, task: &Arc<Task>) -> Result<Proof> {
        let models = match &task.problem.model {
            Some(Model::None) => Vec::new(),
            Some(Model::File(model)) => {
                vec![
                    model
                        .source()
                        .map_err(|reason| anyhow!("the model {}: {reason}", model.name()))?,
                ]
            }
            None => task.right_solutions(),
        };
        self.prove_by(task, models)
    }

    /// The same for the package's right solutions in one language, unless the settings replace them.
    pub fn prove_language(&self, task: &Arc<Task>, language: &Language) -> Result<Proof> {
        let mut models = task.right_solutions();
        // Where all are in this language, `prove` has shown it already.
        let are_all_in_it = models.iter().all(|source| source.language == Some(language));
        if task.problem.model.is_some() || are_all_in_it {
            return Ok(Proof::NoModel);
        }
        models.retain(|source| source.language == Some(language));
        self.prove_by(task, models)
    }

    fn prove_by(&self, task: &Arc<Task>, models: Vec<&Source>) -> Result<Proof> {
        let mut nearest: Option<Judgement> = None;
        for source in models {
            let judgement = self.judge_one(task, self.submission(task, source)?)?;
            if judgement.has_full_marks() {
                return Ok(Proof::By(judgement.name));
            }
            if let Err(failure) = &judgement.program
                && !failure.is_compile_error()
            {
                if task.problem.model.is_some() {
                    return Err(anyhow!("the model {}: {}", source.name, failure.words()));
                }
                continue;
            }
            let merit = |own: &Judgement| (own.program.is_ok(), own.points());
            if nearest.as_ref().is_none_or(|nearest| merit(&judgement) > merit(nearest)) {
                nearest = Some(judgement);
            }
        }
        Ok(nearest.map_or(Proof::NoModel, |judgement| Proof::Failed(judgement.into())))
    }

    /// Tries a few solutions that should give wrong answers, where a program decides. Gives their
    /// names if it finds no fault with any of them.
    pub fn wrong_ones_that_pass(&self, task: &Arc<Task>) -> Result<Option<Vec<String>>> {
        if !task.problem.comparison.has_program() || matches!(task.problem.model, Some(Model::None))
        {
            return Ok(None);
        }
        let mut passing = Vec::new();
        for source in task.solutions_that(|own| own.expectation.is_of_a_wrong_one()) {
            let judgement = self.judge_one(task, self.submission(task, source)?)?;
            if judgement.program.is_err() {
                continue;
            }
            if !judgement.has_full_marks() || judgement.count(Verdict::WrongAnswer) > 0 {
                return Ok(None);
            }
            passing.push(judgement.name);
            if passing.len() == MOST_WRONG_TRIED {
                break;
            }
        }
        Ok((!passing.is_empty()).then_some(passing))
    }
}
