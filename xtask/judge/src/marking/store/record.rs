//! `.judge-results`, which says whose results a folder holds, and which files `grade` wrote there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::migration;
use crate::class::RESULTS_FILES;
use crate::files::{self, text};

pub const RECORD: &str = RESULTS_FILES[0];
/// The file of kept verdicts.
pub const VERDICTS: &str = RESULTS_FILES[1];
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
    /// For each of those, the fingerprint of the tests and solutions that it was derived from.
    #[serde(default)]
    pub derived_from: BTreeMap<String, String>,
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
            Self::of_older(folder, names)
        } else if let Some(record) =
            serde_json::from_slice(&text).ok().or_else(|| Self::copy(folder))
        {
            record
        } else {
            let condition = if migration::is_of_version_2(folder) {
                Condition::Whole
            } else {
                Condition::Guessed
            };
            Self { condition, ..Self::of_older(folder, migration::unlisted_files(folder)) }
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

    fn of_older(folder: &Path, names: BTreeSet<String>) -> Self {
        let pupils = migration::sheet(folder, names.iter()).pupils;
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

    /// Whether the class at this path may be the one that was marked.
    pub fn may_be_of(&self, class: &Path) -> Result<bool> {
        Ok(self.class.is_none() || self.class == Self::new(class, BTreeSet::new())?.class)
    }

    /// The problem's time limit, if it was derived from the tests with this fingerprint.
    pub fn take_derived_limit(&mut self, problem: &str, tests: &str) -> Option<Duration> {
        let limit = self.derived_limits.remove(problem);
        let is_current = self.derived_from.remove(problem).is_some_and(|from| from == tests);
        limit.filter(|_| is_current).map(Duration::from_millis)
    }

    pub fn keep_derived_limit(&mut self, problem: &str, tests: String, limit: Duration) {
        self.derived_limits.insert(problem.into(), limit.as_millis() as u64);
        self.derived_from.insert(problem.into(), tests);
    }
}

/// Changes with every run that changes anything in `folder`.
pub fn state(folder: &Path) -> [Option<String>; 2] {
    RESULTS_FILES.map(|name| hash(&folder.join(name)).ok())
}

pub fn hash(file: &Path) -> Result<String> {
    files::hash(file)
}
