//! The rules that decide one case.

use anyhow::{Error, Result};

use super::checker::Question;
use super::report::{Fault, Outcome};
use super::run::{Recorded, Run};
use super::{Judge, Purpose, Task};
use crate::compile::Program;
use crate::files::text;
use crate::problem::{Case, CaseKind};
use crate::process::{Ending, Limit, Limits};
use crate::rules::compare::{self, Words};
use crate::rules::points::Credit;
use crate::rules::protocol::Decision;
use crate::settings::{Comparison, USUAL_OUTPUT_LIMIT};

/// A failure counts only if this many bytes can still be written.
const ROOM_TO_RUN: u64 = 256 << 10;

/// A judged case, with all that its explanation might need.
pub struct Judged {
    pub outcome: Outcome,
    pub run: Run,
    pub answer: Option<Vec<u8>>,
}

/// What a case earned, and why that is not everything.
pub struct Ruling {
    credit: Credit,
    fault: Option<Fault>,
}

impl From<Option<Fault>> for Ruling {
    fn from(fault: Option<Fault>) -> Self {
        Self { credit: if fault.is_some() { Credit::NONE } else { Credit::FULL }, fault }
    }
}

/// How a checker or an interactor has failed. Whether that stops the run is decided later.
impl From<Error> for Ruling {
    fn from(failure: Error) -> Self {
        Some(Fault::CheckerFailed(failure.to_string())).into()
    }
}

impl From<Decision> for Ruling {
    fn from(Decision { credit, message }: Decision) -> Self {
        Self { credit, fault: (!credit.is_accepted()).then_some(Fault::Rejected(message)) }
    }
}

impl Judge {
    pub(super) fn judge_case(
        &self,
        task: &Task,
        program: &Program,
        case: &Case,
        recorded: Option<&Recorded>,
    ) -> Result<Judged> {
        let answer = case.answer.as_deref().map(text::read).transpose()?.map(text::with_lf);
        let limits = limits(task, program, case, answer.as_deref());
        let question = Question {
            task,
            case,
            answer: answer.as_deref().unwrap_or_default(),
            output: b"",
            solution: &program.origin,
        };
        let (run, Ruling { credit, fault }) = match &task.interactor {
            Some(interactor) => self.interact(interactor, program, limits, question)?,
            None => self.run_and_compare(program, limits, question, recorded)?,
        };
        if fault.is_some() {
            self.scratch.require_room(ROOM_TO_RUN)?;
        }
        let is_oddly_spaced = fault.is_none()
            && answer.is_some()
            && matches!(task.problem.comparison, Comparison::Words { words, .. } if words == Words::default())
            && !compare::is_spaced_alike(question.answer, run.output());
        let outcome = Outcome {
            fault: fault.map(Box::new),
            credit,
            cpu: run.usage.cpu,
            memory: run.usage.memory,
            lacks_file: lacks_file(task, case, &run),
            is_oddly_spaced,
        };
        Ok(Judged { outcome, run, answer })
    }

    /// The `question` has no output yet.
    fn run_and_compare(
        &self,
        program: &Program,
        limits: Limits,
        question: Question,
        recorded: Option<&Recorded>,
    ) -> Result<(Run, Ruling)> {
        let Question { task, case, answer, .. } = question;
        let input = if program.checks_its_input { &case.input } else { case.text_input() };
        let run = match recorded {
            Some(recorded) => self.replay(program, &task.problem.files, limits, recorded)?,
            None => self.run(program, &task.problem.files, limits, input)?,
        };
        let is_file_empty =
            run.file.as_ref().is_some_and(Vec::is_empty) && !answer.trim_ascii().is_empty();

        let ruling = if let Some(fault) = bad_ending(&run, program, case.kind, limits) {
            Some(fault).into()
        } else if lacks_file(task, case, &run) || is_file_empty {
            Some(Fault::NoAnswer { printed: !run.stdout.is_empty() }).into()
        } else if case.kind == CaseKind::Refused || case.is_unchecked() {
            None.into()
        } else {
            self.compare(Question { output: run.output(), ..question })?
        };
        Ok((run, ruling))
    }

    fn check(&self, checker: &Program, question: Question) -> Result<Ruling> {
        let failure = match self.ask_checker(checker, question)?.decision {
            Ok(decision) => return Ok(decision.into()),
            Err(failure) => failure,
        };
        if self.purpose == Purpose::Marking && question.case.answer.is_some() {
            // A checker that fails on the answer too is broken, whatever the pupil wrote.
            self.ask_checker(checker, Question { output: question.answer, ..question })?.decision?;
        }
        Ok(failure.into())
    }

    fn compare(&self, question: Question) -> Result<Ruling> {
        let Comparison::Words { words, by_case } = &question.task.problem.comparison else {
            let checker = question.task.checker.as_ref().expect("the task has built its checker");
            return self.check(checker, question);
        };
        let words = by_case.get(&question.case.name).unwrap_or(words);
        Ok(words.difference(question.answer, question.output).map(Fault::Differs).into())
    }
}

fn lacks_file(task: &Task, case: &Case, run: &Run) -> bool {
    task.problem.files.output.is_some() && run.file.is_none() && case.kind != CaseKind::Refused
}

/// A solution may always write twice as much as the answer.
fn limits(task: &Task, program: &Program, case: &Case, answer: Option<&[u8]>) -> Limits {
    let mut limits = program.limits(task.limits);
    limits.output = limits.output.max(2 * answer.unwrap_or_default().len() as u64);
    if case.is_unchecked() {
        // Nobody knows how long its answer is.
        limits.output = limits.output.max(USUAL_OUTPUT_LIMIT);
    }
    limits
}

/// The output limit is checked first: passing it raises SIGXFSZ, which would look like `RE`.
pub fn bad_ending(run: &Run, program: &Program, kind: CaseKind, limits: Limits) -> Option<Fault> {
    if let Some(name) = &run.flooded {
        return Some(Fault::Flooded { name: name.clone(), limit: limits.output });
    }
    let wrote_nothing = run.file.is_none() && run.stdout.is_empty();
    let has_full_heap = || {
        let phrases = program.phrases(|phrases| phrases.out_of_memory);
        phrases.iter().any(|phrase| run.usage.stderr.contains(phrase))
    };
    match (&run.usage.ending, kind) {
        (Ending::Exited(1), CaseKind::Refused) if wrote_nothing => None,
        (Ending::Exited(0 | 1), CaseKind::Refused) => Some(Fault::NotRefused),
        (Ending::Exited(0), _) => None,
        (Ending::Exited(_), _) if has_full_heap() => {
            Some(Fault::Ended(Ending::Exceeded(Limit::Memory)))
        }
        (ending, _) => Some(Fault::Ended(ending.clone())),
    }
}
