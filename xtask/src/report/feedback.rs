//! A pupil's page.

use anstream::adapter::strip_str;

use super::explain::{self, Pointers};
use super::rows;
use super::terminal::escaped;
use crate::judge::Judgement;
use crate::suite::points::{Points, round};

/// What a pupil got for one problem.
pub struct Section<'a> {
    pub problem: &'a str,
    pub judgement: &'a Judgement,
    pub pointers: Pointers,
}

pub fn page(pupil: &str, sections: &[Section], unassigned: &[String]) -> String {
    let total = round(sections.iter().filter_map(|section| section.judgement.points()).sum());
    let mut page = format!("{}: {total} points\n", escaped(pupil));
    for Section { problem, judgement, pointers } in sections {
        let Some(points) = judgement.task.suite.points() else { continue };
        let earned = round(points.earned(&judgement.credits()));
        page += &format!("\n{problem}: {earned} of {} points", round(points.most()));
        if points.free > 0.0 {
            page += &format!(", {} of them free", points.free);
        }
        if !judgement.name.is_empty() {
            page += &format!(", from {}", escaped(&judgement.name));
        }
        page += &format!("\n{}", result(judgement, points, pointers));
    }
    if !unassigned.is_empty() {
        let files = escaped(&unassigned.join(", "));
        page += &format!("\nNot judged, as only a source named after a problem is: {files}\n");
    }
    strip_str(&page).to_string()
}

fn result(judgement: &Judgement, points: &Points, pointers: &Pointers) -> String {
    if let Err(failure) = &judgement.program {
        let start = if failure.is_compile_error() { "CE: it does not compile. " } else { "" };
        let line = format!("  {start}{}", explain::short_reason(failure).unwrap_or_default());
        return format!("{}\n{}", line.trim_end(), explain::compiler_errors(failure));
    }
    let mut text = groups(judgement, points);
    for remark in rows::remarks(judgement) {
        text += &format!("  note: it {remark}\n");
    }
    if let Some((case, outcome, _)) = judgement.explained() {
        text += &format!("First failure: {}", explain::headline(judgement, case, outcome));
        text += &explain::details(judgement, pointers);
    }
    text
}

fn groups(judgement: &Judgement, points: &Points) -> String {
    let width = points.groups.iter().map(|group| group.name.chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for (group, earned) in points.groups.iter().zip(points.by_group(&judgement.credits())) {
        let outcomes = || group.cases.iter().flat_map(|&case| &judgement.outcomes[case]);
        let passed = outcomes().filter(|outcome| outcome.fault.is_none()).count();
        text += &format!(
            "  {:width$}  {:>3} of {} points",
            group.name,
            round(earned),
            round(group.worth)
        );
        text += &format!("  {passed}/{} passed", group.cases.len());
        for count in rows::failure_counts(outcomes()) {
            text += &format!(", {count}");
        }
        text += "\n";
    }
    text
}
