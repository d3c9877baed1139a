#![doc = include_str!("../README.md")]

mod explain;
#[cfg(feature = "reference")]
mod generate;
#[cfg(feature = "reference")]
mod plain;
mod read;
mod sum;

use std::fmt::{self, Display};
use std::ops::{Range, RangeInclusive};

use io_util::{quote, Layout, Line, Problem, Reader, Result};

use read::{Texts, Walls};
use sum::Sum;

/// Adds the texts, multiplies by the year, and finds the password in the product.
fn decipher(mut walls: Walls) -> Result<Password> {
    let mut sum = Sum::default();
    while let Some(text) = walls.next_text()? {
        sum.add(&text);
    }
    let (year, at) = walls.year()?;
    let product = sum.times(year);
    let run = password(&product);
    if run.is_empty() {
        let text = format!("the product {} has no odd digit, so no password", quote(&product));
        return Err(at.error(text));
    }
    Ok(Password { texts: walls.texts, sum, year, product, run })
}

/// Where the password lies in `product`: its longest run of odd digits, the leftmost of equals.
/// The range is empty if no digit is odd. Takes linear time.
///
/// ```
/// let product = "2135479100";
/// assert_eq!(&product[egipt::password(product)], "135");
/// ```
pub fn password(product: &str) -> Range<usize> {
    let mut longest = 0..0;
    let mut start = 0;
    for (index, digit) in product.bytes().enumerate() {
        if !matches!(digit, b'1' | b'3' | b'5' | b'7' | b'9') {
            start = index + 1;
        } else if index + 1 - start > longest.len() {
            longest = start..index + 1;
        }
    }
    longest
}

const TEXTS: RangeInclusive<usize> = 2..=50;
const LONGEST_TEXT: usize = 200;
const YEARS: RangeInclusive<u32> = 10..=9999;
/// What a text may hold besides the letters `a` to `z`.
const MARKS: &str = " \".,;-?!";

/// The password, and the steps that lead to it. It displays as the password.
#[derive(Debug)]
pub struct Password {
    texts: Texts,
    sum: Sum,
    year: u32,
    product: String,
    run: Range<usize>,
}

impl Display for Password {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.product[self.run.clone()])
    }
}

/// Finds the [`Password`] exactly, in linear time.
pub struct Solver;

impl Problem for Solver {
    const NAME: &'static str = "egipt";
    const ABOUT: &'static str = "Finds the password hidden in the texts on a pyramid's walls.";
    const USES_FILES: bool = true;
    const LAYOUT: Option<Layout> = Some(layout);

    type Answer = Password;

    fn solve(input: &mut Reader) -> Result<Password> {
        decipher(Walls::new(input)?)
    }
}

/// For `--strict`: the `count` lines after the first are texts, and any other line is one word.
fn layout(line: usize, count: usize) -> Line {
    if line > 1 && line - 1 <= count {
        Line::Text(LONGEST_TEXT)
    } else {
        Line::Words(1)
    }
}
