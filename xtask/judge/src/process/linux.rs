//! What only Linux offers: a view of the processes under this one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use nix::sys::prctl;
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, SysconfVar, sysconf};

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
    let unit = |variable| sysconf(variable).ok().flatten().map_or(1, |value| value as u64);
    let mut now = Measurement::default();
    for stat in descendants(spared).into_iter().filter_map(Stat::of) {
        now.cpu += Duration::from_millis(stat.ticks * 1000 / unit(SysconfVar::CLK_TCK));
        now.memory = now.memory.max(stat.resident_pages * unit(SysconfVar::PAGE_SIZE));
    }
    // A solution that waits for its interactor's work is not asleep, so here nobody is spared.
    let mut all_threads = descendants(None).into_iter().flat_map(threads);
    now.wants_processor =
        all_threads.any(|thread| Stat::at(&thread).is_some_and(|stat| stat.state == 'R'));
    now
}

/// Kills the processes under this one, except those under `spared`, and counts those that lived.
pub fn kill_descendants(spared: Option<Pid>) -> usize {
    let mut living = 0;
    for process in descendants(spared) {
        living += usize::from(Stat::of(process).is_some_and(|stat| stat.state != 'Z'));
        _ = kill(process, Signal::SIGKILL);
    }
    living
}

/// What the file `stat` says of a process or a thread.
struct Stat {
    /// `R` if it runs or could, and `Z` if it has ended.
    state: char,
    /// Its CPU time, with that of the children that it has collected.
    ticks: u64,
    resident_pages: u64,
}

impl Stat {
    fn of(process: Pid) -> Option<Self> {
        Self::at(format!("/proc/{process}").as_ref())
    }

    fn at(folder: &Path) -> Option<Self> {
        let line = fs::read(folder.join("stat")).ok()?;
        let line = String::from_utf8_lossy(&line);
        // Field 2 is the program's name in brackets, and may hold anything.
        let fields = Vec::from_iter(line.rsplit_once(") ")?.1.split(' '));
        // They are numbered as in the manual page proc_pid_stat(5).
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        Some(Self {
            state: fields[0].chars().next()?,
            ticks: (14..=17).map(number).sum::<Option<u64>>()?,
            resident_pages: number(24)?,
        })
    }
}

/// A process may end at any moment, so one that cannot be read is passed over.
fn descendants(spared: Option<Pid>) -> Vec<Pid> {
    let mut found = Vec::new();
    let mut pending = vec![Pid::this()];
    while let Some(parent) = pending.pop() {
        for thread in threads(parent) {
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            for child in children.split_whitespace().flat_map(str::parse).map(Pid::from_raw) {
                if Some(child) != spared {
                    found.push(child);
                    pending.push(child);
                }
            }
        }
    }
    found
}

/// The folder of each of a process's threads.
fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}
