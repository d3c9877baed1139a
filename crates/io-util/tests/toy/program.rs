//! The toy problem as each kind of program, chosen by the variable `TOY`.

use std::hint::black_box;
use std::process::ExitCode;

mod short;
/// The same solution, on the crate and on what stands in for it in a bundle.
mod on_the_crate {
    include!("script.rs");
}
mod on_the_stand_in {
    use super::stand_in as io_util;
    include!("script.rs");
}
// A bundle has the same allowances, and one macro serves types for which a conversion is idle.
#[allow(dead_code, non_snake_case, unused_variables)]
#[allow(clippy::unnecessary_fallible_conversions, clippy::useless_conversion)]
#[path = "../../stand-in/io_util.rs"]
mod stand_in;
#[path = "mod.rs"]
mod toy;

use io_util::reference::{Generator, Reference};
use io_util::{Layout, Line, Problem, Reader};
use toy::Toy;

/// Asks for all that is optional.
struct Deep;

impl Problem for Deep {
    const NAME: &'static str = "deep";
    const ABOUT: &'static str = "Recurses.";
    const USES_FILES: bool = true;
    const FILES: &'static str = "2deep";
    const STACK_MB: usize = 256;
    const LAYOUT: Option<Layout> = Some(|_, _| Line::Words(1));

    type Answer = u32;

    fn solve(input: &mut Reader) -> io_util::Result<u32> {
        input.number("the depth", ..).map(descend)
    }
}

/// Takes over 1 KB of stack for each level.
fn descend(depth: u32) -> u32 {
    let frame = [1; 256];
    if depth == 0 {
        return 0;
    }
    descend(black_box(depth - 1)) + black_box(&frame)[0]
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    match &*std::env::var("TOY")? {
        "files" => return Ok(io_util::run::<Toy<true>>()),
        "streams" => return Ok(io_util::run::<Toy<false>>()),
        "deep" => return Ok(io_util::run::<Deep>()),
        "short" => return Ok(io_util::solve(short::obey)),
        "short-files" => return Ok(io_util::solve_files("2short", short::obey)),
        "script" => return Ok(on_the_crate::main()),
        "script-stand-in" => return Ok(on_the_stand_in::main()),
        "slow" => {
            Generator::new(3, Toy::<true>::SHAPES, Toy::<true>::plain).plain_up_to(2).run()?
        }
        "plain-files" => io_util::reference::run::<Toy<true>>()?,
        _ => io_util::reference::run::<Toy<false>>()?,
    }
    Ok(ExitCode::SUCCESS)
}
