//! The working that `--explain` prints.

use std::io::{self, Write};

use io_util::Answer;

use super::{Number, GLYPHS, HEIGHT, WIDTH};

/// As many pictures as fit in 80 columns.
const SHOWN: usize = 7;

impl Answer for Number {
    fn explain(&self, out: &mut dyn Write) -> io::Result<()> {
        let shown = || self.ascii.iter().take(SHOWN).map(|ascii| usize::from(ascii - b'0'));
        let pictures: Vec<_> = shown().map(|digit| GLYPHS[digit]).collect();
        for y in 0..HEIGHT {
            let rows: Vec<_> = pictures.iter().map(|picture| picture[y].as_slice()).collect();
            writeln!(out, "{}", rows.join(&b"  "[..]).escape_ascii())?;
        }
        let labels: Vec<_> = shown().map(|digit| format!("{digit:^WIDTH$}")).collect();
        writeln!(out, "{}", labels.join("  ").trim_end())?;
        if self.ascii.len() > SHOWN {
            writeln!(out, "... and {} more", self.ascii.len() - SHOWN)?;
        }
        writeln!(out, "\nThe number is {self}.")
    }
}
