//! The one way to cut a name into words, for pupils, problems and tests alike.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Stands before each number in a word's key, so that two numbers never join.
pub const NUMBER: char = '#';

pub struct Word {
    /// The same whatever its letter case and Unicode form.
    pub key: String,
    pub place: Range<usize>,
}

impl Word {
    /// How many digits it has, if it is a number.
    pub fn digits(&self) -> Option<usize> {
        let digits = self.key.strip_prefix(NUMBER)?;
        digits.chars().all(char::is_numeric).then(|| digits.chars().count())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Digits,
    Latin,
    /// Such as Greek and Cyrillic, which take digits into a word as Latin does.
    OtherAlphabet,
    Uncased,
}

/// The runs of letters and digits in one script. A copy's `(2)` is none.
pub fn words(text: &str) -> Vec<Word> {
    let mut places: Vec<Range<usize>> = Vec::new();
    let mut last = Script::Digits;
    for (start, letter) in text.char_indices() {
        let is_mark = !letter.is_ascii() && is_combining_mark(letter);
        if !is_mark && !letter.is_alphanumeric() {
            continue;
        }
        let script = if is_mark { last } else { script_of(letter) };
        let pair = [last, script];
        let goes_on =
            last == script || pair.contains(&Script::Digits) && !pair.contains(&Script::Uncased);
        let end = start + letter.len_utf8();
        match places.last_mut() {
            Some(place) if place.end == start && goes_on => place.end = end,
            _ => places.push(start..end),
        }
        last = script;
    }
    places.retain(|place| {
        let is_in_brackets =
            text[..place.start].ends_with('(') && text[place.end..].starts_with(')');
        !is_in_brackets || text[place.clone()].parse::<u8>().is_err()
    });
    places.into_iter().map(|place| Word { key: key_of_word(&text[place.clone()]), place }).collect()
}

fn script_of(letter: char) -> Script {
    match letter {
        _ if letter.is_ascii_digit() => Script::Digits,
        ..'\u{370}' | '\u{1E00}'..'\u{1F00}' => Script::Latin,
        _ if letter.is_lowercase() || letter.is_uppercase() => Script::OtherAlphabet,
        _ => Script::Uncased,
    }
}

/// Each accent follows its letter, as macOS writes it.
fn key_of_word(word: &str) -> String {
    let mut key = String::new();
    for letter in word.to_lowercase().nfd() {
        if letter.is_numeric() && !key.ends_with(char::is_numeric) {
            key.push(NUMBER);
        }
        match letter {
            // Older Romanian keyboards give a cedilla for a comma below.
            '\u{327}' => key.push('\u{326}'),
            // Unicode does not take these apart.
            'ł' => key += "l\u{335}",
            'đ' => key += "d\u{335}",
            'ø' => key += "o\u{335}",
            'ı' => key += "i\u{335}",
            'ß' => key += "ss",
            _ => key.push(letter),
        }
    }
    key
}

/// These words, run together.
pub fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.key.as_str()).collect()
}

/// `Pixel Digits`, `pixel_digits` and `pixeldigits` have one key.
pub fn key(text: &str) -> String {
    joined(&words(text))
}

/// Only the accents of alphabets count. In other scripts such marks are vowels.
fn is_accent(letter: char) -> bool {
    matches!(letter, '\u{300}'..='\u{36F}')
}

/// What all keys share that [`is_loosely`] could take for each other.
pub fn sorted_letters(key: &str) -> Vec<char> {
    let mut letters = Vec::from_iter(key.chars().filter(|&letter| !is_accent(letter)));
    letters.sort_unstable();
    letters
}

/// Whether `key` is all of `words` in some order. Accents may be missing on one side, but not differ.
pub fn is_loosely(key: &str, words: &[&str]) -> bool {
    for (index, word) in words.iter().enumerate() {
        if !words[..index].contains(word)
            && let Some(rest) = after_word(key, word)
            && is_loosely(rest, &[&words[..index], &words[index + 1..]].concat())
        {
            return true;
        }
    }
    key.is_empty() && words.is_empty()
}

fn after_word<'a>(mut key: &'a str, mut word: &str) -> Option<&'a str> {
    fn accents_and_rest(text: &str) -> (&str, &str) {
        text.split_at(text.len() - text.trim_start_matches(is_accent).len())
    }
    while let Some(letter) = word.chars().next() {
        let (in_key, rest_of_key) = accents_and_rest(key.strip_prefix(letter)?);
        let (in_word, rest_of_word) = accents_and_rest(&word[letter.len_utf8()..]);
        if in_key != in_word && !in_key.is_empty() && !in_word.is_empty() {
            return None;
        }
        key = rest_of_key;
        word = rest_of_word;
    }
    Some(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_end_at_separators_and_at_a_change_of_script() {
        for (text, expected) in [
            ("apop2_Sum (2)", "apop2|Sum"),
            ("2024001王明sum", "2024001|王明|sum"),
            ("Иван2sum-प्रिया", "Иван2sum|प्रिया"),
            ("Иванsum (2024)", "Иван|sum|2024"),
        ] {
            assert_eq!(
                Vec::from_iter(words(text).into_iter().map(|word| &text[word.place])).join("|"),
                expected
            );
        }
        assert_eq!(key("Ştefan RUS 7"), key("s\u{326}tefanrus7"));
        assert_ne!(key("pc1_12"), key("pc11_2"));
    }

    #[test]
    fn an_accent_may_be_missing_but_not_another() {
        let listed = [key("Văn"), key("Hùng")];
        let fits = |text| is_loosely(&key(text), &[&listed[0], &listed[1]]);
        assert_eq!(
            ["hungvan", "Hùng Van", "Văn Hưng", "Văn"].map(fits),
            [true, true, false, false]
        );
    }
}
