//! Outcomes for other programs to read.

use serde::Serialize;

use super::{explain, rows};
use crate::pipeline::Judgement;
use crate::process::megabytes;
use crate::rules::points::round;

#[derive(Serialize)]
struct Report<'a> {
    solutions: Vec<Solution<'a>>,
    faults: &'a [String],
}

#[derive(Serialize)]
struct Solution<'a> {
    file: &'a str,
    points: Option<f64>,
    /// Why it was not run.
    reason: Option<String>,
    remarks: Vec<String>,
    cases: Vec<Case<'a>>,
}

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    verdict: &'static str,
    /// The part of its points that it earned.
    share: f64,
    reason: String,
    time_ms: Option<u128>,
    memory_mb: Option<f64>,
    /// Whether its output was compared with an answer.
    checked: bool,
}

/// `faults` says what is wrong with the tests or the snapshots.
pub fn render(judgements: &[Judgement], faults: &[String]) -> String {
    let report = Report { solutions: judgements.iter().map(solution).collect(), faults };
    serde_json::to_string_pretty(&report).expect("all its keys are strings") + "\n"
}

fn solution(judgement: &Judgement) -> Solution<'_> {
    let failure = judgement.program.as_ref().err();
    let verdict_if_not_run = failure.map_or("skipped", explain::verdict_without_program);
    let mut cases = Vec::new();
    for (index, case) in judgement.task.runnable() {
        let outcome = judgement.outcomes[index].as_ref();
        cases.push(Case {
            name: &case.name,
            verdict: outcome.map_or(verdict_if_not_run, |outcome| outcome.verdict().code()),
            share: outcome.map_or(0.0, |outcome| outcome.credit.share()),
            reason: outcome.map(|outcome| explain::reason(judgement, outcome)).unwrap_or_default(),
            time_ms: outcome.map(|outcome| outcome.cpu.as_millis()),
            memory_mb: outcome.map(|outcome| megabytes(outcome.memory)),
            checked: !case.is_unchecked(),
        });
    }
    Solution {
        file: &judgement.name,
        points: judgement.points().map(round),
        reason: failure.map(|failure| failure.words()),
        remarks: rows::remarks(judgement),
        cases,
    }
}
