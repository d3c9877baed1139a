//! `stress`: runs a solution against the plain one on ever larger generated inputs.

use std::path::PathBuf;

use anstream::{print, println};
use anyhow::Result;
use fastrand::Rng;

use crate::judge::solution::Solution;
use crate::judge::{Verdict, judge};
use crate::project;
use crate::project::generator::Generator;
use crate::report::explain;
use crate::report::terminal::progress;

#[derive(clap::Args)]
pub struct Args {
    /// The problem to test
    problem: String,
    /// Test this instead of the problem's crate: .rs, .cpp, .c, .py or an executable
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// Repeat the inputs of an earlier run [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

pub fn run(args: Args) -> Result<bool> {
    let problem = project::problem(args.problem)?;
    let (built, scratch) = (problem.build()?, problem.scratch()?);
    let generator = Generator::new(&problem, &built.reference)?;
    let solution = match &args.solution {
        Some(file) => Solution::from_file(file, scratch.path())?,
        None => built.program,
    };
    let (seed, runs) =
        (args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)), args.runs as usize);
    let mut rng = Rng::with_seed(seed);

    // Each round tries every shape. Most rounds are small, and the last has the full size.
    let shapes = generator.shapes.len();
    let last_round = (runs / shapes).max(2) - 1;
    let mut failure = None;
    for run in progress(0..runs) {
        let done = ((run / shapes) as f64 / last_round as f64).min(1.0);
        let size = (generator.largest as f64).powf(done.powf(1.5)).round() as usize;
        let case = generator.case(&generator.shapes[run % shapes], size, rng.u64(..))?;
        let judged = judge(&problem, &solution, &case)?;
        if judged.verdict != Verdict::Accepted {
            failure = Some((run + 1, explain(&problem, &solution, &case, &judged)?));
            break;
        }
    }
    let Some((run, explanation)) = failure else {
        println!("no difference on {runs} inputs, with --seed {seed}");
        return Ok(true);
    };
    print!("{explanation}");
    println!("failed on input {run}; repeat it with --seed {seed} --runs {runs}");
    println!("to keep it, copy its .in and .out into fixtures/{}/legal", problem.name);
    Ok(false)
}
