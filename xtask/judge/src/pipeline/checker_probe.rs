//! Tries a checker whose protocol nobody has named on nonsense, before anyone is judged by it.
//!
//! The checkers of CMS and of the olympiads always end with status 0, and print the score. Taken for
//! testlib's, they would give full marks to any output.

use std::path::Path;

use anyhow::{Result, ensure};

use super::checker::Question;
use super::{Judge, Task};
use crate::compile::Program;
use crate::files::text;
use crate::rules::protocol;
use crate::suite::Case;

const MOST_TESTS: usize = 5;
/// A checker may read a word as 0, which can be the answer. So there is an absurd number too.
const NONSENSE: [&str; 2] = ["nonsense\n", "-918273645\n"];

impl Judge {
    pub(super) fn try_on_nonsense(&self, task: &Task, checker: &Program) -> Result<()> {
        let tests = with_different_answers(task)?;
        let advice = format!("name its protocol with --protocol: {}", protocol::list());
        for nonsense in NONSENSE {
            let mut accepted = 0;
            for (case, answer) in &tests {
                let output = nonsense.as_bytes();
                let question = Question { task, case, answer, output, solution: Path::new("") };
                let answered = self.ask_checker(checker, question)?;
                ensure!(
                    !answered.has_kattis_status,
                    "the checker {} ends with a status of Kattis's; {advice}",
                    checker.name
                );
                // A checker that fails on nonsense does not accept it.
                accepted +=
                    usize::from(answered.decision.is_ok_and(|decision| decision.credit.is_full()));
            }
            ensure!(
                tests.is_empty() || accepted < tests.len(),
                "as a checker of testlib, {} gives full marks to the output `{}`; {advice}",
                checker.name,
                nonsense.trim()
            );
        }
        Ok(())
    }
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
