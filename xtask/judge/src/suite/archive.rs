//! Reads a folder or a zip of tests, and accounts for every file in it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::listing::Listing;
use super::settings_file::SettingsFile;
use super::{Case, CaseKind, Suite, foreign, inspect, layout, package};
use crate::files::{self, scratch::Scratch, text};
use crate::settings::{Layer, Table};

/// What the name of an archive's own settings file ends in.
pub const SETTINGS_SUFFIX: &str = ".judge.toml";

/// Someone's tests. A zip is unpacked in `scratch`.
pub fn read(path: &Path, scratch: &Scratch) -> Result<Suite> {
    read_listed(&Listing::open(path, scratch)?, path, scratch)
}

/// The path of one input as a solution gets it, which is a copy if it was saved in another way.
pub fn as_plain_text(input: &Path, scratch: &Scratch) -> Result<PathBuf> {
    ensure!(input.exists() && !input.is_dir(), "there is no file {}", input.display());
    let mut suite = Suite::of(vec![Case { input: input.into(), ..Case::default() }]);
    inspect::clean_inputs(&mut suite, scratch)?;
    Ok(suite.cases[0].text_input().into())
}

/// The tests of a listing, with the settings of a folder or zip at `path`.
pub(super) fn read_listed(listing: &Listing, path: &Path, scratch: &Scratch) -> Result<Suite> {
    let settings = settings_beside(path)?;
    let settings_file = settings_path(path)?;
    if let Some(name) = listing
        .names()
        .iter()
        .find(|name| name.to_lowercase().contains("judge.toml") && !layout::is_clutter(name))
    {
        bail!(
            "{} is not read there; the settings of these tests belong in {}",
            listing.show(name),
            settings_file.display()
        );
    }
    let package = package::find(listing)?;
    let unread = foreign::unread_files(listing, package.is_some())?;
    if let (Some(file), None) = (unread.first(), &settings) {
        let tests = layout::pair(&listing.names()).tests;
        bail!(
            "{file} is not read, so the limits and points are unknown. Put them in {}, such as:\n\n{}",
            settings_file.display(),
            foreign::example(tests.first().map_or("1", |(input, _)| layout::case_name(input)))
        );
    }
    let mut suite = match package {
        Some(package) => package.read(scratch)?,
        None => package::kilonova::read(listing)?,
    };
    if let Some(layer) = settings {
        suite.notes.extend(
            unread
                .iter()
                .map(|file| format!("{file} is not read; {} stands in for it", layer.file)),
        );
        suite.possible_tools.clear();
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
        refuse_misnamed(&path)?;
        return Ok(None);
    }
    let file = SettingsFile { shown: path.display().to_string(), text: text::read_string(&path)? };
    let table: Table = file.toml()?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let problem = name.trim_end_matches(SETTINGS_SUFFIX);
    let settings = table.settings(problem, &path.with_file_name(""), |key| file.place_of(key))?;
    Ok(Some(file.gives(settings)))
}

/// A file such as `Sum.judge.toml` or `sum.judge.toml.txt` was meant to be the settings at `path`.
fn refuse_misnamed(path: &Path) -> Result<()> {
    let key = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.replace(".zip.", ".").replace(".txt", "").replace(".toml", "")
    };
    for other in files::list(&Path::new(".").join(path).with_file_name("")).unwrap_or_default() {
        if key(&other) == key(path) && other.is_file() {
            bail!("{} is not read under that name; call it {}", other.display(), path.display());
        }
    }
    Ok(())
}

/// Whether anything in a folder looks like an input.
pub fn has_tests(folder: &Path) -> Result<bool> {
    Ok(!layout::pair(&Listing::of_folder(folder)?.names()).tests.is_empty())
}

pub(super) fn has_settings_file(folder: &Path) -> Result<bool> {
    Ok(folder.parent().is_some() && settings_path(folder)?.is_file())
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
    let mut pairing = layout::pair(&listing.names());
    let cases = listing.cases(&pairing, kind_of);
    let unused = &mut pairing.unused;
    unused.retain(|&file| file != "mistakes.c");
    let mut suite = Suite::of(cases);
    inspect::find_blank_answers(&mut suite);
    inspect::note_unused(&mut suite, unused);
    Ok(suite)
}
