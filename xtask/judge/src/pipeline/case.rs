//! The rules that decide one case.

use anyhow::{Error, Result};

use super::checker::Question;
use super::report::{Fault, Outcome, Ruling};
use super::run::Run;
use super::{Judge, Purpose, Submission, Task};
use crate::compile::Program;
use crate::files::{self, text};
use crate::problem::{Case, CaseKind};
use crate::process::{Ending, Limit, Limits};
use crate::rules::compare::{self, Spacing, Words};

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
    /// There is nothing if the case must be run, and the program is known only from its kept runs.
    pub(super) fn judge_case(
        &self,
        task: &Task,
        program: &Program,
        case: &Case,
        submission: &Submission,
    ) -> Result<Option<Judged>> {
        let answer = case.answer.as_deref().map(text::read).transpose()?.map(text::with_lf);
        let limits = limits(task, program, case, answer.as_deref());
        let question = Question {
            task,
            case,
            answer: answer.as_deref().unwrap_or_default(),
            output: b"",
            solution: &program.origin,
        };
        // A dialogue depends on the interactor too, so none is kept.
        let kept =
            task.kept.as_ref().zip(submission.hash.as_ref()).filter(|_| task.interactor.is_none());
        let earlier = match submission.recorded.get(&case.name) {
            Some(recorded) => Some(recorded.replay(&task.problem.files, limits)?),
            None => kept.and_then(|(kept, hash)| kept.run(hash, case, limits)),
        };
        let is_new = earlier.is_none();
        let (run, Ruling { credit, fault }) = match (earlier, &task.interactor) {
            (Some(run), _) => self.rule_on(run, program, limits, question)?,
            _ if program.command.is_empty() => return Ok(None),
            (None, Some(interactor)) => self.interact(interactor, program, limits, question)?,
            (None, None) => {
                let input = if program.checks_its_input { &case.input } else { case.text_input() };
                let mut run = self.run(program, &task.problem.files, limits, input)?;
                // The paths are those of this build, and would mean nothing to the next marking.
                run.usage.stderr = program.with_own_paths(&run.usage.stderr);
                self.rule_on(run, program, limits, question)?
            }
        };
        if is_new && fault.is_some() {
            self.scratch.require_room(ROOM_TO_RUN)?;
        }
        if let Some((kept, hash)) = kept.filter(|_| is_new) {
            let is_usual =
                fault.is_none() && task.checker.is_none() || run.output() == question.answer;
            kept.keep_run(hash, case, limits, &run, is_usual)?;
        }
        let is_oddly_spaced = fault.is_none()
            && answer.is_some()
            && matches!(task.problem.comparison, Comparison::Words { words, .. } if words == Words::default())
            && !compare::is_spaced_alike(question.answer, run.output());
        let has_other_lines = fault.is_none()
            && self.purpose == Purpose::Marking
            && !task.problem.has_chosen_spacing
            && matches!(task.problem.comparison, Comparison::Words { words, .. }
                if Words { spacing: Spacing::Lines, ..words }.difference(question.answer, run.output()).is_some());
        let outcome = Outcome {
            fault: fault.map(Box::new),
            credit,
            cpu: run.usage.cpu,
            memory: run.usage.memory,
            lacks_file: lacks_file(task, case, &run),
            is_oddly_spaced,
            has_other_lines,
        };
        Ok(Some(Judged { outcome, run, answer }))
    }

    /// The `question` has no output yet.
    fn rule_on(
        &self,
        run: Run,
        program: &Program,
        limits: Limits,
        question: Question,
    ) -> Result<(Run, Ruling)> {
        let Question { task, case, answer, .. } = question;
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

    /// In a class, a checker is asked once about each distinct output of a test.
    fn check_once(&self, checker: &Program, question: Question) -> Result<Ruling> {
        let Question { task, case, output, solution, .. } = question;
        if self.purpose != Purpose::Marking {
            return self.check(checker, question);
        }
        let source = task.gives_source.then(|| files::hash(solution)).transpose()?;
        let key = format!("{} {source:?} {}", files::hash_of(output), case.name);
        let slot = task
            .rulings
            .lock()
            .expect("no thread panics while it holds this")
            .entry(key)
            .or_default()
            .clone();
        let mut slot = slot.lock().expect("no thread panics while it asks");
        match &*slot {
            Some(ruling) => Ok(ruling.clone()),
            None => Ok(slot.insert(self.check(checker, question)?).clone()),
        }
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
            return self.check_once(checker, question);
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
