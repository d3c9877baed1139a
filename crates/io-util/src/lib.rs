#![doc = include_str!("../README.md")]

mod buffer;
mod cli;
mod message;
mod reader;
#[cfg(feature = "reference")]
pub mod reference;
#[cfg(feature = "testing")]
pub mod testing;
mod token;
mod utf16;

use std::fmt::Display;
use std::io::{self, Write};

pub use cli::run;
pub use message::{quote, Error, Message, Position, Result};
pub use reader::{read, Reader, Solved};
pub use token::{Item, Token};

/// A contest problem. [`run`] turns it into a program.
pub trait Problem {
    /// The name of the program and of its files.
    const NAME: &'static str;
    /// What the program does, in one sentence, for `--help`.
    const ABOUT: &'static str;
    /// Whether the judge uses `NAME.in` and `NAME.out` rather than the standard streams.
    const USES_FILES: bool;

    /// What solving yields.
    type Answer: Answer;

    /// Reads one input and solves it. Anything left unread is refused afterwards.
    fn solve(input: &mut Reader) -> Result<Self::Answer>;
}

/// An answer, which displays as the judge wants it, without the final line end.
pub trait Answer: Display {
    /// Writes the working, in whole lines, for `--explain`.
    fn explain(&self, out: &mut dyn Write) -> io::Result<()>;
}
