//! `check-fixtures`: judges a problem's crate, or other people's solutions.

mod snapshots;

use std::path::{Path, PathBuf};

use anstream::{print, println};
use anyhow::{Result, ensure};

use crate::cases::{self, Case};
use crate::generator::{FIXTURE_SEED, Generator};
use crate::judge;
use crate::report::{Score, Totals, excerpt};
use crate::solution::{CompileError, Solution};
use crate::terminal::{bad, progress, typed};
use crate::workspace::{self, Problem};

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
    let problems = workspace::problems(&args.problems)?;
    let tests = args.tests.as_deref();
    let mut totals = Totals::default();
    if args.solutions.is_empty() {
        let width = problems.iter().map(|problem| problem.name.len()).max().unwrap_or(0);
        for problem in &problems {
            let label = format!("{:width$}", problem.name);
            if let Err(error) = check_crate(problem, &label, tests, &mut totals) {
                let CompileError(said) = error.downcast()?;
                println!("{}{label}  {}", compiler_errors(&said), bad("CE"));
                totals.failed += 1;
            }
        }
    } else {
        check_files(&problems[0], &args.solutions, tests, &mut totals)?;
    }
    Ok(totals.finish())
}

fn check_crate(
    problem: &Problem,
    label: &str,
    tests: Option<&Path>,
    totals: &mut Totals,
) -> Result<()> {
    let built = problem.build()?;
    let generator = Generator::new(problem, &built.reference)?;
    let mut cases = tests.map_or_else(|| generator.fixtures(FIXTURE_SEED), cases::archive)?;
    totals.require_answers(&mut cases);
    let score = Score::of(problem, &built.program, &cases)?;
    // A program that hangs would hang in these runs too.
    if score.skipped == 0 {
        for refusal in strict_refusals(problem, &built.program, &cases)? {
            match tests {
                Some(_) => println!("{refusal}"),
                None => totals.fail(&refusal),
            }
        }
        if tests.is_none() {
            snapshots::check(problem, &built.program, &cases, totals)?;
        }
    }
    score.print(problem, label, totals);
    Ok(())
}

fn check_files(
    problem: &Problem,
    files: &[PathBuf],
    tests: Option<&Path>,
    totals: &mut Totals,
) -> Result<()> {
    let generator;
    let mut cases = if let Some(folder) = tests {
        cases::archive(folder)?
    } else {
        generator = Generator::new(problem, &problem.build()?.reference)?;
        generator.fixtures(FIXTURE_SEED)?
    };
    cases.retain(Case::is_legal);
    totals.require_answers(&mut cases);
    let width = files.iter().map(|file| typed(file).chars().count()).max().unwrap_or(0);
    let alone = files.len() == 1;
    for file in files {
        let (label, scratch) = (format!("{:width$}", typed(file)), problem.scratch()?);
        match Solution::from_file(file, scratch.path()) {
            Ok(solution) => {
                let mut score = Score::of(problem, &solution, &cases)?;
                if !alone {
                    score.failures.clear();
                }
                score.print(problem, &label, totals);
            }
            Err(error) => {
                let CompileError(said) = error.downcast()?;
                if alone {
                    print!("{}", compiler_errors(&said));
                }
                println!("{label}  0/{}  {}", cases.len(), bad("CE"));
                totals.failed += cases.len();
            }
        }
    }
    Ok(())
}

fn compiler_errors(said: &str) -> String {
    excerpt("the compiler says", said.lines().take(30))
}

/// A line for each supposedly legal input that `--strict` refuses.
fn strict_refusals(problem: &Problem, program: &Solution, cases: &[Case]) -> Result<Vec<String>> {
    let mut refusals = Vec::new();
    for case in progress(cases.iter()).filter(|case| case.is_legal()) {
        let run = judge::run(problem, &program.with_flag("--strict"), &case.input)?;
        if run.usage.status == Some(1) {
            let said = String::from_utf8_lossy(&run.stderr);
            // The message starts with the name of the judge's copy.
            let (_, message) =
                said.lines().next().unwrap_or_default().split_once(':').unwrap_or_default();
            refusals.push(format!("--strict refuses {}:{message}", typed(&case.input)));
        }
    }
    Ok(refusals)
}
