//! `bench`: times whole programs, from start to exit, on each problem's largest input.

mod race;

use std::sync::Arc;

use anyhow::Result;
use judge::{
    Built, Case, Console, Draw, Judge, Judgement, NotBuilt, Program, Source, Submission, Suite,
    Summary, Task,
};

use self::race::{Entrant, race};
use crate::workspace::build::{self, Profile};
use crate::workspace::generator::{self, FIXTURE_SEED};
use crate::workspace::{Checkout, Problem};

#[derive(clap::Args)]
pub struct Args {
    /// The problems to time [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// How many times to run each program
    #[arg(long, value_name = "N", default_value_t = 501, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

struct Bench<'a> {
    checkout: &'a Checkout,
    judge: &'a Judge,
    problem: &'a Problem<'a>,
    task: Arc<Task>,
    /// How all but one of the programs are built.
    profile: Profile<'a>,
}

const IS_STATIC: bool = cfg!(target_os = "linux");

pub fn run(args: &Args, checkout: &Checkout, console: &mut Console) -> Result<Summary> {
    let problems = checkout.workspace()?.problems(&args.problems)?;
    let judge = checkout.judge()?;
    let host = build::host()?;
    let profile = if IS_STATIC { Profile::Static(&host) } else { Profile::Release };
    let linking = if IS_STATIC { "statically unless it says otherwise" } else { "dynamically" };
    console.say(&format!(
        "Medians of {} runs on {}, linked {linking}\n\n\
         | problem | floor | ours | ours, dynamic | plain Rust | C++ | ours on 10× the input |\n\
         | --- | --- | --- | --- | --- | --- | --- |",
        args.runs,
        processor(),
    ));
    for problem in &problems {
        if args.problems.is_empty() && problem.reference_target().is_none() {
            console.note(&problem.lacks_generator());
            continue;
        }
        let task = problem.task(&judge, Suite::default())?;
        let bench = Bench { checkout, judge: &judge, problem, task, profile };
        let summary = bench.print_row(args.runs, console)?;
        if !summary.is_success() {
            return Ok(summary);
        }
    }
    Ok(Summary::default())
}

impl Bench<'_> {
    /// If a program gives a wrong answer, that is explained instead.
    fn print_row(&self, runs: u32, console: &mut Console) -> Result<Summary> {
        let Self { judge, problem, .. } = self;
        let reference = problem.reference_program(judge, self.profile)?;
        let generator = generator::generator(judge, &reference)?;
        let plain_solution = generator::plain(judge, &reference)?;
        let generate = |size| {
            let draw = Draw { shape: Some(&generator.shapes[0]), size, seed: FIXTURE_SEED };
            let mut generated = judge.generate(&generator, draw)?;
            judge.answer(Some(&plain_solution), &mut generated)?;
            anyhow::Ok(generated)
        };
        let largest = generate(generator.largest)?;
        let case = &largest.case;
        let enter =
            |program: &Program| Entrant::new(judge, program, case, &self.task.problem.files);

        let files = &self.task.problem.files;
        let file_names = || files.input.iter().chain(&files.output);
        let floor = problem.workspace.build("io-util", "io-util-floor", "floor", self.profile)?;
        let mut floor = enter(&self.require(floor)?.with_arguments(file_names()))?;
        let program =
            self.require(problem.build(judge, problem.main_target()?, self.profile)?)?;
        let mut ours = enter(&program)?;
        let dynamic = problem.build(judge, problem.main_target()?, Profile::Release)?;
        let mut dynamic = enter(&self.require(dynamic)?)?;
        let mut plain = None;
        if case.answer.is_some() {
            plain = Some(enter(&reference.with_arguments(["plain"]).with_arguments(file_names()))?);
        }
        let mut cpp = self.cpp(console)?.as_ref().map(enter).transpose()?;

        let mut entrants = vec![&mut ours, &mut dynamic];
        entrants.extend(&mut plain);
        entrants.extend(&mut cpp);
        for entrant in &entrants {
            let judgement = self.judge_on(&entrant.program, case)?;
            if !judgement.passes_all() {
                console.say(&format!("{} fails:", judgement.name));
                console.save_and_explain(self.checkout, judge, Some(*problem), &judgement)?;
                return Ok(Summary::of(&judgement));
            }
        }

        // This is past the statement's limits, so neither the generator nor the program need manage it.
        let mut tenfold = None;
        let mut tenfold_memory = 0;
        if let Ok(generated) = generate(10 * generator.largest) {
            let entrant = Entrant::new(judge, &program, &generated.case, files)?;
            let judgement = self.judge_on(&entrant.program, &generated.case)?;
            if judgement.passes_all() {
                tenfold_memory = judgement.results().map(|(_, outcome)| outcome.memory).sum();
                tenfold = Some(entrant);
            }
        }
        entrants.extend(&mut tenfold);
        entrants.push(&mut floor);
        race(entrants, runs)?;

        let mut cells = vec![problem.name.to_string(), format!("{:.0} µs", floor.median())];
        for entrant in [Some(&ours), Some(&dynamic), plain.as_ref(), cpp.as_ref()] {
            cells.push(match entrant.map(Entrant::median) {
                Some(time) => format!("{time:.0} µs ({:.2}×)", time / floor.median()),
                None => "not timed".into(),
            });
        }
        cells.push(match tenfold.map(|tenfold| tenfold.median() / ours.median()) {
            Some(ratio) if cfg!(unix) => {
                format!("{ratio:.1}× as long, {:.1} MB", tenfold_memory as f64 / f64::from(1 << 20))
            }
            Some(ratio) => format!("{ratio:.1}× as long"),
            None => "not solved".into(),
        });
        console.say(&format!("| {} |", cells.join(" | ")));
        Ok(Summary::default())
    }

    fn require(&self, built: Built) -> Result<Program> {
        built.map_err(|failure| failure.into_error(self.problem.name))
    }

    /// The problem's usual C++ solution, if it has one and that can be built here.
    fn cpp(&self, console: &mut Console) -> Result<Option<Program>> {
        let file = self.problem.path("benches/usual.cpp");
        if !file.exists() {
            return Ok(None);
        }
        let built = self.judge.build(&Source::new(file))?;
        if let Err(NotBuilt::NoCompiler(_)) = built {
            console.note("no C++ compiler is installed, so C++ is not timed");
            return Ok(None);
        }
        self.require(built).map(Some)
    }

    fn judge_on(&self, program: &Program, case: &Case) -> Result<Judgement> {
        let submission = Submission::built(&program.name, Ok(program.clone()));
        self.judge.judge_one(&self.task.with_only(case), submission)
    }
}

fn processor() -> String {
    let listing = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = listing.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(std::env::consts::ARCH, |(_, model)| model.trim()).into()
}
