//! Finds a crate's libraries, and refuses a manifest that asks for what one file lacks.

use std::collections::BTreeMap;

use anyhow::{Context, Error, Result, anyhow};
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{DependencyKind, MetadataCommand, Package, Target};
use judge::util::read_string;

use crate::workspace::Problem;
use crate::workspace::provided::is_among;

/// Each library by its module's name. `memchr` has no package, but a stand-in.
pub type Libraries = BTreeMap<String, Option<Package>>;

pub fn library_of(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| target.is_lib() || target.is_rlib())
}

/// Refuses the package, at the line of its manifest that has `key`.
pub fn refusal(package: &Package, key: &str, reason: &str) -> Error {
    let manifest = read_string(package.manifest_path.as_ref()).unwrap_or_default();
    let has_key = |line: &str| line.split([' ', '.', '=', '[', ']', '"']).any(|word| word == key);
    let line = 1 + manifest.lines().position(has_key).unwrap_or(0);
    anyhow!("{}:{line}: cannot bundle {}: {reason}", package.manifest_path, package.name)
}

/// What `package` ships with. The crates that the judge has `provided` are left as they are.
pub fn dependencies(
    problem: &Problem,
    package: &Package,
    provided: &[String],
) -> Result<Libraries> {
    if package.features.get("default").is_some_and(|features| !features.is_empty()) {
        return Err(refusal(package, "default", "it has default features, and a bundle has none"));
    }
    if package.targets.iter().any(Target::is_custom_build) {
        return Err(refusal(package, "build", "it has a build script (build.rs)"));
    }
    let mut libraries = Libraries::new();
    for dependency in &package.dependencies {
        let name = &dependency.name;
        let refuse = |reason: String| refusal(package, name, &reason);
        let is_shipped = dependency.kind == DependencyKind::Normal && !dependency.optional;
        if !is_shipped || dependency.rename.is_none() && is_among(provided, name) {
            continue;
        }
        if dependency.path.is_none() && name != "memchr" && dependency.rename.is_none() {
            return Err(refuse(format!(
                "the dependency `{name}` is given by no path; if the judge has it, say so with --provided {name}"
            )));
        }
        if dependency.rename.is_some() || !dependency.features.is_empty() {
            return Err(refuse(format!("it renames `{name}` or turns on its features")));
        }
        let Some(folder) = &dependency.path else {
            libraries.insert(name.clone(), None);
            continue;
        };
        let other = package_in(problem, folder)?;
        let library = library_of(&other)
            .ok_or_else(|| refuse(format!("`{name}` is a proc-macro, or no library")))?;
        libraries.insert(library.name.clone(), Some(other));
    }
    Ok(libraries)
}

fn package_in(problem: &Problem, folder: &Utf8Path) -> Result<Package> {
    let manifest = folder.join("Cargo.toml");
    let find = |packages: &[Package]| {
        packages.iter().find(|package| package.manifest_path == manifest).cloned()
    };
    if let Some(member) = find(problem.workspace.packages()) {
        return Ok(member);
    }
    let outside = MetadataCommand::new().manifest_path(&manifest).no_deps().exec()?;
    find(&outside.packages).with_context(|| format!("there is no package in {folder}"))
}
