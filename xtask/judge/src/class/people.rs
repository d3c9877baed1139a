//! Proposes people's names from those of files, where there is no class list.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::names::Problems;
use crate::rules::words::words;

/// A pupil's name as it stands in a file's, with spaces for `_` and without marks of a copy or of a
/// version. There is none if nothing else is left.
pub fn tidied(name: &str) -> Option<String> {
    static MARKS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\(\d*\)|[ -][vV]\d+\b").expect("a valid pattern"));
    let spaced = name.replace('_', " ");
    let unmarked = MARKS.replace_all(&spaced, " ");
    let name = Vec::from_iter(trimmed(&unmarked).split(' ').filter(|word| !word.is_empty()));
    Some(name.join(" ")).filter(|name| name.contains(char::is_alphanumeric))
}

fn trimmed(text: &str) -> &str {
    text.trim_matches([' ', '_', '-', '.', ','])
}

/// What is left of `name` when the problem's name at `place` is taken out.
pub fn around(name: &str, place: &Range<usize>) -> Option<String> {
    tidied(&format!("{} {}", trimmed(&name[..place.start]), trimmed(&name[place.end..])))
}

/// The part of a file's or a folder's name that could be a person's: all but the first name of a
/// problem, unless only such words are left as anyone calls a program or a version.
pub fn personal_part(name: &str, problems: &Problems) -> Option<String> {
    const COMMON: &str =
        " v ver version try old new final copy backup main src sol solution untitled";
    let rest = match problems.occurrences(name).first() {
        Some(found) => around(name, &found.place),
        None => tidied(name),
    };
    let is_common = |key: &str| {
        COMMON
            .split(' ')
            .any(|word| word == key.trim_end_matches(|letter: char| !letter.is_alphabetic()))
    };
    rest.filter(|rest| !words(rest).iter().all(|word| is_common(&word.key)))
}
