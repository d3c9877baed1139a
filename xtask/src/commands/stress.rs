//! `stress`: runs a solution against the plain one on ever larger generated inputs.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::{print, println};
use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;

use super::rules::Rules;
use super::{Blame, Session, no_generator, require};
use crate::compile::language;
use crate::judge::outcome;
use crate::process;
use crate::report::explain;
use crate::report::terminal::{progress, shell_path};
use crate::suite::Suite;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The problem to test
    problem: String,
    #[arg(long, value_name = "FILE")]
    #[arg(help = format!("Test this instead of the problem's crate: {}, or an executable", language::list()))]
    solution: Option<PathBuf>,
    /// Repeat the inputs of an earlier run [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    #[command(flatten)]
    rules: Rules,
    /// Catch bad memory use and overflow in C, C++ and Rust, with more time and memory
    #[arg(long)]
    sanitize: bool,
}

pub fn run(args: Args) -> Result<bool> {
    args.rules.start_threads()?;
    let workspace = Workspace::load()?;
    let (problem, mut session) = (workspace.problem(&args.problem)?, Session::new(&workspace)?);
    let task = args.rules.task(&mut session, Some(&problem), &Suite::default())?;
    process::shortcomings(task.limits).into_iter().for_each(|note| session.note(note));
    let generator = session.generator(&problem)?.ok_or_else(|| no_generator(&problem))?;
    let (built, name, blame) = match &args.solution {
        Some(file) => (
            session.compile(&[file], args.sanitize)?.remove(0),
            shell_path(file),
            Blame::Visitor(Some(&problem)),
        ),
        None => {
            (session.build(&problem, args.sanitize)?, problem.name.into(), Blame::Crate(&problem))
        }
    };
    let program = require(built, &name)?;
    let (seed, runs) =
        (args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)), args.runs as usize);

    // Each round tries every shape. Most rounds are small, and the last has the full size.
    let shapes = generator.shapes.len();
    let last_round = (runs / shapes).max(2) - 1;
    let size = |run: usize| {
        let done = ((run / shapes) as f64 / last_round as f64).min(1.0);
        (generator.largest as f64).powf(done.powf(1.5)).round() as usize
    };
    let (mut rng, has_failed, bar) =
        (Rng::with_seed(seed), AtomicBool::new(false), progress("trying", runs));
    // Runs start in order, so all those before a failure have started when it is found.
    let started =
        (0..runs).take_while(|_| !has_failed.load(Ordering::Relaxed)).map(|run| (run, rng.u64(..)));
    let attempt = |run: usize, seed| {
        let (case, folder) = generator.case(&generator.shapes[run % shapes], size(run), seed)?;
        let outcome = outcome::judge(&task, &program, &case, session.scratch())?;
        bar.inc(1);
        anyhow::Ok(outcome.fault.is_some().then_some((case, outcome, folder)))
    };
    let failures =
        started.par_bridge().filter_map(|(run, seed)| Some((run, attempt(run, seed).transpose()?)));
    let first =
        failures.inspect(|_| has_failed.store(true, Ordering::Relaxed)).min_by_key(|&(run, _)| run);
    drop(bar);

    let Some((run, failure)) = first else {
        let unchecked = (0..runs).filter(|&run| size(run) > generator.plain_up_to).count();
        println!("no difference on {} inputs, with --seed {seed}", runs - unchecked);
        if unchecked > 0 {
            println!(
                "{unchecked} more, too large for the plain solution, were checked only for time, memory and crashes"
            );
        }
        return Ok(true);
    };
    let (case, outcome, _folder) = failure?;
    print!("{}", explain::headline(&task, &program, &case, &outcome));
    session.print_details(&program, &case, &outcome, blame)?;
    println!("failed on input {}; repeat it with --seed {seed} --runs {runs}", run + 1);
    if case.answer.is_some() {
        println!("to keep it, copy its .in and .out into fixtures/{}/legal", problem.name);
    }
    Ok(false)
}
