//! Which cases must be accepted for a group to pay.
//!
//! Many groups share one list of conditions. Each list is gone through once, however many refer to
//! it, so points take time in proportion to the number of cases.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::points::Credit;

#[derive(Clone, Default)]
pub enum Condition {
    #[default]
    Always,
    Passes(usize),
    /// So many of these hold, from the first on.
    First(Arc<[Condition]>, usize),
    Any(Arc<[Condition]>),
}

impl Condition {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Arc<[Self]> = parts.into_iter().collect();
        let count = parts.len();
        Self::First(parts, count)
    }

    pub fn all_pass(cases: &[usize]) -> Self {
        Self::all(cases.iter().map(|&case| Self::Passes(case)))
    }

    /// The cases without any one of which it cannot hold.
    pub fn needed_cases(&self) -> BTreeSet<usize> {
        match self {
            Self::Always => BTreeSet::new(),
            Self::Passes(case) => [*case].into(),
            Self::First(parts, count) => {
                parts[..*count].iter().flat_map(Self::needed_cases).collect()
            }
            Self::Any(parts) => {
                parts.iter().map(Self::needed_cases).reduce(|a, b| &a & &b).unwrap_or_default()
            }
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::all([self.clone(), other.clone()])
    }
}

/// A list is known by its address.
type ListId = *const Condition;

/// Tells which conditions hold for one solution.
pub struct Evaluation<'a> {
    credits: &'a [Credit],
    /// For each list, how many of its parts hold from the first on, and whether any does.
    known: HashMap<ListId, (usize, bool)>,
    /// For each list, how many of its parts [`mark_cases`](Self::mark_cases) has been through.
    marked: HashMap<ListId, usize>,
}

impl<'a> Evaluation<'a> {
    pub fn new(credits: &'a [Credit]) -> Self {
        Self { credits, known: HashMap::new(), marked: HashMap::new() }
    }

    pub fn holds(&mut self, condition: &Condition) -> bool {
        match condition {
            Condition::Always => true,
            Condition::Passes(case) => self.credits[*case].is_accepted(),
            Condition::First(parts, count) => self.of_list(parts).0 >= *count,
            Condition::Any(parts) => self.of_list(parts).1,
        }
    }

    fn of_list(&mut self, parts: &[Condition]) -> (usize, bool) {
        if let Some(&known) = self.known.get(&parts.as_ptr()) {
            return known;
        }
        let holding = Vec::from_iter(parts.iter().map(|part| self.holds(part)));
        let leading = holding.iter().take_while(|&&holds| holds).count();
        let result = (leading, holding.contains(&true));
        self.known.insert(parts.as_ptr(), result);
        result
    }

    /// Marks the cases whose failure could make `condition` fail.
    pub fn mark_cases(&mut self, condition: &Condition, marks: &mut [bool]) {
        if !self.holds(condition) {
            return;
        }
        let parts = match condition {
            Condition::Always => return,
            Condition::Passes(case) => return marks[*case] = true,
            Condition::First(parts, count) => &parts[..*count],
            Condition::Any(parts) => parts,
        };
        let done = self.marked.entry(parts.as_ptr()).or_default();
        let first_new = (*done).min(parts.len());
        *done = (*done).max(parts.len());
        for part in &parts[first_new..] {
            self.mark_cases(part, marks);
        }
    }
}
