//! Makes a problem ready to judge on: builds its own programs, and settles its limits on this system.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use memchr::memmem;

use super::task::{Task, TimeOrigin, faults};
use super::{Judge, Purpose};
use crate::compile::{Program, Source, Supplied};
use crate::problem::{Defect, Problem, TimeSource};
use crate::process::{self, Limits, MB, megabytes};
use crate::progress;
use crate::rules::protocol::{SOURCE_FILE, TESTLIB};

impl Judge {
    /// Builds the checker and the interactor, and finds what is wrong with the tests.
    pub fn task(&self, problem: Problem) -> Result<Arc<Task>> {
        self.task_with_known_time(problem, None)
    }

    /// The same, where a time limit that would be derived is `known` from an earlier run.
    pub fn task_with_known_time(
        &self,
        problem: Problem,
        known: Option<Duration>,
    ) -> Result<Arc<Task>> {
        let calling = problem.comparison.calling().cloned().unwrap_or_default();
        let mut task = Task {
            limits: problem.limits,
            notes_on_limits: Vec::new(),
            problem,
            protocol: calling.protocol.unwrap_or(TESTLIB),
            calling,
            time_origin: TimeOrigin::Stated,
            checker: None,
            interactor: None,
            gives_source: false,
            rulings: Arc::default(),
            kept: None,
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
            program
                .map(|program| self.build_needed(role, &task.problem.tool(role, program)?))
                .transpose()
        };
        task.checker = build("checker", task.problem.comparison.checker())?;
        task.interactor = build("interactor", task.problem.comparison.interactor())?;
        if let Some(checker) = task.checker.as_ref().filter(|_| task.protocol.gets_source) {
            for file in &checker.files {
                task.gives_source |=
                    memmem::find(&fs_err::read(file)?, SOURCE_FILE.as_bytes()).is_some();
            }
        }
        match (&task.interactor, &task.checker) {
            _ if task.calling.protocol.is_some() => {}
            (Some(interactor), _) => self.probe_interactor(&task, interactor)?,
            (None, Some(checker)) => self.probe_checker(&task, checker)?,
            (None, None) => {}
        }
        self.find_time_limit(&mut task, known)?;
        Ok(Arc::new(task))
    }

    fn find_time_limit(&self, task: &mut Task, known: Option<Duration>) -> Result<()> {
        match (task.problem.time_source, known) {
            (TimeSource::Settings, _) => return Ok(()),
            (TimeSource::HomeJudge, _) => {}
            (TimeSource::Solutions(_), Some(limit)) => {
                task.limits.time = limit;
                task.time_origin = TimeOrigin::Derived;
                task.notes_on_limits.push(format!(
                    "the time limit of {0} ms is kept from the earlier marking; `time-limit-ms = {0}` in a settings file fixes it",
                    limit.as_millis()
                ));
            }
            (TimeSource::Solutions(rule), None) => {
                task.time_origin = TimeOrigin::Unknown;
                if task.faults.is_empty() {
                    self.derive_time_limit(task, rule)?;
                }
            }
        }
        if task.time_origin != TimeOrigin::Derived {
            let seconds = task.limits.time.as_secs();
            task.notes_on_limits.push(format!("nothing gives a time limit, so it is {seconds} s"));
        }
        Ok(())
    }

    /// Notes what this system cannot enforce, and raises a memory limit that is too low to measure.
    fn fit_to_this_system(&self, task: &mut Task) -> Result<()> {
        const SURELY_MEASURABLE: u64 = 16 * MB;
        if task.limits.memory < SURELY_MEASURABLE {
            let least = process::least_memory(&self.scratch)?;
            if task.limits.memory < least {
                task.notes_on_limits.push(format!(
                    "the memory limit is {} MB, the least that can be enforced here, and not {} MB",
                    megabytes(least),
                    megabytes(task.limits.memory)
                ));
                task.limits = Limits { memory: least, stack: Some(least), ..task.limits };
            }
        }
        task.notes_on_limits.extend(process::shortcomings(task.limits));
        if self.purpose == Purpose::Checking {
            task.notes_on_limits.extend(self.confinement_gaps());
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
