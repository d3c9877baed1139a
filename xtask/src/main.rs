//! The `cargo xtask` commands. `README.md` beside this crate's manifest is their manual.

mod cases;
mod commands;
mod judge;
mod project;
mod report;

use std::process::ExitCode;

use anstream::eprintln;
use clap::Parser;

use crate::commands::{bench, bundle, check, export, new, stress};
use crate::judge::solution::CompileError;
use crate::report::terminal;

/// Judges, stress-tests, bundles and times solutions
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Judge solutions on the fixtures, or on a folder of tests
    CheckFixtures(check::Args),
    /// Search generated inputs for a small one that a solution gets wrong
    Stress(stress::Args),
    /// Write the legal fixtures as a test set in Kilonova's naming
    Export(export::Args),
    /// Write a problem's program as one proven file to submit
    Bundle(bundle::Args),
    /// Time the programs beside one that only reads, plain Rust and C++
    Bench(bench::Args),
    /// Add a tiny working problem to edit
    New(new::Args),
    #[command(hide = true)]
    Supervise(judge::process::Args),
}

fn main() -> ExitCode {
    let all_well = match Command::parse() {
        Command::CheckFixtures(args) => check::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Export(args) => export::run(args).map(|()| true),
        Command::Bundle(args) => bundle::run(args),
        Command::Bench(args) => bench::run(args),
        Command::New(args) => new::run(args).map(|()| true),
        Command::Supervise(args) => judge::process::run(args).map(|()| true),
    };
    match all_well {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            eprintln!("{} {error:#}", terminal::bad("error:"));
            ExitCode::from(if error.is::<CompileError>() { 1 } else { 2 })
        }
    }
}
