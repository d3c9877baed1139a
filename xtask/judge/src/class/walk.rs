//! Lists a class's files, with the zips among them opened.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::RESULTS_FILES;
use super::names::{is_hidden, is_zip};
use crate::files::{self, scratch::Scratch, zip};

/// A zip in a zip in the class is still opened.
const MOST_NESTED_ZIPS: usize = 2;

pub struct Entry {
    /// Its path in the class. A folder's ends in `/`, and an opened zip is a folder.
    pub name: String,
    pub path: PathBuf,
    /// Why it was not opened, if it is a zip or a link.
    pub trouble: Option<String>,
}

pub struct Walk<'a> {
    pub scratch: &'a Scratch,
    /// Folders that may lie among the pupils', and are not theirs. Each path is canonical.
    pub passed_over: Vec<PathBuf>,
    pub entries: Vec<Entry>,
    pub notes: Vec<String>,
    /// A note on each zip whose names may be garbled.
    pub garbled: Vec<String>,
}

impl Walk<'_> {
    pub fn class(&mut self, class: &Path) -> Result<()> {
        let folder = if class.is_dir() {
            class.into()
        } else {
            self.unpack(class, &class.display().to_string())
                .with_context(|| format!("cannot unpack {} as a zip", class.display()))?
        };
        ensure!(!holds_results(&folder), "{} holds results, and no class", class.display());
        self.folder(&folder, "", 0)
    }

    fn unpack(&mut self, file: &Path, name: &str) -> Result<PathBuf> {
        let unpacked = zip::unpack(file, self.scratch)?;
        if unpacked.has_guessed_names {
            self.garbled.push(format!(
                "the names in {name} are in a code page of Windows, and may be garbled"
            ));
        }
        Ok(unpacked.folder)
    }

    /// Adds what is in `folder`, with `prefix` before each name. It lies in so many `zips`.
    fn folder(&mut self, folder: &Path, prefix: &str, zips: usize) -> Result<()> {
        let mut walk =
            WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        let mut links = files::LinksToFolders::default();
        while let Some(step) = walk.next() {
            links.count(&step)?;
            let (path, is_folder) = match step {
                Ok(entry) => (entry.path().to_path_buf(), entry.file_type().is_dir()),
                // A link that leads nowhere is kept, so that judging it says why.
                Err(error) => match error.path() {
                    Some(link) if link.is_symlink() && !is_the_machines(error.io_error()) => {
                        (link.into(), false)
                    }
                    _ => return Err(error).context("cannot read the class"),
                },
            };
            let name = format!("{prefix}{}", files::name_of(path.strip_prefix(folder)?));
            let real = if is_folder { path.canonicalize()? } else { PathBuf::new() };
            if is_hidden(files::split(&name).1) || self.passed_over.contains(&real) {
                if is_folder {
                    walk.skip_current_dir();
                }
            } else if is_folder && holds_results(&path) {
                self.pass_over_results(&name);
                walk.skip_current_dir();
            } else if is_folder {
                if !self.passed_over.iter().any(|inner| inner.starts_with(&real)) {
                    self.entries.push(Entry { name: name + "/", path, trouble: None });
                }
            } else if is_zip(&name) && path.is_file() {
                self.zip(name, path, zips)?;
            } else {
                self.entries.push(Entry { name, path, trouble: None });
            }
        }
        Ok(())
    }

    fn pass_over_results(&mut self, name: &str) {
        self.notes.push(format!("{name} holds results, so it is no hand-in"));
    }

    fn zip(&mut self, name: String, path: PathBuf, zips: usize) -> Result<()> {
        let mut trouble = "it lies in too many other zips".to_string();
        if zips < MOST_NESTED_ZIPS {
            match self.unpack(&path, &name) {
                Ok(folder) if holds_results(&folder) => {
                    self.pass_over_results(&name);
                    return Ok(());
                }
                Ok(folder) => {
                    let name = name + "/";
                    self.entries.push(Entry { name: name.clone(), path, trouble: None });
                    return self.folder(&folder, &name, zips + 1);
                }
                Err(error) if error.chain().any(|cause| is_the_machines(cause.downcast_ref())) => {
                    return Err(error.context(format!("cannot unpack {}", path.display())));
                }
                Err(error) => trouble = format!("{error:#}"),
            }
        }
        self.entries.push(Entry { name, path, trouble: Some(trouble) });
        Ok(())
    }
}

fn holds_results(folder: &Path) -> bool {
    RESULTS_FILES.iter().any(|name| folder.join(name).is_file())
}

/// Whether an error is the machine's trouble, which must cost no pupil a mark.
fn is_the_machines(error: Option<&io::Error>) -> bool {
    let kinds = [ErrorKind::StorageFull, ErrorKind::QuotaExceeded, ErrorKind::PermissionDenied];
    error.is_some_and(|error| kinds.contains(&error.kind()))
}
