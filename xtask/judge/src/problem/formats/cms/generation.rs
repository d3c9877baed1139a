//! `gen/GEN`, which lists the tests and their subtasks, with task-maker's `#STNAME:` and `#STDEP:`.

use anyhow::{Context, Result, bail, ensure};

use crate::problem::formats::file::PackageFile;
use crate::problem::formats::points_file::whole;
use crate::rules::points::{FULL_MARKS, Group, all_needed_by};

pub struct Generation<'a> {
    file: &'a PackageFile,
    pub tests: Vec<Line<'a>>,
    subtasks: Vec<Subtask<'a>>,
}

/// The line of one test.
pub struct Line<'a> {
    /// The generator's, unless the input is `copied` from the file of that name.
    pub arguments: &'a str,
    pub copied: Option<&'a str>,
    /// The index of its subtask, unless it precedes them all.
    pub subtask: Option<usize>,
}

#[derive(Default)]
struct Subtask<'a> {
    line: usize,
    worth: &'a str,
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
        let value = value.split('#').next().unwrap_or_default().trim();
        let is_test = !arguments.trim().is_empty() || command == "COPY";
        match (command, subtasks.last_mut()) {
            ("ST", _) => {
                ensure!(!is_test, "{}: a subtask must start on a line of its own", place());
                subtasks.push(Subtask { line: number, worth: value, ..Subtask::default() });
            }
            ("STNAME", Some(subtask)) => subtask.name = Some(value),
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
            let copied = (command == "COPY").then_some(value);
            tests.push(Line { arguments, copied, subtask: subtasks.len().checked_sub(1) });
        }
    }
    Ok(Generation { file, tests, subtasks })
}

impl Generation<'_> {
    pub fn name_of_subtask(&self, index: usize) -> Option<&str> {
        self.subtasks.get(index)?.name
    }

    /// Its subtasks, where they give the points.
    pub fn groups(&self) -> Result<Vec<Group>> {
        let shown = &self.file.shown;
        let direct = self.dependencies()?;
        let mut groups = Vec::new();
        for (index, subtask) in self.subtasks.iter().enumerate() {
            let place = format!("{shown}:{}", subtask.line);
            ensure!(
                self.tests.iter().all(|test| test.subtask.is_some()),
                "{place}: tests precede the first subtask"
            );
            let worth = whole(subtask.worth).context(place)? as f64;
            let name = format!("subtask {}", index + 1);
            // A subtask also holds the tests of those that it needs.
            let mut held = all_needed_by(index, &direct);
            held.insert(index);
            let cases = Vec::from_iter(
                held.into_iter().flat_map(|other| self.subtasks[other].cases.clone()),
            );
            groups.push(Group::new(name, worth, cases));
        }
        let total: f64 = groups.iter().map(|group| group.worth).sum();
        ensure!(
            groups.is_empty() || total == FULL_MARKS,
            "{shown}: the subtasks add up to {total}, and CMS needs {FULL_MARKS}"
        );
        if let Some(empty) = groups.iter().find(|group| group.cases.is_empty() && group.worth > 0.0)
        {
            bail!("{shown}: {} has no tests", empty.name);
        }
        Ok(groups)
    }

    /// For each subtask, the indices of those that it names.
    fn dependencies(&self) -> Result<Vec<Vec<usize>>> {
        let all = &self.subtasks;
        let mut direct = vec![Vec::new(); all.len()];
        for (index, subtask) in all.iter().enumerate() {
            for &(name, line) in &subtask.dependencies {
                if name == "*" {
                    direct[index].extend(0..all.len());
                    continue;
                }
                let other = all.iter().position(|other| other.name == Some(name));
                direct[index].push(other.with_context(|| {
                    format!("{}:{line}: no subtask is called `{name}`", self.file.shown)
                })?);
            }
        }
        Ok(direct)
    }
}
