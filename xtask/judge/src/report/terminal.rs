//! Colours and the width of a screen.
//! `anstream`'s macros drop the colours unless they print to a willing terminal.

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
