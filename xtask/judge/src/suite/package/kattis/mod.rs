//! A package of Kattis or DOMjudge, in any version of its format: `problem.yaml`.

mod data;
mod scoring;

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use self::data::{Folder, WordList};
use super::{cannot_run, own_solution};
use crate::compile::Supplied;
use crate::compile::language::Language;
use crate::files::{self, text};
use crate::process::MB;
use crate::rules::compare::Words;
use crate::rules::points::Scoring;
use crate::rules::protocol::{KATTIS, Scale};
use crate::settings::{self, Calling, CaseFlags, Comparison, Io, Layer, Settings};
use crate::suite::listing::Listing;
use crate::suite::points_file::amount;
use crate::suite::settings_file::SettingsFile;
use crate::suite::{OwnSolution, Suite};

const DOMJUDGE_SETTINGS: &str = "domjudge-problem.ini";
const VERSIONS: &[&str] = &["legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09"];
const TYPES: &[&str] = &["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"];
const VALIDATIONS: &[&str] = &["default", "custom", "interactive", "score", "multi-pass"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    problem_format_version: WordList,
    r#type: WordList,
    validation: WordList,
    validator_flags: WordList,
    limits: Option<Limits>,
    #[serde(alias = "grading")]
    scoring: Option<Goal>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Limits {
    time_limit: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Goal {
    objective: WordList,
}

impl Problem {
    /// A misspelt word would otherwise count as absent, and change the marks in silence.
    fn refuse_unknown_words(&self, file: &SettingsFile) -> Result<()> {
        for (key, words, known) in [
            ("problem_format_version", &self.problem_format_version, VERSIONS),
            ("type", &self.r#type, TYPES),
            ("validation", &self.validation, VALIDATIONS),
            ("objective", &self.objective(), &["max", "min"]),
        ] {
            if let Some(word) = words.first_unknown(known) {
                bail!("{}: `{word}` is none of {}", file.place_of(key), known.join(", "));
            }
        }
        Ok(())
    }

    fn is(&self, kind: &str) -> bool {
        self.r#type.has(kind) || self.validation.has(kind)
    }

    fn is_legacy(&self) -> bool {
        self.problem_format_version.0.iter().all(|version| version.starts_with("legacy"))
    }

    fn objective(&self) -> WordList {
        self.scoring.as_ref().map(|goal| goal.objective.clone()).unwrap_or_default()
    }
}

pub fn read(package: &Listing) -> Result<Suite> {
    let absent = || SettingsFile { shown: package.show(DOMJUDGE_SETTINGS), text: String::new() };
    let file = package.optional_file("problem.yaml")?.unwrap_or_else(absent);
    let problem: Problem = file.yaml()?;
    problem.refuse_unknown_words(&file)?;
    for (kind, what) in [("multi-pass", "several passes"), ("submit-answer", "output only")] {
        if problem.is(kind) {
            return Err(cannot_run(&file.shown, what));
        }
    }
    if let Some(name) = package.names_from("include/").first() {
        return Err(cannot_run(&package.show(name), "a grader to link with"));
    }

    let mut suite = Suite::default();
    let data = Folder::read_all(package, &mut suite.cases)?;
    let comparison = comparison(package, &file, &problem, &data, &suite)?;
    let limits = problem.limits.unwrap_or_default();
    suite.layers.push(file.gives(Settings {
        time: file.check("time_limit", limits.time_limit, settings::time_limit_in_seconds)?,
        memory: file.check("memory", limits.memory, settings::size_limit)?,
        output_limit: file.check("output", limits.output, settings::size_limit)?,
        io: Some(Io::STREAMS),
        comparison: Some(comparison),
        ..Settings::default()
    }));
    suite.layers.extend(domjudge_limits(package)?);
    suite.usual_limits.time = Some(Duration::from_secs(10));
    suite.usual_limits.memory = Some(2048 * MB);

    if problem.is("scoring") {
        suite.scoring = if problem.objective().has("min") {
            Scoring::Unknown("problem.yaml asks for the lowest score".into())
        } else {
            scoring::read(&data, &suite.cases, problem.is_legacy())?
        };
        let file = format!("the YAML files under {}", package.show("data"));
        suite.layers.push(Layer { file, has_points: suite.points().is_some(), ..Layer::default() });
    }
    suite.solutions = solutions(package);
    Ok(suite)
}

/// DOMjudge keeps the time limit in files of its own.
fn domjudge_limits(package: &Listing) -> Result<Vec<Layer>> {
    let mut layers = Vec::new();
    for name in [".timelimit", DOMJUDGE_SETTINGS] {
        let Some(file) = package.optional_file(name)? else { continue };
        for (number, line) in text::statements(&file.text) {
            let place = format!("{}:{number}", file.shown);
            let bare_key = if name == DOMJUDGE_SETTINGS { "" } else { "timelimit" };
            let (key, value) = line.split_once('=').unwrap_or((bare_key, line));
            let value = value.trim().trim_matches(['"', '\'']);
            if key.trim() == "timelimit" {
                let time =
                    amount(value).and_then(settings::time_limit_in_seconds).context(place)?;
                layers.push(file.gives(Settings { time: Some(time), ..Settings::default() }));
            } else if key.starts_with("special_") && !value.is_empty() {
                return Err(cannot_run(&place, "a program that only its DOMjudge has"));
            }
        }
    }
    Ok(layers)
}

fn comparison(
    package: &Listing,
    file: &SettingsFile,
    problem: &Problem,
    data: &Folder,
    suite: &Suite,
) -> Result<Comparison> {
    let validator = validator(package, problem);
    let words = Words { ignores_case: true, ..Words::default() };
    let mut flags = HashMap::new();
    for test in data.tests() {
        let all = [&problem.validator_flags.0[..], &test.flags.words].concat();
        if validator.is_none() {
            let general = words.with_kattis_flags(&problem.validator_flags.0);
            let general = general.with_context(|| file.place_of("validator_flags"))?;
            general.with_kattis_flags(&test.flags.words).context(test.flags.place.clone())?;
        }
        flags.insert(suite.cases[test.case].name.clone(), all);
    }
    let gives_scores = problem.is("scoring") && (!problem.is_legacy() || problem.is("score"));
    let flags = CaseFlags(flags.into());
    let Some(validator) = validator else { return Ok(Comparison::Words { words, flags }) };
    let scale = if gives_scores { Scale::Usual } else { Scale::Ignored };
    let calling = Calling { scale, flags, ..Calling::by(KATTIS) };
    Ok(if problem.is("interactive") {
        Comparison::Interactive { interactor: validator, checker: None, calling }
    } else {
        Comparison::Checker { checker: validator, calling }
    })
}

fn validator(package: &Listing, problem: &Problem) -> Option<Supplied> {
    let own = package.children("output_validator/");
    match own[..] {
        [] => {}
        [sole] => return Some(program(package, sole)),
        _ => return Some(program(package, "output_validator/")),
    }
    let legacy = package.children("output_validators/");
    let is_wanted = problem.is("custom") || problem.is("interactive");
    let folder = package.show("output_validators");
    match legacy[..] {
        _ if !is_wanted && (problem.is_legacy() || legacy.is_empty()) => None,
        [] => {
            Some(Supplied::unusable(folder, "problem.yaml asks for one, and the package has none"))
        }
        [sole] => Some(program(package, sole)),
        _ => {
            Some(Supplied::unusable(folder, "this judge runs one validator, and here are several"))
        }
    }
}

/// A file, or a folder whose sources are built together.
fn program(package: &Listing, name: &str) -> Supplied {
    if !name.ends_with('/') {
        return package.program(name);
    }
    let unusable = |reason| Supplied::unusable(package.show(name), reason);
    if package.has(&format!("{name}build")) || package.has(&format!("{name}run")) {
        return unusable("this judge runs no `build` or `run` script; name its source with a flag");
    }
    let mut sources = package.children(name);
    sources.retain(|file| Language::of(file).is_some());
    let is_linked = |file: &&str| Language::of(file).is_some_and(Language::takes_several_sources);
    let is_main = |file: &&&str| {
        files::split(file).1.to_lowercase().trim_start_matches('_').starts_with("main")
    };
    match sources[..] {
        [] => unusable("it has no source in a supported language"),
        [sole] => package.program(sole),
        _ if sources.iter().all(is_linked) => {
            // C++ comes first, since its compiler takes C too.
            sources.sort_by_key(|file| file.ends_with(".c"));
            let mut program = package.program(sources[0]);
            if let Supplied::Source(first) = &mut program {
                let others = sources[1..].iter().filter_map(|file| package.path(file));
                first.companions.extend(others.map(Into::into));
            }
            program
        }
        _ => match sources.iter().find(is_main) {
            Some(main) => package.program(main),
            None => unusable("it has several sources, and none is called main"),
        },
    }
}

fn solutions(package: &Listing) -> Vec<OwnSolution> {
    let mut solutions = Vec::new();
    for folder in package.children("submissions/").into_iter().filter(|name| name.ends_with('/')) {
        let expectation = files::split(folder.trim_end_matches('/')).1;
        for name in package.children(folder) {
            let source = if name.ends_with('/') {
                Supplied::unusable(package.show(name), "it is a folder")
            } else {
                package.program(name)
            };
            solutions.push(own_solution(source, expectation));
        }
    }
    solutions
}
