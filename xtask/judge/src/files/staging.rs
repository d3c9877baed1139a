//! Writes results whole or not at all: first into a hidden folder, and then by renaming.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::interrupt::PostponedInterrupt;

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
            _lock: lock,
            interrupt,
        })
    }

    /// Whether the target holds nothing, but for the hidden folders of this type.
    pub fn is_target_empty(&self) -> bool {
        let paths = super::list(&self.target).unwrap_or_default();
        paths.iter().all(|path| is_hidden_folder(path))
    }

    /// Makes the file that will be `name` in the target, and lets `fill` write it.
    pub fn create(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut File) -> Result<()>,
    ) -> Result<()> {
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
        self.commit_and_remove([])
    }

    /// The same, and removes the `stale` files from the target, with the folders that they empty.
    pub fn commit_and_remove<'a>(self, stale: impl IntoIterator<Item = &'a String>) -> Result<()> {
        let mut moves = Vec::new();
        plan_moves(self.hidden.path(), &self.anchor, &mut moves)?;
        ensure!(!self.interrupt.has_come(), "interrupted");
        for (from, to) in moves {
            fs::rename(from, &to).with_context(|| cannot_write(&to))?;
        }
        for name in stale {
            let file = self.target.join(name);
            if file.is_file() {
                fs_err::remove_file(&file)?;
            }
            for folder in file.ancestors().skip(1).take_while(|folder| *folder != self.target) {
                // This fails for a folder that still holds something.
                _ = fs::remove_dir(folder);
            }
        }
        Ok(())
    }
}

/// Waits until no other command writes in `folder`, and keeps them out until this is dropped. Not
/// every system can lock a folder. Each file is whole all the same.
pub fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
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
