//! The folder that holds all of one command's temporary files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::{NamedTempFile, TempDir};

const PREFIX: &str = "judge-scratch-";

/// It is deleted when dropped or, after Ctrl-C, by the next command.
pub struct Scratch {
    /// Locked for as long as this process lives, however it ends.
    _in_use: File,
    folder: TempDir,
}

impl Scratch {
    pub fn new(parent: &Path) -> Result<Self> {
        let parent = path::absolute(parent)?;
        for path in super::list(&parent).unwrap_or_default() {
            if is_abandoned(&path) {
                // What cannot be removed now is tried again next time.
                _ = fs::remove_dir_all(path);
            }
        }
        Self::create(&parent).with_context(|| format!("cannot write in {}", parent.display()))
    }

    fn create(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // Unpacked answers lie here, which no other account may read.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
        let mut in_use = File::create(folder.path().join("lock"))?;
        // An empty lock file is never taken for abandoned, so it is filled only once it is locked.
        if in_use.lock().is_ok() {
            writeln!(in_use, "{}", std::process::id())?;
        }
        Ok(Self { _in_use: in_use, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A fresh folder, which is deleted when dropped.
    pub fn folder(&self) -> Result<TempDir> {
        Ok(TempDir::with_prefix_in("d", self.path())?)
    }

    /// A fresh file that holds `bytes`, and is deleted when dropped.
    pub fn file(&self, bytes: &[u8]) -> Result<NamedTempFile> {
        let mut file = NamedTempFile::with_prefix_in("f", self.path())?;
        file.write_all(bytes)?;
        Ok(file)
    }

    /// The free bytes of its disk.
    pub fn room(&self) -> Result<u64> {
        Ok(fs4::available_space(self.path())?)
    }

    /// Does `work`, whose failure is an error if half of the disk's room was taken meanwhile. A
    /// linker needs as much again as the files that it is given.
    pub fn unless_it_fills<Done>(
        &self,
        work: impl FnOnce() -> Result<Done>,
        has_failed: impl Fn(&Done) -> bool,
    ) -> Result<Done> {
        let before = self.room()?;
        let (working, ended) = mpsc::channel::<()>();
        let watch = move || -> Result<u64> {
            let mut least = before;
            while ended.recv_timeout(Duration::from_millis(1)) == Err(RecvTimeoutError::Timeout) {
                least = least.min(self.room()?);
            }
            Ok(least)
        };
        thread::scope(|scope| {
            let watcher = scope.spawn(watch);
            let done = work();
            drop(working);
            let least = watcher.join().expect("the watcher does not panic")?;
            let done = done?;
            ensure!(!has_failed(&done) || least > before / 2, self.lack_of_room());
            Ok(done)
        })
    }

    fn lack_of_room(&self) -> String {
        format!("there is too little room in {}", self.path().display())
    }

    /// Fails unless so many bytes can still be written. A program that has failed on a full disk
    /// must get no verdict, and only writing also finds a used-up quota.
    pub fn require_room(&self, bytes: u64) -> Result<()> {
        let mut probe = self.file(b"")?;
        let block = vec![0; 64 << 10];
        for _ in 0..bytes.div_ceil(block.len() as u64) {
            probe.as_file_mut().write_all(&block).with_context(|| self.lack_of_room())?;
        }
        Ok(())
    }
}

fn is_abandoned(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    if !name.starts_with(PREFIX) {
        return false;
    }
    let Ok(lock) = File::open(folder.join("lock")) else { return false };
    lock.metadata().is_ok_and(|lock| lock.len() > 0) && lock.try_lock().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_abandoned_folder_is_cleared() {
        let parent = TempDir::new().unwrap();
        let abandoned = parent.path().join(format!("{PREFIX}old"));
        let foreign = parent.path().join("notes");
        for folder in [&abandoned, &foreign] {
            fs::create_dir(folder).unwrap();
            fs::write(folder.join("lock"), "1").unwrap();
        }
        let first = Scratch::new(parent.path()).unwrap();
        let _second = Scratch::new(parent.path()).unwrap();
        assert!(first.path().exists() && foreign.exists() && !abandoned.exists());
    }
}
