//! A hash of all that something was made from, to tell whether it must be made again.

use std::fmt::Debug;
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3Default;

#[derive(Default)]
pub struct Fingerprint(Xxh3Default);

impl Fingerprint {
    pub fn add(&mut self, value: impl Debug) {
        self.0.update(format!("{value:?}\n").as_bytes());
    }

    /// Adds a file's bytes, or the fact that it has none that can be read.
    pub fn add_content(&mut self, file: &Path) {
        self.add(if file.is_file() { super::hash(file).ok() } else { None });
    }

    /// Adds a file's real path, size and time of change, which is quicker than its bytes.
    pub fn add_stamp(&mut self, file: &Path) {
        let stamp = file.metadata().ok().map(|data| (data.len(), data.modified().ok()));
        self.add((file.canonicalize().ok(), stamp));
    }

    /// Adds the name of a file, or of all in a folder but those that are `left_out`, and whatever
    /// `add_file` takes from each.
    pub fn add_tree(
        &mut self,
        top: &Path,
        left_out: &[&Path],
        add_file: fn(&mut Self, &Path),
    ) -> Result<()> {
        let left_out = Vec::from_iter(left_out.iter().flat_map(|path| path.canonicalize()));
        let is_wanted = |entry: &walkdir::DirEntry| {
            let is_left_out =
                || entry.path().canonicalize().is_ok_and(|real| left_out.contains(&real));
            entry.depth() == 0 || entry.file_name() != ".git" && !is_left_out()
        };
        let walk = WalkDir::new(top).follow_links(true).sort_by_file_name();
        for step in walk.into_iter().filter_entry(is_wanted) {
            if let Some(file) = super::walked_file(step)? {
                self.add(file.strip_prefix(top)?);
                add_file(self, &file);
            }
        }
        Ok(())
    }

    pub fn finish(self) -> String {
        format!("{:032x}", self.0.digest128())
    }
}
