//! `cargo xtask`: the judge's commands on this workspace's problems, and the commands that need
//! Cargo. `README.md` beside this crate's manifest is its manual.

mod bundle;
mod commands;
mod workspace;

fn main() -> std::process::ExitCode {
    commands::main()
}
