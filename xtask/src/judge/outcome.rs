//! What came of one case, and the rules that decide it.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::Task;
use super::checker::{Checker, Rejection};
use super::compare::{self, Difference};
use super::run::{Run, run};
use crate::compile::Program;
use crate::files::text;
use crate::process::{Ending, Limit};
use crate::suite::{Case, Kind};

#[derive(Default)]
pub struct Outcome {
    /// Boxed, so that a case that passes takes little room.
    pub fault: Option<Box<Fault>>,
    pub cpu: Duration,
    pub memory: u64,
    /// The task uses files, and no `NAME.out` was made.
    pub lacks_file: bool,
    /// The words are right, but Kilonova would refuse their spacing.
    pub is_oddly_spaced: bool,
    /// The end of standard error.
    pub stderr: Box<str>,
}

pub enum Fault {
    /// This stream or file passed a limit of so many bytes.
    Flooded(String, u64),
    Ended(Ending),
    NotRefused,
    /// `NAME.out` is missing or empty.
    NoAnswer {
        printed: bool,
    },
    Differs(Difference),
    Rejected(Rejection),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        ["AC", "WA", "TLE", "MLE", "OLE", "RE"][self as usize]
    }
}

impl Outcome {
    pub fn verdict(&self) -> Verdict {
        match self.fault.as_deref() {
            None => Verdict::Accepted,
            Some(Fault::Flooded(..)) => Verdict::OutputLimit,
            Some(Fault::Ended(Ending::Exceeded(Limit::Memory))) => Verdict::MemoryLimit,
            Some(Fault::Ended(Ending::Exceeded(_))) => Verdict::TimeLimit,
            Some(Fault::Ended(_)) => Verdict::RuntimeError,
            Some(_) => Verdict::WrongAnswer,
        }
    }
}

pub fn judge(task: &Task, program: &Program, case: &Case, scratch: &Path) -> Result<Outcome> {
    let answer = case.answer.as_deref().map(text::read).transpose()?;
    let mut limits = program.limits(task.limits);
    limits.output = limits.output.max(2 * answer.as_ref().map_or(0, Vec::len) as u64);
    if case.is_unchecked() {
        // Nobody knows how long its answer is.
        limits.output = limits.output.max(super::UNKNOWN_OUTPUT);
    }
    let run = run(program, task.files.as_deref(), limits, &case.input, scratch)?;

    let lacks_file = task.files.is_some() && run.file.is_none() && case.kind != Kind::Refused;
    let is_answer_blank = answer.as_ref().is_none_or(|answer| answer.trim_ascii().is_empty());
    let is_file_empty = run.file.as_ref().is_some_and(Vec::is_empty) && !is_answer_blank;
    let fault = match (bad_ending(&run, case.kind, limits.output), &answer) {
        (Some(fault), _) => Some(fault),
        _ if case.kind == Kind::Refused => None,
        _ if lacks_file || is_file_empty => {
            Some(Fault::NoAnswer { printed: !run.stdout.is_empty() })
        }
        (None, Some(answer)) => task.checker.check(case, run.output(), answer, scratch)?,
        (None, None) => None,
    };
    let is_compared = fault.is_none() && matches!(task.checker, Checker::Exact);
    Ok(Outcome {
        is_oddly_spaced: is_compared
            && answer.is_some_and(|answer| !compare::is_spaced_alike(&answer, run.output())),
        fault: fault.map(Box::new),
        cpu: run.usage.cpu,
        memory: run.usage.memory,
        lacks_file,
        stderr: run.usage.stderr.into(),
    })
}

/// A flood comes first: the system cuts it off, and whatever ends the run comes of that.
fn bad_ending(run: &Run, kind: Kind, most_output: u64) -> Option<Fault> {
    if let Some(name) = &run.flooded {
        return Some(Fault::Flooded(name.clone(), most_output));
    }
    let wrote_nothing = run.file.is_none() && run.stdout.is_empty();
    match (&run.usage.ending, kind) {
        (Ending::Exited(1), Kind::Refused) if wrote_nothing => None,
        (Ending::Exited(0 | 1), Kind::Refused) => Some(Fault::NotRefused),
        (Ending::Exited(0), _) => None,
        // Java's heap is as large as the limit, and it says so when that is full.
        (Ending::Exited(_), _) if run.usage.stderr.contains("java.lang.OutOfMemoryError") => {
            Some(Fault::Ended(Ending::Exceeded(Limit::Memory)))
        }
        (ending, _) => Some(Fault::Ended(ending.clone())),
    }
}
