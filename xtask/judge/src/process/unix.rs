//! Limits, measures and ends a program's processes on Linux and macOS.
#![allow(unsafe_code)]

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ChildStderr, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::{Context, Result, ensure};
use nix::errno::Errno;
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{SigSet, Signal, kill, killpg};
use nix::unistd::{Pid, setsid};

use super::limits::Used;
pub use super::linux::adopt_orphans;
use super::log::Log;
use super::{Ending, Launch, Limits, OwnFiles, Usage, linux, sandbox};

/// How often a running program is measured.
const TICK: Duration = Duration::from_millis(10);
/// How long killed processes get to disappear.
const KILLING_TIME: Duration = Duration::from_secs(30);
/// To `wait4`, this means any child.
const ANY_CHILD: Pid = Pid::from_raw(-1);

/// What this system cannot do for a run under `limits`.
pub fn shortcomings(limits: Limits) -> Vec<String> {
    let mut lacks = Vec::new();
    let most = getrlimit(Resource::RLIMIT_STACK).map_or(0, |(_, most)| most);
    if most < limits.memory {
        lacks.push(format!("this system allows a stack of only {} MB", most >> 20));
    }
    if !linux::can_watch() {
        lacks.push("this system cannot watch memory, so it is checked after each run".into());
    }
    lacks
}

/// Where programs are looked for.
pub fn search_path() -> std::ffi::OsString {
    std::env::var_os("PATH").unwrap_or("/usr/bin:/bin".into())
}

/// Makes this process a supervisor, which outlives whatever ends the judge and cleans up.
pub fn detach() -> Result<()> {
    SigSet::all().thread_block()?;
    setsid()?;
    adopt_orphans()
}

/// Kills every process under this one.
///
/// A process that ends during a search hands its children to this one, whose own list has been read
/// by then. So only a search that finds nothing but what had ended before it began is the last.
pub fn kill_descendants() {
    let started = Instant::now();
    let mut ended_before = None;
    while started.elapsed() < KILLING_TIME {
        let ended = linux::kill_descendants(None);
        if ended.is_some() && ended == ended_before {
            return;
        }
        ended_before = ended;
        thread::sleep(TICK);
    }
}

/// A program under watch. Where its methods take a `partner`, that is the other program of a
/// dialogue, whose processes are neither counted nor killed.
pub struct Running {
    /// Its first process, or why that did not start.
    leader: Result<Pid, String>,
    limits: Limits,
    own_files: Option<OwnFiles>,
    /// Standard error, until it closes, and what came through it.
    stderr: Option<ChildStderr>,
    log: Log,
    is_attached: bool,
    may_wait: bool,
    /// What the processes that have ended used.
    cpu: Duration,
    memory: u64,
    last_measured: Instant,
    /// The time in which no process wanted a processor.
    asleep: Duration,
    /// How long to wait next, once standard error has closed.
    nap: Duration,
    is_cleared: bool,
}

impl Running {
    /// The system itself limits the size of `_stdout`.
    pub fn start(
        mut command: Command,
        launch: &Launch,
        _stdout: Option<&std::path::Path>,
    ) -> Result<Self> {
        restrict(&mut command, launch)?;
        let mut stderr = None;
        let leader = match command.spawn() {
            Ok(mut child) => {
                stderr = child.stderr.take();
                Ok(Pid::from_raw(child.id().try_into()?))
            }
            Err(cause) if is_shortage(&cause) => {
                return Err(cause).context("this machine cannot start another process");
            }
            Err(cause) => Err(cause.to_string()),
        };
        Ok(Self {
            leader,
            limits: launch.limits,
            own_files: launch.own_files.clone(),
            stderr,
            log: Log::new(launch.stderr_file.clone()),
            is_attached: launch.is_attached,
            may_wait: launch.may_wait,
            cpu: Duration::ZERO,
            memory: 0,
            last_measured: Instant::now(),
            asleep: Duration::ZERO,
            nap: TICK / 512,
            is_cleared: false,
        })
    }

    /// How it has ended, or the limit that it has passed. This does not wait.
    pub fn ending(&mut self, partner: Option<&Self>) -> Result<Option<Ending>> {
        let leader = match &self.leader {
            Ok(leader) => *leader,
            Err(cause) => return Ok(Some(Ending::NotStarted(cause.clone()))),
        };
        if let Some(status) = self.reap(leader)? {
            let ending = status.code().map_or(Ending::Killed(status.to_string()), Ending::Exited);
            return Ok(Some(ending));
        }
        let passed = self.last_measured.elapsed();
        if passed < TICK {
            return Ok(None);
        }
        self.last_measured = Instant::now();
        let now = linux::measure(leader_of(partner));
        // Time spent waiting for a processor is not the program's fault.
        if !now.wants_processor && !self.may_wait && !self.is_kept_waiting(partner) {
            self.asleep += passed;
        }
        let mut output = 0;
        if let Some(own) = &self.own_files {
            output = own.bytes() + linux::deleted_bytes(leader, own, self.limits.output + 1);
        }
        let used = Used { cpu: now.cpu, asleep: self.asleep, memory: now.memory, output };
        Ok(self.limits.passed_by(used).map(Ending::Exceeded))
    }

    /// Whether it is a solution whose interactor sleeps. An interactor's own clock never stops.
    fn is_kept_waiting(&self, partner: Option<&Self>) -> bool {
        self.own_files.is_some() && leader_of(partner).is_some_and(linux::waits_for_no_stream)
    }

    /// Kills what is left of it, and gives its final figures.
    pub fn finish(mut self, ending: Ending, partner: Option<&Self>) -> Result<Usage> {
        // An attached program leads no group that could be killed.
        if let (Ok(leader), Ending::Exceeded(_), true) = (&self.leader, &ending, self.is_attached) {
            kill(*leader, Signal::SIGKILL)?;
        }
        self.clear(leader_of(partner));
        // The pipe holds little, unless a process that could not be found still fills it.
        for _ in 0..64 {
            if !listen(&mut [&mut self], Duration::ZERO)? {
                break;
            }
        }
        let used = Used { cpu: self.cpu, asleep: self.asleep, memory: self.memory, output: 0 };
        Ok(Usage::of(ending, used, self.limits, self.log.end()))
    }

    /// Kills and collects its processes, and any orphans, but not those under `spared`.
    fn clear(&mut self, spared: Option<Pid>) {
        self.is_cleared = true;
        let Ok(leader) = self.leader else { return };
        // A kill fails only when there is nothing left that it could end.
        _ = killpg(leader, Signal::SIGKILL);
        let own_group = Pid::from_raw(-leader.as_raw());
        let children = if spared.is_some() { own_group } else { ANY_CHILD };
        if spared.is_some() {
            linux::kill_descendants(spared);
        }
        let started = Instant::now();
        while let Ok(reaped) = self.reap(children)
            && started.elapsed() < KILLING_TIME
        {
            if reaped.is_none() {
                linux::kill_descendants(spared);
                thread::sleep(TICK / 50);
            }
        }
    }

    /// Collects one of `children`, if any has ended. Fails if there are none.
    fn reap(&mut self, children: Pid) -> io::Result<Option<ExitStatus>> {
        let mut status = 0;
        // SAFETY: `rusage` is plain numbers, for which zero is a value.
        let mut used: libc::rusage = unsafe { mem::zeroed() };
        // SAFETY: `wait4` writes only to the two places given.
        let reaped =
            unsafe { libc::wait4(children.as_raw(), &mut status, libc::WNOHANG, &mut used) };
        if Errno::result(reaped)? == 0 {
            return Ok(None);
        }
        for time in [used.ru_utime, used.ru_stime] {
            self.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        self.memory = self.memory.max(used.ru_maxrss as u64 * unit);
        Ok(Some(ExitStatus::from_raw(status)))
    }

    fn read_stderr(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.stderr else { return Ok(()) };
        let mut piece = [0; 16 << 10];
        match pipe.read(&mut piece)? {
            0 => self.stderr = None,
            length => self.log.write_all(&piece[..length])?,
        }
        Ok(())
    }
}

/// Nothing survives an error, such as the judge being gone.
impl Drop for Running {
    fn drop(&mut self) {
        if !self.is_cleared {
            self.clear(None);
        }
    }
}

fn leader_of(program: Option<&Running>) -> Option<Pid> {
    program?.leader.clone().ok()
}

/// Whether all who could write to this pipe have closed it.
pub fn is_closed(pipe: &io::PipeReader) -> Result<bool> {
    let mut watched = [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)];
    poll(&mut watched, PollTimeout::ZERO)?;
    Ok(watched[0].revents().is_some_and(|events| events.contains(PollFlags::POLLHUP)))
}

fn is_shortage(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::OutOfMemory)
}

/// Waits until one of the `programs` may have ended, or is due to be measured.
pub fn pause(programs: &mut [&mut Running]) -> Result<()> {
    // Standard error closes as a program exits, so that is when to look often.
    let mut patience = TICK;
    for program in programs.iter_mut().filter(|program| program.stderr.is_none()) {
        patience = patience.min(program.nap);
        program.nap = TICK.min(2 * program.nap);
    }
    // `poll` cannot wait for less than a millisecond.
    if patience.as_millis() == 0 {
        thread::sleep(patience);
    }
    listen(programs, patience)?;
    Ok(())
}

/// Waits up to `patience` for standard error, reads it, and says whether there was any.
fn listen(programs: &mut [&mut Running], patience: Duration) -> Result<bool> {
    // Standard input is then the program's own, and no pipe from the judge.
    if programs.iter().any(|program| program.is_attached) {
        thread::sleep(patience);
        return Ok(false);
    }
    let judge = io::stdin();
    let mut watched = vec![PollFd::new(judge.as_fd(), PollFlags::POLLIN)];
    for pipe in programs.iter().filter_map(|program| program.stderr.as_ref()) {
        watched.push(PollFd::new(pipe.as_fd(), PollFlags::POLLIN));
    }
    poll(&mut watched, PollTimeout::try_from(patience)?)?;
    let ready: Vec<bool> = watched.iter().map(|pipe| pipe.any() != Some(false)).collect();
    // The judge sends nothing during a run, so this is the end of its pipe.
    ensure!(!ready[0], "the judge is gone");
    let listening = programs.iter_mut().filter(|program| program.stderr.is_some());
    for (program, &is_ready) in listening.zip(&ready[1..]) {
        if is_ready {
            program.read_stderr()?;
        }
    }
    Ok(ready.contains(&true))
}

/// Has the system enforce what it can. Memory gets no such limit, since a failed allocation would
/// look like any other crash.
fn restrict(command: &mut Command, launch: &Launch) -> Result<()> {
    // Time and output are cut off a little past their limits, so that passing them shows.
    let limits = [
        (Resource::RLIMIT_CPU, Some(launch.limits.time.as_secs() + 2)),
        (Resource::RLIMIT_FSIZE, Some(launch.limits.output + 1)),
        (Resource::RLIMIT_STACK, launch.limits.stack),
        (Resource::RLIMIT_CORE, Some(0)),
    ];
    let mut bind = sandbox::binding(launch)?;
    let apply = move || {
        for (resource, limit) in limits {
            let Some(limit) = limit else { continue };
            let (_, most) = getrlimit(resource)?;
            let limit = most.min(limit as _);
            // Programs ask for an endless stack, and its memory is counted like any other.
            let is_fixed = resource != Resource::RLIMIT_STACK;
            setrlimit(resource, limit, if is_fixed { limit } else { most })?;
        }
        SigSet::empty().thread_set_mask()?;
        bind()
    };
    if !launch.is_attached {
        command.process_group(0);
    }
    // SAFETY: `apply` only makes system calls: it neither allocates nor takes a lock.
    unsafe { command.pre_exec(apply) };
    Ok(())
}
