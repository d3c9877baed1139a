//! The folder of results. It holds nothing stale, and no file is touched that `grade` did not write.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::class;
use crate::files::{self, staging::Staging, text};
use crate::report::ranking::CSV_START;

/// Lists the files that the last run wrote, in JSON.
const RECORD: &str = ".judge-results";
/// The most bytes that file systems allow in a name.
const LONGEST_NAME: usize = 255;

pub struct Results {
    folder: PathBuf,
    staging: Staging,
    earlier: BTreeSet<String>,
    written: BTreeSet<String>,
}

impl Results {
    pub fn new(folder: &Path) -> Result<Self> {
        let staging = Staging::new(folder)?;
        Ok(Self {
            folder: folder.into(),
            staging,
            earlier: earlier_files(folder)?,
            written: BTreeSet::new(),
        })
    }

    /// Writes `STEM.EXTENSION` or, if that name is taken, `STEM (2).EXTENSION`. Gives the name.
    pub fn write(&mut self, stem: &str, extension: &str, content: impl Read) -> Result<String> {
        let (folder, stem) = files::split(stem);
        let mut name = String::new();
        for copy in 1.. {
            let end =
                if copy == 1 { format!(".{extension}") } else { format!(" ({copy}).{extension}") };
            name = format!(
                "{folder}{}{end}",
                &stem[..stem.floor_char_boundary(LONGEST_NAME - end.len())]
            );
            let is_foreign =
                self.folder.join(&name).symlink_metadata().is_ok() && !self.earlier.contains(&name);
            if !is_foreign && !self.staging.has(&name) {
                break;
            }
        }
        self.staging.write(&name, content)?;
        self.written.insert(name.clone());
        Ok(name)
    }

    pub fn commit(self) -> Result<()> {
        self.staging.write(RECORD, &*serde_json::to_vec_pretty(&self.written)?)?;
        self.staging.commit_and_remove(self.earlier.difference(&self.written))
    }
}

fn earlier_files(folder: &Path) -> Result<BTreeSet<String>> {
    let record = folder.join(RECORD);
    if !record.exists() {
        return unrecorded_files(folder);
    }
    let mut names: BTreeSet<String> = serde_json::from_slice(&text::read(&record)?)
        .with_context(|| format!("{} is damaged; delete it", record.display()))?;
    names.retain(|name| {
        Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
    });
    Ok(names)
}

/// Version 2 of the folder has no record. Its sheet and pages are known by their first lines, and
/// its inputs by the pages that name them.
fn unrecorded_files(folder: &Path) -> Result<BTreeSet<String>> {
    let read = |name: &str| text::read_string(&folder.join(name)).unwrap_or_default();
    let mut found = BTreeSet::new();
    if !read("ranking.csv").starts_with(CSV_START) {
        return Ok(found);
    }
    found.insert("ranking.csv".into());
    let names = names_in(folder);
    let mut pages = String::new();
    for name in &names {
        let Some(pupil) = name.strip_suffix(".txt") else { continue };
        let page = read(name);
        let title = page.lines().next().unwrap_or_default();
        let total =
            title.strip_prefix(&format!("{pupil}: ")).and_then(|rest| rest.strip_suffix(" points"));
        if total.is_some_and(|total| total.parse::<f64>().is_ok()) {
            found.insert(name.clone());
            pages += &page;
        }
    }
    for name in names.iter().filter(|name| name.starts_with("inputs/")) {
        let stem = name.strip_suffix(".in").or(name.strip_suffix(".out"));
        if stem.is_some_and(|stem| pages.contains(&format!("{stem}.in"))) {
            found.insert(name.clone());
        }
    }
    Ok(found)
}

/// The files in `folder` at any depth, but for hidden ones.
fn names_in(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in
        WalkDir::new(folder).into_iter().flatten().filter(|entry| !entry.file_type().is_dir())
    {
        let name = files::name_of(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
        if !name.split('/').any(class::is_hidden) {
            names.push(name);
        }
    }
    names
}

/// Fails if results in `out` would lie among a pupil's files, and so hide them.
pub fn require_apart(out: &Path, class: &Path) -> Result<()> {
    let Ok(class) = class.canonicalize() else { return Ok(()) };
    let resolved = files::resolved(out)?;
    let Ok(inside) = resolved.strip_prefix(&class) else { return Ok(()) };
    let top =
        inside.components().next().context("--out is the class's own folder; name another")?;
    let top = class.join(top);
    let names = names_in(&top);
    let is_of_results = !earlier_files(&resolved)?.is_empty();
    let is_pupils = |name: &String| {
        !is_of_results || !top.join(name).starts_with(&resolved) || class::may_be_work(name)
    };
    let earlier = earlier_files(&top)?;
    ensure!(
        !names.iter().filter(|name| !earlier.contains(*name)).any(is_pupils),
        "--out would write in the pupil's folder {}; name another",
        top.display()
    );
    Ok(())
}
