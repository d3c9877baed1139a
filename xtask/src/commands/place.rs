//! Where the command was called: in the workspace of problems, or in any other folder.

use std::env;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::pipeline::Judge;
use crate::workspace::{Problem, Workspace};

/// Inside the workspace, this holds an error if Cargo cannot read it. That stops only what needs it.
pub struct Place(Option<Result<Workspace>>);

impl Place {
    pub fn find() -> Self {
        Self(Workspace::locate().map(|manifest| Workspace::load(&manifest)))
    }

    pub fn is_in_workspace(&self) -> bool {
        self.0.is_some()
    }

    pub fn workspace(&self) -> Result<&Workspace> {
        match &self.0 {
            Some(Ok(workspace)) => Ok(workspace),
            Some(Err(error)) => bail!("{error:#}"),
            None => bail!(
                "this needs a problem's crate, and the current folder is in no workspace of problems; \
                 `check`, `stress` and `grade` can do without, as their --help shows"
            ),
        }
    }

    /// The problem with this name, if one is named.
    pub fn problem(&self, name: Option<&String>) -> Result<Option<Problem<'_>>> {
        name.map(|name| self.workspace()?.problem(name)).transpose()
    }

    pub fn judge(&self, jobs: Option<NonZeroUsize>) -> Result<Judge> {
        match self.workspace() {
            Ok(workspace) => Judge::new(
                &workspace.folder("tmp")?,
                Some(workspace.target().join("precompiled")),
                jobs,
            ),
            Err(_) => {
                Judge::new(&env::temp_dir(), user_cache().map(|cache| cache.join("judge")), jobs)
            }
        }
    }

    /// Where the failures on a problem, or on someone's tests, are saved.
    pub fn failures(&self, problem: Option<&Problem>) -> PathBuf {
        let name = problem.map_or("tests", |problem| problem.name);
        match self.workspace() {
            Ok(workspace) => workspace.target().join("failures").join(name),
            Err(_) => "judge-failures".into(),
        }
    }
}

/// The folder in which this system has programs keep what they can make again.
fn user_cache() -> Option<PathBuf> {
    let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let named = env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
    let named = named.map(PathBuf::from).filter(|folder| folder.is_absolute());
    named.or_else(|| Some(env::home_dir()?.join(in_home)))
}

/// A path as it is reached from the current folder.
pub fn from_here(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
