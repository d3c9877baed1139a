//! `check-fixtures`: judges a problem's crate, or other people's solutions.

use std::path::{Path, PathBuf};

use anstream::{print, println};
use anyhow::{Result, ensure};

use crate::cases::{self, Case};
use crate::judge;
use crate::judge::solution::{CompileError, Solution};
use crate::project::generator::{FIXTURE_SEED, Generator};
use crate::project::snapshots::Transcripts;
use crate::project::{self, Built, Problem};
use crate::report::terminal::{bad, shell_path};
use crate::report::{Score, Totals, excerpt};

#[derive(clap::Args)]
pub struct Args {
    /// The problems to judge [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Judge these instead of the problem's crate: .rs, .cpp, .c, .py or executables
    #[arg(long = "solution", value_name = "FILE", num_args = 1..)]
    solutions: Vec<PathBuf>,
    /// Use the tests under DIR: each X.in with its X.ok, X.ans, X.sol or X.out
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<bool> {
    ensure!(
        args.problems.len() == 1 || args.solutions.is_empty() && args.tests.is_none(),
        "--solution and --tests take exactly one problem, named before them"
    );
    let problems = project::problems(&args.problems)?;
    let width = problems.iter().map(|problem| problem.name.len()).max().unwrap_or(0);
    let mut totals = Totals::default();
    for problem in &problems {
        let label = format!("{:width$}", problem.name);
        let checked = match &args.tests {
            _ if !args.solutions.is_empty() => check_files(problem, &args, &mut totals),
            Some(folder) => check_archive(problem, folder, &mut totals),
            None => check_crate(problem, &label, &mut totals),
        };
        if let Err(error) = checked {
            let CompileError(said) = error.downcast()?;
            println!("{}{label}  {}", compiler_errors(&said), bad("CE"));
            totals.failed += 1;
        }
    }
    Ok(totals.finish())
}

/// The problem's own program, on all its fixtures and snapshots.
fn check_crate(problem: &Problem, label: &str, totals: &mut Totals) -> Result<()> {
    let Built { program, reference } = problem.build()?;
    let generator = Generator::new(problem, &reference)?;
    let cases = totals.require_answers(generator.fixtures(FIXTURE_SEED)?);
    let mut transcripts = Transcripts::new(problem, &program);
    let score = Score::of(problem, &program, &cases, |case, run| transcripts.record(case, run))?;
    if score.skipped == 0 {
        transcripts.check(totals);
    }
    score.print(problem, label, totals);
    Ok(())
}

/// The problem's own program on someone's tests, which it also checks with `--strict`.
fn check_archive(problem: &Problem, folder: &Path, totals: &mut Totals) -> Result<()> {
    let cases = totals.require_answers(cases::archive(folder)?);
    let program = problem.build()?.program;
    let mut refusals = String::new();
    let score = Score::of(problem, &program, &cases, |case, _| {
        let run = judge::run(problem, &program.with_flag("--strict"), &case.input)?;
        // A message starts with the name of the judge's copy of the input.
        let said = String::from_utf8_lossy(&run.stderr);
        for (_, message) in said.lines().filter_map(|line| line.split_once(':')) {
            refusals += &format!("--strict refuses {}:{message}\n", shell_path(&case.input));
        }
        Ok(())
    })?;
    print!("{refusals}");
    score.print(problem, &problem.name, totals);
    Ok(())
}

/// Other people's solutions, on the legal fixtures or on someone's tests.
fn check_files(problem: &Problem, args: &Args, totals: &mut Totals) -> Result<()> {
    let generator;
    let mut cases = if let Some(folder) = &args.tests {
        cases::archive(folder)?
    } else {
        generator = Generator::new(problem, &problem.build()?.reference)?;
        generator.fixtures(FIXTURE_SEED)?
    };
    cases.retain(Case::is_legal);
    let cases = totals.require_answers(cases);

    let files = &args.solutions;
    let width = files.iter().map(|file| shell_path(file).chars().count()).max().unwrap_or(0);
    let is_class = files.len() > 1;
    for file in files {
        let (label, scratch) = (format!("{:width$}", shell_path(file)), problem.scratch()?);
        match Solution::from_file(file, scratch.path()) {
            Ok(solution) => {
                let mut score = Score::of(problem, &solution, &cases, |_, _| Ok(()))?;
                if is_class {
                    score.failures.clear();
                }
                score.print(problem, &label, totals);
            }
            Err(error) => {
                let CompileError(said) = error.downcast()?;
                let said = if is_class { String::new() } else { compiler_errors(&said) };
                println!("{said}{label}  0/{}  {}", cases.len(), bad("CE"));
                totals.failed += cases.len();
            }
        }
    }
    Ok(())
}

fn compiler_errors(said: &str) -> String {
    excerpt("the compiler says", said.lines().take(30))
}
