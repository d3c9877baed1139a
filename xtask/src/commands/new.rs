//! `new`: writes a small working problem from `xtask/template`.

use std::path::Path;

use anyhow::{Result, ensure};
use fs_err as fs;
use judge::util::Staging;
use judge::{Console, Settings, Summary};

use crate::workspace::Checkout;

/// A file's top folder, its path below the problem's name, and its text.
type Template = (&'static str, &'static str, &'static str);

const EXAMPLE: [Template; 2] =
    [("fixtures", "legal/example.in", "3\n4 9 2\n"), ("fixtures", "legal/example.out", "9\n")];
const LIGHT: &[Template] = &[
    ("crates", "src/main.rs", include_str!("../../template/light.rs")),
    ("crates", "Cargo.toml", include_str!("../../template/light.toml")),
];
const FULL: &[Template] = &[
    ("crates", "src/main.rs", include_str!("../../template/main.rs")),
    ("crates", "src/plain.rs", include_str!("../../template/plain.rs")),
    ("crates", "src/generate.rs", include_str!("../../template/generate.rs")),
    ("crates", "README.md", include_str!("../../template/README.md")),
    ("crates", "Cargo.toml", include_str!("../../template/Cargo.toml.template")),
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
    /// Write only a short `main` and an example, with no generator or plain solution
    #[arg(long)]
    light: bool,
}

pub fn run(args: &Args, checkout: &Checkout, console: &mut Console) -> Result<Summary> {
    let name = &args.name;
    let stem = args.files.as_deref().map(Settings::checked_stem).transpose()?;
    let root = checkout.workspace()?.root();
    check_name(name, root)?;
    // Half a crate would stop Cargo in the whole workspace.
    let staging = Staging::new(root)?;
    for top in ["crates", "fixtures"] {
        let folder = root.join(top).join(name);
        ensure!(
            folder.symlink_metadata().is_err(),
            "`{name}` is taken: {} exists",
            folder.display()
        );
    }
    let templates = if args.light { LIGHT } else { FULL };
    for (top, file, template) in templates.iter().chain(&EXAMPLE) {
        let text = fill_in(template, name, stem.as_deref());
        staging.write(format!("{top}/{name}/{file}"), text.as_bytes())?;
    }
    staging.commit()?;
    let next =
        if args.light { "src/main.rs is the solution" } else { "README.md says what to edit" };
    console.say(&format!("added crates/{name} and fixtures/{name}; crates/{name}/{next}"));
    Ok(Summary::default())
}

/// Without a stem, the lines that would name it are left out.
fn fill_in(template: &str, name: &str, stem: Option<&str>) -> String {
    let lines =
        template.split_inclusive('\n').filter(|line| stem.is_some() || !line.contains("__files__"));
    let solve = stem.map_or("solve(".into(), |stem| format!("solve_files({stem:?}, "));
    String::from_iter(lines)
        .replace("__solve__(", &solve)
        .replace("__uses_files__", &stem.is_some().to_string())
        .replace("__name__", name)
        .replace("__files__", stem.unwrap_or_default())
}

fn nearest_valid(name: &str) -> String {
    let valid = name
        .to_ascii_lowercase()
        .replace(|letter| !matches!(letter, 'a'..='z' | '0'..='9' | '_'), "-");
    if valid.starts_with(|first: char| first.is_ascii_lowercase()) {
        valid
    } else {
        format!("p{valid}")
    }
}

fn check_name(name: &str, root: &Path) -> Result<()> {
    let identifier = name.replace('-', "_");
    let valid = nearest_valid(name);
    ensure!(
        name == valid,
        "`{name}` is no crate name; start with a letter, and use a to z, digits, `-` and `_`, as in `{valid}`"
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
