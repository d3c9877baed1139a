//! Lets a problem's right solutions prove its settings, and give its time limit where it has none.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::{Judge, Judgement, Submission, Task, TimeOrigin};
use crate::compile::Source;
use crate::problem::TimeRule;
use crate::settings::Model;

/// What a right solution gets while its time is measured.
const MEASURING_TIME: Duration = Duration::from_secs(30);
const LEAST_DERIVED: Duration = Duration::from_secs(1);

pub enum Proof {
    /// The model of this name earns full marks.
    By(String),
    /// No model can be built here.
    NoModel,
    /// None earns full marks, and this one came nearest.
    Failed(Box<Judgement>),
}

impl Task {
    /// The solutions that the package calls right, compiled languages first.
    fn right_solutions(&self, must_count_for_time: bool) -> Vec<&Source> {
        let most = self.problem.points().map(|points| points.most());
        let mut right = Vec::new();
        for own in &self.problem.solutions {
            if own.expectation.is_of_a_right_one(most)
                && (own.counts_for_time || !must_count_for_time)
            {
                right.extend(own.source(&self.problem));
            }
        }
        right.sort_by_key(|source| source.language.map(|own| (!own.is_compiled, own.is_slow)));
        right
    }
}

impl Judge {
    /// Judges the problem's models, until one earns full marks.
    pub fn prove(&self, task: &Arc<Task>) -> Result<Proof> {
        let models = match &task.problem.model {
            Some(Model::None) => Vec::new(),
            Some(Model::File(source)) => vec![&**source],
            None => task.right_solutions(false),
        };
        let mut nearest: Option<Judgement> = None;
        for source in models {
            let judgement = self.judge_one(task, Submission::of_source(source.clone()))?;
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

    /// Sets the limit that Kattis would derive, if any accepted solution runs here. Python counts
    /// only if no compiled solution does, since Kattis's Python is far quicker than the usual one.
    pub(super) fn derive_time_limit(&self, task: &mut Task, rule: TimeRule) -> Result<()> {
        let mut measuring = task.clone();
        measuring.problem.limits.time = MEASURING_TIME;
        let measuring = Arc::new(measuring);
        let right = measuring.right_solutions(true);
        let is_compiled = |source: &&Source| source.language.is_some_and(|own| own.is_compiled);
        for alike in right.chunk_by(|a, b| is_compiled(a) == is_compiled(b)) {
            let submissions =
                Vec::from_iter(alike.iter().map(|&source| Submission::of_source(source.clone())));
            let judgements = self.judge(&measuring, &submissions)?.judgements;
            let accepted = judgements.iter().filter(|judgement| judgement.passes_all());
            let Some(slowest) = accepted.max_by_key(|judgement| judgement.most_cpu()) else {
                continue;
            };
            let steps =
                (slowest.most_cpu().mul_f64(rule.factor).div_duration_f64(rule.step)).ceil();
            task.problem.limits.time = rule.step.mul_f64(steps).max(LEAST_DERIVED);
            task.time_origin = TimeOrigin::Derived;
            task.problem.notes.push(format!(
                "the package states no time limit, so it is {0} ms, from {1} times the {2} ms of {3}; \
                 `time-limit-ms = {0}` in a settings file fixes it",
                task.problem.limits.time.as_millis(),
                rule.factor,
                slowest.most_cpu().as_millis(),
                slowest.name,
            ));
            break;
        }
        Ok(())
    }
}
