//! Finds tests, with their answers, points and settings.

pub mod archive;
mod inspect;
mod layout;
mod listing;
pub mod package;
pub mod points_file;
mod properties;
mod settings_file;

use std::path::{Path, PathBuf};

use crate::compile::{Source, Supplied};
use crate::rules::expectation::Expectation;
use crate::rules::points::{FULL_MARKS, Points, Scoring};
use crate::settings::{Layer, Settings};

#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    pub kind: CaseKind,
    /// Whether its package says that the statement shows it.
    pub is_marked_as_sample: bool,
    pub input: PathBuf,
    /// A copy of the input as plain text, if it was saved in another way.
    pub cleaned_input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// The program that wrote the answer, if one did.
    pub answered_by: Option<String>,
    /// Its own points, if it has any, for a checker that speaks in points.
    pub worth: Option<f64>,
    /// Why it cannot be run. It then counts as failed, so that nine of ten never looks like all.
    pub defect: Option<Defect>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CaseKind {
    /// Keeps to the statement, and so applies to every solution.
    #[default]
    Legal,
    /// Legal too, but made from a seed. If it is too large for the plain solution it has no answer.
    Generated,
    Untidy,
    /// Must be refused, and so has no answer.
    Refused,
}

/// Each holds a sentence that names the file.
#[derive(Clone)]
pub enum Defect {
    NoAnswer(String),
    Broken(String),
}

/// The tests that a solution is judged on.
#[derive(Clone, Default)]
pub struct Suite {
    pub cases: Vec<Case>,
    pub scoring: Scoring,
    /// What its files ask for, the strongest first.
    pub layers: Vec<Layer>,
    /// The limits that its judge has where nothing gives any.
    pub usual_limits: Settings,
    /// Where it keeps `testlib.h`.
    pub header_folders: Vec<PathBuf>,
    /// The solutions that come with the tests.
    pub solutions: Vec<OwnSolution>,
    /// The names of the cases whose answer is blank.
    pub blank_answers: Vec<String>,
    /// What was passed over, or looks odd.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct OwnSolution {
    pub program: Supplied,
    pub expectation: Expectation,
}

impl OwnSolution {
    /// Its source, or why it cannot be judged on this suite.
    pub fn source(&self, suite: &Suite) -> Result<&Source, &str> {
        let source = self.program.source()?;
        if source.language.is_none() {
            Err("its language is not supported")
        } else if self.expectation.needs_points() && suite.points().is_none() {
            Err("it is expected to get points, and there are none")
        } else {
            Ok(source)
        }
    }
}

impl Case {
    pub fn is_legal(&self) -> bool {
        matches!(self.kind, CaseKind::Legal | CaseKind::Generated)
    }

    pub fn is_sample(&self) -> bool {
        let name = self.name.to_lowercase();
        self.is_marked_as_sample || name.contains("example") || name.contains("sample")
    }

    /// The input that a solution gets.
    pub fn text_input(&self) -> &Path {
        self.cleaned_input.as_ref().unwrap_or(&self.input)
    }

    /// Its name as part of a file's name.
    pub fn file_stem(&self) -> String {
        self.name.replace('/', "-")
    }

    /// Whether any output passes, so that only limits and crashes are checked.
    pub fn is_unchecked(&self) -> bool {
        self.kind == CaseKind::Generated && self.answer.is_none()
    }
}

impl Suite {
    pub fn of(cases: Vec<Case>) -> Self {
        Self { cases, ..Self::default() }
    }

    pub fn are_all_answers_blank(&self) -> bool {
        let answers = self.cases.iter().filter(|case| case.answer.is_some()).count();
        answers > 0 && answers == self.blank_answers.len()
    }

    /// Makes it fit to mark a class on: every case has an answer, and the cases carry points.
    pub fn prepare_for_marking(&mut self, name: &str) -> anyhow::Result<()> {
        self.cases.retain(|case| !case.is_unchecked());
        match &self.scoring {
            Scoring::Points(_) => {}
            Scoring::Unknown(reason) => {
                anyhow::bail!("the points of {name} cannot be computed, since {reason}")
            }
            Scoring::PassOrFail => {
                self.notes.push(format!("its tests carry no points, so they share {FULL_MARKS}"));
                let names = Vec::from_iter(self.cases.iter().map(|case| &*case.name));
                self.scoring = Scoring::Points(Points::shared_by(&names));
            }
        }
        Ok(())
    }

    pub fn points(&self) -> Option<&Points> {
        match &self.scoring {
            Scoring::Points(points) => Some(points),
            _ => None,
        }
    }
}
