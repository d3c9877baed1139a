//! The flags that every judging command takes, and the task that they make.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::{Session, require};
use crate::compile::Compiler;
use crate::judge::checker::Checker;
use crate::judge::{Task, UNKNOWN_OUTPUT};
use crate::process::Limits;
use crate::report::terminal::shell_path;
use crate::suite::Suite;
use crate::suite::settings::{self, MB, Settings};
use crate::workspace::Problem;

#[derive(clap::Args, Default)]
pub struct Rules {
    /// The limit on CPU time [default: the archive's, the manifest's, or 1000]
    #[arg(long, value_name = "MS", value_parser = |ms: &str| settings::time_limit(ms.parse()?))]
    time_limit: Option<Duration>,
    /// The limit on memory [default: the archive's, the manifest's, or 256]
    #[arg(long, value_name = "MB", value_parser = |mb: &str| settings::size_limit(mb.parse()?))]
    memory_limit: Option<u64>,
    /// Solutions read NAME.in and write NAME.out
    #[arg(long, value_name = "NAME", value_parser = settings::stem)]
    files: Option<String>,
    /// Numbers may differ from the answer's by E, absolutely or relatively
    #[arg(long, value_name = "E", value_parser = |error: &str| settings::tolerance(error.parse()?))]
    tolerance: Option<f64>,
    /// A program that decides, called as `checker INPUT OUTPUT ANSWER` by testlib's protocol
    #[arg(long, value_name = "FILE", conflicts_with = "tolerance")]
    checker: Option<PathBuf>,
    /// How many cases and compilers to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Rules {
    pub(super) fn start_threads(&self) -> Result<()> {
        let threads = self.jobs.map_or(0, |jobs| jobs.get().min(256));
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
    }

    /// A flag overrules the archive, which overrules the manifest.
    pub(super) fn task(
        &self,
        session: &mut Session,
        problem: Option<&Problem>,
        suite: &Suite,
    ) -> Result<Task> {
        let (uses_files, stem) = (self.files.as_ref().map(|_| true), self.files.clone());
        let mut settings =
            Settings { time: self.time_limit, memory: self.memory_limit, uses_files, stem };
        if let Some((archive, file)) = &suite.settings {
            session.note(format!("taking settings from {file}"));
            settings = settings.or(archive.clone());
        }
        let settings =
            settings.or(problem.map(|problem| problem.settings.clone()).unwrap_or_default());
        let files = (settings.uses_files == Some(true)).then(|| {
            settings
                .stem
                .context("the tests use files but give no `test_name`; add one, or --files NAME")
        });
        let limits = Limits {
            time: settings.time.unwrap_or(Duration::from_secs(1)),
            memory: settings.memory.unwrap_or(256 * MB),
            stack: None,
            output: problem.and_then(|problem| problem.output_limit).unwrap_or(UNKNOWN_OUTPUT),
        };

        let choice = match (self.tolerance, &self.checker, problem) {
            (None, None, Some(problem)) => (problem.tolerance, &problem.checker),
            (tolerance, checker, _) => (tolerance, checker),
        };
        let checker = match choice {
            (Some(tolerance), _) => Checker::Tolerance(tolerance),
            (None, Some(file)) => {
                let built = Compiler::new(session.scratch()).build(file)?;
                // It is no solution, so even its CE is a wrong call.
                let name = format!("the checker {}", shell_path(file));
                Checker::Program(require(built, &name).map_err(|error| anyhow!("{error}"))?)
            }
            (None, None) => Checker::Exact,
        };
        Ok(Task { files: files.transpose()?, limits, checker })
    }
}
