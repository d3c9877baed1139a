//! The rules that decide one case of an interactive problem.

use std::path::Path;

use anyhow::{Result, ensure};
use fs_err as fs;

use super::case::bad_ending;
use super::checker::{self, Call, Question};
use super::evidence::Recording;
use super::report::Ruling;
use super::run::{Run, RunFolder};
use super::tools::require_success;
use super::{Judge, Task};
use crate::compile::Program;
use crate::files::text;
use crate::problem::Case;
use crate::process::{self, Dialogue, Ending, Limits};

impl Judge {
    /// Runs a case again, to write down its dialogue. Listening in takes time, so no verdict may
    /// rest on that run.
    pub(super) fn recorded_dialogue(
        &self,
        task: &Task,
        solution: &Program,
        case: &Case,
    ) -> Result<Option<Recording>> {
        let Some(interactor) = &task.interactor else { return Ok(None) };
        let answer = case
            .answer
            .as_deref()
            .map(text::read)
            .transpose()?
            .map(text::with_lf)
            .unwrap_or_default();
        let question =
            Question { task, case, answer: &answer, output: b"", solution: &solution.origin };
        let file = self.scratch.file(b"")?.into_temp_path();
        let limits = solution.limits(task.limits);
        let (.., dialogue) = self.converse(interactor, solution, limits, question, Some(&file))?;
        Ok(Some(Recording { file, end: dialogue.end }))
    }

    /// The interactor's log of a right solution's run on a case that has no answer yet.
    pub fn log_of(
        &self,
        task: &Task,
        solution: &Program,
        case: &Case,
        limits: Limits,
    ) -> Result<Vec<u8>> {
        let interactor = task.interactor.as_ref().expect("the task is interactive");
        let question =
            Question { task, case, answer: b"", output: b"", solution: &solution.origin };
        let (call, _, dialogue) = self.converse(interactor, solution, limits, question, None)?;
        if !dialogue.was_cut_short {
            require_success(solution, &dialogue.solution, limits)?;
        }
        let decision = call.interpret(dialogue.interactor, String::new(), |_| true).decision?;
        ensure!(decision.credit.is_accepted(), "the interactor refuses it: {}", decision.message);
        Ok(fs::read(&call.output)?)
    }

    fn converse<'a>(
        &'a self,
        interactor: &'a Program,
        solution: &Program,
        limits: Limits,
        question: Question<'a>,
        transcript: Option<&Path>,
    ) -> Result<(Call<'a>, RunFolder, Dialogue)> {
        // The interactor waits for the solution, so its clock must run out later.
        let own = checker::limits(question.task);
        let patience = Limits { time: own.time + limits.time, ..own };
        let call = Call::new(self, "interactor", interactor, question, patience)?;
        let folder = RunFolder::new(self, solution)?;
        let accepting = question.task.protocol.accepting.unwrap_or_default();
        let dialogue = process::converse(
            folder.launch(solution, limits),
            call.launch(),
            accepting,
            transcript,
        )?;
        Ok((call, folder, dialogue))
    }

    /// Lets `solution` talk to the interactor. The `question` has no output yet.
    pub(super) fn interact(
        &self,
        interactor: &Program,
        solution: &Program,
        limits: Limits,
        question: Question,
    ) -> Result<(Run, Ruling)> {
        let Question { task, case, .. } = question;
        let (call, folder, dialogue) =
            self.converse(interactor, solution, limits, question, None)?;
        let mut run = folder.into_run(dialogue.solution, limits);
        run.usage.stderr = solution.with_own_paths(&run.usage.stderr);

        // The order is Kattis's: an interactor's failure, an early wrong answer, a bad ending. But one
        // that is left without a partner may well crash, and that is no fault of its own.
        let fault =
            bad_ending(&run, solution, case.kind, limits).filter(|_| !dialogue.was_cut_short);
        let has_hung =
            matches!(dialogue.interactor.ending, Ending::Exceeded(_) | Ending::NotStarted(_));
        if fault.is_some() && !has_hung {
            return Ok((run, fault.into()));
        }
        let decision = match call.interpret(dialogue.interactor, String::new(), |_| true).decision {
            Ok(decision) => decision,
            Err(failure) => return Ok((run, failure.into())),
        };
        if let Some(checker) = &task.checker
            && decision.credit.is_accepted()
        {
            let log = fs::read(&call.output)?;
            let answered = self.ask_checker(checker, Question { output: &log, ..question })?;
            return Ok((run, answered.decision.map_or_else(Ruling::from, Ruling::from)));
        }
        Ok((run, decision.into()))
    }
}
