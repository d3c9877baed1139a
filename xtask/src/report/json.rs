//! Outcomes for other programs to read.

use serde::Serialize;

use super::explain::{self, megabytes};
use crate::compile::NotBuilt;
use crate::judge::Trial;

#[derive(Default, Serialize)]
pub struct Report {
    pub solutions: Vec<Solution>,
    /// What is wrong with the tests or the snapshots.
    pub faults: Vec<String>,
}

#[derive(Serialize)]
pub struct Solution {
    file: String,
    points: Option<f64>,
    /// Why it was not run.
    reason: Option<String>,
    remarks: Vec<String>,
    cases: Vec<Case>,
}

#[derive(Serialize)]
struct Case {
    name: String,
    verdict: &'static str,
    reason: String,
    time_ms: Option<u128>,
    memory_mb: Option<f64>,
    /// Whether its output was compared with an answer.
    checked: bool,
}

pub fn solution(file: String, trial: &Trial) -> Solution {
    let (unrun, reason) = match &trial.program {
        Ok(_) => ("skipped", None),
        Err(NotBuilt::Refused { said, .. }) => ("CE", Some(said.clone())),
        Err(failure) => (explain::not_built(failure).0, Some(explain::not_built(failure).1)),
    };
    let cases = trial.suite.cases.iter().enumerate().map(|(index, case)| {
        let outcome = trial.outcomes.get(index);
        let ran = trial.program.as_ref().ok().zip(outcome);
        Case {
            name: case.name.clone(),
            verdict: outcome.map_or(unrun, |outcome| outcome.verdict().code()),
            reason: ran
                .map(|(program, outcome)| explain::reason(trial.task, program, outcome))
                .unwrap_or_default(),
            time_ms: outcome.map(|outcome| outcome.cpu.as_millis()),
            memory_mb: outcome.map(|outcome| megabytes(outcome.memory)),
            checked: !case.is_unchecked(),
        }
    });
    Solution {
        file,
        points: trial.points(),
        reason,
        remarks: super::remarks(trial),
        cases: cases.collect(),
    }
}
