//! One problem's grid of pupils by tests.

use maud::{Markup, html};

use super::mark_anchor;
use crate::pipeline::Judgement;
use crate::process::megabytes;
use crate::report::explain;
use crate::report::marks::{MarkedProblem, Marks};
use crate::report::terminal::escaped;
use crate::rules::Verdict;
use crate::rules::points::{Group, round};
use crate::suite::points_file::number_in;

/// So many tests fit a laptop, and a sheet of paper. More get another table.
const MOST_COLUMNS: usize = 60;

/// The sign, the style and the meaning of a cell. The sign alone tells them apart.
type Look = (&'static str, &'static str, &'static str);

const PARTIAL: Look = ("½", "partial", "part of the points");
const LOOKS: [(Verdict, Look); 7] = [
    (Verdict::Accepted, ("✓", "right", "right")),
    (Verdict::WrongAnswer, ("W", "wrong", "wrong answer")),
    (Verdict::TimeLimit, ("T", "limit", "too slow")),
    (Verdict::MemoryLimit, ("M", "limit", "too much memory")),
    (Verdict::OutputLimit, ("O", "limit", "too much output")),
    (Verdict::RuntimeError, ("R", "crash", "crashed")),
    (Verdict::CheckerFailed, ("?", "crash", "checker failed")),
];

struct Column<'a> {
    case: usize,
    /// The number over it.
    number: u64,
    /// The index of the first group of several tests that holds it, and that group.
    group: Option<(usize, &'a Group)>,
    starts_group: bool,
}

fn columns(problem: &MarkedProblem) -> Vec<Column<'_>> {
    let cases = &problem.task.suite.cases;
    let mut numbers = Vec::from_iter(cases.iter().filter_map(|case| number_in(&case.name)));
    numbers.dedup();
    // The tests keep the numbers in their names only if those are short, and in order.
    if numbers.len() != cases.len() || !numbers.is_sorted() || numbers.last() >= Some(&1000) {
        numbers = (1..).take(cases.len()).collect();
    }

    let mut columns = Vec::new();
    for (case, number) in numbers.into_iter().enumerate() {
        let mut groups = problem.points().groups.iter().enumerate();
        let group = groups.find(|(_, group)| group.test.is_none() && group.cases.contains(&case));
        columns.push(Column { case, number, group, starts_group: false });
    }
    columns.sort_by_key(Column::group_index);
    for group in columns.chunk_by_mut(|a, b| a.group_index() == b.group_index()) {
        group[0].starts_group = true;
    }
    columns
}

impl Column<'_> {
    fn group_index(&self) -> Option<usize> {
        self.group.map(|(index, _)| index)
    }
}

pub fn section(marks: &Marks, index: usize) -> Markup {
    let problem = &marks.problems[index];
    let limits = problem.task.limits;
    let columns = columns(problem);
    let looks = LOOKS.iter().map(|(_, look)| look).chain([&PARTIAL]);
    html! {
        section.problem id={ "problem-" (index + 1) } {
            h2 {
                (escaped(&problem.name))
                span { (columns.len()) " tests, " (limits.time.as_millis()) " ms, " (megabytes(limits.memory)) " MB" }
            }
            p.legend { @for (sign, style, meaning) in looks { span { b class=(style) { (sign) } (meaning) } } }
            @for columns in columns.chunks(MOST_COLUMNS) { div.scrolls { (table(marks, index, columns)) } }
        }
    }
}

fn table(marks: &Marks, problem: usize, columns: &[Column]) -> Markup {
    let cases = &marks.problems[problem].task.suite.cases;
    let passed = |case: usize| {
        let outcomes =
            marks.pupils.iter().flat_map(|pupil| &pupil.marks[problem].judgement.outcomes[case]);
        outcomes.filter(|outcome| outcome.fault.is_none()).count()
    };
    html! {
        table.grid style={ "--tests:" (columns.len()) } {
            thead {
                @if columns.iter().any(|column| column.group.is_some()) { (group_headings(columns)) }
                tr {
                    th.name { "Pupil" }
                    th.points { "Points" }
                    @for column in columns {
                        th.start[column.starts_group] title=(escaped(&cases[column.case].name)) { (column.number) }
                    }
                }
            }
            tbody {
                @for (_, index) in marks.ranking() {
                    @let pupil = &marks.pupils[index];
                    @let mark = &pupil.marks[problem];
                    tr {
                        th.name { a href={ "#" (mark_anchor(index, problem)) } { (escaped(&pupil.name)) } }
                        td.points { (mark.points()) }
                        @match mark.why_not_run() {
                            Some(reason) => td.excuse.start colspan=(columns.len()) title=(reason) { (reason) },
                            None => @for column in columns { (cell(&mark.judgement, column)) },
                        }
                    }
                }
                tr.summary {
                    th.name colspan="2" { "Passed, of " (marks.pupils.len()) }
                    @for column in columns { td.start[column.starts_group] { (passed(column.case)) } }
                }
            }
        }
    }
}

fn group_headings(columns: &[Column]) -> Markup {
    html! {
        tr {
            td colspan="2" {}
            @for columns in columns.chunk_by(|a, b| a.group_index() == b.group_index()) {
                th.group.start colspan=(columns.len()) {
                    @if let Some((_, group)) = columns[0].group {
                        div title=(escaped(&group.name)) { (escaped(&group.name)) }
                        div { (round(group.worth)) " p" }
                    }
                }
            }
        }
    }
}

fn cell(judgement: &Judgement, column: &Column) -> Markup {
    let Some(outcome) = &judgement.outcomes[column.case] else { return html! { td {} } };
    let is_partial = outcome.fault.is_some() && outcome.credit.share() > 0.0;
    let own = LOOKS.iter().find(|(verdict, _)| *verdict == outcome.verdict() && !is_partial);
    let (sign, style, _) = own.map_or(PARTIAL, |&(_, look)| look);
    let case = &judgement.task.suite.cases[column.case];
    let reason = outcome.fault.as_ref().map(|_| {
        format!(
            "{} {}: {}",
            outcome.verdict().code(),
            escaped(&case.name),
            explain::reason(judgement, outcome)
        )
    });
    html! { td.(style).start[column.starts_group] title=[reason] { (sign) } }
}
