//! A small process between the judge and each run of a solution.
//!
//! A child starts with its parent's memory on its account, so the parent must be small. A process
//! of its own can also clean up after the judge has been killed.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod os;

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::judge::solution::Solution;
use crate::project::Rules;

#[derive(Deserialize, Serialize)]
pub struct Usage {
    /// The exit status, unless a signal ended the solution.
    pub status: Option<i32>,
    /// How it ended, in words.
    pub ending: String,
    /// Why it had to be stopped.
    pub stop: Option<Stop>,
    /// The CPU time of all its processes.
    pub cpu: Duration,
    /// The peak resident bytes of its largest process.
    pub memory: u64,
}

#[derive(Clone, Copy, Deserialize, Serialize, PartialEq)]
pub enum Stop {
    Memory,
    Wall(Duration),
    JudgeGone,
}

#[derive(clap::Args)]
pub struct Args {
    judge: u32,
    rules: String,
    report: PathBuf,
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

/// The judge's side: starts a supervisor, which hands these streams on to the solution.
pub fn supervise(
    solution: &Solution,
    rules: Rules,
    folder: &Path,
    stdin: Stdio,
    stdout: &Path,
    stderr: &Path,
) -> Result<Usage> {
    let report = stderr.with_file_name("usage.json");
    let mut supervisor = Command::new(env::current_exe()?);
    supervisor.args(["supervise", &process::id().to_string(), &serde_json::to_string(&rules)?]);
    supervisor.arg(&report).arg("--").args(&solution.command).current_dir(folder);
    supervisor.stdin(stdin).stdout(File::create(stdout)?).stderr(File::create(stderr)?);
    let status = supervisor.status()?;
    ensure!(status.success(), "the process that watches the solution ended with {status}");
    serde_json::from_slice::<Result<Usage, String>>(&fs::read(report)?)?.map_err(Error::msg)
}

/// The supervisor's side. Its streams are the solution's, so even its errors go in the report.
pub fn run(args: Args) -> Result<()> {
    let outcome = watch(&args).map_err(|error| format!("{error:#}"));
    Ok(fs::write(args.report, serde_json::to_vec(&outcome)?)?)
}

fn watch(args: &Args) -> Result<Usage> {
    let rules: Rules = serde_json::from_str(&args.rules)?;
    // A solution that sleeps uses no CPU time. The margin is for a busy machine.
    let backstop = Duration::from_millis(2 * rules.time_limit_ms + 1000);
    let mut command = Command::new(&args.command[0]);
    os::confine(command.args(&args.command[1..]), rules)?;
    let mut child = command.spawn().with_context(|| {
        format!("{} is no .rs, .cpp, .c or .py file, and cannot be run", args.command[0].display())
    })?;

    let started = Instant::now();
    let mut stop = None;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        let overdue = Some(started.elapsed()).filter(|&wall| wall > backstop);
        stop = os::must_stop(args.judge, rules).or(overdue.map(Stop::Wall));
        if stop.is_some() {
            child.kill()?;
            break child.wait()?;
        }
        thread::sleep(Duration::from_millis(1));
    };
    let ending = format!("ended with {status}");
    let mut usage = Usage { status: status.code(), ending, stop, cpu: Duration::ZERO, memory: 0 };
    os::finish(child.id(), &mut usage)?;
    Ok(usage)
}
