//! Gathers one solution's outcomes as they come, so that the result is the same whichever cases
//! happened to run side by side.

use super::evidence::Evidence;
use super::report::Outcome;
use crate::rules::Verdict;

/// Where not every case is needed, those after this many time-outs are skipped.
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

pub struct Tally {
    outcomes: Vec<Option<Outcome>>,
    may_skip: bool,
    timeouts: Vec<usize>,
    /// The failures that may yet be the one explained. A later case can turn out to be skipped, so
    /// it displaces no earlier one.
    candidates: Vec<(Rank, Evidence)>,
}

impl Tally {
    pub fn new(cases: usize, may_skip: bool) -> Self {
        let outcomes = (0..cases).map(|_| None).collect();
        Self { outcomes, may_skip, timeouts: Vec::new(), candidates: Vec::new() }
    }

    pub fn wants_more(&self) -> bool {
        !self.may_skip || self.timeouts.len() < MOST_TIMEOUTS
    }

    pub fn wants_evidence(&self, case: usize, rank: Rank) -> bool {
        !self.candidates.iter().any(|(better, other)| other.case < case && *better < rank)
    }

    pub fn add_evidence(&mut self, rank: Rank, evidence: Evidence) {
        self.candidates.retain(|(better, other)| other.case < evidence.case || *better < rank);
        self.candidates.push((rank, evidence));
    }

    pub fn add(&mut self, case: usize, outcome: Outcome) {
        if outcome.verdict() == Verdict::TimeLimit {
            self.timeouts.push(case);
        }
        self.outcomes[case] = Some(outcome);
    }

    pub fn finish(mut self) -> (Vec<Option<Outcome>>, Option<Evidence>) {
        if !self.wants_more() {
            self.timeouts.sort();
            let last = self.timeouts[MOST_TIMEOUTS - 1];
            self.outcomes[last + 1..].fill_with(|| None);
            self.candidates.retain(|(_, evidence)| evidence.case <= last);
        }
        let best = self.candidates.into_iter().min_by_key(|(rank, _)| *rank);
        (self.outcomes, best.map(|(_, evidence)| evidence))
    }
}
