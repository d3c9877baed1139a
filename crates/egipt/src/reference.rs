//! The plain solution and the generator.

use io_util::reference::{Reference, Rng, Shape};
use num_bigint::BigUint;

use crate::{Solver, LONGEST_TEXT, MARKS, TEXTS, YEARS};

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

impl Reference for Solver {
    /// Sizes count the characters of all the texts together.
    const LARGEST: usize = *TEXTS.end() * LONGEST_TEXT;
    const SHAPES: &'static [Shape] = &[
        ("random", |rng, size| random(rng, size, &[LETTERS, MARKS].concat())),
        ("few-letters", |rng, size| random(rng, size, &["ade  ", MARKS].concat())),
        ("carries", carries),
        // `o` is 111. At full size the product has all 605 digits, and the password starts it.
        ("long-password", |_, size| {
            let (count, longest) = dimensions(size);
            input(&vec!["o".repeat(longest); count], 9936)
        }),
    ];

    fn plain(input: &str) -> String {
        let lines: Vec<&str> = input.lines().collect();
        let count: usize = lines[0].trim().parse().expect("a count");
        let year: u32 = lines[count + 1].trim().parse().expect("a year");
        let mut sum = BigUint::ZERO;
        for text in &lines[1..=count] {
            let letters = text.bytes().filter(u8::is_ascii_lowercase);
            let number: String = letters.map(|code| code.to_string()).collect();
            sum += number.parse::<BigUint>().unwrap_or_default();
        }
        let product = (sum * year).to_string();
        // `max_by_key` keeps the last of equals, so search from the right.
        let runs = product.rsplit(['0', '2', '4', '6', '8']);
        runs.max_by_key(|run| run.len()).unwrap_or_default().to_string()
    }
}

/// The number of texts, and the most characters in one.
fn dimensions(size: usize) -> (usize, usize) {
    let longest = ((2.0 * (size as f64).sqrt()) as usize).min(LONGEST_TEXT);
    ((size / longest).max(*TEXTS.start()), longest)
}

fn random(rng: &mut Rng, size: usize, alphabet: &str) -> String {
    let (count, longest) = dimensions(size);
    let shortest = if longest == LONGEST_TEXT { longest } else { 1 };
    let mut text = || -> String {
        (0..rng.usize(shortest..=longest))
            .filter_map(|_| rng.choice(alphabet.bytes()))
            .map(char::from)
            .collect()
    };
    let texts: Vec<_> = (0..count).map(|_| text()).collect();
    with_any_year(rng, &texts).unwrap_or_else(|| random(rng, size, alphabet))
}

/// `c` is 99, so a carry runs the whole length of the longest text, and out of it.
fn carries(rng: &mut Rng, size: usize) -> String {
    let (count, longest) = dimensions(size);
    let length = rng.usize(longest.div_ceil(2)..=longest);
    let mut texts: Vec<_> = (0..count).map(|_| "c".repeat([1, length][rng.usize(..2)])).collect();
    texts[rng.usize(..count)] = "c".repeat(length);
    with_any_year(rng, &texts).unwrap_or_else(|| carries(rng, size))
}

/// The input with a random year, if it then has a password.
fn with_any_year(rng: &mut Rng, texts: &[String]) -> Option<String> {
    Some(input(texts, rng.u32(YEARS))).filter(|input| !Solver::plain(input).is_empty())
}

fn input(texts: &[String], year: u32) -> String {
    format!("{}\n{}\n{year}\n", texts.len(), texts.join("\n"))
}
