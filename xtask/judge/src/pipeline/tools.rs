//! Runs the programs that make and validate tests, for `make` and `stress` alike.

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fs_err as fs;
use tempfile::TempDir;

use super::{Judge, Task};
use crate::compile::{COMPILER_LIMITS, Program, Supplied};
use crate::files::{self, written::stays_inside};
use crate::problem::Problem;
use crate::process::{self, Ending, Limit, Limits, Usage};
use crate::progress;
use crate::rules::protocol::KATTIS_RIGHT;
use crate::settings::{Files, Invocation, Origin, Place};

/// The built programs of some commands, by their names.
pub struct Tools {
    programs: HashMap<String, Program>,
    /// Those of each run.
    pub limits: Limits,
}

impl Tools {
    pub(super) fn new(programs: Vec<Program>, time: Duration) -> Self {
        let programs =
            programs.into_iter().map(|program| (program.name.clone(), program)).collect();
        Self { programs, limits: Self::limits(time) }
    }

    /// The stack is for a program that recurses.
    pub(super) fn limits(time: Duration) -> Limits {
        Limits { time, stack: Some(1 << 30), ..COMPILER_LIMITS }
    }

    pub fn program(&self, command: &Invocation) -> &Program {
        &self.programs[command.program.name()]
    }
}

impl Judge {
    /// Builds each program once, however many of the `commands` use it. Each comes with its role.
    pub fn build_tools<'a>(
        &self,
        problem: &Problem,
        commands: impl Iterator<Item = (&'a str, &'a Invocation)>,
    ) -> Result<Tools> {
        let mut distinct: Vec<(&str, &Supplied)> = Vec::new();
        for (role, command) in commands {
            if distinct.iter().all(|(_, known)| known.name() != command.program.name()) {
                distinct.push((role, &command.program));
            }
        }
        let built = self.for_each(&distinct, |(role, program)| {
            self.build_needed(role, &problem.tool(role, program)?)
        })?;
        Ok(Tools::new(built, problem.tool_time()))
    }

    /// Runs a generator once. Each of the `inputs` is made by it in that way, and goes to that path.
    pub fn run_generator(&self, tools: &Tools, inputs: &[(&Origin, &Path)]) -> Result<()> {
        let (first, printed) = inputs[0];
        let generator = first.generator().expect("the inputs are generated ones");
        let folder = self.work_folder(generator)?;
        let program = tools.program(generator).with_arguments(&generator.arguments);
        self.print_from(&folder.path, printed, &program, tools.limits)?;
        for (origin, input) in inputs {
            if let Origin::Written(_, name) = origin {
                // Polygon's own scripts try a number with zeros before it too.
                let mut spellings =
                    (1..=3).map(|width| folder.path.join(format!("{name:0>width$}")));
                let file = spellings.find(|file| stays_inside(name) && file.is_file());
                fs::rename(file.with_context(|| format!("it did not write {name}"))?, input)?;
            }
        }
        Ok(())
    }

    /// What a validator has against the `input` of a `test`, if anything.
    pub fn objection(
        &self,
        tools: &Tools,
        validator: &Invocation,
        test: &str,
        input: &Path,
    ) -> Result<Option<String>> {
        let path = validator.takes_path.then_some(path::absolute(input)?);
        let mut program =
            tools.program(validator).with_arguments(path).with_arguments(&validator.arguments);
        program.variables.extend(
            validator.variables.iter().map(|(name, value)| (name.to_string(), value.into())),
        );
        let folder = self.work_folder(validator)?;
        let stdout = self.scratch.file(b"")?;
        let usage =
            process::run(program.launch(&folder.path, tools.limits), Some(input), stdout.path())?;
        let shown = &validator.shown;
        match usage.ending {
            Ending::Exited(0 | KATTIS_RIGHT) => Ok(None),
            // An `assert` of C ends with a signal.
            Ending::Exited(_) | Ending::Killed(_) => {
                let printed = files::text::read_string(stdout.path())?;
                let said = last_lines(&program.with_own_paths(&(printed + &usage.stderr)));
                let ending = usage.ending.describe(tools.limits);
                let objection =
                    format!("test {test} is illegal: the validator `{shown}` {ending}\n{said}");
                Ok(Some(objection.trim_end().into()))
            }
            ending => {
                bail!("the validator `{shown}` {} on test {test}", ending.describe(tools.limits))
            }
        }
    }

    /// What the validators of the settings have against the tests, for each illegal one.
    pub fn illegal_tests(&self, task: &Task) -> Result<Vec<String>> {
        let problem = &task.problem;
        let mut cases = Vec::from_iter(&problem.cases);
        cases.retain(|case| !case.validators.is_empty() && case.is_legal() && case.input.is_file());
        let validators = cases.iter().flat_map(|case| &case.validators);
        let tools = self.build_tools(problem, validators.map(|own| ("validator", &**own)))?;
        let bar = progress::bar("validating", cases.len());
        let objections = self.for_each(&cases, |case| {
            bar.inc(1);
            for validator in &case.validators {
                let ask = || self.objection(&tools, validator, &case.name, case.text_input());
                let text = tools.program(validator).files.iter().map(|file| files::hash(file).ok());
                let objection = match &task.kept {
                    Some(kept) => {
                        kept.objection((Vec::from_iter(text), &validator.arguments), case, ask)?
                    }
                    None => ask()?,
                };
                if objection.is_some() {
                    return Ok(objection);
                }
            }
            Ok(None)
        })?;
        Ok(objections.into_iter().flatten().collect())
    }

    fn work_folder(&self, command: &Invocation) -> Result<WorkFolder> {
        let given = match &command.place {
            Place::Folder(path) => return Ok(WorkFolder { path: path.clone(), _fresh: None }),
            Place::Fresh(given) => given,
        };
        let fresh = self.scratch.folder()?;
        for (name, file) in given.iter() {
            let copy = fresh.path().join(name);
            fs::create_dir_all(copy.with_file_name(""))?;
            files::copy(file, &copy)?;
        }
        Ok(WorkFolder { path: fresh.path().into(), _fresh: Some(fresh) })
    }

    /// Runs a program that must succeed, in `folder` and with `file` as its standard output.
    pub(super) fn print_from(
        &self,
        folder: &Path,
        file: &Path,
        program: &Program,
        limits: Limits,
    ) -> Result<()> {
        fs::write(file, "")?;
        let usage = process::run(program.launch(folder, limits), None, file)?;
        require_success(program, &usage, limits)?;
        // A program need not notice that its output did not fit.
        self.scratch.require_room(1)
    }

    /// Runs a right solution, which must succeed, and keeps its output as the `answer`.
    pub fn solve_into(
        &self,
        answer: &Path,
        program: &Program,
        names: &Files,
        input: &Path,
        limits: Limits,
    ) -> Result<Usage> {
        let run = self.run(program, names, limits, input)?;
        require_success(program, &run.usage, limits)?;
        ensure!(run.flooded.is_none(), "it wrote more than {} MB", limits.output >> 20);
        if let (Some(name), None) = (&names.output, &run.file) {
            bail!("it did not write {name}");
        }
        if let ([], [name, ..]) = (run.output(), &run.written_files()[..])
            && names.output.is_none()
        {
            bail!("it printed nothing, but wrote {name}; a problem with files needs --files");
        }
        fs::write(answer, run.output())?;
        Ok(run.usage)
    }
}

/// Where a command runs. A fresh one is deleted when this is dropped.
struct WorkFolder {
    path: PathBuf,
    _fresh: Option<TempDir>,
}

pub(super) fn require_success(program: &Program, usage: &Usage, limits: Limits) -> Result<()> {
    match usage.ending {
        Ending::Exited(0) => Ok(()),
        Ending::Exceeded(Limit::Memory) => bail!("it was stopped at {} MB", limits.memory >> 20),
        Ending::Exceeded(_) => {
            bail!("it was stopped, with no end after {} s", limits.time.as_secs())
        }
        _ => {
            let said = last_lines(&program.with_own_paths(&usage.stderr));
            bail!("{}", format!("it {}\n{said}", usage.ending.describe(limits)).trim_end())
        }
    }
}

fn last_lines(said: &str) -> String {
    const MOST_LINES: usize = 10;
    const MOST_LETTERS: usize = 500;
    let lines = Vec::from_iter(said.trim().lines());
    let last = lines[lines.len().saturating_sub(MOST_LINES)..].iter();
    Vec::from_iter(last.map(|line| String::from_iter(line.chars().take(MOST_LETTERS)))).join("\n")
}
