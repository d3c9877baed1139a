//! The flags that every judging command takes, and the settings that they make.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Problem;
use crate::rules::{compare, protocol};
use crate::settings::{self, Settings, Table};
use crate::suite::Suite;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Limits and comparison")]
pub struct Flags {
    /// The limit on CPU time [default: the archive's, the manifest's, or 1000]
    #[arg(long, value_name = "MS", value_parser = |ms: &str| number(ms, settings::time_limit))]
    time_limit: Option<f64>,
    /// The limit on memory [default: the archive's, the manifest's, or 256]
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
    #[arg(long, value_name = "E", value_parser = |error: &str| number(error, compare::tolerance))]
    tolerance: Option<f64>,
    /// ASCII letter case does not matter
    #[arg(long)]
    ignore_case: bool,
    /// A program that decides whether an output is right
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tolerance", "ignore_case"])]
    checker: Option<PathBuf>,
    /// A program that the solution talks to
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tolerance", "ignore_case"])]
    interactor: Option<PathBuf>,
    #[arg(long, value_name = "NAME")]
    #[arg(help = format!("How the checker or interactor is called: {} [default: the first]", protocol::list()))]
    protocol: Option<String>,
    /// More flags for the C or C++ compiler, after the judge's own
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Option<String>,
    /// How many cases and compilers to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

/// A number that passes `check`, so that a bad one is refused with its flag's name.
fn number<T>(word: &str, check: fn(f64) -> Result<T>) -> Result<f64> {
    let number = word.parse()?;
    check(number)?;
    Ok(number)
}

impl Flags {
    pub fn say_how_to_compare(&self) -> bool {
        self.tolerance.is_some()
            || self.ignore_case
            || self.checker.is_some()
            || self.interactor.is_some()
            || self.protocol.is_some()
    }

    /// A flag overrules the archive, which overrules the manifest.
    pub fn settings(&self, suite: &Suite, problem: Option<&dyn Problem>) -> Result<Settings> {
        let table = Table {
            time_limit_ms: self.time_limit,
            memory_limit_mb: self.memory_limit,
            files: self.files.clone(),
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            tolerance: self.tolerance,
            ignore_case: self.ignore_case.then_some(true),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            protocol: self.protocol.clone(),
            flags: self.flags.clone(),
            ..Table::default()
        };
        let mut settings = table.settings("", Path::new(""), |key| format!("--{key}"))?;
        for layer in &suite.layers {
            settings = settings.over_file(layer)?;
        }
        settings.over(problem.map(|problem| problem.settings().clone()).unwrap_or_default())
    }
}
