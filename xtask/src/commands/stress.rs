//! `stress`: runs a solution against the plain one on ever larger generated inputs.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::Flags;
use super::{Console, Place, failures};
use crate::compile::{Source, language};
use crate::judge::stress::Stress;
use crate::report::explain;
use crate::suite::Suite;
use crate::workspace::build::Profile;
use crate::workspace::generator;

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
    /// Catch bad memory use and overflow in C, C++ and Rust, with more time and memory
    #[arg(long)]
    sanitize: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args, place: &Place, console: &mut Console) -> Result<()> {
    let problem = place.workspace()?.problem(&args.problem)?;
    let judge = place.judge(args.flags.jobs)?;
    let settings = args.flags.settings(&Suite::default(), Some(&problem))?;
    let program = problem.reference_program(&judge, Profile::Judge)?;
    let solution = match &args.solution {
        Some(file) => {
            let source = Source { sanitize: args.sanitize, ..Source::new(file) };
            judge.build(&source)?.map_err(|failure| failure.stops(&source.name))?
        }
        None => problem
            .program(&judge, args.sanitize)?
            .map_err(|failure| failure.stops(problem.name))?,
    };
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let runs = args.runs as usize;
    let stress = Stress {
        judge: &judge,
        settings: &settings,
        solution: &solution,
        generator: &generator::generator(&judge, &program)?,
        reference: &generator::plain(&judge, &program)?,
        seed,
        runs,
    };

    let task = stress.task()?;
    for note in &task.notes {
        console.note(note);
    }
    let Some(failure) = stress.first_failure(&task)? else {
        let checked =
            stress.recipes().filter(|recipe| stress.reference.answers(recipe.size)).count();
        console.say(&format!("no difference on {checked} inputs, with --seed {seed}"));
        if checked < runs {
            console.say(&format!(
                "{} more, too large for the plain solution, were checked only for time, memory and crashes",
                runs - checked
            ));
        }
        return Ok(());
    };
    if let Err(not_run) = &failure.judgement.program {
        return Err(not_run.clone().stops(&solution.name));
    }
    let pointers = failures::save(place, &judge, Some(&problem), &failure.judgement)?;
    console.show(&explain::failures(&failure.judgement, &pointers));
    console.count(&failure.judgement);
    console.say(&format!(
        "failed on input {}; repeat it with --seed {seed} --runs {runs}",
        failure.run
    ));
    if failure.generated.case.answer.is_some() {
        console.say(&format!(
            "to keep it, copy its .in and .out into fixtures/{}/legal",
            problem.name
        ));
    }
    Ok(())
}
