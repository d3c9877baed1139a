//! The limits of a run, and the one decision of which was passed. Each system only measures.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

pub const MB: u64 = 1 << 20;
/// Even an empty file takes room on a disk.
const LEAST_FILE: u64 = 512;

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Limits {
    /// CPU time, of all the processes together.
    pub time: Duration,
    /// Resident bytes, of each process.
    pub memory: u64,
    /// Bytes of stack, if not the usual.
    pub stack: Option<u64>,
    /// Bytes on standard output, and in all its files together.
    pub output: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum Limit {
    Cpu,
    Wall(Duration),
    Memory,
    Output,
}

/// What a program has used so far.
#[derive(Clone, Copy, Default)]
pub struct Used {
    pub cpu: Duration,
    /// The time in which it wanted no processor. Waiting for a free one is not its fault.
    pub asleep: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Limits {
    /// A solution that sleeps uses no CPU time, so the clock must stop it.
    pub(super) fn wall(&self) -> Duration {
        2 * self.time + Duration::from_secs(1)
    }

    pub(super) fn passed_by(&self, used: Used) -> Option<Limit> {
        if used.output > self.output {
            Some(Limit::Output)
        } else if used.memory > self.memory {
            Some(Limit::Memory)
        } else if used.cpu > self.time {
            Some(Limit::Cpu)
        } else if used.cpu + used.asleep > self.wall() {
            Some(Limit::Wall(self.wall()))
        } else {
            None
        }
    }
}

/// The folder in which a program's files count together against its output limit.
#[derive(Clone, Deserialize, Serialize)]
pub struct OwnFiles {
    pub folder: OsString,
    /// The files that are not of its own making, such as its copy of the input.
    pub given: Vec<OsString>,
}

impl OwnFiles {
    /// The name and size of each file that the program has written.
    pub fn list(&self) -> impl Iterator<Item = (String, u64)> {
        let files = self.entries().filter(|entry| entry.file_type().is_file());
        files.map(|entry| (entry.file_name().display().to_string(), size_of_file(&entry)))
    }

    pub fn bytes(&self) -> u64 {
        // Folders and links take room too, but the one that it starts in is not of its making.
        let sizes = self.entries().map(|entry| size_of_file(&entry).max(LEAST_FILE));
        sizes.sum::<u64>().saturating_sub(LEAST_FILE)
    }

    fn entries(&self) -> impl Iterator<Item = DirEntry> {
        let entries = WalkDir::new(&self.folder).min_depth(1).into_iter().flatten();
        entries.filter(|entry| self.given.iter().all(|given| given != entry.path()))
    }
}

/// On Windows, a folder's listing may lag behind a file that is open, so the file itself is asked.
fn size_of_file(entry: &DirEntry) -> u64 {
    if !entry.file_type().is_file() {
        return 0;
    }
    entry.path().symlink_metadata().map_or(0, |file| file.len())
}

/// With one decimal at most.
pub fn megabytes(bytes: u64) -> f64 {
    (bytes as f64 / MB as f64 * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_may_be_reached_but_not_passed() {
        let ms = Duration::from_millis;
        let limits = Limits { time: ms(1000), memory: 50, stack: None, output: 9 };
        let most = Used { cpu: ms(1000), asleep: ms(2000), memory: 50, output: 9 };
        for (used, passed) in [
            (most, None),
            (Used { cpu: ms(1001), ..most }, Some(Limit::Cpu)),
            (Used { asleep: ms(2001), ..most }, Some(Limit::Wall(ms(3000)))),
            (Used { memory: 51, cpu: ms(1001), ..most }, Some(Limit::Memory)),
            (Used { output: 10, memory: 51, ..most }, Some(Limit::Output)),
        ] {
            assert_eq!(limits.passed_by(used), passed);
        }
    }
}
