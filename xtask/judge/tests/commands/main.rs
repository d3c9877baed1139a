//! Tries `judge` as a user would, on real compilers and real child processes.
//!
//! Tests that are slow by nature are ignored here, and CI runs them.
#![cfg(unix)]

mod archives;
mod blame;
mod browser;
mod checkers;
mod constructive;
mod exports;
mod grade;
mod gradebook;
mod hints;
mod interactive;
#[cfg(target_os = "linux")]
mod isolation;
mod languages;
mod listening;
mod making;
mod marking_again;
#[cfg(target_os = "linux")]
mod own_trouble;
mod packages;
mod practice;
mod recipes;
mod reports;
mod results_folder;
mod roster;
#[cfg(target_os = "linux")]
mod sealed;
mod spacing;
mod stress;
#[cfg(target_os = "linux")]
mod trust;
#[cfg(target_os = "linux")]
mod verdicts;
mod workshop;
mod zips;

use std::path::Path;
use std::process::Command;

/// The program under test. It keeps out of the user's own cache.
fn program() -> Command {
    let mut judge = Command::new(env!("CARGO_BIN_EXE_judge"));
    judge.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    // Otherwise a test would depend on whether PyPy is installed.
    judge.env("PYTHON", "python3");
    judge
}
