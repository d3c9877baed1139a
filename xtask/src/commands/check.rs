//! `check-fixtures`: judges a problem's crate, or other people's solutions.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::{print, println};
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::rules::Rules;
use super::{Blame, Session, require, require_compilers};
use crate::compile::language;
use crate::compile::{NotBuilt, Program};
use crate::judge::{Task, Trial};
use crate::report::json;
use crate::report::terminal::shell_path;
use crate::suite::{Case, Suite, archive};
use crate::workspace::generator::FIXTURE_SEED;
use crate::workspace::{Problem, Workspace, snapshots};

#[derive(clap::Args)]
pub struct Args {
    /// The problems to judge [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[arg(long = "solution", value_name = "FILE", num_args = 1..)]
    #[arg(help = format!("Judge these instead of the problem's crate: {}, or executables", language::list()))]
    solutions: Vec<PathBuf>,
    /// Use the tests in this folder or zip; with --solution, no problem need be named
    #[arg(long, value_name = "DIR|ZIP")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    rules: Rules,
    /// Catch bad memory use and overflow in C, C++ and Rust, with more time and memory
    #[arg(long)]
    sanitize: bool,
    /// Also write every verdict to FILE
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

struct Check<'a> {
    args: &'a Args,
    session: Session<'a>,
    json: json::Report,
    matching_snapshots: usize,
}

pub fn run(args: Args) -> Result<bool> {
    let (has_solutions, has_tests) = (!args.solutions.is_empty(), args.tests.is_some());
    ensure!(
        args.problems.len() == 1
            || has_solutions == has_tests && (args.problems.is_empty() || !has_tests),
        "--solution and --tests take exactly one problem, named before them; together they need none"
    );
    args.rules.start_threads()?;
    let workspace = Workspace::load()?;
    let session = Session::new(&workspace)?;
    let mut check =
        Check { args: &args, session, json: json::Report::default(), matching_snapshots: 0 };
    let mut compilers = Ok(());
    if has_solutions {
        let problem = args.problems.first().map(|name| workspace.problem(name)).transpose()?;
        compilers = check.files(problem.as_ref())?;
    } else {
        let problems = workspace.problems(&args.problems)?;
        let width = problems.iter().map(|problem| problem.name.len()).max().unwrap_or(0);
        problems.iter().try_for_each(|problem| check.own_program(problem, width))?;
    }
    if check.matching_snapshots > 0 {
        println!("snapshots that match: {}", check.matching_snapshots);
    }
    let all_well = check.session.finish();
    if let Some(file) = &args.json {
        check.json.faults = check.session.faults;
        write_json(&check.json, file)
            .with_context(|| format!("cannot write {}", shell_path(file)))?;
    }
    compilers.map(|()| all_well)
}

impl Check<'_> {
    /// Other people's solutions. The inner error is a missing compiler, which stops nobody else.
    fn files(&mut self, problem: Option<&Problem>) -> Result<Result<()>> {
        let (files, session) = (&self.args.solutions, &mut self.session);
        let suite = match &self.args.tests {
            Some(tests) => archive::read(tests, session.scratch())?,
            None => session.marking_tests(problem.context("no problem is named")?, FIXTURE_SEED)?,
        };
        let task = self.args.rules.task(session, problem, &suite)?;
        session.introduce(&task, &suite);
        let built = session.compile(files, self.args.sanitize)?;
        let compilers = require_compilers(&built);
        if let [unusable @ Err(NotBuilt::Unusable(_) | NotBuilt::NoCompiler(_))] = &built[..] {
            require(unusable.clone(), &shell_path(&files[0]))?;
        }
        let mut trials: Vec<_> =
            built.into_iter().map(|built| Trial::new(&task, &suite, built)).collect();
        session.judge(&mut trials)?;

        if let [alone] = &trials[..] {
            session.print_failures(alone, Blame::Visitor(problem))?;
        }
        let width = files.iter().map(|file| shell_path(file).chars().count()).max().unwrap_or(0);
        for (file, trial) in files.iter().zip(&trials) {
            self.record(&format!("{:width$}", shell_path(file)), file.display().to_string(), trial);
        }
        Ok(compilers)
    }

    /// The problem's own program: on all its fixtures and snapshots, or on someone's tests.
    fn own_program(&mut self, problem: &Problem, width: usize) -> Result<()> {
        let session = &mut self.session;
        let mut suite = session.stored_tests(problem, self.args.tests.as_deref())?;
        let built = session.build(problem, self.args.sanitize)?;
        if self.args.tests.is_none() && built.is_ok() {
            match session.generated_cases(problem) {
                Ok(cases) => suite.cases.extend(cases),
                Err(error) => {
                    println!("{error:#}");
                    session.fail(format!("{} is judged without its generated cases", problem.name));
                }
            }
        }
        let task = self.args.rules.task(session, Some(problem), &suite)?;
        session.introduce(&task, &suite);
        let mut trial = Trial::new(&task, &suite, built);
        session.judge(std::slice::from_mut(&mut trial))?;

        // A program that hangs has been waited for long enough.
        if let Ok(program) = &trial.program
            && trial.outcomes.len() == suite.cases.len()
        {
            match self.args.tests {
                Some(_) if problem.declared(program, session.scratch())?.is_none() => {}
                Some(_) => self.strict(&task, program, &suite)?,
                None => self.snapshots(problem, &task, program, &suite)?,
            }
        }
        self.session.print_failures(&trial, Blame::Crate(problem))?;
        self.record(&format!("{:width$}", problem.name), problem.name.into(), &trial);
        Ok(())
    }

    /// Lists the inputs that `--strict` refuses.
    fn strict(&self, task: &Task, program: &Program, suite: &Suite) -> Result<()> {
        let (strict, scratch) = (program.with_flag("--strict"), self.session.scratch());
        let refusals = suite.cases.par_iter().map(|case: &Case| {
            let run = task.run(&strict, case, scratch)?;
            let file = if case.input.starts_with(scratch) {
                case.name.clone()
            } else {
                shell_path(&case.input)
            };
            // A message starts with the name of the judge's copy of the input.
            let errors = run.usage.stderr.lines().filter(|line| line.contains(": error: "));
            let errors = errors.filter_map(|line| line.split_once(':'));
            Ok(errors
                .map(|(_, message)| format!("--strict refuses {file}:{message}\n"))
                .collect::<String>())
        });
        print!("{}", refusals.collect::<Result<String>>()?);
        Ok(())
    }

    fn snapshots(
        &mut self,
        problem: &Problem,
        task: &Task,
        program: &Program,
        suite: &Suite,
    ) -> Result<()> {
        for (name, matches) in
            snapshots::check(problem, task, program, &suite.cases, self.session.scratch())?
        {
            self.matching_snapshots += usize::from(matches);
            if !matches {
                self.session.fail(format!(
                    "the `{name}` snapshot of {0} differs; if the new text is right, run \
                     `INSTA_UPDATE=always cargo xtask check-fixtures {0}`",
                    problem.name
                ));
            }
        }
        Ok(())
    }

    fn record(&mut self, label: &str, file: String, trial: &Trial) {
        self.session.print_row(label, trial);
        self.json.solutions.extend(self.args.json.as_ref().map(|_| json::solution(file, trial)));
    }
}

fn write_json(report: &json::Report, file: &Path) -> Result<()> {
    let mut out = BufWriter::new(File::create(file)?);
    serde_json::to_writer_pretty(&mut out, report)?;
    Ok(writeln!(out).and_then(|()| out.flush())?)
}
