//! What only Linux offers: a view of the processes under this one.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use nix::libc;
use nix::sys::prctl;
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, SysconfVar, sysconf};

use super::OwnFiles;

/// The kernel's stack for each thread, which is no part of a process's resident memory.
const BYTES_OF_A_THREAD: u64 = 16 << 10;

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
        let resident = stat.resident_pages * unit(SysconfVar::PAGE_SIZE);
        now.memory = now.memory.max(resident + stat.threads.saturating_sub(1) * BYTES_OF_A_THREAD);
    }
    // A solution that waits for its interactor's work is not asleep, so here nobody is spared.
    let mut all_threads = descendants(None).into_iter().flat_map(threads);
    now.wants_processor =
        all_threads.any(|thread| Stat::at(&thread).is_some_and(|stat| stat.state == 'R'));
    now
}

/// The bytes in those of its `own` files that a process has deleted, and still holds. A file that
/// is only mapped does not show its size, and counts as the `largest_file` that there can be.
pub fn deleted_bytes(process: Pid, own: &OwnFiles, largest_file: u64) -> u64 {
    // The first thread shows nothing once it has ended, although the others go on.
    let Some(thread) = threads(process).last() else { return 0 };
    let folder = fs::canonicalize(&own.folder).unwrap_or_default();
    let mut sizes = HashMap::new();
    let maps = fs::read(thread.join("maps")).unwrap_or_default();
    for line in String::from_utf8_lossy(&maps).lines() {
        if line.ends_with(" (deleted)") && line.contains(&*folder.to_string_lossy()) {
            let inode = line.split(' ').nth(4).and_then(|number| number.parse().ok());
            sizes.extend(inode.map(|inode| (inode, largest_file)));
        }
    }
    for entry in fs::read_dir(thread.join("fd")).into_iter().flatten().flatten() {
        if let Ok(file) = fs::metadata(entry.path())
            && file.is_file()
            && file.nlink() == 0
        {
            sizes.insert(file.ino(), file.len());
        }
    }
    sizes.values().sum()
}

/// Whether a program is known to sleep of its own accord: none of its threads is in a call that
/// waits for a stream.
pub fn waits_for_no_stream(leader: Pid) -> bool {
    let processes = [leader].into_iter().chain(descendants_of(leader, None));
    processes.flat_map(threads).all(|thread| {
        let call = fs::read_to_string(thread.join("syscall")).unwrap_or_default();
        let mut words = call.split(' ');
        let number = words.next().and_then(|number| number.parse().ok());
        match number {
            Some(libc::SYS_nanosleep | libc::SYS_clock_nanosleep) => true,
            Some(libc::SYS_futex | libc::SYS_wait4 | libc::SYS_waitid) => true,
            // Before version 3.11, Python sleeps by waiting for an empty set of streams.
            Some(libc::SYS_pselect6) => words.next() == Some("0x0"),
            #[cfg(target_arch = "x86_64")]
            Some(libc::SYS_select) => words.next() == Some("0x0"),
            _ => false,
        }
    })
}

/// Kills the processes under this one, except those under `spared`. Gives them if all had ended
/// already.
pub fn kill_descendants(spared: Option<Pid>) -> Option<Vec<Pid>> {
    let found = descendants(spared);
    let mut have_ended = true;
    for &process in &found {
        have_ended &= Stat::of(process).is_none_or(|stat| stat.state == 'Z');
        _ = kill(process, Signal::SIGKILL);
    }
    have_ended.then_some(found)
}

/// What the file `stat` says of a process or a thread.
struct Stat {
    /// `R` if it runs or could, and `Z` if it has ended.
    state: char,
    /// Its CPU time, with that of the children that it has collected.
    ticks: u64,
    threads: u64,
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
            threads: number(20)?,
            resident_pages: number(24)?,
        })
    }
}

fn descendants(spared: Option<Pid>) -> Vec<Pid> {
    descendants_of(Pid::this(), spared)
}

/// A process may end at any moment, so one that cannot be read is passed over.
fn descendants_of(ancestor: Pid, spared: Option<Pid>) -> Vec<Pid> {
    let mut found = Vec::new();
    let mut pending = vec![ancestor];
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
