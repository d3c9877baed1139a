//! Saves the files of an explained failure, so that they can be found after the run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use fs_err as fs;

use super::{Host, KnownProblem, from_here};
use crate::compile::NotBuilt;
use crate::files::{self, staging::Staging};
use crate::pipeline::{Judge, Judgement, Submission};
use crate::problem::Case;
use crate::report::explain::SavedPaths;

/// The extensions of what a run leaves: its output, its standard error and its dialogue.
const OF_A_RUN: [&str; 3] = ["got", "err", "dialogue"];

/// Saves what would otherwise vanish, and says where everything lies.
pub fn save(
    host: &dyn Host,
    judge: &Judge,
    problem: Option<&dyn KnownProblem>,
    judgement: &Judgement,
) -> Result<SavedPaths> {
    let folder = host.folders()?.failures_of(problem);
    if let Err(failure) = &judgement.program {
        return Ok(SavedPaths {
            errors: keep_errors(&folder, &judgement.name, failure),
            ..SavedPaths::default()
        });
    }
    remove_stale(&folder, judge, judgement);
    let Some((case, _, evidence)) = judgement.explained() else { return Ok(SavedPaths::default()) };
    let mut stem = case.file_stem();
    let mut input = case.input.clone();
    if input.starts_with(judge.scratch.path()) {
        input = keep_test(&folder, case)?;
        stem = input.file_stem().unwrap_or_default().display().to_string();
    }
    let output = evidence
        .output_file
        .as_deref()
        .filter(|_| evidence.output.as_ref().is_some_and(|own| !own.text.is_empty()));
    let dialogue = evidence.dialogue.as_ref().map(|dialogue| &*dialogue.file);
    let [got, err, talk] = OF_A_RUN.map(|extension| format!("{stem}.{extension}"));
    let mut saved = SavedPaths {
        input: from_here(&input),
        output: keep_latest(&folder, &got, output),
        stderr: keep_latest(&folder, &err, evidence.stderr_file.as_deref()),
        dialogue: keep_latest(&folder, &talk, dialogue),
        ..SavedPaths::default()
    };
    if let Some(problem) = problem {
        saved.right_working = working_command(judge, problem, judgement, case)?;
    }
    Ok(saved)
}

/// The error of a command that cannot go on without the program called `name`.
pub fn not_built(host: &dyn Host, name: &str, failure: NotBuilt) -> Error {
    let saved = host
        .folders()
        .ok()
        .and_then(|folders| keep_errors(&folders.failures_of(None), name, &failure));
    failure.into_error_with(name, saved)
}

/// Saves all that the compiler said, if that is more than its first error.
fn keep_errors(folder: &Path, name: &str, failure: &NotBuilt) -> Option<String> {
    let NotBuilt::Refused(said) = failure else { return None };
    let name = format!("{}.log", Path::new(name).file_name()?.display());
    (failure.first_error().trim() != said.trim())
        .then(|| place(folder, &name, write(folder, &name, said.as_bytes())))
}

/// Replaces the file `name` with a copy of `file`, or removes it if there is nothing to copy.
fn keep_latest(folder: &Path, name: &str, file: Option<&Path>) -> Option<String> {
    let Some(Ok(file)) = file.map(fs::File::open) else {
        // There usually is none.
        _ = fs::remove_file(folder.join(name));
        return None;
    };
    Some(place(folder, name, write(folder, name, file)))
}

fn write(folder: &Path, name: &str, content: impl std::io::Read) -> Result<()> {
    let staging = Staging::new(folder)?;
    staging.write(name, content)?;
    staging.commit()
}

/// Tests in a folder need nothing saved, so a folder that cannot be written stops no verdict.
fn place(folder: &Path, name: &str, written: Result<()>) -> String {
    match written {
        Ok(()) => from_here(&folder.join(name)),
        Err(error) => format!("not saved: {error:#}"),
    }
}

/// Removes what earlier runs left for the tests that have now been run again.
fn remove_stale(folder: &Path, judge: &Judge, judgement: &Judgement) {
    let Ok(saved) = files::list(folder) else { return };
    let saved = HashSet::<PathBuf>::from_iter(saved);
    for (case, _) in judgement.results() {
        let path = |extension: &str| folder.join(format!("{}.{extension}", case.file_stem()));
        let is_of_another_input = case.input.starts_with(judge.scratch.path())
            && saved.contains(&path("in"))
            && !files::have_same_bytes(&path("in"), &case.input).unwrap_or(false);
        for file in OF_A_RUN.map(path) {
            if saved.contains(&file) && !is_of_another_input {
                // A folder that cannot be changed stops no verdict.
                _ = fs::remove_file(file);
            }
        }
    }
}

/// The command that shows the problem's own working, if its program gets the case right itself.
fn working_command(
    judge: &Judge,
    problem: &dyn KnownProblem,
    judgement: &Judgement,
    case: &Case,
) -> Result<Option<String>> {
    let is_its_own = judgement.program.as_ref().is_ok_and(|program| program.checks_its_input);
    if is_its_own || case.answer.is_none() || judgement.task.interactor.is_some() {
        return Ok(None);
    }
    let Some(working) = problem.working(judge)? else { return Ok(None) };
    let own = Submission::built(problem.name(), Ok(working.program));
    let is_right = judge.judge_one(&judgement.task.with_only(case), own)?.passes_all();
    Ok(is_right.then_some(working.command))
}

/// Copies a case's input and answer into `folder`, and never over another's. Gives the input's path.
fn keep_test(folder: &Path, case: &Case) -> Result<PathBuf> {
    let mut files = vec![("in", &*case.input)];
    files.extend(case.answer.as_deref().map(|answer| ("out", answer)));
    let staging = Staging::new(folder)?;
    let is_free = |stem: &str| {
        files.iter().all(|(extension, file)| {
            let name = format!("{stem}.{extension}");
            staging.is_free(&name)
                || files::have_same_bytes(&folder.join(name), file).unwrap_or(false)
        })
    };
    let mut stem = case.file_stem();
    for copy in 2.. {
        if is_free(&stem) {
            break;
        }
        stem = format!("{}-again-{copy}", case.file_stem());
    }
    for (extension, file) in &files {
        staging.write(format!("{stem}.{extension}"), fs::File::open(file)?)?;
    }
    staging.commit()?;
    Ok(folder.join(format!("{stem}.in")))
}
