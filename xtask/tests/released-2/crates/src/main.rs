//! The solution.

use io_util::{Problem, Reader, Result};

struct Solver;

impl Problem for Solver {
    const NAME: &'static str = "second";
    const ABOUT: &'static str = "Finds the greatest of some numbers.";
    const USES_FILES: bool = true;
    const FILES: &'static str = "2nd";

    type Answer = u32;

    fn solve(input: &mut Reader) -> Result<u32> {
        let n = input.number("n", 1..=100_000)?;
        let values = input.numbers("value", n, 0..=1_000_000_000)?;
        Ok(values.into_iter().fold(0, u32::max))
    }
}

fn main() -> std::process::ExitCode {
    io_util::run::<Solver>()
}
