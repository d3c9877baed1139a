//! The working that `--explain` prints.

use std::io::{self, Write};

use io_util::{quote, Answer};

use super::sum::Sum;
use super::{Password, TEXTS};

impl Answer for Password {
    fn explain(&self, out: &mut dyn Write) -> io::Result<()> {
        // No number here is longer than the product, so all are aligned to its right end.
        let mut row = |label: &str, number: &str| {
            let padding = " ".repeat(self.product.len() - number.len());
            writeln!(out, "{label:30} {padding}{number}")
        };
        for text in &self.texts.first {
            let mut number = Sum::default();
            number.add(text);
            row(&quote(text), &number.times(1))?;
        }
        if self.texts.found > *TEXTS.end() {
            row(&format!("and {} more", self.texts.found - TEXTS.end()), "")?;
        }
        row("sum", &self.sum.times(1))?;
        row(&format!("× {}", self.year), &self.product)?;
        let marks = " ".repeat(self.run.start) + &"^".repeat(self.run.len());
        writeln!(out, "{:30} {marks}\n\nThe password is {self}.", "longest run of odd digits")
    }
}
