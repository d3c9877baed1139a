//! The one type for settings. Flags, packages and manifests each fill it in part, and all pass the
//! same checks.

mod comparison;
mod groups;
mod keys;
mod merge;
mod read;
mod recipes;
mod values;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

pub use self::comparison::{Adjustments, Calling, CaseFlags, Comparison};
pub use self::groups::Groups;
pub use self::keys::Keys;
pub use self::recipes::{Invocation, Origin, Place, Recipe};
pub use self::values::{file_name, size_limit, stem, time_limit, time_limit_in_seconds, tolerance};
use crate::compile::{Grader, Supplied};
use crate::process::{Limits, MB};
use crate::rules::expectation::Expectation;

/// What the name of a settings file ends in.
pub const SUFFIX: &str = ".judge.toml";
/// The file of a folder's defaults.
pub const DEFAULTS: &str = "judge.toml";
/// The output limit where neither a setting nor an answer suggests one.
pub const USUAL_OUTPUT_LIMIT: u64 = 64 * MB;

#[derive(Clone, Default)]
pub struct Settings {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output_limit: Option<u64>,
    pub io: Option<Io>,
    /// The `NAME` of `NAME.in` and `NAME.out`.
    pub stem: Option<String>,
    pub comparison: Option<Comparison>,
    pub adjustments: Adjustments,
    pub compiler_flags: Option<CompilerFlags>,
    pub slow_language_factor: Option<f64>,
    pub grader: Option<Grader>,
    pub groups: Option<Groups>,
    pub model: Option<Model>,
    /// The tests that `[generate]` makes.
    pub recipes: Vec<Recipe>,
    pub validator: Option<Arc<Invocation>>,
    /// The solutions under `[expect]`.
    pub expected: Vec<(Supplied, Expectation)>,
    /// The problem's other names, in the names of pupils' files.
    pub also_called: Vec<String>,
}

/// What is added to the command of a C or C++ compiler.
#[derive(Clone, Default)]
pub struct CompilerFlags {
    pub words: Vec<String>,
    /// The folders of headers, which a confined compiler must be allowed to read.
    pub include: Vec<PathBuf>,
    /// All of them as their author wrote them, which is the same on any computer.
    pub written: Vec<String>,
}

/// The solution that proves the settings, in place of those that the package calls right.
#[derive(Clone)]
pub enum Model {
    File(Supplied),
    None,
}

/// What one file among the tests gives.
#[derive(Clone, Default)]
pub struct Layer {
    pub file: String,
    pub settings: Settings,
    pub has_points: bool,
}

/// Where a solution reads and writes.
#[derive(Clone, Debug, PartialEq)]
pub enum Io {
    /// In the two files that are named after the stem, which another source may give.
    ByStem,
    Named(Files),
}

/// The names of a solution's files. Where there is none, it uses the standard stream.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Files {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl Io {
    pub const STREAMS: Self = Self::Named(Files { input: None, output: None });
}

impl Settings {
    pub fn comparison(&self) -> Result<Comparison> {
        self.adjustments.apply(self.comparison.clone().unwrap_or_default())
    }

    pub fn limits(&self) -> Limits {
        let memory = self.memory.unwrap_or(256 * MB);
        Limits {
            time: self.time.unwrap_or(Duration::from_secs(1)),
            memory,
            stack: Some(memory),
            output: self.output_limit.unwrap_or(USUAL_OUTPUT_LIMIT),
        }
    }

    pub fn files(&self) -> Result<Files> {
        match &self.io {
            None => Ok(Files::default()),
            Some(Io::Named(files)) => Ok(files.clone()),
            Some(Io::ByStem) => {
                let stem = self.stem.as_ref().context(
                    "the tests use files but give no `test_name`; add one, or --files NAME",
                )?;
                Ok(Files { input: Some(format!("{stem}.in")), output: Some(format!("{stem}.out")) })
            }
        }
    }

    /// The files of all the programs that it names.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let comparison = self.comparison.clone().unwrap_or_default();
        let mut programs = Vec::from_iter(comparison.checker());
        programs.extend(comparison.interactor());
        programs.extend(self.expected.iter().map(|(program, _)| program));
        let generators = self.recipes.iter().filter_map(|recipe| recipe.origin.generator());
        let of_groups = self.groups.iter().flat_map(Groups::validators);
        let validators = self.validator.iter().chain(of_groups).map(Arc::as_ref);
        programs.extend(generators.chain(validators).map(|command| &*command.program));

        if let Some(Model::File(model)) = &self.model {
            programs.push(model);
        }
        let sources = programs.into_iter().flat_map(Supplied::source);
        let mut files = Vec::from_iter(sources.map(|source| source.file.clone()));
        let graders = self.grader.iter().flat_map(|grader| grader.by_language.values());
        files.extend(graders.flatten().map(|(_, path)| path.clone()));
        files.dedup();
        files
    }

    /// The stem, if the files are named after it.
    pub fn used_stem(&self) -> Option<&str> {
        self.stem.as_deref().filter(|_| self.io == Some(Io::ByStem))
    }
}
