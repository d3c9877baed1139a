//! A problem for the tests of this crate: a count, then that many numbers to add.

use std::fmt::{self, Display};
use std::io::{self, Write};

use io_util::reference::{Reference, Shape};
use io_util::{Answer, Item, Problem, Reader, Result};

pub struct Toy<const USES_FILES: bool>;
pub struct Sum(pub i64);

impl<const USES_FILES: bool> Problem for Toy<USES_FILES> {
    const NAME: &'static str = "toy";
    const ABOUT: &'static str = "Adds numbers.";
    const USES_FILES: bool = USES_FILES;

    type Answer = Sum;

    fn solve(input: &mut Reader) -> Result<Sum> {
        input.tolerate_commas();
        let count = input.word("the count")?.count()?;
        input.check_limits("the count", count, 1..=3);
        let number = |place| input.word(Item::nth("number", place, count))?.number(-99..=99);
        (1..=count).map(number).sum::<Result<i64>>().map(Sum)
    }
}

impl Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Answer for Sum {
    fn explain(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "They add up to {self}.")
    }
}

impl<const USES_FILES: bool> Reference for Toy<USES_FILES> {
    const LARGEST: usize = 3;
    const SHAPES: &'static [Shape] = &[
        ("ones", |_, count| format!("{count}\n{}\n", "1 ".repeat(count))),
        ("twos", |_, count| format!("{count}\n{}\n", "2 ".repeat(count))),
    ];

    fn plain(input: &str) -> String {
        let numbers = input.split_whitespace().skip(1).map(|word| word.parse::<i64>().unwrap());
        numbers.sum::<i64>().to_string()
    }
}
