//! Saves the files of an explained failure, so that they can be found after the run.

use std::path::{self, Path, PathBuf};

use anyhow::Result;

use super::place::{Place, from_here};
use crate::files::{self, staging::Staging};
use crate::judge::{Judge, Judgement};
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
    let Some((case, ..)) = judgement.explained() else { return Ok(Pointers::default()) };
    let mut input = case.input.clone();
    if input.starts_with(judge.scratch.path()) {
        let mut files = vec![("in", &*case.input)];
        files.extend(case.answer.as_deref().map(|answer| ("out", answer)));
        input = keep(&place.failures(problem), case, &files)?;
    }
    let visitor = judgement.program.as_ref().ok();
    let problem =
        problem.filter(|problem| visitor.is_some_and(|v| !is_built_from(problem, &v.origin)));
    let right_working =
        problem.map(|problem| format!("cargo run -q -p {} -- --explain", problem.name));
    Ok(Pointers { input: from_here(&input), right_working })
}

/// Whether `file` is the crate's program, perhaps under another name: its binary, or its bundle.
fn is_built_from(problem: &Problem, file: &Path) -> bool {
    let is_in_target =
        path::absolute(file).is_ok_and(|file| file.starts_with(problem.workspace.target()));
    is_in_target && file.file_stem().is_some_and(|stem| stem == problem.name)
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
