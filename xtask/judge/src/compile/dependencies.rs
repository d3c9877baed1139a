//! Reads a compiler's list of the files that it has read, which is a rule for `make`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fs_err as fs;

pub fn read(list: &Path) -> Result<Vec<PathBuf>> {
    parse(&fs::read_to_string(list)?).context("it is no list of files")
}

fn parse(rule: &str) -> Option<Vec<PathBuf>> {
    let rule = rule.replace("\r\n", "\n").replace("\\\n", " ");
    let (_target, files) = rule.lines().next()?.split_once(": ")?;
    // No path holds a zero, so one can stand in for a space that parts nothing.
    let files = files.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    Some(
        files
            .split(' ')
            .filter(|file| !file.is_empty())
            .map(|file| file.replace('\0', " ").into())
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_may_hold_what_make_gives_a_meaning() {
        let files = super::parse("a.o: my\\ a.c \\\r\n  C:\\lib\\b$$\\#.h\n\nmy\\ a.c:\n").unwrap();
        assert_eq!(files, ["my a.c", r"C:\lib\b$#.h"].map(std::path::PathBuf::from));
    }
}
