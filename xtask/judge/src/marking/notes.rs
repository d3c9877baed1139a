//! What `grade` tells the teacher about the hand-ins and the runs.

use std::path::Path;

use super::Plan;
use super::marks::Marks;
use crate::class::{HandIn, Unassigned};
use crate::files::{counted, from_here, quoted};
use crate::rules::Verdict;

/// Of each pupil's files that are for no problem, so many are listed.
const UNASSIGNED_LISTED: usize = 5;

/// What `--dry-run` prints.
pub fn matches(plan: &Plan) -> String {
    let problems = &plan.contest.assignments;
    let width = problems.iter().map(|problem| problem.name.chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for pupil in &plan.class.pupils {
        text += &format!("{}\n", pupil.name);
        for (problem, hand_in) in problems.iter().zip(&pupil.hand_ins) {
            let files = match hand_in {
                HandIn::Unusable(reason) | HandIn::Absent(reason) => format!("({reason})"),
                _ => Vec::from_iter(hand_in.versions().iter().map(|version| &*version.path))
                    .join(", "),
            };
            text += &format!("  {:width$}  {files}\n", problem.name);
        }
    }
    text
}

/// What was decided about the hand-ins, and may have cost someone a mark.
pub fn on_hand_ins(plan: &Plan) -> Vec<String> {
    let not_assigned = |path: &str| {
        let path = from_here(&plan.request.class.join(path));
        format!("not assigned to any problem: {}", quoted(&path))
    };
    let mut notes = [&plan.contest.notes[..], &plan.class.notes].concat();
    let mut with_versions = Vec::new();
    for pupil in &plan.class.pupils {
        for (problem, hand_in) in plan.contest.assignments.iter().zip(&pupil.hand_ins) {
            let about = format!("{}, {}", pupil.name, problem.name);
            match hand_in {
                HandIn::Unusable(reason) => notes.push(format!("{about}: {reason}")),
                HandIn::OnlySource(only) => {
                    notes.push(format!("{about}: {} is taken, as the only source", only.path));
                }
                HandIn::Versions(all) if all.len() > 1 => with_versions.push(&*pupil.name),
                HandIn::Versions(_) | HandIn::Absent(_) => {}
            }
        }
        for Unassigned { path, obstacle, .. } in pupil.unassigned.iter().take(UNASSIGNED_LISTED) {
            notes.push(not_assigned(path) + obstacle);
        }
        if let more @ 1.. = pupil.unassigned.len().saturating_sub(UNASSIGNED_LISTED) {
            notes.push(format!("{}: {more} more files are not assigned", pupil.name));
        }
    }
    notes.extend(plan.class.stray_work.iter().map(|path| not_assigned(path)));
    if let (Some(sheet), Some(roster)) = (&plan.settings.sheet, &plan.settings.roster) {
        let added = Vec::from_iter(roster.pupils[sheet.rows.len()..].iter().map(|names| &names[0]));
        notes.extend((!added.is_empty()).then(|| {
            format!("the roster, and so the gradebook, lacks {}", counted(&added, "pupil"))
        }));
    }
    with_versions.dedup();
    if !with_versions.is_empty() {
        notes.push(format!("the best of several versions counts for {}", with_versions.join(", ")));
    }
    notes
}

/// What can have cost nobody a mark.
pub fn routine(plan: &Plan) -> Vec<String> {
    let others = &plan.class.other_strays;
    let note = || format!("the class also holds {}", counted(others, "other file"));
    let ignored = &plan.class.ignored;
    let of_ignored =
        (!ignored.is_empty()).then(|| format!("`ignore` leaves out {}", ignored.join(", ")));
    (!others.is_empty()).then(note).into_iter().chain(of_ignored).collect()
}

pub fn on_marks(marks: &Marks) -> Vec<String> {
    let mut notes = Vec::new();
    for (index, problem) in marks.problems.iter().enumerate() {
        for pupil in &marks.pupils {
            let alert = pupil.marks[index].alert.as_ref();
            notes.extend(alert.map(|alert| format!("{}, {}: {alert}", pupil.name, problem.name)));
        }
        for names in marks.same_sources(index) {
            let names = names.join(", ");
            notes.push(format!("{}: the same source, but for white space: {names}", problem.name));
        }
    }
    notes
}

pub fn checker_failures(marks: &Marks, out: &Path) -> Vec<String> {
    let mut failures = Vec::new();
    for pupil in &marks.pupils {
        for (problem, mark) in marks.problems.iter().zip(&pupil.marks) {
            let Some(failure) = &mark.failure else { continue };
            if mark
                .result(failure.test)
                .is_none_or(|result| result.verdict != Verdict::CheckerFailed)
            {
                continue;
            }
            let mut words = format!(
                "{}, {}: the checker failed on test {}, which so earns nothing",
                pupil.name, problem.name, problem.tests[failure.test].name
            );
            if let Some(output) =
                failure.output.as_ref().and_then(|output| output.file.saved_as.as_ref())
            {
                words += &format!("; the output is in {}", quoted(&from_here(&out.join(output))));
            }
            failures.push(words);
        }
    }
    failures
}
