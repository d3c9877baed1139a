//! How things look. `anstream`'s macros drop the colours unless they print to a willing terminal.

use anstyle::AnsiColor;
use unicode_width::UnicodeWidthStr;

pub use crate::files::{escaped, quoted, revealed};

pub fn good(text: &str) -> String {
    paint(AnsiColor::Green, text)
}

pub fn bad(text: &str) -> String {
    paint(AnsiColor::Red, text)
}

fn paint(colour: AnsiColor, text: &str) -> String {
    let style = colour.on_default().bold();
    format!("{style}{text}{style:#}")
}

/// Cuts a line, whose colours are all near its start, so that it does not wrap.
pub fn cut_to_screen(line: &str) -> String {
    const COLUMNS: usize = 80;
    let visible = anstream::adapter::strip_str(line).to_string().trim_end().chars().count();
    if visible <= COLUMNS {
        return line.into();
    }
    let kept = line.trim_end().chars().count() - (visible - COLUMNS) - 1;
    line.chars().take(kept).chain("…\n".chars()).collect()
}

/// Someone else's bytes, made safe to print and cut to `most` characters.
pub fn printable(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let text = String::from_utf8_lossy(bytes.as_ref());
    match text.char_indices().nth(most) {
        Some((end, _)) => escaped(&text[..end]) + "…",
        None => escaped(&text),
    }
}

/// The spaces that fill `text` up to so many columns of a terminal.
pub fn padding(text: &str, columns: usize) -> String {
    " ".repeat(columns.saturating_sub(text.width()))
}

/// How many columns of a terminal the widest of `texts` takes.
pub fn widest(texts: &[String]) -> usize {
    texts.iter().map(|text| text.width()).max().unwrap_or(0)
}

/// [`escaped`] for a text of many lines.
pub fn escaped_lines(text: &str) -> String {
    let lines = text.split('\n').map(|line| escaped(&line.replace('\t', " ")));
    Vec::from_iter(lines).join("\n")
}

/// Indented lines under a title, or nothing for no lines.
pub fn excerpt<'a>(title: &str, lines: impl IntoIterator<Item = &'a str>) -> String {
    let indent = |line: &str| format!("    {}\n", printable(line.replace('\t', " "), 250));
    let body: String = lines.into_iter().map(indent).collect();
    if body.is_empty() { body } else { format!("  {title}:\n{body}") }
}
