//! One problem's grid of pupils by tests.

use maud::{Markup, html};

use super::{anchor, mark_anchor, name};
use crate::files;
use crate::files::shown::escaped;
use crate::marking::marks::{Mark, MarkedProblem, Marks};
use crate::marking::pages::feedback;
use crate::rules::Verdict;
use crate::rules::points::round;

/// So many columns fit a laptop, and a sheet of paper. More get another table.
const MOST_COLUMNS: usize = 24;
/// A longer name of a test is written upwards.
const SHORT_NAME: usize = 4;

/// The sign, the style and the meaning of a cell. The sign alone tells them apart.
type Look = (&'static str, &'static str, &'static str);

const UNPAID: Look = ("(✓)", "unpaid", "right, but other tests must pass too");
const LOOKS: [(Verdict, Look); 7] = [
    (Verdict::Accepted, ("✓", "right", "right")),
    (Verdict::WrongAnswer, ("W", "wrong", "wrong answer")),
    (Verdict::TimeLimit, ("T", "limit", "too slow")),
    (Verdict::MemoryLimit, ("M", "limit", "too much memory")),
    (Verdict::OutputLimit, ("O", "limit", "too much output")),
    (Verdict::RuntimeError, ("R", "crash", "crashed")),
    (Verdict::CheckerFailed, ("?", "crash", "checker failed")),
];
const OTHER_LOOKS: [Look; 3] = [
    UNPAID,
    ("40%", "partial", "a share of the points"),
    ("·", "skipped", "not run, as it could earn nothing"),
];

struct Column {
    /// None for the column of what a group pays.
    test: Option<usize>,
    /// The group whose heading stands over it.
    heading: Option<usize>,
    /// The group whose worth stands over it.
    paying: Option<usize>,
}

/// A test stands under the first group that holds it, and each group ends with what it pays.
fn columns(problem: &MarkedProblem) -> Vec<Column> {
    let mut columns = Vec::new();
    let mut is_placed = vec![false; problem.tests.len()];
    for (index, group) in problem.groups.iter().enumerate() {
        if let (Some(_), &[test]) = (&group.test, &group.tests[..]) {
            columns.push(Column { test: Some(test), heading: None, paying: Some(index) });
            is_placed[test] = true;
            continue;
        }
        for &test in &group.tests {
            if !is_placed[test] {
                columns.push(Column { test: Some(test), heading: Some(index), paying: None });
                is_placed[test] = true;
            }
        }
        columns.push(Column { test: None, heading: Some(index), paying: Some(index) });
    }
    for test in (0..is_placed.len()).filter(|&test| !is_placed[test]) {
        columns.push(Column { test: Some(test), heading: None, paying: None });
    }
    columns
}

pub fn section(marks: &Marks, index: usize) -> Markup {
    let problem = &marks.problems[index];
    let columns = columns(problem);
    let per_table = columns.len().div_ceil(columns.len().div_ceil(MOST_COLUMNS));
    let looks = LOOKS.iter().map(|(_, look)| look).chain(&OTHER_LOOKS);
    html! {
        section.problem id=(anchor("problem", index)) {
            h2 {
                (name(&problem.name)) " "
                span.quiet {
                    (problem.tests.len()) " tests, " (problem.limits)
                    @if problem.free > 0.0 { "; everyone gets " (round(problem.free)) " free points" }
                }
            }
            p.legend { @for (sign, style, meaning) in looks { span { b class=(style) { (sign) } (meaning) } " " } }
            @for (number, columns) in columns.chunks(per_table).enumerate() {
                div.scrolls { table.grid { (head(marks, index, columns)) (body(marks, index, columns, number == 0)) } }
            }
        }
    }
}

/// What the codes on the cards mean.
pub fn codes() -> Markup {
    html! {
        p.legend {
            @for (verdict, (_, _, meaning)) in LOOKS[1..].iter().filter(|(own, _)| *own != Verdict::CheckerFailed) { span { b { (verdict.code()) } (meaning) } " " }
            span { b { "CE" } "does not compile" }
        }
    }
}

fn head(marks: &Marks, index: usize, columns: &[Column]) -> Markup {
    let problem = &marks.problems[index];
    let passed = |test: usize| {
        let verdicts =
            Vec::from_iter(marks.column(index).filter_map(|mark| Some(mark.result(test)?.verdict)));
        format!(
            "{}/{}",
            verdicts.iter().filter(|&&verdict| verdict == Verdict::Accepted).count(),
            verdicts.len()
        )
    };
    let label = |column: &Column| column.test.map(|test| files::split(&problem.tests[test].name).1);
    let is_upright =
        columns.iter().filter_map(label).any(|label| label.chars().count() > SHORT_NAME);
    html! {
        thead {
            // A browser repeats this head on each sheet of paper.
            tr.on-paper { th colspan=(columns.len() + 2) { (name(&problem.name)) } }
            @if columns.iter().any(|column| column.heading.is_some()) {
                tr {
                    th.name {}
                    td {}
                    @for run in columns.chunk_by(|a, b| a.heading == b.heading) {
                        th.group colspan=(run.len()) {
                            @if let Some(group) = run[0].heading { (name(&problem.groups[group].name)) }
                        }
                    }
                }
            }
            tr {
                th.name { "Pupil" }
                th.points { "Points" }
                @for column in columns {
                    @match column.test {
                        Some(test) => th.test title=(escaped(&problem.tests[test].name)) {
                            span.upright[is_upright] { (escaped(label(column).unwrap_or_default())) }
                        },
                        None => th.paid { "pays" },
                    }
                }
            }
            tr.passed {
                th.name { "Passed, of those run" }
                td {}
                @for column in columns { td { @if let Some(test) = column.test { (passed(test)) } } }
            }
            tr.worth {
                th.name { "Worth" }
                td.points { (round(problem.most)) }
                @for column in columns {
                    td.paid[column.test.is_none()] {
                        @if let Some(group) = column.paying { (round(problem.groups[group].worth)) }
                    }
                }
            }
        }
    }
}

/// The links back from the cards lead to the table that `is_first`.
fn body(marks: &Marks, index: usize, columns: &[Column], is_first: bool) -> Markup {
    let problem = &marks.problems[index];

    html! {
        tbody {
            @for (_, pupil) in marks.ranking() {
                @let mark = &marks.pupils[pupil].marks[index];
                @let id = is_first.then(|| mark_anchor("grid", pupil, index));
                tr {
                    th.name {
                        a id=[id] href={ "#" (mark_anchor("pupil", pupil, index)) } { (name(&marks.pupils[pupil].name)) }
                    }
                    td.points { (mark.points()) }
                    @match mark.why_not_run() {
                        Some(reason) => td.excuse colspan=(columns.len()) { (reason) },
                        None => @for column in columns { (cell(problem, mark, column)) },
                    }
                    @let reasons = [mark.why_unpaid(problem), mark.by_hand().iter().map(|line| escaped(line)).collect()].concat();
                    @if !reasons.is_empty() { td.why { (reasons.join(" ")) } }
                }
            }
        }
    }
}

fn cell(problem: &MarkedProblem, mark: &Mark, column: &Column) -> Markup {
    let paid = column.paying.map(|group| round(mark.by_group[group]));
    let worth = column.paying.map(|group| round(problem.groups[group].worth));
    let Some(test) = column.test else { return html! { td.paid { (paid.unwrap_or_default()) } } };
    let Some(result) = mark.result(test) else { return html! { td.skipped { "·" } } };
    let is_right = result.verdict == Verdict::Accepted;
    let reason = (!is_right).then(|| feedback::headline(problem, mark, test));
    let own = LOOKS.iter().find(|(verdict, _)| *verdict == result.verdict);
    let (sign, style, _) = own.map_or(UNPAID, |&(_, look)| look);
    html! {
        @if is_right && paid == Some(0.0) && paid != worth && result.share > 0.0 {
            td.(UNPAID.1) { (UNPAID.0) }
        } @else if result.share < 1.0 && (is_right || result.share > 0.0) {
            td.partial title=[reason] { (percent(result.share)) }
        } @else if is_right && paid != worth {
            td.partial { (paid.unwrap_or_default()) }
        } @else {
            td.(style) title=[reason] { (sign) }
        }
    }
}

/// A share between nothing and all never reads as either.
fn percent(share: f64) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "<1%".into(),
        100.0 => ">99%".into(),
        whole => format!("{whole}%"),
    }
}
