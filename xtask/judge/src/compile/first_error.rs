//! Picks the first error out of all that a compiler said.

use std::sync::LazyLock;

use regex_lite::Regex;

/// With these, an error fits a screen of 80 by 24 beside the verdict.
const MOST_LINES: usize = 7;
const MOST_CHARACTERS: usize = 150;

/// The error, with the lines that show its place in the source.
pub fn first_error(said: &str) -> String {
    static ERROR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([Ee]rror(\[\w+\])?|Fatal):").expect("a valid pattern"));
    let lines = Vec::from_iter(said.trim_end().lines());
    let is_error = |line: &&str| !goes_on(line) && ERROR.is_match(line);
    let error = lines.iter().position(is_error).unwrap_or(0);
    let whole = |start: usize| {
        // `javac` does not indent a line of source, but it puts a `^` under it.
        let is_marked = |line: usize| lines.get(line + 1).is_some_and(|next| next.trim() == "^");
        let more = (start + 1..lines.len())
            .take_while(|&line| goes_on(lines[line]) || is_marked(line) || lines[line] == "^")
            .count();
        &lines[start..lines.len().min(start + 1 + more)]
    };
    let mut shown = Vec::new();
    // An error in a template lies in a header, and this is where the source called for it.
    let is_call = |line: &&str| line.ends_with("required from here");
    if let Some(call) = lines[..error].iter().rposition(is_call) {
        shown.extend(whole(call).iter().take(3));
    } else if whole(error).len() == 1 {
        // Python and the linker give the place first.
        shown.extend(&lines[error.saturating_sub(3)..error]);
    }
    shown.extend(whole(error));
    shown.truncate(MOST_LINES);
    Vec::from_iter(shown.into_iter().map(cut)).join("\n")
}

/// Whether a line belongs to the message above it: it is indented, or is a numbered line of source.
fn goes_on(line: &str) -> bool {
    line.starts_with([' ', '\t'])
        || line.split_once(" |").is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}

fn cut(line: &str) -> String {
    match line.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::first_error;

    #[test]
    fn the_first_error_comes_with_its_place_and_nothing_else() {
        for (before, error, after) in [
            (
                "a.c:1: warning: w\n 1 | puts(\"error: \")\n",
                "a.c:4: error: e\n 4 | x\n   | ^",
                "\na.c:5: error: f",
            ),
            (
                "a.cpp: In f:\n",
                "a.cpp:3: required from here\nv.h:9: error: e\n 9 | y",
                "\nv.h:9: note: n",
            ),
            ("", "  File \"a.py\", line 1\n    x(\n     ^\nSyntaxError: e", "\n"),
            ("warning: w\n\n", "error[E0425]: e\n --> a.rs:2:1\n2 | x", "\n\nerror: aborting"),
            ("", "", ""),
        ] {
            assert_eq!(first_error(&format!("{before}{error}{after}")), error);
        }
    }
}
