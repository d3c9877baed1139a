//! What a package expects of each of its own solutions.

use super::{Judgement, Verdict};
use crate::suite::points::round;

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

    pub fn holds(&self, judgement: &Judgement) -> bool {
        let earned = judgement.points().map(round);
        let most = judgement.task.suite.points().map(|points| round(points.most()));
        let holds = |alternative: &Alternative| match *alternative {
            Alternative::Accepted => judgement.passes_all(),
            Alternative::Occurs(verdict) => judgement.count(verdict) > 0,
            Alternative::Rejected => {
                judgement.results().any(|(_, outcome)| outcome.fault.is_some())
            }
            Alternative::SomePoints => Some(0.0) < earned && earned < most,
            Alternative::Points(points) => earned == Some(round(points)),
        };
        self.alternatives.iter().any(holds)
    }
}
