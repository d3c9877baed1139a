//! Finds the problems to mark, and the task of each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::Args;
use crate::class::{self, Problems, fold};
use crate::commands::{Console, Host, Problem, from_here};
use crate::files;
use crate::pipeline::{Judge, Task};
use crate::report::terminal::quoted;
use crate::suite::Suite;
use crate::suite::archive::{self, SETTINGS_SUFFIX};

pub struct Contest<'a> {
    pub entries: Vec<Entry<'a>>,
    /// The names of the problems that are known but not marked.
    others: Vec<String>,
}

/// A problem to mark. The host knows it, or it has tests of its own, or both.
pub struct Entry<'a> {
    pub name: String,
    problem: Option<Box<dyn Problem + 'a>>,
    tests: Option<Suite>,
}

impl<'a> Contest<'a> {
    pub fn find(
        args: &Args,
        host: &'a dyn Host,
        judge: &Judge,
        console: &mut Console,
    ) -> Result<Self> {
        let known_names = host.problem_names()?;
        let archives =
            args.tests.as_deref().map(|folder| archives(folder, &args.out, console)).transpose()?;
        let mut others = match &archives {
            Some(archives) => archives.iter().map(|(name, _)| name.clone()).collect(),
            None => known_names.clone(),
        };
        let names = if args.problems.is_empty() { others.clone() } else { args.problems.clone() };
        ensure!(
            !names.is_empty(),
            "there is no problem to mark; --tests DIR must hold a folder or zip for each"
        );

        let mut entries = Vec::<Entry>::new();
        for name in names {
            let is_same = |other: &String| fold(other) == fold(&name);
            ensure!(!entries.iter().any(|entry| is_same(&entry.name)), "`{name}` occurs twice");
            others.retain(|other| !is_same(other));
            let known_name = known_names.iter().find(|known| is_same(known));
            let mut problem = known_name.map(|name| host.problem(name)).transpose()?;
            let mut tests = None;
            if let Some(archives) = &archives {
                let found = Vec::from_iter(archives.iter().filter(|(other, _)| is_same(other)));
                let [(_, path)] = found[..] else {
                    bail!(
                        "--tests must hold one folder or zip for `{name}`, and holds {}",
                        found.len()
                    );
                };
                tests = Some(archive::read(path, &judge.scratch)?);
            } else if problem.is_none() {
                // This gives the error that lists the problems.
                problem = Some(host.problem(&name)?);
            }
            let name = problem.as_ref().map_or(name, |problem| problem.name().into());
            entries.push(Entry { name, problem, tests });
        }
        Ok(Self { entries, others })
    }

    /// The names that a pupil's file may have: the problem's, and that of its `NAME.in`.
    pub fn names(&self, args: &Args) -> Result<Problems> {
        let mut names = Vec::new();
        for Entry { name, problem, tests } in &self.entries {
            let settings = args
                .flags
                .settings(tests.as_ref().unwrap_or(&Suite::default()), problem.as_deref())?;
            let mut own = vec![name.clone()];
            own.extend(settings.used_stem().map(String::from));
            names.push(own);
        }
        names.extend(self.others.iter().map(|name| vec![name.clone()]));
        Ok(Problems { names, marked: self.entries.len() })
    }
}

impl Entry<'_> {
    pub fn task(&self, args: &Args, judge: &Judge, console: &mut Console) -> Result<Arc<Task>> {
        let name = &self.name;
        let mut suite = match (&self.tests, &self.problem) {
            (None, Some(problem)) => problem.tests(judge)?,
            (tests, _) => tests.clone().unwrap_or_default(),
        };
        suite.prepare_for_marking(name)?;
        if self.problem.is_none() && suite.layers.iter().all(|layer| layer.settings.is_empty()) {
            suite.notes.push(format!(
                "it has no crate and no settings, so flags and defaults hold; {name}{SETTINGS_SUFFIX} can give some"
            ));
        }

        let task = judge.task(&args.flags.settings(&suite, self.problem.as_deref())?, suite)?;
        for note in &task.notes {
            console.note(&format!("{name}: {note}"));
        }
        for fault in &task.faults {
            console.fail(fault);
        }
        ensure!(
            task.faults.is_empty(),
            "the tests of {name} must be mended before anyone is marked"
        );
        Ok(task)
    }
}

/// Each folder and zip of tests in `folder`, by its name.
fn archives(
    folder: &Path,
    out: &Option<PathBuf>,
    console: &mut Console,
) -> Result<Vec<(String, PathBuf)>> {
    let paths = files::list(folder)?;
    let is_archive = |path: &Path| path.is_dir() || files::has_extension(path, "zip");
    // A checker or an interactor that a settings file names may lie among the tests.
    let mut programs = Vec::new();
    for path in paths.iter().filter(|path| is_archive(path)) {
        let comparison =
            archive::settings_beside(path)?.and_then(|layer| layer.settings.comparison);
        let Some(comparison) = comparison else { continue };
        for program in [comparison.checker(), comparison.interactor()].into_iter().flatten() {
            programs.extend(program.source().map(|source| source.file.clone()));
        }
    }
    let out = out.as_deref().map(files::resolved).transpose()?;

    let mut archives = Vec::new();
    for path in paths {
        let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
        let name = name.unwrap_or_default().display().to_string();
        let has_program = programs.iter().any(|program| program.starts_with(&path));
        let is_settings = path.to_string_lossy().ends_with(SETTINGS_SUFFIX);
        if class::is_hidden(&name) || Some(files::resolved(&path)?) == out {
            continue;
        } else if is_archive(&path) {
            if !has_program || archive::has_tests(&path)? {
                archives.push((name, path));
            }
        } else if is_settings {
            let owner = path.with_extension("").with_extension("");
            let has_owner = owner.is_dir() || owner.with_added_extension("zip").is_file();
            ensure!(has_owner, "{} lies beside no folder or zip of its name", path.display());
        } else if !has_program {
            console.note(&format!("{} is no folder or zip of tests", quoted(&from_here(&path))));
        }
    }
    archives.sort();
    Ok(archives)
}
