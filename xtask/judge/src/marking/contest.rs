//! Finds the problems to mark: those that are named, and those that the results have already.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Request;
use super::assignment::Assignment;
use crate::class::{self, Problems, find_problem};
use crate::files::{self, from_here, quoted};
use crate::host::Host;
use crate::pipeline::Judge;
use crate::problem;
use crate::settings::{DEFAULTS, Layer, SUFFIX};

pub struct Contest<'a> {
    /// In natural order.
    pub assignments: Vec<Assignment<'a>>,
    /// The names of those, and then of the problems that are known but not marked.
    pub names: Problems,

    pub notes: Vec<String>,
}

impl<'a> Contest<'a> {
    pub fn find(
        request: &Request,
        host: &'a dyn Host,
        judge: &Judge,
        earlier: &[String],
    ) -> Result<Self> {
        let mut notes = Vec::new();
        let archives =
            request.tests.map(|folder| archives(folder, request, &mut notes)).transpose()?;
        let hosted = host.problem_names()?;
        let offered = match &archives {
            Some(archives) => archives.iter().map(|(name, _)| name.clone()).collect(),
            None => hosted.clone(),
        };
        let mut named = Vec::new();
        for name in if request.problems.is_empty() { &offered } else { request.problems } {
            let found = find_problem(&offered, name);
            let count = offered
                .iter()
                .filter(|other| {
                    found.is_some_and(|found| other.to_lowercase() == found.to_lowercase())
                })
                .count();
            ensure!(
                count == 1 || archives.is_none(),
                "--tests must hold one folder or zip for `{name}`, and holds {count}"
            );
            // For an unknown name, the host gives the error that lists the problems.
            let name = found.unwrap_or(name);
            ensure!(!named.contains(&name), "`{name}` occurs twice");
            named.push(name);
        }
        ensure!(
            !named.is_empty(),
            "there is no problem to mark; --tests DIR must hold a folder or zip for each"
        );
        let mut marked = named.clone();
        marked.extend(earlier.iter().filter_map(|name| find_problem(&offered, name)));
        marked.sort_by(|a, b| natord::compare_ignore_case(a, b).then(a.cmp(b)));
        marked.dedup();

        let load = |name: &String| {
            let archive = archives
                .iter()
                .flatten()
                .find(|(other, _)| other == name)
                .map(|(_, path)| path.clone());
            let known = find_problem(&hosted, name).or(archive.is_none().then_some(name));
            let known = known.map(|name| host.problem(name)).transpose()?;
            Assignment::load(name, named.contains(&name), known, archive, request, judge)
        };
        let assignments = marked.iter().map(|name| load(name)).collect::<Result<Vec<_>>>()?;
        let mut names = Vec::from_iter(assignments.iter().map(Assignment::names));
        for name in offered.iter().filter(|name| !marked.contains(name)) {
            // Its files must not be taken for another problem's. What is wrong with it can wait.
            names.push(load(name).map_or(vec![name.clone()], |other| other.names()));
        }
        let mut names = Problems::new(&names, assignments.len());
        names
            .with_grader
            .extend((0..assignments.len()).filter(|&index| assignments[index].has_grader()));
        Ok(Self { assignments, names, notes })
    }

    pub fn assignment(&self, name: &str) -> Option<&Assignment<'a>> {
        self.assignments.get(self.names.with_title(name)?)
    }
}

fn is_archive(path: &Path) -> bool {
    path.is_dir() || files::has_extension(path, "zip")
}

/// Each folder and zip of tests in `folder`, by its name.
fn archives(
    folder: &Path,
    request: &Request,
    notes: &mut Vec<String>,
) -> Result<Vec<(String, PathBuf)>> {
    let mut paths = files::list(folder)?;
    let class_settings = problem::settings_path(request.class)?;
    let others = [Some(request.class), Some(&class_settings), request.out];
    paths.retain(|path| !others.iter().flatten().any(|other| files::is_same(path, other)));
    let programs = named_programs(&paths)?;

    let mut archives = Vec::new();
    for path in paths {
        let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
        let name = name.unwrap_or_default().display().to_string();
        let has_program = programs.iter().any(|program| program.starts_with(&path));
        if class::is_hidden(&name) || path.ends_with(DEFAULTS) {
            continue;
        } else if is_archive(&path) {
            if !has_program || problem::has_tests(&path)? {
                archives.push((name, path));
            }
        } else if path.to_string_lossy().ends_with(SUFFIX) {
            let owner = path.with_extension("").with_extension("");
            let has_owner = owner.is_dir() || owner.with_added_extension("zip").is_file();
            if !has_owner {
                problem::require_nothing_to_make(&owner)?;
            }
            ensure!(has_owner, "{} lies beside no folder or zip of its name", path.display());
        } else if !has_program {
            notes.push(format!("{} is no folder or zip of tests", quoted(&from_here(&path))));
        }
    }
    archives.sort();
    Ok(archives)
}

/// The programs that the settings of these archives name. They may lie among the tests.
fn named_programs(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for path in paths.iter().filter(|path| is_archive(path)) {
        let Some(Layer { settings, .. }) = problem::own_settings(&problem::settings_path(path)?)?
        else {
            continue;
        };
        programs.extend(settings.named_files());
    }
    Ok(programs)
}
