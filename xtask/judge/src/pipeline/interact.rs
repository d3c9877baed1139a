//! The rules that decide one case of an interactive problem.

use anyhow::Result;
use fs_err as fs;

use super::Judge;
use super::case::{Ruling, bad_ending};
use super::checker::{self, Call, Question};
use super::run::{Run, RunFolder};
use crate::compile::Program;
use crate::process::{self, Limits};

impl Judge {
    /// Lets `solution` talk to the interactor. The `question` has no output yet.
    pub(super) fn interact(
        &self,
        interactor: &Program,
        solution: &Program,
        limits: Limits,
        question: Question,
    ) -> Result<(Run, Ruling)> {
        let Question { task, case, .. } = question;
        // The interactor waits for the solution, so its clock must run out later.
        let own = checker::limits(task);
        let patience = Limits { time: own.time + limits.time, ..own };
        let call = Call::new(self, "interactor", interactor, question, patience)?;
        let folder = RunFolder::new(self, solution)?;
        let accepting = task.protocol.accepting.unwrap_or_default();
        let dialogue =
            process::converse(folder.launch(solution, limits), call.launch(), accepting)?;
        let run = folder.into_run(dialogue.solution, limits);

        // The order is Kattis's: an interactor's failure, an early wrong answer, a bad ending.
        let decision = match call.interpret(dialogue.interactor, String::new(), |_| true).decision {
            Ok(decision) => decision,
            Err(failure) => return Ok((run, self.ruling_on_failure(failure)?)),
        };
        if dialogue.was_cut_short {
            return Ok((run, decision.into()));
        }
        if let Some(fault) = bad_ending(&run, solution, case.kind, limits) {
            return Ok((run, Some(fault).into()));
        }
        if let Some(checker) = &task.checker
            && decision.credit.is_accepted()
        {
            let log = fs::read(&call.output)?;
            let answered = self.ask_checker(checker, Question { output: &log, ..question })?;
            let ruling = match answered.decision {
                Ok(decision) => decision.into(),
                Err(failure) => self.ruling_on_failure(failure)?,
            };
            return Ok((run, ruling));
        }
        Ok((run, decision.into()))
    }
}
