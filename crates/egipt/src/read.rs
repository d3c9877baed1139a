//! Reads the texts and the year, and refuses what has no single answer.

use io_util::{quote, Item, Position, Reader, Result, Token};

use crate::sum::Sum;
use crate::{LONGEST_TEXT, MARKS, TEXTS, YEARS};

/// How editors and word processors write the statement's spaces and marks.
const OTHER_FORMS: &str = "\t\u{A0}“”„«»–—…";

/// The texts on the walls, added up as they are read.
#[derive(Debug)]
pub(crate) struct Walls {
    pub(crate) sum: Sum,
    /// How many texts were not blank.
    pub(crate) found: usize,
    /// As many of them as the statement allows, one on each line, for `--explain`.
    pub(crate) texts: String,
}

/// The walls, the year, and where the year stands.
pub(crate) fn walls_and_year(input: &mut Reader) -> Result<(Walls, u32, Position)> {
    let first = input.line("the count")?;
    let (count, count_line) = (first.count()?, first.at.line);
    input.check_limits("the count", count, TEXTS);

    // Growing the string would take as long as the arithmetic.
    let texts = String::with_capacity(16 << 10);
    let mut walls = Walls { sum: Sum::default(), found: 0, texts };
    let the_year = Item::from("the year");
    let (year, at) = loop {
        let is_text_due = walls.found < count;
        let item = if is_text_due { Item::nth("text", walls.found + 1, count) } else { the_year };
        let line = input.line(item)?;
        if line.bytes.iter().all(u8::is_ascii_digit) {
            break (Token { item: the_year, ..line }.number(0..=u32::MAX)?, line.at);
        }
        if !is_text_due {
            let rule = format!("it must be only digits, as the count of texts is {count}");
            return Err(line.error(rule));
        }
        let (text, unlisted) = (line.text(), unlisted_mark(line)?);
        let length = text.chars().count();
        walls.add(text);
        input.check_limits("a text's length", length, 1..=LONGEST_TEXT);
        if let Some((at, mark)) = unlisted {
            input.warn("mark", at, format_args!("found `{mark}`, which is not a listed mark"));
        }
    };

    // A blank line may be a text of spaces, which adds 0, or no text at all.
    let lines = at.line - count_line - 1;
    if lines < count {
        return Err(at.error(format!("expected {count} texts before the year, found {lines}")));
    }
    if lines > count {
        let text = format!("the count is {count}, but with blank lines there are {lines} texts");
        input.warn("blank", at, text);
    }
    input.check_limits("the year", year, YEARS);
    Ok((walls, year, at))
}

impl Walls {
    fn add(&mut self, text: &str) {
        self.sum.add(text);
        self.found += 1;
        if self.found <= *TEXTS.end() {
            self.texts.extend([text, "\n"]);
        }
    }
}

/// Checks a text's characters, and finds the first mark that is not in the statement's list.
fn unlisted_mark(text: Token) -> Result<Option<(Position, char)>> {
    // `&` does not branch, so the usual text is checked many bytes at a time.
    if text.bytes.iter().fold(true, |all, &byte| all & is_listed(byte)) {
        return Ok(None);
    }
    let mut unlisted = None;
    for (column, character) in text.text().chars().enumerate() {
        let at = text.at.right(column);
        if u8::try_from(character).is_ok_and(is_listed) || OTHER_FORMS.contains(character) {
            continue;
        }
        if !character.is_ascii_punctuation() && !"‘’".contains(character) {
            let (found, item) = (quote(&character.to_string()), text.item);
            let rule = "texts use only the lowercase letters a to z";
            return Err(at.error(format!("found {found} in {item}; {rule}")));
        }
        unlisted.get_or_insert((at, character));
    }
    Ok(unlisted)
}

fn is_listed(byte: u8) -> bool {
    MARKS.bytes().fold(byte.is_ascii_lowercase(), |listed, mark| listed | (byte == mark))
}
