//! The same program as `cargo xtask`, under the name by which it is installed.

fn main() -> std::process::ExitCode {
    xtask::main()
}
