//! Offers the workspace's problems to the judge's commands.

use std::cell::OnceCell;
use std::path::PathBuf;

use anyhow::{Result, bail};
use judge::{
    Built, Folders, Generator, Host, Judge, KnownProblem, Reference, Settings, Standalone, Suite,
    Working,
};

use super::build::Profile;
use super::generator::{self, FIXTURE_SEED};
use super::{Problem, Workspace};

/// The workspace that the current folder lies in, if any. It is read when it is first needed, and
/// an error in it stops only the commands that need it.
#[derive(Default)]
pub struct Checkout(OnceCell<Option<Result<Workspace>>>);

impl Checkout {
    fn found(&self) -> Option<&Result<Workspace>> {
        self.0.get_or_init(|| Some(Workspace::load(&Workspace::locate()?))).as_ref()
    }

    pub fn workspace(&self) -> Result<&Workspace> {
        match self.found() {
            Some(Ok(workspace)) => Ok(workspace),
            Some(Err(error)) => bail!("{error:#}"),
            None => bail!(
                "this needs a problem's crate, and the current folder is in no workspace of problems; \
                 `check`, `stress` and `grade` can do without, as their --help shows"
            ),
        }
    }

    /// A judge with a thread for each core.
    pub fn judge(&self) -> Result<Judge> {
        self.folders()?.judge(None)
    }
}

impl Host for Checkout {
    fn folders(&self) -> Result<Folders> {
        let Ok(workspace) = self.workspace() else { return Standalone.folders() };
        Ok(Folders {
            temporary: workspace.folder("tmp")?,
            cache: Some(workspace.target().join("precompiled")),
            failures: Some(workspace.target().join("failures")),
        })
    }

    fn problem_names(&self) -> Result<Vec<String>> {
        if self.found().is_none() {
            return Ok(Vec::new());
        }
        Ok(self.workspace()?.problem_names())
    }

    fn problem(&self, name: &str) -> Result<Box<dyn KnownProblem + '_>> {
        Ok(Box::new(self.workspace()?.problem(name)?))
    }
}

impl KnownProblem for Problem<'_> {
    fn name(&self) -> &str {
        self.name
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn statement(&self) -> judge::Statement {
        super::statement::of(self)
    }

    fn tests(&self, judge: &Judge, seed: Option<u64>) -> Result<Suite> {
        self.marking_suite(judge, seed.unwrap_or(FIXTURE_SEED))
    }

    fn tests_folder(&self) -> PathBuf {
        self.fixtures().join("legal")
    }

    fn program(&self, judge: &Judge, sanitize: bool) -> Result<Built> {
        self.own_program(judge, sanitize)
    }

    fn why_no_generator(&self) -> Option<String> {
        self.reference_target().is_none().then(|| self.lacks_generator())
    }

    fn generator(&self, judge: &Judge) -> Result<Generator> {
        generator::generator(judge, &self.reference_program(judge, Profile::Judge)?)
    }

    fn reference(&self, judge: &Judge) -> Result<Reference> {
        generator::plain(judge, &self.reference_program(judge, Profile::Judge)?)
    }

    fn working(&self, judge: &Judge) -> Result<Option<Working>> {
        if self.main_target().is_err() {
            return Ok(None);
        }
        let Ok(program) = self.own_program(judge, false)? else { return Ok(None) };
        let has_flags = self.describe(judge, &program)?.is_some();
        let command = format!("cargo run -q -p {} -- --explain", self.name);
        Ok(has_flags.then_some(Working { program, command }))
    }
}
