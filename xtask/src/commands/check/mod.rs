//! `check-fixtures`: judges a problem's crate, or other people's solutions.

mod json_file;
mod packaged;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::flags::Flags;
use super::place::from_here;
use super::{Console, Place, failures};
use crate::compile::{Program, Source, language};
use crate::pipeline::{Judge, Judgement, Submission, Task};
use crate::process::Ending;
use crate::report::json;
use crate::report::terminal::quoted;
use crate::suite::{Suite, archive};
use crate::workspace::generator::FIXTURE_SEED;
use crate::workspace::{Problem, snapshots};

#[derive(clap::Args)]
pub struct Args {
    /// The problems to judge [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[arg(long = "solution", value_name = "FILE", num_args = 1..)]
    #[arg(help = format!("Judge these instead of the problem's crate: {}, or executables", language::list()))]
    solutions: Vec<PathBuf>,
    /// Use the tests in this folder or zip; alone, it judges a package's own solutions
    #[arg(long, value_name = "DIR|ZIP")]
    tests: Option<PathBuf>,
    /// Catch bad memory use and overflow in C, C++ and Rust, with more time and memory
    #[arg(long)]
    sanitize: bool,
    /// Also write every verdict to FILE
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

struct Check<'a> {
    args: &'a Args,
    place: &'a Place,
    console: &'a mut Console,
    judge: Judge,
    judgements: Vec<Judgement>,
    matching_snapshots: usize,
}

pub fn run(args: &Args, place: &Place, console: &mut Console) -> Result<()> {
    let is_callable = match (args.solutions.is_empty(), &args.tests) {
        (true, None) => true,
        (_, Some(_)) => args.problems.len() <= 1,
        (false, None) => args.problems.len() == 1,
    };
    ensure!(
        is_callable,
        "--solution and --tests take exactly one problem, named before them; together they need none"
    );
    if let Some(file) = &args.json {
        json_file::require_writable(file)?;
    }
    let judge = place.judge(args.flags.jobs)?;
    let mut check =
        Check { args, place, console, judge, judgements: Vec::new(), matching_snapshots: 0 };
    if let (Some(tests), [], []) = (&args.tests, &args.solutions[..], &args.problems[..]) {
        check.packaged_solutions(tests)?;
    } else if args.solutions.is_empty() {
        let problems = place.workspace()?.problems(&args.problems)?;
        let width = problems.iter().map(|problem| problem.name.len()).max().unwrap_or(0);
        for problem in &problems {
            check.own_program(problem, width)?;
        }
    } else {
        check.files(place.problem(args.problems.first())?.as_ref())?;
    }
    check.finish()
}

impl Check<'_> {
    fn task(&mut self, suite: Suite, problem: Option<&Problem>) -> Result<Arc<Task>> {
        let settings = self.args.flags.settings(&suite, problem)?;
        let task = self.judge.task(&settings, suite)?;
        self.console.about(&task);
        Ok(task)
    }

    /// Other people's solutions.
    fn files(&mut self, problem: Option<&Problem>) -> Result<()> {
        let suite = match &self.args.tests {
            Some(tests) => archive::read(tests, &self.judge.scratch)?,
            None => {
                problem.context("no problem is named")?.marking_suite(&self.judge, FIXTURE_SEED)?
            }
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
                return Err(failure.clone().stops(&labels[0]));
            }
            self.explain(problem, alone)?;
        }
        let width = widest(&labels);
        for (label, judgement) in labels.iter().zip(&report.judgements) {
            self.console.row(label, width, judgement);
        }
        self.judgements.extend(report.judgements);
        Ok(())
    }

    /// The problem's own program: on all its fixtures and snapshots, or on someone's tests.
    fn own_program(&mut self, problem: &Problem, width: usize) -> Result<()> {
        let mut suite = match &self.args.tests {
            Some(tests) => archive::read(tests, &self.judge.scratch)?,
            None => archive::fixtures(&problem.fixtures())?,
        };
        let built = problem.program(&self.judge, self.args.sanitize)?;
        if self.args.tests.is_none() && built.is_ok() {
            match problem.generated_cases(&self.judge) {
                Ok(cases) => suite.cases.extend(cases),
                Err(error) => {
                    self.console.say(&format!("{error:#}"));
                    self.console
                        .fail(&format!("{} is judged without its generated cases", problem.name));
                }
            }
        }
        let task = self.task(suite, Some(problem))?;
        let judgement = self.judge.judge_one(&task, Submission::built(problem.name, built))?;

        // A program that hangs has been waited for long enough.
        if let Ok(program) = &judgement.program
            && judgement.skipped() == 0
        {
            if self.args.tests.is_none() {
                self.snapshots(problem, &task, program)?;
            } else if problem.describe(&self.judge, program)?.is_some() {
                self.list_strict_refusals(&task, program)?;
            }
        }
        self.explain(Some(problem), &judgement)?;
        self.console.row(problem.name, width, &judgement);
        self.judgements.push(judgement);
        Ok(())
    }

    fn explain(&self, problem: Option<&Problem>, judgement: &Judgement) -> Result<()> {
        let pointers = failures::save(self.place, &self.judge, problem, judgement)?;
        self.console.explain(judgement, &pointers);
        Ok(())
    }

    fn list_strict_refusals(&self, task: &Task, program: &Program) -> Result<()> {
        let judge = &self.judge;
        let strict = program.with_arguments(["--strict"]);
        let refusals = judge.for_each(&Vec::from_iter(task.runnable()), |(_, case)| {
            let run = judge.run(&strict, &task.files, strict.limits(task.limits), &case.input)?;
            let mut refusals = String::new();
            if run.usage.ending != Ending::Exited(1) {
                return Ok(refusals);
            }
            let is_unpacked = case.input.starts_with(judge.scratch.path());
            let file =
                if is_unpacked { case.name.clone() } else { quoted(&from_here(&case.input)) };
            // Each message starts with the name of the judge's copy of the input.
            for (_, message) in run.usage.stderr.lines().filter_map(|line| line.split_once(':')) {
                refusals += &format!("--strict refuses {file}:{message}\n");
            }
            Ok(refusals)
        })?;
        self.console.say(&refusals.concat());
        Ok(())
    }

    fn snapshots(&mut self, problem: &Problem, task: &Task, program: &Program) -> Result<()> {
        for snapshot in snapshots::check(&self.judge, problem, task, program)? {
            self.console.say(&snapshot.said);
            if snapshot.matches {
                self.matching_snapshots += 1;
                continue;
            }
            self.console.fail(&format!(
                "the `{0}` snapshot of {1} differs; if the new text is right, run \
                 `INSTA_UPDATE=always {2} check-fixtures {1}`",
                snapshot.name,
                problem.name,
                crate::program_name(),
            ));
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        if self.matching_snapshots > 0 {
            self.console.say(&format!("snapshots that match: {}", self.matching_snapshots));
        }
        self.console.totals();
        if let Some(file) = &self.args.json {
            json_file::write(file, &json::render(&self.judgements, self.console.faults()))?;
        }
        // A compiler's trouble has stopped nobody else, but it is no verdict either.
        self.judgements.iter().try_for_each(Judgement::require_compiler)
    }
}

fn widest(labels: &[String]) -> usize {
    labels.iter().map(|label| label.chars().count()).max().unwrap_or(0)
}
