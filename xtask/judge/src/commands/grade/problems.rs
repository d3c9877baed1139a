//! Finds the problems to mark.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Args;
use super::entry::Entry;
use super::kept::Kept;
use crate::class::{self, Problems, fold};
use crate::commands::{Console, Host, from_here};
use crate::files;
use crate::pipeline::Judge;
use crate::problem::{self, Location, Suite, Tests};
use crate::report::terminal::quoted;
use crate::settings::{DEFAULTS, Layer, Model};

pub struct Contest<'a> {
    pub entries: Vec<Entry<'a>>,
    /// The names of the problems that are known but not marked.
    others: Vec<String>,
    /// Whether only some of the problems in the results were named.
    pub is_partial: bool,
}

impl<'a> Contest<'a> {
    pub fn find(
        args: &Args,
        host: &'a dyn Host,
        judge: &Judge,
        kept: &Kept,
        console: &mut Console,
    ) -> Result<Self> {
        let known_names = host.problem_names()?;
        let archives =
            args.tests.as_deref().map(|folder| archives(folder, &args.out, console)).transpose()?;
        let mut others = match &archives {
            Some(archives) => archives.iter().map(|(name, _)| name.clone()).collect(),
            None => known_names.clone(),
        };
        let mut names =
            if args.problems.is_empty() { others.clone() } else { args.problems.clone() };
        ensure!(
            !names.is_empty(),
            "there is no problem to mark; --tests DIR must hold a folder or zip for each"
        );

        let is_partial = add_held_problems(args, kept, &mut names, &mut others)?;

        let mut entries = Vec::<Entry>::new();
        for name in names {
            let is_same = |other: &String| fold(other) == fold(&name);
            ensure!(!entries.iter().any(|entry| is_same(&entry.name)), "`{name}` occurs twice");
            others.retain(|other| !is_same(other));
            let known_name = known_names.iter().find(|known| is_same(known));
            let mut problem = known_name.map(|name| host.problem(name)).transpose()?;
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
            } else if problem.is_none() {
                // This gives the error that lists the problems.
                problem = Some(host.problem(&name)?);
            }
            let name = problem.as_ref().map_or(name, |problem| problem.name().into());
            let location = archive.as_deref().map(Location::of);
            let tests = location.as_ref().map_or(Suite::default().into(), Tests::At);
            let tests = args.flags.load(tests, problem.as_deref(), &judge.scratch)?;
            entries.push(Entry { name, problem, archive, tests });
        }
        Ok(Self { entries, others, is_partial })
    }

    /// The names that a pupil's file may have: the problem's, and that of its `NAME.in`.
    pub fn names(&self) -> Result<Problems> {
        let mut names = Vec::new();
        let mut called = Vec::new();
        let mut with_grader = Vec::new();
        for Entry { name, tests, .. } in &self.entries {
            with_grader.extend(tests.build.grader.is_some().then_some(names.len()));
            let mut own = vec![name.clone()];
            own.extend(tests.stem.clone());
            called.extend(tests.also_called.clone());
            own.extend(tests.also_called.clone());
            names.push(own);
        }
        names.extend(self.others.iter().map(|name| vec![name.clone()]));
        for (index, own) in names.iter().enumerate() {
            for name in &own[1..] {
                let is_taken =
                    |other: &&Vec<String>| other.iter().any(|known| fold(known) == fold(name));
                let mut others = names[..index].iter().chain(&names[index + 1..]);
                if let Some(other) = others.find(is_taken).filter(|_| called.contains(name)) {
                    bail!("`{name}` is a name of both {} and {}", own[0], other[0]);
                }
            }
        }
        Ok(Problems { with_grader, names, marked: self.entries.len() })
    }
}

/// Adds each problem that the results hold and that is not named: to `names` if it must be judged
/// again, and else to `others`. Gives whether there is any.
fn add_held_problems(
    args: &Args,
    kept: &Kept,
    names: &mut Vec<String>,
    others: &mut Vec<String>,
) -> Result<bool> {
    if args.fresh && !args.problems.is_empty() {
        return Ok(false);
    }
    let has = |list: &[String], name: &str| list.iter().any(|own| fold(own) == fold(name));
    let unnamed = Vec::from_iter(kept.problems.iter().filter(|held| !has(names, held)));
    for &held in &unnamed {
        if args.fresh || kept.problem(held).is_none() {
            ensure!(
                has(others, held),
                "the results hold marks for `{held}`, which must be judged again, but its tests are \
                 not given; to drop it, add --fresh and name the problems to keep"
            );
            names.push(held.clone());
        } else if !has(others, held) {
            others.push(held.clone());
        }
    }
    Ok(!unnamed.is_empty())
}

/// Each folder and zip of tests in `folder`, by its name.
fn archives(
    folder: &Path,
    out: &Option<PathBuf>,
    console: &mut Console,
) -> Result<Vec<(String, PathBuf)>> {
    let paths = files::list(folder)?;
    let is_archive = |path: &Path| path.is_dir() || files::has_extension(path, "zip");
    // The programs that a settings file names may lie among the tests.
    let mut programs = Vec::new();
    for path in paths.iter().filter(|path| is_archive(path)) {
        let Some(Layer { settings, .. }) = problem::own_settings(&problem::settings_path(path)?)?
        else {
            continue;
        };
        if let Some(Model::File(model)) = &settings.model {
            programs.push(model.file.clone());
        }
        let graders =
            settings.grader.iter().flat_map(|grader| grader.by_language.values()).flatten();
        programs.extend(graders.map(|(_, path)| path.clone()));
        let comparison = settings.comparison.unwrap_or_default();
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
        let is_settings = path.to_string_lossy().ends_with(crate::settings::SUFFIX);
        if class::is_hidden(&name)
            || path.ends_with(DEFAULTS)
            || Some(files::resolved(&path)?) == out
        {
            continue;
        } else if is_archive(&path) {
            if !has_program || problem::has_tests(&path)? {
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
