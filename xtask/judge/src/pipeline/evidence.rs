//! What is kept of the one failure that is explained.

use tempfile::TempPath;

use crate::process::MB;

/// The most bytes that are saved of a pupil's output, and of any that passes the output limit.
pub const MOST_SAVED: u64 = MB;
/// The most bytes of a text that is shown.
pub(super) const SMALL: usize = 500;
/// How many bytes are kept of a line before a difference, and from there on.
const BEFORE: usize = 24;
const AFTER: usize = 30;

pub struct Evidence {
    /// An index into the task's cases.
    pub case: usize,
    pub input: Start,
    pub answer: Option<Start>,
    /// An interactive solution has none.
    pub output: Option<Start>,
    /// The line that differs, as expected and as got, if either text has several.
    pub lines: Option<[Line; 2]>,
    /// The output, to be saved.
    pub output_file: Option<TempPath>,
    /// If its output is blank or missing, the files that it made.
    pub files_made_in_silence: Option<Vec<String>>,
    /// The end of standard error.
    pub stderr: String,
    pub stderr_file: Option<TempPath>,
    pub dialogue: Option<Recording>,
    pub hints: Vec<Hint>,
}

/// What a solution and an interactor said to each other.
pub struct Recording {
    pub file: TempPath,
    pub end: String,
}

/// As much of a text as is shown.
#[derive(Clone, Default)]
pub struct Start {
    pub text: String,
    pub is_whole: bool,
}

impl Start {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let is_whole = bytes.len() <= SMALL;
        let mut text = String::from_utf8_lossy(&bytes[..bytes.len().min(SMALL)]).into_owned();
        // A cut through a letter leaves a replacement character, which was never in the text.
        if !is_whole && text.ends_with(char::REPLACEMENT_CHARACTER) {
            text.pop();
        }
        Self { text, is_whole }
    }

    pub fn is_blank(&self) -> bool {
        self.is_whole && self.text.trim().is_empty()
    }
}

#[derive(Debug, PartialEq)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// It is cut around the difference, and is none after the last line.
    pub text: Option<String>,
}

impl Line {
    pub(super) fn around(offset: usize, text: &[u8]) -> Self {
        let number_at = |offset: usize| 1 + memchr::memchr_iter(b'\n', &text[..offset]).count();
        let end_of_words = text.trim_ascii_end().len();
        if offset > end_of_words || end_of_words == 0 {
            let number = if end_of_words == 0 { 1 } else { number_at(end_of_words) + 1 };
            return Self { number, text: None };
        }
        let start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |line_end| line_end + 1);
        let end =
            memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |length| offset + length);
        let shown = start.max(offset.saturating_sub(BEFORE))..end.min(offset + AFTER);
        let [left, right] =
            [shown.start > start, shown.end < end].map(|is_cut| if is_cut { "…" } else { "" });
        // A cut through a letter leaves a replacement character, which was never in the text.
        let words = String::from_utf8_lossy(&text[shown]);
        let words = words.trim_end_matches('\r').trim_matches(char::REPLACEMENT_CHARACTER);
        Self { number: number_at(offset), text: Some(format!("{left}{words}{right}")) }
    }
}

pub enum Hint {
    /// The output would pass with `--ignore-case`, or with this tolerance.
    IgnoreCase,
    Tolerance(f64),
    /// There is a tolerance, and a number is right as far as it is printed.
    MoreDigits,
    LookAlike {
        text: &'static str,
        line: usize,
        character: &'static str,
    },
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_around_the_difference() {
        let long = format!("a\n{}x{}\n", "1".repeat(30), "2".repeat(40));
        let cut = format!("…{}x{}…", "1".repeat(24), "2".repeat(29));
        for (text, offset, number, shown) in [
            ("a\r\nb c\r\nd", 5, 2, Some("b c")),
            ("a\n12", 4, 2, Some("12")),
            ("a\nb\n\n\n", 6, 3, None),
            (" \n", 2, 1, None),
            (&long, 32, 2, Some(&*cut)),
        ] {
            assert_eq!(
                Line::around(offset, text.as_bytes()),
                Line { number, text: shown.map(Into::into) }
            );
        }
    }
}
