//! Paths and other people's text, as they are shown.

use std::env;
use std::path::Path;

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
