//! This workspace, and scratch ones. Those share one build folder and the project's `io-util`, so
//! that it is compiled once, and every test must give its crates names of their own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::workshop::Workshop;

pub fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The build folder of the scratch workspaces.
pub fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("workshops")
}

/// `cargo xtask` in this workspace.
pub fn xtask() -> Command {
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.current_dir(project_root()).env("INSTA_UPDATE", "no");
    xtask
}

pub fn with_quick_builds(mut command: Command) -> Command {
    command.env("CARGO_TARGET_DIR", target());
    command.envs([("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"), ("CARGO_PROFILE_RELEASE_LTO", "off")]);
    command
}

impl Workshop {
    /// A workspace without a problem.
    pub fn in_workspace() -> Self {
        let workshop = Self::new();
        let read = |file| fs::read_to_string(project_root().join(file)).unwrap();
        let library = project_root().join("crates/io-util");
        let manifest = read("Cargo.toml").replace(r#""crates/io-util""#, &format!("{library:?}"));
        workshop.write("Cargo.toml", manifest.replace(r#", "xtask", "xtask/judge"]"#, "]"));
        workshop.write("Cargo.lock", read("Cargo.lock"));
        // Cargo refuses a workspace without a member.
        workshop.add_library("idle", "");
        workshop
    }

    /// A workspace, after `new NAME`.
    pub fn with_problem(name: &str) -> Self {
        let workshop = Self::in_workspace();
        _ = fs::remove_dir_all(target().join("failures").join(name));
        let added = format!("added crates/{name} and fixtures/{name}");
        workshop.expect(&format!("new {name}"), 0, &[&added]);
        workshop
    }

    pub fn add_library(&self, name: &str, source: &str) {
        let manifest = format!("[package]\nname = {name:?}\nedition = \"2021\"\n");
        self.write(format!("crates/{name}/Cargo.toml"), manifest);
        self.write(format!("crates/{name}/src/lib.rs"), source);
    }
}
