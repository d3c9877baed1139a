//! The judge, which runs as `cargo xtask` and installs as `judge`. `README.md` beside this crate's
//! manifest is its manual.
//!
//! This library only joins the two programs in `src/bin`. It is no public API.
#![doc(hidden)]

mod bundle;
mod class;
mod commands;
mod compile;
mod files;
mod pipeline;
mod process;
mod progress;
mod report;
mod rules;
mod settings;
mod suite;
mod workspace;

use std::env;
use std::path::PathBuf;

pub use commands::main;

/// The name by which the program was called, for help and hints.
fn program_name() -> String {
    let path = PathBuf::from(env::args_os().next().unwrap_or_default());
    match path.file_stem() {
        Some(name) if name != "xtask" => name.display().to_string(),
        _ => "cargo xtask".into(),
    }
}
