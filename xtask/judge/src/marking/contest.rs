//! Finds the problems to mark, and those whose marks are kept.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Request;
use super::assignment::Assignment;
use super::store::Kept;
use crate::class::{self, Problems, fold};
use crate::files::{self, from_here, quoted};
use crate::host::Host;
use crate::pipeline::Judge;
use crate::problem;
use crate::settings::{DEFAULTS, Layer, SUFFIX};

pub struct Contest<'a> {
    pub assignments: Vec<Assignment<'a>>,
    /// The names of those, and then of the problems that are known but not marked.
    pub names: Problems,
    /// The problems in the results that keep their marks, and those that would lose them.
    pub kept: Vec<String>,
    pub gone: Vec<String>,
    pub notes: Vec<String>,
}

fn has(list: &[String], name: &str) -> bool {
    list.iter().any(|own| fold(own) == fold(name))
}

impl<'a> Contest<'a> {
    pub fn find(request: &Request, host: &'a dyn Host, judge: &Judge, kept: &Kept) -> Result<Self> {
        let mut notes = Vec::new();
        let archives =
            request.tests.map(|folder| archives(folder, request, &mut notes)).transpose()?;
        let hosted = host.problem_names()?;
        let offered = match &archives {
            Some(archives) => archives.iter().map(|(name, _)| name.clone()).collect(),
            None => hosted.clone(),
        };
        let mut marked =
            if request.problems.is_empty() { &offered } else { request.problems }.to_vec();
        ensure!(
            !marked.is_empty(),
            "there is no problem to mark; --tests DIR must hold a folder or zip for each"
        );

        let mut unnamed = Vec::new();
        let mut gone = Vec::new();
        for held in &kept.problems {
            if has(&marked, held) {
                continue;
            } else if !request.problems.is_empty() && kept.problem(held).is_some() {
                unnamed.push(held.clone());
            } else if has(&offered, held) {
                // Its verdicts were not kept, so it is judged again.
                marked.push(held.clone());
            } else {
                gone.push(held.clone());
            }
        }

        let load = |name: &String| {
            let is_same = |other: &String| fold(other) == fold(name);
            let mut known = hosted.iter().find(|own| is_same(own));
            let mut archive = None;
            if let Some(archives) = &archives {
                let found = Vec::from_iter(archives.iter().filter(|(other, _)| is_same(other)));
                let [(_, path)] = found[..] else {
                    bail!(
                        "--tests must hold one folder or zip for `{name}`, and holds {}",
                        found.len()
                    );
                };
                archive = Some(path.clone());
            } else {
                // For an unknown name, this gives the error that lists the problems.
                known = known.or(Some(name));
            }
            let known = known.map(|name| host.problem(name)).transpose()?;
            Assignment::load(name, known, archive, request, judge)
        };
        let mut assignments = Vec::new();
        for (index, name) in marked.iter().enumerate() {
            ensure!(!has(&marked[..index], name), "`{name}` occurs twice");
            assignments.push(load(name)?);
        }

        let mut names = Vec::from_iter(assignments.iter().map(Assignment::names));
        for name in offered.iter().filter(|name| !has(&marked, name)) {
            // Its files must not be taken for another problem's. What is wrong with it can wait.
            names.push(load(name).map_or(vec![name.clone()], |other| other.names()));
        }
        names.extend(
            unnamed.iter().filter(|name| !has(&offered, name)).map(|name| vec![name.clone()]),
        );
        let mut names = Problems::new(&names, assignments.len());
        names
            .with_grader
            .extend((0..assignments.len()).filter(|&own| assignments[own].has_grader()));
        Ok(Self { assignments, names, kept: unnamed, gone, notes })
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
