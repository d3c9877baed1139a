//! The crates that a judge has, built here so that a bundle can be proved against them.

use std::collections::HashSet;
use std::ffi::OsString;

use anyhow::{Context, Result};
use cargo_metadata::Artifact;

use super::Problem;
use super::build::artifacts;

/// `ac-library-rs` and `ac_library_rs` are one name.
pub fn is_among(provided: &[String], package: &str) -> bool {
    provided.iter().any(|name| name.replace('_', "-") == package.replace('_', "-"))
}

impl Problem<'_> {
    /// The arguments that offer rustc those of the `provided` crates that the problem uses.
    pub fn provided_crates(&self, provided: &[String]) -> Result<Vec<OsString>> {
        if provided.is_empty() {
            return Ok(Vec::new());
        }
        let mut cargo = self.workspace.cargo_build(self.name);
        cargo.args(["--profile=judge", "--bin", &self.main_target()?.name]);
        let output = cargo.output().context("cannot run `cargo`")?;

        // They are built so, and cannot be linked into a program that unwinds.
        let mut arguments = vec!["-Cpanic=abort".to_string()];
        let mut offered = HashSet::new();
        // Crates are built before their users, so of two versions the later is the nearer.
        for artifact in artifacts(&output).iter().rev() {
            let is_library = artifact.target.is_lib()
                || artifact.target.is_rlib()
                || artifact.target.is_proc_macro();
            let name = &artifact.target.name;
            if is_library
                && is_among(provided, package_name(artifact))
                && offered.insert(name.clone())
            {
                let file = &artifact.filenames[0];
                arguments.push(format!("--extern={name}={file}"));
                arguments.push(format!("-Ldependency={}", file.with_file_name("")));
            }
        }
        Ok(arguments.into_iter().map(Into::into).collect())
    }
}

/// A package's ID ends in `#NAME@VERSION`, or in `/NAME#VERSION`.
fn package_name(artifact: &Artifact) -> &str {
    let (place, end) = artifact.package_id.repr.rsplit_once('#').unwrap_or_default();
    end.split_once('@').map_or(place.rsplit('/').next().unwrap_or_default(), |(name, _)| name)
}
