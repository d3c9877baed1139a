//! What the commands ask of the program that runs them. `cargo xtask` knows problems by name, and
//! the installed `judge` knows none.

use std::env;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::compile::{Built, Program};
use crate::pipeline::generate::{Generator, Reference};
use crate::pipeline::{Judge, Options, Purpose};
use crate::problem::Suite;
use crate::settings::Settings;

pub trait Host {
    fn folders(&self) -> Result<Folders>;
    fn problem_names(&self) -> Result<Vec<String>>;
    /// Fails if there is no problem of this name.
    fn problem(&self, name: &str) -> Result<Box<dyn KnownProblem + '_>>;
}

/// A problem that the host knows by name. Its parts are made only when a command asks for them.
pub trait KnownProblem {
    fn name(&self) -> &str;
    fn settings(&self) -> &Settings;
    fn statement(&self) -> Statement;
    /// The tests that apply to every solution, with their points. A `seed` gives other generated ones.
    fn tests(&self, judge: &Judge, seed: Option<u64>) -> Result<Suite>;
    /// Where to copy an input and its answer to make them one of those tests.
    fn tests_folder(&self) -> PathBuf;
    /// Its own solution.
    fn program(&self, judge: &Judge, sanitize: bool) -> Result<Built>;
    /// Why it has no generator and reference, if it has none.
    fn why_no_generator(&self) -> Option<String>;
    fn generator(&self, judge: &Judge) -> Result<Generator>;
    fn reference(&self, judge: &Judge) -> Result<Reference>;
    /// None if its own solution cannot show how it reaches an answer.
    fn working(&self, judge: &Judge) -> Result<Option<Working>>;
}

pub struct Statement {
    pub title: String,
    /// In Markdown.
    pub text: Option<String>,
}

/// A way to see how an answer is reached.
pub struct Working {
    pub program: Program,
    /// What the user types, before the path of the input.
    pub command: String,
}

/// Where the commands keep their own files.
pub struct Folders {
    pub temporary: PathBuf,
    pub cache: Option<PathBuf>,
    /// If there is none, failures are saved in `judge-failures` in the current folder.
    pub failures: Option<PathBuf>,
}

impl Folders {
    /// A judge for the user's own solutions. Without `jobs`, it has a thread for each core.
    pub fn judge(self, jobs: Option<NonZeroUsize>) -> Result<Judge> {
        self.judge_for(Purpose::Checking, jobs)
    }

    pub fn judge_for(self, purpose: Purpose, jobs: Option<NonZeroUsize>) -> Result<Judge> {
        Judge::new(Options { temporary: self.temporary, cache: self.cache, jobs, purpose })
    }

    /// Where the failures on a problem, or on someone's tests, are saved.
    pub fn failures_of(&self, problem: Option<&dyn KnownProblem>) -> PathBuf {
        match &self.failures {
            Some(folder) => folder.join(problem.map_or("tests", KnownProblem::name)),
            None => "judge-failures".into(),
        }
    }
}

/// The installed `judge`.
pub struct Standalone;

impl Host for Standalone {
    fn folders(&self) -> Result<Folders> {
        let cache = dirs::cache_dir().map(|cache| cache.join("judge"));
        Ok(Folders { temporary: env::temp_dir(), cache, failures: None })
    }

    fn problem_names(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn problem(&self, name: &str) -> Result<Box<dyn KnownProblem + '_>> {
        bail!(
            "`{name}` is taken for the name of a problem, which needs `cargo xtask` in the \
             workspace of problems; elsewhere, give --tests"
        )
    }
}
