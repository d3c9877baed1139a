//! Tries the `xtask` commands as a user would, on real compilers and real child processes.
//!
//! Tests that are slow by nature are ignored here, and `.ci/run` runs them.
#![cfg(unix)]

mod archives;
mod bundle;
mod checkers;
mod grade;
mod interactive;
mod languages;
mod new;
mod packages;
mod problems;
mod released;
mod reports;
mod stress;
#[cfg(target_os = "linux")]
mod trust;
#[cfg(target_os = "linux")]
mod verdicts;
mod workshop;
