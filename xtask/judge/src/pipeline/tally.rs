//! Gathers one solution's outcomes as they come, so that the result is the same whichever cases
//! happened to run side by side.

use std::collections::HashMap;

use super::Task;
use super::evidence::Evidence;
use super::report::{Fault, Outcome};
use crate::rules::Verdict;
use crate::rules::points::Credit;

/// After this many time-outs, the cases that can no longer change the result are skipped.
const MOST_TIMEOUTS: usize = 3;

/// Of all failures, the one with the lowest rank is explained.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// The teacher must see the output that a checker failed on, so that comes first.
    pub has_verdict: bool,
    pub is_secret: bool,
    pub input_bytes: u64,
    pub index: usize,
}

/// Outcomes are settled in the order of the cases, as if one case ran at a time.
pub struct Tally<'a> {
    task: &'a Task,
    may_skip: bool,
    outcomes: Vec<Option<Outcome>>,
    /// For each case, whether it is still to be judged. One that is not never is again.
    is_open: Vec<bool>,
    /// How many cases are settled, and how many of those are time-outs.
    settled: usize,
    timeouts: usize,
    /// How the checker or the interactor first failed on a case that counts.
    checker_failure: Option<String>,
    /// The best failure to explain among the settled cases, and the failures that are not settled.
    best: Option<(Rank, Evidence)>,
    waiting: HashMap<usize, (Rank, Evidence)>,
}

impl<'a> Tally<'a> {
    pub fn new(task: &'a Task, may_skip: bool) -> Self {
        let cases = &task.problem.cases;
        Self {
            task,
            may_skip,
            outcomes: cases.iter().map(|_| None).collect(),
            is_open: cases.iter().map(|case| case.defect.is_none()).collect(),
            settled: 0,
            timeouts: 0,
            checker_failure: None,
            best: None,
            waiting: HashMap::new(),
        }
    }

    pub fn wants(&self, case: usize) -> bool {
        self.is_open[case] && self.outcomes[case].is_none()
    }

    pub fn wants_evidence(&self, rank: Rank) -> bool {
        self.best.as_ref().is_none_or(|(best, _)| rank < *best)
    }

    pub fn checker_failure(&self) -> Option<&str> {
        self.checker_failure.as_deref()
    }

    pub fn add(&mut self, case: usize, outcome: Outcome, evidence: Option<(Rank, Evidence)>) {
        if !self.is_open[case] {
            return;
        }
        self.outcomes[case] = Some(outcome);
        self.waiting.extend(evidence.map(|evidence| (case, evidence)));
        while self.settled < self.outcomes.len()
            && (!self.is_open[self.settled] || self.outcomes[self.settled].is_some())
        {
            self.settle_next();
        }
    }

    fn settle_next(&mut self) {
        let case = self.settled;
        self.settled += 1;
        let evidence = self.waiting.remove(&case);
        let fault = self.outcomes[case].as_ref().and_then(|outcome| outcome.fault.as_deref());
        if let Some(Fault::CheckerFailed(failure)) = fault.filter(|_| self.is_open[case]) {
            if self.would_not_have_run(case) {
                self.is_open[case] = false;
            } else {
                self.checker_failure.get_or_insert(failure.clone());
            }
        }
        if !self.is_open[case] {
            self.outcomes[case] = None;
        }
        let Some(outcome) = &self.outcomes[case] else { return };
        if let Some(evidence) = evidence.filter(|(rank, _)| self.wants_evidence(*rank)) {
            self.best = Some(evidence);
        }
        if outcome.verdict() == Verdict::TimeLimit {
            self.timeouts += 1;
            if self.may_skip && self.timeouts >= MOST_TIMEOUTS {
                self.close_what_cannot_count();
            }
        }
    }

    /// Whether the problem's own judge would have stopped before this case.
    fn would_not_have_run(&self, case: usize) -> bool {
        let mut earlier = self.outcomes[..case].iter().flatten();
        self.task.problem.cases[case].may_go_unrun
            && earlier.any(|outcome| outcome.fault.is_some())
            && !self.what_counts_after(case)[case]
    }

    fn close_what_cannot_count(&mut self) {
        let counts = self.what_counts_after(self.settled);
        for (is_open, counts) in self.is_open.iter_mut().zip(counts).skip(self.settled) {
            *is_open &= counts;
        }
    }

    /// For each case, whether it can change the result once so many have run and one has failed.
    fn what_counts_after(&self, run: usize) -> Vec<bool> {
        let Some(points) = self.task.problem.points() else {
            return vec![false; self.outcomes.len()];
        };
        let mut at_best = vec![Credit::FULL; self.outcomes.len()];
        for (credit, outcome) in at_best.iter_mut().zip(&self.outcomes[..run]) {
            *credit = outcome.as_ref().map_or(Credit::NONE, |outcome| outcome.credit);
        }
        points.open_cases(&at_best, self.task.is_rescored())
    }

    pub fn finish(self) -> (Vec<Option<Outcome>>, Option<Evidence>) {
        (self.outcomes, self.best.map(|(_, evidence)| evidence))
    }
}
