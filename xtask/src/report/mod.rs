//! Judges a list of cases and tells the user how it went.

pub mod terminal;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anstream::{print, println};
use anyhow::Result;

use crate::cases::{self, Case, Kind};
use crate::judge::solution::Solution;
use crate::judge::{Judged, Run, Verdict, judge};
use crate::project::Problem;
use crate::report::terminal::{bad, good, printable, progress, shell_path};

const MOST_TIMEOUTS: usize = 3;

/// The count that ends a run.
#[derive(Default)]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl Totals {
    /// Prints the count, and says whether all is well.
    pub fn finish(self) -> bool {
        let Self { passed, failed, skipped } = self;
        let skipped = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
        println!("{passed} passed, {failed} failed{skipped}");
        failed == 0
    }

    pub fn fail(&mut self, text: &str) {
        println!("{} {text}", bad("FAIL"));
        self.failed += 1;
    }

    /// Drops the cases that cannot be judged, and fails for each, and for being left with none.
    pub fn require_answers(&mut self, mut cases: Vec<Case>) -> Vec<Case> {
        for case in cases.extract_if(.., |case| case.lacks_answer()) {
            let input = shell_path(&case.input);
            self.fail(&format!(
                "{input} has no answer: its .ok, .ans, .sol or .out is missing or blank"
            ));
        }
        if cases.is_empty() {
            self.fail("found no case: a file X.in with its answer beside it");
        }
        cases
    }
}

/// One solution's verdicts.
#[derive(Default)]
pub struct Score {
    verdicts: BTreeMap<Verdict, usize>,
    /// An explanation of the first failure, and a line for each further one.
    pub failures: String,
    pub skipped: usize,
    slowest: Duration,
    highest: u64,
}

impl Score {
    /// Judges `cases` in order, and shows each run to `observe`.
    pub fn of(
        problem: &Problem,
        solution: &Solution,
        cases: &[Case],
        mut observe: impl FnMut(&Case, &Run) -> Result<()>,
    ) -> Result<Self> {
        let mut score = Self::default();
        for case in progress(cases.iter()) {
            if score.count(Verdict::TimeLimit) == MOST_TIMEOUTS {
                score.skipped += 1;
                continue;
            }
            let judged = judge(problem, solution, case)?;
            observe(case, &judged.run)?;
            *score.verdicts.entry(judged.verdict).or_default() += 1;
            score.slowest = score.slowest.max(judged.run.usage.cpu);
            score.highest = score.highest.max(judged.run.usage.memory);
            score.failures += &match judged.verdict {
                Verdict::Accepted => continue,
                _ if score.failures.is_empty() => explain(problem, solution, case, &judged)?,
                _ => headline(case, &judged),
            };
        }
        Ok(score)
    }

    /// Prints the failures, then a row that starts with `label`, and adds to `totals`.
    pub fn print(&self, problem: &Problem, label: &str, totals: &mut Totals) {
        let (passed, judged) =
            (self.count(Verdict::Accepted), self.verdicts.values().sum::<usize>());
        totals.passed += passed;
        totals.failed += judged - passed;
        totals.skipped += self.skipped;

        print!("{}{label}  {passed}/{}", self.failures, judged + self.skipped);
        for (verdict, count) in &self.verdicts {
            if *verdict != Verdict::Accepted {
                print!("  {} {count}", bad(verdict.code()));
            } else if passed == judged {
                print!("  {}", good(verdict.code()));
            }
        }
        if self.skipped > 0 {
            print!("  skipped {}", self.skipped);
        }
        if cfg!(unix) {
            let (ms, mb) = (self.slowest.as_millis(), self.highest as f64 / f64::from(1 << 20));
            let (most_ms, most_mb) = (problem.rules.time_limit_ms, problem.rules.memory_limit_mb);
            println!("  at most {ms} of {most_ms} ms, {mb:.1} of {most_mb} MB");
        } else {
            println!("  CPU time and memory are not measured on this system");
        }
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.verdicts.get(&verdict).copied().unwrap_or(0)
    }
}

fn headline(case: &Case, judged: &Judged) -> String {
    format!("{} {}: {}\n", bad(judged.verdict.code()), case.name, judged.reason)
}

/// All that helps to understand one failure.
pub fn explain(
    problem: &Problem,
    solution: &Solution,
    case: &Case,
    judged: &Judged,
) -> Result<String> {
    let mut text = headline(case, judged);
    let path = shell_path(&lasting_input(problem, case)?);
    let input = String::from_utf8_lossy(&cases::read(&case.input)?).into_owned();
    if input.len() <= 500 && input.lines().count() <= 25 {
        text += &excerpt(&format!("input, from {path}"), input.lines());
    } else {
        writeln!(text, "  input: {path}")?;
    }
    if let (Some(answer), false) = (&case.answer, judged.reason.starts_with("expected")) {
        writeln!(text, "  right answer: {}", printable(cases::read(answer)?.trim_ascii(), 60))?;
    }
    let stderr = String::from_utf8_lossy(&judged.run.stderr);
    let last_lines: Vec<_> = stderr.trim().lines().rev().take(5).collect();
    text += &excerpt("end of standard error", last_lines.into_iter().rev());
    text += &excerpt("compiler warnings", solution.warnings.lines().take(12));
    writeln!(text, "  right working: cargo run -q -p {} -- --explain {path}", problem.name)?;
    Ok(text)
}

/// Indented lines under a title, or nothing for no lines.
pub fn excerpt<'a>(title: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let body: String =
        lines.map(|line| format!("    {}\n", printable(line.as_bytes(), 250))).collect();
    if body.is_empty() { body } else { format!("  {title}:\n{body}") }
}

/// Where the input can be found after the run. A generated one is saved, with its answer.
fn lasting_input(problem: &Problem, case: &Case) -> Result<PathBuf> {
    let (Kind::Generated, Some(answer)) = (case.kind, &case.answer) else {
        return Ok(case.input.clone());
    };
    let saved =
        problem.target(format!("failures/{}", problem.name))?.join(format!("{}.in", case.name));
    fs::copy(&case.input, &saved)?;
    fs::copy(answer, saved.with_extension("out"))?;
    Ok(saved)
}
