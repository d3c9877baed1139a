//! `stress`: runs a solution against a reference on ever larger generated inputs.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

use super::flags::Flags;
use super::{Console, Place, failures};
use crate::compile::{Program, Source, language};
use crate::pipeline::Judge;
use crate::pipeline::generate::{Generator, Reference};
use crate::pipeline::stress::Stress;
use crate::settings::Settings;
use crate::suite::Suite;
use crate::workspace::build::Profile;
use crate::workspace::{Problem, generator};

/// The largest size that the user's own generator is asked for.
const USUAL_SIZE: u32 = 100;

#[derive(clap::Args)]
pub struct Args {
    /// The problem whose crate has the programs that no flag names
    problem: Option<String>,
    #[arg(long, value_name = "FILE")]
    #[arg(help = format!("The program to test: {}, or an executable", language::list()))]
    solution: Option<PathBuf>,
    /// A program that gives the right answers, such as a brute force
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that prints one input when it is called with SEED and SIZE
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// The largest SIZE [default: 100, or that of the crate's generator]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    size: Option<u32>,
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
    let problem = place.problem(args.problem.as_ref())?;
    let settings = args.flags.settings(&Suite::default(), problem.as_ref())?;
    let judge = place.judge(args.flags.jobs)?;
    let programs = Programs { args, judge: &judge, problem: problem.as_ref(), settings: &settings };
    let stress = Stress {
        judge: &judge,
        settings: &settings,
        generator: &programs.generator()?,
        reference: &programs.reference()?,
        solution: &programs.solution()?,
        seed: args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
        runs: args.runs as usize,
        inputs_seen: Mutex::default(),
    };
    let task = stress.task()?;
    for note in &task.notes {
        console.note(note);
    }

    let Some((run, first)) = stress.first_failure(&task)? else {
        warn_of_a_constant_generator(&stress, console);
        report_success(&stress, console);
        return Ok(());
    };
    if let Err(not_run) = &first.judgement.program {
        return Err(not_run.clone().stops(&stress.solution.name));
    }
    let first_length = first.generated.length;
    let failure = stress.shortest_failure(&task, first)?;
    warn_of_a_constant_generator(&stress, console);
    let pointers = failures::save(place, &judge, problem.as_ref(), &failure.judgement)?;
    console.explain(&failure.judgement, &pointers);
    console.remarks(&stress.solution.name, &failure.judgement);
    console.count(&failure.judgement);

    let size = args.size.map(|size| format!(" --size {size}")).unwrap_or_default();
    console.say(&format!(
        "failed on input {run}; repeat it with --seed {} --runs {}{size}",
        stress.seed, stress.runs
    ));
    if failure.generated.length < first_length {
        console.say(&format!(
            "that had {first_length} bytes; the shortest failure found, above, has {}",
            failure.generated.length
        ));
    }
    if let (Some(problem), Some(_)) = (&problem, &failure.generated.case.answer) {
        console.say(&format!(
            "to keep it, copy its .in and .out into fixtures/{}/legal",
            problem.name
        ));
    }
    Ok(())
}

fn warn_of_a_constant_generator(stress: &Stress, console: &Console) {
    if stress.is_generator_constant() {
        console.warn("the generator always prints the same input; its first argument is the seed");
    }
}

fn report_success(stress: &Stress, console: &Console) {
    let checked = stress.recipes().filter(|recipe| stress.reference.answers(recipe.size)).count();
    console.say(&format!("no difference on {checked} inputs, with --seed {}", stress.seed));
    if checked < stress.runs {
        console.say(&format!(
            "{} more, too large for the plain solution, were checked only for time, memory and crashes",
            stress.runs - checked
        ));
    }
}

/// Builds each of the three programs: from its flag, or else from the problem's crate.
struct Programs<'a> {
    args: &'a Args,
    judge: &'a Judge,
    problem: Option<&'a Problem<'a>>,
    settings: &'a Settings,
}

impl Programs<'_> {
    fn problem_in_place_of(&self, flag: &str) -> Result<&Problem<'_>> {
        self.problem.with_context(|| format!("give {flag} FILE, or name a problem"))
    }

    fn crate_reference(&self, flag: &str) -> Result<Program> {
        let problem = self.problem_in_place_of(flag)?;
        ensure!(
            problem.reference_target().is_some(),
            "{}; or give {flag} FILE",
            problem.lacks_generator()
        );
        problem.reference_program(self.judge, Profile::Judge)
    }

    fn own(&self, role: &str, file: &Path) -> Result<Program> {
        self.judge.build_tool(role, &Source::new(file))
    }

    fn solution(&self) -> Result<Program> {
        let sanitize = self.args.sanitize;
        let Some(file) = &self.args.solution else {
            let problem = self.problem_in_place_of("--solution")?;
            return problem
                .program(self.judge, sanitize)?
                .map_err(|failure| failure.stops(problem.name));
        };
        let source = Source { sanitize, ..Source::new(file) };
        self.judge.build(&source)?.map_err(|failure| failure.stops(&source.name))
    }

    fn generator(&self) -> Result<Generator> {
        if let Some(file) = &self.args.generator {
            let largest = self.args.size.unwrap_or(USUAL_SIZE) as usize;
            return Ok(Generator {
                program: self.own("generator", file)?,
                shapes: Vec::new(),
                largest,
            });
        }
        let mut generator =
            generator::generator(self.judge, &self.crate_reference("--generator")?)?;
        if let Some(size) = self.args.size {
            generator.largest = generator.largest.min(size as usize);
        }
        Ok(generator)
    }

    fn reference(&self) -> Result<Reference> {
        let is_interactive =
            self.settings.comparison.as_ref().is_some_and(|how| how.interactor().is_some());
        let has_plain = self.problem.is_some_and(|problem| problem.reference_target().is_some());
        if let Some(file) = &self.args.reference {
            ensure!(!is_interactive, "an interactor decides alone, so there can be no --reference");
            Ok(Reference::Own {
                program: self.own("reference", file)?,
                files: self.settings.files()?,
            })
        } else if is_interactive && !has_plain {
            Ok(Reference::Nobody)
        } else {
            generator::plain(self.judge, &self.crate_reference("--reference")?)
        }
    }
}
