//! Compares outputs word by word, as text: a long number is never rounded.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Bytes kept on each side of a difference.
pub const CONTEXT: usize = 12;

/// How words are compared. By default they must be the same, however they are spaced.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Words {
    /// A finite number may be off by either of these.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    /// Of ASCII letters.
    pub ignores_case: bool,
    pub spacing: Spacing,
}

/// What must be alike in the blanks between the words.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Spacing {
    #[default]
    Nothing,
    /// The number of line ends, except after the last word.
    Lines,
    Everything,
}

/// The first word that differs.
#[derive(Debug, PartialEq)]
pub struct Difference {
    /// Counted from 1.
    pub word: usize,
    /// The words match, but the blanks before them do not.
    pub is_in_spacing: bool,
    /// How many bytes the two words start with alike.
    pub alike: usize,
    /// The offsets of the first bytes that differ, in the answer and in the output.
    pub offsets: [usize; 2],
    /// The words from [`CONTEXT`] bytes before they differ, or none at the end of the output.
    pub expected: Option<Vec<u8>>,
    pub got: Option<Vec<u8>>,
}

/// Goes through a text word by word.
struct Cursor<'a> {
    text: &'a [u8],
    /// The current word, which is empty at the end of the text.
    word: Range<usize>,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self { text, word: 0..0 }
    }

    /// Moves to the next word, and gives the blanks before it.
    fn advance(&mut self) -> &'a [u8] {
        let rest = &self.text[self.word.end..];
        let trimmed = rest.trim_ascii_start();
        let start = self.text.len() - trimmed.len();
        let length = trimmed.iter().position(u8::is_ascii_whitespace).unwrap_or(trimmed.len());
        self.word = start..start + length;
        &rest[..rest.len() - trimmed.len()]
    }

    fn word(&self) -> &'a [u8] {
        &self.text[self.word.clone()]
    }
}

impl Words {
    pub fn difference(&self, expected: &[u8], got: &[u8]) -> Option<Difference> {
        if expected == got {
            return None;
        }
        let mut expected = Cursor::new(expected);
        let mut got = Cursor::new(got);
        if got.text.starts_with(BYTE_ORDER_MARK) {
            got.word.end = BYTE_ORDER_MARK.len();
        }
        let mut number = 0;
        loop {
            number += 1;
            let expected_gap = expected.advance();
            let got_gap = got.advance();
            if !self.matches(expected.word(), got.word()) {
                return Some(Difference::new(number, &expected, &got));
            }
            let is_end = expected.word().is_empty();
            let gaps_match = match self.spacing {
                Spacing::Nothing => true,
                Spacing::Lines => is_end || line_ends(expected_gap) == line_ends(got_gap),
                Spacing::Everything => expected_gap == got_gap,
            };
            if !gaps_match {
                return Some(Difference {
                    is_in_spacing: true,
                    ..Difference::new(number, &expected, &got)
                });
            }
            if is_end {
                return None;
            }
        }
    }

    /// The same, as the flags of Kattis's default validator change it.
    pub fn with_kattis_flags(mut self, flags: &[String]) -> Result<Self> {
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut error = || {
                let number = flags.next().and_then(|word| finite_number(word.as_bytes()));
                tolerance(number.with_context(|| format!("`{flag}` needs a number"))?)
            };
            match flag.as_str() {
                "case_sensitive" => self.ignores_case = false,
                "space_change_sensitive" => self.spacing = Spacing::Everything,
                "float_absolute_tolerance" => self.absolute = Some(error()?),
                "float_relative_tolerance" => self.relative = Some(error()?),
                "float_tolerance" => {
                    self.absolute = Some(error()?);
                    self.relative = self.absolute;
                }
                _ => bail!("the default validator has no flag `{flag}`"),
            }
        }
        Ok(self)
    }

    fn matches(&self, expected: &[u8], got: &[u8]) -> bool {
        expected == got
            || self.ignores_case && expected.eq_ignore_ascii_case(got)
            || self.is_near(expected, got)
    }

    fn is_near(&self, expected: &[u8], got: &[u8]) -> bool {
        if self.absolute.is_none() && self.relative.is_none() {
            return false;
        }
        let (Some(expected), Some(got)) = (finite_number(expected), finite_number(got)) else {
            return false;
        };
        let size = expected.abs();
        let allowed = self.absolute.unwrap_or(0.0).max(self.relative.unwrap_or(0.0) * size);
        // Decimals are rounded as they are read, which must not push a pair over the edge.
        (expected - got).abs() <= allowed + 2.0 * f64::EPSILON * size
    }
}

pub fn tolerance(error: f64) -> Result<f64> {
    ensure!(error.is_finite() && error >= 0.0, "a tolerance must be a number from 0 up");
    Ok(error)
}

fn line_ends(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'\n').count()
}

fn finite_number(word: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(word).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

impl Difference {
    fn new(word: usize, expected: &Cursor, got: &Cursor) -> Self {
        let alike = expected.word().iter().zip(got.word()).take_while(|(a, b)| a == b).count();
        let cut = |word: &[u8]| {
            let kept = word.iter().skip(alike.saturating_sub(CONTEXT)).take(8 * CONTEXT + 4);
            (!word.is_empty()).then(|| kept.copied().collect())
        };
        Self {
            word,
            alike,
            offsets: [expected.word.start + alike, got.word.start + alike],
            is_in_spacing: false,
            expected: cut(expected.word()),
            got: cut(got.word()),
        }
    }
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Whether `diff -bBE`, which Kilonova compares with, would pass two outputs of the same words.
pub fn is_spaced_alike(expected: &[u8], got: &[u8]) -> bool {
    /// For each line that is not blank, whether it is indented, and its number of words.
    fn shape(output: &[u8]) -> impl Iterator<Item = (bool, usize)> {
        let lines = output.split(|&byte| byte == b'\n').filter(|line| words(line).next().is_some());
        lines.map(|line| (line[0].is_ascii_whitespace(), words(line).count()))
    }
    expected == got || !got.starts_with(BYTE_ORDER_MARK) && shape(expected).eq(shape(got))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differing_word(expected: &str, got: &str, tolerance: Option<f64>) -> Option<usize> {
        let words = Words { absolute: tolerance, relative: tolerance, ..Words::default() };
        words.difference(expected.as_bytes(), got.as_bytes()).map(|difference| difference.word)
    }

    #[test]
    fn forgives_only_spacing_and_a_byte_order_mark() {
        assert_eq!(differing_word("1 2\n", "\u{FEFF} 1\r\n\t2", None), None);
        for (expected, got, word) in [
            ("12", "1 2", 1),
            ("7", "07", 1),
            ("7", "7.0", 1),
            ("7", "7\0", 1),
            ("7", "", 1),
            ("7", "7 7", 2),
        ] {
            assert_eq!(differing_word(expected, got, None), Some(word), "{expected} {got}");
        }
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_only_for_finite_numbers() {
        for (expected, got, matches) in [
            ("0.1", "0.100001", true),
            ("0.1", "0.1000011", false),
            ("-0.5", "-5.00001e-1", true),
            ("1e9", "1000001000", true),
            ("-1e9", "-1000001001", false),
            ("0", "-0.000", true),
            ("1", "nan", false),
            ("inf", "INF", false),
            ("1e999", "1e998", false),
            ("YES", "YES", true),
            ("YES", "yes", false),
            ("1", "", false),
        ] {
            assert_eq!(
                differing_word(expected, got, Some(1e-6)).is_none(),
                matches,
                "{expected} {got}"
            );
        }
    }

    #[test]
    fn kattis_flags_change_what_is_forgiven() {
        for (flags, expected, got, matches) in [
            ("", "YES NaN", "yes\nnan", true),
            ("", "YES", "YET", false),
            ("case_sensitive", "YES", "yes", false),
            ("space_change_sensitive", "A 1\n", "a 1\n", true),
            ("space_change_sensitive", "a 1\n", "a  1\n", false),
            ("space_change_sensitive", "a 1\n", "a 1", false),
            ("float_absolute_tolerance 0.1", "0 100", "0.1 100.1", true),
            ("float_absolute_tolerance 0.1", "100", "101", false),
            ("float_relative_tolerance 0.1", "100", "110", true),
            ("float_relative_tolerance 0.1", "0.1", "0.15", false),
            ("float_tolerance 0.1", "0.1 100", "0.15 110", true),
        ] {
            let flags: Vec<String> = flags.split_whitespace().map(String::from).collect();
            let words = Words { ignores_case: true, ..Words::default() };
            let found = words
                .with_kattis_flags(&flags)
                .unwrap()
                .difference(expected.as_bytes(), got.as_bytes());
            assert_eq!(found.is_none(), matches, "{flags:?}: {expected} {got}");
        }
        for flag in ["float_tolerance", "fast"] {
            assert!(Words::default().with_kattis_flags(&[flag.into()]).is_err());
        }
    }

    #[test]
    fn cms_compares_line_by_line() {
        let words = Words { spacing: Spacing::Lines, ..Words::default() };
        for (got, matches) in [
            (" 1  2 \r\n3\n\n\n", true),
            ("1 2 3\n", false),
            ("\n1 2\n3", false),
            ("1 2\n\n3", false),
        ] {
            let found = words.difference(b"1 2\n3\n", got.as_bytes());
            assert_eq!(
                found.map(|found| found.is_in_spacing),
                (!matches).then_some(true),
                "{got:?}"
            );
        }
    }

    #[test]
    fn knows_the_spacing_that_kilonova_refuses() {
        for (got, is_alike) in [
            ("1 2\n3\n", true),
            ("1\t 2 \r\n\r\n3", true),
            (" 1 2\n3\n", false),
            ("1\n2 3\n", false),
            ("\u{FEFF}1 2\n3\n", false),
        ] {
            assert_eq!(is_spaced_alike(b"1 2\n3\n", got.as_bytes()), is_alike, "{got:?}");
        }
    }
}
