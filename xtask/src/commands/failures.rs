//! Saves the files of an explained failure, so that they can be found after the run.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::place::{Place, from_here};
use crate::files::{self, staging::Staging};
use crate::pipeline::{Judge, Judgement, Submission};
use crate::report::explain::Pointers;
use crate::suite::Case;
use crate::workspace::Problem;

/// Saves what would otherwise vanish, and says where everything lies.
pub fn save(
    place: &Place,
    judge: &Judge,
    problem: Option<&Problem>,
    judgement: &Judgement,
) -> Result<Pointers> {
    let Some((case, _, evidence)) = judgement.explained() else { return Ok(Pointers::default()) };
    let folder = place.failures(problem);
    let mut input = case.input.clone();
    if input.starts_with(judge.scratch.path()) {
        let mut files = vec![("in", &*case.input)];
        files.extend(case.answer.as_deref().map(|answer| ("out", answer)));
        input = keep(&folder, case, &files)?;
    }
    let mut pointers = Pointers { input: from_here(&input), ..Pointers::default() };
    if let Some(output) = &evidence.output {
        // Tests in a folder need nothing saved, so a folder that cannot be written stops no verdict.
        pointers.output = Some(match keep(&folder, case, &[("got", output)]) {
            Ok(file) => from_here(&file),
            Err(error) => format!("not saved: {error:#}"),
        });
    }
    if let Some(problem) = problem
        && can_show_working(judge, problem, judgement, case)?
    {
        pointers.right_working = Some(format!("cargo run -q -p {} -- --explain", problem.name));
    }
    Ok(pointers)
}

/// Whether the crate's program has `--explain`, and gets the case right itself.
fn can_show_working(
    judge: &Judge,
    problem: &Problem,
    judgement: &Judgement,
    case: &Case,
) -> Result<bool> {
    let is_the_crate = judgement.program.as_ref().is_ok_and(|program| program.checks_its_input);
    if is_the_crate
        || case.answer.is_none()
        || judgement.task.interactor.is_some()
        || problem.main_target().is_err()
    {
        return Ok(false);
    }
    let Ok(program) = problem.program(judge, false)? else { return Ok(false) };
    if problem.describe(judge, &program)?.is_none() {
        return Ok(false);
    }
    let own = Submission::built(problem.name, Ok(program));
    Ok(judge.judge_one(&judgement.task.with_only(case), own)?.passes_all())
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
        staging.write(format!("{stem}.{extension}"), files::open(file)?)?;
    }
    staging.commit()?;
    Ok(folder.join(format!("{stem}.{}", files[0].0)))
}
