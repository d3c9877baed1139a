//! The list of the files that `make` has written in a folder. It touches no others.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::{self, text};

pub const NAME: &str = ".judge-made";
const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Ledger {
    version: u32,
    /// The hash of each file as it was written, by its path in the folder.
    #[serde(default)]
    files: BTreeMap<String, String>,
}

/// What has become of the files in a ledger. Those that are gone are in neither list.
#[derive(Default, PartialEq)]
pub struct Made {
    /// These two are sorted.
    pub untouched: Vec<String>,
    pub edited: Vec<String>,
}

impl Ledger {
    pub fn new() -> Self {
        Self { version: VERSION, files: BTreeMap::new() }
    }

    /// `file` holds what will be called `name`.
    pub fn add(&mut self, name: &str, file: &Path) -> Result<()> {
        self.files.insert(name.into(), hash(file)?);
        Ok(())
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }
}

impl Made {
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(NAME);
        let mut made = Self::default();
        if !path.exists() {
            return Ok(made);
        }
        let ledger: Ledger =
            serde_json::from_str(&text::read_string(&path)?).with_context(|| {
                format!("{} is damaged; delete it, with the tests that were made", path.display())
            })?;
        ensure!(ledger.version <= VERSION, "{} was written by a newer judge", path.display());
        for (name, written) in ledger.files {
            let file = folder.join(&name);
            if !stays_inside(&name) || file.symlink_metadata().is_err() {
                continue;
            }
            if file.is_file() && hash(&file)? == written {
                made.untouched.push(name);
            } else {
                made.edited.push(name);
            }
        }
        Ok(made)
    }

    pub fn may_replace(&self, name: &str) -> bool {
        self.untouched.binary_search_by(|own| own.as_str().cmp(name)).is_ok()
    }
}

/// Whether a relative path leads nowhere but down.
pub fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

fn hash(file: &Path) -> Result<String> {
    Ok(format!("{:032x}", files::hash(file)?))
}
