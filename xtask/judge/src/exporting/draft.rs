//! An export among the temporary files, and its way from there into a folder or a zip.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::files::{self, scratch::Scratch, staging::Staging, text};
use crate::problem::Case;

const EXECUTABLE: u32 = 0o755;
/// Tests are mostly digits, which a higher level hardly shrinks further.
const COMPRESSION_LEVEL: i64 = 2;

pub struct Draft {
    folder: PathBuf,
    /// The way down to the folder that a judge is given.
    pub root: String,
    /// Each file by its name, and whether it is a script.
    files: BTreeMap<String, bool>,
    /// For the path of each input, the index of the problem's case that it is.
    pub originals: HashMap<PathBuf, usize>,
    pub notes: Vec<String>,
}

/// Fails if `target` cannot be written, or if that would overwrite anything.
pub fn require_free(target: &Path) -> Result<()> {
    stage(target).map(drop)
}

impl Draft {
    pub fn new(scratch: &Scratch) -> Result<Self> {
        Ok(Self {
            folder: scratch.folder()?.keep(),
            root: String::new(),
            files: BTreeMap::new(),
            originals: HashMap::new(),
            notes: Vec::new(),
        })
    }

    pub fn tests_folder(&self) -> PathBuf {
        self.folder.join(&self.root)
    }

    /// A test that lies in several groups counts once.
    pub fn test_count(&self) -> usize {
        HashSet::<&usize>::from_iter(self.originals.values()).len()
    }

    fn add(&mut self, name: &str, is_script: bool) -> Result<PathBuf> {
        ensure!(
            self.files.insert(name.into(), is_script).is_none(),
            "two files would be called {name}"
        );
        let path = self.folder.join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(path)
    }

    pub fn write(&mut self, name: &str, text: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.add(name, false)?, text)?)
    }

    pub fn write_script(&mut self, name: &str, text: &str) -> Result<()> {
        // Git may have given the judge's own copy of a script other line ends.
        Ok(fs::write(self.add(name, true)?, text.replace('\r', ""))?)
    }

    /// Writes the case with this `index` as plain text. One with no answer gets an empty one.
    pub fn write_test(
        &mut self,
        index: usize,
        case: &Case,
        input: &str,
        answer: &str,
    ) -> Result<()> {
        let copy = self.add(input, false)?;
        files::copy(case.text_input(), &copy)?;
        self.originals.insert(copy, index);
        let text = case.answer.as_deref().map(text::read).transpose()?;
        self.write(answer, text::with_lf(text.unwrap_or_default()))
    }

    /// Writes a new zip, or into a new or empty folder. No file is ever held in memory.
    pub fn put_in_place(&self, target: &Path) -> Result<()> {
        let staging = stage(target)?;
        if is_zip(target) {
            let name = target.file_name().context("the zip has no name")?;
            staging.create(name, |file| self.write_zip(file, &staging))?;
            return staging.commit();
        }
        for (name, &_is_script) in &self.files {
            staging.write(name, fs::File::open(self.folder.join(name))?.into_file())?;
            #[cfg(unix)]
            if _is_script {
                let mode = std::os::unix::fs::PermissionsExt::from_mode(EXECUTABLE);
                fs::set_permissions(staging.staged(name), mode)?;
            }
        }
        staging.commit()
    }

    fn write_zip(&self, file: &mut std::fs::File, staging: &Staging) -> Result<()> {
        let mut zip = ZipWriter::new(io::BufWriter::new(file));
        for (name, &is_script) in &self.files {
            staging.require_no_interrupt()?;
            let mut options =
                SimpleFileOptions::default().compression_level(Some(COMPRESSION_LEVEL));
            if is_script {
                options = options.unix_permissions(EXECUTABLE);
            }
            zip.start_file(name, options)?;
            io::copy(
                &mut io::BufReader::with_capacity(
                    256 << 10,
                    fs::File::open(self.folder.join(name))?,
                ),
                &mut zip,
            )?;
        }
        zip.finish()?.into_inner().map_err(io::IntoInnerError::into_error)?;
        Ok(())
    }
}

fn is_zip(target: &Path) -> bool {
    files::has_extension(target, "zip") && !target.is_dir()
}

fn stage(target: &Path) -> Result<Staging> {
    let folder = if is_zip(target) { target.with_file_name("") } else { target.into() };
    let staging = Staging::new(&folder)?;
    ensure!(!target.is_file(), "{} exists already", target.display());
    ensure!(is_zip(target) || staging.is_target_empty(), "{} is not empty", target.display());
    Ok(staging)
}
