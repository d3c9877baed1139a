//! Limits, measures and ends a solution's processes. All of this runs in the supervisor.

use std::fs;
use std::os::unix::process::{CommandExt, parent_id};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use nix::sys::resource::{Resource, UsageWho, getrlimit, getrusage, setrlimit};
use nix::sys::signal::{SigSet, Signal, kill, killpg};
use nix::sys::time::TimeValLike;
use nix::sys::wait::{WaitPidFlag, waitpid};
use nix::unistd::{Pid, setsid};

use super::{Stop, Usage};
use crate::project::Rules;

#[allow(unsafe_code)]
pub fn confine(solution: &mut Command, rules: Rules) -> Result<()> {
    // Whatever ends the judge must leave the supervisor to clean up.
    SigSet::all().thread_block()?;
    setsid()?;
    // Orphans come to the supervisor, even those that left the solution's process group.
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;

    // Time and output are cut off a little past their limits, so that passing them shows.
    let limits = [
        (Resource::RLIMIT_CPU, rules.time_limit_ms / 1000 + 1),
        (Resource::RLIMIT_FSIZE, (rules.output_limit_mb << 20) + 1),
        (Resource::RLIMIT_STACK, rules.memory_limit_mb << 20),
        (Resource::RLIMIT_CORE, 0),
    ];
    let apply = move || {
        for (resource, limit) in limits {
            let limit = getrlimit(resource)?.1.min(limit as _);
            setrlimit(resource, limit, limit)?;
        }
        Ok(SigSet::empty().thread_set_mask()?)
    };
    // SAFETY: `apply` only makes system calls: it neither allocates nor takes a lock.
    unsafe { solution.process_group(0).pre_exec(apply) };
    Ok(())
}

/// Whether the judge is gone or a process has too much memory. Watching memory, where `/proc`
/// allows it, gives `MLE`; limiting it would give a failed allocation that looks like any crash.
pub fn must_stop(judge: u32, rules: Rules) -> Option<Stop> {
    let too_large = |pid| resident_kib(pid).is_some_and(|kib| kib > rules.memory_limit_mb << 10);
    if parent_id() != judge {
        return Some(Stop::JudgeGone);
    }
    descendants(Pid::this()).into_iter().any(too_large).then_some(Stop::Memory)
}

/// Kills whatever the solution left behind, then measures it all.
pub fn finish(solution: u32, usage: &mut Usage) -> Result<()> {
    // A kill fails only when there is nothing left that it could end.
    let _ = killpg(Pid::from_raw(solution.try_into()?), Signal::SIGKILL);
    let deadline = Instant::now() + Duration::from_secs(2);
    while waitpid(None, Some(WaitPidFlag::WNOHANG)).is_ok() && Instant::now() < deadline {
        for pid in descendants(Pid::this()) {
            let _ = kill(pid, Signal::SIGKILL);
        }
    }
    let used = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let cpu = (used.user_time() + used.system_time()).num_microseconds();
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    usage.cpu = Duration::from_micros(cpu.try_into()?);
    usage.memory = u64::try_from(used.max_rss())? * unit;
    Ok(())
}

fn descendants(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let listed: String =
        threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    let children = listed.split_whitespace().flat_map(str::parse).map(Pid::from_raw);
    children.flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}

fn resident_kib(pid: Pid) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}
