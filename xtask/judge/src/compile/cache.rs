//! Keeps compiled things from one run to the next, each under a hash of what it is made from.
//!
//! The cache only saves time: what is missing or damaged is compiled again.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use fs_err::{self as fs, File};

use crate::files::{self, fingerprint::Fingerprint};

/// Beyond this many of a kind, those that were used longest ago are removed.
const MOST_KEPT: usize = 100;
/// Its first line is a checksum, and the others name the files that were read.
const SEAL: &str = "seal";

/// The place of one thing, which may be empty. No other judge has it while this lives.
pub struct CacheEntry {
    pub folder: PathBuf,
    seal: PathBuf,
    _lock: File,
}

impl CacheEntry {
    pub fn open(cache: &Path, kind: &str, made_from: Fingerprint) -> Result<Self> {
        let top = cache.join(kind).join(made_from.finish());
        let folder = top.join("built");
        fs::create_dir_all(&folder)?;
        let lock = File::create(top.join("lock"))?;
        lock.file().lock()?;
        lock.set_modified(SystemTime::now())?;
        Ok(Self { folder, seal: top.join(SEAL), _lock: lock })
    }

    /// Whether it has been filled, and neither it nor what was read for it has changed since.
    pub fn is_whole(&self) -> bool {
        let seal = fs::read_to_string(&self.seal).unwrap_or_default();
        let Some((kept, read)) = seal.split_once('\n') else { return false };
        self.checksum(read).is_ok_and(|checksum| checksum == kept)
    }

    /// Lets `make` fill the emptied folder. It gives the files that it has read, as far as the
    /// entry's hash does not cover them.
    pub fn fill(&self, make: impl FnOnce(&Path) -> Result<Vec<PathBuf>>) -> Result<()> {
        fs::remove_dir_all(&self.folder)?;
        fs::create_dir(&self.folder)?;
        let read = make(&self.folder)?;
        let read = String::from_iter(read.iter().map(|file| format!("{}\n", file.display())));
        fs::write(&self.seal, format!("{}\n{read}", self.checksum(&read)?))?;

        let mut entries = files::list(&self.folder.join("../.."))?;
        entries.sort_by_cached_key(|entry| {
            entry.join("lock").metadata().and_then(|lock| lock.modified()).ok()
        });
        for old in entries.iter().rev().skip(MOST_KEPT) {
            // Another judge may have removed it first.
            _ = fs::remove_dir_all(old);
        }
        Ok(())
    }

    fn checksum(&self, read: &str) -> Result<String> {
        let mut print = Fingerprint::default();
        print.add_tree(&self.folder, &[], Fingerprint::add_content)?;
        for file in read.lines() {
            print.add(fs::metadata(file).ok().map(|data| (data.len(), data.modified().ok())));
        }
        Ok(print.finish())
    }
}
