//! Compares outputs word by word, as text: a long number is never rounded.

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
    /// Where a line starts, and whether it is indented. Blank lines do not count.
    Layout,
    /// All but the blanks at the end of a line, and the lines after the last word.
    Exact,
    Everything,
}

/// Those that a user can name.
const SPACINGS: [(&str, Spacing); 3] =
    [("words", Spacing::Nothing), ("lines", Spacing::Lines), ("exact", Spacing::Exact)];

impl Spacing {
    pub fn named(name: &str) -> Result<Self> {
        let found = SPACINGS.iter().find(|row| row.0 == name);
        Ok(found.with_context(|| format!("`{name}` is none of words, lines and exact"))?.1)
    }

    pub fn name(self) -> Option<&'static str> {
        Some(SPACINGS.iter().find(|row| row.1 == self)?.0)
    }
}

/// The first word that differs.
#[derive(Clone, Debug, PartialEq)]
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

/// What C's `isspace` takes for a blank, as other judges do.
static IS_BLANK: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = matches!(byte as u8, b' ' | b'\t'..=b'\r');
        byte += 1;
    }
    table
};

/// Goes through a text word by word.
///
/// `cargo xtask` runs the judge unoptimised, where an iterator costs ten times as much as an index.
/// So the loops that touch every byte use indices.
struct Cursor<'a> {
    text: &'a [u8],
    /// Where the blanks before the current word start, and then the word itself.
    gap_start: usize,
    start: usize,
    /// The word is empty at the end of the text.
    end: usize,
    /// How many of those blanks end a line.
    line_ends: usize,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a [u8], offset: usize) -> Self {
        Self { text, gap_start: offset, start: offset, end: offset, line_ends: 0 }
    }

    /// Moves to the start of the next word.
    fn skip_gap(&mut self) {
        let text = self.text;
        let mut at = self.end;
        self.gap_start = at;
        self.line_ends = 0;
        while at < text.len() && IS_BLANK[text[at] as usize] {
            self.line_ends += (text[at] == b'\n') as usize;
            at += 1;
        }
        self.start = at;
    }

    /// Finds the end of the word, which has at least `length` bytes.
    fn finish_word(&mut self, length: usize) {
        let text = self.text;
        let mut at = self.start + length;
        while at < text.len() && !IS_BLANK[text[at] as usize] {
            at += 1;
        }
        self.end = at;
    }

    /// How many bytes the two words start with alike.
    fn alike(&self, other: &Self) -> usize {
        let own = self.text;
        let others = other.text;
        let mut at = self.start;
        let mut other_at = other.start;
        while at < own.len()
            && other_at < others.len()
            && own[at] == others[other_at]
            && !IS_BLANK[own[at] as usize]
        {
            at += 1;
            other_at += 1;
        }
        at - self.start
    }

    fn word(&self) -> &'a [u8] {
        &self.text[self.start..self.end]
    }

    fn gap(&self) -> &'a [u8] {
        &self.text[self.gap_start..self.start]
    }

    /// How many lines end before the word. A CR alone ends one on old systems.
    fn lines_ended(&self) -> usize {
        match self.line_ends {
            0 => memchr::memchr_iter(b'\r', self.gap()).count(),
            line_ends => line_ends,
        }
    }

    /// The blanks before the word that are on its own line.
    fn indentation(&self) -> &'a [u8] {
        let gap = self.gap();
        &gap[memchr::memrchr2(b'\n', b'\r', gap).map_or(0, |line_end| line_end + 1)..]
    }

    /// Whether blanks stand right before the word on its line.
    fn follows_blanks(&self) -> bool {
        self.start > self.gap_start && self.text[self.start - 1] != b'\n'
    }
}

impl Words {
    pub const PLAIN: Self =
        Self { absolute: None, relative: None, ignores_case: false, spacing: Spacing::Nothing };

    pub fn difference(&self, expected: &[u8], got: &[u8]) -> Option<Difference> {
        let ends_count = self.spacing == Spacing::Everything;
        if expected == got || !ends_count && expected.trim_ascii_end() == got.trim_ascii_end() {
            return None;
        }
        let mark = if got.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut expected = Cursor::new(expected, 0);
        let mut got = Cursor::new(got, mark);
        let mut number = 0;
        loop {
            number += 1;
            expected.skip_gap();
            got.skip_gap();
            let alike = expected.alike(&got);
            expected.finish_word(alike);
            got.finish_word(alike);
            let is_same = expected.start + alike == expected.end && got.start + alike == got.end;
            if !is_same && !self.forgives(expected.word(), got.word()) {
                return Some(Difference::new(number, &expected, &got));
            }
            let is_end = expected.start == expected.end;
            let gaps_match = match self.spacing {
                Spacing::Nothing => true,
                _ if expected.gap() == got.gap() => true,
                Spacing::Lines => is_end || expected.lines_ended() == got.lines_ended(),
                Spacing::Exact => {
                    is_end
                        || expected.lines_ended() == got.lines_ended()
                            && expected.indentation() == got.indentation()
                }
                Spacing::Layout => {
                    is_end
                        || (number == 1 || (expected.line_ends > 0) == (got.line_ends > 0))
                            && expected.follows_blanks() == got.follows_blanks()
                }
                Spacing::Everything => false,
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

    pub fn has_tolerance(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    /// Whether two words that differ still count as the same.
    fn forgives(&self, expected: &[u8], got: &[u8]) -> bool {
        self.ignores_case && expected.eq_ignore_ascii_case(got) || self.is_near(expected, got)
    }

    fn is_near(&self, expected: &[u8], got: &[u8]) -> bool {
        if !self.has_tolerance() {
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

fn tolerance(error: f64) -> Result<f64> {
    ensure!(error.is_finite() && error >= 0.0, "a tolerance must be a number from 0 up");
    Ok(error)
}

fn finite_number(word: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(word).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

impl Difference {
    fn new(word: usize, expected: &Cursor, got: &Cursor) -> Self {
        let alike = expected.alike(got);
        let cut = |word: &[u8]| {
            let kept = word.iter().skip(alike.saturating_sub(CONTEXT)).take(8 * CONTEXT + 4);
            (!word.is_empty()).then(|| kept.copied().collect())
        };
        Self {
            word,
            alike,
            offsets: [expected.start + alike, got.start + alike],
            is_in_spacing: false,
            expected: cut(expected.word()),
            got: cut(got.word()),
        }
    }
}

/// Whether `diff -bBE`, which Kilonova compares with, would pass two outputs of the same words.
pub fn is_spaced_alike(expected: &[u8], got: &[u8]) -> bool {
    let by_layout = Words { spacing: Spacing::Layout, ..Words::default() };
    !got.starts_with(BYTE_ORDER_MARK) && by_layout.difference(expected, got).is_none()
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
        assert_eq!(differing_word("1 2\n", "\u{FEFF} 1\r\n\t\x0B2", None), None);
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
            ("\n1 2\n3", true),
            ("1 2\n 3", false),
            ("\u{FEFF}1 2\n3\n", false),
        ] {
            assert_eq!(is_spaced_alike(b"1 2\n3\n", got.as_bytes()), is_alike, "{got:?}");
        }
    }
}
