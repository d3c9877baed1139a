//! Some of the tests of a package, such as its `data/sample` or one input. They are judged by the
//! settings of the whole, since without its checker or its limits a verdict may be false.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Case, formats, settings_files};
use crate::files;

/// The real path of a folder of tests, or of one input.
#[derive(Clone, Debug, PartialEq)]
pub struct Part(PathBuf);

impl Part {
    pub fn new(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return files::resolved(path).map(Self);
        }
        // An input may be a link to a test of another group, and is still a test of its own.
        let folder = files::resolved(&Path::new(".").join(path).with_file_name(""))?;
        Ok(Self(folder.join(path.file_name().unwrap_or_default())))
    }

    pub fn holds(&self, case: &Case) -> bool {
        Self::new(&case.input).is_ok_and(|input| input.0.starts_with(&self.0))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn lies_in(&self, folder: &Path) -> bool {
        files::resolved(folder).is_ok_and(|folder| self.0.starts_with(folder))
    }

    /// The nearest folder above it that gives it settings: a package, or one with a settings file.
    pub fn whole(&self) -> Result<Option<PathBuf>> {
        for folder in self.0.ancestors().filter(|folder| folder.is_dir()) {
            let way_down = self.0.strip_prefix(folder)?;
            if !settings_files::has_settings_file(folder)?
                && !formats::has_tests_at(folder, way_down)
            {
                continue;
            }
            if folder == self.0 {
                return Ok(None);
            }
            let here = env::current_dir()?.canonicalize()?;
            let shown = folder.strip_prefix(here).unwrap_or(folder);
            return Ok(Some(if shown == "" { ".".into() } else { shown.into() }));
        }
        Ok(None)
    }
}
