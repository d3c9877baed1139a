//! What a program may reach. Solutions and compilers take the same description.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What any program may read. `/proc` shows it no file or secret of a process outside its confinement.
const SYSTEM: [&str; 15] = [
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/usr",
    "/etc",
    "/proc",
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
    /// Whether it is also kept from the network, from signalling other programs, and from changing
    /// the mode, owner or date of a file.
    pub is_sealed: bool,
}

impl Confinement {
    pub fn new(writable: Vec<PathBuf>, readable: Option<Vec<PathBuf>>) -> Self {
        let as_words = |paths: Vec<PathBuf>| paths.into_iter().map(OsString::from).collect();
        Self { writable: as_words(writable), readable: readable.map(as_words), is_sealed: false }
    }
}

pub fn system_folders() -> impl Iterator<Item = PathBuf> {
    SYSTEM.into_iter().map(PathBuf::from)
}
