//! The program `judge`, which works in any folder.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use judge::Standalone;

/// The commands that only `cargo xtask` has.
const OF_THE_WORKSPACE: [&str; 3] = ["new", "bundle", "bench"];
const OF_THE_PARSER: [&str; 5] = ["help", "-h", "--help", "-V", "--version"];

/// Practise, set and mark programming-contest problems
#[derive(Parser)]
#[command(name = "judge", version)]
#[command(
    override_usage = "judge FILE... [OPTIONS]   judge on the tests beside it; short for `check --solution`\n       judge <COMMAND>"
)]
enum Command {
    #[command(flatten)]
    Judge(judge::Command),
}

fn main() -> ExitCode {
    judge::exit_status(|console| {
        // It takes the name of a problem's crate only under `cargo xtask`.
        let parser = Command::command()
            .mut_subcommand("check", |check| check.mut_arg("problems", |names| names.hide(true)));
        let matches = parser.get_matches_from(spelt_out(env::args_os().collect())?);
        let Command::Judge(command) = Command::from_arg_matches(&matches)?;
        command.run(&Standalone, console)
    })
}

/// A call that starts with no command is one of `check`.
fn spelt_out(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
    let Some(first) = words.get(1) else { return Ok(words) };
    let name = first.display().to_string();
    if judge::Command::has_subcommand(&name)
        || name == "check-fixtures"
        || OF_THE_PARSER.contains(&&*name)
    {
        return Ok(words);
    }
    if OF_THE_WORKSPACE.contains(&&*name) {
        bail!("`{name}` needs the workspace of problems; run `cargo xtask {name}` there");
    }
    if !name.starts_with('-') {
        if !Path::new(first).is_file() && !name.contains('.') {
            bail!(
                "there is no command `{name}`, and no such file; try `judge sol.cpp`, or `judge --help`"
            );
        }
        words.insert(1, "--solution".into());
    }
    words.insert(1, "check".into());
    Ok(words)
}
