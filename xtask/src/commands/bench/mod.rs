//! `bench`: times whole programs, from start to exit, on each problem's largest input.

mod race;

use std::env::consts::ARCH;
use std::fs;

use anstream::{print, println};
use anyhow::Result;

use self::race::{Entrant, race};
use super::rules::Rules;
use super::{Blame, Session, no_generator, require};
use crate::compile::{Built, Compiler, NotBuilt};
use crate::judge::outcome;
use crate::report::explain::{self, megabytes};
use crate::report::terminal::progress;
use crate::suite::{Case, Suite};
use crate::workspace::build::{self, Profile};
use crate::workspace::generator::{FIXTURE_SEED, Generator};
use crate::workspace::{Problem, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// The problems to time [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// How many times to run each program
    #[arg(long, value_name = "N", default_value_t = 501, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

pub fn run(args: Args) -> Result<bool> {
    let workspace = Workspace::load()?;
    let (problems, mut session) = (workspace.problems(&args.problems)?, Session::new(&workspace)?);
    let linking = if cfg!(target_os = "linux") {
        "statically unless it says otherwise"
    } else {
        "dynamically"
    };
    println!("Medians of {} runs on {}, linked {linking}\n", args.runs, processor());
    println!(
        "| problem | floor | ours | ours, dynamic | plain Rust | C++ | ours on 10× the input |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for problem in &problems {
        if args.problems.is_empty() && problem.reference_target().is_none() {
            session.note(no_generator(problem).to_string());
        } else if !bench(&mut session, problem, args.runs)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Prints a problem's row, unless a program gives a wrong answer.
fn bench(session: &mut Session, problem: &Problem, runs: u32) -> Result<bool> {
    let (main, reference) =
        (problem.main_target()?, problem.reference_target().ok_or_else(|| no_generator(problem))?);
    let task = Rules::default().task(session, Some(problem), &Suite::default())?;
    let source = problem.path("benches/usual.cpp");
    let mut cpp =
        source.exists().then(|| Compiler::new(session.scratch()).build(&source)).transpose()?;
    if cpp.take_if(|built| matches!(built, Err(NotBuilt::NoCompiler(_)))).is_some() {
        session.note("no C++ compiler is installed, so C++ is not timed".into());
    }

    let (host, scratch, spinner) = (build::host()?, session.scratch(), progress("building", 0));
    let linked = if cfg!(target_os = "linux") { Profile::Static(&host) } else { Profile::Release };
    let reference = require(problem.build(reference, linked)?, &reference.name)?;
    let generator = Generator::new(reference.clone(), scratch)?;
    let generate = |size| generator.case(&generator.shapes[0], size, FIXTURE_SEED);
    let (largest, _kept) = generate(generator.largest)?;
    let enter = |built: Built, case: &Case, words: &[&str]| {
        Entrant::new(require(built, problem.name)?, case, words, &task, scratch)
    };

    let files: Vec<_> = task
        .files
        .iter()
        .flat_map(|name| ["in", "out"].map(|end| format!("{name}.{end}")))
        .collect();
    let files: Vec<_> = files.iter().map(String::as_str).collect();
    let mut floor =
        enter(problem.build_from("io-util", "io-util-floor", "floor", linked)?, &largest, &files)?;
    let built = problem.build(main, linked)?;
    let mut ours = enter(built.clone(), &largest, &[])?;
    // This is past the statement's limits, so neither the generator nor the program need manage it.
    let (tenfold, mut grown) = (generate(10 * generator.largest), None);
    if let Ok((case, _)) = &tenfold {
        let entrant = enter(built, case, &[])?;
        let outcome = outcome::judge(&task, &entrant.program, case, scratch)?;
        grown = outcome.fault.is_none().then_some((entrant, megabytes(outcome.memory)));
    }
    let mut dynamic = enter(problem.build(main, Profile::Release)?, &largest, &[])?;
    let plainly = [&["plain"], &files[..]].concat();
    let mut plain =
        largest.answer.as_ref().map(|_| enter(Ok(reference), &largest, &plainly)).transpose()?;
    let mut cpp = cpp.map(|built| enter(built, &largest, &[])).transpose()?;
    drop(spinner);

    let mut solvers = vec![&mut ours, &mut dynamic];
    solvers.extend(plain.iter_mut().chain(&mut cpp));
    for Entrant { program, case, .. } in &solvers {
        let outcome = outcome::judge(&task, program, case, scratch)?;
        if outcome.fault.is_some() {
            let headline = explain::headline(&task, program, case, &outcome);
            print!("{}: {headline}", program.origin.display());
            session.print_details(program, case, &outcome, Blame::Crate(problem))?;
            return Ok(false);
        }
    }
    solvers.extend(grown.iter_mut().map(|(entrant, _)| entrant).chain([&mut floor]));
    race(solvers, &task, runs)?;

    let cell = |entrant: Option<&Entrant>| match entrant.map(Entrant::median) {
        Some(time) => format!("{time:.0} µs ({:.2}×)", time / floor.median()),
        None => "not timed".to_string(),
    };
    let cells = [Some(&ours), Some(&dynamic), plain.as_ref(), cpp.as_ref()].map(cell).join(" | ");
    let growth = grown.map_or("not solved".into(), |(entrant, mb)| {
        let memory = if cfg!(unix) { format!(", {mb:.1} MB") } else { String::new() };
        format!("{:.1}× as long{memory}", entrant.median() / ours.median())
    });
    println!("| {} | {:.0} µs | {cells} | {growth} |", problem.name, floor.median());
    Ok(true)
}

fn processor() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(ARCH, |(_, name)| name.trim()).to_string()
}
