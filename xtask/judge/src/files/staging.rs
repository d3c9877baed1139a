//! Writes results whole or not at all: first into a hidden folder, and then by renaming.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::interrupt::PostponedInterrupt;
use super::written::{Ledger, Present, Written};

const PREFIX: &str = ".judge-staging-";

/// Files on their way into a folder, which need not exist yet. If this is dropped before
/// [`commit`](Self::commit), nothing has changed there.
pub struct Staging {
    target: PathBuf,
    /// The nearest folder that exists, and the way down from it to the target.
    anchor: PathBuf,
    way_down: PathBuf,
    /// Holds the new files as they will lie in the anchor.
    hidden: TempDir,
    /// The judge's own files in the target.
    pub earlier: Present,
    /// Keeps other commands out of the anchor.
    _lock: Option<File>,
    /// Dropped last, so that Ctrl-C takes effect only after the hidden folder is gone.
    interrupt: PostponedInterrupt,
}

impl Staging {
    pub fn new(target: &Path) -> Result<Self> {
        let absolute = path::absolute(Path::new(".").join(target))?;
        let anchor = absolute.ancestors().find(|folder| folder.exists()).unwrap_or(&absolute);
        let lock = lock(anchor);
        if lock.is_some() {
            // No other command can be writing here, so any hidden folder is of one that was killed.
            for left in super::list(anchor).iter().flatten().filter(|path| is_hidden_folder(path)) {
                // What cannot be removed now is tried again next time.
                _ = fs::remove_dir_all(left);
            }
        }
        let interrupt = PostponedInterrupt::start();
        let hidden =
            TempDir::with_prefix_in(PREFIX, anchor).with_context(|| cannot_write(target))?;
        Ok(Self {
            target: target.into(),
            anchor: anchor.into(),
            way_down: absolute.strip_prefix(anchor)?.into(),
            hidden,
            earlier: Present::default(),
            _lock: lock,
            interrupt,
        })
    }

    /// The same, where the files that are `written` may be replaced unless they have been edited.
    pub fn replacing(mut self, written: &Written) -> Result<Self> {
        self.earlier = written.present_in(&self.target)?;
        Ok(self)
    }

    /// Whether a file can be called `name` without replacing anyone's work. The file system decides
    /// whether two names are the same.
    pub fn is_free(&self, name: &str) -> bool {
        !self.earlier.is_in_the_way(&self.target, name) && !self.staged(name).exists()
    }

    /// Whether the target holds nothing, but for the hidden folders of this type.
    pub fn is_target_empty(&self) -> bool {
        let paths = super::list(&self.target).unwrap_or_default();
        paths.iter().all(|path| is_hidden_folder(path))
    }

    /// Fails after Ctrl-C, so that a long write can stop.
    pub fn require_no_interrupt(&self) -> Result<()> {
        ensure!(!self.interrupt.has_come(), "interrupted");
        Ok(())
    }

    /// Makes the file that will be `name` in the target, and lets `fill` write it.
    pub fn create(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut File) -> Result<()>,
    ) -> Result<()> {
        self.require_no_interrupt()?;
        let staged = self.staged(&name);
        let write = || {
            fs::create_dir_all(staged.with_file_name(""))?;
            fill(&mut File::create(&staged)?)
        };
        write().with_context(|| cannot_write(&self.target.join(&name)))
    }

    pub fn write(&self, name: impl AsRef<Path>, mut content: impl Read) -> Result<()> {
        self.create(name, |file| {
            io::copy(&mut content, file)?;
            Ok(())
        })
    }

    /// Where the file that will be `name` lies until it is committed.
    pub fn staged(&self, name: impl AsRef<Path>) -> PathBuf {
        self.hidden.path().join(&self.way_down).join(name)
    }

    /// Moves the files into place, over any of the same names.
    pub fn commit(self) -> Result<()> {
        self.moves()?.into_iter().try_for_each(|(from, to)| rename(&from, &to))
    }

    /// The same, and removes the earlier files that were not written again. The new list goes into
    /// the file `name`, with the rest of the `ledger`.
    ///
    /// While the files move, the list has both their old and their new hashes, beside what it said
    /// `before`. So a command that is killed then leaves nothing that looks edited, or up to date.
    pub fn commit_listed<About: Serialize>(
        self,
        name: &str,
        mut ledger: Ledger<About>,
        before: About,
    ) -> Result<()> {
        let top = self.staged("");
        fs::create_dir_all(&top)?;
        for step in WalkDir::new(&top) {
            let Some(file) = super::walked_file(step)? else { continue };
            ledger.files.add(&super::name_of(file.strip_prefix(&top)?), &super::hash(&file)?);
        }
        let mut meanwhile =
            Ledger { version: ledger.version, files: ledger.files.clone(), about: before };
        for (file, hash) in &self.earlier.unedited {
            meanwhile.files.add(file, hash);
        }
        self.write(name, &*serde_json::to_vec_pretty(&meanwhile)?)?;
        let last = self.hidden.path().join("ledger");

        let mut moves = self.moves()?;
        moves.sort_by_key(|(from, _)| *from != self.staged(name));
        for (from, to) in moves {
            rename(&from, &to)?;
        }
        for stale in self.earlier.unedited.keys() {
            if ledger.files.hashes_of(stale).is_empty() {
                self.remove(stale)?;
            }
        }
        fs_err::write(&last, serde_json::to_vec_pretty(&ledger)?)?;
        rename(&last, &self.target.join(name))
    }

    fn moves(&self) -> Result<Vec<(PathBuf, PathBuf)>> {
        let mut moves = Vec::new();
        plan_moves(self.hidden.path(), &self.anchor, &mut moves)?;
        self.require_no_interrupt()?;
        Ok(moves)
    }

    /// Removes a file from the target, with the folders that it empties.
    fn remove(&self, name: &str) -> Result<()> {
        let file = self.target.join(name);
        fs_err::remove_file(&file)?;
        for folder in file.ancestors().skip(1).take_while(|folder| *folder != self.target) {
            // This fails for a folder that still holds something.
            _ = fs::remove_dir(folder);
        }
        Ok(())
    }
}

/// Waits until no other command writes in `folder`, and keeps them out until this is dropped. Not
/// every system can lock a folder. Each file is whole all the same.
pub fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).with_context(|| cannot_write(to))
}

/// Errors name the file that the user asked for, and not its twin in the hidden folder.
fn cannot_write(file: &Path) -> String {
    format!("cannot write {}", file.display())
}

fn is_hidden_folder(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
}

/// A new folder moves as one, and the contents of any other move singly. Whatever is in the way
/// is found here, before anything has moved.
fn plan_moves(from: &Path, to: &Path, moves: &mut Vec<(PathBuf, PathBuf)>) -> Result<()> {
    for staged in super::list(from)? {
        let place = to.join(staged.strip_prefix(from)?);
        if staged.is_dir() && place.is_dir() {
            plan_moves(&staged, &place, moves)?;
            continue;
        }
        let is_in_the_way = place.exists() && staged.is_dir() != place.is_dir();
        ensure!(!is_in_the_way, "{}: something else has its name", cannot_write(&place));
        moves.push((staged, place));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_shows_until_all_is_there() {
        let home = TempDir::new().unwrap();
        let target = home.path().join("new/marks");
        let staged = || {
            let staging = Staging::new(&target).unwrap();
            staging.write("a.txt", &b"new"[..]).unwrap();
            staging.write("inputs/1.in", &b"1"[..]).unwrap();
            staging
        };
        drop(staged());
        assert_eq!(home.path().read_dir().unwrap().count(), 0);

        fs::create_dir_all(&target).unwrap();
        fs::write(target.join("a.txt"), "old").unwrap();
        fs::write(target.join("inputs"), "in the way").unwrap();
        assert!(staged().commit().is_err());
        assert_eq!(fs::read(target.join("a.txt")).unwrap(), b"old");

        fs::remove_file(target.join("inputs")).unwrap();
        staged().commit().unwrap();
        assert_eq!(fs::read(target.join("a.txt")).unwrap(), b"new");
        assert_eq!(target.read_dir().unwrap().count(), 2);
    }
}
