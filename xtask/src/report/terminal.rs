//! How things look. `anstream`'s macros drop the colours unless they print to a willing terminal.

use std::env;
use std::path::Path;
use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish};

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

/// Yields `items`, with a progress bar once they have taken a second.
pub fn progress<T>(items: impl ExactSizeIterator<Item = T>) -> impl Iterator<Item = T> {
    let bar = ProgressBar::hidden().with_finish(ProgressFinish::AndClear);
    bar.set_length(items.len() as u64);
    items.inspect(move |_| {
        if bar.is_hidden() && bar.elapsed() > Duration::from_secs(1) {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(1);
    })
}

/// A path as one would type it in the current folder.
pub fn shell_path(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let text = path.strip_prefix(here).unwrap_or(path).display().to_string();
    if text.chars().all(|character| character.is_alphanumeric() || r"/\:._-+".contains(character)) {
        text
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// Someone else's bytes, made safe to print and cut to `most` characters.
pub fn printable(bytes: &[u8], most: usize) -> String {
    let text = String::from_utf8_lossy(bytes);
    let mut characters = text.chars();
    let mut shown = String::new();
    for character in characters.by_ref().take(most) {
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown + if characters.next().is_some() { "…" } else { "" }
}
