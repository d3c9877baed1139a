//! The three ways to decide whether an output is right.

use std::fs;
use std::path::{self, Path};
use std::time::Duration;

use anyhow::{Result, bail};
use tempfile::TempDir;

use super::compare;
use super::outcome::Fault;
use super::run::run;
use crate::compile::{COMPILER_LIMITS, Program};
use crate::process::{Ending, Limit, Limits};
use crate::suite::Case;

const LIMITS: Limits = Limits { time: Duration::from_secs(10), ..COMPILER_LIMITS };
/// Python, Java and Pascal end a crash with a status that the protocol uses for a wrong answer.
const CRASHES: [&str; 3] =
    ["Traceback (most recent call last)", "Exception in thread", "Runtime error "];

#[derive(Default)]
pub enum Checker {
    #[default]
    Exact,
    Tolerance(f64),
    /// Called by testlib's protocol.
    Program(Program),
}

/// What a checker program said against an output.
pub struct Rejection {
    pub message: String,
    pub is_partial: bool,
}

impl Checker {
    /// An error means that the checker itself failed.
    pub fn check(
        &self,
        case: &Case,
        output: &[u8],
        answer: &[u8],
        scratch: &Path,
    ) -> Result<Option<Fault>> {
        let tolerance = match self {
            Self::Exact => None,
            Self::Tolerance(tolerance) => Some(*tolerance),
            Self::Program(checker) => return ask(checker, case, output, answer, scratch),
        };
        Ok(compare::difference(answer, output, tolerance).map(Fault::Differs))
    }
}

fn ask(
    checker: &Program,
    case: &Case,
    output: &[u8],
    answer: &[u8],
    scratch: &Path,
) -> Result<Option<Fault>> {
    let folder = TempDir::new_in(scratch)?;
    let mut call = checker.clone();
    call.command.push(path::absolute(&case.input)?.into());
    for (name, bytes) in [("output", output), ("answer", answer), ("nothing", b"")] {
        fs::write(folder.path().join(name), bytes)?;
    }
    call.command.extend(["output", "answer"].map(|name| folder.path().join(name).into()));
    let run = run(&call, None, checker.limits(LIMITS), &folder.path().join("nothing"), scratch)?;

    let said = run.usage.stderr + &String::from_utf8_lossy(&run.stdout);
    let has_crashed = said.lines().any(|line| CRASHES.iter().any(|crash| line.starts_with(crash)));
    let message = said.trim().chars().take(1000).collect();
    let failure = match run.usage.ending {
        Ending::Exited(0) => return Ok(None),
        Ending::Exited(status @ (1 | 2 | 7)) if !has_crashed => {
            return Ok(Some(Fault::Rejected(Rejection { message, is_partial: status == 7 })));
        }
        Ending::Exited(status) => format!("failed with status {status}"),
        Ending::Killed(cause) | Ending::NotStarted(cause) => format!("failed with {cause}"),
        Ending::Exceeded(Limit::Memory) => "ran out of memory".into(),
        Ending::Exceeded(_) => "ran out of time".into(),
    };
    let file = checker.origin.display();
    bail!(
        format!("the checker {file} {failure} on test {}\n{message}", case.name)
            .trim_end()
            .to_string()
    )
}
