//! Reads a folder of results that records less than today's: one of version 2 or 3, or a damaged one.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use walkdir::WalkDir;

use super::record::{RECORD, VERDICTS};
use crate::class;
use crate::files::{self, text};
use crate::marking::ranking::CSV_START;

/// What a folder's `ranking.csv` lists.
#[derive(Default)]
pub struct Sheet {
    pub pupils: BTreeSet<String>,
    pub problems: Vec<String>,
    /// By the pupil's name and the problem's folded one.
    pub points: HashMap<(String, String), f64>,
}

/// `files` are those that `grade` wrote. A sheet that cannot be read lists nothing.
pub fn sheet<'a>(folder: &Path, mut files: impl Iterator<Item = &'a String>) -> Sheet {
    const FIRST_PROBLEM: usize = 2;
    let name = files.find(|name| name.starts_with("ranking") && name.ends_with(".csv"));
    let text = name.and_then(|name| text::read(&folder.join(name)).ok()).unwrap_or_default();
    // A spreadsheet may have saved it with semicolons.
    let delimiter = if text.starts_with(b"rank;") { b';' } else { b',' };
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(&text[..]);
    // An apostrophe stands before a name that would be a formula.
    let plain = |name: &str| name.strip_prefix('\'').unwrap_or(name).to_string();

    let mut sheet = Sheet::default();
    sheet.problems.extend(reader.headers().into_iter().flatten().skip(FIRST_PROBLEM).map(plain));
    sheet.problems.truncate(sheet.problems.iter().rposition(|name| name == "total").unwrap_or(0));
    for row in reader.into_records().flatten() {
        let Some(pupil) = row.get(1).map(plain) else { continue };
        for (problem, points) in sheet.problems.iter().zip(row.iter().skip(FIRST_PROBLEM)) {
            if let Ok(points) = points.replace(',', ".").parse() {
                sheet.points.insert((pupil.clone(), class::fold(problem)), points);
            }
        }
        sheet.pupils.insert(pupil);
    }
    sheet
}

/// Whether the folder has none of the files that only later versions write.
pub fn is_of_version_2(folder: &Path) -> bool {
    let later = [RECORD, VERDICTS, "report.html", "ranking.xlsx"];
    !later.iter().any(|name| folder.join(name).exists())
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
