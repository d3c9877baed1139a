//! Finds the problems to mark, and the task of each.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Args;
use super::kept::Kept;
use crate::class::{self, Problems, fold};
use crate::commands::{Console, Host, Problem, from_here};
use crate::files;
use crate::pipeline::{Judge, Proof, Task, TimeOrigin};
use crate::report::explain::{self, SavedPaths};
use crate::report::terminal::quoted;
use crate::settings::{Layer, Model, Settings};
use crate::suite::Suite;
use crate::suite::archive::{self, SETTINGS_SUFFIX};

pub struct Contest<'a> {
    pub entries: Vec<Entry<'a>>,
    /// The names of the problems that are known but not marked.
    others: Vec<String>,
    /// Whether only some of the problems in the results were named.
    pub is_partial: bool,
}

/// A problem to mark. The host knows it, or it has tests of its own, or both.
pub struct Entry<'a> {
    pub name: String,
    problem: Option<Box<dyn Problem + 'a>>,
    /// The folder or zip of its own tests, and those tests.
    pub archive: Option<PathBuf>,
    tests: Option<Suite>,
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
            let tests =
                archive.as_deref().map(|path| archive::read(path, &judge.scratch)).transpose()?;
            entries.push(Entry { name, problem, archive, tests });
        }
        Ok(Self { entries, others, is_partial })
    }

    /// The names that a pupil's file may have: the problem's, and that of its `NAME.in`.
    pub fn names(&self, args: &Args) -> Result<Problems> {
        let mut names = Vec::new();
        let mut called = Vec::new();
        let mut with_grader = Vec::new();
        for Entry { name, problem, tests, .. } in &self.entries {
            let settings = args
                .flags
                .settings(tests.as_ref().unwrap_or(&Suite::default()), problem.as_deref())?;
            with_grader.extend(settings.grader.is_some().then_some(names.len()));
            let mut own = vec![name.clone()];
            own.extend(settings.used_stem().map(String::from));
            called.extend(settings.also_called.clone());
            own.extend(settings.also_called);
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

impl Entry<'_> {
    pub fn tests_and_settings(&self, args: &Args, judge: &Judge) -> Result<(Suite, Settings)> {
        let name = &self.name;
        let mut suite = match (&self.tests, &self.problem) {
            (None, Some(problem)) => problem.tests(judge)?,
            (tests, _) => tests.clone().unwrap_or_default(),
        };
        if self.problem.is_none() && suite.layers.iter().all(|layer| layer.settings.is_empty()) {
            suite.notes.push(format!(
                "it has no crate and no settings, so flags and defaults hold; {name}{SETTINGS_SUFFIX} can give some"
            ));
        }

        let settings = args.flags.settings(&suite, self.problem.as_deref())?;
        if let (Some(tool), None) = (suite.possible_tools.first(), &settings.comparison) {
            bail!(
                "{tool} looks like a checker or a grader, and nothing says how it is called; name it in \
                 {name}{SETTINGS_SUFFIX}, or leave that file empty to mark without it"
            );
        }
        Ok((suite, settings))
    }

    /// `kept_limit` is the time limit that an earlier run derived.
    pub fn task(
        &self,
        judge: &Judge,
        mut suite: Suite,
        mut settings: Settings,
        kept_limit: Option<Duration>,
    ) -> Result<Arc<Task>> {
        let kept_limit =
            kept_limit.filter(|_| settings.time.is_none() && suite.time_rule.is_some());
        if let Some(limit) = kept_limit {
            settings.time = kept_limit;
            suite.notes.push(format!(
                "the time limit of {0} ms is kept from the earlier marking; `time-limit-ms = {0}` in a settings file fixes it",
                limit.as_millis()
            ));
        }
        let mut task = judge.task(&settings, suite).with_context(|| self.name.clone())?;
        if kept_limit.is_some() {
            Arc::make_mut(&mut task).time_origin = TimeOrigin::Derived;
        }
        Ok(task)
    }

    /// Fails unless the task is fit to mark on. Gives the notes on it, which it has printed.
    pub fn prove(
        &self,
        judge: &Judge,
        task: &Arc<Task>,
        console: &mut Console,
    ) -> Result<Vec<String>> {
        let name = &self.name;
        let mut notes = Vec::from_iter(task.notes.iter().map(|note| format!("{name}: {note}")));
        for note in &notes {
            console.note(note);
        }
        for fault in &task.faults {
            console.fail(fault);
        }
        ensure!(
            task.faults.is_empty(),
            "the tests of {name} must be mended before anyone is marked"
        );
        if self.tests.is_some() || task.model.is_some() {
            let proof = self.judge_model(task, judge, console)?;
            console.note(&proof);
            notes.push(proof);
        }
        ensure!(
            task.time_origin != TimeOrigin::Unknown,
            "{name} states no time limit, and no accepted solution runs here to derive one; give \
             --time-limit, or `time-limit-ms` in {name}{SETTINGS_SUFFIX}"
        );
        Ok(notes)
    }

    /// Gives a note on the proof.
    fn judge_model(
        &self,
        task: &Arc<Task>,
        judge: &Judge,
        console: &mut Console,
    ) -> Result<String> {
        let name = &self.name;
        match judge.prove(task)? {
            Proof::By(model) => Ok(format!("{name}: the model {model} earns full points")),
            Proof::NoModel => Ok(format!(
                "{name}: there is no model solution, so nothing has proved its settings; `model` in {name}{SETTINGS_SUFFIX} can name one"
            )),
            Proof::Failed(model) => {
                let input = model.explained().map(|(case, ..)| from_here(&case.input));
                console.explain(
                    &model,
                    &SavedPaths { input: input.unwrap_or_default(), ..SavedPaths::default() },
                );
                console.row(&model.name, 0, &model);
                bail!(
                    "the model {} does not earn full points, so the settings of {name} may be wrong. In \
                     {name}{SETTINGS_SUFFIX}, these keys may help: {}. To mark without the proof, write `model = false`.",
                    model.name,
                    explain::keys_that_may_help(&model)
                );
            }
        }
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
    // The programs that a settings file names may lie among the tests.
    let mut programs = Vec::new();
    for path in paths.iter().filter(|path| is_archive(path)) {
        let Some(Layer { settings, .. }) = archive::settings_beside(path)? else { continue };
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
