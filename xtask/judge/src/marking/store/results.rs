//! The folder of results. It holds nothing stale, and no file is touched unless it is as `grade`
//! wrote it.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::kept::{self, Kept};
use super::migration::names_in;
use super::record::{self, Condition, RECORD, Record, VERDICTS};
use crate::class;
use crate::files::shown::quoted;
use crate::files::{self, from_here, staging::Staging};
use crate::marking::marks::Marks;

/// The most bytes that file systems allow in a name.
const LONGEST_NAME: usize = 255;

pub struct Results {
    folder: PathBuf,
    staging: Staging,
    /// The files of the last run that may be replaced, and those that the teacher has edited.
    replaceable: BTreeSet<String>,
    edited: Vec<String>,
    earlier_condition: Condition,
    record: Record,
}

impl Results {
    /// `record` is that of the class being marked, and has no files yet. `kept` is what this run
    /// found in the folder when it began.
    pub fn new(folder: &Path, record: Record, kept: &Kept) -> Result<Self> {
        let staging = Staging::new(folder)?;
        ensure!(
            record::state(folder) == kept.state,
            "another run has written to {} since this one began, so this one writes nothing; run it again",
            folder.display()
        );
        let earlier = &kept.record;
        let is_present = |name: &&String| *name != VERDICTS && folder.join(name).exists();
        let present = earlier.files.keys().filter(is_present).cloned();
        let (replaceable, edited): (BTreeSet<_>, _) =
            present.partition(|name| earlier.is_unedited(folder, name));
        let edited = Vec::from_iter(edited);
        let earlier_condition = earlier.condition;
        Ok(Self { folder: folder.into(), staging, replaceable, edited, earlier_condition, record })
    }

    /// Says which files of the last run stay as they are, and why.
    pub fn notes(&self) -> Vec<String> {
        let shown = |name: &str| quoted(&from_here(&self.folder.join(name)));
        if self.earlier_condition == Condition::Guessed && !self.edited.is_empty() {
            return vec![format!(
                "{} is lost or damaged, so nothing tells which files you have edited; all are kept \
                 with their old marks, and the new ones get other names",
                shown(RECORD)
            )];
        }
        let mut notes = Vec::new();
        for name in &self.edited {
            let file = shown(name);
            notes.push(format!(
                "{file} has been edited, so it is kept; a new one gets another name"
            ));
        }
        notes
    }

    /// Writes `STEM.EXTENSION` or, if that name is taken, `STEM (2).EXTENSION`. Gives the name.
    pub fn write(&mut self, stem: &str, extension: &str, content: impl Read) -> Result<String> {
        let name = self.free_name(stem, extension);
        self.staging.write(&name, content)?;
        self.record.files.insert(name.clone(), vec![record::hash(&self.staging.staged(&name))?]);
        Ok(name)
    }

    fn free_name(&self, stem: &str, extension: &str) -> String {
        let (folder, stem) = files::split(stem);
        let extension = if extension.is_empty() { String::new() } else { format!(".{extension}") };
        let mut end = extension.clone();
        let mut copy = 1;
        loop {
            let kept = &stem[..stem.floor_char_boundary(LONGEST_NAME.saturating_sub(end.len()))];
            let name = files::storable(&format!("{folder}{kept}{end}"));
            let exists = self.folder.join(&name).symlink_metadata().is_ok();
            let is_foreign = exists && !self.replaceable.contains(&name);
            // The file system decides whether two names are the same.
            if !is_foreign && !self.staging.staged(&name).exists() {
                return name;
            }
            copy += 1;
            end = format!(" ({copy}){extension}");
        }
    }

    pub fn commit(mut self, marks: &Marks) -> Result<()> {
        self.staging.write(VERDICTS, &*kept::to_bytes(&self.record, marks)?)?;
        let hash = record::hash(&self.staging.staged(VERDICTS))?;
        self.record.files.insert(VERDICTS.into(), vec![hash]);
        let is_stale = |name: &&String| !self.record.files.contains_key(*name);
        let stale = Vec::from_iter(self.replaceable.iter().filter(is_stale).cloned());
        // The record is moved into place first. If the run is killed right after that, the old
        // files must not look edited to the next.
        for name in &self.replaceable {
            let old = record::hash(&self.folder.join(name))?;
            let hashes = self.record.files.entry(name.clone()).or_default();
            if !hashes.contains(&old) {
                hashes.push(old);
            }
        }
        self.staging.write(RECORD, &*serde_json::to_vec_pretty(&self.record)?)?;
        self.staging.commit_and_remove(&stale)
    }
}

/// Fails if results in `out` would lie among a pupil's files, and so hide them.
pub fn require_apart(out: &Path, class: &Path) -> Result<()> {
    let Ok(class) = class.canonicalize() else { return Ok(()) };
    let resolved = files::resolved(out)?;
    let Ok(inside) = resolved.strip_prefix(&class) else { return Ok(()) };
    let top =
        inside.components().next().context("--out is the class's own folder; name another")?;
    let top = class.join(top);
    let is_of_results = !Record::read(&resolved)?.files.is_empty();
    let is_pupils = |name: &String| {
        !is_of_results || !top.join(name).starts_with(&resolved) || class::may_be_work(name)
    };
    let earlier = Record::read(&top)?.files;
    ensure!(
        !names_in(&top).iter().filter(|name| !earlier.contains_key(*name)).any(is_pupils),
        "--out would write in the pupil's folder {}; name another",
        top.display()
    );
    Ok(())
}
