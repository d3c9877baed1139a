//! Finds tests, with their answers, points and settings.

pub mod archive;
pub mod beside;
mod foreign;
mod inspect;
mod layout;
mod listing;
pub mod package;
pub mod part;
pub mod points_file;
mod properties;
mod settings_file;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::compile::{BuildRules, Source, Supplied};
use crate::files::{self, counted};
use crate::rules::expectation::Expectation;
use crate::rules::points::{FULL_MARKS, Points, Scoring};
use crate::settings::{Groups, Layer, Settings};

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
    /// How its judge derives a time limit where nothing gives one.
    pub time_rule: Option<TimeRule>,
    /// How its judge builds a solution. Settings may add to this.
    pub build: BuildRules,
    /// Among loose tests, the unused sources that are called like a checker or a grader.
    pub possible_tools: Vec<String>,
    /// Where it keeps `testlib.h`.
    pub header_folders: Vec<PathBuf>,
    /// The solutions that come with the tests.
    pub solutions: Vec<OwnSolution>,
    /// The names of the cases whose answer is blank.
    pub blank_answers: Vec<String>,
    /// The files that are no part of any test.
    pub unused: Vec<String>,
    /// What else was passed over, or looks odd.
    pub notes: Vec<String>,
}

/// The limit is so many times the slowest accepted solution's time, rounded up to a whole step.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub factor: f64,
    pub step: Duration,
}

#[derive(Clone)]
pub struct OwnSolution {
    /// Whether its time goes into a derived limit, if it is a right one.
    pub counts_for_time: bool,
    pub program: Supplied,
    pub expectation: Expectation,
}

impl OwnSolution {
    fn new(program: Supplied, expectation: Expectation) -> Self {
        Self { program, expectation, counts_for_time: true }
    }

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
        files::storable(&self.name.replace('/', "-"))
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

    pub fn build_rules(&self, settings: &Settings) -> Arc<BuildRules> {
        let flags = settings.compiler_flags.clone().unwrap_or_default();
        Arc::new(BuildRules {
            slow_language_factor: settings.slow_language_factor,
            stack: settings.memory.or(self.usual_limits.memory),
            flags: flags.words,
            include: [flags.include, self.build.include.clone()].concat(),
            grader: settings.grader.clone(),
            ..self.build.clone()
        })
    }

    /// Replaces its points with those of a settings file.
    pub fn regroup(&mut self, groups: &Groups) -> Result<()> {
        if self.cases.is_empty() {
            return Ok(());
        }
        let points = groups.points(&Vec::from_iter(self.cases.iter().map(|case| &*case.name)))?;
        for case in &mut self.cases {
            // A group pays by shares, whatever a checker is told that a case is worth.
            case.worth.get_or_insert(FULL_MARKS);
        }
        self.scoring = Scoring::Points(points);
        self.note_ungrouped();
        Ok(())
    }

    fn note_ungrouped(&mut self) {
        let mut is_grouped = vec![false; self.cases.len()];
        for &case in
            self.points().iter().flat_map(|points| &points.groups).flat_map(|group| &group.cases)
        {
            is_grouped[case] = true;
        }
        let ungrouped = self.cases.iter().zip(is_grouped).filter(|(_, is_grouped)| !is_grouped);
        let names = Vec::from_iter(ungrouped.map(|(case, _)| &case.name));
        if !names.is_empty() {
            self.notes.push(format!(
                "no group holds, and so nothing is paid for, {}",
                counted(&names, "test")
            ));
        }
    }

    /// Makes it fit to mark a class on: every case has an answer, and the cases carry points.
    pub fn prepare_for_marking(&mut self) -> Result<()> {
        self.cases.retain(|case| !case.is_unchecked());
        match &self.scoring {
            Scoring::Points(_) => {}
            Scoring::Unknown(reason) => {
                bail!(
                    "its points cannot be computed, since {reason}; a settings file can give them as groups"
                )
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
