//! `--pupil`, which says where the pupil's name stands in a path.

use std::ops::Range;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use regex_lite::{Regex, escape};

use super::names::bare_name;
use super::rows::{File, PupilFile, Rows};
use crate::files::split;

/// Such as `*/{pupil}`. It starts at the class's top.
#[derive(Clone)]
pub struct PupilPattern(Regex);

impl FromStr for PupilPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(
            text.matches("{pupil}").count() == 1,
            "it must have `{{pupil}}` once, as in '*/{{pupil}}'"
        );
        let pattern = escape(text.replace('\\', "/").trim_matches('/'));
        let pattern = pattern.replace(r"\*", "[^/]*").replace(r"\{pupil\}", "([^/]+?)");
        Ok(Self(Regex::new(&format!(r"^{pattern}(?:(?i:\.zip)?/|$)"))?))
    }
}

impl PupilPattern {
    /// Where the pupil's name stands.
    pub(super) fn place(&self, path: &str) -> Option<Range<usize>> {
        // A file's extension is no part of a name.
        let without_extension = &path[..split(path).0.len() + bare_name(path).len()];
        let pupil = self.0.captures(without_extension).or_else(|| self.0.captures(path))?.get(1)?;
        Some(pupil.range())
    }

    /// Whose each file is, where there is no class list.
    pub(super) fn rows(&self, files: &[File]) -> Rows {
        let mut rows = Rows::default();
        for &file in files {
            let path = file.path;
            let Some(place) = self.place(path) else {
                rows.add_stray(file);
                continue;
            };
            let (above, before) = split(&path[..place.start]);
            let after = &path[place.end..];
            if !after.contains('/') && !file.may_be_work() {
                rows.add_stray(file);
                continue;
            }
            let work = PupilFile::new(file, above, &format!("{before} {after}"));
            rows.add(&path[place], file, work);
        }
        rows
    }
}
