//! Tries `cargo xtask` as a user would, on this workspace and on scratch ones.
//!
//! Tests that are slow by nature are ignored here, and `.ci/run` runs them.
#![cfg(unix)]

mod bundle;
mod export;
mod judging;
mod new;
mod problems;
mod released;
#[expect(dead_code, reason = "only the judge's own tests use all of it")]
#[path = "../../judge/tests/commands/workshop.rs"]
mod workshop;
mod workspace;

use std::process::Command;

/// The program under test, as it runs in a scratch workspace.
fn program() -> Command {
    workspace::with_quick_builds(workspace::xtask())
}
