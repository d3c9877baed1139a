//! What `grade` tells the teacher about the hand-ins and the runs.

use std::path::Path;

use super::problems::Contest;
use crate::class::{Class, HandIn, Unassigned};
use crate::commands::from_here;
use crate::files::counted;
use crate::report::marks::Marks;
use crate::report::terminal::quoted;
use crate::rules::Verdict;

/// Of each pupil's files that are for no problem, so many are listed.
const UNASSIGNED_LISTED: usize = 5;

/// What `--dry-run` prints.
pub fn matches(contest: &Contest, class: &Class) -> String {
    let width = contest.entries.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for pupil in &class.pupils {
        text += &format!("{}\n", pupil.name);
        for (entry, hand_in) in contest.entries.iter().zip(&pupil.hand_ins) {
            let file = match hand_in {
                HandIn::Source { source, .. } => source.name.clone(),
                HandIn::Unusable(reason) | HandIn::Absent(reason) => format!("({reason})"),
            };
            text += &format!("  {:width$}  {file}\n", entry.name);
        }
    }
    text
}

pub fn on_hand_ins(folder: &Path, contest: &Contest, class: &Class) -> Vec<String> {
    let not_assigned = |path: &str| {
        format!("not assigned to any problem: {}", quoted(&from_here(&folder.join(path))))
    };
    let mut notes = class.notes.clone();
    for pupil in &class.pupils {
        for (entry, hand_in) in contest.entries.iter().zip(&pupil.hand_ins) {
            if let HandIn::Source { remark: Some(words), .. } | HandIn::Unusable(words) = hand_in {
                notes.push(format!("{}, {}: {words}", pupil.name, entry.name));
            }
        }
        for Unassigned { path, obstacle, .. } in pupil.unassigned.iter().take(UNASSIGNED_LISTED) {
            notes.push(not_assigned(path) + obstacle);
        }
        if let more @ 1.. = pupil.unassigned.len().saturating_sub(UNASSIGNED_LISTED) {
            notes.push(format!("{}: {more} more files are not assigned", pupil.name));
        }
    }
    notes.extend(class.stray_work.iter().map(|path| not_assigned(path)));
    if !class.other_strays.is_empty() {
        notes.push(format!("the class also holds {}", counted(&class.other_strays, "other file")));
    }
    notes
}

pub fn on_runs(marks: &Marks) -> Vec<String> {
    let mut notes = Vec::new();
    for pupil in &marks.pupils {
        for (problem, mark) in marks.problems.iter().zip(&pupil.marks) {
            notes.extend(
                mark.alert.iter().map(|alert| format!("{}, {}: {alert}", pupil.name, problem.name)),
            );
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
                failure.output.as_ref().and_then(|output| output.saved_as.as_ref())
            {
                words += &format!("; the output is in {}", quoted(&from_here(&out.join(output))));
            }
            failures.push(words);
        }
    }
    failures
}
