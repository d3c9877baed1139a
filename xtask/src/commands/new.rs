//! `new`: copies `xtask/template` to make a problem.

use std::fs;

use anstream::println;
use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::project;

/// Rust's own crates, and the folders that Cargo keeps beside the programs.
const RESERVED: [&str; 11] = [
    "alloc",
    "core",
    "gen",
    "proc_macro",
    "std",
    "test",
    "build",
    "deps",
    "examples",
    "incremental",
    "solve",
];

#[derive(clap::Args)]
pub struct Args {
    /// The problem's name: lowercase letters, digits, `-` and `_`
    name: String,
}

pub fn run(Args { name }: Args) -> Result<()> {
    let identifier = name.replace('-', "_");
    let is_valid = name.starts_with(|first: char| first.is_ascii_lowercase())
        && identifier.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    ensure!(
        is_valid,
        "`{name}` is no crate name; start with a letter, and use a to z, digits, `-` and `_`"
    );
    let is_reserved = RESERVED.contains(&&*identifier)
        || identifier.ends_with("_reference")
        || syn::parse_str::<syn::Ident>(&identifier).is_err();
    ensure!(!is_reserved, "`{name}` is reserved by Rust, Cargo or this workspace");

    let root = project::Workspace::load()?.root().to_owned();
    let folders = ["crates", "fixtures"].map(|part| (part, root.join(part).join(&name)));
    let locked = fs::read_to_string(root.join("Cargo.lock")).unwrap_or_default().replace('-', "_");
    ensure!(
        !locked.contains(&format!("name = \"{identifier}\"")),
        "`{name}` is taken by a crate or a dependency"
    );
    for (part, folder) in &folders {
        ensure!(!folder.exists(), "`{name}` is taken: {part}/{name} exists");
    }

    for (part, folder) in &folders {
        let template = root.join("xtask/template").join(part);
        for entry in WalkDir::new(&template) {
            let source = entry?.into_path();
            // The manifest has another name in the template, or Cargo would take it for a crate.
            let relative =
                source.strip_prefix(&template)?.to_string_lossy().replace(".template", "");
            let target = folder.join(relative);
            let written = if source.is_dir() {
                fs::create_dir_all(&target)
            } else {
                let text = fs::read_to_string(&source)?;
                fs::write(
                    &target,
                    text.replace("__name__", &name).replace("__crate__", &identifier),
                )
            };
            written.with_context(|| format!("cannot write {}", target.display()))?;
        }
    }
    println!("added crates/{name} and fixtures/{name}; crates/{name}/README.md says what to edit");
    Ok(())
}
