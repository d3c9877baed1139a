//! Reads the folders of results of versions 2 and 3, which record less than today's.

use std::collections::BTreeSet;
use std::path::Path;

use walkdir::WalkDir;

use crate::class;
use crate::files::{self, text};
use crate::report::ranking::CSV_START;

/// What a released folder's `ranking.csv` lists.
#[derive(Default)]
pub struct Sheet {
    pub pupils: BTreeSet<String>,
}

/// `files` are those that the release wrote. A sheet that cannot be read lists nothing.
pub fn sheet(folder: &Path, files: &BTreeSet<String>) -> Sheet {
    let name = files.iter().find(|name| name.starts_with("ranking") && name.ends_with(".csv"));
    let text = name.and_then(|name| text::read(&folder.join(name)).ok()).unwrap_or_default();
    let mut sheet = Sheet::default();
    for row in csv::Reader::from_reader(&text[..]).into_records().flatten() {
        // An apostrophe stands before a name that would be a formula.
        sheet.pupils.extend(row.get(1).map(|name| name.trim_start_matches('\'').to_string()));
    }
    sheet
}

/// Version 2 of the folder has no list of its files. Its sheet and pages are known by their first
/// lines, and its inputs by the pages that name them.
pub fn unlisted_files(folder: &Path) -> BTreeSet<String> {
    let read = |name: &str| text::read_string(&folder.join(name)).unwrap_or_default();
    let mut found = BTreeSet::new();
    if !read("ranking.csv").starts_with(CSV_START) {
        return found;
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
    found
}

/// The files in `folder` at any depth, but for hidden ones.
pub fn names_in(folder: &Path) -> Vec<String> {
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
