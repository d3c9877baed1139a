//! What only Linux offers: a view of the processes under this one, and Landlock.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use nix::sys::prctl;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use procfs::process::{Process, Task};

#[derive(Default)]
pub struct Measurement {
    pub cpu: Duration,
    /// The resident bytes of the largest process.
    pub memory: u64,
    /// Whether any thread runs, or would if a processor were free.
    pub wants_processor: bool,
}

/// Without this file, running processes seem asleep and empty.
pub fn can_watch() -> bool {
    Path::new("/proc/thread-self/children").exists()
}

/// From now on orphans come to this process, even those that left their process group.
pub fn adopt_orphans() -> Result<()> {
    Ok(prctl::set_child_subreaper(true)?)
}

/// Measures the processes under this one, except those under `spared`.
pub fn measure(spared: Option<Pid>) -> Measurement {
    let mut now = Measurement::default();
    for process in descendants(Pid::this(), spared) {
        if let Ok(stat) = process.stat() {
            let collected_children = (stat.cutime + stat.cstime) as u64;
            let ticks = stat.utime + stat.stime + collected_children;
            now.cpu += Duration::from_millis(ticks * 1000 / procfs::ticks_per_second());
        }
        if let Ok(pages) = process.statm() {
            now.memory = now.memory.max(pages.resident * procfs::page_size());
        }
    }
    // A solution that waits for its interactor's work is not asleep, so here nobody is spared.
    let is_runnable = |thread: Task| thread.stat().is_ok_and(|stat| stat.state == 'R');
    now.wants_processor =
        descendants(Pid::this(), None).iter().any(|process| threads(process).any(is_runnable));
    now
}

/// Kills the processes under this one, except those under `spared`, and counts those that lived.
pub fn kill_descendants(spared: Option<Pid>) -> usize {
    let mut living = 0;
    for process in descendants(Pid::this(), spared) {
        living += usize::from(process.is_alive());
        _ = kill(Pid::from_raw(process.pid), Signal::SIGKILL);
    }
    living
}

/// A process may end at any moment, so one that cannot be read is passed over.
fn descendants(ancestor: Pid, spared: Option<Pid>) -> Vec<Process> {
    let mut found = Vec::new();
    let mut pending = vec![ancestor];
    while let Some(pid) = pending.pop() {
        let Ok(process) = Process::new(pid.as_raw()) else { continue };
        for thread in threads(&process) {
            let children = thread.children().unwrap_or_default();
            let children = children.into_iter().map(|child| Pid::from_raw(child as i32));
            pending.extend(children.filter(|&child| Some(child) != spared));
        }
        if pid != ancestor {
            found.push(process);
        }
    }
    found
}

fn threads(process: &Process) -> impl Iterator<Item = Task> {
    process.tasks().into_iter().flatten().flatten()
}

pub fn can_confine() -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict.handle_access(AccessFs::from_write(ABI::V1)).and_then(Ruleset::create).is_ok()
}

/// What a child calls before it runs its program: it then dies with the supervisor and, if
/// `writable` is given, can change nothing else.
pub fn binding(writable: Option<&[OsString]>) -> Result<impl FnMut() -> io::Result<()> + use<>> {
    let mut ruleset = writable.map(ruleset).transpose()?;
    Ok(move || {
        prctl::set_pdeathsig(Signal::SIGKILL)?;
        if let Some(ruleset) = ruleset.take() {
            ruleset.restrict_self().map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    })
}

/// An older kernel enforces the part of this that it knows.
fn ruleset(writable: &[OsString]) -> Result<RulesetCreated> {
    let writing = AccessFs::from_write(ABI::V3);
    let ruleset = Ruleset::default().handle_access(writing)?.scope(Scope::Signal)?.create()?;
    let ruleset = ruleset.add_rules(path_beneath_rules(writable, writing))?;
    Ok(ruleset.add_rules(path_beneath_rules(["/dev/null"], writing))?)
}
