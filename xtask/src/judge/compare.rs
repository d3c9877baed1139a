//! Compares outputs word by word, as text: a long number is never rounded.

use crate::files::text::BYTE_ORDER_MARK;

/// Bytes kept on each side of a difference.
pub const CONTEXT: usize = 12;

/// The first word that differs.
#[derive(Debug, PartialEq)]
pub struct Difference {
    /// Counted from 1.
    pub word: usize,
    /// How many bytes the two words start with alike.
    pub alike: usize,
    /// The words from [`CONTEXT`] bytes before they differ, or none at the end of the output.
    pub expected: Option<Vec<u8>>,
    pub got: Option<Vec<u8>>,
}

fn words(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// With a `tolerance`, finite numbers may differ by that much, absolutely or relatively.
pub fn difference(expected: &[u8], got: &[u8], tolerance: Option<f64>) -> Option<Difference> {
    let got = got.strip_prefix(BYTE_ORDER_MARK).unwrap_or(got);
    let (mut expected, mut got) = (words(expected), words(got));
    let pairs = (1..).map(|word| (word, expected.next(), got.next()));
    let mut pairs = pairs.take_while(|(_, expected, got)| expected.or(*got).is_some());
    let (word, expected, got) = pairs.find(|&(_, expected, got)| {
        expected != got && is_near(expected, got, tolerance) != Some(true)
    })?;

    let bytes = expected.unwrap_or_default().iter().zip(got.unwrap_or_default());
    let alike = bytes.take_while(|(a, b)| a == b).count();
    let cut =
        |word: &[u8]| word.iter().skip(alike.saturating_sub(CONTEXT)).take(100).copied().collect();
    Some(Difference { word, alike, expected: expected.map(cut), got: got.map(cut) })
}

fn is_near(expected: Option<&[u8]>, got: Option<&[u8]>, tolerance: Option<f64>) -> Option<bool> {
    let number = |word| str::from_utf8(word).ok()?.parse().ok().filter(|n: &f64| n.is_finite());
    let (tolerance, expected, got) = (tolerance?, number(expected?)?, number(got?)?);
    // Decimals are rounded as they are read, which must not push a pair over the edge.
    Some((expected - got).abs() <= (tolerance + 2.0 * f64::EPSILON) * expected.abs().max(1.0))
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
        difference(expected.as_bytes(), got.as_bytes(), tolerance).map(|difference| difference.word)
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
