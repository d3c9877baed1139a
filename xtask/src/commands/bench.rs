//! `bench`: times whole programs, from start to exit, on each problem's largest input.

use std::env::consts::{ARCH, EXE_EXTENSION};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anstream::{print, println};
use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::rules::Rules;
use super::{Blame, Session, no_generator, require};
use crate::cases::{self, Case, Suite};
use crate::judge::program::{Built, Compiler, NotBuilt, Program};
use crate::judge::{Task, outcome};
use crate::project::build::{self, Profile};
use crate::project::generator::{FIXTURE_SEED, Generator};
use crate::project::{Problem, Workspace};
use crate::report::explain::{self, megabytes};
use crate::report::terminal::progress;

#[derive(clap::Args)]
pub struct Args {
    /// The problems to time [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// How many times to run each program
    #[arg(long, value_name = "N", default_value_t = 501, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

/// A program in the race, in a folder of its own.
struct Entrant {
    program: Program,
    case: Case,
    folder: TempDir,
    micros: Vec<f64>,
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
    let ((largest, _kept), (tenfold, _kept_too)) =
        (generate(generator.largest)?, generate(10 * generator.largest)?);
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
    let (mut ours, mut grown) =
        (enter(built.clone(), &largest, &[])?, enter(built, &tenfold, &[])?);
    let mut dynamic = enter(problem.build(main, Profile::Release)?, &largest, &[])?;
    let plainly = [&["plain"], &files[..]].concat();
    let mut plain =
        largest.answer.as_ref().map(|_| enter(Ok(reference), &largest, &plainly)).transpose()?;
    let mut cpp = cpp.map(|built| enter(built, &largest, &[])).transpose()?;
    drop(spinner);

    let mut solvers = vec![&mut grown, &mut ours, &mut dynamic];
    solvers.extend(plain.iter_mut().chain(&mut cpp));
    let mut grown_memory = None;
    for Entrant { program, case, .. } in &solvers {
        let outcome = outcome::judge(&task, program, case, scratch)?;
        if outcome.fault.is_some() {
            print!(
                "{}: {}",
                program.origin.display(),
                explain::headline(&task, program, case, &outcome)
            );
            session.print_details(program, case, &outcome, Blame::Crate(problem))?;
            return Ok(false);
        }
        grown_memory.get_or_insert(megabytes(outcome.memory));
    }
    solvers.push(&mut floor);
    race(solvers, &task, runs)?;

    let cell = |entrant: Option<&Entrant>| match entrant.map(Entrant::median) {
        Some(time) => format!("{time:.0} µs ({:.2}×)", time / floor.median()),
        None => "not timed".to_string(),
    };
    let cells = [Some(&ours), Some(&dynamic), plain.as_ref(), cpp.as_ref()].map(cell).join(" | ");
    let memory =
        grown_memory.filter(|_| cfg!(unix)).map(|mb| format!(", {mb:.1} MB")).unwrap_or_default();
    let growth = grown.median() / ours.median();
    println!(
        "| {} | {:.0} µs | {cells} | {growth:.1}× as long{memory} |",
        problem.name,
        floor.median()
    );
    Ok(true)
}

impl Entrant {
    fn new(
        mut program: Program,
        case: &Case,
        words: &[&str],
        task: &Task,
        scratch: &Path,
    ) -> Result<Self> {
        // Where a file lies and how it was written change how fast it starts: all get a fresh copy.
        let (original, copy) = (
            &program.command[0],
            TempDir::new_in(scratch)?.keep().join("program").with_extension(EXE_EXTENSION),
        );
        fs::write(&copy, fs::read(original)?)?;
        fs::set_permissions(&copy, fs::metadata(original)?.permissions())?;
        program.command = [copy.into()].into_iter().chain(words.iter().map(Into::into)).collect();
        // A disk would add its own time to writing the answer.
        let folder = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new_in(scratch))?;
        cases::copy(&case.input, &folder.path().join(input_name(task)))?;
        Ok(Self { program, case: case.clone(), folder, micros: Vec::new() })
    }

    fn median(&self) -> f64 {
        *self.micros.clone().select_nth_unstable_by(self.micros.len() / 2, f64::total_cmp).1
    }
}

fn input_name(task: &Task) -> String {
    format!("{}.in", task.files.as_deref().unwrap_or("input"))
}

/// Every round runs the entrants in a new order, so that noise and cold caches fall on all alike.
fn race(mut entrants: Vec<&mut Entrant>, task: &Task, runs: u32) -> Result<()> {
    for _ in progress("timing", runs as usize).wrap_iter(0..runs) {
        fastrand::shuffle(&mut entrants);
        for Entrant { program, folder, micros, .. } in &mut entrants {
            let mut command = Command::new(&program.command[0]);
            // Cargo adds its own folders to this, and a dynamic program would search them all.
            command.args(&program.command[1..]).current_dir(&*folder).env_remove("LD_LIBRARY_PATH");
            command.stdin(File::open(folder.path().join(input_name(task)))?);
            let started = Instant::now();
            let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
            micros.push(started.elapsed().as_secs_f64() * 1e6);
            ensure!(status.success(), "{} ended with {status}", program.origin.display());
        }
    }
    Ok(())
}

fn processor() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(ARCH, |(_, name)| name.trim()).to_string()
}
