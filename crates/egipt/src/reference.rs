//! The plain solution and the generator.

use io_util::reference::{Reference, Rng, Shape};
use num_bigint::BigUint;

use crate::{Solver, LONGEST_TEXT, MARKS, TEXTS, YEARS};

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

impl Reference for Solver {
    /// Sizes count the characters of all the texts together.
    const LARGEST: usize = *TEXTS.end() * LONGEST_TEXT;
    const SHAPES: &'static [Shape] = &[
        ("random", |rng, size| input(rng, size, &[LETTERS, MARKS].concat())),
        // Three digits for every character give the longest product.
        ("long-codes", |rng, size| input(rng, size, &LETTERS[3..])),
        // `c` is 99 and `d` is 100.
        ("nines-and-zeros", |rng, size| input(rng, size, "ccccd")),
        ("few-letters", |rng, size| input(rng, size, &["ade", MARKS].concat())),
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

fn input(rng: &mut Rng, size: usize, alphabet: &str) -> String {
    let length = ((2.0 * (size as f64).sqrt()) as usize).min(LONGEST_TEXT);
    let count = (size / length).max(*TEXTS.start());
    // Texts are uneven, except where the size leaves no room for that.
    let shortest = if length == LONGEST_TEXT { length } else { 1 };
    loop {
        let mut input = format!("{count}\n");
        for _ in 0..count {
            for _ in 0..rng.usize(shortest..=length) {
                input.push(char::from(alphabet.as_bytes()[rng.usize(..alphabet.len())]));
            }
            input.push('\n');
        }
        input += &format!("{}\n", rng.u32(YEARS));
        if !Solver::plain(&input).is_empty() {
            return input;
        }
    }
}
