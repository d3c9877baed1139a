//! The plain solution and the generator.

use io_util::reference::{Reference, Rng, Shape};

use crate::{Solver, MOST_DIGITS, SHEET};

impl Reference for Solver {
    const LARGEST: usize = MOST_DIGITS;
    const SHAPES: &'static [Shape] = &[
        ("random", |rng, count| input(rng, count, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9])),
        ("close-pictures", |rng, count| input(rng, count, &[3, 6, 8, 9])),
        ("zeros", |rng, count| input(rng, count, &[0])),
    ];

    fn plain(input: &str) -> String {
        let glyphs = glyphs();
        let rows: Vec<&str> = input.lines().skip(1).map(str::trim).collect();
        let digit = |picture| glyphs.iter().position(|glyph| glyph == picture).expect("a digit");
        rows.chunks(8).map(|picture| char::from(b'0' + digit(picture) as u8)).collect()
    }
}

fn glyphs() -> Vec<Vec<&'static str>> {
    let cut = |rows: &[&'static str], x| rows.iter().map(|row| &row[x..][..9]).collect();
    SHEET.chunks(8).flat_map(|rows| [0, 10, 20, 30, 40].map(|x: usize| cut(rows, x))).collect()
}

/// `count` pictures: any first digit but 0, then a random choice of `digits`.
fn input(rng: &mut Rng, count: usize, digits: &[usize]) -> String {
    let glyphs = glyphs();
    let mut rows = glyphs[rng.usize(1..10)].clone();
    for _ in 1..count {
        rows.extend(&glyphs[digits[rng.usize(..digits.len())]]);
    }
    format!("{count}\n{}\n", rows.join("\n"))
}
