//! `new`: writes a small working problem from `xtask/template`.

use std::fs;
use std::path::Path;

use anstream::println;
use anyhow::{Context, Result, ensure};

use crate::suite::settings;
use crate::workspace::Workspace;

/// Each file's top folder, its path below the problem's name, and its text.
const FILES: [(&str, &str, &str); 7] = [
    ("crates", "src/main.rs", include_str!("../../template/main.rs")),
    ("crates", "src/plain.rs", include_str!("../../template/plain.rs")),
    ("crates", "src/generate.rs", include_str!("../../template/generate.rs")),
    ("crates", "README.md", include_str!("../../template/README.md")),
    ("crates", "Cargo.toml", include_str!("../../template/Cargo.toml.template")),
    ("fixtures", "legal/example.in", "3\n4 9 2\n"),
    ("fixtures", "legal/example.out", "9\n"),
];

/// Rust's own crates, and the folders that Cargo keeps beside the programs.
const RESERVED: &str = "alloc core gen proc_macro std test build deps examples incremental solve";

#[derive(clap::Args)]
pub struct Args {
    /// The problem's name: lowercase letters, digits, `-` and `_`
    name: String,
    /// Read STEM.in and write STEM.out, instead of the standard streams
    #[arg(long, value_name = "STEM")]
    files: Option<String>,
}

pub fn run(Args { name, files }: Args) -> Result<()> {
    let stem = files.as_deref().map(settings::stem).transpose()?;
    let root = Workspace::load()?.root().to_owned();
    check_name(&name, &root)?;
    let folders = ["crates", "fixtures"].map(|part| root.join(part).join(&name));
    for folder in &folders {
        ensure!(
            folder.symlink_metadata().is_err(),
            "`{name}` is taken: {} exists",
            folder.display()
        );
    }
    let write = |(part, file, text): (&str, &str, &str)| {
        let target = root.join(part).join(&name).join(file);
        fs::create_dir_all(target.with_file_name(""))
            .and_then(|()| fs::write(&target, fill_in(text, &name, stem.as_deref())))
            .with_context(|| format!("cannot write {}", target.display()))
    };
    // Half a crate would stop Cargo in the whole workspace.
    FILES
        .into_iter()
        .try_for_each(write)
        .inspect_err(|_| folders.iter().for_each(|folder| _ = fs::remove_dir_all(folder)))?;
    println!("added crates/{name} and fixtures/{name}; crates/{name}/README.md says what to edit");
    Ok(())
}

fn fill_in(template: &str, name: &str, stem: Option<&str>) -> String {
    let lines =
        template.split_inclusive('\n').filter(|line| stem.is_some() || !line.contains("__files__"));
    String::from_iter(lines)
        .replace("__uses_files__", &stem.is_some().to_string())
        .replace("__name__", name)
        .replace("__files__", stem.unwrap_or_default())
}

fn check_name(name: &str, root: &Path) -> Result<()> {
    let identifier = name.replace('-', "_");
    let is_valid = name.starts_with(|first: char| first.is_ascii_lowercase())
        && identifier.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    ensure!(
        is_valid,
        "`{name}` is no crate name; start with a letter, and use a to z, digits, `-` and `_`"
    );
    let is_reserved = RESERVED.split(' ').any(|word| word == identifier)
        || identifier.ends_with("_reference")
        || syn::parse_str::<syn::Ident>(&identifier).is_err();
    ensure!(!is_reserved, "`{name}` is reserved by Rust, Cargo or this workspace");
    let locked = fs::read_to_string(root.join("Cargo.lock")).unwrap_or_default().replace('-', "_");
    ensure!(
        !locked.contains(&format!("name = \"{identifier}\"")),
        "`{name}` is taken by a crate or a dependency"
    );
    Ok(())
}
