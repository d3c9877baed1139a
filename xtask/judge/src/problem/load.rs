//! The one way to a [`Problem`]. It lays the settings over each other, and nothing changes them later.

use std::sync::Arc;

use anyhow::Result;

use super::read::{self, Stored};
use super::{Location, OwnSolution, Problem, Suite, TimeSource, notes};
use crate::compile::{BuildRules, Supplied};
use crate::files::{self, scratch::Scratch};
use crate::rules::expectation::Expectation;
use crate::settings::{Layer, Model, Settings};

pub enum Tests<'a> {
    At(&'a Location),
    /// A folder as it will be once its tests are made. Its files of these names count as absent.
    ToMake(&'a Location, &'a [String]),
    /// Those that the host has made.
    Made(Box<Suite>),
}

impl From<Suite> for Tests<'_> {
    fn from(suite: Suite) -> Self {
        Self::Made(suite.into())
    }
}

/// The `flags` overrule the problem's own settings file. Then come its package, the defaults of its
/// folder, and last the `manifest` of a problem that the host knows. A zip is unpacked in `scratch`.
pub fn load(
    tests: Tests,
    flags: &Settings,
    manifest: Option<&Settings>,
    scratch: &Scratch,
) -> Result<Problem> {
    let mut part = None;
    let stored = match tests {
        Tests::At(location) => {
            part.clone_from(&location.part);
            read::stored(location, flags, scratch)?
        }
        Tests::ToMake(location, replaceable) => {
            read::to_make(location, replaceable, flags, scratch)?
        }
        Tests::Made(suite) => Stored { suite: *suite, own: None, defaults: None, made: None },
    };
    let Stored { mut suite, own, defaults, made } = stored;
    let flags_of_files =
        own.iter().chain(&defaults).flat_map(|layer| &layer.settings.compiler_flags);
    let written_flags = flags_of_files.flat_map(|flags| flags.written.clone()).collect();

    let mut settings = flags.clone();
    let mut origins = Vec::new();
    for layer in own.iter().chain(&suite.layers) {
        origins.extend(origin(layer, settings.fill_from(layer)?));
    }
    if let Some(defaults) = &defaults {
        let adds_flags = settings.add_flags_of(&defaults.settings);
        let mut taken = settings.fill_from(defaults)?;
        taken.extend(adds_flags.then(|| "flags".into()));
        origins.extend(origin(defaults, taken));
    }
    if let Some(manifest) = manifest {
        settings.fill_from(&Layer { settings: manifest.clone(), ..Layer::default() })?;
    }
    for case in &mut suite.cases {
        case.validators.extend(settings.validator.clone());
    }
    if let Some(groups) = &settings.groups {
        suite.regroup(groups)?;
    }

    let has_settings =
        own.is_some() || defaults.is_some() || manifest.is_some() || suite.is_package;
    let is_tool_explained =
        own.is_some() || settings.comparison.is_some() || settings.adjustments.replace_a_checker();
    let unexplained_tool = suite.possible_tools.first().filter(|_| !is_tool_explained).cloned();
    let generated = settings.recipes.clone();
    let problem = Problem {
        part,
        origins,
        has_settings,
        unexplained_tool,
        written_flags,
        ..settle(suite, settings)?
    };
    if let Some(made) = made {
        made.require_up_to_date(&problem, &generated)?;
    }
    Ok(problem)
}

fn origin(layer: &Layer, taken: Vec<String>) -> Option<String> {
    (!taken.is_empty())
        .then(|| format!("taking settings from {}: {}", layer.file, taken.join(", ")))
}

/// The model comes first, then those under `[expect]`, and then the package's own.
fn solutions(settings: &Settings, mut packaged: Vec<OwnSolution>) -> Vec<OwnSolution> {
    let is_same = |program: &Supplied, other: &Supplied| match (program.source(), other.source()) {
        (Ok(source), Ok(other)) => files::is_same(&source.file, &other.file),
        _ => false,
    };
    let mut named = settings.expected.clone();
    if let Some(Model::File(model)) = settings.model.clone() {
        let is_listed = named.iter().any(|(own, _)| is_same(own, &model))
            || packaged.iter().any(|own| is_same(&own.program, &model));
        if !is_listed {
            named.splice(..0, Expectation::of_code("AC").map(|right| (model, right)));
        }
    }
    let as_users = |(program, expectation)| OwnSolution {
        is_users: true,
        ..OwnSolution::new(program, expectation)
    };
    packaged.splice(..0, named.into_iter().map(as_users));
    packaged
}

/// Gives each setting that is still open its default.
fn settle(suite: Suite, mut settings: Settings) -> Result<Problem> {
    let notes = notes::of(&settings, &suite);
    let time_source = match (settings.time, suite.time_rule, suite.usual_limits.time) {
        (None, Some(rule), _) => TimeSource::Solutions(rule),
        (None, None, Some(_)) => TimeSource::HomeJudge,
        _ => TimeSource::Settings,
    };
    settings.fill_from(&Layer { settings: suite.usual_limits, ..Layer::default() })?;
    let flags = settings.compiler_flags.clone().unwrap_or_default();
    let build = BuildRules {
        slow_language_factor: settings.slow_language_factor,
        stack: settings.memory,
        flags: flags.words,
        include: [&flags.include[..], &suite.build.include].concat(),
        grader: settings.grader.clone(),
        ..suite.build
    };
    let solutions = solutions(&settings, suite.solutions);
    Ok(Problem {
        cases: suite.cases,
        scoring: suite.scoring,
        part: None,
        limits: settings.limits(),
        time_source,
        files: settings.files()?,
        stem: settings.used_stem().map(String::from),
        comparison: settings.comparison()?,
        has_chosen_spacing: suite.is_package || settings.adjustments.spacing.is_some(),
        build: Arc::new(build),
        model: settings.model,
        solutions,
        header_folders: [flags.include, suite.header_folders].concat(),
        written_flags: Vec::new(),
        also_called: settings.also_called,
        is_package: suite.is_package,
        has_settings: false,

        unexplained_tool: None,
        blank_answers: suite.blank_answers,
        origins: Vec::new(),
        notes,
    })
}
