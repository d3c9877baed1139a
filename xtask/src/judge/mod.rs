//! The one judge: runs a solution on a case in a fresh folder, under limits, and gives a verdict.

pub mod compare;
pub mod process;
pub mod solution;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use self::process::{Stop, Usage};
use crate::cases::{self, Case, Kind};
use crate::judge::solution::Solution;
use crate::project::Problem;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
        }
    }
}

/// What a solution did. No stream is kept beyond the output limit.
pub struct Run {
    pub usage: Usage,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// `NAME.out`, if the problem uses files and the solution wrote it.
    pub file: Option<Vec<u8>>,
    /// The stream or file that passed the output limit.
    flooded: Option<String>,
}

impl Run {
    /// The answer, wherever it was put.
    pub fn output(&self) -> &[u8] {
        self.file.as_ref().unwrap_or(&self.stdout)
    }
}

pub struct Judged {
    pub verdict: Verdict,
    /// One line on what went wrong.
    pub reason: String,
    pub run: Run,
}

pub fn judge(problem: &Problem, solution: &Solution, case: &Case) -> Result<Judged> {
    let run = run(problem, solution, &case.input)?;
    let (verdict, reason) = match broken_limit(problem, &run) {
        Some(broken) => broken,
        None => check_outcome(problem, case, &run)?,
    };
    Ok(Judged { verdict, reason, run })
}

/// Runs a solution by the problem's convention. The streams are files, so no pipe can fill up.
pub fn run(problem: &Problem, solution: &Solution, input: &Path) -> Result<Run> {
    let scratch = problem.scratch()?;
    let [folder, stdout, stderr] =
        ["work", "standard output", "standard error"].map(|name| scratch.path().join(name));
    fs::create_dir(&folder)?;
    let uses_files = problem.rules.uses_files;
    let copy =
        if uses_files { &folder } else { scratch.path() }.join(format!("{}.in", problem.name));
    // Not `fs::copy`, which would make a read-only test a read-only input.
    let mut original =
        File::open(input).with_context(|| format!("cannot read {}", input.display()))?;
    std::io::copy(&mut original, &mut File::create(&copy)?)?;
    let stdin = if uses_files { Stdio::null() } else { File::open(&copy)?.into() };

    let usage = process::supervise(solution, problem.rules, &folder, stdin, &stdout, &stderr)?;

    let most = problem.rules.output_limit_mb << 20;
    let mut written = WalkDir::new(scratch.path()).into_iter().flatten();
    let flooded = written.find(|entry| {
        entry.path() != copy
            && entry.metadata().is_ok_and(|file| file.is_file() && file.len() > most)
    });
    let read = |path: &Path| -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let answer_file = copy.with_extension("out");
    Ok(Run {
        usage,
        stdout: read(&stdout)?,
        stderr: read(&stderr)?,
        file: (uses_files && answer_file.is_file()).then(|| read(&answer_file).unwrap_or_default()),
        flooded: flooded.map(|entry| entry.file_name().display().to_string()),
    })
}

/// Limits come before the exit status, since passing one gets a solution killed.
fn broken_limit(problem: &Problem, run: &Run) -> Option<(Verdict, String)> {
    let (rules, usage) = (problem.rules, &run.usage);
    if let Some(name) = &run.flooded {
        Some((
            Verdict::OutputLimit,
            format!("wrote more than {} MB to {name}", rules.output_limit_mb),
        ))
    } else if usage.stop == Some(Stop::Memory) || usage.memory > rules.memory_limit_mb << 20 {
        Some((Verdict::MemoryLimit, format!("used more than {} MB", rules.memory_limit_mb)))
    } else if usage.cpu.as_millis() > rules.time_limit_ms.into() {
        Some((Verdict::TimeLimit, format!("used more than {} ms of CPU time", rules.time_limit_ms)))
    } else {
        let Stop::Wall(wall) = usage.stop? else { return None };
        Some((Verdict::TimeLimit, format!("was still running after {:.1} s", wall.as_secs_f64())))
    }
}

fn check_outcome(problem: &Problem, case: &Case, run: &Run) -> Result<(Verdict, String)> {
    let (name, status) = (&problem.name, run.usage.status);
    let fault = if case.kind == Kind::Refused && matches!(status, Some(0 | 1)) {
        let refused = status == Some(1) && run.file.is_none() && run.stdout.is_empty();
        (!refused).then(|| "should refuse this input and write nothing".to_string())
    } else if status != Some(0) {
        return Ok((Verdict::RuntimeError, run.usage.ending.clone()));
    } else if problem.rules.uses_files && run.file.as_ref().is_none_or(Vec::is_empty) {
        let did = if run.stdout.is_empty() { "wrote nothing" } else { "printed its answer" };
        Some(format!("{did}; this problem reads {name}.in and writes {name}.out"))
    } else {
        let answer = case.answer.as_ref().context("the case has no answer")?;
        compare::difference(&cases::read(answer)?, run.output())
    };
    Ok(fault.map_or((Verdict::Accepted, String::new()), |reason| (Verdict::WrongAnswer, reason)))
}
