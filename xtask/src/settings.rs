//! The one type for settings. Flags, packages and manifests each fill it in part, and all pass the
//! same checks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::compile::Source;
use crate::judge::compare::Words;
use crate::judge::protocol::{self, Protocol, Scale};
use crate::process::{Limits, MB};
use crate::suite::Case;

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
    /// Notes on what was taken from which file.
    pub origins: Vec<String>,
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

/// How an output is found right or wrong. All of it comes from one source.
#[derive(Clone, Default)]
pub struct Comparison {
    /// Applies where there is no checker.
    pub words: Words,
    pub checker: Option<Source>,
    pub interactor: Option<Source>,
    pub protocol: Option<&'static Protocol>,
    pub scale: Scale,
    /// Kattis's flags for each case, by its name: for the checker if there is one, or else for `words`.
    pub flags: Arc<HashMap<String, Vec<String>>>,
}

impl Comparison {
    pub fn flags_for(&self, case: &Case) -> &[String] {
        self.flags.get(&case.name).map_or(&[], Vec::as_slice)
    }

    pub fn words_for(&self, case: &Case) -> Result<Words> {
        self.words.with_kattis_flags(self.flags_for(case))
    }

    pub fn has_program(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some()
    }

    fn is_only_a_protocol(&self) -> bool {
        self.protocol.is_some() && !self.has_program()
    }

    /// What it consists of, in words.
    fn parts(&self) -> Vec<String> {
        let mut parts = Vec::new();
        for (role, source) in [("interactor", &self.interactor), ("checker", &self.checker)] {
            if let Some(source) = source {
                parts.push(format!("the {role} {}", source.name));
            }
        }
        if parts.is_empty() {
            parts.push("comparison".into());
        }
        parts
    }

    /// This replaces `weaker` whole, unless it only names the protocol of that one's checker.
    fn over(self, weaker: Self) -> Result<Self> {
        if self.is_only_a_protocol() {
            return Ok(Self { protocol: self.protocol, ..weaker });
        }
        ensure!(
            weaker.interactor.is_none() || self.interactor.is_some(),
            "the problem is interactive, and another way of comparing would replace its interactor; \
             name that too, with --interactor"
        );
        Ok(self)
    }
}

impl Settings {
    /// These settings, with their gaps filled from `weaker`.
    pub fn over(self, weaker: Self) -> Result<Self> {
        let comparison = match (self.comparison, weaker.comparison) {
            (Some(own), Some(weaker)) => Some(own.over(weaker)?),
            (own, weaker) => own.or(weaker),
        };
        Ok(Self {
            time: self.time.or(weaker.time),
            memory: self.memory.or(weaker.memory),
            output_limit: self.output_limit.or(weaker.output_limit),
            io: self.io.or(weaker.io),
            stem: self.stem.or(weaker.stem),
            comparison,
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
            (layer.has_points, "points"),
        ] {
            if is_taken {
                taken.push(what.to_string());
            }
        }
        if let Some(comparison) = &given.comparison
            && self.comparison.as_ref().is_none_or(Comparison::is_only_a_protocol)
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

/// Settings as people write them: in a manifest's table, in `NAME.judge.toml`, or as flags.
#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Table {
    pub time_limit_ms: Option<f64>,
    pub memory_limit_mb: Option<f64>,
    pub output_limit_mb: Option<f64>,
    pub uses_files: Option<bool>,
    pub files: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub protocol: Option<String>,
}

impl Table {
    /// The table's paths start from `folder`. `place_of` says where a key stands, for an error.
    pub fn settings(&self, folder: &Path, place_of: impl Fn(&str) -> String) -> Result<Settings> {
        fn read<T, U>(
            value: Option<T>,
            check: fn(T) -> Result<U>,
            place: String,
        ) -> Result<Option<U>> {
            value.map(check).transpose().context(place)
        }
        let files = Files {
            input: read(self.input_file.as_deref(), file_name, place_of("input-file"))?,
            output: read(self.output_file.as_deref(), file_name, place_of("output-file"))?,
        };
        let error = read(self.tolerance, tolerance, place_of("tolerance"))?;
        let ignores_case = self.ignore_case == Some(true);
        let source = |file: &PathBuf| Source::new(folder.join(file));
        let comparison = Comparison {
            words: Words { absolute: error, relative: error, ignores_case, ..Words::default() },
            checker: self.checker.as_ref().map(source),
            interactor: self.interactor.as_ref().map(source),
            protocol: read(self.protocol.as_deref(), protocol::named, place_of("protocol"))?,
            ..Comparison::default()
        };
        let sets_words = self.tolerance.is_some() || self.ignore_case.is_some();
        let sets_program = comparison.has_program() || comparison.protocol.is_some();
        ensure!(
            comparison.words == Words::default() || !sets_program,
            "{}: give `tolerance` and `ignore-case`, or else a checker or interactor, not both",
            place_of(if ignores_case { "ignore-case" } else { "tolerance" })
        );
        Ok(Settings {
            time: read(self.time_limit_ms, time_limit, place_of("time-limit-ms"))?,
            memory: read(self.memory_limit_mb, size_limit, place_of("memory-limit-mb"))?,
            output_limit: read(self.output_limit_mb, size_limit, place_of("output-limit-mb"))?,
            io: self.io(files).with_context(|| place_of("files"))?,
            stem: read(self.files.as_deref(), stem, place_of("files"))?,
            comparison: (sets_words || sets_program).then_some(comparison),
            ..Settings::default()
        })
    }

    fn io(&self, named: Files) -> Result<Option<Io>> {
        let has_stem = self.files.is_some();
        let has_names = named != Files::default();
        ensure!(!has_stem || !has_names, "give `files`, or else `input-file` and `output-file`");
        ensure!(
            self.uses_files != Some(false) || !has_stem && !has_names,
            "`files` needs `uses-files = true`"
        );
        ensure!(!has_names || named.input != named.output, "the two files need different names");
        Ok(if has_names || self.uses_files == Some(false) {
            Some(Io::Named(named))
        } else if has_stem || self.uses_files == Some(true) {
            Some(Io::ByStem)
        } else {
            None
        })
    }
}

pub fn time_limit(ms: f64) -> Result<Duration> {
    ensure!((1.0..=600_000.0).contains(&ms), "a time limit must be from 1 ms to 10 minutes");
    Ok(Duration::from_millis(ms.round() as u64))
}

pub fn time_limit_in_seconds(seconds: f64) -> Result<Duration> {
    time_limit(seconds * 1000.0)
}

/// A limit on memory or output, in bytes.
pub fn size_limit(mb: f64) -> Result<u64> {
    ensure!((0.1..=16_384.0).contains(&mb), "a size limit must be from 0.1 MB to 16384 MB");
    Ok((mb * MB as f64) as u64)
}

pub fn stem(name: &str) -> Result<String> {
    ensure!(
        is_plain_name(name) && !name.ends_with(".in"),
        "`{name}` cannot be the NAME of NAME.in; use letters, digits, `-` and `_`"
    );
    Ok(name.to_string())
}

pub fn file_name(name: &str) -> Result<String> {
    ensure!(
        is_plain_name(name) && !name.starts_with('.'),
        "`{name}` cannot be the name of a solution's file; use letters, digits, `.`, `-` and `_`"
    );
    Ok(name.to_string())
}

fn is_plain_name(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter))
}

pub fn tolerance(error: f64) -> Result<f64> {
    ensure!(error.is_finite() && error >= 0.0, "a tolerance must be a number from 0 up");
    Ok(error)
}
