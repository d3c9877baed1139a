//! Turns settings and a suite into a task that is ready to judge on.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::Judge;
use super::protocol::{PROTOCOLS, Protocol};
use crate::compile::{Program, Source};
use crate::files::some_of;
use crate::process::{self, Limits};
use crate::progress;
use crate::settings::{Comparison, Files, Settings};
use crate::suite::{Case, Defect, Suite};

/// The tests, and what a solution must keep to on them.
#[derive(Clone)]
pub struct Task {
    pub suite: Suite,
    pub files: Files,
    pub limits: Limits,
    pub comparison: Comparison,
    pub protocol: &'static Protocol,
    pub checker: Option<Program>,
    /// What is worth knowing about the tests and this system.
    pub notes: Vec<String>,
    /// What is wrong with the tests. Each of these fails the run.
    pub faults: Vec<String>,
}

impl Task {
    /// The cases without a defect, each with its index.
    pub fn runnable(&self) -> impl Iterator<Item = (usize, &Case)> {
        self.suite.cases.iter().enumerate().filter(|(_, case)| case.defect.is_none())
    }

    /// The same rules, for one case that carries no points.
    pub fn with_only(&self, case: &Case) -> Arc<Self> {
        Arc::new(Self { suite: Suite::of(vec![case.clone()]), ..self.clone() })
    }
}

impl Judge {
    /// Builds the checker, and finds what is wrong with the tests.
    pub fn task(&self, settings: &Settings, suite: Suite) -> Result<Arc<Task>> {
        let comparison = settings.comparison.clone().unwrap_or_default();
        let checker = comparison.checker.as_ref().map(|source| self.build_tool("checker", source));
        let mut task = Task {
            files: settings.files()?,
            limits: settings.limits(),
            protocol: comparison.protocol.unwrap_or(&PROTOCOLS[0]),
            checker: checker.transpose()?,
            notes: notes(&suite),
            faults: Vec::new(),
            comparison,
            suite,
        };
        task.notes.extend(process::shortcomings(task.limits));
        task.faults = faults(&task);
        if let Some(checker) = &task.checker
            && task.comparison.protocol.is_none()
        {
            self.try_on_nonsense(&task, checker)?;
        }
        Ok(Arc::new(task))
    }

    /// Builds a program that has a `role` in judging. It is no solution, so even its `CE` is an error.
    pub fn build_tool(&self, role: &str, source: &Source) -> Result<Program> {
        let _spinner = progress::spinner(&format!("building the {role}"));
        self.compiler.build(source)?.map_err(|failure| {
            let verb = if failure.is_compile_error() { " does not compile:\n" } else { ": " };
            anyhow!("the {role} {}{verb}{}", source.name, failure.first_errors())
        })
    }
}

fn notes(suite: &Suite) -> Vec<String> {
    let mut notes = suite.notes.clone();
    let unchecked = suite.cases.iter().filter(|case| case.is_unchecked());
    let unchecked: Vec<&String> = unchecked.map(|case| &case.name).collect();
    if !unchecked.is_empty() {
        let names = some_of(&unchecked);
        notes.push(format!(
            "too large for the plain solution, so checked only for time, memory and crashes: {names}"
        ));
    }
    notes
}

fn faults(task: &Task) -> Vec<String> {
    let mut faults = Vec::new();
    for case in &task.suite.cases {
        if let Some(Defect::NoAnswer(fault) | Defect::Broken(fault)) = &case.defect {
            faults.push(fault.clone());
        }
    }
    if task.runnable().next().is_none() {
        faults.push("found no case: an input such as X.in, with its answer".into());
    } else if task.suite.are_all_answers_blank {
        faults.push("every answer is blank, so a solution that prints nothing would pass".into());
    }
    faults
}
