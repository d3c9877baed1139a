//! `check`: judges solutions on a set of tests.

mod json_file;
mod packaged;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::{Console, Flags, Host, Problem, failures, from_here};
use crate::compile::{Source, language};
use crate::pipeline::{Judge, Judgement, Purpose, Submission, Task};
use crate::report::json;
use crate::report::summary::Summary;
use crate::report::terminal::{quoted, widest};
use crate::suite::{Suite, archive};

const NEEDS_ONE_PROBLEM: &str =
    "--solution and --tests take exactly one problem, named before them; together they need none";

#[derive(clap::Args)]
pub struct Args {
    /// The problems to judge [default: all]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    #[arg(long = "solution", value_name = "FILE", num_args = 1..)]
    #[arg(help = format!("The solutions to judge: {}, or executables", language::list()))]
    pub solutions: Vec<PathBuf>,
    /// Use the tests in this folder or zip; alone, it judges a package's own solutions
    #[arg(long, value_name = "DIR|ZIP")]
    pub tests: Option<PathBuf>,
    /// Catch bad memory use and overflow in C, C++ and Rust, with more time and memory
    #[arg(long)]
    pub sanitize: bool,
    /// Also write every verdict to FILE
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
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
    let problem = args.problems.first().map(|name| host.problem(name)).transpose()?;
    let mut check = Check::start(args, host, console)?;
    match (&args.tests, &args.solutions[..]) {
        (Some(tests), []) => check.packaged_solutions(tests)?,
        (None, []) => bail!("name a solution with --solution FILE, and its tests with --tests"),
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
        let judge = host.folders()?.judge(args.flags.jobs, Purpose::Checking)?;
        Ok(Self { args, host, console, judge, judgements: Vec::new(), summary: Summary::default() })
    }

    /// The task of these tests under the flags. What there is to say about it is printed.
    pub fn task(&mut self, suite: Suite, problem: Option<&dyn Problem>) -> Result<Arc<Task>> {
        let settings = self.args.flags.settings(&suite, problem)?;
        let task = self.judge.task(&settings, suite)?;
        self.console.about(&task);
        self.summary.faults.extend(task.faults.clone());
        Ok(task)
    }

    /// Says what is wrong, and fails the run.
    pub fn fail(&mut self, fault: String) {
        self.console.fail(&fault);
        self.summary.faults.push(fault);
    }

    fn files(&mut self, problem: Option<&dyn Problem>) -> Result<()> {
        let suite = match &self.args.tests {
            Some(tests) => archive::read(tests, &self.judge.scratch)?,
            None => problem.context(NEEDS_ONE_PROBLEM)?.tests(&self.judge)?,
        };
        let task = self.task(suite, problem)?;
        let mut submissions = Vec::new();
        for file in &self.args.solutions {
            let source = Source { sanitize: self.args.sanitize, ..Source::new(file) };
            submissions.push(Submission::of_source(source));
        }
        let report = self.judge.judge(&task, &submissions)?;

        let labels =
            Vec::from_iter(self.args.solutions.iter().map(|file| quoted(&from_here(file))));
        if let [alone] = &report.judgements[..] {
            if let Err(failure) = &alone.program
                && !failure.is_compile_error()
            {
                return Err(failure.clone().into_error(&labels[0]));
            }
            self.explain(problem, alone)?;
        }
        let width = widest(&labels);
        for (label, judgement) in labels.iter().zip(report.judgements) {
            self.add_row(label, width, judgement);
        }
        Ok(())
    }

    /// Prints a solution's failures, and saves the files of the one that is explained.
    pub fn explain(&self, problem: Option<&dyn Problem>, judgement: &Judgement) -> Result<()> {
        let saved = failures::save(self.host, &self.judge, problem, judgement)?;
        self.console.explain(judgement, &saved);
        Ok(())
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
        // A compiler's trouble has stopped nobody else, but it is no verdict either.
        self.judgements.iter().try_for_each(Judgement::require_compiler)?;
        Ok(self.summary)
    }
}
