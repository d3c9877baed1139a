//! Finds and reads `NAME.judge.toml` and `judge.toml`, and refuses one that would be overlooked.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::settings::{DEFAULTS, Keys, Layer, SUFFIX, Settings};

/// Where the settings of a folder or zip lie, if it has any.
pub fn settings_path(archive: &Path) -> Result<PathBuf> {
    // `.` and `..` have no name until they are resolved.
    let has_name = archive.file_name().is_some();
    let archive = if has_name { archive.into() } else { archive.canonicalize()? };
    let is_zip = archive.is_file() && files::has_extension(&archive, "zip");
    let name = if is_zip { archive.file_stem() } else { archive.file_name() };
    let mut name = name.unwrap_or_default().to_os_string();
    name.push(SUFFIX);
    Ok(archive.with_file_name(name))
}

/// Where the settings lie that are named after a solution.
pub fn of_solution(solution: &Path) -> PathBuf {
    let path = solution.with_extension(&SUFFIX[1..]);
    // Beside a folder of its exact name, a file in another letter case is another problem's.
    if solution.with_extension("").is_dir() { path } else { files::in_any_case(path) }
}

/// The settings files beside a solution that may be meant for it.
pub fn beside(solution: &Path) -> Vec<PathBuf> {
    let files = [of_solution(solution), solution.with_file_name(DEFAULTS)];
    files.into_iter().filter(|file| file.is_file()).collect()
}

pub fn has_settings_file(folder: &Path) -> Result<bool> {
    Ok(folder.parent().is_some() && settings_path(folder)?.is_file())
}

/// What the `NAME.judge.toml` at `path` gives, if it is there.
pub fn own_settings(path: &Path) -> Result<Option<Layer>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let problem = name.trim_end_matches(SUFFIX);
    read(path, |keys| Settings::read(keys, problem, &path.with_file_name("")))
}

/// What the `judge.toml` gives that lies where a problem's `own` settings would.
pub fn defaults(own: &Path) -> Result<Option<Layer>> {
    let path = own.with_file_name(DEFAULTS);
    read(&path, |keys| Settings::read_defaults(keys, &path.with_file_name("")))
}

fn read(path: &Path, settings: impl FnOnce(Keys) -> Result<Settings>) -> Result<Option<Layer>> {
    let Some(keys) = Keys::of_file_if_there(path)? else { return Ok(None) };
    Ok(Some(Layer {
        file: path.display().to_string(),
        settings: settings(keys)?,
        has_points: false,
    }))
}
