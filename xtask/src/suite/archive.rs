//! Reads a folder or a zip of tests, and accounts for every file in it.

use std::path::Path;

use anyhow::Result;

use super::listing::Listing;
use super::{Kind, Suite, inspect, kilonova};
use crate::files::{self, scratch::Scratch};

const OTHER_JUDGES_FILES: [&str; 3] = ["problem.xml", "task.yaml", "problem.yaml"];

/// Someone's tests. A zip is unpacked in `scratch`.
pub fn read(path: &Path, scratch: &Scratch) -> Result<Suite> {
    let listing = Listing::open(path, scratch)?;
    let mut suite = kilonova::read(&listing)?;
    for name in listing.names() {
        if OTHER_JUDGES_FILES.contains(&files::split(name).1) {
            suite.notes.push(format!("{name} is not read: its limits and points are left out"));
        }
    }
    suite.header_folders.extend(listing.folders_with("testlib.h")?);
    inspect::note_blank_answers(&mut suite);
    inspect::note_repeats(&mut suite)?;
    Ok(suite)
}

/// The cases in a problem's fixtures, each of the kind that its folder names.
pub fn fixtures(folder: &Path) -> Result<Suite> {
    if !folder.exists() {
        return Ok(Suite::default());
    }
    let listing = Listing::of_folder(folder)?;
    let kind_of = |input: &str| match input.split_once('/') {
        Some(("untidy", _)) => Kind::Untidy,
        Some(("refused", _)) => Kind::Refused,
        _ => Kind::Legal,
    };
    let (cases, mut unused) = listing.cases(&listing.names(), kind_of);
    unused.retain(|&file| file != "mistakes.c");
    let mut suite = Suite::of(cases);
    inspect::note_blank_answers(&mut suite);
    inspect::note_unused(&mut suite, &unused);
    Ok(suite)
}
