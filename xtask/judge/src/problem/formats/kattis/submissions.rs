//! A package's own solutions, and what their folders and `submissions.yaml` expect of them.

use anyhow::{Context, Result, bail};
use serde_yaml_ng::{Mapping, Value};

use super::programs::program;
use crate::compile::Supplied;
use crate::files;
use crate::problem::OwnSolution;
use crate::problem::formats::own_solution;
use crate::problem::listing::Listing;
use crate::rules::Verdict;
use crate::rules::expectation::{Expectation, Requirement};
use crate::rules::pattern::Pattern;

/// Each folder with the verdicts that it permits, those of which it requires one, and those that
/// the legacy format permits too.
const FOLDERS: [(&str, &str, &str, &str); 6] = [
    ("accepted", "AC", "AC", ""),
    ("rejected", "AC WA TLE RTE", "WA TLE RTE", ""),
    ("wrong_answer", "AC WA", "WA", "TLE"),
    ("time_limit_exceeded", "AC TLE", "TLE", "WA"),
    ("run_time_error", "AC RTE", "RTE", "WA TLE"),
    ("brute_force", "AC TLE RTE", "TLE RTE", ""),
];
/// The keys of `submissions.yaml` that name no group of tests.
const KEYS: [&str; 9] = [
    "permitted",
    "required",
    "score",
    "use_for_time_limit",
    "message",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
];

pub fn read(package: &Listing, is_legacy: bool) -> Result<Vec<OwnSolution>> {
    let file = package.optional_file("submissions/submissions.yaml")?;
    let rules: Option<Mapping> = file.as_ref().map(|file| file.yaml()).transpose()?.flatten();
    let rules = rules.unwrap_or_default();
    let mut solutions = Vec::new();
    for folder in package.children("submissions/").into_iter().filter(|name| name.ends_with('/')) {
        for name in package.children(folder) {
            let solution = solution(package, name, &rules, is_legacy);
            solutions.push(solution.with_context(|| package.show("submissions/submissions.yaml"))?);
        }
    }
    Ok(solutions)
}

fn solution(
    package: &Listing,
    name: &str,
    rules: &Mapping,
    is_legacy: bool,
) -> Result<OwnSolution> {
    let path = name.trim_start_matches("submissions/").trim_end_matches('/');
    let folder = files::split(path).0.trim_end_matches('/');
    let mut program = program(package, name);
    let mut usual = None;
    if let Some((_, permitted, required, in_legacy)) = FOLDERS.iter().find(|row| row.0 == folder) {
        let more = if is_legacy { in_legacy } else { "" };
        usual = Some(Requirement {
            permitted: Some(verdicts(permitted.split(' ').chain(more.split_whitespace()))?),
            required: Some(verdicts(required.split(' '))?),
            ..Requirement::default()
        });
    }

    let mut requirements = Vec::new();
    let mut counts_for_time = true;
    for (pattern, keys) in rules {
        let pattern = pattern.as_str().context("its keys must be patterns")?;
        if !Pattern::of_paths(pattern)?.fits(path) {
            continue;
        }
        let own = requirement(keys, None)?;
        match &mut usual {
            // The folder's very name replaces its defaults, where any other pattern adds to them.
            Some(usual) if pattern == folder => {
                usual.required =
                    own.required.or(usual.required.take().filter(|_| folder != "accepted"));
                usual.permitted = own.permitted.or(usual.permitted.take());
                usual.points = own.points;
            }
            _ if own.permitted.is_some() || own.required.is_some() || own.points.is_some() => {
                requirements.push(own)
            }
            _ => {}
        }
        for (cases, keys) in keys.as_mapping().into_iter().flatten() {
            if let Some(cases) = cases.as_str().filter(|key| !KEYS.contains(key)) {
                let cases = Pattern::of_paths(&format!("{}data/{cases}", package.root()))?;
                // A group's score is not checked, only the whole solution's.
                requirements.push(Requirement { points: None, ..requirement(keys, Some(cases))? });
            }
        }
        counts_for_time &= keys["use_for_time_limit"] != false;
        if keys["language"] == "python2" {
            program = Supplied::unusable(program.name(), crate::problem::listing::PYTHON_2);
        }
    }

    let words = if requirements.is_empty() {
        folder.into()
    } else {
        format!("{folder}, and submissions.yaml")
    };
    let expectation = match (usual, Expectation::named(folder)) {
        (Some(usual), _) => Expectation::requiring(&words, [vec![usual], requirements].concat()),
        (None, Some(mut named)) => {
            named.requirements = requirements;
            named
        }
        (None, None) if requirements.is_empty() => return Ok(own_solution(program, folder)),
        (None, None) => Expectation::requiring(&words, requirements),
    };
    Ok(OwnSolution { program, expectation, counts_for_time })
}

fn requirement(keys: &Value, cases: Option<Pattern>) -> Result<Requirement> {
    let listed = |key: &str| {
        let words = keys[key]
            .as_sequence()
            .map(|words| words.iter().map(|word| word.as_str().unwrap_or_default()));
        words.map(verdicts).transpose()
    };
    let score = &keys["score"];
    let lowest = score.as_f64().or(score[0].as_f64());
    let highest = score.as_f64().or(score[1].as_f64());
    Ok(Requirement {
        cases,
        permitted: listed("permitted")?,
        required: listed("required")?,
        points: lowest.zip(highest).map(|(lowest, highest)| lowest..=highest),
    })
}

/// Kattis has four verdicts, and counts too much output as wrong or as a crash.
fn verdicts<'a>(words: impl Iterator<Item = &'a str>) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for word in words {
        verdicts.extend(match word {
            "AC" => &[Verdict::Accepted][..],
            "WA" => &[Verdict::WrongAnswer, Verdict::OutputLimit],
            "TLE" => &[Verdict::TimeLimit],
            "RTE" => &[Verdict::RuntimeError, Verdict::MemoryLimit, Verdict::OutputLimit],
            _ => bail!("`{word}` is none of AC, WA, TLE and RTE"),
        });
    }
    Ok(verdicts)
}
