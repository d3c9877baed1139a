//! The command line. Each command has a file that reads its flags and wires the parts together.

pub mod check;
mod console;
mod export;
mod failures;
mod flags;
mod grade;
mod listen;
mod make;
mod run;
mod stress;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

pub use self::console::Console;
pub use self::flags::Flags;
use crate::compile::CompileError;
use crate::files::from_here;
use crate::host::{Host, KnownProblem};
use crate::process;
use crate::report::summary::Summary;

/// The commands that `judge` and `cargo xtask` share.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Judge solutions on a folder or zip of tests
    #[command(alias = "check-fixtures")]
    Check(check::Args),
    /// Run a solution once, and see all that it prints
    Run(run::Args),
    /// Search generated inputs for a small one that a solution gets wrong
    Stress(stress::Args),
    /// Save the samples and limits of each problem that Competitive Companion sends from the browser
    Listen(listen::Args),
    /// Make a problem's tests from its generators and its model, and check them
    Make(make::Args),
    /// Write a problem for DOMjudge, Kattis or Kilonova, or its samples for the pupils
    Export(export::Args),
    /// Mark a class: a ranking, and a page of feedback for each pupil
    Grade(grade::Args),
    #[command(hide = true)]
    Supervise { request: Option<PathBuf> },
}

impl Command {
    pub fn run(&self, host: &dyn Host, console: &mut Console) -> Result<Summary> {
        match self {
            Self::Check(args) => check::run(args, host, console),
            Self::Stress(args) => stress::run(args, host, console),
            Self::Grade(args) => grade::run(args, host, console),
            Self::Listen(args) => listen::run(args, console),
            Self::Make(args) => make::run(args, host, console),
            Self::Export(args) => export::run(args, host, console),
            Self::Run(args) => run::run(args, host, console),
            Self::Supervise { request } => {
                request.as_deref().map_or_else(process::serve, process::serve_attached)?;
                Ok(Summary::default())
            }
        }
    }
}

/// Runs a command, and gives 0 if all is well, 1 if a solution or the tests failed, and 2 for a
/// wrong call or the judge's own trouble.
pub fn exit_status(command: impl FnOnce(&mut Console) -> Result<Summary>) -> ExitCode {
    let mut console = Console::default();
    match command(&mut console) {
        Ok(summary) if summary.is_success() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::from(1),
        Err(error) => {
            console.error(&error);
            ExitCode::from(if error.is::<CompileError>() { 1 } else { 2 })
        }
    }
}
