//! What a program may reach. Solutions and compilers take the same description.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::View;

/// What any program may read. Of the processes in `/proc`, it may read only about itself.
const SYSTEM: [&str; 18] = [
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/usr",
    "/etc",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/sys",
    "/sys",
    "/nix/store",
    "/gnu/store",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

/// Each path is a file, or a folder with all that lies in it.
#[derive(Clone, Deserialize, Serialize)]
pub struct Confinement {
    pub writable: Vec<OsString>,
    /// What else it may read, besides the system's folders. If none, it may read anything.
    pub readable: Option<Vec<OsString>>,
    /// What it sees, if not all that the judge does.
    pub view: Option<View>,
    /// Whether it is one process, which makes only the listed system calls.
    pub is_sealed: bool,
}

impl Confinement {
    pub fn new(writable: Vec<PathBuf>, readable: Option<Vec<PathBuf>>) -> Self {
        let as_words = |paths: Vec<PathBuf>| paths.into_iter().map(OsString::from).collect();
        let readable = readable.map(as_words);
        Self { writable: as_words(writable), readable, view: None, is_sealed: false }
    }
}

pub fn system_folders() -> impl Iterator<Item = PathBuf> {
    SYSTEM.into_iter().map(PathBuf::from)
}
