//! Paths and other people's text, as they are shown.

use std::env;
use std::path::Path;

use unicode_width::UnicodeWidthStr;

/// A path as it is reached from the current folder.
pub fn from_here(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

/// A path as one would type it in a shell.
pub fn quoted(path: &str) -> String {
    if path.chars().all(|character| character.is_alphanumeric() || r"/\:._-+".contains(character)) {
        path.into()
    } else {
        format!("'{}'", escaped(path).replace('\'', r"'\''"))
    }
}

/// Escapes the characters that would steer a terminal, or turn the text around them about.
pub fn escaped(text: &str) -> String {
    escape(text, steers)
}

/// Escapes also those that look like a space or like nothing, where they make two words differ.
pub fn revealed(text: &str) -> String {
    let is_unseen = |character: char| {
        character.is_whitespace()
            || matches!(character, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
    };
    escape(text, |character| steers(character) || is_unseen(character))
}

fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if is_escaped(character) {
            shown.extend(character.escape_debug());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Someone else's bytes, made safe to print and cut to `most` characters.
pub fn printable(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let text = String::from_utf8_lossy(bytes.as_ref());
    match text.char_indices().nth(most) {
        Some((end, _)) => escaped(&text[..end]) + "…",
        None => escaped(&text),
    }
}

/// The spaces that fill `text` up to so many columns of fixed width.
pub fn padding(text: &str, columns: usize) -> String {
    " ".repeat(columns.saturating_sub(text.width()))
}

/// How many columns of fixed width the widest of `texts` takes.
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
