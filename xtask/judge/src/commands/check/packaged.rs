//! Checks a problem: its inputs by its validators, and each of its own solutions against what is
//! expected of it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Check;
use crate::compile::Source;
use crate::files;
use crate::files::shown::{quoted, widest};
use crate::pipeline::{Code, Judgement, Submission, Task};
use crate::problem::{self, Location, OwnSolution, Tests};
use crate::report::summary::Summary;

impl Check<'_> {
    pub(super) fn packaged_solutions(&mut self, tests: &Path) -> Result<()> {
        ensure!(
            self.args.only.is_none() && !problem::is_input(tests),
            "name a solution too, as in `judge sol.cpp --tests {}`",
            tests.display()
        );
        let task = self.task(Tests::At(&Location::of(tests)), None)?;
        let illegal = self.judge.illegal_tests(&task)?;
        ensure!(
            !task.problem.solutions.is_empty() || !illegal.is_empty(),
            "{} holds no solutions of its own; name one with --solution, or a problem",
            tests.display()
        );
        for fault in illegal {
            self.fail(fault);
        }
        self.own_solutions(&task, tests, None)
    }

    /// The same for tests that have just been made and validated, where the `model` has run already.
    pub fn after_making(mut self, tests: &Path, model: Option<Submission>) -> Result<Summary> {
        let task = self.task(Tests::At(&Location::of(tests)), None)?;
        if task.problem.solutions.is_empty() {
            self.console.note("no solution has been tried on them; `model` can name one");
            return Ok(self.summary);
        }
        self.own_solutions(&task, tests, model)?;
        self.finish()
    }

    fn own_solutions(
        &mut self,
        task: &Arc<Task>,
        tests: &Path,
        mut model: Option<Submission>,
    ) -> Result<()> {
        task.problem.require_named_solutions()?;
        // Tests that are not whole can show nothing about a solution.
        if !task.faults.is_empty() {
            return Ok(());
        }
        let label = |name: &str| {
            quoted(
                &Path::new(name).strip_prefix(tests).unwrap_or(name.as_ref()).display().to_string(),
            )
        };
        let mut judged = Vec::new();
        let mut submissions = Vec::new();
        for solution in &task.problem.solutions {
            let name = label(solution.program.name());
            let source = match solution.source(&task.problem) {
                Ok(source) => Source { sanitize: self.args.sanitize, ..source.clone() },
                Err(reason) => {
                    self.console.note(&format!("{name} is not judged: {reason}"));
                    continue;
                }
            };
            let own = model.take_if(|model| is_built_from(model, &source));
            let runs_every_case = !solution.expectation.allows_skipping();
            submissions.push(Submission {
                runs_every_case,
                may_fail_checker: true,
                ..own.unwrap_or(Submission::of_source(source))
            });
            judged.push(solution);
        }
        let judgements = self.judge.judge(task, &submissions)?.judgements;

        let labels = Vec::from_iter(judged.iter().map(|solution| label(solution.program.name())));
        let width = widest(&labels);
        for (label, judgement) in labels.iter().zip(&judgements) {
            self.console.row(label, width, judgement);
        }
        for (index, judgement) in judgements.iter().enumerate() {
            self.hold_against(judged[index], &labels[index], judgement);
        }
        self.judgements.extend(judgements);
        Ok(())
    }

    fn hold_against(&mut self, solution: &OwnSolution, label: &str, judgement: &Judgement) {
        let expectation = &solution.expectation;
        // That ends the run with an error, once all the rows are shown.
        if judgement.require_verdicts().is_err() {
            return;
        }
        if expectation.holds(&judgement.achieved()) {
            self.summary.add_solution(true);
        } else if judgement.was_left_out_of_the_limit(solution) {
            self.console.note(&format!(
                "{label} is not counted: it is too slow here for a limit that comes from compiled solutions"
            ));
        } else {
            let who = if solution.is_users { "the settings expect" } else { "the package expects" };
            self.summary.add_solution(false);
            self.fail(format!("{label} differs from what {who}: {}", expectation.words));
        }
    }
}

fn is_built_from(submission: &Submission, source: &Source) -> bool {
    matches!(&submission.code, Code::Built(Ok(program)) if files::is_same(&program.origin, &source.file))
}
