//! A word or a line that has been read, and the name it goes by in messages.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::{self, FromStr};

use super::{quote, Error, Position, Result};

/// A word or a line of the input.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// Its text in UTF-8. Only a raw line can be empty, or have blanks at either end.
    pub bytes: &'a [u8],
    /// Where the text starts.
    pub at: Position,
    /// What it was read as.
    pub item: Item,
}

impl<'a> Token<'a> {
    /// The text as a string.
    pub fn text(&self) -> &'a str {
        // The reader has checked the encoding.
        str::from_utf8(self.bytes).unwrap_or_default()
    }

    /// The whole number that the text spells, which must lie in `range`.
    pub fn number<T: FromStr + PartialOrd + Display>(self, range: RangeInclusive<T>) -> Result<T> {
        match self.text().parse() {
            Ok(number) if range.contains(&number) && !self.text().starts_with('+') => Ok(number),
            _ => {
                let (least, most) = range.into_inner();
                Err(self.error(format_args!("it must be a whole number from {least} to {most}")))
            }
        }
    }

    /// The text as a number of items: at least 1, and below 2³².
    pub fn count(self) -> Result<usize> {
        self.number(1..=u32::MAX as usize)
    }

    /// Refuses the input, naming this item, its text and the `rule` that it breaks.
    #[cold]
    pub fn error(self, rule: impl Display) -> Error {
        self.at.error(format_args!("{} is {}; {rule}", self.item, quote(self.text())))
    }
}

/// What a token is called in messages: a string such as `"the year"`, or [`Item::nth`].
#[derive(Clone, Copy, Debug)]
pub struct Item {
    name: &'static str,
    /// Its place, and the count that it is one of.
    place: Option<(usize, usize)>,
}

impl Item {
    /// One of `count` items, with `place` counted from 1. It displays as `ID 3 of 6`.
    pub fn nth(name: &'static str, place: usize, count: usize) -> Self {
        Self { name, place: Some((place, count)) }
    }

    #[cold]
    pub(super) fn missing(self, at: Position) -> Error {
        let found = match self.place {
            Some((place, _)) => format!(" after {}", place.saturating_sub(1)),
            None => String::new(),
        };
        at.error(format_args!("expected {self}, but the input ends{found}"))
    }
}

impl From<&'static str> for Item {
    fn from(name: &'static str) -> Self {
        Self { name, place: None }
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.place {
            Some((place, count)) => write!(f, "{} {place} of {count}", self.name),
            None => f.write_str(self.name),
        }
    }
}
