//! Writes tests, points and a statement in the form that Kilonova imports.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::PROPERTIES;
use crate::files::{self, staging::Staging, text};
use crate::problem::Problem;
use crate::process::{MB, megabytes};
use crate::settings::{Comparison, Files};

/// The cap in the example configuration of Kilonova, whose importer refuses more.
const MOST_MEMORY: u64 = 640 * MB;

pub struct Export<'a> {
    /// What the tests' files are named after.
    pub name: &'a str,
    pub title: &'a str,
    /// In Markdown.
    pub statement: Option<String>,
    pub problem: &'a Problem,
}

/// What a file of the archive holds. Tests are read only as they are written.
enum Content {
    Input(PathBuf),
    Answer(PathBuf),
    Text(String),
}

impl Content {
    fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Input(file) => Box::new(fs::File::open(file)?),
            Self::Answer(file) => Box::new(Cursor::new(text::read(file)?)),
            Self::Text(text) => Box::new(text.as_bytes()),
        })
    }
}

impl Export<'_> {
    /// Fails if `target` cannot be written, or if that would overwrite anything.
    pub fn require_free(target: &Path) -> Result<()> {
        stage(target).map(drop)
    }

    /// Writes a new zip, or into a new or empty folder. Gives the number of tests written.
    pub fn write(&self, target: &Path) -> Result<usize> {
        let mut answered = Vec::new();
        for (index, case) in self.problem.cases.iter().enumerate() {
            if let Some(answer) = &case.answer {
                answered.push((case.input.metadata()?.len(), index, &case.input, answer));
            }
        }
        // Smallest first, as contests number their tests.
        answered.sort();
        let mut entries = Vec::new();
        let mut order = Vec::new();
        for (number, (_, index, input, answer)) in (1..).zip(answered) {
            entries.push((format!("{number}-{}.in", self.name), Content::Input(input.clone())));
            entries.push((format!("{number}-{}.ok", self.name), Content::Answer(answer.clone())));
            order.push(index);
        }
        if let Some(statement) = &self.statement {
            entries.push(("attachments/statement-en.md".into(), Content::Text(statement.clone())));
        }
        entries.push((PROPERTIES.into(), Content::Text(self.properties(&order))));
        write_entries(target, &entries)?;
        Ok(order.len())
    }

    /// Notes on the settings that Kilonova's format cannot hold.
    pub fn losses(&self) -> Result<Vec<String>> {
        let mut lost = Vec::new();
        let comparison = &self.problem.comparison;
        if comparison.checker().is_some() {
            lost.push(
                "the checker; add it in Kilonova, where it must include testlib.h or speak the `cms` protocol",
            );
        }
        if comparison.interactor().is_some() {
            lost.push("the interactor, for which Kilonova needs a manager of its own kind");
        }
        if let Comparison::Words { words, .. } = comparison {
            if words.ignores_case {
                lost.push("`ignore-case`, for which Kilonova needs a checker");
            }
            if words.absolute.is_some() {
                lost.push("the tolerance, for which Kilonova needs a checker");
            }
        }
        if self.problem.stem.as_deref().is_none() && self.problem.files != Files::default() {
            lost.push("the names of the files, as Kilonova has only NAME.in and NAME.out");
        }
        let mut notes =
            Vec::from_iter(lost.iter().map(|what| format!("the archive does not carry {what}")));
        let memory = self.problem.limits.memory;
        if memory > MOST_MEMORY {
            notes.push(format!(
                "the memory limit is lowered from {} MB to {} MB, the most that Kilonova takes",
                megabytes(memory),
                megabytes(MOST_MEMORY)
            ));
        }
        Ok(notes)
    }

    /// `order` has the indices of the cases, in the order of their numbers.
    fn properties(&self, order: &[usize]) -> String {
        let mut groups = Vec::new();
        let mut weights = Vec::new();
        for group in self.problem.points().iter().flat_map(|points| &points.groups) {
            let is_held = |number: &usize| group.cases.contains(&order[number - 1]);
            groups.push(ranges(&Vec::from_iter((1..=order.len()).filter(is_held))));
            weights.push(group.worth.to_string());
        }
        let limits = self.problem.limits;
        let stem = self.problem.stem.as_deref();
        let lines = [
            ("problem_name", self.title.to_string()),
            ("time", format!("{:.6}", limits.time.as_secs_f64())),
            ("memory", format!("{:.6}", limits.memory.min(MOST_MEMORY) as f64 / MB as f64)),
            ("console_input", stem.is_none().to_string()),
            ("test_name", stem.unwrap_or(self.name).to_string()),
            ("groups", groups.join(",")),
            ("weights", weights.join(",")),
            // Without this, an import deletes the problem's other statements and its checker.
            ("merge_attachments", "true".into()),
        ];
        lines.map(|(key, value)| format!("{key}={value}\n")).concat()
    }
}

fn is_zip(target: &Path) -> bool {
    files::has_extension(target, "zip") && !target.is_dir()
}

fn stage(target: &Path) -> Result<Staging> {
    let folder = if is_zip(target) { target.with_file_name("") } else { target.into() };
    let staging = Staging::new(&folder)?;
    ensure!(!target.is_file(), "{} exists already", target.display());
    ensure!(is_zip(target) || staging.is_target_empty(), "{} is not empty", target.display());
    Ok(staging)
}

fn write_entries(target: &Path, entries: &[(String, Content)]) -> Result<()> {
    let staging = stage(target)?;
    if is_zip(target) {
        staging.create(target.file_name().context("the zip has no name")?, |file| {
            let mut zip = ZipWriter::new(file);
            for (name, content) in entries {
                zip.start_file(name, SimpleFileOptions::default())?;
                io::copy(&mut content.open()?, &mut zip)?;
            }
            zip.finish()?;
            Ok(())
        })?;
    } else {
        for (name, content) in entries {
            staging.write(name, content.open()?)?;
        }
    }
    staging.commit()
}

/// Rising numbers as Kilonova lists them: `1;3-5`.
fn ranges(numbers: &[usize]) -> String {
    let ranges = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(ranges).join(";")
}
