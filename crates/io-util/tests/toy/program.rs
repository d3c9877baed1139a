//! The toy problem as each kind of program, chosen by the variable `TOY`.

use std::process::ExitCode;

#[path = "mod.rs"]
mod toy;

use toy::Toy;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    match &*std::env::var("TOY")? {
        "files" => return Ok(io_util::run::<Toy<true>>()),
        "streams" => return Ok(io_util::run::<Toy<false>>()),
        "plain-files" => io_util::reference::run::<Toy<true>>()?,
        _ => io_util::reference::run::<Toy<false>>()?,
    }
    Ok(ExitCode::SUCCESS)
}
