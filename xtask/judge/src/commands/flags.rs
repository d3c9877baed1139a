//! The flags that every judging command takes, and the settings that they make.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml::{Table, Value};

use super::KnownProblem;
use crate::files::scratch::Scratch;
use crate::problem::{self, Problem, Tests};
use crate::rules::protocol;
use crate::settings::{self, Keys, Settings};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Limits and comparison")]
pub struct Flags {
    /// The limit on CPU time, in ms or as in 2s [default: the problem's, or 1000]
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    time_limit: Option<f64>,
    /// The limit on memory [default: the problem's, or 256]
    #[arg(long, value_name = "MB", value_parser = |mb: &str| number(mb, settings::size_limit))]
    memory_limit: Option<f64>,
    /// Solutions read NAME.in and write NAME.out
    #[arg(long, value_name = "NAME", value_parser = settings::stem)]
    files: Option<String>,
    /// Solutions read this file, such as input.txt
    #[arg(long, value_name = "NAME", value_parser = settings::file_name, conflicts_with = "files")]
    input_file: Option<String>,
    /// Solutions write this file, such as output.txt
    #[arg(long, value_name = "NAME", value_parser = settings::file_name, conflicts_with = "files")]
    output_file: Option<String>,
    /// Numbers may differ from the answer's by E, absolutely or relatively
    #[arg(long, value_name = "E", value_parser = |error: &str| number(error, settings::tolerance))]
    tolerance: Option<f64>,
    /// ASCII letter case does not matter
    #[arg(long)]
    ignore_case: bool,
    /// What must be the same: the words, the words of each line, or each line [default: words]
    #[arg(long, value_name = "words|lines|exact")]
    spacing: Option<String>,
    /// A program that decides whether an output is right
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tolerance", "ignore_case", "spacing"])]
    checker: Option<PathBuf>,
    /// A program that the solution talks to
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tolerance", "ignore_case", "spacing"])]
    interactor: Option<PathBuf>,
    #[arg(long, value_name = "NAME")]
    #[arg(help = format!("How the checker or interactor is called: {} [default: testlib]", protocol::list()))]
    protocol: Option<String>,
    /// More flags for the C or C++ compiler, after the judge's own; split as a shell splits words
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// How many tests and compilers to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

/// A number that passes `check`, so that a bad one is refused with its flag's name.
fn number<T>(word: &str, check: fn(f64) -> Result<T>) -> Result<f64> {
    let number = word.parse().ok().context("it is no number")?;
    check(number)?;
    Ok(number)
}

fn milliseconds(word: &str) -> Result<f64> {
    let word = word.strip_suffix("ms").unwrap_or(word);
    match word.strip_suffix('s') {
        Some(seconds) => Ok(1000.0 * number(seconds.trim(), settings::time_limit_in_seconds)?),
        None => number(word.trim(), settings::time_limit),
    }
}

impl Flags {
    pub fn say_how_to_compare(&self) -> bool {
        self.tolerance.is_some()
            || self.ignore_case
            || self.spacing.is_some()
            || self.checker.is_some()
            || self.interactor.is_some()
            || self.protocol.is_some()
    }

    /// The problem of these tests, under these flags. The host may know it.
    pub fn load(
        &self,
        tests: Tests,
        known: Option<&dyn KnownProblem>,
        scratch: &Scratch,
    ) -> Result<Problem> {
        problem::load(tests, &self.settings()?, known.map(KnownProblem::settings), scratch)
    }

    pub fn settings(&self) -> Result<Settings> {
        let path =
            |file: &Option<PathBuf>| file.as_ref().map(|file| file.display().to_string().into());
        let text = |text: &Option<String>| text.clone().map(Value::from);
        let mut table = Table::new();
        for (key, value) in [
            ("time-limit-ms", self.time_limit.map(Value::from)),
            ("memory-limit-mb", self.memory_limit.map(Value::from)),
            ("files", text(&self.files)),
            ("input-file", text(&self.input_file)),
            ("output-file", text(&self.output_file)),
            ("tolerance", self.tolerance.map(Value::from)),
            ("ignore-case", self.ignore_case.then_some(true.into())),
            ("spacing", text(&self.spacing)),
            ("checker", path(&self.checker)),
            ("interactor", path(&self.interactor)),
            ("protocol", text(&self.protocol)),
            ("flags", text(&self.flags)),
        ] {
            table.extend(value.map(|value| (key.into(), value)));
        }
        Settings::read(Keys::of_flags(table), "", Path::new(""))
    }
}
