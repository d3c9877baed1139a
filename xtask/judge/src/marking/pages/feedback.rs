//! A pupil's page.

use crate::class::Feedback;
use crate::files::shown::{escaped, excerpt, padding, quoted, widest};
use crate::marking::marks::{Failure, Mark, MarkedProblem, MarkedPupil, State};
use crate::rules::points::round;

pub fn page(problems: &[MarkedProblem], pupil: &MarkedPupil, feedback: Feedback) -> String {
    let mut page = format!("{}: {} points\n", escaped(&pupil.name), pupil.total());
    for (problem, mark) in problems.iter().zip(&pupil.marks) {
        page += &format!("\n{}: ", escaped(&problem.name));
        page += &format!("{} of {} points", mark.points(), round(problem.most));
        if problem.free > 0.0 {
            page += &format!(", {} of them free", problem.free);
        }
        if let Some(source) = mark.sources.first() {
            page += &format!(", from {}", escaped(&source.name));
        }
        page += &format!("\n{}", summary(problem, mark, feedback));
        if let State::CompileError { errors, .. } = &mark.state {
            page += errors;
        }
        if let Some(failure) = &mark.failure {
            page += &match feedback {
                Feedback::Full => explanation(problem, mark, failure),
                Feedback::Verdicts => failure.warnings.clone(),
            };
        }
    }
    if let Some(names) = &pupil.unassigned {
        page += &format!(
            "\nNot judged, as only a source named after a problem is: {}\n",
            escaped(names)
        );
    }
    page
}

fn summary(problem: &MarkedProblem, mark: &Mark, feedback: Feedback) -> String {
    let mut lines = Vec::from_iter(mark.by_hand().as_deref().map(escaped));
    match mark.why_not_run() {
        Some(reason) => lines.push(reason),
        None => lines.extend(group_lines(problem, mark)),
    }
    lines.extend(mark.usage.clone());
    if !mark.versions.is_empty() {
        lines.push("The best of these versions counts:".into());
    }
    for version in &mark.versions {
        lines.push(format!("  {}: {}", escaped(&version.name), version.outcome()));
    }
    let mut remarks = mark.remarks.clone();
    if feedback == Feedback::Full {
        remarks.extend(mark.remarks_on_runs.clone());
    } else if let Some(convention) = problem.convention.as_ref().filter(|_| mark.failure.is_some())
    {
        remarks.push(escaped(convention));
    }
    lines.extend(remarks.iter().map(|remark| format!("note: {remark}")));
    lines.iter().map(|line| format!("  {line}\n")).collect()
}

fn group_lines(problem: &MarkedProblem, mark: &Mark) -> Vec<String> {
    let groups = mark.group_lines(problem);
    let width = widest(&Vec::from_iter(groups.iter().map(|group| group.name.clone())));
    let mut lines = Vec::new();
    for group in groups {
        let name = format!("{}{}", group.name, padding(&group.name, width));
        lines.push(format!(
            "{name}  {:>3} of {} points  {}",
            group.earned, group.worth, group.verdicts
        ));
    }
    lines.extend(mark.rounding(problem).map(|rest| format!("the problem's rounding: {rest:+}")));
    lines
}

/// Such as `WA on test 3: expected …`.
pub fn headline(problem: &MarkedProblem, mark: &Mark, test: usize) -> String {
    let Some(result) = mark.result(test) else { return String::new() };
    format!(
        "{} on test {}: {}",
        result.verdict.code(),
        escaped(&problem.tests[test].name),
        result.reason
    )
}

fn explanation(problem: &MarkedProblem, mark: &Mark, failure: &Failure) -> String {
    let mut text = format!("First failure: {}\n", headline(problem, mark, failure.test));
    for (what, shown) in failure.files() {
        let place = shown.file.saved_as.as_ref().map(|name| format!(", from {}", quoted(name)));
        let title = format!("{what}{}", place.unwrap_or_default());
        if shown.start.is_blank() {
            text += &format!("  {title}: it is empty\n");
        } else {
            text += &excerpt(&title, shown.lines());
        }
    }
    text + &failure.clues
}
