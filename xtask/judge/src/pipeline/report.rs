//! What the judge returns: values that the renderers turn into text, JSON, pages and sheets.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::Task;
use super::evidence::Evidence;
use crate::compile::{Built, NotBuilt};
use crate::problem::Case;
use crate::process::{Ending, Limit};
use crate::rules::Verdict;
use crate::rules::compare::Difference;
use crate::rules::expectation::Achieved;
use crate::rules::points::{Credit, Points};

/// What came of some submissions on one task, in the order in which they were given.
pub struct Report {
    pub task: Arc<Task>,
    pub judgements: Vec<Judgement>,
}

/// What came of one submission.
pub struct Judgement {
    pub task: Arc<Task>,
    /// What its user calls it.
    pub name: String,
    /// How it was built. What was compiled for it is gone.
    pub program: Built,
    /// Whether all of it is known from kept runs, so that nothing was compiled or run.
    pub is_from_kept_runs: bool,
    /// One for each of the task's cases, or none for a case that was not run.
    pub outcomes: Vec<Option<Outcome>>,
    /// What there is to show of the one failure that is explained.
    pub evidence: Option<Evidence>,
    /// The input file that a failing source names, where the task gives it none of that name.
    pub wanted_input: Option<String>,
    /// Remarks on what a failing source does that works only on its author's computer.
    pub habits: Vec<String>,
}

/// What came of one case.
pub struct Outcome {
    /// Boxed, so that a case that passes takes little room.
    pub fault: Option<Box<Fault>>,
    pub credit: Credit,
    pub cpu: Duration,
    pub memory: u64,
    /// It was to write a file, and made none.
    pub lacks_file: bool,
    /// The words are right, but Kilonova would refuse their spacing.
    pub is_oddly_spaced: bool,
    /// A pupil's words are right but not their lines, and nobody has said whether that counts.
    pub has_other_lines: bool,
}

/// What a case earned, and why that is not everything.
#[derive(Clone)]
pub struct Ruling {
    pub credit: Credit,
    pub fault: Option<Fault>,
}

impl From<Option<Fault>> for Ruling {
    fn from(fault: Option<Fault>) -> Self {
        Self { credit: if fault.is_some() { Credit::NONE } else { Credit::FULL }, fault }
    }
}

#[derive(Clone)]
pub enum Fault {
    /// A stream or a file passed the output limit.
    Flooded {
        name: String,
        limit: u64,
    },
    Ended(Ending),
    NotRefused,
    /// The output file is missing or empty.
    NoAnswer {
        printed: bool,
    },
    Differs(Difference),
    /// What the checker said.
    Rejected(String),
    /// How the checker or the interactor failed on this output.
    CheckerFailed(String),
}

impl Report {
    /// A compiler's trouble is no verdict.
    pub fn require_compilers(&self) -> Result<()> {
        self.judgements.iter().try_for_each(Judgement::require_compiler)
    }
}

impl Outcome {
    pub fn verdict(&self) -> Verdict {
        self.fault.as_deref().map_or(Verdict::Accepted, Fault::verdict)
    }
}

impl Fault {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Flooded { .. } => Verdict::OutputLimit,
            Self::Ended(Ending::Exceeded(Limit::Memory)) => Verdict::MemoryLimit,
            Self::Ended(Ending::Exceeded(_)) => Verdict::TimeLimit,
            Self::Ended(_) => Verdict::RuntimeError,
            Self::CheckerFailed(_) => Verdict::CheckerFailed,
            _ => Verdict::WrongAnswer,
        }
    }
}

impl Judgement {
    /// A compiler's trouble is no verdict.
    pub fn require_compiler(&self) -> Result<()> {
        match &self.program {
            Err(NotBuilt::NoCompiler(trouble)) => bail!("{trouble}"),
            _ => Ok(()),
        }
    }

    /// The same, and neither is a checker's.
    pub fn require_verdicts(&self) -> Result<()> {
        for (_, outcome) in self.results() {
            if let Some(Fault::CheckerFailed(failure)) = outcome.fault.as_deref() {
                bail!("while judging {}: {failure}", self.name);
            }
        }
        self.require_compiler()
    }

    /// The cases that were run.
    pub fn results(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        let all = self.task.problem.cases.iter().zip(&self.outcomes);
        all.filter_map(|(case, outcome)| Some((case, outcome.as_ref()?)))
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.results().filter(|(_, outcome)| outcome.verdict() == verdict).count()
    }

    pub fn has_crashed(&self) -> bool {
        self.count(Verdict::RuntimeError) > 0
    }

    pub fn passes_all(&self) -> bool {
        self.count(Verdict::Accepted) == self.outcomes.len() && !self.outcomes.is_empty()
    }

    /// How many cases were left out after too many time-outs.
    pub fn skipped(&self) -> usize {
        if self.program.is_err() {
            return 0;
        }
        self.task.runnable().count() - self.results().count()
    }

    /// What each case earned.
    pub fn credits(&self) -> Vec<Credit> {
        let credit =
            |outcome: &Option<Outcome>| outcome.as_ref().map_or(Credit::NONE, |o| o.credit);
        self.outcomes.iter().map(credit).collect()
    }

    /// The time of its slowest case.
    pub fn most_cpu(&self) -> Duration {
        self.results().map(|(_, outcome)| outcome.cpu).max().unwrap_or_default()
    }

    pub fn has_full_marks(&self) -> bool {
        let by_points = |points: &Points| points.is_full(&self.credits());
        self.program.is_ok() && self.task.problem.points().map_or(self.passes_all(), by_points)
    }

    /// The exact mark, if the tests carry points.
    pub fn points(&self) -> Option<f64> {
        Some(self.task.problem.points()?.earned(&self.credits()))
    }

    /// What a package's expectation is held against.
    pub fn achieved(&self) -> Achieved<'_> {
        Achieved {
            verdicts: self
                .results()
                .map(|(case, outcome)| (&*case.name, outcome.verdict()))
                .collect(),
            passes_all: self.passes_all(),
            is_accepted: self.passes_all()
                || self
                    .task
                    .problem
                    .points()
                    .is_some_and(|points| points.is_accepted(&self.credits())),
            points: self.points(),
            most_points: self.task.problem.points().map(|points| points.most()),
        }
    }

    /// The failure that is explained.
    pub fn explained(&self) -> Option<(&Case, &Outcome, &Evidence)> {
        let evidence = self.evidence.as_ref()?;
        let outcome = self.outcomes[evidence.case].as_ref()?;
        Some((&self.task.problem.cases[evidence.case], outcome, evidence))
    }
}
