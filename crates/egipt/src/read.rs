//! Reads the texts and the year, and refuses what has no single answer.

use io_util::{quote, Item, Position, Reader, Result, Token};

use super::{LONGEST_TEXT, MARKS, TEXTS, YEARS};

/// How editors and word processors write the statement's spaces and marks.
const OTHER_FORMS: &str = "\t\u{A0}“”„«»–—…";
const THE_YEAR: &str = "the year";

/// The texts and then the year, read in order.
pub struct Walls<'a, 'input> {
    input: &'a mut Reader<'input>,
    count: usize,
    count_line: usize,
    /// The year and its place, once the texts have ended.
    year: (u32, Position),
    pub texts: Texts,
}

/// The texts that were not blank.
#[derive(Debug, Default)]
pub struct Texts {
    pub found: usize,
    /// As many as the statement allows, for `--explain`.
    pub first: Vec<String>,
}

impl<'a, 'input> Walls<'a, 'input> {
    pub fn new(input: &'a mut Reader<'input>) -> Result<Self> {
        input.limit_length(64);
        let first = input.line("the count")?;
        let count = first.count()?;
        let at = first.at;
        input.check_limits("the count", count, TEXTS);
        Ok(Self { input, count, count_line: at.line, year: (0, at), texts: Texts::default() })
    }

    /// The next text that is not blank. The first line of only digits is the year, and ends them.
    pub fn next_text(&mut self) -> Result<Option<String>> {
        let found = self.texts.found;
        let count = self.count;
        let item =
            if found < count { Item::nth("text", found + 1, count) } else { THE_YEAR.into() };
        let line = self.input.line(item)?;
        if line.bytes.iter().all(u8::is_ascii_digit) {
            self.year = (Token { item: THE_YEAR.into(), ..line }.number(0..=u32::MAX)?, line.at);
            return Ok(None);
        }
        if found == count {
            let rule = format!("it must be only digits, as the count of texts is {count}");
            return Err(line.error(rule));
        }
        let unlisted = unlisted_mark(line)?;
        let text = line.text().to_string();
        self.texts.found += 1;
        if found < *TEXTS.end() {
            self.texts.first.push(text.clone());
        }
        self.input.check_limits("a text's length", text.chars().count(), 1..=LONGEST_TEXT);
        if let Some((at, mark)) = unlisted {
            self.input.warn("mark", at, format_args!("found `{mark}`, which is not a listed mark"));
        }
        Ok(Some(text))
    }

    /// The year that ended the texts, and where it stands.
    pub fn year(&mut self) -> Result<(u32, Position)> {
        let (year, at) = self.year;
        let count = self.count;
        // A blank line may be a text of spaces, which adds 0, or no text at all.
        let lines = at.line - self.count_line - 1;
        if lines < count {
            return Err(at.error(format!("expected {count} texts before the year, found {lines}")));
        }
        if lines > count {
            let text =
                format!("the count is {count}, but with blank lines there are {lines} texts");
            self.input.warn("blank", at, text);
        }
        self.input.check_limits(THE_YEAR, year, YEARS);
        Ok(self.year)
    }
}

/// Checks a text's characters, and finds the first mark that is not in the statement's list.
fn unlisted_mark(text: Token) -> Result<Option<(Position, char)>> {
    // `&` does not branch, so the usual text is checked many bytes at a time. That saves 6% of a run.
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
            let found = quote(&character.to_string());
            let item = text.item;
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
