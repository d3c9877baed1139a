//! A package's own solutions, and what their folders and `submissions.yaml` expect of them.

use anyhow::{Context, Result, bail};
use serde_yaml_ng::{Mapping, Value};

use super::programs::program;
use crate::compile::Supplied;
use crate::files;
use crate::problem::formats::own_solution;
use crate::problem::listing::Listing;
use crate::problem::{OwnSolution, Timed};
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
/// In these the folder decides, whatever a source says of itself.
const FIXED_FOLDERS: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];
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
    for child in package.children("submissions/") {
        let mut names = vec![child];
        if child.ends_with('/') {
            names = package.children(child);
        } else if annotation(package, child).is_none() {
            continue;
        }
        for name in names {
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
    let mut timing = Timing::default();
    for (pattern, keys) in rules {
        let pattern = pattern.as_str().context("its keys must be patterns")?;
        if !Pattern::of_paths(pattern)?.fits(path) {
            continue;
        }
        let own = requirement(keys, None)?;
        timing.add(&own, keys);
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
                let own = Requirement { points: None, ..requirement(keys, Some(cases))? };
                timing.add(&own, keys);
                requirements.push(own);
            }
        }
        if let Some(entry) = keys["entrypoint"].as_str().filter(|_| name.ends_with('/')) {
            // Java's is the name of a class.
            let class = format!("{name}{}.java", entry.replace('.', "/"));
            let file = if package.has(&class) { class } else { format!("{name}{entry}") };
            program = package.program(&file);
        }
        if keys["language"] == "python2" {
            program = Supplied::unusable(program.name(), crate::problem::listing::PYTHON_2);
        }
    }

    // Kattis's legacy format times only the accepted solutions.
    if let Some(usual) = usual.as_ref().filter(|_| !is_legacy || folder == "accepted") {
        timing.add(usual, &Value::Null);
    }
    let timed = timing.finish();
    if !FIXED_FOLDERS.contains(&folder)
        && let Some(words) = annotation(package, name)
    {
        return Ok(OwnSolution { timed, ..own_solution(program, &words) });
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
        (None, None) if requirements.is_empty() => {
            return Ok(OwnSolution { timed, ..own_solution(program, folder) });
        }
        (None, None) => Expectation::requiring(&words, requirements),
    };
    Ok(OwnSolution { timed, ..OwnSolution::new(program, expectation) })
}

/// Gathers the tests on which a solution may not time out.
#[derive(Default)]
struct Timing {
    is_on_all: bool,
    is_opted_out: bool,
    patterns: Vec<Pattern>,
}

impl Timing {
    /// `keys` are those that gave the requirement.
    fn add(&mut self, requirement: &Requirement, keys: &Value) {
        let is_opted_out = keys["use_for_time_limit"] == false;
        let bounds = requirement.forbids_timeouts() && !is_opted_out;
        match &requirement.cases {
            Some(cases) => self.patterns.extend(bounds.then(|| cases.clone())),
            None => {
                self.is_on_all |= bounds;
                self.is_opted_out |= is_opted_out;
            }
        }
    }

    fn finish(self) -> Timed {
        if self.is_on_all && !self.is_opted_out { Timed::OnAll } else { Timed::On(self.patterns) }
    }
}

/// What DOMjudge's `@EXPECTED_RESULTS@: A, B` in a source allows, as `a-or-b`.
fn annotation(package: &Listing, name: &str) -> Option<String> {
    let files = if name.ends_with('/') { package.names_from(name) } else { vec![name] };
    let listed = files.into_iter().find_map(|file| {
        let text = package.file(file).ok()?.text.to_lowercase();
        Some(text.split_once("@expected_results@:")?.1.lines().next()?.replace('_', "-"))
    })?;
    let words = listed.split(',').map(|word| match word.trim_matches([' ', '\t', '*', '/']) {
        "correct" => "accepted",
        "no-output" => "wrong-answer",
        "timelimit" => "time-limit-exceeded",
        "run-error" => "run-time-error",
        "memory-limit" => "memory-limit-exceeded",
        other => other,
    });
    Some(Vec::from_iter(words).join("-or-"))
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
    let mut permitted = listed("permitted")?;
    let mut required = listed("required")?;
    match keys["use_for_time_limit"].as_str() {
        Some("lower") => permitted = permitted.or(Some(verdicts(["AC", "WA", "RTE"].into_iter())?)),
        Some("upper") => required = required.or(Some(vec![Verdict::TimeLimit])),
        _ => {}
    }
    Ok(Requirement {
        cases,
        permitted,
        required,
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
