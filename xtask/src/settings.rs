//! The one type for settings. Flags, packages and manifests each fill it in part, and all pass the
//! same checks.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::compile::Source;
use crate::judge::compare::Words;
use crate::judge::protocol::Protocol;
use crate::process::{Limits, MB};

/// The output limit where neither a setting nor an answer suggests one.
pub const USUAL_OUTPUT_LIMIT: u64 = 64 * MB;

#[derive(Clone, Default)]
pub struct Settings {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output_limit: Option<u64>,
    /// The stack, if it may not use all of the memory limit.
    pub stack: Option<u64>,
    pub io: Option<Io>,
    /// The `NAME` of `NAME.in` and `NAME.out`.
    pub stem: Option<String>,
    pub comparison: Option<Comparison>,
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

/// How an output is found right or wrong. All of it comes from one source.
#[derive(Clone, Default)]
pub struct Comparison {
    /// Applies where there is no checker.
    pub words: Words,
    pub checker: Option<Source>,
    pub protocol: Option<&'static Protocol>,
}

impl Settings {
    /// These settings, with their gaps filled from `weaker`.
    pub fn over(self, weaker: Self) -> Result<Self> {
        Ok(Self {
            time: self.time.or(weaker.time),
            memory: self.memory.or(weaker.memory),
            output_limit: self.output_limit.or(weaker.output_limit),
            stack: self.stack.or(weaker.stack),
            io: self.io.or(weaker.io),
            stem: self.stem.or(weaker.stem),
            comparison: self.comparison.or(weaker.comparison),
        })
    }

    pub fn limits(&self) -> Limits {
        let memory = self.memory.unwrap_or(256 * MB);
        Limits {
            time: self.time.unwrap_or(Duration::from_secs(1)),
            memory,
            stack: self.stack.or(Some(memory)),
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

/// Settings as people write them: in a manifest's table, or as flags.
#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Table {
    pub time_limit_ms: Option<f64>,
    pub memory_limit_mb: Option<f64>,
    pub output_limit_mb: Option<f64>,
    pub uses_files: Option<bool>,
    pub files: Option<String>,
    pub tolerance: Option<f64>,
    pub checker: Option<PathBuf>,
}

impl Table {
    /// The table's paths start from `folder`.
    pub fn settings(&self, folder: &Path) -> Result<Settings> {
        Ok(Settings {
            time: self.time_limit_ms.map(time_limit).transpose()?,
            memory: self.memory_limit_mb.map(size_limit).transpose()?,
            output_limit: self.output_limit_mb.map(size_limit).transpose()?,
            stack: None,
            io: self.io()?,
            stem: self.files.as_deref().map(stem).transpose()?,
            comparison: self.comparison(folder)?,
        })
    }

    fn io(&self) -> Result<Option<Io>> {
        let has_stem = self.files.is_some();
        ensure!(!has_stem || self.uses_files != Some(false), "`files` needs `uses-files = true`");
        if has_stem || self.uses_files == Some(true) {
            return Ok(Some(Io::ByStem));
        }
        Ok(self.uses_files.map(|_| Io::Named(Files::default())))
    }

    fn comparison(&self, folder: &Path) -> Result<Option<Comparison>> {
        let sets_words = self.tolerance.is_some();
        let sets_program = self.checker.is_some();
        ensure!(!sets_words || !sets_program, "give `tolerance` or `checker`, not both");
        if !sets_words && !sets_program {
            return Ok(None);
        }
        let error = self.tolerance.map(tolerance).transpose()?;
        let source = |file: &PathBuf| Source::new(folder.join(file));
        Ok(Some(Comparison {
            words: Words { absolute: error, relative: error, ..Words::default() },
            checker: self.checker.as_ref().map(source),
            ..Comparison::default()
        }))
    }
}

pub fn time_limit(ms: f64) -> Result<Duration> {
    ensure!((1.0..=600_000.0).contains(&ms), "a time limit must be from 1 ms to 10 minutes");
    Ok(Duration::from_millis(ms.round() as u64))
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

fn is_plain_name(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter))
}

pub fn tolerance(error: f64) -> Result<f64> {
    ensure!(error.is_finite() && error >= 0.0, "a tolerance must be a number from 0 up");
    Ok(error)
}
