//! What makes a [`Problem`] a program.

#[cfg(not(judge_only))]
mod cli;
pub mod layout;
pub mod short;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::thread;

#[cfg(not(judge_only))]
use cli::enter;

use crate::{Layout, Reader, Result};

/// A contest problem. [`run`] turns it into a program.
pub trait Problem {
    /// The name of the program.
    const NAME: &'static str;
    /// What the program does, in one sentence, for `--help`.
    const ABOUT: &'static str;
    /// Whether the judge uses files rather than the standard streams.
    const USES_FILES: bool;
    /// What the files are called, without `.in` and `.out`.
    const FILES: &'static str = Self::NAME;
    /// The stack that a deep recursion needs, or 0 for the usual one. Only what is used takes memory.
    const STACK_MB: usize = 0;
    /// How the statement lays out its lines, if `--strict` is to check that.
    const LAYOUT: Option<Layout> = None;

    /// What solving yields: a `String`, a number, or a type that can explain itself.
    type Answer: Answer;

    /// Reads one input and solves it. Anything left unread is refused afterwards.
    fn solve(input: &mut Reader) -> Result<Self::Answer>;
}

/// An answer, which displays as the judge wants it, without the final line end.
pub trait Answer: Display {
    /// Writes the working, in whole lines, for `--explain`. The default writes just the answer.
    fn explain(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{self}")
    }
}

macro_rules! answers {
    ($($type:ty)*) => {$(impl Answer for $type {})*};
}

answers!(String &str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

/// Runs `P` as a program: reads the arguments and the input, and writes the answer or says why not.
pub fn run<P: Problem>() -> ExitCode {
    if P::STACK_MB == 0 {
        return enter::<P>();
    }
    match thread::Builder::new().stack_size(P::STACK_MB << 20).spawn(enter::<P> as fn() -> _) {
        // The status of a panic, which has given its own message.
        Ok(solver) => solver.join().unwrap_or(ExitCode::from(101)),
        Err(cause) => {
            say(format_args!("{}: error: cannot get the stack: {cause}", P::NAME));
            ExitCode::from(2)
        }
    }
}

/// The smallest bundle's whole command line: the judge's convention, and nothing else.
#[cfg(judge_only)]
fn enter<P: Problem>() -> ExitCode {
    let solve = || -> std::result::Result<(), Box<dyn std::error::Error>> {
        match std::fs::File::open(format!("{}.in", P::FILES)) {
            Ok(file) if P::USES_FILES => {
                let answer = crate::read(file, P::solve)?.answer;
                std::fs::write(format!("{}.out", P::FILES), format!("{answer}\n"))?;
            }
            _ => {
                let answer = crate::read(io::stdin(), P::solve)?.answer;
                io::stdout().write_all(format!("{answer}\n").as_bytes())?;
            }
        }
        Ok(())
    };
    if let Err(error) = solve() {
        say(error);
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Unlike `eprintln!`, this does not panic when standard error cannot be written.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
