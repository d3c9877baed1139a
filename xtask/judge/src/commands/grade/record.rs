//! `.judge-results`, which says whose results a folder holds, and which files `grade` wrote there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::released;
use crate::files::{self, text};

pub const RECORD: &str = ".judge-results";
/// The file of kept verdicts.
pub const VERDICTS: &str = ".judge-verdicts";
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
    #[serde(skip)]
    pub condition: Condition,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Condition {
    #[default]
    Whole,
    /// The record is lost or damaged, and this is the copy among the verdicts.
    Copy,
    /// That copy is gone too. The files are known by their looks, and any of them may be edited.
    Guessed,
}

impl Record {
    pub fn new(class: &Path, pupils: BTreeSet<String>) -> Result<Self> {
        let class = Some(files::name_of(&files::resolved(class)?));
        Ok(Self { version: VERSION, class, pupils, ..Self::default() })
    }

    /// That of any version of the folder. It is empty if the folder holds no results.
    pub fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(RECORD);
        let text = if file.exists() { text::read(&file)? } else { Vec::new() };
        let mut record = if let Ok(names) = serde_json::from_slice(&text) {
            Self::of_released(folder, names)
        } else if let Some(record) =
            serde_json::from_slice(&text).ok().or_else(|| Self::copy(folder))
        {
            record
        } else {
            let condition = if released::is_of_version_2(folder) {
                Condition::Whole
            } else {
                Condition::Guessed
            };
            Self { condition, ..Self::of_released(folder, released::unlisted_files(folder)) }
        };
        ensure!(record.version <= VERSION, "{} is of a newer judge", file.display());
        record.files.retain(|name, _| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        });
        Ok(record)
    }

    fn copy(folder: &Path) -> Option<Self> {
        #[derive(Deserialize)]
        struct Verdicts {
            record: Record,
        }
        let verdicts: Verdicts =
            serde_json::from_slice(&text::read(&folder.join(VERDICTS)).ok()?).ok()?;
        Some(Self { condition: Condition::Copy, ..verdicts.record })
    }

    fn of_released(folder: &Path, names: BTreeSet<String>) -> Self {
        let pupils = released::sheet(folder, names.iter()).pupils;
        let files = names.into_iter().map(|name| (name, Vec::new())).collect();
        Self { pupils, files, ..Self::default() }
    }

    /// Whether the file `name` in `folder` is as `grade` wrote it.
    pub fn is_unedited(&self, folder: &Path, name: &str) -> bool {
        if self.condition == Condition::Guessed {
            return false;
        }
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
