//! Unpacks a zip that may be broken, huge or careless with its names.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

const MOST_FILES: usize = 100_000;
const MOST_GB: u64 = 4;

/// Unpacks `file` into `folder`, and lists its files. A link is listed but not made, since it
/// could lead anywhere; so it counts as broken.
pub fn unpack(file: &Path, folder: &Path) -> Result<Vec<String>> {
    let mut zip = ZipArchive::new(BufReader::new(crate::suite::open(file)?))?;
    ensure!(zip.len() <= MOST_FILES, "it holds more than {MOST_FILES} files");
    let mut total = 0_u64;
    for index in 0..zip.len() {
        total = total.saturating_add(zip.by_index_raw(index)?.size());
        ensure!(total <= MOST_GB << 30, "it unpacks to more than {MOST_GB} GB");
    }

    let mut names = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        // Some Windows tools write `\` between folders.
        let name = entry.name()?.replace('\\', "/").trim_start_matches("./").to_string();
        let is_inside =
            Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(is_inside, "its file `{name}` would land outside the folder");
        if name.is_empty() || name.ends_with('/') {
            continue;
        }
        if !entry.is_symlink() {
            let size = entry.size();
            write(entry, size, &folder.join(&name)).with_context(|| format!("at `{name}`"))?;
        }
        names.push(name);
    }
    Ok(names)
}

fn write(entry: impl Read, size: u64, target: &Path) -> Result<()> {
    target.parent().map(fs::create_dir_all).transpose()?;
    let written = io::copy(&mut entry.take(size + 1), &mut File::create_new(target)?)?;
    ensure!(written == size, "it is not as large as the zip says");
    Ok(())
}
