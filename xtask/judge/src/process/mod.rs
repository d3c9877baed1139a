//! Runs programs under limits, through a small supervisor process that each thread keeps.
//!
//! A child starts with its parent's memory on its account, so the parent must be small. A process
//! of its own can also clean up after the judge has been killed.

#[cfg(target_os = "linux")]
mod calls;
mod client;
mod confinement;
#[cfg(windows)]
mod job;
mod limits;
#[cfg(unix)]
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "not_linux.rs")]
mod linux;
mod log;
#[cfg(target_os = "linux")]
mod namespace;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod os;
#[cfg_attr(not(target_os = "linux"), path = "no_sandbox.rs")]
mod sandbox;
mod supervisor;
mod transcript;
mod views;

use std::env;
use std::ffi::OsString;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use fs_err as fs;
use serde::{Deserialize, Serialize};

use self::client::{Supervisor, ask};
pub use self::confinement::{Confinement, system_folders};
use self::limits::Used;
pub use self::limits::{Limit, Limits, MB, OwnFiles, megabytes};
pub use self::os::{search_path, shortcomings};
pub use self::sandbox::gaps as confinement_gaps;
pub use self::supervisor::{serve, serve_attached};
use self::views::Layer;
pub use self::views::{View, Views};
use crate::files::scratch::Scratch;

/// How many bytes are kept of the start of a tool's words.
const TOOL_OUTPUT_KEPT: u64 = 16 << 20;

/// How to start one program. Paths are `OsString`s, since serde takes only UTF-8 in a `PathBuf`.
#[derive(Default, Deserialize, Serialize)]
pub struct Launch {
    pub command: Vec<OsString>,
    pub variables: Vec<(String, OsString)>,
    /// A tool keeps the user's environment, and its standard error joins its standard output.
    pub is_tool: bool,
    pub folder: OsString,
    pub limits: Limits,
    pub confinement: Option<Confinement>,
    pub own_files: Option<OwnFiles>,
    /// Where its standard error is saved, if it writes any.
    pub stderr_file: Option<OsString>,
    /// It has the user's own streams, and gets the user's Ctrl-C.
    pub is_attached: bool,
    /// It reads a terminal, so the clock must not stop it.
    pub may_wait: bool,
}

#[derive(Deserialize, Serialize)]
enum Request {
    Alone {
        program: Launch,
        stdin: Option<OsString>,
        stdout: OsString,
    },
    Dialogue {
        solution: Launch,
        interactor: Box<Launch>,
        accepting: Vec<i32>,
        transcript: Option<OsString>,
    },
    /// The supervisor makes a view, and from then on only keeps it.
    Cover(Vec<Layer>),
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Usage {
    pub ending: Ending,
    pub cpu: Duration,
    /// How long it waited, which counts for the limit on the clock.
    pub asleep: Duration,
    /// The peak resident bytes of its largest process.
    pub memory: u64,
    /// The end of standard error.
    pub stderr: String,
}

impl Usage {
    /// A program may pass a limit just before it ends, so what it has `used` in all is checked too.
    fn of(ending: Ending, used: Used, limits: Limits, stderr: String) -> Self {
        let Used { cpu, asleep, memory, .. } = used;
        let ending = match ending {
            Ending::Exceeded(_) => ending,
            _ => limits
                .passed_by(Used { cpu, memory, ..Used::default() })
                .map_or(ending, Ending::Exceeded),
        };
        Self { ending, cpu, asleep, memory, stderr }
    }

    /// The same run, had it been under these `limits`.
    pub fn under(&self, limits: Limits) -> Self {
        let Self { cpu, asleep, memory, .. } = *self;
        let passed = limits.passed_by(Used { cpu, asleep, memory, output: 0 });
        Self { ending: passed.map_or(self.ending.clone(), Ending::Exceeded), ..self.clone() }
    }
}

/// What came of a solution and an interactor that talked to each other.
#[derive(Deserialize, Serialize)]
pub struct Dialogue {
    pub solution: Usage,
    pub interactor: Usage,
    /// The interactor ended or closed its output first, and did not accept. So how the solution ended means nothing.
    pub was_cut_short: bool,
    /// The last lines of the transcript, if one was asked for.
    pub end: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum Ending {
    Exited(i32),
    /// By a signal, in words.
    Killed(String),
    Exceeded(Limit),
    NotStarted(String),
}

impl Ending {
    /// What to say of a program that ended so under `limits`, after its name.
    pub fn describe(&self, limits: Limits) -> String {
        match self {
            Self::Exited(status) => format!("ended with exit status: {status}"),
            Self::Killed(signal) => format!("ended with {signal}"),
            Self::NotStarted(cause) => format!("cannot be started: {cause}"),
            Self::Exceeded(Limit::Cpu) => {
                format!("used more than {} ms of CPU time", limits.time.as_millis())
            }
            Self::Exceeded(Limit::Wall(wall)) => {
                format!("was still running after {:.1} s", wall.as_secs_f64())
            }
            Self::Exceeded(Limit::Output) => {
                format!("wrote more than {} MB", megabytes(limits.output))
            }
            Self::Exceeded(Limit::Memory) => {
                format!("used more than {} MB", megabytes(limits.memory))
            }
        }
    }
}

/// The least limit on memory that can be enforced. A child starts with some of the supervisor's
/// memory on its account, so no reading is lower than that.
pub fn least_memory(scratch: &Scratch) -> Result<u64> {
    const USUAL: u64 = 4 * MB;
    let limits = Limits { time: Duration::from_secs(1), memory: 1024 * MB, stack: None, output: 0 };
    // The code that confines a child counts too, and the kernel may map it 2 MB at a time.
    let confinement =
        Confinement { is_sealed: true, ..Confinement::new(Vec::new(), Some(vec!["/".into()])) };
    let idle = Launch {
        command: vec!["true".into()],
        folder: ".".into(),
        limits,
        confinement: Some(confinement),
        ..Launch::default()
    };
    let inherited = run(idle, None, scratch.file(b"")?.path())?.memory;
    // A supervisor grows as more of its code is used.
    Ok(USUAL.max((inherited + MB).next_multiple_of(MB)))
}

/// Runs a program with these files as its standard streams.
pub fn run(program: Launch, stdin: Option<&Path>, stdout: &Path) -> Result<Usage> {
    ask(&Request::Alone { program, stdin: stdin.map(Into::into), stdout: stdout.into() })
}

/// Runs two programs, each reading what the other writes. If the interactor ends first with a
/// status that is not among the `accepting` ones, the solution is stopped.
pub fn converse(
    solution: Launch,
    interactor: Launch,
    accepting: &[i32],
    transcript: Option<&Path>,
) -> Result<Dialogue> {
    let transcript = transcript.map(Into::into);
    ask(&Request::Dialogue {
        solution,
        interactor: interactor.into(),
        accepting: accepting.into(),
        transcript,
    })
}

/// Runs a program on this process's own streams, or with `stdin` as its input. The usual supervisor
/// has other streams, so one is started for this run alone, with a file for the request and the reply.
pub fn run_attached(program: Launch, stdin: Option<&Path>, scratch: &Scratch) -> Result<Usage> {
    let may_wait = stdin.is_none() && std::io::stdin().is_terminal();
    let file =
        scratch.file(&serde_json::to_vec(&Launch { is_attached: true, may_wait, ..program })?)?;
    let mut supervisor = Command::new(this_program()?);
    if let Some(stdin) = stdin {
        supervisor.stdin(fs::File::open(stdin)?.into_file());
    }
    let status = supervisor.arg("supervise").arg(file.path()).status()?;
    ensure!(status.success(), "the process that watches solutions ended with {status}");
    Ok(serde_json::from_slice(&fs::read(file.path())?)?)
}

impl Launch {
    /// A tool such as a compiler, in the current folder. It keeps its temporary files in
    /// `temporary`, so that they are cleared even if it is stopped.
    pub fn tool(command: Vec<OsString>, limits: Limits, temporary: &Path) -> Self {
        let variables = ["TMPDIR", "TMP"].map(|name| (name.into(), temporary.into())).into();
        Self { command, variables, is_tool: true, folder: ".".into(), limits, ..Self::default() }
    }
}

/// Runs a tool, and gives the start of all that it said.
pub fn run_tool(tool: Launch, scratch: &Scratch) -> Result<(Ending, String)> {
    let log = scratch.file(b"")?;
    let usage = run(tool, None, log.path())?;
    let mut said = Vec::new();
    fs::File::open(log.path())?.take(TOOL_OUTPUT_KEPT).read_to_end(&mut said)?;
    Ok((usage.ending, String::from_utf8_lossy(&said).into()))
}

/// The file of the running program, for starting one of its hidden commands.
pub fn this_program() -> Result<PathBuf> {
    // This name outlasts a rebuild, which deletes the file.
    let running = Path::new("/proc/self/exe");
    Ok(if cfg!(target_os = "linux") && running.exists() {
        running.into()
    } else {
        env::current_exe()?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_ends_past_a_limit_has_passed_it() {
        let ms = Duration::from_millis;
        let limits = Limits { time: ms(1000), memory: 50, stack: None, output: 9 };
        let ending = |used| Usage::of(Ending::Exited(0), used, limits, String::new()).ending;
        let most = Used { cpu: ms(1000), asleep: ms(9000), memory: 50, output: 0 };
        assert_eq!(ending(most), Ending::Exited(0));
        assert_eq!(ending(Used { cpu: ms(2000), ..most }), Ending::Exceeded(Limit::Cpu));
        assert_eq!(ending(Used { memory: 51, ..most }), Ending::Exceeded(Limit::Memory));
    }
}
