//! The teacher's page: one file, with no script, that needs no network. `maud` escapes all text.

mod grid;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::marks::{Mark, MarkedProblem, MarkedPupil, Marks};
use super::terminal::{escaped, escaped_lines};
use super::{feedback, rows};
use crate::class::HandIn;
use crate::rules::points::round;

pub fn page(title: &str, marks: &Marks) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Marks: " (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                (header(title, marks))
                (ranking(marks))
                @for problem in 0..marks.problems.len() { (grid::section(marks, problem)) }
                section #pupils {
                    h2 { "Pupils" }
                    @for (index, pupil) in marks.pupils.iter().enumerate() { (card(marks, index, pupil)) }
                }
            }
        }
    };
    page.into_string()
}

/// The anchor of a pupil's card. A problem's number after it gives that of one mark.
fn anchor(pupil: usize) -> String {
    format!("pupil-{}", pupil + 1)
}

fn mark_anchor(pupil: usize, problem: usize) -> String {
    format!("{}-{}", anchor(pupil), problem + 1)
}

fn header(title: &str, marks: &Marks) -> Markup {
    html! {
        header {
            h1 { "Marks: " (escaped(title)) }
            nav {
                a href="#ranking" { "Ranking" }
                @for (index, problem) in marks.problems.iter().enumerate() {
                    a href={ "#problem-" (index + 1) } { (escaped(&problem.name)) }
                }
                a href="#pupils" { "Pupils" }
            }
        }
        @for warning in marks.warnings() { p.warning { strong { "Warning: " } (escaped(&warning)) } }
    }
}

fn ranking(marks: &Marks) -> Markup {
    let most: f64 = marks.problems.iter().map(|problem| problem.points().most()).sum();
    let mean = |points: &dyn Fn(&MarkedPupil) -> f64| {
        format!("{:.1}", marks.pupils.iter().map(points).sum::<f64>() / marks.pupils.len() as f64)
    };
    html! {
        section #ranking {
            h2 { "Ranking" }
            table.ranking {
                thead { tr {
                    th { "Rank" }
                    th.name { "Pupil" }
                    @for problem in &marks.problems { th { (escaped(&problem.name)) } }
                    th { "Total" }
                    th.name { "of " (round(most)) }
                } }
                tbody {
                    @for (rank, index) in marks.ranking() {
                        @let pupil = &marks.pupils[index];
                        tr {
                            td { (rank) }
                            th.name { a href={ "#" (anchor(index)) } { (escaped(&pupil.name)) } }
                            @for (problem, mark) in pupil.marks.iter().enumerate() {
                                td { a href={ "#" (mark_anchor(index, problem)) } { (tag(mark)) (mark.points()) } }
                            }
                            td.total { (pupil.total()) }
                            td.bar { span style={ "width:" (round((100.0 * pupil.total() / most).min(100.0))) "%" } {} }
                        }
                    }
                    tr.summary {
                        td {}
                        th.name { "Mean" }
                        @for problem in 0..marks.problems.len() { td { (mean(&|pupil| pupil.marks[problem].points())) } }
                        td { (mean(&MarkedPupil::total)) }
                        td {}
                    }
                }
            }
        }
    }
}

/// A word beside a mark for which no test was run.
fn tag(mark: &Mark) -> Markup {
    let Err(failure) = &mark.judgement.program else { return html! {} };
    let word = match mark.hand_in {
        _ if failure.is_compile_error() => "CE",
        HandIn::Absent(_) => "no source",
        _ => "not judged",
    };
    html! { small.tag { (word) } }
}

fn card(marks: &Marks, index: usize, pupil: &MarkedPupil) -> Markup {
    html! {
        article id=(anchor(index)) {
            h3 { (escaped(&pupil.name)) span { (pupil.total()) " points" } }
            @for (number, (problem, mark)) in marks.problems.iter().zip(&pupil.marks).enumerate() {
                div.mark id=(mark_anchor(index, number)) { (one_mark(problem, mark)) }
            }
            @if let Some(names) = pupil.unassigned_names() {
                p.note { "Not assigned to any problem: " (escaped(&names)) }
            }
        }
    }
}

fn one_mark(problem: &MarkedProblem, mark: &Mark) -> Markup {
    let failure = feedback::failure(mark);
    html! {
        h4 { (escaped(&problem.name)) span { (mark.points()) " of " (round(problem.points().most())) } }
        div {
            p {
                @if let HandIn::Source { source, .. } = &mark.hand_in { code { (escaped(&source.name)) } " " }
                span.quiet { (mark.why_not_run().or_else(|| rows::usage(&mark.judgement)).unwrap_or_default()) }
            }
            @if let Some(remark) = mark.remark() { p.note { (escaped(remark)) } }
            @for remark in rows::remarks(&mark.judgement) { p.note { "It " (remark) } }
            @if !failure.is_empty() { pre { (failure) } }
            @if let Some(text) = &mark.source_text {
                details {
                    summary { "Source" }
                    pre.source {
                        @for line in escaped_lines(&text.replace('\t', "    ")).lines() { span { (line) "\n" } }
                    }
                }
            }
        }
    }
}
