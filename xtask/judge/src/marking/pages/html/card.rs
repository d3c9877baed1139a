//! A pupil's card, with all that settles an appeal.

use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{anchor, mark_anchor, name};
use crate::files::shown::{escaped, escaped_lines};
use crate::marking::marks::{Failure, Mark, MarkedProblem, Marks, Saved, Shown, SourceText, State};
use crate::marking::pages::feedback;
use crate::rules::Verdict;
use crate::rules::points::round;

/// In a relative address, no other character of a file's name may keep its meaning.
const ESCAPED_IN_LINKS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

pub fn card(marks: &Marks, index: usize) -> Markup {
    let pupil = &marks.pupils[index];
    let to_ranking = html! { a href={ "#" (anchor("rank", index)) } { "ranking" } };
    html! {
        article id=(anchor("pupil", index)) tabindex="-1" {
            h3 { (name(&pupil.name)) " " span.total { (pupil.total()) " points" } " " span.back { "Back to the " (to_ranking) } }
            @if let Some(names) = &pupil.unassigned { p.note { "Not assigned to any problem: " (escaped(names)) } }
            @for (number, (problem, mark)) in marks.problems.iter().zip(&pupil.marks).enumerate() {
                div.mark id=(mark_anchor("pupil", index, number)) tabindex="-1" {
                    h4 {
                        (name(&problem.name)) " " span.total { (mark.points()) " of " (round(problem.most)) } " "
                        span.quiet { (name(&pupil.name)) } " "
                        span.back {
                            "Back to the " (to_ranking) " or the "
                            a href={ "#" (mark_anchor("grid", index, number)) } { "grid" }
                        }
                    }
                    (one_mark(problem, mark))
                    @if let (Some(names), true) = (&pupil.unassigned, mark.sources.is_empty()) {
                        p.note { "Named for no problem, and so not judged: " (escaped(names)) }
                    }
                }
            }
        }
    }
}

fn one_mark(problem: &MarkedProblem, mark: &Mark) -> Markup {
    html! {
        @if let Some(line) = mark.by_hand() { p.by-hand { (escaped(&line)) } }
        @if let Some(line) = mark.why_not_run().or(mark.usage.clone()) { p.quiet { (line) } }
        @for remark in mark.remarks.iter().chain(&mark.remarks_on_runs) { p.note { "Note: " (remark) } }
        @if !mark.versions.is_empty() {
            p { "The best of these versions counts:" }
            ul.versions {
                @for version in &mark.versions {
                    li { (linked(&version.file, html! { code { (name(&version.name)) } })) ": " (version.outcome()) }
                }
            }
        }
        @for text in &mark.sources { (source(text)) }
        @if let State::CompileError { errors, .. } = &mark.state && !errors.is_empty() { pre { (errors) } }
        @let is_plain = mark.failure.is_none() && round(mark.earned) == round(problem.most);
        @if !is_plain && (matches!(mark.state, State::Judged) || mark.earned > 0.0) { (sum(problem, mark)) }
        @if let Some(failure) = &mark.failure {
            (explanation(problem, mark, failure))
            (other_failures(problem, mark, failure.test))
        }
    }
}

fn sum(problem: &MarkedProblem, mark: &Mark) -> Markup {
    html! {
        table.sum {
            @if matches!(mark.state, State::Judged) {
                @for line in mark.group_lines(problem) {
                    tr { th { (line.name) } td { b { (line.earned) } " of " (line.worth) } td { (line.verdicts) } }
                }
            }
            @if problem.free > 0.0 { tr { th { "free points" } td { b { (round(problem.free)) } } td {} } }
            @if let Some(rest) = mark.rounding(problem) {
                tr { th { "the problem's rounding" } td { b { (format!("{rest:+}")) } } td {} }
            }
        }
    }
}

fn explanation(problem: &MarkedProblem, mark: &Mark, failure: &Failure) -> Markup {
    html! {
        p.failure { (feedback::headline(problem, mark, failure.test)) }
        div.panes { @for (what, file) in failure.files() { (pane(what, file)) } }
        @if !failure.clues.is_empty() { pre { (failure.clues) } }
    }
}

fn pane(what: &str, shown: &Shown) -> Markup {
    html! {
        figure {
            figcaption { (linked(&shown.file, html! { (what) })) }
            @if shown.start.is_blank() {
                p.quiet { "The " (what) " is empty." }
            } @else {
                pre { (escaped_lines(&shown.lines().join("\n"))) }
            }
        }
    }
}

/// A link to the saved file, or only the `label` if there is none.
fn linked(file: &Saved, label: Markup) -> Markup {
    match &file.saved_as {
        Some(name) => html! { a href=(utf8_percent_encode(name, ESCAPED_IN_LINKS)) { (label) } },
        None => label,
    }
}

/// Neighbours that failed for the same reason share a line.
fn other_failures(problem: &MarkedProblem, mark: &Mark, explained: usize) -> Markup {
    let mut failed = Vec::new();
    for (test, result) in mark.results.iter().enumerate() {
        if let Some(result) = result.as_ref().filter(|result| result.verdict != Verdict::Accepted)
            && test != explained
        {
            failed.push((escaped(&problem.tests[test].name), result));
        }
    }
    html! {
        @if !failed.is_empty() {
            ul.failures {
                @for alike in failed.chunk_by(|(_, a), (_, b)| a.verdict == b.verdict && a.reason == b.reason) {
                    @let names = Vec::from_iter(alike.iter().map(|(name, _)| name.as_str()));
                    @let result = alike[0].1;
                    @let noun = if names.len() == 1 { " on test " } else { " on tests " };
                    li { (result.verdict.code()) (noun) (names.join(", ")) ": " (result.reason) }
                }
            }
        }
    }
}

fn source(source: &SourceText) -> Markup {
    html! {
        details {
            summary {
                code { (name(&source.name)) }
                @if source.file.saved_as.is_some() { " " span.back { (linked(&source.file, html! { "open the file" })) } }
            }
            pre.source {
                @for line in escaped_lines(&source.text.replace('\t', "    ")).lines() { span { (line) "\n" } }
            }
        }
    }
}
