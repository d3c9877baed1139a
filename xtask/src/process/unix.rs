//! Limits, measures and ends a solution's processes. All but `shortcomings` runs in the supervisor.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ChildStderr, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::{Result, bail};
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{SigSet, Signal, kill, killpg};
use nix::unistd::{Pid, setsid};

use super::{Ending, Limit, Limits, TAIL, Usage, live};

/// How often a running solution is measured.
const TICK: Duration = Duration::from_millis(10);

/// What this system cannot do for a run under `limits`.
pub fn shortcomings(limits: Limits) -> Vec<String> {
    let mut lacks = Vec::new();
    let most = getrlimit(Resource::RLIMIT_STACK).map_or(0, |(_, most)| most);
    if most < limits.memory {
        lacks.push(format!("this system allows a stack of only {} MB", most >> 20));
    }
    if !live::is_available() {
        lacks.push("this system cannot watch memory, so it is checked after each run".into());
    }
    lacks
}

pub fn detach() -> Result<()> {
    // Whatever ends the judge must leave the supervisor to clean up.
    SigSet::all().thread_block()?;
    setsid()?;
    // Orphans come to the supervisor, even those that left the solution's process group.
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;
    Ok(())
}

pub fn watch(mut command: Command, stderr: Option<File>, limits: Limits) -> Result<Usage> {
    confine(command.stderr(stderr.map_or(Stdio::piped(), Stdio::from)), limits);
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(cause) => return Ok(Usage::unmeasured(Ending::NotStarted(cause.to_string()))),
    };
    let pid = Pid::from_raw(child.id().try_into()?);
    let mut run =
        Run { pid, pipe: child.stderr.take(), tail: Vec::new(), cpu: Duration::ZERO, memory: 0 };
    let ending = run.await_ending(limits);
    run.kill_all();
    // The pipe holds little, unless a process that could not be found still fills it.
    for _ in 0..64 {
        if !run.listen(Duration::ZERO)? {
            break;
        }
    }
    let ending = match ending? {
        stopped @ Ending::Exceeded(_) => stopped,
        _ if run.memory > limits.memory => Ending::Exceeded(Limit::Memory),
        _ if run.cpu > limits.time => Ending::Exceeded(Limit::Cpu),
        ending => ending,
    };
    let stderr = String::from_utf8_lossy(&run.tail).into();
    Ok(Usage { ending, cpu: run.cpu, memory: run.memory, stderr })
}

/// Memory gets no such limit: a failed allocation would look like any crash.
fn confine(command: &mut Command, limits: Limits) {
    // Time and output are cut off a little past their limits, so that passing them shows.
    let limits = [
        (Resource::RLIMIT_CPU, Some(limits.time.as_secs() + 2)),
        (Resource::RLIMIT_FSIZE, Some(limits.output + 1)),
        (Resource::RLIMIT_STACK, limits.stack),
        (Resource::RLIMIT_CORE, Some(0)),
    ];
    let apply = move || {
        for (resource, limit) in limits {
            let Some(limit) = limit else { continue };
            let limit = getrlimit(resource)?.1.min(limit as _);
            setrlimit(resource, limit, limit)?;
        }
        Ok(SigSet::empty().thread_set_mask()?)
    };
    // SAFETY: `apply` only makes system calls: it neither allocates nor takes a lock.
    unsafe { command.process_group(0).pre_exec(apply) };
}

struct Run {
    pid: Pid,
    /// Standard error, until it closes.
    pipe: Option<ChildStderr>,
    tail: Vec<u8>,
    /// What the processes that have ended used.
    cpu: Duration,
    memory: u64,
}

impl Run {
    fn await_ending(&mut self, limits: Limits) -> Result<Ending> {
        let started = Instant::now();
        let (mut measured, mut asleep, mut nap) = (started, Duration::ZERO, TICK / 512);
        loop {
            // Standard error closes as the solution exits, so that is when to look often.
            if self.pipe.is_none() {
                thread::sleep(nap);
                nap = TICK.min(2 * nap);
            }
            self.listen(if self.pipe.is_some() { TICK } else { Duration::ZERO })?;
            if let Some(status) = self.reap(self.pid.as_raw())? {
                return Ok(status
                    .code()
                    .map_or(Ending::Killed(status.to_string()), Ending::Exited));
            }
            if measured.elapsed() < TICK {
                continue;
            }
            let (now, passed) =
                (live::reading(), mem::replace(&mut measured, Instant::now()).elapsed());
            // Time spent waiting for a processor is not the solution's fault.
            asleep += if now.wants_processor { Duration::ZERO } else { passed };
            if now.memory > limits.memory {
                return Ok(Ending::Exceeded(Limit::Memory));
            } else if now.cpu > limits.time {
                return Ok(Ending::Exceeded(Limit::Cpu));
            } else if now.cpu + asleep > limits.wall() {
                return Ok(Ending::Exceeded(Limit::Wall(limits.wall())));
            }
        }
    }

    /// Waits up to `patience` for standard error, and says whether there was any.
    fn listen(&mut self, patience: Duration) -> Result<bool> {
        let judge = io::stdin();
        let watched = [judge.as_fd()].into_iter().chain(self.pipe.as_ref().map(AsFd::as_fd));
        let mut watched: Vec<_> = watched.map(|fd| PollFd::new(fd, PollFlags::POLLIN)).collect();
        poll(&mut watched, PollTimeout::try_from(patience)?)?;
        // The judge sends nothing during a run, so this is the end of its pipe.
        if watched[0].any() != Some(false) {
            bail!("the judge is gone");
        }
        let is_ready = watched.get(1).is_some_and(|pipe| pipe.any() != Some(false));
        let Some(pipe) = self.pipe.as_mut().filter(|_| is_ready) else { return Ok(false) };
        let mut piece = [0; 16 << 10];
        match pipe.read(&mut piece)? {
            0 => self.pipe = None,
            length => self.tail.extend(&piece[..length]),
        }
        self.tail.drain(..self.tail.len().saturating_sub(TAIL));
        Ok(true)
    }

    /// Collects the child `pid`, or any child for -1, if it has ended. Fails if there is none.
    fn reap(&mut self, pid: i32) -> io::Result<Option<ExitStatus>> {
        let mut status = 0;
        // SAFETY: `rusage` is plain numbers, and `wait4` writes only to the two places given.
        let (reaped, used) = unsafe {
            let mut used: libc::rusage = mem::zeroed();
            (libc::wait4(pid, &mut status, libc::WNOHANG, &mut used), used)
        };
        if nix::errno::Errno::result(reaped)? == 0 {
            return Ok(None);
        }
        for time in [used.ru_utime, used.ru_stime] {
            self.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        self.memory = self.memory.max(used.ru_maxrss as u64 * unit);
        Ok(Some(ExitStatus::from_raw(status)))
    }

    fn kill_all(&mut self) {
        // A kill fails only when there is nothing left that it could end.
        let _ = killpg(self.pid, Signal::SIGKILL);
        let deadline = Instant::now() + Duration::from_secs(30);
        while let Ok(reaped) = self.reap(-1)
            && Instant::now() < deadline
        {
            if reaped.is_none() {
                live::descendants(Pid::this())
                    .into_iter()
                    .for_each(|pid| _ = kill(pid, Signal::SIGKILL));
                thread::sleep(TICK / 50);
            }
        }
    }
}
