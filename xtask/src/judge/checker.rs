//! Calls a checker by its protocol, in a folder of its own.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use memchr::memmem;
use tempfile::TempDir;

use super::protocol::{Argument, Decision, KATTIS_RIGHT, KATTIS_WRONG, Reply};
use super::{Judge, Task};
use crate::compile::{COMPILER_LIMITS, Program};
use crate::files;
use crate::process::{self, Ending, Limits, Usage};
use crate::suite::Case;

const LIMITS: Limits = Limits { time: Duration::from_secs(10), ..COMPILER_LIMITS };
/// How many characters are kept of what a checker says.
const MESSAGE_KEPT: usize = 1000;

/// What a checker is asked.
pub struct Question<'a> {
    pub task: &'a Task,
    pub case: &'a Case,
    pub answer: &'a [u8],
    pub output: &'a [u8],
}

/// The folder that a checker runs in, with its copies of the files.
pub struct Desk<'a> {
    question: &'a Question<'a>,
    folder: TempDir,
}

impl Judge {
    /// An error means that the checker itself failed.
    pub(super) fn ask_checker(&self, checker: &Program, question: &Question) -> Result<Decision> {
        let reply = self.checkers_reply(checker, question)?;
        question.decide("checker", checker, reply)
    }

    pub(super) fn checkers_reply(&self, checker: &Program, question: &Question) -> Result<Replied> {
        let desk = Desk::new(self, question)?;
        let stdout = self.scratch.file(b"")?;
        let limits = checker.limits(LIMITS);
        let launch = checker.with_arguments(desk.arguments()).launch(desk.folder.path(), limits);
        let usage = process::run(launch, None, stdout.path())?;
        let printed = String::from_utf8_lossy(&std::fs::read(stdout)?).into();
        desk.reply(checker, usage, printed, limits)
    }
}

/// A reply, and how its program ended if it did not exit by itself.
pub struct Replied {
    reply: Reply,
    breakdown: Option<String>,
}

impl Replied {
    pub fn has_kattis_status(&self) -> bool {
        matches!(self.reply.status, KATTIS_RIGHT | KATTIS_WRONG)
    }
}

impl Question<'_> {
    /// What the reply means. An error names the `program` by its `role`, and blames no solution.
    pub fn decide(&self, role: &str, program: &Program, replied: Replied) -> Result<Decision> {
        let Replied { reply, breakdown } = replied;
        let decided = match breakdown {
            Some(breakdown) => Err(anyhow!(breakdown)),
            None => (self.task.protocol.decide)(&reply),
        };
        match decided {
            Ok(decision) => Ok(Decision { message: shortened(&decision.message), ..decision }),
            Err(failure) => {
                let said = shortened(&(reply.stderr + &reply.stdout));
                let text =
                    format!("the {role} {} {failure} on test {}", program.name, self.case.name);
                Err(anyhow!("{}", format!("{text}\n{said}").trim_end()))
            }
        }
    }

    /// Whether the solution printed this, so that a checker may only be repeating it.
    fn output_has(&self, phrase: &str) -> bool {
        memmem::find(self.output, phrase.as_bytes()).is_some()
    }
}

fn shortened(message: &str) -> String {
    message.trim().chars().take(MESSAGE_KEPT).collect()
}

impl<'a> Desk<'a> {
    pub fn new(judge: &Judge, question: &'a Question<'a>) -> Result<Self> {
        let desk = Self { question, folder: judge.scratch.folder()? };
        files::copy(&question.case.input, &desk.path("input"))?;
        files::write(&desk.path("output"), question.output)?;
        files::write(&desk.path("answer"), question.answer)?;
        Ok(desk)
    }

    fn path(&self, name: impl AsRef<Path>) -> std::path::PathBuf {
        self.folder.path().join(name)
    }

    fn arguments(&self) -> Vec<OsString> {
        let mut words = Vec::new();
        for argument in self.question.task.protocol.arguments {
            match argument {
                Argument::Input => words.push(self.path("input").into()),
                Argument::Output => words.push(self.path("output").into()),
                Argument::Answer => words.push(self.path("answer").into()),
            }
        }
        words
    }

    fn reply(
        &self,
        program: &Program,
        usage: Usage,
        stdout: String,
        limits: Limits,
    ) -> Result<Replied> {
        let stderr = program.with_own_paths(&usage.stderr);
        let is_reported = |crash: &str| {
            let mut lines = stderr.lines().chain(stdout.lines());
            lines.any(|line| line.starts_with(crash)) && !self.question.output_has(crash)
        };
        let has_crashed = program.phrases(|phrases| phrases.crash).into_iter().any(is_reported);
        let mut reply = Reply { stdout, stderr, has_crashed, ..Reply::default() };
        let Ending::Exited(status) = usage.ending else {
            return Ok(Replied { reply, breakdown: Some(usage.ending.describe(limits)) });
        };
        reply.status = status;
        Ok(Replied { reply, breakdown: None })
    }
}
