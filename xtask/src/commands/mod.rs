//! The command line. Each command has a file that reads its flags and wires the parts together.

mod bench;
mod bundle;
mod check;
mod console;
mod export;
mod failures;
mod flags;
mod grade;
mod new;
mod place;
mod stress;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser};

use self::console::Console;
use self::place::Place;
use crate::compile::CompileError;
use crate::process;
use crate::workspace::snapshots;

/// Judges, grades, stress-tests, bundles and times solutions
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Judge solutions on the fixtures, or on a folder or zip of tests
    #[command(visible_alias = "check")]
    CheckFixtures(check::Args),
    /// Search generated inputs for a small one that a solution gets wrong
    Stress(stress::Args),
    /// Mark a class: a ranking, and a page of feedback for each pupil
    Grade(grade::Args),
    /// Write a problem's tests, points and statement as an archive for Kilonova
    Export(export::Args),
    /// Write a problem's program as one proven file to submit
    Bundle(bundle::Args),
    /// Time the programs beside one that only reads, plain Rust and C++
    Bench(bench::Args),
    /// Add a tiny working problem to edit
    New(new::Args),
    #[command(hide = true)]
    Supervise,
    #[command(hide = true)]
    Snapshot { folder: PathBuf, name: String },
}

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    let name = crate::program_name();
    let matches = Command::command().bin_name(&name).display_name(&name).get_matches();
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mut console = Console::default();
    match run(command, &mut console) {
        Ok(()) if console.is_all_well() => ExitCode::SUCCESS,
        Ok(()) => ExitCode::from(1),
        Err(error) => {
            console.error(&error);
            ExitCode::from(if error.is::<CompileError>() { 1 } else { 2 })
        }
    }
}

fn run(command: Command, console: &mut Console) -> Result<()> {
    match command {
        Command::CheckFixtures(args) => check::run(&args, &Place::find(), console),
        Command::Stress(args) => stress::run(&args, &Place::find(), console),
        Command::Grade(args) => grade::run(&args, &Place::find(), console),
        Command::Export(args) => export::run(&args, &Place::find(), console),
        Command::Bundle(args) => bundle::run(&args, &Place::find(), console),
        Command::Bench(args) => bench::run(&args, &Place::find(), console),
        Command::New(args) => new::run(&args, &Place::find(), console),
        Command::Supervise => process::serve(),
        Command::Snapshot { folder, name } => snapshots::assert(&folder, &name),
    }
}
