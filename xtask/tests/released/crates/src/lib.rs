#![doc = include_str!("../README.md")]

#[cfg(feature = "reference")]
mod reference;

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::ops::RangeInclusive;

use io_util::{Answer, Item, Problem, Reader, Result};

// The statement's limits. The generator uses them too.
const MOST_PLAYERS: usize = 1000;
const SCORES: RangeInclusive<i64> = -1000..=1000;

/// Finds the [`Winner`].
pub struct Solver;

impl Problem for Solver {
    const NAME: &'static str = "released";
    const ABOUT: &'static str = "Finds the first player with the highest score.";
    const USES_FILES: bool = false;

    type Answer = Winner;

    fn solve(input: &mut Reader) -> Result<Winner> {
        // A line. The string says what to call it in messages, and `?` passes a refusal on.
        let contest = input.line("the contest")?.text().to_string();

        // A count. One that passes the statement's limit gets a warning, and still an answer.
        let count = input.word("the count")?.count()?;
        input.check_limits("the count", count, 1..=MOST_PLAYERS);

        let mut winner = Winner { contest, name: String::new(), score: i64::MIN };
        for place in 1..=count {
            // A word, then a number, which is refused if it is out of range.
            let name = input.word(Item::nth("name", place, count))?.text().to_string();
            let score = input.word(Item::nth("score", place, count))?.number(SCORES)?;
            if score > winner.score {
                (winner.name, winner.score) = (name, score);
            }
        }
        Ok(winner)
    }
}

/// The answer, and what is needed to explain it.
pub struct Winner {
    contest: String,
    name: String,
    score: i64,
}

/// What the judge gets.
impl Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.contest, self.name)
    }
}

/// What `--explain` prints.
impl Answer for Winner {
    fn explain(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{} is the first to score {}, and nobody scores more.", self.name, self.score)
    }
}
