#![doc = include_str!("../README.md")]

mod program;
mod read;
#[cfg(feature = "reference")]
pub mod reference;
#[cfg(feature = "testing")]
pub mod testing;
mod write;

use std::process::ExitCode;

pub use program::layout::{Layout, Line};
pub use program::{run, Answer, Problem};
pub use read::message::{quote, Error, Message, Position, Result};
pub use read::number::Number;
pub use read::token::{Item, Token};
pub use read::typed::{Bytes, Index, Readable};
pub use read::{read, Reader, Solved};
pub use write::{Writable, Writer};

/// Runs a contest solution on the standard streams.
///
/// Bad input gets its position and cause, and status 1. Output that cannot be written ends the
/// program with status 2. Input that `solution` leaves unread is never looked at.
pub fn solve(solution: impl FnOnce(&mut Reader, &mut Writer) -> Result<()>) -> ExitCode {
    program::short::run_solution(None, solution)
}

/// The same as [`solve`], on the files `STEM.in` and `STEM.out`.
pub fn solve_files(
    stem: &str,
    solution: impl FnOnce(&mut Reader, &mut Writer) -> Result<()>,
) -> ExitCode {
    program::short::run_solution(Some(stem), solution)
}
