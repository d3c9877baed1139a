//! `check`: judges solutions on a set of tests.

mod json_file;
mod packaged;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::{Console, Flags, Host, KnownProblem, from_here};
use crate::compile::{Source, language};
use crate::files;
use crate::files::shown::{quoted, widest};
use crate::pipeline::{Judge, Judgement, Submission, Task};
use crate::problem::{self, Case, Location, Tests};
use crate::report::json;
use crate::report::summary::Summary;
use crate::rules::pattern::Pattern;

const NEEDS_ONE_PROBLEM: &str =
    "--solution and --tests take exactly one problem, named before them; together they need none";

#[derive(clap::Args, Clone, Default)]
pub struct Args {
    /// The problems to judge [default: all]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    #[arg(long = "solution", value_name = "FILE", num_args = 1..)]
    #[arg(help = format!("The solutions to judge: {}, or executables", language::list()))]
    pub solutions: Vec<PathBuf>,
    /// A folder or zip of tests, or one input; alone, it judges the problem's own solutions
    /// [default: the problem's, or those beside the solution]
    #[arg(long, value_name = "DIR|ZIP")]
    pub tests: Option<PathBuf>,
    /// Only the tests with this name, in which * stands for anything; there are no points
    #[arg(long, value_name = "PATTERN")]
    pub only: Option<String>,
    /// Catch bad memory use and overflow in C, C++ and Rust, with more time and memory
    #[arg(long)]
    pub sanitize: bool,
    /// Also write every verdict to FILE
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

impl Args {
    /// Those of `check --tests`, with no solution.
    pub(super) fn of_package(tests: &Path, flags: &Flags) -> Self {
        Self { tests: Some(tests.into()), flags: flags.clone(), ..Self::default() }
    }

    /// The same, where a file's name that stands in the place of a problem's is a solution.
    pub fn with_files_as_solutions(&self) -> Self {
        let mut args = self.clone();
        let files = args.problems.extract_if(.., |name| name.contains(['.', '/', '\\']));
        args.solutions.splice(..0, files.map(PathBuf::from));
        args
    }
}

/// One run of `check`, from the first task to the last line.
pub struct Check<'a> {
    args: &'a Args,
    host: &'a dyn Host,
    pub console: &'a mut Console,
    pub judge: Judge,
    judgements: Vec<Judgement>,
    summary: Summary,
}

pub fn run(args: &Args, host: &dyn Host, console: &mut Console) -> Result<Summary> {
    let args = &args.with_files_as_solutions();
    problem::require_solutions(&args.solutions)?;
    let problem = args.problems.first().map(|name| host.problem(name)).transpose()?;
    let mut check = Check::start(args, host, console)?;
    match (&args.tests, &args.solutions[..]) {
        (Some(tests), []) => check.packaged_solutions(tests)?,
        (None, []) => bail!(
            "name a solution, as in `judge sol.cpp` or `judge check --solution sol.cpp --tests DIR`"
        ),
        _ => check.files(problem.as_deref())?,
    }
    check.finish()
}

impl<'a> Check<'a> {
    pub fn start(args: &'a Args, host: &'a dyn Host, console: &'a mut Console) -> Result<Self> {
        ensure!(
            args.problems.len() <= 1 || args.solutions.is_empty() && args.tests.is_none(),
            "{NEEDS_ONE_PROBLEM}"
        );
        if let Some(file) = &args.json {
            json_file::require_writable(file)?;
        }
        let judge = host.folders()?.judge(args.flags.jobs)?;
        Ok(Self { args, host, console, judge, judgements: Vec::new(), summary: Summary::default() })
    }

    /// The task of these tests under the flags. What there is to say about it is printed.
    pub fn task(&mut self, tests: Tests, known: Option<&dyn KnownProblem>) -> Result<Arc<Task>> {
        let problem = self.args.flags.load(tests, known, &self.judge.scratch)?;
        let task = self.chosen_part(self.judge.task(problem)?)?;
        self.console.about(&task);
        self.summary.faults.extend(task.faults.clone());
        Ok(task)
    }

    /// What `--only`, or a `--tests` that names only some of a package's tests, leaves of a task.
    fn chosen_part(&self, task: Arc<Task>) -> Result<Arc<Task>> {
        let tests = self.args.tests.as_deref();
        let part = &task.problem.part;
        let is_inside = |case: &Case| part.as_ref().is_none_or(|part| part.holds(case));
        if self.args.only.is_none() && task.problem.cases.iter().all(is_inside) {
            return Ok(task);
        }
        let pattern = Pattern::of_names(self.args.only.as_deref().unwrap_or("*"))?;
        let chosen = task.with_some(|case| {
            let file = case.input.file_name().unwrap_or_default();
            let names = [&case.name, files::split(&case.name).1, &file.to_string_lossy()];
            is_inside(case) && names.iter().any(|name| pattern.fits(name))
        });
        let wanted = self.args.only.clone().or(tests.map(from_here)).unwrap_or_default();
        let names = Vec::from_iter(task.problem.cases.iter().map(|case| &case.name));
        chosen.with_context(|| {
            format!("`{wanted}` fits no test; they are called {}", files::some_of(&names))
        })
    }

    /// Says what is wrong, and fails the run.
    pub fn fail(&mut self, fault: String) {
        self.console.fail(&fault);
        self.summary.faults.push(fault);
    }

    fn files(&mut self, known: Option<&dyn KnownProblem>) -> Result<()> {
        let solutions = &self.args.solutions;
        if let (None, Some(problem)) = (&self.args.tests, known) {
            return self.judge_files(problem.tests(&self.judge, None)?.into(), known, solutions);
        }
        let mut found = Vec::new();
        for file in solutions {
            let location = match &self.args.tests {
                Some(tests) => Location::named(tests, Some(file))?,
                None => {
                    ensure!(file.is_file(), "there is no file {}", quoted(&from_here(file)));
                    Location::with_tests_beside(file)?
                }
            };
            found.push((location, file.clone()));
        }
        for alike in found.chunk_by(|a, b| a.0 == b.0) {
            let files = Vec::from_iter(alike.iter().map(|(_, file)| file.clone()));
            self.judge_files(Tests::At(&alike[0].0), known, &files)?;
        }
        Ok(())
    }

    fn judge_files(
        &mut self,
        tests: Tests,
        problem: Option<&dyn KnownProblem>,
        files: &[PathBuf],
    ) -> Result<()> {
        let task = self.task(tests, problem)?;
        let mut submissions = Vec::new();
        for file in files {
            let source = Source { sanitize: self.args.sanitize, ..Source::new(file) };
            submissions.push(Submission::of_source(source));
        }
        let report = self.judge.judge(&task, &submissions)?;

        let label = |file: &PathBuf| quoted(&from_here(file));
        // With several solutions, even on different tests, one's saved files would replace another's.
        if let ([file], [alone]) = (&self.args.solutions[..], &report.judgements[..]) {
            if let Err(failure) = &alone.program
                && !failure.is_compile_error()
            {
                return Err(failure.clone().into_error(&label(file)));
            }
            self.explain(problem, alone)?;
        }
        let width = widest(&Vec::from_iter(self.args.solutions.iter().map(label)));
        for (file, judgement) in files.iter().zip(report.judgements) {
            self.add_row(&label(file), width, judgement);
        }
        Ok(())
    }

    /// Prints a solution's failures, and saves the files of the one that is explained.
    pub fn explain(&self, problem: Option<&dyn KnownProblem>, judgement: &Judgement) -> Result<()> {
        self.console.save_and_explain(self.host, &self.judge, problem, judgement)
    }

    /// Prints a solution's row, with its label so wide, and adds it to the report.
    pub fn add_row(&mut self, label: &str, width: usize, judgement: Judgement) {
        self.console.row(label, width, &judgement);
        self.summary.add_cases(&judgement);
        self.judgements.push(judgement);
    }

    pub fn finish(self) -> Result<Summary> {
        self.console.say(&self.summary.to_string());
        if let Some(file) = &self.args.json {
            json_file::write(file, &json::render(&self.judgements, &self.summary.faults))?;
        }
        // Such trouble has stopped nobody else, but it is no verdict either.
        self.judgements.iter().try_for_each(Judgement::require_verdicts)?;
        ensure!(!self.summary.is_empty(), "no solution could be judged");
        Ok(self.summary)
    }
}
