//! The seeded generator.

use io_util::reference::{Reference, Rng, Shape};

use crate::{plain, Solver, MOST_DIGITS};

impl Reference for Solver {
    const LARGEST: usize = MOST_DIGITS;
    const SHAPES: &'static [Shape] = &[
        ("random", |rng, count| input(rng, count, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9])),
        ("close-pictures", |rng, count| input(rng, count, &[3, 6, 8, 9])),
        ("zeros", |rng, count| input(rng, count, &[0])),
    ];

    fn plain(input: &str) -> String {
        plain::solve(input)
    }
}

/// `count` pictures: any first digit but 0, then a random choice of `digits`.
fn input(rng: &mut Rng, count: usize, digits: &[usize]) -> String {
    let glyphs = plain::pictures();
    let mut rows = glyphs[rng.usize(1..10)].clone();
    for _ in 1..count {
        rows.extend(&glyphs[digits[rng.usize(..digits.len())]]);
    }
    format!("{count}\n{}\n", rows.join("\n"))
}
