//! Makes a problem ready to judge on: builds its own programs, and finds what is wrong with its tests.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::{Judge, Purpose};
use crate::compile::{Program, Source, Supplied};
use crate::problem::formats::points_file;
use crate::problem::{Case, Defect, Problem, TimeSource};
use crate::process::{self, Limits, MB, megabytes};
use crate::progress;
use crate::rules::points::FULL_MARKS;
use crate::rules::protocol::{Protocol, Scale, TESTLIB};
use crate::settings::{Calling, Comparison, Files};

#[derive(Clone)]
pub struct Task {
    /// Its limits are fitted to this system, and its notes say how.
    pub problem: Problem,
    pub time_origin: TimeOrigin,
    /// How the checker and the interactor are called, and the protocol that results.
    pub calling: Calling,
    pub protocol: &'static Protocol,
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    /// What is wrong with the tests. Each of these fails the run.
    pub faults: Vec<String>,
}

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
        self.problem.origins.iter().chain(&self.problem.notes)
    }

    /// Whether a validator may give a case other points than it is worth.
    pub(super) fn is_rescored(&self) -> bool {
        self.protocol.reads_stdin && self.calling.scale != Scale::Ignored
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
        points_file::number_in(&case.name).unwrap_or_else(|| place() as u64 + 1)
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
    fn check_protocol(&self) -> Result<()> {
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
                comparison.checker().is_none() || !protocol.reads_stdin,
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
        let Problem { cases, comparison, is_package, .. } = &self.problem;
        let is_for_checker = matches!(comparison, Comparison::Checker { .. }) && !is_package;
        is_for_checker
            && !self.protocol.whole_points
            && cases.iter().all(|case| case.answer.is_none())
    }

    fn needs_answers(&self) -> bool {
        let has_none = self.problem.cases.iter().all(|case| case.answer.is_none());
        let decides_alone = self.protocol.whole_points && has_none || self.is_constructive();
        self.problem.comparison.interactor().is_none() && !decides_alone
    }
}

impl Judge {
    /// Builds the checker and the interactor, and finds what is wrong with the tests.
    pub fn task(&self, problem: Problem) -> Result<Arc<Task>> {
        let calling = problem.comparison.calling().cloned().unwrap_or_default();
        let mut task = Task {
            problem,
            protocol: calling.protocol.unwrap_or(TESTLIB),
            calling,
            time_origin: TimeOrigin::Stated,
            checker: None,
            interactor: None,
            faults: Vec::new(),
        };
        task.check_protocol()?;
        if !task.needs_answers() {
            for case in &mut task.problem.cases {
                case.defect.take_if(|defect| matches!(defect, Defect::NoAnswer(_)));
            }
        }
        if task.is_constructive() && !task.problem.cases.is_empty() {
            task.problem
                .notes
                .push("no test has an answer, so the checker gets an empty one".into());
        }
        self.fit_to_this_system(&mut task)?;
        task.faults = faults(&task);

        let build = |role, program: Option<&Supplied>| {
            program.map(|program| self.build_supplied(role, program, &task.problem)).transpose()
        };
        task.checker = build("checker", task.problem.comparison.checker())?;
        task.interactor = build("interactor", task.problem.comparison.interactor())?;
        match (&task.interactor, &task.checker) {
            _ if task.calling.protocol.is_some() => {}
            (Some(interactor), _) => self.probe_interactor(&task, interactor)?,
            (None, Some(checker)) => self.probe_checker(&task, checker)?,
            (None, None) => {}
        }
        self.find_time_limit(&mut task)?;
        Ok(Arc::new(task))
    }

    fn find_time_limit(&self, task: &mut Task) -> Result<()> {
        match task.problem.time_source {
            TimeSource::Settings => return Ok(()),
            TimeSource::HomeJudge => {}
            TimeSource::Solutions(rule) => {
                task.time_origin = TimeOrigin::Unknown;
                if task.faults.is_empty() {
                    self.derive_time_limit(task, rule)?;
                }
            }
        }
        if task.time_origin != TimeOrigin::Derived {
            let seconds = task.problem.limits.time.as_secs();
            task.problem.notes.push(format!("nothing gives a time limit, so it is {seconds} s"));
        }
        Ok(())
    }

    /// Notes what this system cannot enforce, and raises a memory limit that is too low to measure.
    fn fit_to_this_system(&self, task: &mut Task) -> Result<()> {
        const SURELY_MEASURABLE: u64 = 16 * MB;
        if task.problem.limits.memory < SURELY_MEASURABLE {
            let least = process::least_memory(&self.scratch)?;
            if task.problem.limits.memory < least {
                task.problem.notes.push(format!(
                    "the memory limit is {} MB, the least that can be enforced here, and not {} MB",
                    megabytes(least),
                    megabytes(task.problem.limits.memory)
                ));
                task.problem.limits =
                    Limits { memory: least, stack: Some(least), ..task.problem.limits };
            }
        }
        task.problem.notes.extend(process::shortcomings(task.problem.limits));
        if self.purpose == Purpose::Checking {
            task.problem.notes.extend(self.confinement_gaps());
        }
        Ok(())
    }

    /// A note on what solutions can do on this system, although they should not.
    pub fn confinement_gaps(&self) -> Option<String> {
        let is_sealed = self.purpose == Purpose::Marking;
        let gaps = process::confinement_gaps(is_sealed, is_sealed && self.can_hide());
        (!gaps.is_empty()).then(|| format!("on this system solutions can {}", gaps.join(", and ")))
    }

    /// Builds a program that has a `role` in judging. It is no solution, so even its `CE` is an error.
    pub fn build_tool(&self, role: &str, source: &Source) -> Result<Program> {
        self.build_needed(role, &Source { is_tool: true, ..source.clone() })
    }

    /// The same for a solution that gives the answers.
    pub fn build_needed(&self, role: &str, source: &Source) -> Result<Program> {
        let _spinner = progress::spinner(&format!("building the {role}"));
        let failure = match self.compiler.build(source)? {
            Ok(program) => return Ok(program),
            Err(failure) => failure,
        };
        let who = format!("the {role} {}", source.name);
        ensure!(failure.is_compile_error(), "{who}: {}", failure.words());
        let mut folders = source.include.clone();
        folders.push(source.file.with_file_name(""));
        let has_testlib = folders.iter().any(|folder| folder.join("testlib.h").exists());
        ensure!(
            has_testlib || !source.includes_testlib(),
            "{who} needs testlib.h, which is not among its files; put a copy beside it"
        );
        bail!("{who} does not compile:\n{}", failure.first_errors())
    }
}

/// What is wrong, and fails the run.
fn faults(task: &Task) -> Vec<String> {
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
