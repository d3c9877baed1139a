//! How things look. `anstream`'s macros drop the colours unless they print to a willing terminal.

use anstyle::AnsiColor;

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

/// A path as one would type it in a shell.
pub fn quoted(path: &str) -> String {
    if path.chars().all(|character| character.is_alphanumeric() || r"/\:._-+".contains(character)) {
        path.into()
    } else {
        format!("'{}'", escaped(path).replace('\'', r"'\''"))
    }
}

/// Someone else's bytes, made safe to print and cut to `most` characters.
pub fn printable(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let text = String::from_utf8_lossy(bytes.as_ref());
    match text.char_indices().nth(most) {
        Some((end, _)) => escaped(&text[..end]) + "…",
        None => escaped(&text),
    }
}

/// Escapes the characters that would not show, or would steer a terminal.
pub fn escaped(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            // macOS spells `ș` as `s` and an accent.
            '"' | '\'' | '\\' | '\u{300}'..='\u{36F}' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}

/// The same for a text of many lines.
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
