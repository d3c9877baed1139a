//! What a package expects of each of its own solutions.

use std::collections::BTreeSet;

use super::Verdict;
use super::points::round;

/// What a solution got on all the tests.
pub struct Achieved {
    pub verdicts: BTreeSet<Verdict>,
    pub passes_all: bool,
    pub points: Option<f64>,
    pub most_points: Option<f64>,
}

/// It holds if any of its alternatives does.
#[derive(Clone, Default)]
pub struct Expectation {
    /// As the package puts it.
    pub words: String,
    alternatives: Vec<Alternative>,
}

#[derive(Clone, Copy, PartialEq)]
enum Alternative {
    Accepted,
    Occurs(Verdict),
    Rejected,
    SomePoints,
    Points(f64),
}

/// The names of Kattis's folders and of Polygon's tags, with `-` for `_`.
const NAMES: [(&str, &[Alternative]); 11] = {
    use Alternative::{Accepted, Occurs, Rejected, SomePoints};
    [
        ("accepted", &[Accepted]),
        ("main", &[Accepted]),
        ("rejected", &[Rejected]),
        ("partially-accepted", &[SomePoints]),
        ("wrong-answer", &[Occurs(Verdict::WrongAnswer)]),
        ("presentation-error", &[Occurs(Verdict::WrongAnswer)]),
        ("time-limit-exceeded", &[Occurs(Verdict::TimeLimit)]),
        ("memory-limit-exceeded", &[Occurs(Verdict::MemoryLimit)]),
        ("output-limit-exceeded", &[Occurs(Verdict::OutputLimit)]),
        ("output-limit", &[Occurs(Verdict::OutputLimit)]),
        ("run-time-error", &[Occurs(Verdict::RuntimeError), Occurs(Verdict::MemoryLimit)]),
    ]
};

impl Expectation {
    /// The one with a name from the table, or several joined by `-or-`.
    pub fn named(words: &str) -> Option<Self> {
        let mut alternatives = Vec::new();
        for part in words.replace('_', "-").split("-or-") {
            alternatives.extend(NAMES.iter().find(|(name, _)| *name == part)?.1);
        }
        Some(Self { words: words.into(), alternatives })
    }

    pub fn points(points: f64) -> Self {
        Self { words: format!("{points} points"), alternatives: vec![Alternative::Points(points)] }
    }

    /// Whether time-outs alone meet it, so that the cases after a few of them can be skipped.
    pub fn is_met_by_timeouts(&self) -> bool {
        self.alternatives.contains(&Alternative::Occurs(Verdict::TimeLimit))
            || self.alternatives.contains(&Alternative::Rejected)
    }

    /// Whether it can be told only where the tests carry points.
    pub fn needs_points(&self) -> bool {
        matches!(self.alternatives[..], [Alternative::SomePoints | Alternative::Points(_)])
    }

    pub fn holds(&self, achieved: &Achieved) -> bool {
        let earned = achieved.points.map(round);
        let most = achieved.most_points.map(round);
        let holds = |alternative: &Alternative| match *alternative {
            Alternative::Accepted => achieved.passes_all,
            Alternative::Occurs(verdict) => achieved.verdicts.contains(&verdict),
            Alternative::Rejected => achieved.verdicts.iter().any(|&got| got != Verdict::Accepted),
            Alternative::SomePoints => Some(0.0) < earned && earned < most,
            Alternative::Points(points) => earned == Some(round(points)),
        };
        self.alternatives.iter().any(holds)
    }
}
