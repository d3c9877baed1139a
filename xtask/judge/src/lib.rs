//! The judge. `README.md` beside this crate's manifest is its manual, and `ARCHITECTURE.md` is the
//! map of its code.
//!
//! This library serves only the programs `judge` and `cargo xtask`. It is no public API.
#![doc(hidden)]
#![allow(missing_docs)]

mod class;
mod commands;
mod companion;
mod compile;
mod exporting;
mod files;
mod host;
mod making;
mod marking;
mod pipeline;
mod problem;
mod process;
mod progress;
mod report;
mod rules;
mod settings;

// Running the commands.
pub use commands::check::{Args as CheckArgs, Check};
pub use commands::{Command, Console, Flags, exit_status};
pub use report::summary::Summary;

// Offering them problems by name.
pub use host::{Folders, Host, KnownProblem, Standalone, Statement, Working};
pub use pipeline::generate::{Argument, Draw, Generator, Reference};
pub use problem::formats::fixtures::read as read_fixtures;
pub use problem::{Case, CaseKind, Location, Suite, Tests};
pub use rules::points::{Points, Scoring};
pub use settings::{Files, Settings};

// Judging programs of the host's own.
pub use compile::{Built, NotBuilt, Program, Source};
pub use pipeline::{Judge, Judgement, Submission, Task};

/// Plumbing that a host shares with the judge.
pub mod util {
    pub use crate::files::staging::Staging;
    pub use crate::files::text::read_string;
    pub use crate::files::{from_here, quoted};
    pub use crate::process::this_program;
    pub use crate::progress::{bar, spinner};
}
