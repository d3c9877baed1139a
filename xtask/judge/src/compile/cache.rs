//! Keeps a problem's own programs compiled from one run to the next.

use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use fs_err as fs;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::files::{self, fingerprint::Fingerprint};

/// Beyond this many, those that were used longest ago are removed.
const MOST_KEPT: usize = 100;
const BUILT: &str = "built";
const CHECKSUM: &str = "checksum";

/// The place of one program, which may be empty.
pub struct CacheEntry(PathBuf);

impl CacheEntry {
    pub fn new(cache: &Path, hash: &str) -> Self {
        Self(cache.join("programs").join(hash))
    }

    /// Copies what was compiled into `folder`. Fails if it is not there, or is damaged.
    pub fn restore(&self, folder: &Path) -> Result<()> {
        let kept = fs::read_to_string(self.0.join(CHECKSUM))?;
        ensure!(kept == checksum(&self.0.join(BUILT))?, "it is damaged");
        copy_compiled(&self.0.join(BUILT), folder)?;
        let file = fs::File::options().write(true).open(self.0.join(CHECKSUM))?;
        Ok(file.set_modified(SystemTime::now())?)
    }

    /// Keeps what was compiled in `folder`.
    pub fn store(&self, folder: &Path) -> Result<()> {
        let all = self.0.with_file_name("");
        fs::create_dir_all(&all)?;
        let draft = TempDir::new_in(&all)?;
        copy_compiled(folder, &draft.path().join(BUILT))?;
        fs::write(draft.path().join(CHECKSUM), checksum(&draft.path().join(BUILT))?)?;
        if self.0.exists() {
            fs::remove_dir_all(&self.0)?;
        }
        fs::rename(draft.path(), &self.0)?;

        let mut entries = files::list(&all)?;
        entries.sort_by_cached_key(|entry| {
            entry.join(CHECKSUM).metadata().and_then(|own| own.modified()).ok()
        });
        for old in entries.iter().rev().skip(MOST_KEPT) {
            fs::remove_dir_all(old)?;
        }
        Ok(())
    }
}

/// Copies the executable, or Java's classes.
fn copy_compiled(from: &Path, to: &Path) -> Result<()> {
    let executable = Path::new("solution").with_extension(EXE_EXTENSION);
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let name = entry.path().strip_prefix(from)?;
        if entry.file_type().is_file()
            && (name == executable || files::has_extension(name, "class"))
        {
            fs::create_dir_all(to.join(name).with_file_name(""))?;
            fs::copy(entry.path(), to.join(name))?;
        }
    }
    Ok(())
}

fn checksum(folder: &Path) -> Result<String> {
    let mut print = Fingerprint::default();
    print.add_tree(folder, &[], Fingerprint::add_content)?;
    Ok(print.finish())
}
