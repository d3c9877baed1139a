//! The folder of results. It holds nothing stale, and no file is touched unless it is as `grade`
//! wrote it.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use walkdir::WalkDir;

use super::record::{self, Earlier, RECORD, Record};
use crate::class;
use crate::files::written::Ledger;
use crate::files::{self, from_here, quoted, staging::Staging};
use crate::pipeline::UsedRuns;

/// The most bytes that file systems allow in a name.
const LONGEST_NAME: usize = 255;
/// The cache of runs, with a folder for each problem.
const RUNS: &str = ".judge-runs";

pub struct Results<'a> {
    folder: &'a Path,
    staging: Staging,
    earlier: &'a Earlier,
}

impl<'a> Results<'a> {
    /// `earlier` is what this run found in the folder when it began.
    pub fn new(folder: &'a Path, earlier: &'a Earlier) -> Result<Self> {
        let staging = Staging::new(folder)?.replacing(&earlier.files)?;
        ensure!(
            record::state(folder) == earlier.state,
            "another run has written to {} since this one began, so this one writes nothing; run it again",
            folder.display()
        );
        Ok(Self { folder, staging, earlier })
    }

    /// Says which files of the last run stay as they are, and why.
    pub fn notes(&self) -> Vec<String> {
        let shown = |name: &str| quoted(&from_here(&self.folder.join(name)));
        let mut notes = Vec::new();
        if self.earlier.files.names().next().is_none() && !self.earlier.record.rows.is_empty() {
            notes.push(format!(
                "{} is missing or damaged, so nothing tells which files are yours; all are kept \
                 with their old marks, and the new ones get other names",
                shown(RECORD)
            ));
        }
        for name in &self.staging.earlier.edited {
            notes.push(format!(
                "{} has been edited, so it is kept; a new one gets another name",
                shown(name)
            ));
        }
        notes
    }

    /// Writes `STEM.EXTENSION` or, if that name is taken, `STEM (2).EXTENSION`. Gives the name.
    pub fn write(&self, stem: &str, extension: &str, content: impl Read) -> Result<String> {
        let (folder, stem) = files::split(stem);
        let extension = if extension.is_empty() { String::new() } else { format!(".{extension}") };
        let mut end = extension.clone();
        let mut copy = 1;
        loop {
            let kept = &stem[..stem.floor_char_boundary(LONGEST_NAME.saturating_sub(end.len()))];
            let name = files::storable(&format!("{folder}{kept}{end}"));
            if self.staging.is_free(&name) {
                self.staging.write(&name, content)?;
                return Ok(name);
            }
            copy += 1;
            end = format!(" ({copy}){extension}");
        }
    }

    pub fn commit(self, record: Record) -> Result<()> {
        let ledger = Ledger { version: record::VERSION, about: record, ..Ledger::default() };
        self.staging.commit_listed(RECORD, ledger, self.earlier.record.clone())
    }
}

/// Where the runs on a problem are kept.
pub fn runs_folder(out: &Path, problem: &str) -> PathBuf {
    out.join(RUNS).join(files::hash_of(problem.as_bytes()))
}

/// Keeps the runs that a marking has used, and no others.
pub fn save_runs(out: &Path, used: &[UsedRuns]) -> Result<()> {
    for folder in files::list(&out.join(RUNS)).unwrap_or_default() {
        if used.iter().all(|runs| runs.folder != folder) {
            fs::remove_dir_all(folder)?;
        }
    }
    used.iter().try_for_each(UsedRuns::save)
}

/// Fails if results in `out` would lie among a pupil's files, and so hide them.
pub fn require_apart(out: &Path, class: &Path) -> Result<()> {
    let Ok(class) = class.canonicalize() else { return Ok(()) };
    let resolved = files::resolved(out)?;
    let Ok(inside) = resolved.strip_prefix(&class) else { return Ok(()) };
    let top =
        inside.components().next().context("--out is the class's own folder; name another")?;
    let top = class.join(top);
    let results = Earlier::read(&resolved)?;
    let is_shown =
        |entry: &walkdir::DirEntry| !class::is_hidden(&entry.file_name().to_string_lossy());
    for entry in WalkDir::new(&top).into_iter().filter_entry(is_shown).flatten() {
        let among_results = entry.path().strip_prefix(&resolved).ok().map(files::name_of);
        let is_no_hand_in =
            among_results.filter(|_| !results.record.rows.is_empty()).is_some_and(|name| {
                !class::may_be_work(&name) || !results.files.hashes_of(&name).is_empty()
            });
        ensure!(
            entry.file_type().is_dir() || is_no_hand_in,
            "--out would write in the pupil's folder {}; name another",
            top.display()
        );
    }
    Ok(())
}
