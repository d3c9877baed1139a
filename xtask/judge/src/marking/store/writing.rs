//! Writes the files of a folder of results.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use fs_err::File;

use super::Results;
use crate::class::ClassSettings;
use crate::files::split;
use crate::marking::marks::{Failure, Mark, MarkedProblem, Marks, Saved};
use crate::marking::pages::{feedback, html, ranking};

struct Writer<'a> {
    results: &'a Results<'a>,
    /// What has been saved, by its stem and extension. Pupils who fail the same test share its files.
    tests: HashMap<(String, usize, &'static str), Option<String>>,
}

/// Gives the names of the files that are for the teacher.
pub fn write(results: &Results, class: &ClassSettings, marks: &mut Marks) -> Result<Vec<String>> {
    let mut writer = Writer { results, tests: HashMap::new() };
    for pupil in &mut marks.pupils {
        let name = as_one_part(&pupil.name);
        for (problem, mark) in marks.problems.iter().zip(&mut pupil.marks) {
            writer.save_sources(&format!("sources/{}/{name}", problem.name), mark)?;
            if let Some(failure) = &mut mark.failure {
                writer.save_failure(problem, &name, failure)?;
            }
        }
        let page = feedback::page(&marks.problems, pupil, class.feedback);
        writer.results.write(&name, "txt", page.as_bytes())?;
    }
    let mut written = vec![
        results.write("report", "html", html::page(&class.class_name, marks).as_bytes())?,
        results.write("ranking", "xlsx", &*ranking::workbook(marks)?)?,
        results.write("ranking", "csv", &*ranking::csv(marks)?)?,
    ];

    if let (Some(sheet), Some(roster)) = (&class.sheet, &class.roster) {
        written.push(results.write(
            "gradebook",
            "csv",
            &*ranking::gradebook(marks, sheet, &roster.pupils)?,
        )?);
    }
    Ok(written)
}

/// A name from a class list may hold anything, and must lead to no other folder.
fn as_one_part(name: &str) -> String {
    let name = name.replace(['/', '\\'], "-");
    if name.starts_with('.') { format!("_{name}") } else { name }
}

impl Writer<'_> {
    fn save_sources(&mut self, folder: &str, mark: &mut Mark) -> Result<()> {
        // The best version is among both the sources and the versions.
        let mut saved = HashMap::<PathBuf, Option<String>>::new();
        for (name, file) in mark.source_files() {
            let Some(original) = file.original.clone() else { continue };
            if !saved.contains_key(&original) {
                let name = as_one_part(split(name).1);
                let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
                saved.insert(
                    original.clone(),
                    self.save(file, &format!("{folder}/{stem}"), extension)?,
                );
            }
            file.saved_as.clone_from(&saved[&original]);
        }
        Ok(())
    }

    fn save_failure(
        &mut self,
        problem: &MarkedProblem,
        pupil: &str,
        failure: &mut Failure,
    ) -> Result<()> {
        let test = as_one_part(&problem.tests[failure.test].name);
        let stem = format!("inputs/{}/{test}", problem.name);
        for (shown, extension) in
            [(Some(&mut failure.input), "in"), (failure.answer.as_mut(), "out")]
        {
            let Some(shown) = shown.filter(|shown| shown.file.original.is_some()) else { continue };
            let key = (problem.name.clone(), failure.test, extension);
            if !self.tests.contains_key(&key) {
                let name = self.save(&shown.file, &stem, extension)?;
                self.tests.insert(key.clone(), name);
            }
            shown.file.saved_as.clone_from(&self.tests[&key]);
        }
        if let Some(output) = &mut failure.output {
            let stem = format!("outputs/{}/{pupil}", problem.name);
            output.file.saved_as = self.save(&output.file, &stem, "got")?;
        }
        Ok(())
    }

    fn save(&mut self, file: &Saved, stem: &str, extension: &str) -> Result<Option<String>> {
        let Some(original) = &file.original else { return Ok(None) };
        self.results.write(stem, extension, File::open(original)?).map(Some)
    }
}
