//! The one place that prints.

use std::collections::HashSet;
use std::io::{self, IsTerminal};

use anstream::{eprintln, print, println};
use anyhow::Result;

use super::failures;
use crate::files::shown::{escaped, escaped_lines, padding};
use crate::host::{Host, KnownProblem};
use crate::pipeline::{Judge, Judgement, Task};
use crate::report::explain::{self, SavedPaths};
use crate::report::rows;
use crate::report::terminal::bad;

#[derive(Default)]
pub struct Console {
    noted: HashSet<String>,
}

impl Console {
    /// Prints what a renderer made, in which other people's text is escaped already.
    pub fn show(&self, rendered: &str) {
        print!("{rendered}");
    }

    /// Prints a solution's failures.
    pub fn explain(&self, judgement: &Judgement, saved: &SavedPaths) {
        self.show(&explain::failures(judgement, saved, io::stdout().is_terminal()));
    }

    /// Saves the files of a solution's explained failure, and prints its failures.
    pub fn save_and_explain(
        &self,
        host: &dyn Host,
        judge: &Judge,
        known: Option<&dyn KnownProblem>,
        judgement: &Judgement,
    ) -> Result<()> {
        self.explain(judgement, &failures::save(host, judge, known, judgement)?);
        Ok(())
    }

    /// Prints any other text, and ends the line.
    pub fn say(&self, text: &str) {
        if !text.is_empty() {
            println!("{}", escaped_lines(text.strip_suffix('\n').unwrap_or(text)));
        }
    }

    /// The same on standard error, where standard output is a solution's.
    pub fn aside(&self, text: &str) {
        eprintln!("{}", escaped_lines(text.strip_suffix('\n').unwrap_or(text)));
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

    pub fn fail(&self, text: &str) {
        println!("{} {}", bad("FAIL"), escaped_lines(text).replace('\n', "\n    "));
    }

    pub fn error(&self, error: &anyhow::Error) {
        eprintln!("{} {}", bad("error:"), escaped_lines(&format!("{error:#}")));
    }

    /// Says what there is to say about the tests, before anything is judged on them.
    pub fn about(&mut self, task: &Task) {
        for note in task.notes() {
            self.note(note);
        }
        for fault in &task.faults {
            self.fail(fault);
        }
    }

    /// Prints a solution's row, with its label so wide, and its remarks.
    pub fn row(&mut self, label: &str, width: usize, judgement: &Judgement) {
        println!("{label}{}  {}", padding(label, width), rows::row(judgement));
        if let Some(subtasks) = rows::subtasks(judgement) {
            println!("{}  {subtasks}", padding("", width));
        }
        self.remarks(label, judgement);
    }

    pub fn remarks(&mut self, label: &str, judgement: &Judgement) {
        for remark in rows::remarks(judgement) {
            self.note(&format!("{label} {remark}"));
        }
    }
}
