//! What a format's reader gives: tests, and the settings that they ask for, of which none is final.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::{Case, Problem};
use crate::compile::{BuildRules, Source, Supplied};
use crate::files::counted;
use crate::rules::expectation::Expectation;
use crate::rules::pattern::Pattern;
use crate::rules::points::{FULL_MARKS, Points, Scoring};
use crate::settings::{Groups, Layer, Settings};

#[derive(Clone, Default)]
pub struct Suite {
    pub cases: Vec<Case>,
    pub scoring: Scoring,
    /// Whether it comes from another judge, and so has that one's rules.
    pub is_package: bool,
    /// If its recipes must first make some of its tests, the refusal to judge on it.
    pub unmade: Option<String>,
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

/// The limit is so many times the slowest timed solution's time, rounded up to a whole step.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    pub factor: f64,
    pub step: Duration,
}

#[derive(Clone)]
pub struct OwnSolution {
    pub timed: Timed,
    /// Whether the settings name it. Then it is never passed over.
    pub is_users: bool,
    /// Whether its package takes the answers from it.
    pub gives_the_answers: bool,
    pub program: Supplied,
    pub expectation: Expectation,
}

/// The tests on which a solution's time bounds a derived limit from below.
#[derive(Clone)]
pub enum Timed {
    OnAll,
    On(Vec<Pattern>),
}

impl Timed {
    pub const NEVER: Self = Self::On(Vec::new());
}

impl OwnSolution {
    pub(super) fn new(program: Supplied, expectation: Expectation) -> Self {
        Self {
            program,
            expectation,
            timed: Timed::NEVER,
            is_users: false,
            gives_the_answers: false,
        }
    }

    /// Whether it is expected to earn all that can be earned on this problem.
    pub fn is_right(&self, problem: &Problem) -> bool {
        self.expectation.is_of_a_right_one(problem.points().map(Points::most))
    }

    /// Its source, or why it cannot be judged on this problem.
    pub fn source(&self, problem: &Problem) -> Result<&Source, &str> {
        let source = self.program.source()?;
        if source.language.is_none() && !self.is_users {
            Err("its language is not supported")
        } else if self.expectation.needs_points() && problem.points().is_none() {
            Err("it is expected to get points, and there are none")
        } else {
            Ok(source)
        }
    }
}

impl Suite {
    pub fn of(cases: Vec<Case>) -> Self {
        Self { cases, ..Self::default() }
    }

    /// Replaces its points with those of a settings file.
    pub(super) fn regroup(&mut self, groups: &Groups) -> Result<()> {
        if self.cases.is_empty() {
            return Ok(());
        }
        let points = groups.points(&Vec::from_iter(self.cases.iter().map(|case| &*case.name)))?;
        for case in &mut self.cases {
            // A group pays by shares, whatever a checker is told that a case is worth.
            case.worth.get_or_insert(FULL_MARKS);
        }
        for (index, group) in points.groups.iter().enumerate() {
            for &case in &group.cases {
                self.cases[case].validators.extend(groups.validator(index).cloned());
            }
        }
        self.scoring = Scoring::Points(points);
        self.note_ungrouped();
        Ok(())
    }

    pub(super) fn note_ungrouped(&mut self) {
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

    pub fn points(&self) -> Option<&Points> {
        self.scoring.points()
    }
}
