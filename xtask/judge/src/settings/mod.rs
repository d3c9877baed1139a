//! The one type for settings. Flags, packages and manifests each fill it in part, and all pass the
//! same checks.

mod comparison;
mod groups;
mod table;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub use self::comparison::{Adjustments, Calling, CaseFlags, Comparison};
pub use self::groups::Groups;
pub use self::table::{Table, file_name, size_limit, stem, time_limit, time_limit_in_seconds};
use crate::compile::{Grader, Source};
use crate::process::{Limits, MB};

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
    /// The problem's other names, in the names of pupils' files.
    pub also_called: Vec<String>,
    /// Notes on what was taken from which file.
    pub origins: Vec<String>,
}

/// What is added to the command of a C or C++ compiler.
#[derive(Clone, Default)]
pub struct CompilerFlags {
    pub words: Vec<String>,
    /// The folders that `-I` named, which a confined compiler must be allowed to read.
    pub include: Vec<PathBuf>,
}

/// The solution that proves the settings, in place of those that the package calls right.
#[derive(Clone)]
pub enum Model {
    File(Box<Source>),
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
    /// These settings, with their gaps filled from `weaker`.
    pub fn over(self, weaker: Self) -> Result<Self> {
        let mut adjustments = self.adjustments;
        match (&self.comparison, &weaker.comparison) {
            (Some(own), Some(replaced)) => ensure!(
                replaced.interactor().is_none() || own.interactor().is_some(),
                "the problem is interactive, and another way of comparing would replace its \
                 interactor; name that too, with --interactor"
            ),
            (Some(_), None) => {}
            (None, _) => adjustments = adjustments.over(weaker.adjustments),
        }
        Ok(Self {
            time: self.time.or(weaker.time),
            memory: self.memory.or(weaker.memory),
            output_limit: self.output_limit.or(weaker.output_limit),
            io: self.io.or(weaker.io),
            stem: self.stem.or(weaker.stem),
            comparison: self.comparison.or(weaker.comparison),
            adjustments,
            compiler_flags: self.compiler_flags.or(weaker.compiler_flags),
            slow_language_factor: self.slow_language_factor.or(weaker.slow_language_factor),
            grader: self.grader.or(weaker.grader),
            groups: self.groups.or(weaker.groups),
            model: self.model.or(weaker.model),
            also_called: [self.also_called, weaker.also_called].concat(),
            origins: self.origins,
        })
    }

    /// The same for a file's settings, with a note of what is taken from it.
    pub fn over_file(mut self, layer: &Layer) -> Result<Self> {
        let given = &layer.settings;
        let mut taken = Vec::new();
        for (is_taken, what) in [
            (self.time.is_none() && given.time.is_some(), "time"),
            (self.memory.is_none() && given.memory.is_some(), "memory"),
            (self.output_limit.is_none() && given.output_limit.is_some(), "output limit"),
            (self.io.is_none() && given.io.is_some(), "input and output"),
            (self.stem.is_none() && given.stem.is_some(), "file names"),
            (self.compiler_flags.is_none() && given.compiler_flags.is_some(), "flags"),
            (given.slow_language_factor.is_some(), "the time of Python and Java"),
            (self.grader.is_none() && given.grader.is_some(), "the grader"),
            (self.groups.is_none() && (layer.has_points || given.groups.is_some()), "points"),
        ] {
            if is_taken {
                taken.push(what.to_string());
            }
        }
        if let Some(comparison) = &given.comparison
            && self.comparison.is_none()
        {
            taken.extend(comparison.parts());
        }
        if !taken.is_empty() {
            self.origins.push(format!("taking settings from {}: {}", layer.file, taken.join(", ")));
        }
        self.over(given.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.time.is_none()
            && self.memory.is_none()
            && self.io.is_none()
            && self.comparison.is_none()
            && self.groups.is_none()
            && self.model.is_none()
    }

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

    /// The stem, if the files are named after it.
    pub fn used_stem(&self) -> Option<&str> {
        self.stem.as_deref().filter(|_| self.io == Some(Io::ByStem))
    }
}
