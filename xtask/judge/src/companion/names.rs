//! The names that a problem's title gives to its files.

use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::files;

const MOST_LETTERS: usize = 40;
/// Files and folders of these names have a meaning of their own.
const RESERVED: [&str; 4] = ["tests", "test", "template", "judge"];

/// The names to try in turn, without end: its label, its whole title, and that with a number.
pub fn candidates(title: &str) -> impl Iterator<Item = String> {
    let letters = title.nfc().filter(|letter| letter.is_alphanumeric());
    let mut whole = String::from_iter(letters.take(MOST_LETTERS));
    if whole.is_empty() {
        whole = "problem".into();
    }
    let first = label(title).map(String::from).into_iter().chain([whole.clone()]);
    let numbered = (2..).map(move |number| format!("{whole}{number}"));
    first
        .chain(numbered)
        .filter(|name| !RESERVED.contains(&&*name.to_lowercase()) && files::storable(name) == *name)
}

fn label(title: &str) -> Option<&str> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([A-Z]{1,2}\d{0,2}|[a-z]\d{0,2}|Ex)(?:[.:] | - |：)")
            .expect("a valid pattern")
    });
    Some(LABEL.captures(title.trim_start())?.get(1)?.as_str())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_comes_first_and_then_the_titles_letters() {
        for (title, names) in [
            ("G. Castle Defense", "G GCastleDefense GCastleDefense2"),
            ("C - Grid 2", "C CGrid2 CGrid22"),
            ("B2: 硕鼠", "B2 B2硕鼠 B2硕鼠2"),
            ("A + B", "AB AB2 AB3"),
            ("#17. Suma\u{306}", "17Sumă 17Sumă2 17Sumă3"),
            ("../..", "problem problem2 problem3"),
            ("Tests", "Tests2 Tests3 Tests4"),
        ] {
            assert_eq!(Vec::from_iter(super::candidates(title).take(3)).join(" "), names);
        }
        assert_eq!(super::candidates(&"ă".repeat(99)).next(), Some("ă".repeat(40)));
    }
}
