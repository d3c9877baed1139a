//! What there is to say about a set of tests before anyone is judged on it.

use std::path::PathBuf;

use super::Suite;
use crate::files::{counted, some_of, split};
use crate::process::megabytes;
use crate::rules::points::{FULL_MARKS, Scoring, round};
use crate::settings::{Comparison, Settings};

/// What is worth knowing, and stops nothing.
pub fn of(settings: &Settings, suite: &Suite) -> Vec<String> {
    let mut notes = suite.notes.clone();
    let unused = unused_files(settings, suite);
    if !unused.is_empty() {
        notes.push(counted(&unused, "unused file"));
    }
    let has_program = settings.comparison.as_ref().is_some_and(Comparison::has_program);
    if !suite.blank_answers.is_empty() && !has_program {
        notes.push(counted(&suite.blank_answers, "blank answer"));
    }
    if let Some(most) = suite.points().map(|points| round(points.most()))
        && most != FULL_MARKS
        && !suite.cases.is_empty()
    {
        notes.push(format!("the points add up to {most}, not {FULL_MARKS}"));
    }
    if let (None, Some(memory)) = (settings.memory, suite.usual_limits.memory) {
        notes.push(format!("nothing gives a memory limit, so it is {} MB", megabytes(memory)));
    }
    if let Scoring::Unknown(reason) = &suite.scoring {
        notes.push(format!("there are verdicts but no points, since {reason}"));
    }
    let unchecked = suite.cases.iter().filter(|case| case.is_unchecked());
    let unchecked: Vec<&String> = unchecked.map(|case| &case.name).collect();
    if !unchecked.is_empty() {
        let names = some_of(&unchecked);
        notes.push(format!(
            "too large for the plain solution, so checked only for time, memory and crashes: {names}"
        ));
    }
    notes
}

/// The files among the tests that neither a test nor a setting uses.
fn unused_files(settings: &Settings, suite: &Suite) -> Vec<String> {
    if suite.unused.is_empty() {
        return Vec::new();
    }
    let mut used: Vec<PathBuf> = Vec::new();
    let files = settings.files().unwrap_or_default();
    used.extend([files.input, files.output].into_iter().flatten().map(PathBuf::from));
    let mut texts = Vec::new();
    let comparison = settings.comparison.clone().unwrap_or_default();
    for program in [comparison.checker(), comparison.interactor()].into_iter().flatten() {
        used.push(program.name().into());
        if let Ok(source) = program.source() {
            texts.push(source.text());
        }
    }
    used.extend(settings.named_files());
    let mut unused = suite.unused.clone();
    unused.retain(|name| !used.iter().any(|file| file.ends_with(name)));
    // A checker names its headers and its data.
    unused.retain(|name| !texts.iter().any(|text| text.contains(split(name).1)));
    unused
}
