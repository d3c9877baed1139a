//! Puts each of a problem's solutions into the folder of the verdict that Kattis would give it.

use anyhow::Result;

use super::Group;
use super::validators::source_name;
use crate::exporting::draft::Draft;
use crate::exporting::proof::Judged;
use crate::exporting::{Export, programs};
use crate::pipeline::{Judgement, Outcome};
use crate::rules::Verdict;

const CRASHES: &str = "run_time_error";
/// The folders of failures, with the worst first.
const FAILURES: [(&str, &[Verdict]); 3] = [
    (CRASHES, &[Verdict::RuntimeError, Verdict::MemoryLimit, Verdict::OutputLimit]),
    ("time_limit_exceeded", &[Verdict::TimeLimit]),
    ("wrong_answer", &[Verdict::WrongAnswer]),
];

pub fn write_submissions(
    export: &Export,
    groups: &[Group],
    judged: &[Judged],
    draft: &mut Draft,
) -> Result<()> {
    let mut paths: Vec<String> = Vec::new();
    for Judged { source, judgement } in judged {
        let Some(source) = source else { continue };
        let (Some(language), Some(folder)) = (source.language, folder_of(judgement, groups)) else {
            draft
                .notes
                .push(format!("{} is left out: no folder of submissions fits it", source.name));
            continue;
        };
        let files = export.judge.files_of(&export.problem.solution(source.clone()))?;
        let name = source
            .required_stem()
            .map_or(source_name(&source.file), |stem| format!("{stem}.{}", language.extensions[0]));
        let mut path = format!("submissions/{folder}/{name}");
        if files.len() == 1 && !paths.contains(&path) {
            programs::copy(&files, &format!("submissions/{folder}"), &name, draft)?;
        } else {
            path = format!("submissions/{folder}/{}-{}", name.replace('.', "-"), paths.len() + 1);
            // Among several modules, Kattis starts the one of this name.
            let main = if language.is_compiled {
                name
            } else {
                format!("main.{}", language.extensions[0])
            };
            programs::copy(&files, &path, &main, draft)?;
        }
        paths.push(path);
    }
    if !paths.iter().any(|path| path.starts_with("submissions/accepted/")) {
        draft.notes.push("submissions/accepted has no solution, and problemtools wants one".into());
    }
    Ok(())
}

fn folder_of(judgement: &Judgement, groups: &[Group]) -> Option<&'static str> {
    if judgement.passes_all() {
        return Some("accepted");
    }
    // A case is skipped only after time-outs.
    let verdict = |case: &usize| {
        judgement.outcomes[*case].as_ref().map_or(Verdict::TimeLimit, Outcome::verdict)
    };
    let first_failure = |group: &Group| {
        group.cases.iter().map(verdict).find(|&verdict| verdict != Verdict::Accepted)
    };
    let subtasks = Vec::from_iter(groups.iter().filter(|group| group.worth.is_some()));
    let mut failures = Vec::from_iter(subtasks.iter().filter_map(|group| first_failure(group)));
    if subtasks.is_empty() {
        failures.extend(groups.iter().find_map(first_failure));
    } else if failures.len() < subtasks.len() {
        return (!judgement.has_full_marks()).then_some("partially_accepted");
    }
    let (folder, _) = FAILURES
        .iter()
        .find(|(_, verdicts)| verdicts.iter().any(|verdict| failures.contains(verdict)))?;
    // A solution in any other folder may not crash on any test.
    (*folder == CRASHES || FAILURES[0].1.iter().all(|&crash| judgement.count(crash) == 0))
        .then_some(folder)
}
