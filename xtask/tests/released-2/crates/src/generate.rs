//! The seeded generator, and the program that offers it and the plain solution to `cargo xtask`.

mod plain;

use io_util::reference::{Generator, Rng};

/// A legal input for any `n` from 1 to the largest.
fn random(rng: &mut Rng, n: usize) -> String {
    let values: Vec<String> = (0..n).map(|_| rng.u32(0..=1_000_000_000).to_string()).collect();
    format!("{n}\n{}\n", values.join(" "))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // If the plain solution is slow, put `.plain_up_to(1000)` before `.run()`.
    Generator::new(100_000, &[("random", random)], plain::solve).run()
}
