//! A pupil's page.

use std::collections::BTreeSet;

use anstream::adapter::strip_str;

use super::explain::{self, Room};
use super::marks::{Mark, MarkedProblem, MarkedPupil};
use super::rows;
use super::terminal::escaped;
use crate::class::HandIn;
use crate::pipeline::{Judgement, Outcome};
use crate::rules::Verdict;
use crate::rules::points::{Group, Points, round};

/// With more lines of groups than this, like ones share a line even if they are no neighbours.
const MOST_GROUP_LINES: usize = 10;
const ROOM: Room = Room { input_lines: 6, warning_lines: 3, error_lines: 20 };

pub fn page(problems: &[MarkedProblem], pupil: &MarkedPupil) -> String {
    let mut page = format!("{}: {} points\n", escaped(&pupil.name), pupil.total());
    for (problem, mark) in problems.iter().zip(&pupil.marks) {
        let points = problem.points();
        page += &format!(
            "\n{}: {} of {} points",
            escaped(&problem.name),
            mark.points(),
            round(points.most())
        );
        if points.free > 0.0 {
            page += &format!(", {} of them free", points.free);
        }
        if let HandIn::Source { source, .. } = &mark.hand_in {
            page += &format!(", from {}", escaped(&source.name));
        }
        page += &format!("\n{}{}", summary(mark, points), failure(mark));
    }
    if let Some(names) = pupil.unassigned_names() {
        page += &format!(
            "\nNot judged, as only a source named after a problem is: {}\n",
            escaped(&names)
        );
    }
    strip_str(&page).to_string()
}

fn summary(mark: &Mark, points: &Points) -> String {
    let mut lines = Vec::new();
    match mark.why_not_run() {
        Some(reason) => lines.push(reason),
        None => lines.extend(group_lines(&mark.judgement, points)),
    }
    lines.extend(rows::usage(&mark.judgement));
    lines.extend(mark.remark().map(|remark| format!("note: {}", escaped(remark))));
    lines.extend(rows::remarks(&mark.judgement).iter().map(|remark| format!("note: it {remark}")));
    lines.iter().map(|line| format!("  {line}\n")).collect()
}

/// The first failure explained, or the compiler's errors, or nothing.
pub fn failure(mark: &Mark) -> String {
    let judgement = &mark.judgement;
    let text = match (&judgement.program, judgement.explained()) {
        (Err(failure), _) => explain::compiler_errors(failure, ROOM),
        (Ok(_), Some((case, outcome, _))) => format!(
            "First failure: {}{}",
            explain::headline(judgement, case, outcome),
            explain::details(judgement, &mark.saved, ROOM)
        ),
        (Ok(_), None) => String::new(),
    };
    strip_str(&text).to_string()
}

/// Groups that fared alike, and so share a line.
struct Like<'a> {
    verdicts: BTreeSet<Verdict>,
    is_paid: bool,
    /// Each with its place among all the groups.
    groups: Vec<(usize, &'a Group)>,
    earned: f64,
}

impl Like<'_> {
    fn is_of_single_tests(&self) -> bool {
        self.groups.iter().all(|(_, group)| group.test.is_some())
    }

    /// Such as `tests 1 to 4, 7`.
    fn name(&self) -> String {
        const MOST_RUNS: usize = 4;
        if let [(_, only)] = self.groups[..] {
            return only.name.clone();
        }
        let mut runs = Vec::new();
        for run in self.groups.chunk_by(|a, b| a.0 + 1 == b.0) {
            let [first, last] = [run[0].1, run[run.len() - 1].1]
                .map(|group| group.test.as_ref().unwrap_or(&group.name));
            runs.push(if run.len() == 1 { first.clone() } else { format!("{first} to {last}") });
        }
        if runs.len() > MOST_RUNS {
            runs.truncate(MOST_RUNS);
            runs.push("…".into());
        }
        format!("{}{}", if self.is_of_single_tests() { "tests " } else { "" }, runs.join(", "))
    }
}

fn outcomes<'a>(judgement: &'a Judgement, group: &'a Group) -> impl Iterator<Item = &'a Outcome> {
    group.cases.iter().flat_map(|&case| &judgement.outcomes[case])
}

/// Without `is_tight`, only neighbouring tests are folded.
fn fold<'a>(judgement: &Judgement, points: &'a Points, is_tight: bool) -> Vec<Like<'a>> {
    let mut lines: Vec<Like> = Vec::new();
    let paid = points.by_group(&judgement.credits());
    for (place, (group, earned)) in points.groups.iter().zip(paid).enumerate() {
        let verdicts = outcomes(judgement, group).map(Outcome::verdict).collect();
        let own = Like { verdicts, is_paid: earned > 0.0, groups: vec![(place, group)], earned };
        let first_open = if is_tight { 0 } else { lines.len().saturating_sub(1) };
        let takes = |line: &&mut Like| {
            let may_fold = is_tight || line.is_of_single_tests() && own.is_of_single_tests();
            may_fold && line.verdicts == own.verdicts && line.is_paid == own.is_paid
        };
        match lines[first_open..].iter_mut().find(takes) {
            Some(line) => {
                line.groups.push((place, group));
                line.earned += earned;
            }
            None => lines.push(own),
        }
    }
    lines
}

fn group_lines(judgement: &Judgement, points: &Points) -> Vec<String> {
    let mut folded = fold(judgement, points, false);
    if folded.len() > MOST_GROUP_LINES {
        folded = fold(judgement, points, true);
    }
    let names = Vec::from_iter(folded.iter().map(|like| escaped(&like.name())));
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (like, name) in folded.iter().zip(names) {
        let all =
            Vec::from_iter(like.groups.iter().flat_map(|(_, group)| outcomes(judgement, group)));
        let passed = all.iter().filter(|outcome| outcome.fault.is_none()).count();
        let worth = round(like.groups.iter().map(|(_, group)| group.worth).sum());
        let earned = round(like.earned);
        let mut line =
            format!("{name:width$}  {earned:>3} of {worth} points  {passed}/{} passed", all.len());
        for count in rows::failure_counts(all.iter().copied()) {
            line += &format!(", {count}");
        }
        if passed == all.len() && earned == 0.0 && worth > 0.0 {
            line += ", but other tests must pass too";
        }
        lines.push(line);
    }
    lines
}
