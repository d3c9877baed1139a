//! The lines that a mark is added up from.

use std::collections::BTreeSet;

use super::{Mark, MarkedGroup, MarkedProblem};
use crate::files::shown::escaped;
use crate::files::some_of;
use crate::rules::Verdict;
use crate::rules::points::round;

/// With more lines than this, like groups share a line even if they are no neighbours.
const MOST_LINES: usize = 10;

pub struct GroupLine {
    /// Such as `tests 1 to 4, 7`.
    pub name: String,
    pub earned: f64,
    pub worth: f64,
    /// Such as `3/4 passed, 1 × WA`.
    pub verdicts: String,
}

/// Groups that fared alike, and so share a line.
struct Like<'a> {
    verdicts: BTreeSet<Verdict>,
    is_paid: bool,
    /// Each with its place among all the groups.
    groups: Vec<(usize, &'a MarkedGroup)>,
    earned: f64,
}

impl Like<'_> {
    fn is_of_single_tests(&self) -> bool {
        self.groups.iter().all(|(_, group)| group.test.is_some())
    }

    fn name(&self) -> String {
        const MOST_RUNS: usize = 4;
        if let [(_, only)] = self.groups[..] {
            return only.name.clone();
        }
        let label = |group: &MarkedGroup| group.test.as_ref().unwrap_or(&group.name).clone();
        let mut runs = Vec::new();
        for run in self.groups.chunk_by(|a, b| a.0 + 1 == b.0) {
            runs.push(match run {
                [(_, first), .., (_, last)] => format!("{} to {}", label(first), label(last)),
                _ => label(run[0].1),
            });
        }
        if runs.len() > MOST_RUNS {
            runs.truncate(MOST_RUNS);
            runs.push("…".into());
        }
        format!("{}{}", if self.is_of_single_tests() { "tests " } else { "" }, runs.join(", "))
    }
}

impl Mark {
    pub fn group_lines(&self, problem: &MarkedProblem) -> Vec<GroupLine> {
        let mut folded = self.fold(problem, false);
        if folded.len() > MOST_LINES {
            folded = self.fold(problem, true);
        }
        folded.iter().map(|like| self.line(problem, like)).collect()
    }

    /// What the problem's judge adds to the groups and the free points, or takes, by rounding.
    pub fn rounding(&self, problem: &MarkedProblem) -> Option<f64> {
        let rest = round(self.earned - problem.free - self.by_group.iter().sum::<f64>());
        (rest != 0.0).then_some(rest)
    }

    /// Why a group does not pay in full although its own tests pass, for each such group.
    pub fn why_unpaid(&self, problem: &MarkedProblem) -> Vec<String> {
        let mut reasons = Vec::new();
        for (group, &earned) in problem.groups.iter().zip(&self.by_group) {
            let passed =
                self.verdicts(group).filter(|&verdict| verdict == Verdict::Accepted).count();
            let failed = self.failed_among(group.needs.iter(), problem);
            if group.test.is_none()
                && passed == group.tests.len()
                && earned == 0.0
                && group.worth > 0.0
            {
                let needed =
                    if failed.is_empty() { "other tests".into() } else { some_of(&failed) };
                reasons.push(format!("{} needs {needed}, which failed.", escaped(&group.name)));
            }
        }
        reasons
    }

    /// The names of those `groups` in which a test has failed.
    fn failed_among<'a>(
        &self,
        groups: impl Iterator<Item = &'a usize>,
        problem: &MarkedProblem,
    ) -> Vec<String> {
        let groups =
            BTreeSet::from_iter(groups.copied()).into_iter().map(|index| &problem.groups[index]);
        let failed =
            groups.filter(|group| self.verdicts(group).any(|verdict| verdict != Verdict::Accepted));
        failed.map(|group| escaped(&group.name)).collect()
    }

    fn verdicts(&self, group: &MarkedGroup) -> impl Iterator<Item = Verdict> {
        group.tests.iter().filter_map(|&test| Some(self.result(test)?.verdict))
    }

    /// Without `is_tight`, only neighbouring tests are folded.
    fn fold<'a>(&self, problem: &'a MarkedProblem, is_tight: bool) -> Vec<Like<'a>> {
        let mut lines: Vec<Like> = Vec::new();
        for (place, (group, &earned)) in problem.groups.iter().zip(&self.by_group).enumerate() {
            let verdicts = self.verdicts(group).collect();
            let own =
                Like { verdicts, is_paid: earned > 0.0, groups: vec![(place, group)], earned };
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

    fn line(&self, problem: &MarkedProblem, like: &Like) -> GroupLine {
        let all = Vec::from_iter(like.groups.iter().flat_map(|(_, group)| self.verdicts(group)));
        let count: usize = like.groups.iter().map(|(_, group)| group.tests.len()).sum();
        let passed = all.iter().filter(|&&verdict| verdict == Verdict::Accepted).count();
        let worth = round(like.groups.iter().map(|(_, group)| group.worth).sum());
        let earned = round(like.earned);
        let mut verdicts = format!("{passed}/{count} passed");
        for &verdict in like.verdicts.iter().filter(|&&own| own != Verdict::Accepted) {
            let count = all.iter().filter(|&&own| own == verdict).count();
            verdicts += &format!(", {count} × {}", verdict.code());
        }
        let failed =
            self.failed_among(like.groups.iter().flat_map(|(_, group)| &group.needs), problem);
        if all.len() < count {
            verdicts += &format!(", {} not run, as they could earn nothing", count - all.len());
        } else if passed == count && earned == 0.0 && worth > 0.0 && failed.is_empty() {
            verdicts += ", but other tests must pass too";
        }
        if !failed.is_empty() && earned < worth {
            verdicts += &format!("; it needs {}, which failed", some_of(&failed));
        }
        GroupLine { name: escaped(&like.name()), earned, worth, verdicts }
    }
}
