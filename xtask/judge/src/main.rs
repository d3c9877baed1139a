//! The program `judge`, which works in any folder.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, FromArgMatches, Parser};
use judge::commands::{self, Console, Standalone};
use judge::report::summary::Summary;

/// The commands that only `cargo xtask` has.
const OF_THE_WORKSPACE: [&str; 4] = ["new", "bundle", "bench", "export"];

/// Judges, stress-tests and marks solutions to programming-contest problems
#[derive(Parser)]
#[command(name = "judge", version)]
enum Command {
    #[command(flatten)]
    Judge(Box<commands::Command>),
    #[command(external_subcommand)]
    Other(Vec<OsString>),
}

fn main() -> ExitCode {
    // These two commands take the name of a problem's crate only under `cargo xtask`.
    let without_names =
        |command: clap::Command| command.mut_arg("problems", |names| names.hide(true));
    let parser = Command::command()
        .mut_subcommand("check", without_names)
        .mut_subcommand("stress", without_names);
    let command =
        Command::from_arg_matches(&parser.get_matches()).unwrap_or_else(|error| error.exit());
    commands::exit_status(|console| run(command, console))
}

fn run(command: Command, console: &mut Console) -> Result<Summary> {
    match command {
        Command::Judge(command) => command.run(&Standalone, console),
        Command::Other(words) => {
            let name = words[0].display().to_string();
            if OF_THE_WORKSPACE.contains(&&*name) {
                bail!("`{name}` needs the workspace of problems; run `cargo xtask {name}` there");
            }
            bail!("there is no command `{name}`; `judge --help` lists them")
        }
    }
}
