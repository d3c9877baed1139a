//! What a package expects of each of its own solutions.

use std::ops::RangeInclusive;

use super::Verdict;
use super::pattern::Pattern;
use super::points::round;

/// What a solution got on all the tests.
pub struct Achieved<'a> {
    /// The name and verdict of each case that was run.
    pub verdicts: Vec<(&'a str, Verdict)>,
    pub passes_all: bool,
    /// Whether its judge calls it accepted, which Kattis may although some cases fail.
    pub is_accepted: bool,
    pub points: Option<f64>,
    pub most_points: Option<f64>,
}

/// It holds if all its requirements do, and one of its alternatives if it has any.
#[derive(Clone, Default)]
pub struct Expectation {
    /// As the package puts it.
    pub words: String,
    alternatives: Vec<Alternative>,
    pub requirements: Vec<Requirement>,
}

/// What Kattis asks of a solution on some cases. A missing part asks nothing.
#[derive(Clone, Default)]
pub struct Requirement {
    /// The cases that it is about, if not all.
    pub cases: Option<Pattern>,
    /// Every case has one of these verdicts, and at least one case has one of those.
    pub permitted: Option<Vec<Verdict>>,
    pub required: Option<Vec<Verdict>>,
    pub points: Option<RangeInclusive<f64>>,
}

impl Requirement {
    pub fn forbids_timeouts(&self) -> bool {
        self.permitted.as_ref().is_some_and(|permitted| !permitted.contains(&Verdict::TimeLimit))
    }

    fn holds(&self, achieved: &Achieved) -> bool {
        let is_about = |name: &str| self.cases.as_ref().is_none_or(|cases| cases.fits(name));
        let about = achieved.verdicts.iter().filter(|(name, _)| is_about(name));
        let got = Vec::from_iter(about.map(|&(_, verdict)| verdict));
        let has_points = |range: &RangeInclusive<f64>| {
            achieved.points.is_none_or(|points| {
                (round(*range.start())..=round(*range.end())).contains(&round(points))
            })
        };
        self.permitted
            .as_ref()
            .is_none_or(|permitted| got.iter().all(|own| permitted.contains(own)))
            && self
                .required
                .as_ref()
                .is_none_or(|required| got.iter().any(|own| required.contains(own)))
            && self.points.as_ref().is_none_or(has_points)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Alternative {
    Accepted,
    Occurs(Verdict),
    Rejected,
    SomePoints,
    Points(f64),
    /// The points that a real judge gave, which are none also for a source that does not compile.
    Scored(f64),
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
        Some(Self { words: words.into(), alternatives, requirements: Vec::new() })
    }

    /// The one that a verdict's code stands for: all tests pass, or that verdict occurs.
    pub fn of_code(code: &str) -> Option<Self> {
        let failures = [
            Verdict::WrongAnswer,
            Verdict::TimeLimit,
            Verdict::MemoryLimit,
            Verdict::OutputLimit,
            Verdict::RuntimeError,
        ];
        let words = code.trim().to_uppercase();
        let alternative = if words == Verdict::Accepted.code() {
            Alternative::Accepted
        } else {
            Alternative::Occurs(failures.into_iter().find(|verdict| verdict.code() == words)?)
        };
        Some(Self { words, alternatives: vec![alternative], requirements: Vec::new() })
    }

    pub fn points(points: f64) -> Self {
        let alternatives = vec![Alternative::Points(points)];
        Self { words: format!("{points} points"), alternatives, requirements: Vec::new() }
    }

    /// What a real judge gave to a submission.
    pub fn scored(points: f64) -> Self {
        Self { alternatives: vec![Alternative::Scored(points)], ..Self::points(points) }
    }

    pub fn requiring(words: &str, requirements: Vec<Requirement>) -> Self {
        Self { words: words.into(), alternatives: Vec::new(), requirements }
    }

    /// Whether it calls the solution right, where a right one earns `most_points`.
    pub fn is_of_a_right_one(&self, most_points: Option<f64>) -> bool {
        let permits_only_right = |own: &Requirement| {
            own.cases.is_none() && own.permitted.as_deref() == Some(&[Verdict::Accepted])
        };
        match self.alternatives[..] {
            [Alternative::Accepted] => true,
            [Alternative::Points(points) | Alternative::Scored(points)] => {
                Some(round(points)) == most_points.map(round)
            }
            _ => self.requirements.iter().any(permits_only_right),
        }
    }

    /// Whether it says that the solution gives a wrong answer, and is not merely slow or crashes.
    pub fn is_of_a_wrong_one(&self) -> bool {
        let is_wrong =
            |verdict: &Verdict| matches!(verdict, Verdict::WrongAnswer | Verdict::OutputLimit);
        let requires_it = |own: &Requirement| {
            own.required.as_ref().is_some_and(|any| !any.is_empty() && any.iter().all(is_wrong))
        };
        self.alternatives == [Alternative::Occurs(Verdict::WrongAnswer)]
            || self.requirements.iter().any(requires_it)
    }

    /// Whether it can still be told if the cases after a few time-outs are skipped.
    pub fn allows_skipping(&self) -> bool {
        let needs_a_verdict = |own: &Alternative| matches!(own, Alternative::Occurs(_));
        let is_met_by_timeouts = |own: &Requirement| {
            own.required
                .as_ref()
                .is_none_or(|any| own.cases.is_none() && any.contains(&Verdict::TimeLimit))
        };
        self.requirements.iter().all(is_met_by_timeouts)
            && (self.alternatives.contains(&Alternative::Occurs(Verdict::TimeLimit))
                || !self.alternatives.iter().any(needs_a_verdict))
    }

    /// Whether it can be told only where the tests carry points.
    pub fn needs_points(&self) -> bool {
        matches!(
            self.alternatives[..],
            [Alternative::SomePoints | Alternative::Points(_) | Alternative::Scored(_)]
        )
    }

    pub fn holds(&self, achieved: &Achieved) -> bool {
        let earned = achieved.points.map(round);
        let most = achieved.most_points.map(round);
        let holds = |alternative: &Alternative| match *alternative {
            Alternative::Accepted => achieved.passes_all,
            Alternative::Occurs(verdict) => {
                achieved.verdicts.iter().any(|&(_, got)| got == verdict)
            }
            Alternative::Rejected => {
                achieved.verdicts.iter().any(|&(_, got)| got != Verdict::Accepted)
            }
            Alternative::SomePoints => {
                (achieved.is_accepted || Some(0.0) < earned) && earned < most
            }
            Alternative::Points(points) | Alternative::Scored(points) => {
                earned == Some(round(points))
            }
        };
        !achieved.verdicts.is_empty()
            && (self.alternatives.is_empty() || self.alternatives.iter().any(holds))
            && self.requirements.iter().all(|requirement| requirement.holds(achieved))
            || self.alternatives == [Alternative::Scored(0.0)] && earned == Some(0.0)
    }
}
