//! Writes the files of a folder of results.

use std::collections::hash_map::{Entry, HashMap};

use anyhow::Result;
use fs_err::File;

use super::results::Results;
use crate::report::marks::{Marks, Shown};
use crate::report::{feedback, html, ranking};

/// Gives the names of the files that are for the teacher.
pub fn write(mut results: Results, title: &str, marks: &mut Marks) -> Result<[String; 3]> {
    // Pupils who fail the same test share its files.
    let mut saved_tests = HashMap::new();
    for pupil in &mut marks.pupils {
        for (problem, mark) in marks.problems.iter().zip(&mut pupil.marks) {
            let Some(failure) = &mut mark.failure else { continue };
            let stem = format!(
                "inputs/{}/{}",
                problem.name,
                problem.tests[failure.test].name.replace('/', "-")
            );
            for (file, extension) in
                [(Some(&mut failure.input), "in"), (failure.answer.as_mut(), "out")]
            {
                let Some(file) = file.filter(|file| file.original.is_some()) else { continue };
                let key = (&problem.name, failure.test, extension);
                if let Entry::Vacant(entry) = saved_tests.entry(key) {
                    entry.insert(save(&mut results, file, &stem, extension)?);
                }
                file.saved_as = saved_tests[&key].clone();
            }
            if let Some(output) = &mut failure.output {
                let stem = format!("outputs/{}/{}", problem.name, pupil.name);
                output.saved_as = save(&mut results, output, &stem, "got")?;
            }
        }
        results.write(&pupil.name, "txt", feedback::page(&marks.problems, pupil).as_bytes())?;
    }
    let written = [
        results.write("report", "html", html::page(title, marks).as_bytes())?,
        results.write("ranking", "xlsx", &*ranking::workbook(marks)?)?,
        results.write("ranking", "csv", &*ranking::csv(marks)?)?,
    ];
    results.commit(marks)?;
    Ok(written)
}

fn save(
    results: &mut Results,
    file: &Shown,
    stem: &str,
    extension: &str,
) -> Result<Option<String>> {
    let Some(original) = &file.original else { return Ok(None) };
    results.write(stem, extension, File::open(original)?).map(Some)
}
