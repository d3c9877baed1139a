//! Runs a program under limits, through a small supervisor process that each thread keeps.
//!
//! A child starts with its parent's memory on its account, so the parent must be small. A process
//! of its own can also clean up after the judge has been killed.

#[cfg(unix)]
mod live;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod os;

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{env, path};

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};

pub use self::os::shortcomings;

/// How much of the end of standard error is kept.
const TAIL: usize = 32 << 10;

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Limits {
    /// CPU time, of all the processes together.
    pub time: Duration,
    /// Resident bytes, of each process.
    pub memory: u64,
    /// Bytes of stack, if not the usual.
    pub stack: Option<u64>,
    /// Bytes in any one file.
    pub output: u64,
}

impl Limits {
    /// A solution that sleeps uses no CPU time, so the clock must stop it.
    fn wall(&self) -> Duration {
        2 * self.time + Duration::from_secs(1)
    }
}

#[derive(Default, Deserialize, Serialize)]
pub struct Request {
    pub command: Vec<OsString>,
    pub variables: Vec<(String, OsString)>,
    /// A tool keeps the user's environment, and its standard error joins its standard output.
    pub is_tool: bool,
    pub folder: OsString,
    pub stdin: Option<OsString>,
    pub stdout: OsString,
    pub limits: Limits,
}

#[derive(Deserialize, Serialize)]
pub struct Usage {
    pub ending: Ending,
    pub cpu: Duration,
    /// The peak resident bytes of its largest process.
    pub memory: u64,
    /// The end of standard error.
    pub stderr: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum Ending {
    Exited(i32),
    /// By a signal, in words.
    Killed(String),
    Exceeded(Limit),
    NotStarted(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum Limit {
    Cpu,
    Wall(Duration),
    Memory,
}

impl Usage {
    fn unmeasured(ending: Ending) -> Self {
        Self { ending, cpu: Duration::ZERO, memory: 0, stderr: String::new() }
    }
}

/// Runs a compiler or a generator in the current folder, and gives the start of all that it said.
pub fn run_tool(
    command: Vec<OsString>,
    limits: Limits,
    scratch: &Path,
) -> Result<(Ending, String)> {
    let log = tempfile::NamedTempFile::new_in(scratch)?;
    // A tool that is stopped leaves its temporary files where they get cleared.
    let variables = vec![("TMPDIR".to_string(), path::absolute(scratch)?.into())];
    let (folder, stdout) = (".".into(), log.path().into());
    let usage =
        run(&Request { command, variables, is_tool: true, folder, stdin: None, stdout, limits })?;
    let mut said = Vec::new();
    io::copy(&mut io::Read::take(&log, 16 << 20), &mut said)?;
    Ok((usage.ending, String::from_utf8_lossy(&said).into()))
}

/// The judge's side.
pub fn run(request: &Request) -> Result<Usage> {
    thread_local!(static SUPERVISOR: RefCell<Option<Supervisor>> = const { RefCell::new(None) });
    let mut supervisor = SUPERVISOR.take().map_or_else(Supervisor::start, Ok)?;
    let mut line = serde_json::to_string(request)? + "\n";
    supervisor.process.stdin.as_ref().context("no pipe")?.write_all(line.as_bytes())?;
    line.clear();
    if supervisor.replies.read_line(&mut line)? == 0 {
        let status = supervisor.process.wait()?;
        return Ok(Usage::unmeasured(Ending::Killed(format!("its supervisor's {status}"))));
    }
    SUPERVISOR.set(Some(supervisor));
    serde_json::from_str::<Result<Usage, String>>(&line)?.map_err(Error::msg)
}

/// It ends by itself when its standard input closes.
struct Supervisor {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Supervisor {
    fn start() -> Result<Self> {
        // This name outlasts a rebuild, which deletes the file.
        let running = Path::new("/proc/self/exe");
        let mut command =
            Command::new(if running.exists() { running.into() } else { env::current_exe()? });
        let mut process = (command.arg("supervise").stdin(Stdio::piped()).stdout(Stdio::piped()))
            .spawn()
            .context("cannot start the process that watches solutions")?;
        let replies = BufReader::new(process.stdout.take().context("no pipe")?);
        Ok(Self { process, replies })
    }
}

/// The supervisor's side: a line of JSON in reply to each.
pub fn serve() -> Result<()> {
    os::detach()?;
    for line in io::stdin().lines() {
        let reply = carry_out(serde_json::from_str(&line?)?).map_err(|error| format!("{error:#}"));
        if writeln!(io::stdout(), "{}", serde_json::to_string(&reply)?).is_err() {
            break;
        }
    }
    Ok(())
}

fn carry_out(request: Request) -> Result<Usage> {
    let mut command = Command::new(&request.command[0]);
    let stdout = File::create(&request.stdout)?;
    if !request.is_tool {
        // These two say only where programs and system libraries are.
        let needed = env::vars_os().filter(|(name, _)| {
            name.eq_ignore_ascii_case("PATH") || name.eq_ignore_ascii_case("SYSTEMROOT")
        });
        command.env_clear().envs(needed);
    }
    // Java opens a path with diacritics only under such a locale.
    command.env("LC_ALL", "C.UTF-8");
    let stdin = request.stdin.map(|file| crate::suite::open(file.as_ref())).transpose()?;
    let stderr = request.is_tool.then(|| stdout.try_clone()).transpose()?;
    command.args(&request.command[1..]).envs(request.variables).current_dir(&request.folder);
    command.stdin(stdin.map_or(Stdio::null(), Stdio::from)).stdout(stdout);
    os::watch(command, stderr, request.limits)
}
