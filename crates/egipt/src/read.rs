//! Reads the texts and the year, and refuses what has no single answer.

use io_util::{quote, Item, Position, Reader, Result, Token};

use crate::sum::Sum;
use crate::{password, Password, LONGEST_TEXT, MARKS, TEXTS, YEARS};

/// How editors and word processors write the statement's spaces and marks.
const OTHER_FORMS: &str = "\t\u{A0}“”„«»–—…";

pub(crate) fn solve(input: &mut Reader) -> Result<Password> {
    let first = input.line("the count")?;
    let (count, count_line) = (first.count()?, first.at.line);
    input.check_limits("the count", count, TEXTS);

    let (mut sum, mut texts, mut found) =
        (Sum::default(), String::with_capacity(TEXTS.end() * (LONGEST_TEXT + 1)), 0);
    let (year, at) = loop {
        let item =
            if found < count { Item::nth("text", found + 1, count) } else { "the year".into() };
        let line = input.line(item)?;
        if line.bytes.iter().all(|byte| byte.is_ascii_digit()) {
            break (Token { item: "the year".into(), ..line }.number(0..=u32::MAX)?, line.at);
        }
        if found == count {
            return Err(
                line.error(format!("it must be only digits, as the count of texts is {count}"))
            );
        }
        found += 1;
        sum.add(line.bytes);
        if found <= *TEXTS.end() {
            texts.extend([line.text(), "\n"]);
        }
        let (length, unlisted) = (line.text().chars().count(), unlisted_mark(line)?);
        input.check_limits("a text's length", length, 1..=LONGEST_TEXT);
        if let Some((at, mark)) = unlisted {
            input.warn(
                "mark",
                at,
                format_args!("found `{mark}`, a mark that the statement does not list"),
            );
        }
    };

    // A blank line may be a text of spaces, which adds 0, or no text at all.
    let lines = at.line - count_line - 1;
    if lines < count {
        return Err(at.error(format!("expected {count} texts before the year, found {lines}")));
    }
    if lines > count {
        let text =
            format!("the count is {count}, but with the blank ones {lines} lines precede the year");
        input.warn("blank", at, text);
    }
    input.check_limits("the year", year, YEARS);

    let product = sum.times(year);
    let run = password(&product);
    if run.is_empty() {
        let product = quote(&product);
        return Err(
            at.error(format!("the product {product} has no odd digit, so there is no password"))
        );
    }
    Ok(Password { texts, more_texts: found.saturating_sub(*TEXTS.end()), sum, year, product, run })
}

/// Checks a text's characters, and finds the first mark that is not in the statement's list.
fn unlisted_mark(text: Token) -> Result<Option<(Position, char)>> {
    // `&` and `|` do not branch, so the usual text is checked many bytes at a time.
    let listed =
        |byte: u8| MARKS.bytes().fold(byte.is_ascii_lowercase(), |is, mark| is | (byte == mark));
    if text.bytes.iter().fold(true, |all, &byte| all & listed(byte)) {
        return Ok(None);
    }
    let mut unlisted = None;
    for (column, character) in text.text().chars().enumerate() {
        let at = text.at.right(column);
        if character.is_ascii_lowercase()
            || MARKS.contains(character)
            || OTHER_FORMS.contains(character)
        {
            continue;
        }
        if !character.is_ascii_punctuation() && !"‘’".contains(character) {
            let (found, item) = (quote(&character.to_string()), text.item);
            return Err(at.error(format!(
                "found {found} in {item}; texts use only the lowercase letters a to z"
            )));
        }
        unlisted.get_or_insert((at, character));
    }
    Ok(unlisted)
}
