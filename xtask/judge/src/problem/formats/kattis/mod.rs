//! A package of Kattis or DOMjudge, in any version of its format: `problem.yaml`.

mod constants;
mod data;
mod problem;
mod programs;
mod scoring;
mod submissions;

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_yaml_ng::Value;

use self::data::{Folder, SECRET, Test};
use self::problem::{DOMJUDGE_SETTINGS, Domjudge, ProblemYaml};
use super::{cannot_run, not_generated};
use crate::files::scratch::Scratch;
use crate::problem::Suite;
use crate::problem::formats::file::PackageFile;
use crate::problem::listing::Listing;
use crate::process::MB;
use crate::rules::home;
use crate::rules::points::Scoring;
use crate::rules::protocol::{KATTIS, Scale};
use crate::settings::{Calling, CaseFlags, Comparison, Io, Layer, Settings};

pub fn read(package: &Listing, scratch: &Scratch) -> Result<Suite> {
    let mut package = constants::fill_in(package.clone(), scratch)?;
    let stand_in = if package.has(DOMJUDGE_SETTINGS) { DOMJUDGE_SETTINGS } else { "" };
    let absent = || PackageFile { shown: package.show(stand_in), text: String::new() };
    let file = package.optional_file("problem.yaml")?.unwrap_or_else(absent);
    let mut suite = Suite::default();
    let mut problem = ProblemYaml::read(&file, &mut suite.notes)?;
    suite.notes.extend(data::leave_out_strays(&mut package, problem.is_legacy()));
    let package = &package;
    let domjudge = Domjudge::read(package, &mut suite.notes)?;
    if let Some(name) = package.names_from("static_validator").first() {
        return Err(cannot_run(&package.show(name), "a static validator"));
    }
    let data = Folder::read_all(package, &mut suite)?;
    require_secret_tests(package, &suite)?;

    let top = Folder {
        name: String::new(),
        file: Some(PackageFile { shown: file.shown.clone(), text: file.text.clone() }),
        keys: problem.scoring.clone().unwrap_or_default(),
        children: Vec::new(),
    };
    scoring::mark_unrun_after_failure(&top, &data, &mut suite.cases);
    if problem.is("scoring") {
        suite.scoring = if problem.objective().has("min") {
            Scoring::Unknown("problem.yaml asks for the lowest score".into())
        } else {
            scoring::read(&top, &data, &mut suite.cases, problem.is_legacy())?
        };
    }

    problem.validator_flags.0.extend(domjudge.validator_flags.clone());
    let comparison = comparison(package, &file, &problem, &domjudge, &data, &mut suite)?;
    suite.layers.push(file.gives(Settings {
        io: Some(Io::STREAMS),
        comparison: Some(comparison),
        grader: programs::grader(package),
        ..problem.limit_settings(&file)?
    }));
    suite.layers.extend(domjudge.layers);
    suite.usual_limits.time = Some(Duration::from_secs(10));
    suite.usual_limits.memory = Some(2048 * MB);
    if !package.has(DOMJUDGE_SETTINGS) {
        suite.time_rule = Some(problem.time_rule(&file)?);
    }
    suite.build = problem.build_rules(&file)?;

    if problem.is("scoring") {
        let file = format!("the YAML files under {}", package.show("data"));
        suite.layers.push(Layer { file, has_points: suite.points().is_some(), ..Layer::default() });
    }
    suite.solutions = submissions::read(package, problem.is_legacy())?;
    Ok(suite)
}

/// Many packages are published with only their samples, or with a few tests that were made by hand.
fn require_secret_tests(package: &Listing, suite: &Suite) -> Result<()> {
    /// A folder has `data`, which is a map or a list of maps. Anything else is one test at least.
    fn count(node: &Value) -> usize {
        let data = &node["data"];
        if data.is_null() {
            let is_folder = node.as_mapping().is_some_and(|keys| {
                keys.keys().any(|key| {
                    key.as_str().is_some_and(|key| {
                        key == "include" || key == "data" || key.ends_with(".yaml")
                    })
                })
            });
            return usize::from(!is_folder);
        }
        let maps = data.as_sequence().map_or(std::slice::from_ref(data), Vec::as_slice);
        maps.iter().filter_map(Value::as_mapping).flat_map(|map| map.values()).map(count).sum()
    }
    let mut listed = 1;
    let mut advice = "its generators must first fill data/secret";
    if let Some(file) = package.optional_file("generators/generators.yaml")? {
        listed = count(&file.yaml::<Value>()?["data"]["secret"]).max(1);
        advice = "run BAPCtools's `bt generate` in its folder";
    }
    let secret = format!("{}{SECRET}", package.root());
    if suite.cases.iter().filter(|case| case.name.starts_with(&secret)).count() < listed {
        return Err(not_generated(package, advice));
    }
    Ok(())
}

fn comparison(
    package: &Listing,
    file: &PackageFile,
    problem: &ProblemYaml,
    domjudge: &Domjudge,
    data: &Folder,
    suite: &mut Suite,
) -> Result<Comparison> {
    let validator = programs::validator(package, problem, domjudge, &mut suite.notes);
    if let (Some(place), None) = (&domjudge.special_program, &validator) {
        return Err(cannot_run(place, "a program that only its DOMjudge has"));
    }
    let name = |test: &Test| suite.cases[test.case].name.clone();
    let Some(validator) = validator else {
        let general = home::KATTIS.words.with_kattis_flags(&problem.validator_flags.0);
        let general = general.with_context(|| file.place_of("validator_flags"))?;
        // A case that is none of the package's is compared as its last one is.
        let mut words = general;
        let mut by_case = HashMap::new();
        for test in data.tests() {
            words =
                general.with_kattis_flags(&test.flags.words).context(test.flags.place.clone())?;
            by_case.insert(name(test), words);
        }
        return Ok(Comparison::Words { words, by_case });
    };
    let mut flags = HashMap::new();
    let mut usual = Vec::new();
    for test in data.tests() {
        usual = [&problem.validator_flags.0[..], &test.flags.words].concat();
        flags.insert(name(test), usual.clone());
    }
    let flags = CaseFlags { by_case: flags.into(), usual };
    let gives_scores = problem.is("scoring") && (!problem.is_legacy() || problem.is("score"));
    let scale = if !gives_scores {
        Scale::Ignored
    } else if suite.cases.iter().any(|case| case.worth.is_some()) {
        Scale::TestPoints
    } else {
        Scale::Usual
    };
    let calling = Calling {
        protocol: Some(KATTIS),
        scale,
        flags,
        time: Some(problem.validation_time(file)?),
    };
    Ok(if problem.is("interactive") || domjudge.is_interactive {
        Comparison::Interactive { interactor: validator, checker: None, calling }
    } else {
        Comparison::Checker { checker: validator, calling }
    })
}
