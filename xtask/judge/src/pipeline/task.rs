//! A problem that is ready to judge on, and what is wrong with its tests.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};

use super::kept::KeptRuns;
use super::report::Ruling;
use crate::compile::Program;
use crate::problem::{Case, Defect, Problem};
use crate::process::Limits;
use crate::rules::points::FULL_MARKS;
use crate::rules::protocol::{Protocol, Scale};
use crate::settings::{Calling, Files};

#[derive(Clone)]
pub struct Task {
    pub problem: Problem,
    /// The problem's, with any time limit that is derived, and as this system can enforce them.
    pub limits: Limits,
    /// What there is to say about that.
    pub(super) notes_on_limits: Vec<String>,
    pub time_origin: TimeOrigin,
    /// How the checker and the interactor are called, and the protocol that results.
    pub calling: Calling,
    pub protocol: &'static Protocol,
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    /// Whether the checker gets the solution's source. Only one that names that file does, so that
    /// any other is known to rule on the output alone.
    pub(super) gives_source: bool,
    /// What the checker has said of each output, in a class.
    pub(super) rulings: Arc<Mutex<HashMap<String, Slot<Ruling>>>>,
    /// The runs that need not be repeated, and that new ones join.
    pub kept: Option<Arc<KeptRuns>>,
    /// What is wrong with the tests. Each of these fails the run.
    pub faults: Vec<String>,
}

/// One thread fills it, while any other that needs it waits.
type Slot<Value> = Arc<Mutex<Option<Value>>>;

/// Where the time limit comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum TimeOrigin {
    /// The settings, or the default of the problem's judge.
    Stated,
    /// The times of the package's accepted solutions on this machine.
    Derived,
    /// It was to be derived, and no accepted solution runs here.
    Unknown,
}

impl Task {
    /// All that is worth knowing about the tests and this system.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.problem.origins.iter().chain(&self.problem.notes).chain(&self.notes_on_limits)
    }

    /// Whether a validator may give a case other points than it is worth.
    pub(super) fn is_rescored(&self) -> bool {
        self.protocol.has_feedback_folder() && self.calling.scale != Scale::Ignored
    }

    /// The cases without a defect, each with its index.
    pub fn runnable(&self) -> impl Iterator<Item = (usize, &Case)> {
        self.problem.cases.iter().enumerate().filter(|(_, case)| case.defect.is_none())
    }

    /// The same rules, for one case that carries no points.
    pub fn with_only(&self, case: &Case) -> Arc<Self> {
        let case = Case { worth: Some(self.worth(case)), ..case.clone() };
        Arc::new(Self { problem: self.problem.with_cases(vec![case]), ..self.clone() })
    }

    /// The same rules, for the cases that are `wanted`, and with no points.
    pub fn with_some(&self, is_wanted: impl Fn(&Case) -> bool) -> Option<Arc<Self>> {
        let mut cases = Vec::new();
        for case in self.problem.cases.iter().filter(|case| is_wanted(case)) {
            cases.push(Case { worth: Some(self.worth(case)), ..case.clone() });
        }
        let mut task = Self { problem: self.problem.with_cases(cases), ..self.clone() };
        task.faults = faults(&task);
        (!task.problem.cases.is_empty()).then(|| task.into())
    }

    /// The number in a case's name, or else its place.
    pub fn number(&self, case: &Case) -> u64 {
        let place =
            || self.problem.cases.iter().take_while(|other| other.name != case.name).count();
        case.number().unwrap_or_else(|| place() as u64 + 1)
    }

    fn worth(&self, case: &Case) -> f64 {
        case.worth.unwrap_or(FULL_MARKS / self.problem.cases.len() as f64)
    }

    /// What a checker is told that a case is worth. One that replies in points would give 0 for a
    /// right and a wrong output alike if the case were worth 0, so it is then told full marks.
    pub fn told_worth(&self, case: &Case) -> f64 {
        match self.worth(case) {
            0.0 if self.protocol.whole_points => FULL_MARKS,
            worth => worth,
        }
    }

    /// Fails unless the protocol suits the programs, the files and the points.
    pub(super) fn check_protocol(&self) -> Result<()> {
        let Problem { comparison, files, .. } = &self.problem;
        let protocol = self.protocol;
        let name = protocol.name;
        if comparison.interactor().is_some() {
            ensure!(
                protocol.accepting.is_some(),
                "an interactor's protocol is testlib or kattis, not {name}"
            );
            ensure!(
                *files == Files::default(),
                "an interactive solution uses the standard streams, not files"
            );
            ensure!(
                comparison.checker().is_none() || protocol.gets_an_output_file(),
                "an interactor of {name} decides alone, so there can be no checker"
            );
        }
        if !protocol.whole_points {
            return Ok(());
        }
        ensure!(
            files.input.is_some() && files.output.is_some(),
            "a checker of {name} opens NAME.in, NAME.out and NAME.ok; give --files NAME"
        );
        for case in &self.problem.cases {
            let worth = self.worth(case);
            ensure!(
                worth.fract() == 0.0,
                "a checker of {name} gives whole points, but test {} is worth {worth:.2}; \
                 give the points in tests.txt",
                case.name
            );
        }
        Ok(())
    }

    /// Whether its checker alone knows what is right, since no test has an answer.
    pub fn is_constructive(&self) -> bool {
        self.problem.may_lack_answers()
            && !self.protocol.whole_points
            && self.problem.cases.iter().all(|case| case.answer.is_none())
    }

    pub(super) fn needs_answers(&self) -> bool {
        let has_none = self.problem.cases.iter().all(|case| case.answer.is_none());
        let decides_alone = self.protocol.whole_points && has_none || self.is_constructive();
        self.problem.comparison.interactor().is_none() && !decides_alone
    }
}

/// What is wrong, and fails the run.
pub(super) fn faults(task: &Task) -> Vec<String> {
    let mut faults = Vec::new();
    for case in &task.problem.cases {
        if let Some(Defect::NoAnswer(fault) | Defect::Broken(fault)) = &case.defect {
            faults.push(fault.clone());
        }
    }
    if task.runnable().next().is_none() {
        faults.push("found no case: an input such as X.in, with its answer".into());
    } else if task.problem.are_all_answers_blank() && !task.problem.comparison.has_program() {
        faults.push("every answer is blank, so a solution that prints nothing would pass".into());
    }
    faults
}
