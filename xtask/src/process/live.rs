//! What `/proc` says about the processes under this one. Without `/proc`, they seem asleep and empty.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use nix::unistd::Pid;

/// Linux counts CPU time in these, whatever its own clock.
const JIFFY: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Reading {
    pub cpu: Duration,
    /// The resident bytes of the largest process.
    pub memory: u64,
    /// Whether any thread runs, or would if a processor were free.
    pub wants_processor: bool,
}

pub fn is_available() -> bool {
    Path::new("/proc/thread-self/children").exists()
}

pub fn reading() -> Reading {
    let mut reading = Reading::default();
    for pid in descendants(Pid::this()) {
        // The time in user and kernel mode, of the process and of the children it has collected.
        let times = stat(Path::new(&format!("/proc/{pid}"))).into_iter().skip(11).take(4);
        reading.cpu += JIFFY * times.flat_map(|time| time.parse::<u32>()).sum();
        reading.memory = reading.memory.max(resident_kib(pid).unwrap_or(0) << 10);
        reading.wants_processor |=
            threads(pid).any(|thread| stat(&thread).first().is_some_and(|state| state == "R"));
    }
    reading
}

pub fn descendants(parent: Pid) -> Vec<Pid> {
    let listed: String =
        threads(parent).flat_map(|thread| fs::read_to_string(thread.join("children"))).collect();
    let children = listed.split_whitespace().flat_map(str::parse).map(Pid::from_raw);
    children.flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}

fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// The fields after the name, which is in parentheses and may hold anything.
fn stat(folder: &Path) -> Vec<String> {
    let text = read(folder.join("stat"));
    text.rsplit(')').next().unwrap_or_default().split_whitespace().map(String::from).collect()
}

fn resident_kib(pid: Pid) -> Option<u64> {
    let status = read(format!("/proc/{pid}/status").into());
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}

/// A name is cut to 15 bytes, which can split a letter.
fn read(file: PathBuf) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into()
}
