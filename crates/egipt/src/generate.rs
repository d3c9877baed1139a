//! The seeded generator. Every text has a letter, since the statement leaves open what one without
//! is worth.

use std::iter::repeat_with;

use io_util::reference::{Reference, Rng, Shape};

use crate::{plain, Solver, LONGEST_TEXT, MARKS, TEXTS, YEARS};

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

impl Reference for Solver {
    /// Sizes count the characters of all the texts together.
    const LARGEST: usize = *TEXTS.end() * LONGEST_TEXT;
    const SHAPES: &'static [Shape] = &[
        ("random", |rng, size| random(rng, dimensions(size), &[LETTERS, MARKS].concat())),
        ("few-letters", |rng, size| random(rng, dimensions(size), &["ade  ", MARKS].concat())),
        ("carries", carries),
        // `o` is 111. At full size the product has all 605 digits, and the password starts it.
        ("long-password", |_, size| {
            let (count, longest) = dimensions(size);
            input(&vec!["o".repeat(longest); count], 9936)
        }),
        // These two reach one limit each while the input is still small.
        ("two-long-texts", |rng, size| {
            random(rng, (2, (size / 2).clamp(1, LONGEST_TEXT)), LETTERS)
        }),
        ("many-short-texts", |rng, size| {
            random(rng, (size.clamp(*TEXTS.start(), *TEXTS.end()), 1), LETTERS)
        }),
        ("tied-runs", tied_runs),
    ];

    fn plain(input: &str) -> String {
        plain::solve(input)
    }
}

/// The number of texts, and the most characters in one.
fn dimensions(size: usize) -> (usize, usize) {
    let longest = ((2.0 * (size as f64).sqrt()) as usize).min(size / 2).clamp(1, LONGEST_TEXT);
    ((size / longest).max(*TEXTS.start()), longest)
}

fn random(rng: &mut Rng, (count, longest): (usize, usize), alphabet: &str) -> String {
    let shortest = if longest == LONGEST_TEXT { longest } else { 1 };
    let text = || -> String {
        let length = rng.usize(shortest..=longest);
        (0..length).filter_map(|_| rng.choice(alphabet.bytes())).map(char::from).collect()
    };
    let texts: Vec<_> =
        repeat_with(text).filter(|text| text.contains(char::is_lowercase)).take(count).collect();
    with_any_year(rng, &texts).unwrap_or_else(|| random(rng, (count, longest), alphabet))
}

/// `c` is 99, so a carry runs the whole length of the longest text, and out of it.
fn carries(rng: &mut Rng, size: usize) -> String {
    let (count, longest) = dimensions(size);
    let length = rng.usize(longest.div_ceil(2)..=longest);
    let mut texts: Vec<_> = (0..count).map(|_| "c".repeat([1, length][rng.usize(..2)])).collect();
    texts[rng.usize(..count)] = "c".repeat(length);
    with_any_year(rng, &texts).unwrap_or_else(|| carries(rng, size))
}

/// Tries inputs until one has a later run as long as its password, with other digits.
fn tied_runs(rng: &mut Rng, size: usize) -> String {
    loop {
        let input = random(rng, dimensions(size), LETTERS);
        let password = plain::solve(&input);
        let product = plain::product(&input);
        let mut runs = product.rsplit(['0', '2', '4', '6', '8']);
        if runs.find(|run| run.len() == password.len()) != Some(&password) {
            return input;
        }
    }
}

/// The input with a random year, if it then has a password.
fn with_any_year(rng: &mut Rng, texts: &[String]) -> Option<String> {
    Some(input(texts, rng.u32(YEARS))).filter(|input| !plain::solve(input).is_empty())
}

fn input(texts: &[String], year: u32) -> String {
    format!("{}\n{}\n{year}\n", texts.len(), texts.join("\n"))
}
