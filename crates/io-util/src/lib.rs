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

/// Runs `work` on a stack of so many MB, for a deep recursion. Only what is used takes memory.
///
/// If the system gives no such stack, the program ends with status 2.
pub fn with_stack<T: Send>(mb: usize, work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(mb.saturating_mul(1 << 20));
    std::thread::scope(|scope| match thread.spawn_scoped(scope, work) {
        Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(cause) => {
            program::say(format_args!("error: cannot get a stack of {mb} MB: {cause}"));
            std::process::exit(2)
        }
    })
}
