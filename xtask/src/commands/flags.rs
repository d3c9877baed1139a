//! The flags that every judging command takes, and the settings that they make.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::settings::{self, Settings, Table};
use crate::suite::Suite;
use crate::workspace::Problem;

#[derive(clap::Args, Default)]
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
    /// Numbers may differ from the answer's by E, absolutely or relatively
    #[arg(long, value_name = "E", value_parser = |error: &str| number(error, settings::tolerance))]
    tolerance: Option<f64>,
    /// A program that decides, called as `checker INPUT OUTPUT ANSWER` by testlib's protocol
    #[arg(long, value_name = "FILE", conflicts_with = "tolerance")]
    checker: Option<PathBuf>,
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
    /// A flag overrules the archive, which overrules the manifest.
    pub fn settings(&self, suite: &Suite, problem: Option<&Problem>) -> Result<Settings> {
        let table = Table {
            time_limit_ms: self.time_limit,
            memory_limit_mb: self.memory_limit,
            files: self.files.clone(),
            tolerance: self.tolerance,
            checker: self.checker.clone(),
            ..Table::default()
        };
        let manifest = problem.map(|problem| problem.settings.clone()).unwrap_or_default();
        table.settings(Path::new(""))?.over(suite.settings.clone())?.over(manifest)
    }
}
