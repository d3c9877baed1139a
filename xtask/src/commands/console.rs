//! The one place that prints. It also remembers whether anything has failed.

use std::collections::HashSet;
use std::io::{self, IsTerminal};

use anstream::{eprintln, print, println};

use crate::pipeline::{Judgement, Task};
use crate::report::explain::{self, Pointers};
use crate::report::rows::{self, Totals};
use crate::report::terminal::{bad, escaped, escaped_lines};

#[derive(Default)]
pub struct Console {
    totals: Totals,
    /// What failed besides the solutions' cases.
    faults: Vec<String>,
    noted: HashSet<String>,
}

impl Console {
    /// Prints what a renderer made, in which other people's text is escaped already.
    pub fn show(&self, rendered: &str) {
        print!("{rendered}");
    }

    /// Prints a solution's failures.
    pub fn explain(&self, judgement: &Judgement, pointers: &Pointers) {
        self.show(&explain::failures(judgement, pointers, io::stdout().is_terminal()));
    }

    /// Prints any other text, and ends the line.
    pub fn say(&self, text: &str) {
        if !text.is_empty() {
            println!("{}", escaped_lines(text.strip_suffix('\n').unwrap_or(text)));
        }
    }

    /// Says each thing once.
    pub fn note(&mut self, text: &str) {
        if self.noted.insert(text.into()) {
            println!("note: {}", escaped(text));
        }
    }

    pub fn warn(&self, text: &str) {
        println!("{} {}", bad("warning:"), escaped(text));
    }

    /// Says what is wrong, and makes the exit status 1.
    pub fn fail(&mut self, text: &str) {
        println!("{} {}", bad("FAIL"), escaped(text));
        self.faults.push(text.into());
    }

    pub fn error(&self, error: &anyhow::Error) {
        eprintln!("{} {}", bad("error:"), escaped_lines(&format!("{error:#}")));
    }

    /// Says what there is to say about the tests, before anything is judged on them.
    pub fn about(&mut self, task: &Task) {
        for note in &task.notes {
            self.note(note);
        }
        for fault in &task.faults {
            self.fail(fault);
        }
    }

    /// Prints a solution's row, with its label so wide, and its remarks. Its cases are counted.
    pub fn row(&mut self, label: &str, width: usize, judgement: &Judgement) {
        self.uncounted_row(label, width, judgement);
        self.count(judgement);
    }

    pub fn uncounted_row(&mut self, label: &str, width: usize, judgement: &Judgement) {
        println!("{label:width$}  {}", rows::row(judgement));
        self.remarks(label, judgement);
    }

    pub fn remarks(&mut self, label: &str, judgement: &Judgement) {
        for remark in rows::remarks(judgement) {
            self.note(&format!("{label} {remark}"));
        }
    }

    /// Adds a package's own solution to the totals, as one that passes if it does what is expected.
    pub fn count_expected(&mut self, holds: bool) {
        self.totals.add_one(holds);
    }

    /// Adds a solution's cases to the totals. If any has failed, the exit status is 1.
    pub fn count(&mut self, judgement: &Judgement) {
        self.totals.add(judgement);
    }

    pub fn totals(&self) {
        println!("{}", self.totals);
    }

    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    pub fn is_all_well(&self) -> bool {
        self.totals.all_passed() && self.faults.is_empty()
    }
}
