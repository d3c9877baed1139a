//! Reads a folder or a zip of tests, and accounts for every file in it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::listing::Listing;
use super::settings_file::SettingsFile;
use super::{CaseKind, Suite, inspect, layout, package};
use crate::files::{self, scratch::Scratch, text};
use crate::settings::{Layer, Table};

/// What the name of an archive's own settings file ends in.
pub const SETTINGS_SUFFIX: &str = ".judge.toml";

/// Someone's tests. A zip is unpacked in `scratch`.
pub fn read(path: &Path, scratch: &Scratch) -> Result<Suite> {
    let listing = Listing::open(path, scratch)?;
    let mut suite = package::read(&listing)?;
    if let Some(layer) = settings_beside(path)? {
        suite.layers.insert(0, layer);
    }
    suite.header_folders.extend(listing.folders_with("testlib.h")?);
    inspect::find_blank_answers(&mut suite);
    inspect::note_repeats(&mut suite)?;
    inspect::clean_inputs(&mut suite, scratch)?;
    Ok(suite)
}

/// What `NAME.judge.toml` gives, if it lies beside the folder or zip `NAME`.
pub fn settings_beside(archive: &Path) -> Result<Option<Layer>> {
    let path = settings_path(archive)?;
    if !path.exists() {
        return Ok(None);
    }
    let file = SettingsFile { shown: path.display().to_string(), text: text::read_string(&path)? };
    let table: Table = file.toml()?;
    let settings = table.settings(&path.with_file_name(""), |key| file.place_of(key))?;
    Ok(Some(file.gives(settings)))
}

/// Whether anything in a folder looks like an input.
pub fn has_tests(folder: &Path) -> Result<bool> {
    Ok(!layout::pair(&Listing::of_folder(folder)?.names()).tests.is_empty())
}

fn settings_path(archive: &Path) -> Result<PathBuf> {
    // `.` and `..` have no name until they are resolved.
    let has_name = archive.file_name().is_some();
    let archive = if has_name { archive.into() } else { archive.canonicalize()? };
    let is_zip = archive.is_file() && files::has_extension(&archive, "zip");
    let name = if is_zip { archive.file_stem() } else { archive.file_name() };
    let mut name = name.unwrap_or_default().to_os_string();
    name.push(SETTINGS_SUFFIX);
    Ok(archive.with_file_name(name))
}

/// The cases in a problem's fixtures, each of the kind that its folder names.
pub fn fixtures(folder: &Path) -> Result<Suite> {
    if !folder.exists() {
        return Ok(Suite::default());
    }
    let listing = Listing::of_folder(folder)?;
    let kind_of = |input: &str| match input.split_once('/') {
        Some(("untidy", _)) => CaseKind::Untidy,
        Some(("refused", _)) => CaseKind::Refused,
        _ => CaseKind::Legal,
    };
    let (cases, mut unused) = listing.cases(&listing.names(), kind_of);
    unused.retain(|&file| file != "mistakes.c");
    let mut suite = Suite::of(cases);
    inspect::find_blank_answers(&mut suite);
    inspect::note_unused(&mut suite, &unused);
    Ok(suite)
}
