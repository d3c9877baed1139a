//! All that knows Cargo. This file finds the problems, through `cargo metadata`.

pub mod build;
pub mod generator;
pub mod snapshots;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use serde::Deserialize;

use crate::suite::settings::{self, Settings};

pub struct Workspace(pub Metadata);

/// A crate with a `[package.metadata.judge]` table.
pub struct Problem<'a> {
    pub name: &'a str,
    pub settings: Settings,
    pub output_limit: Option<u64>,
    pub tolerance: Option<f64>,
    pub checker: Option<PathBuf>,
    pub package: &'a Package,
    pub workspace: &'a Workspace,
}

/// The table as it is written.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Table {
    uses_files: Option<bool>,
    files: Option<String>,
    time_limit_ms: Option<f64>,
    memory_limit_mb: Option<f64>,
    output_limit_mb: Option<f64>,
    tolerance: Option<f64>,
    checker: Option<PathBuf>,
}

impl Workspace {
    pub fn load() -> Result<Self> {
        MetadataCommand::new().no_deps().exec().map(Self).context("cannot read the workspace")
    }

    pub fn root(&self) -> &Path {
        self.0.workspace_root.as_ref()
    }

    pub fn target(&self) -> &Path {
        self.0.target_directory.as_ref()
    }

    /// A folder under `target`, created if need be.
    pub fn folder(&self, relative: &str) -> Result<PathBuf> {
        let folder = self.target().join(relative);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(folder)
    }

    pub fn problem_names(&self) -> Vec<String> {
        let problems =
            self.0.packages.iter().filter(|package| package.metadata.get("judge").is_some());
        let mut names: Vec<_> = problems.map(|package| package.name.to_string()).collect();
        names.sort();
        names
    }

    /// The problems with these names, or all of them for no names.
    pub fn problems(&self, names: &[String]) -> Result<Vec<Problem<'_>>> {
        let all = self.problem_names();
        if names.is_empty() { &all } else { names }.iter().map(|name| self.problem(name)).collect()
    }

    pub fn problem(&self, name: &str) -> Result<Problem<'_>> {
        let mut packages = self.0.packages.iter();
        let package = packages
            .find(|package| package.name == name && package.metadata.get("judge").is_some());
        let package = package.with_context(|| {
            format!("no problem is called `{name}`; there are {}", self.problem_names().join(", "))
        })?;
        Problem::new(package, self)
            .with_context(|| format!("in [package.metadata.judge] of {}", package.manifest_path))
    }
}

impl<'a> Problem<'a> {
    fn new(package: &'a Package, workspace: &'a Workspace) -> Result<Self> {
        let table = Table::deserialize(&package.metadata["judge"])?;
        ensure!(
            table.tolerance.is_none() || table.checker.is_none(),
            "give `tolerance` or `checker`, not both"
        );
        ensure!(
            table.files.is_none() || table.uses_files != Some(false),
            "`files` needs `uses-files = true`"
        );
        let settings = Settings {
            time: table.time_limit_ms.map(settings::time_limit).transpose()?,
            memory: table.memory_limit_mb.map(settings::size_limit).transpose()?,
            uses_files: table.uses_files.or(Some(table.files.is_some())),
            stem: Some(settings::stem(table.files.as_deref().unwrap_or(&package.name))?),
        };
        Ok(Self {
            name: &package.name,
            settings,
            output_limit: table.output_limit_mb.map(settings::size_limit).transpose()?,
            tolerance: table.tolerance.map(settings::tolerance).transpose()?,
            checker: table
                .checker
                .map(|file| package.manifest_path.as_std_path().with_file_name("").join(file)),
            package,
            workspace,
        })
    }

    /// The `NAME` of `NAME.in`, if the manifest says that the problem uses files.
    pub fn files(&self) -> Option<&str> {
        self.settings.stem.as_deref().filter(|_| self.settings.uses_files == Some(true))
    }

    /// A path inside the problem's crate.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.package.manifest_path.with_file_name(relative).into()
    }

    pub fn fixtures(&self) -> PathBuf {
        self.workspace.root().join("fixtures").join(self.name)
    }
}
