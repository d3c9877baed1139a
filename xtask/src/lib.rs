//! The `cargo xtask` commands. `README.md` beside this crate's manifest is their manual.
//!
//! This library only joins the two programs in `src/bin`. It is no public API.
#![doc(hidden)]

mod bundle;
mod class;
mod commands;
mod compile;
mod files;
mod judge;
mod process;
mod report;
mod suite;
mod workspace;

use std::process::ExitCode;

use anstream::eprintln;
use clap::Parser;

use crate::commands::{CompileError, bench, check, export, grade, new, stress};

/// Judges, grades, stress-tests, bundles and times solutions
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Judge solutions on the fixtures, or on a folder or zip of tests
    CheckFixtures(check::Args),
    /// Search generated inputs for a small one that a solution gets wrong
    Stress(stress::Args),
    /// Mark a class: a ranking, and a page of feedback for each pupil
    Grade(grade::Args),
    /// Write a problem's tests, points and statement as an archive for Kilonova
    Export(export::Args),
    /// Write a problem's program as one proven file to submit
    Bundle(commands::bundle::Args),
    /// Time the programs beside one that only reads, plain Rust and C++
    Bench(bench::Args),
    /// Add a tiny working problem to edit
    New(new::Args),
    #[command(hide = true)]
    Supervise,
}

pub fn main() -> ExitCode {
    let all_well = match Command::parse() {
        Command::CheckFixtures(args) => check::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Grade(args) => grade::run(args).map(|()| true),
        Command::Export(args) => export::run(args).map(|()| true),
        Command::Bundle(args) => commands::bundle::run(args),
        Command::Bench(args) => bench::run(args),
        Command::New(args) => new::run(args).map(|()| true),
        Command::Supervise => process::serve().map(|()| true),
    };
    match all_well {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            eprintln!("{} {error:#}", report::terminal::bad("error:"));
            ExitCode::from(if error.is::<CompileError>() { 1 } else { 2 })
        }
    }
}
