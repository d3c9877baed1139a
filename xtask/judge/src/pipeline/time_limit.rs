//! Derives a time limit from a package's solutions, as Kattis does where the package states none.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::{Judge, Judgement, Submission, Task, TimeOrigin};
use crate::compile::Source;
use crate::problem::{OwnSolution, TimeRule, Timed};
use crate::rules::Verdict;

/// What a solution gets while its time is measured.
const MEASURING_TIME: Duration = Duration::from_secs(30);

impl Judge {
    /// Sets the limit, if any right solution runs here. Under CPython, solutions count only if no
    /// other right one does, since Kattis's PyPy is far quicker.
    pub(super) fn derive_time_limit(&self, task: &mut Task, rule: TimeRule) -> Result<()> {
        let mut measuring = task.clone();
        measuring.limits.time = MEASURING_TIME;
        let measuring = Arc::new(measuring);
        let problem = &measuring.problem;

        let mut measured = Vec::new();
        for is_interpreted in [false, true] {
            let mut alike = Vec::new();
            for own in &problem.solutions {
                if let Ok(source) = own.source(problem)
                    && problem.solution(source.clone()).is_interpreted() == is_interpreted
                {
                    alike.push((own, source));
                }
            }
            measured.extend(self.measure(&measuring, &alike)?);
            let has_a_right_one = measured
                .iter()
                .any(|(own, judgement)| own.is_right(problem) && judgement.passes_all());
            let judgements = measured.iter().map(|(_, judgement)| judgement);
            if let Some(slowest) = judgements.max_by_key(|judgement| judgement.most_cpu())
                && has_a_right_one
            {
                set_limit(task, rule, slowest);
                break;
            }
        }
        Ok(())
    }

    /// Judges each solution on the tests where it may not time out. One that does time out even
    /// now, or that fails although it should be right, says nothing about the limit.
    fn measure<'a>(
        &self,
        task: &Arc<Task>,
        solutions: &[(&'a OwnSolution, &Source)],
    ) -> Result<Vec<(&'a OwnSolution, Judgement)>> {
        let mut measured = Vec::new();
        let mut on_all = Vec::new();
        let mut submissions = Vec::new();
        for &(own, source) in solutions {
            let submission =
                Submission { may_fail_checker: true, ..Submission::of_source(source.clone()) };
            match &own.timed {
                Timed::OnAll => {
                    on_all.push(own);
                    submissions.push(submission);
                }
                Timed::On(patterns) => {
                    let some =
                        task.with_some(|case| patterns.iter().any(|own| own.fits(&case.name)));
                    if let Some(some) = some {
                        measured.push((own, self.judge_one(&some, submission)?));
                    }
                }
            }
        }
        measured.extend(on_all.into_iter().zip(self.judge(task, &submissions)?.judgements));
        measured.retain(|(own, judgement)| {
            let is_right = own.is_right(&task.problem);
            judgement.passes_all() || !is_right && judgement.count(Verdict::TimeLimit) == 0
        });
        Ok(measured)
    }
}

impl Judgement {
    /// Whether it is of this `solution`, which the limit was not derived from and which is too slow
    /// for it. Kattis runs Python several times as fast as CPython does.
    pub fn was_left_out_of_the_limit(&self, solution: &OwnSolution) -> bool {
        let Ok(source) = solution.program.source() else { return false };
        self.task.time_origin == TimeOrigin::Derived
            && self.task.problem.solution(source.clone()).is_interpreted()
            && self.count(Verdict::TimeLimit) > 0
    }
}

fn set_limit(task: &mut Task, rule: TimeRule, slowest: &Judgement) {
    let steps = slowest.most_cpu().mul_f64(rule.factor).div_duration_f64(rule.step).ceil();
    task.limits.time = rule.step.mul_f64(steps.max(1.0));
    task.time_origin = TimeOrigin::Derived;
    task.notes_on_limits.push(format!(
        "the package states no time limit, so it is {0} ms, from {1} times the {2} ms of {3}; \
         `time-limit-ms = {0}` in a settings file fixes it",
        task.limits.time.as_millis(),
        rule.factor,
        slowest.most_cpu().as_millis(),
        slowest.name,
    ));
}
