//! Calls a checker or an interactor by its protocol, in a folder of its own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use fs_err as fs;
use memchr::memmem;
use tempfile::TempDir;

use super::{Judge, Task};
use crate::compile::{COMPILER_LIMITS, Program};
use crate::files::{self, text};
use crate::problem::Case;
use crate::process::{self, Ending, Launch, Limits, Usage};
use crate::rules::protocol::{
    Argument, Decision, KATTIS_RIGHT, KATTIS_WRONG, PARTIALLY_CORRECT, Reply, SOURCE_FILE, TESTLIB,
};

const USUAL_TIME: Duration = Duration::from_secs(10);
/// How many characters are kept of what a checker says.
const MESSAGE_KEPT: usize = 1000;

/// What a checker is asked.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub task: &'a Task,
    pub case: &'a Case,
    pub answer: &'a [u8],
    pub output: &'a [u8],
    /// The source or executable that is being judged.
    pub solution: &'a Path,
}

/// One call of a checker or an interactor, with its own copies of the files.
pub struct Call<'a> {
    /// "checker" or "interactor".
    role: &'static str,
    program: &'a Program,
    question: Question<'a>,
    limits: Limits,
    folder: TempDir,
    input: PathBuf,
    pub output: PathBuf,
    answer: PathBuf,
    feedback: PathBuf,
}

pub struct Answered {
    /// An error names the program, and blames no solution.
    pub decision: Result<Decision>,
    pub has_kattis_status: bool,
}

/// Those of the task's checker and interactor.
pub fn limits(task: &Task) -> Limits {
    Limits { time: task.calling.time.unwrap_or(USUAL_TIME), ..COMPILER_LIMITS }
}

impl Judge {
    pub(super) fn ask_checker(&self, checker: &Program, question: Question) -> Result<Answered> {
        let call = Call::new(self, "checker", checker, question, limits(question.task))?;
        let stdout = self.scratch.file(b"")?;
        let stdin = question.task.protocol.reads_stdin.then_some(&*call.output);
        let usage = process::run(call.launch(), stdin, stdout.path())?;
        let printed = String::from_utf8_lossy(&fs::read(&stdout)?).into_owned();
        // A checker may be repeating the solution's words.
        let is_own = |phrase: &str| memmem::find(question.output, phrase.as_bytes()).is_none();
        Ok(call.interpret(usage, printed, is_own))
    }
}

impl<'a> Call<'a> {
    pub fn new(
        judge: &Judge,
        role: &'static str,
        program: &'a Program,
        question: Question<'a>,
        limits: Limits,
    ) -> Result<Self> {
        let protocol = question.task.protocol;
        let names = &question.task.problem.files;
        let folder = judge.scratch.folder()?;
        let path = |name: &str| folder.path().join(name);
        let mut input = path("input");
        let mut output = path("output");
        let mut answer = path("answer");
        if protocol.whole_points
            && let (Some(input_name), Some(output_name)) = (&names.input, &names.output)
        {
            input = path(input_name);
            output = path(output_name);
            answer = output.with_extension("ok");
        }
        files::copy(question.case.text_input(), &input)?;
        fs::write(&output, question.output)?;
        fs::write(&answer, question.answer)?;
        if question.task.gives_source && question.solution.is_file() {
            files::copy(question.solution, &path(SOURCE_FILE))?;
        }
        // Validators join this to a file's name as it is, so it ends in a separator.
        let feedback = path("feedback").join("");
        fs::create_dir_all(&feedback)?;
        // A checker that searches a tree may recurse as deeply as a solution does.
        let limits = program.limits(Limits { stack: Some(limits.memory / 2), ..limits });
        Ok(Self { role, program, question, limits, folder, input, output, answer, feedback })
    }

    pub fn launch(&self) -> Launch {
        let Question { task, case, .. } = self.question;
        let mut words: Vec<OsString> = Vec::new();
        for argument in task.protocol.arguments {
            match argument {
                Argument::Input => words.push(self.input.clone().into()),
                Argument::Output => words.push(self.output.clone().into()),
                Argument::Answer => words.push(self.answer.clone().into()),
                Argument::Feedback => words.push(self.feedback.clone().into()),
                Argument::Flags => {
                    words.extend(task.calling.flags.of(&case.name).iter().map(Into::into))
                }
                Argument::Number => words.push(task.number(case).to_string().into()),
                Argument::Worth => words.push(task.told_worth(case).to_string().into()),
            }
        }
        let mut launch = self.program.launch(self.folder.path(), self.limits);
        launch.command.extend(words);
        launch
    }

    /// What its ending means. `is_own` tells whether a phrase in its messages is surely its own.
    pub fn interpret(
        &self,
        usage: Usage,
        stdout: String,
        is_own: impl Fn(&str) -> bool,
    ) -> Answered {
        let Question { task, case, .. } = self.question;
        let stderr = self.program.with_own_paths(&usage.stderr);
        let is_reported = |crash: &str| {
            let mut lines = stderr.lines().chain(stdout.lines());
            lines.any(|line| line.starts_with(crash)) && is_own(crash)
        };
        let feedback = |name: &str| text::read_string(&self.feedback.join(name)).ok();
        let mut reply = Reply {
            status: 0,
            judge_message: feedback("judgemessage.txt"),
            score: feedback("score.txt"),
            score_multiplier: feedback("score_multiplier.txt"),
            has_crashed: self.program.phrases(|phrases| phrases.crash).into_iter().any(is_reported),
            may_echo_score: !is_own(PARTIALLY_CORRECT),
            worth: task.told_worth(case),
            scale: task.calling.scale,
            stdout,
            stderr,
        };
        // Unless its protocol is named, nobody has said that status 1 is meant as a verdict.
        if task.calling.protocol.is_some_and(|named| named.name == TESTLIB.name)
            && let Some(message) = failed_assertion(&reply.stderr)
        {
            reply = Reply { has_crashed: false, stderr: message, stdout: String::new(), ..reply };
        }
        let decision = match usage.ending {
            Ending::Exited(status) => {
                reply.status = status;
                (task.protocol.decide)(&reply)
            }
            ending => Err(anyhow!(ending.describe(self.limits))),
        };
        let decision = match decision {
            Ok(decision) => Ok(Decision { message: shortened(&decision.message), ..decision }),
            Err(failure) => {
                let who = format!("the {} {}", self.role, self.program.name);
                let said = shortened(&format!("{}{}", reply.stderr, reply.stdout));
                Err(anyhow!(
                    "{}",
                    format!("{who} {failure} on test {}\n{said}", case.name).trim_end()
                ))
            }
        };
        Answered {
            decision,
            has_kattis_status: matches!(reply.status, KATTIS_RIGHT | KATTIS_WRONG),
        }
    }
}

/// The message of the `assert` that ended a Python program, or else its line of source.
fn failed_assertion(stderr: &str) -> Option<String> {
    let (_, report) = stderr.rsplit_once("Traceback (most recent call last):\n")?;
    let mut lines = report.lines();
    let calls = Vec::from_iter(lines.clone().take_while(|line| line.starts_with(' ')));
    match lines.nth(calls.len())?.strip_prefix("AssertionError")? {
        "" => {
            let line =
                calls.iter().map(|line| line.trim()).rfind(|line| line.starts_with("assert"));
            Some(format!("`{}` fails", line.unwrap_or("assert")))
        }
        rest => Some(rest.strip_prefix(": ")?.into()),
    }
}

fn shortened(message: &str) -> String {
    message.trim().chars().take(MESSAGE_KEPT).collect()
}
