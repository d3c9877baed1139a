//! Compares outputs word by word, as text: a long number is never rounded.

use crate::report::terminal::printable;

/// Characters shown on each side of a difference.
const CONTEXT: usize = 12;

pub fn words(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    let output = output.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(output);
    output.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Describes the first difference, if there is one.
pub fn difference(expected: &[u8], got: &[u8]) -> Option<String> {
    let (mut expected, mut got) = (words(expected), words(got));
    let pairs = (1..).map(|place: usize| (place, expected.next(), got.next()));
    let mut pairs = pairs.take_while(|(_, expected, got)| expected.or(*got).is_some());
    let (place, expected, got) = pairs.find(|(_, expected, got)| expected != got)?;

    let same = expected.unwrap_or_default().iter().zip(got.unwrap_or_default());
    let same = same.take_while(|(a, b)| a == b).count();
    let start = same.saturating_sub(CONTEXT);
    let show = |word: Option<&[u8]>| match word {
        Some(word) => {
            format!(
                "`{}{}`",
                if start > 0 { "…" } else { "" },
                printable(&word[start..], 2 * CONTEXT)
            )
        }
        None => "the end of the output".to_string(),
    };
    let word = if place > 1 { format!(" at word {place}") } else { String::new() };
    let character =
        if start > 0 { format!(" (character {} differs)", same + 1) } else { String::new() };
    Some(format!("expected {}{word}, got {}{character}", show(expected), show(got)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn forgives_only_spacing_and_a_byte_order_mark() {
        for (expected, got, difference) in [
            ("1 2\n", "\u{FEFF} 1\r\n\t2", None),
            ("12", "1 2", Some("expected `12`, got `1`")),
            ("7", "07", Some("expected `7`, got `07`")),
            ("7", "7.0", Some("expected `7`, got `7.0`")),
            ("7", "7\0", Some(r"expected `7`, got `7\0`")),
            ("7", "", Some("expected `7`, got the end of the output")),
            ("7", "7 7", Some("expected the end of the output at word 2, got `7`")),
            (
                "123456789012345678901",
                "123456789012345678902",
                Some("expected `…9012345678901`, got `…9012345678902` (character 21 differs)"),
            ),
        ] {
            assert_eq!(
                super::difference(expected.as_bytes(), got.as_bytes()).as_deref(),
                difference
            );
        }
    }
}
