//! The teacher's page: one file, with no script, that needs no network. `maud` escapes all text.

mod card;
mod grid;

use std::ops::{Range, RangeInclusive};

use maud::{DOCTYPE, Markup, PreEscaped, html};
use unicode_width::UnicodeWidthStr;

use crate::files::shown::escaped;
use crate::marking::marks::{Mark, MarkedPupil, Marks, State};
use crate::rules::points::round;

pub fn page(title: &str, marks: &Marks) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Marks: " (escaped(title)) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                (header(title, marks))
                (ranking(marks))
                (notes(marks))
                @for problem in 0..marks.problems.len() { (grid::section(marks, problem)) }
                section #pupils {
                    h2 { "Pupils" }
                    (grid::codes())
                    @for index in 0..marks.pupils.len() { (card::card(marks, index)) }
                }
            }
        }
    };
    page.into_string()
}

/// The anchor of a pupil's place in one `part` of the page.
fn anchor(part: &str, pupil: usize) -> String {
    format!("{part}-{}", pupil + 1)
}

fn mark_anchor(part: &str, pupil: usize, problem: usize) -> String {
    format!("{}-{}", anchor(part, pupil), problem + 1)
}

/// A name in a script that runs from the right must not take the numbers beside it along.
fn name(text: &str) -> Markup {
    html! { bdi { (escaped(text)) } }
}

fn header(title: &str, marks: &Marks) -> Markup {
    html! {
        header {
            h1 { "Marks: " (name(title)) }
            nav {
                a href="#ranking" { "Ranking" }
                a href="#notes" { "Notes" }
                @for (index, problem) in marks.problems.iter().enumerate() {
                    a href={ "#" (anchor("problem", index)) } { (name(&problem.name)) }
                }
                a href="#pupils" { "Pupils" }
                label { input #print-sources type="checkbox"; " Print the sources" }
            }
        }
        @for warning in marks.warnings() { p.warning { strong { "Warning: " } (escaped(&warning)) } }
    }
}

fn ranking(marks: &Marks) -> Markup {
    let most: f64 = marks.problems.iter().map(|problem| problem.most).sum();
    html! {
        section #ranking {
            h2 { "Ranking" }
            @for problems in ranking_parts(marks) { div.scrolls { table.ranking {
                thead { tr {
                    th { "Rank" }
                    th.name { "Pupil" }
                    th { "Total" small { "of " (round(most)) } }
                    @for problem in &marks.problems[problems.clone()] {
                        th.title { (name(&problem.name)) small { "of " (round(problem.most)) } }
                    }
                } }
                tbody {
                    @for (rank, index) in marks.ranking() { (row(rank, index, &marks.pupils[index], problems.clone())) }
                    tr.summary {
                        td {}
                        th.name { "Mean" }
                        td { (mean(marks.pupils.iter().map(MarkedPupil::total))) }
                        @for problem in problems { td { (mean(marks.column(problem).map(Mark::points))) } }
                    }
                }
            } } }
        }
    }
}

/// The problems of each table of the ranking, so that it fits a sheet of paper.
fn ranking_parts(marks: &Marks) -> Vec<Range<usize>> {
    /// In letters of a heading.
    const ROOM: usize = 110;
    const WIDTHS: RangeInclusive<usize> = 7..=30;
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut room = 0;
    for (index, problem) in marks.problems.iter().enumerate() {
        let width = (problem.name.width() + 1).clamp(*WIDTHS.start(), *WIDTHS.end());
        match parts.last_mut() {
            Some(part) if width <= room => part.end += 1,
            _ => {
                parts.push(index..index + 1);
                room = ROOM;
            }
        }
        room -= width;
    }
    parts
}

/// What was said of the hand-ins, and by what rules each problem was marked.
fn notes(marks: &Marks) -> Markup {
    html! {
        section #notes {
            h2 { "Notes" }
            ul {
                @for note in &marks.notes { li { (escaped(note)) } }
                @for problem in &marks.problems {
                    li {
                        (escaped(&problem.line()))
                        @if !problem.notes.is_empty() {
                            ul.quiet { @for note in &problem.notes { li { (escaped(note)) } } }
                        }
                    }
                }
            }
        }
    }
}

fn row(rank: usize, index: usize, pupil: &MarkedPupil, problems: Range<usize>) -> Markup {
    let id = (problems.start == 0).then(|| anchor("rank", index));
    html! {
        tr {
            td { (rank) }
            th.name { a id=[id] href={ "#" (anchor("pupil", index)) } { (name(&pupil.name)) } }
            td.total { (pupil.total()) }
            @for (problem, mark) in problems.clone().zip(&pupil.marks[problems]) {
                td {
                    @if let Some(word) = tag(mark) { small.tag { (word) } " " }
                    a href={ "#" (mark_anchor("pupil", index, problem)) } { (mark.points()) }
                }
            }
        }
    }
}

fn mean(points: impl Iterator<Item = f64>) -> String {
    let points = Vec::from_iter(points);
    format!("{:.1}", points.iter().sum::<f64>() / points.len().max(1) as f64)
}

/// A word beside a mark that was changed by hand, or for which no test was run.
fn tag(mark: &Mark) -> Option<&'static str> {
    match mark.state {
        _ if mark.change().is_some() || mark.scaling.is_some() => Some("adjusted"),
        State::Judged => None,

        State::Absent(_) => Some("no source"),
        State::NotJudged(_) => Some("not judged"),
        State::CompileError { .. } => Some("CE"),
    }
}
