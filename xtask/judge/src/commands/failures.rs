//! Saves the files of an explained failure, so that they can be found after the run.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;

use super::{Host, Problem, from_here};
use crate::files::{self, staging::Staging};
use crate::pipeline::{Judge, Judgement, Submission};
use crate::report::explain::SavedPaths;
use crate::suite::Case;

/// Saves what would otherwise vanish, and says where everything lies.
pub fn save(
    host: &dyn Host,
    judge: &Judge,
    problem: Option<&dyn Problem>,
    judgement: &Judgement,
) -> Result<SavedPaths> {
    let Some((case, _, evidence)) = judgement.explained() else { return Ok(SavedPaths::default()) };
    let folder = host.folders()?.failures_of(problem);
    let mut input = case.input.clone();
    if input.starts_with(judge.scratch.path()) {
        let mut files = vec![("in", &*case.input)];
        files.extend(case.answer.as_deref().map(|answer| ("out", answer)));
        input = keep(&folder, case, &files)?;
    }
    let mut saved = SavedPaths { input: from_here(&input), ..SavedPaths::default() };
    if let Some(output) = &evidence.output_file {
        // Tests in a folder need nothing saved, so a folder that cannot be written stops no verdict.
        saved.output = Some(match keep(&folder, case, &[("got", output)]) {
            Ok(file) => from_here(&file),
            Err(error) => format!("not saved: {error:#}"),
        });
    }
    if let Some(problem) = problem {
        saved.right_working = working_command(judge, problem, judgement, case)?;
    }
    Ok(saved)
}

/// The command that shows the problem's own working, if its program gets the case right itself.
fn working_command(
    judge: &Judge,
    problem: &dyn Problem,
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

/// Copies `files` into `folder`, each named after the case and given its extension. Other files of
/// those names stay. Gives the first copy.
fn keep(folder: &Path, case: &Case, files: &[(&str, &Path)]) -> Result<PathBuf> {
    let staging = Staging::new(folder)?;
    let is_free = |stem: &str| {
        files.iter().all(|(extension, file)| {
            let place = folder.join(format!("{stem}.{extension}"));
            !place.exists() || files::have_same_bytes(&place, file).unwrap_or(false)
        })
    };
    let mut stem = case.file_stem();
    for copy in 2.. {
        if is_free(&stem) {
            break;
        }
        stem = format!("{}-again-{copy}", case.file_stem());
    }
    for (extension, file) in files {
        staging.write(format!("{stem}.{extension}"), fs::File::open(file)?)?;
    }
    staging.commit()?;
    Ok(folder.join(format!("{stem}.{}", files[0].0)))
}
