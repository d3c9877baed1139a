//! Paths, names and whole files.

pub mod fingerprint;
pub mod interrupt;
pub mod scratch;
pub mod shown;
pub mod staging;
pub mod text;
mod windows_names;
pub mod written;
pub mod zip;

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err::{self as fs, File};
use walkdir::DirEntry;
use xxhash_rust::xxh3::Xxh3Default;

pub use self::shown::{escaped, from_here, quoted};
pub use self::windows_names::storable;

/// Unlike `fs::copy`, this makes no read-only copy of a read-only test.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    // Between two files of `std`, the kernel does the copying.
    let mut original = File::open(from)?.into_file();
    let mut copy = File::create(to)?.into_file();
    io::copy(&mut original, &mut copy)
        .with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))?;
    Ok(())
}

/// The paths in a folder, in order.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

/// The file that a step of a walk found, or none for a folder. A link that cannot be followed
/// counts as a file, so that whoever needs it can say what is wrong.
pub fn walked_file(step: walkdir::Result<DirEntry>) -> Result<Option<PathBuf>> {
    match step {
        Ok(entry) if entry.file_type().is_dir() => Ok(None),
        Ok(entry) => Ok(Some(entry.into_path())),
        Err(error) => match error.path() {
            Some(path) if path.is_symlink() => Ok(Some(path.into())),
            _ => Err(error.into()),
        },
    }
}

/// Ends a walk through folders that link to each other, in which the paths have no end.
#[derive(Default)]
pub struct LinksToFolders(usize);

impl LinksToFolders {
    pub fn count(&mut self, step: &walkdir::Result<DirEntry>) -> Result<()> {
        const MOST_LOOPS: usize = 300;
        const MOST_LINKS: usize = 10_000;
        self.0 += match step {
            Ok(entry) => usize::from(entry.path_is_symlink() && entry.file_type().is_dir()),
            Err(error) => error.loop_ancestor().map_or(0, |_| MOST_LINKS / MOST_LOOPS),
        };
        ensure!(
            self.0 <= MOST_LINKS,
            "too many links lead to folders, or from one to another; remove those links"
        );
        Ok(())
    }
}

/// A relative path as text, with `/` between its parts. A byte that is not UTF-8 is spelt `%BA`,
/// so that different names stay different.
pub fn name_of(relative: &Path) -> String {
    let mut name = String::new();
    for chunk in relative.as_os_str().as_encoded_bytes().utf8_chunks() {
        name += chunk.valid();
        for byte in chunk.invalid() {
            name += &format!("%{byte:02X}");
        }
    }
    name.replace('\\', "/")
}

/// A name's folder, with its last `/`, and the rest.
pub fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('/').map_or(0, |slash| slash + 1))
}

pub fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn have_same_bytes(a: &Path, b: &Path) -> Result<bool> {
    let mut a = BufReader::new(File::open(a)?);
    let mut b = BufReader::new(File::open(b)?);
    loop {
        let left = a.fill_buf()?;
        let right = b.fill_buf()?;
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(length);
        b.consume(length);
    }
}

/// The first few of `names`, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let first: Vec<&str> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    if names.len() > SHOWN {
        format!("{} and {} more", first.join(", "), names.len() - SHOWN)
    } else {
        first.join(", ")
    }
}

/// Such as `2 unused files: a, b`.
pub fn counted(names: &[impl AsRef<str>], noun: &str) -> String {
    format!("{}: {}", number_of(names.len(), noun), some_of(names))
}

/// Such as `1 pupil` or `2 pupils`.
pub fn number_of(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// The real path of a file that need not exist yet.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    let existing = absolute.ancestors().find(|folder| folder.exists()).unwrap_or(&absolute);
    Ok(existing.canonicalize()?.join(absolute.strip_prefix(existing)?))
}

/// The `path`, or if that is not there, one that differs from it only in the letter case of its name.
pub fn in_any_case(path: PathBuf) -> PathBuf {
    if path.exists() {
        return path;
    }
    let key = |path: &Path| path.file_name().map(|name| name.to_string_lossy().to_lowercase());
    let others = list(&Path::new(".").join(&path).with_file_name("")).unwrap_or_default();
    let found =
        others.iter().find(|other| key(other) == key(&path)).and_then(|other| other.file_name());
    found.map_or(path.clone(), |name| path.with_file_name(name))
}

/// Whether both paths lead to one file or folder that exists.
pub fn is_same(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or(false)
}

/// Files with the same hash have the same bytes, unless someone made them collide on purpose.
/// Hashes are stored in folders of results, so the function must never change.
pub fn hash(file: &Path) -> Result<String> {
    let mut input = BufReader::with_capacity(64 << 10, File::open(file)?);
    let mut hasher = Xxh3Default::new();
    while !input.fill_buf()?.is_empty() {
        hasher.update(input.buffer());
        input.consume(input.buffer().len());
    }
    Ok(format!("{:032x}", hasher.digest128()))
}

/// The same for bytes in memory.
pub fn hash_of(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}
