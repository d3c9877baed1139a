//! Finds the problems through `cargo metadata`, and builds them.

pub mod bundle;
pub mod generator;
pub mod snapshots;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::{env, fs};

use anyhow::{Context, Result};
use cargo_metadata::{Message, Metadata, MetadataCommand, Package};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::judge::solution::{Solution, compile};

/// A crate with a `[package.metadata.judge]` table.
pub struct Problem {
    pub name: String,
    pub rules: Rules,
    pub package: Package,
    pub workspace: Rc<Metadata>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Rules {
    pub uses_files: bool,
    pub time_limit_ms: u64,
    pub memory_limit_mb: u64,
    pub output_limit_mb: u64,
}

/// A problem's two programs.
pub struct Built {
    pub program: Solution,
    pub reference: PathBuf,
}

pub fn metadata() -> Result<Metadata> {
    MetadataCommand::new().no_deps().exec().context("cannot read the workspace")
}

/// The problems with these names, or all of them for no names.
pub fn problems(names: &[String]) -> Result<Vec<Problem>> {
    let workspace = Rc::new(metadata()?);
    let mut all: Vec<_> = workspace
        .packages
        .iter()
        .filter(|package| package.metadata.get("judge").is_some())
        .collect();
    all.sort_by_key(|package| &package.name);
    let known: Vec<_> = all.iter().map(|package| package.name.to_string()).collect();
    let load = |name: &String| {
        let &package = (all.iter().find(|package| *package.name == *name)).with_context(|| {
            format!("no problem is called `{name}`; there are {}", known.join(", "))
        })?;
        let rules = Rules::deserialize(&package.metadata["judge"])
            .with_context(|| format!("in [package.metadata.judge] of {}", package.manifest_path))?;
        Ok(Problem {
            name: name.clone(),
            rules,
            package: package.clone(),
            workspace: workspace.clone(),
        })
    };
    if names.is_empty() { &known } else { names }.iter().map(load).collect()
}

pub fn problem(name: String) -> Result<Problem> {
    Ok(problems(&[name])?.remove(0))
}

impl Problem {
    /// A path inside the problem's crate.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.package.manifest_path.with_file_name(relative).into()
    }

    pub fn fixtures(&self) -> PathBuf {
        self.workspace.workspace_root.join("fixtures").join(&self.name).into()
    }

    /// A folder under `target`, created if need be.
    pub fn target(&self, relative: impl AsRef<Path>) -> Result<PathBuf> {
        let folder = self.workspace.target_directory.as_std_path().join(relative);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(folder)
    }

    /// A fresh folder that is deleted when dropped, or by `cargo clean` after a Ctrl-C.
    pub fn scratch(&self) -> Result<TempDir> {
        Ok(TempDir::new_in(self.target("tmp")?)?)
    }

    pub fn build(&self) -> Result<Built> {
        self.build_with(|cargo| cargo)
    }

    /// Builds this crate alone, so that a broken one does not stop the others.
    pub fn build_with(&self, adjust: impl FnOnce(&mut Command) -> &mut Command) -> Result<Built> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args([
            "build",
            "--quiet",
            "--release",
            "--features=reference",
            "--package",
            &self.name,
        ]);
        let output = compile(adjust(cargo.arg("--message-format=json-render-diagnostics")))?;
        let executable = |name: &str| {
            let found =
                Message::parse_stream(&output.stdout[..]).find_map(|message| match message {
                    Ok(Message::CompilerArtifact(built)) if built.target.name == name => {
                        built.executable
                    }
                    _ => None,
                });
            found
                .map(PathBuf::from)
                .with_context(|| format!("{} has no binary `{name}`", self.name))
        };
        Ok(Built {
            program: Solution::compiled(executable(&self.name)?, &output),
            reference: executable(&format!("{}-reference", self.name))?,
        })
    }
}
