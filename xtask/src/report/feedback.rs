//! A pupil's page.

use std::path::{Path, PathBuf};

use anstream::adapter::strip_str;
use anyhow::{Context, Result};

use super::{explain, ranking, remarks};
use crate::class::Pupil;
use crate::judge::Trial;
use crate::suite::points;

/// The page of the pupil whose folder is `home`, with a trial for each of the `problems`. The input
/// of each first failure is saved under `out`.
pub fn page(
    pupil: &Pupil,
    home: &Path,
    problems: &[&str],
    trials: &[Trial],
    out: &Path,
) -> Result<String> {
    let total = points::round(trials.iter().flat_map(Trial::points).sum());
    let mut page = format!("{}: {total} points\n", pupil.name);
    for ((problem, trial), sources) in problems.iter().zip(trials).zip(&pupil.sources) {
        let points = trial.suite.points.as_ref().context("the tests carry no points")?;
        let (earned, most) = (trial.points().unwrap_or_default(), points.earned(|_| true));
        page += &format!("\n{problem}: {earned} of {most} points");
        page.extend((points.free > 0.0).then(|| format!(", {} of them free", points.free)));
        page.extend((sources.len() == 1).then(|| format!(", from {}", list(sources, home))));
        page += &format!("\n{}", result(problem, trial, out)?);
    }
    if !pupil.unassigned.is_empty() {
        let files = list(&pupil.unassigned, home);
        page += &format!("\nNot judged, as only a source named after a problem is: {files}\n");
    }
    // Compilers name a source by the teacher's path to it.
    Ok(strip_str(&page).to_string().replace(&home.join("").display().to_string(), ""))
}

fn result(problem: &str, trial: &Trial, out: &Path) -> Result<String> {
    let program = match &trial.program {
        Ok(program) => program,
        Err(failure) => {
            let (verdict, reason) = explain::not_built(failure);
            let start = if verdict == "CE" { "CE: it does not compile. " } else { "" };
            let line = format!("  {start}{reason}");
            return Ok(format!("{}\n{}", line.trim_end(), explain::compiler_errors(failure)));
        }
    };
    let mut text = ranking::groups(trial);
    text.extend(remarks(trial).iter().map(|remark| format!("  note: it {remark}\n")));
    if let Some(first) = trial.first_failure() {
        let (case, outcome) = (&trial.suite.cases[first], &trial.outcomes[first]);
        let input = case.save(&out.join("inputs").join(problem))?;
        text +=
            &format!("First failure: {}", explain::headline(trial.task, program, case, outcome));
        text += &explain::details(program, case, outcome, input.strip_prefix(out)?)?;
    }
    Ok(text)
}

/// The files as their pupil knows them.
pub fn list(files: &[PathBuf], home: &Path) -> String {
    let name = |file: &PathBuf| file.strip_prefix(home).unwrap_or(file).display().to_string();
    Vec::from_iter(files.iter().map(name)).join(", ")
}
