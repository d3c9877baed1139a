//! Unpacks a zip that may be broken, huge or careless with its names.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::scratch::Scratch;

const MOST_FILES: usize = 100_000;
const MOST_GB: u128 = 4;
const LONGEST_LINK: u64 = 4096;

pub struct Unpacked {
    /// It lasts as long as the scratch folder.
    pub folder: PathBuf,
    /// Some names are in a code page. A zip does not say which, so they are read as code page 437.
    pub has_guessed_names: bool,
}

pub fn unpack(file: &Path, scratch: &Scratch) -> Result<Unpacked> {
    let folder = scratch.folder()?;
    let has_guessed_names = unpack_into(file, folder.path())?;
    Ok(Unpacked { folder: folder.keep(), has_guessed_names })
}

/// The names of its files, without unpacking any.
pub fn names(file: &Path) -> Result<Vec<String>> {
    let zip = ZipArchive::new(BufReader::new(File::open(file)?))?;
    Ok(zip.file_names().flatten().map(String::from).collect())
}

/// Returns true if any name is not UTF-8.
fn unpack_into(file: &Path, folder: &Path) -> Result<bool> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(file)?))?;
    ensure!(zip.len() <= MOST_FILES, "it holds more than {MOST_FILES} files");
    ensure!(!zip.has_duplicate_names(), "two of its files have the same name");
    // `decompressed_size` gives nothing for a streamed zip, as macOS and Moodle write them.
    let mut size = 0;
    for index in 0..zip.len() {
        size += u128::from(zip.by_index_raw(index)?.size());
    }
    ensure!(size <= MOST_GB << 30, "it unpacks to more than {MOST_GB} GB");

    let mut links = Vec::new();
    let mut has_guessed_names = false;
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        let name = entry.name()?.into_owned();
        has_guessed_names |= str::from_utf8(entry.name_raw()).is_err();
        let inside = if cfg!(windows) { Some(on_windows(&name)) } else { entry.enclosed_name() };
        let inside =
            inside.with_context(|| format!("its file `{name}` would land outside the folder"))?;
        let path = folder.join(inside);
        if entry.is_dir() || path == folder {
            fs::create_dir_all(path)?;
            continue;
        }
        fs::create_dir_all(path.with_file_name(""))?;
        if entry.is_symlink() {
            links.push((path, io::read_to_string(entry.take(LONGEST_LINK))?));
        } else {
            let size = entry.size();
            write(entry, size, &path).with_context(|| format!("at `{name}`"))?;
        }
    }
    make_links(&links, folder)?;
    Ok(has_guessed_names)
}

/// A part that Windows cannot store is renamed. That covers `..` and `C:`, so no path leads outside.
fn on_windows(name: &str) -> PathBuf {
    name.split(['/', '\\']).filter(|part| !["", "."].contains(part)).map(super::storable).collect()
}

fn write(entry: impl Read, size: u64, target: &Path) -> Result<()> {
    let written = io::copy(&mut entry.take(size + 1), &mut File::create_new(target)?)?;
    ensure!(written == size, "it is not as large as the zip says");
    Ok(())
}

/// Links are made after all the files and folders, so that nothing is written through one.
#[cfg(unix)]
fn make_links(links: &[(PathBuf, String)], folder: &Path) -> Result<()> {
    use std::os::unix::fs::symlink;

    for (link, target) in links {
        symlink(target, link)?;
    }
    let folder = folder.canonicalize()?;
    for (link, _) in links {
        if !link.canonicalize().is_ok_and(|target| target.starts_with(&folder)) {
            // A link to itself stays in the listing, and counts there as broken.
            fs::remove_file(link)?;
            symlink(link, link)?;
        }
    }
    Ok(())
}

#[cfg(not(unix))]
fn make_links(links: &[(PathBuf, String)], _folder: &Path) -> Result<()> {
    ensure!(links.is_empty(), "it holds links, which cannot be made on this system");
    Ok(())
}
