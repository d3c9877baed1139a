//! Judges the solutions that a package holds, each against what the package expects of it.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Check;
use crate::compile::Source;
use crate::pipeline::{Code, Judgement, Submission, TimeOrigin};
use crate::problem::{self, Location, OwnSolution, Tests};
use crate::report::terminal::{quoted, widest};
use crate::rules::Verdict;

impl Check<'_> {
    pub(super) fn packaged_solutions(&mut self, tests: &Path) -> Result<()> {
        ensure!(
            self.args.only.is_none() && !problem::is_input(tests),
            "name a solution too, as in `judge sol.cpp --tests {}`",
            tests.display()
        );
        let task = self.task(Tests::At(&Location::of(tests)), None)?;
        ensure!(
            !task.problem.solutions.is_empty(),
            "{} holds no solutions of its own; name one with --solution, or a problem",
            tests.display()
        );
        // Tests that are not whole can show nothing about a solution.
        if !task.faults.is_empty() {
            return Ok(());
        }
        let label = |name: &str| {
            quoted(
                &Path::new(name).strip_prefix(tests).unwrap_or(name.as_ref()).display().to_string(),
            )
        };
        let mut expectations = Vec::new();
        let mut submissions = Vec::new();
        for solution in &task.problem.solutions {
            let OwnSolution { program, expectation, .. } = solution;
            let source = match solution.source(&task.problem) {
                Ok(source) => source,
                Err(reason) => {
                    self.console
                        .note(&format!("{} is not judged: {reason}", label(program.name())));
                    continue;
                }
            };
            let source = Source { sanitize: self.args.sanitize, ..source.clone() };
            let runs_every_case = !expectation.allows_skipping();
            submissions.push(Submission { runs_every_case, ..Submission::of_source(source) });
            expectations.push(expectation);
        }
        let judgements = self.judge.judge(&task, &submissions)?.judgements;

        let labels = Vec::from_iter(judgements.iter().map(|judgement| label(&judgement.name)));
        let width = widest(&labels);
        for (label, judgement) in labels.iter().zip(&judgements) {
            self.console.row(label, width, judgement);
        }
        for (index, judgement) in judgements.iter().enumerate() {
            let label = &labels[index];
            let submission = &submissions[index];
            let expectation = expectations[index];
            if expectation.holds(&judgement.achieved()) {
                self.summary.add_solution(true);
            } else if was_left_out_of_the_limit(submission, judgement) {
                self.console.note(&format!(
                    "{label} is not counted: it is too slow here for a limit that comes from compiled solutions"
                ));
            } else if judgement.require_compiler().is_ok() {
                self.summary.add_solution(false);
                self.fail(format!(
                    "{label} differs from what the package expects: {}",
                    expectation.words
                ));
            }
        }
        self.judgements.extend(judgements);
        Ok(())
    }
}

/// Kattis runs Python several times as fast as CPython does, and derives its limit from that too.
fn was_left_out_of_the_limit(submission: &Submission, judgement: &Judgement) -> bool {
    let Code::Source(source) = &submission.code else { return false };
    judgement.task.time_origin == TimeOrigin::Derived
        && judgement.task.problem.solution(source.clone()).is_interpreted()
        && judgement.count(Verdict::TimeLimit) > 0
}
