//! The command line. Each command has a file that reads its flags and wires the parts together.

mod bench;
mod bundle;
mod check;
mod new;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser};
use judge::{Console, Summary};

use crate::workspace::{Checkout, snapshots};

/// Judges, grades, stress-tests, bundles and times solutions
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask", version)]
enum Command {
    #[command(flatten)]
    Shared(judge::Command),
    /// Write a problem's program as one proven file to submit
    Bundle(bundle::Args),
    /// Time the programs beside one that only reads, plain Rust and C++
    Bench(bench::Args),
    /// Add a tiny working problem to edit
    New(new::Args),
    #[command(hide = true)]
    Snapshot { folder: PathBuf, name: String },
}

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    let parser = Command::command().mut_subcommand("check", |check| {
        let check = check.alias(None).visible_alias("check-fixtures");
        check.about("Judge the problems on their fixtures, or any solution on any tests")
    });
    let parser = parser.mut_subcommand("stress", |stress| {
        stress.mut_arg("words", |words| {
            let help = "A problem, whose crate has the programs that no flag names; or files, short for the three flags";
            words.value_name("PROBLEM|FILE").help(help)
        })
    });
    let command =
        Command::from_arg_matches(&parser.get_matches()).unwrap_or_else(|error| error.exit());
    judge::exit_status(|console| run(command, console))
}

fn run(command: Command, console: &mut Console) -> Result<Summary> {
    let checkout = Checkout::default();
    match command {
        Command::Shared(judge::Command::Check(args)) => check::run(&args, &checkout, console),
        Command::Shared(command) => command.run(&checkout, console),
        Command::Bundle(args) => bundle::run(&args, &checkout, console),
        Command::Bench(args) => bench::run(&args, &checkout, console),
        Command::New(args) => new::run(&args, &checkout, console),
        Command::Snapshot { folder, name } => {
            snapshots::assert(&folder, &name).map(|()| Summary::default())
        }
    }
}
