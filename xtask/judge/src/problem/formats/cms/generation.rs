//! `gen/GEN`, which lists the tests and their subtasks, with task-maker's `#STNAME:` and `#STDEP:`.

use anyhow::{Context, Result, bail, ensure};

use crate::problem::formats::file::PackageFile;
use crate::problem::formats::points_file::whole;
use crate::rules::points::{FULL_MARKS, Group, all_needed_by};

pub struct Generation<'a> {
    pub tests: Vec<Line<'a>>,
    pub subtasks: Vec<Group>,
}

/// The line of one test.
pub struct Line<'a> {
    /// The generator's, unless the input is `copied` from the file of that name.
    pub arguments: &'a str,
    pub copied: Option<&'a str>,
    /// The number of its subtask, counted from 1.
    pub subtask: usize,
}

#[derive(Default)]
struct Subtask<'a> {
    worth: f64,
    cases: Vec<usize>,
    name: Option<&'a str>,
    /// Each name that it depends on, with its line.
    dependencies: Vec<(&'a str, usize)>,
}

pub fn read(file: &PackageFile) -> Result<Generation<'_>> {
    let mut tests = Vec::new();
    let mut subtasks: Vec<Subtask> = Vec::new();
    for (number, line) in (1..).zip(file.text.lines()) {
        let place = || format!("{}:{number}", file.shown);
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let (command, value) = comment.trim().split_once(':').unwrap_or_default();
        let is_test = !arguments.trim().is_empty() || command == "COPY";
        match (command, subtasks.last_mut()) {
            ("ST", last) => {
                ensure!(!is_test, "{}: a subtask must start on a line of its own", place());
                ensure!(
                    tests.is_empty() || last.is_some(),
                    "{}: tests precede the first subtask",
                    place()
                );
                let worth = whole(value.trim()).with_context(place)? as f64;
                subtasks.push(Subtask { worth, ..Subtask::default() });
            }
            ("STNAME", Some(subtask)) => subtask.name = Some(value.trim()),
            ("STDEP", Some(subtask)) => {
                let names = value.split([' ', '\t', ',']).filter(|name| !name.is_empty());
                subtask.dependencies.extend(names.map(|name| (name, number)));
            }
            ("STDEP", None) => bail!("{}: a dependency precedes the first subtask", place()),
            _ => {}
        }
        if is_test {
            if let Some(subtask) = subtasks.last_mut() {
                subtask.cases.push(tests.len());
            }
            let copied = value.split('#').next().map(str::trim).filter(|_| command == "COPY");
            tests.push(Line { arguments, copied, subtask: subtasks.len().max(1) });
        }
    }
    let total: f64 = subtasks.iter().map(|subtask| subtask.worth).sum();
    ensure!(
        subtasks.is_empty() || total == FULL_MARKS,
        "{}: the subtasks add up to {total}, and CMS needs {FULL_MARKS}",
        file.shown
    );
    let direct = dependencies(&subtasks, file)?;
    let mut groups = Vec::new();
    for (index, subtask) in subtasks.iter().enumerate() {
        let name = format!("subtask {}", index + 1);
        // A subtask also holds the tests of those that it needs.
        let mut held = all_needed_by(index, &direct);
        held.insert(index);
        let cases =
            Vec::from_iter(held.into_iter().flat_map(|other| subtasks[other].cases.clone()));
        ensure!(!cases.is_empty() || subtask.worth == 0.0, "{}: {name} has no tests", file.shown);
        groups.push(Group::new(name, subtask.worth, cases));
    }
    Ok(Generation { tests, subtasks: groups })
}

/// For each subtask, the indices of those that it names.
fn dependencies(all: &[Subtask], file: &PackageFile) -> Result<Vec<Vec<usize>>> {
    let mut direct = vec![Vec::new(); all.len()];
    for (index, subtask) in all.iter().enumerate() {
        for &(name, line) in &subtask.dependencies {
            if name == "*" {
                direct[index].extend(0..index);
                continue;
            }
            let other = all.iter().position(|other| other.name == Some(name));
            direct[index].push(other.with_context(|| {
                format!("{}:{line}: no subtask is called `{name}`", file.shown)
            })?);
        }
    }
    Ok(direct)
}
