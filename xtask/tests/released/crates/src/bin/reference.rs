//! Offers the plain solution and the generator to `cargo xtask`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    io_util::reference::run::<released::Solver>()
}
