//! How things look. `anstream`'s macros drop the colours unless they print to a willing terminal.

use std::env;
use std::path::Path;
use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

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

/// A bar of `steps` steps, or a spinner for none. It shows on a terminal, until it is dropped.
pub fn progress(doing: &str, steps: usize) -> ProgressBar {
    let template = if steps == 0 { "{spinner} {msg}" } else { "{msg} {wide_bar} {pos}/{len}" };
    let style = ProgressStyle::with_template(template).expect("a valid template");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(doing.to_string());
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar.with_finish(ProgressFinish::AndClear)
}

/// A path as one would type it in the current folder.
pub fn shell_path(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let text = path.strip_prefix(here).unwrap_or(path).display().to_string();
    if text.chars().all(|character| character.is_alphanumeric() || r"/\:._-+".contains(character)) {
        text
    } else {
        format!("'{}'", harmless(&text).replace('\'', r"'\''"))
    }
}

/// Someone else's bytes, made safe to print and cut to `most` characters.
pub fn printable(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let text = String::from_utf8_lossy(bytes.as_ref());
    match text.char_indices().nth(most) {
        Some((end, _)) => harmless(&text[..end]) + "…",
        None => harmless(&text),
    }
}

/// Escapes the characters that would not show, or would steer a terminal.
pub fn harmless(text: &str) -> String {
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

/// Indented lines under a title, or nothing for no lines.
pub fn excerpt<'a>(title: &str, lines: impl IntoIterator<Item = &'a str>) -> String {
    let indent = |line: &str| format!("    {}\n", printable(line.replace('\t', " "), 250));
    let body: String = lines.into_iter().map(indent).collect();
    if body.is_empty() { body } else { format!("  {title}:\n{body}") }
}
