//! Tries a checker or an interactor whose protocol nobody has named, before anyone is judged by it.
//!
//! The checkers of CMS and of the olympiads always end with status 0, and print the score. Taken for
//! testlib's, they would give full marks to any output.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use fs_err as fs;

use super::checker::{self, Answered, Call, Question};
use super::{Judge, Task};
use crate::compile::Program;
use crate::files::text;
use crate::problem::Case;
use crate::process;
use crate::rules::compare::Words;
use crate::rules::protocol;

const MOST_TESTS: usize = 5;

/// Makes a wrong output from a test's answer and another test's.
type Falsify = fn(&[u8], &[u8]) -> Vec<u8>;

/// A checker may read a word as 0, which can be the answer, or crash on whatever is not well formed.
const WRONG_OUTPUTS: [(&str, Falsify); 4] = [
    ("the output `nonsense`", |_, _| b"nonsense\n".into()),
    ("the output `-918273645`", |_, _| b"-918273645\n".into()),
    ("the answer of another test", |_, other| other.into()),
    ("the answer with its numbers changed", |own, _| with_other_numbers(own)),
];

fn advice() -> String {
    format!("name its protocol with --protocol: {}", protocol::list())
}

/// Whether it accepts. None if it has failed.
fn accepts(answered: &Answered, role: &str, program: &Program) -> Result<Option<bool>> {
    ensure!(
        !answered.has_kattis_status,
        "the {role} {} ends with a status of Kattis's; {}",
        program.name,
        advice()
    );
    Ok(answered.decision.as_ref().ok().map(|decision| decision.credit.is_accepted()))
}

impl Judge {
    pub(super) fn probe_checker(&self, task: &Task, checker: &Program) -> Result<()> {
        let tests = with_different_answers(task)?;
        let mut has_rejected = false;
        let mut accepted_kind = None;
        for (kind, falsify) in WRONG_OUTPUTS {
            let mut replies = Vec::new();
            for (index, (case, answer)) in tests.iter().enumerate() {
                let output = falsify(answer, &tests[(index + 1) % tests.len()].1);
                if Words::default().difference(answer, &output).is_some() {
                    let question =
                        Question { task, case, answer, output: &output, solution: Path::new("") };
                    replies.push(accepts(
                        &self.ask_checker(checker, question)?,
                        "checker",
                        checker,
                    )?);
                }
            }
            has_rejected |= replies.contains(&Some(false));
            if replies.contains(&Some(true)) {
                accepted_kind = Some(kind);
                if replies.iter().all(|&reply| reply == Some(true)) {
                    has_rejected = false;
                    break;
                }
            }
        }
        match accepted_kind {
            Some(kind) if !has_rejected => {
                bail!(
                    "as a checker of testlib, {} gives full marks to {kind}; {}",
                    checker.name,
                    advice()
                )
            }
            _ => Ok(()),
        }
    }

    /// It must reject a program that ends at once, itself or through the checker of its log.
    pub(super) fn probe_interactor(&self, task: &Task, interactor: &Program) -> Result<()> {
        let mut last_failure = None;
        let tests = with_different_answers(task)?;
        for (case, answer) in &tests {
            let question = Question { task, case, answer, output: b"", solution: Path::new("") };
            let call = Call::new(self, "interactor", interactor, question, checker::limits(task))?;
            let usage = process::run(call.launch(), None, self.scratch.file(b"")?.path())?;
            let mut answered = call.interpret(usage, String::new(), |_| true);
            let mut reply = accepts(&answered, "interactor", interactor)?;
            if let (Some(checker), Some(true)) = (&task.checker, reply) {
                let log = fs::read(&call.output)?;
                answered = self.ask_checker(checker, Question { output: &log, ..question })?;
                reply = accepts(&answered, "checker", checker)?;
            }
            if reply == Some(false) {
                return Ok(());
            }
            last_failure = answered.decision.err();
        }
        ensure!(
            tests.is_empty(),
            "as an interactor of testlib, {} does not reject a program that ends at once; {}{}",
            interactor.name,
            advice(),
            last_failure.map(|failure| format!("\n{failure}")).unwrap_or_default()
        );
        Ok(())
    }
}

/// Another first digit keeps each number well formed, and is beyond any tolerance.
fn with_other_numbers(answer: &[u8]) -> Vec<u8> {
    let mut changed = answer.to_vec();
    let mut is_in_number = false;
    for byte in &mut changed {
        let is_digit = byte.is_ascii_digit();
        if is_digit && !is_in_number {
            *byte = b'1' + (*byte - b'0') % 9;
        }
        is_in_number = is_digit || is_in_number && !byte.is_ascii_whitespace();
    }
    changed
}

/// The first few tests whose answers differ, filled up with others.
fn with_different_answers(task: &Task) -> Result<Vec<(&Case, Vec<u8>)>> {
    let mut different: Vec<(&Case, Vec<u8>)> = Vec::new();
    let mut others = Vec::new();
    for (_, case) in task.runnable().filter(|(_, case)| case.is_legal() && !case.is_unchecked()) {
        let answer = case.answer.as_deref().map(text::read).transpose()?.unwrap_or_default();
        if different.iter().all(|(_, known)| known.trim_ascii() != answer.trim_ascii()) {
            different.push((case, answer));
        } else if others.len() < MOST_TESTS {
            others.push((case, answer));
        }
        if different.len() == MOST_TESTS {
            break;
        }
    }
    different.extend(others);
    different.truncate(MOST_TESTS);
    Ok(different)
}
