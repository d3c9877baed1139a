//! `.judge-results`, which says whose results a folder holds, and which files `grade` wrote there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::released;
use crate::files::{self, text};

pub const RECORD: &str = ".judge-results";
const VERSION: u32 = 4;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Record {
    version: u32,
    /// The real path of the hand-ins. Versions 2 and 3 do not give it.
    pub class: Option<String>,
    pub pupils: BTreeSet<String>,
    /// For each file, the hashes that show it to be unedited. Versions 2 and 3 give none.
    pub files: BTreeMap<String, Vec<String>>,
    /// The time limits that were derived, in ms, by the name of the problem.
    #[serde(default)]
    pub derived_limits: BTreeMap<String, u64>,
}

impl Record {
    pub fn new(class: &Path, pupils: BTreeSet<String>) -> Result<Self> {
        let class = Some(files::name_of(&files::resolved(class)?));
        Ok(Self { version: VERSION, class, pupils, ..Self::default() })
    }

    /// That of any version of the folder. It is empty if the folder holds no results.
    pub fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(RECORD);
        if !file.exists() {
            return Ok(Self::of_released(folder, released::unlisted_files(folder)));
        }
        let text = text::read(&file)?;
        let mut record = match serde_json::from_slice(&text) {
            Ok(names) => Self::of_released(folder, names),
            Err(_) => serde_json::from_slice(&text)
                .with_context(|| format!("{} is damaged; delete it", file.display()))?,
        };
        ensure!(record.version <= VERSION, "{} is of a newer judge", file.display());
        record.files.retain(|name, _| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        });
        Ok(record)
    }

    fn of_released(folder: &Path, names: BTreeSet<String>) -> Self {
        let pupils = released::sheet(folder, &names).pupils;
        let files = names.into_iter().map(|name| (name, Vec::new())).collect();
        Self { pupils, files, ..Self::default() }
    }

    /// Whether the file `name` in `folder` is as `grade` wrote it.
    pub fn is_unedited(&self, folder: &Path, name: &str) -> bool {
        let Some(hashes) = self.files.get(name) else { return false };
        hashes.is_empty() || hash(&folder.join(name)).is_ok_and(|own| hashes.contains(&own))
    }

    /// A class may move, and its pupils may change, but not both at once.
    pub fn is_of_another_class(&self, new: &Self) -> bool {
        let in_common = self.pupils.intersection(&new.pupils).count();
        self.class != new.class && 2 * in_common < self.pupils.len()
    }
}

pub fn hash(file: &Path) -> Result<String> {
    Ok(format!("{:032x}", files::hash(file)?))
}
