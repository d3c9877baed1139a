//! `bench`: times whole programs, from start to exit, on each problem's largest input.

use std::env::consts::EXE_EXTENSION;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anstream::{print, println};
use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::cases::Case;
use crate::judge::solution::{Solution, compile};
use crate::judge::{Verdict, judge};
use crate::project::generator::{FIXTURE_SEED, Generator};
use crate::project::{self, Problem};
use crate::report::explain;
use crate::report::terminal::progress;

/// Judges link statically, and loading shared libraries would be a third of so short a run.
const IS_STATIC: bool = cfg!(target_os = "linux");
const STATIC_RUST: &[&str] =
    if IS_STATIC { &["-Ctarget-feature=+crt-static", "-Crelocation-model=static"] } else { &[] };
const STATIC_CPP: &[&str] = if IS_STATIC { &["-static", "-s"] } else { &[] };
/// The workspace's release profile, for the floor.
const RELEASE: &[&str] =
    &["-Copt-level=3", "-Clto", "-Ccodegen-units=1", "-Cpanic=abort", "-Cstrip=symbols"];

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
    let problems = project::problems(&args.problems)?;
    let has_cpp = Command::new("g++").arg("--version").output().is_ok();
    if !has_cpp {
        println!("g++ is not installed, so C++ is not timed");
    }
    let linking = if IS_STATIC { "statically" } else { "dynamically" };
    println!("Medians of {} runs on {}, linked {linking}\n", args.runs, processor());
    println!("| problem | floor | ours | plain Rust | C++ | ours on 10× the input |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for problem in &problems {
        if !bench(problem, has_cpp, args.runs)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Prints a problem's row, unless a program gives a wrong answer.
fn bench(problem: &Problem, has_cpp: bool, runs: u32) -> Result<bool> {
    let host = compile(Command::new("rustc").args(["--print", "host-tuple"]))?.stdout;
    let (host, target) = (str::from_utf8(&host)?.trim(), problem.target("static")?);
    let built = problem.build_with(|cargo| {
        cargo
            .args(["--target", host, "--target-dir"])
            .arg(target)
            .env("RUSTFLAGS", STATIC_RUST.join(" "))
    })?;

    // Where a file lies and how it was written change how fast it starts: all get a fresh copy.
    let folder = problem.scratch()?;
    let linked = || folder.path().join("linked").with_extension(EXE_EXTENSION);
    let install = |name: &str, program: &Path| -> Result<Solution> {
        let copy = folder.path().join(name).with_extension(EXE_EXTENSION);
        fs::write(&copy, fs::read(program)?)?;
        fs::set_permissions(&copy, program.metadata()?.permissions())?;
        Ok(Solution::executable(copy))
    };
    let source = problem.workspace.workspace_root.join("xtask/examples/floor.rs");
    Solution::from_rust(
        "rustc".as_ref(),
        source.as_ref(),
        linked(),
        &[RELEASE, STATIC_RUST].concat(),
    )?;
    let mut floor = install("floor", &linked())?;
    if problem.rules.uses_files {
        floor.command.extend(["in", "out"].map(|end| format!("{}.{end}", problem.name).into()));
    }
    let ours = install("ours", built.program.command[0].as_ref())?;
    let plain = install("plain", &built.reference)?;
    let source = problem.path("benches/usual.cpp");
    let cpp = (has_cpp && source.exists())
        .then(|| {
            Solution::from_c("g++", &source, linked(), STATIC_CPP)
                .and_then(|_| install("cpp", &linked()))
        })
        .transpose()?;

    let generator = Generator::new(problem, &built.reference)?;
    let other_generator = Generator::new(problem, &built.reference)?;
    let largest = generator.case(&generator.shapes[0], generator.largest, FIXTURE_SEED)?;
    let tenfold =
        other_generator.case(&generator.shapes[0], 10 * generator.largest, FIXTURE_SEED)?;
    let mut entrants =
        vec![(&floor, &largest), (&ours, &tenfold), (&ours, &largest), (&plain, &largest)];
    entrants.extend(cpp.iter().map(|cpp| (cpp, &largest)));
    let mut memory = Vec::new();
    for &(solution, case) in &entrants[1..] {
        let judged = judge(problem, solution, case)?;
        if judged.verdict != Verdict::Accepted {
            print!(
                "{}: {}",
                solution.command[0].display(),
                explain(problem, solution, case, &judged)?
            );
            return Ok(false);
        }
        memory.push(judged.run.usage.memory as f64 / f64::from(1 << 20));
    }

    let micros = race(problem, &entrants, runs)?;
    let cell = |entrant: usize| match micros.get(entrant) {
        Some(time) => format!("{time:.0} µs ({:.2}×)", time / micros[0]),
        None => "not timed".to_string(),
    };
    let memory = if cfg!(unix) { format!(", {:.1} MB", memory[0]) } else { String::new() };
    let growth = format!("{:.1}× as long{memory}", micros[1] / micros[2]);
    println!(
        "| {} | {:.0} µs | {} | {} | {} | {growth} |",
        problem.name,
        micros[0],
        cell(2),
        cell(3),
        cell(4)
    );
    Ok(true)
}

/// Each entrant's median time in microseconds. Every round runs them in a new order, so that
/// noise and cold caches fall on all alike.
fn race(problem: &Problem, entrants: &[(&Solution, &Case)], runs: u32) -> Result<Vec<f64>> {
    let name = format!("{}.in", problem.name);
    let mut lanes = Vec::new();
    for (_, case) in entrants {
        // A disk would add its own time to writing the answer.
        let folder = TempDir::new_in("/dev/shm").or_else(|_| problem.scratch())?;
        fs::copy(&case.input, folder.path().join(&name))?;
        lanes.push((folder, Vec::new()));
    }
    let mut order: Vec<_> = (0..entrants.len()).collect();
    for _ in progress(0..runs) {
        fastrand::shuffle(&mut order);
        for &entrant in &order {
            let (words, (folder, times)) = (&entrants[entrant].0.command, &mut lanes[entrant]);
            let mut command = Command::new(&words[0]);
            command
                .args(&words[1..])
                .current_dir(&*folder)
                .stdin(File::open(folder.path().join(&name))?);
            let started = Instant::now();
            let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
            times.push(started.elapsed());
            ensure!(status.success(), "{} ended with {status}", words[0].display());
        }
    }
    let medians =
        lanes.iter_mut().map(|(_, times)| *times.select_nth_unstable(runs as usize / 2).1);
    Ok(medians.map(|median| median.as_secs_f64() * 1e6).collect())
}

fn processor() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_string()
}
