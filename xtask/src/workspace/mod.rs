//! The problems' crates. This file finds the problems, through `cargo metadata`.

pub mod build;
pub mod generator;
mod host;
pub mod provided;
pub mod snapshots;
mod statement;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use fs_err as fs;
use judge::util::read_string;
use judge::{Flags, Judge, Settings, Suite, Task};

pub use self::host::Checkout;

pub struct Workspace(Metadata);

/// A crate with a `[package.metadata.judge]` table.
pub struct Problem<'a> {
    pub name: &'a str,
    pub settings: Settings,
    pub package: &'a Package,
    pub workspace: &'a Workspace,
}

impl Workspace {
    /// The manifest of the workspace of problems that the current folder lies in. It is known by
    /// its `io-util`, so that another project's manifest does not matter.
    pub fn locate() -> Option<PathBuf> {
        let has_io_util = |manifest: &Path| -> Option<bool> {
            let table: toml::Table = read_string(manifest).ok()?.parse().ok()?;
            Some(table.get("workspace")?.get("dependencies")?.get("io-util").is_some())
        };
        let here = env::current_dir().ok()?;
        let mut manifests = here.ancestors().map(|folder| folder.join("Cargo.toml"));
        manifests.find(|manifest| has_io_util(manifest) == Some(true))
    }

    pub fn load(manifest: &Path) -> Result<Self> {
        let metadata = MetadataCommand::new().manifest_path(manifest).no_deps().exec();
        metadata.map(Self).context("cannot read the workspace")
    }

    pub fn root(&self) -> &Path {
        self.0.workspace_root.as_ref()
    }

    pub fn target(&self) -> &Path {
        self.0.target_directory.as_ref()
    }

    pub fn packages(&self) -> &[Package] {
        &self.0.packages
    }

    /// A folder under `target`, created if need be.
    pub fn folder(&self, relative: &str) -> Result<PathBuf> {
        let folder = self.target().join(relative);
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    fn problem_packages(&self) -> impl Iterator<Item = &Package> {
        self.packages().iter().filter(|package| package.metadata.get("judge").is_some())
    }

    pub fn problem_names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.problem_packages().map(|package| package.name.to_string()).collect();
        names.sort();
        names
    }

    /// The problems with these names, or all of them for no names.
    pub fn problems(&self, names: &[String]) -> Result<Vec<Problem<'_>>> {
        let names = if names.is_empty() { &self.problem_names() } else { names };
        names.iter().map(|name| self.problem(name)).collect()
    }

    pub fn problem(&self, name: &str) -> Result<Problem<'_>> {
        let package = self.problem_packages().find(|package| package.name == name);
        let package = package.with_context(|| {
            format!("no problem is called `{name}`; there are {}", self.problem_names().join(", "))
        })?;
        Problem::new(package, self)
            .with_context(|| format!("in [package.metadata.judge] of {}", package.manifest_path))
    }
}

impl<'a> Problem<'a> {
    fn new(package: &'a Package, workspace: &'a Workspace) -> Result<Self> {
        let folder = package.manifest_path.as_std_path().with_file_name("");
        let settings = Settings::of_manifest(&package.metadata["judge"], &package.name, &folder)?;
        Ok(Self { name: &package.name, settings, package, workspace })
    }

    /// These tests, under the manifest's settings alone.
    pub fn task(&self, judge: &Judge, suite: Suite) -> Result<Arc<Task>> {
        judge.task(Flags::default().load(suite.into(), Some(self), &judge.scratch)?)
    }

    /// A path inside the problem's crate.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.package.manifest_path.with_file_name(relative).into()
    }

    pub fn fixtures(&self) -> PathBuf {
        self.workspace.root().join("fixtures").join(self.name)
    }
}
