//! The folder that holds all of one command's passing files.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use tempfile::TempDir;

const PREFIX: &str = "xtask-";

/// It is deleted when dropped, or else by the next command.
pub struct Scratch {
    /// Locked for as long as this process lives, however it ends.
    _in_use: File,
    folder: TempDir,
}

impl Scratch {
    pub fn new(parent: &Path) -> Result<Self> {
        // One command at a time, or a folder might be cleared before it is locked.
        let turn = File::create(parent.join("xtask.lock"))?;
        let can_lock = turn.lock().is_ok();
        for entry in fs::read_dir(parent)?.flatten() {
            let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes());
            let is_in_use =
                || File::open(entry.path().join("lock")).is_ok_and(|lock| lock.try_lock().is_err());
            if can_lock && is_ours && !is_in_use() {
                // What cannot be removed now can be tried again next time.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let folder = TempDir::with_prefix_in(PREFIX, parent)?;
        let in_use = File::create(folder.path().join("lock"))?;
        can_lock.then(|| in_use.lock()).transpose()?;
        Ok(Self { _in_use: in_use, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
