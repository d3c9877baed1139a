//! People's names, however they are typed.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

use super::names::{self, Problems};

/// Two names are one if they agree in either of these.
pub const KEYS: [fn(&str) -> String; 2] = [run_together, in_any_order];

/// A word of a name in lower case and without accents, with its place in the text.
pub type Word = (String, Range<usize>);

pub fn words(text: &str) -> Vec<Word> {
    names::words(text).into_iter().map(|place| (plain(&text[place.clone()]), place)).collect()
}

pub fn sorted_words(name: &str) -> Vec<String> {
    let mut sorted = Vec::from_iter(words(name).into_iter().map(|(word, _)| word));
    sorted.sort();
    sorted
}

fn in_any_order(name: &str) -> String {
    sorted_words(name).join(" ")
}

fn run_together(name: &str) -> String {
    words(name).into_iter().map(|(word, _)| word).collect()
}

/// Only the accents of Europe's alphabets go. In other scripts such marks are vowels.
fn plain(word: &str) -> String {
    let mut plain = String::new();
    for letter in word.to_lowercase().nfd() {
        match letter {
            '\u{300}'..='\u{36F}' => {}
            // Unicode does not take these apart.
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ø' => plain.push('o'),
            'ı' => plain.push('i'),
            'ß' => plain.push_str("ss"),
            _ => plain.push(letter),
        }
    }
    plain
}

/// Whether each word of `part` is one of `whole`. Both are sorted.
pub fn is_within(part: &[String], whole: &[String]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|word| rest.any(|other| other == word))
}

/// A browser adds ` (1)` to the name of a second download.
pub fn without_copy_mark(name: &str) -> &str {
    let Some((start, number)) = name.strip_suffix(')').and_then(|name| name.rsplit_once('('))
    else {
        return name;
    };
    if number.parse::<u32>().is_ok() { start.trim_end() } else { name }
}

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
    static COMMON: LazyLock<Regex> = LazyLock::new(|| {
        let words = "|v|ver|version|try|old|new|final|copy|backup|main|src|sol|solution|untitled";
        Regex::new(&format!(r"^({words})\d*$")).expect("a valid pattern")
    });
    let rest = match problems.occurrences(name).first() {
        Some(found) => around(name, &found.place),
        None => tidied(name),
    };
    rest.filter(|rest| !words(rest).iter().all(|(word, _)| COMMON.is_match(word)))
}
