//! `.judge-results`: the files that `grade` wrote in a folder, and the points that it gave. No mark
//! is ever taken from it. Its fields are a stored format, so a new one needs a default.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::migration;
use crate::class::RESULTS_FILES;
use crate::files::written::{Ledger, Written};
use crate::files::{self, staging, text};

pub const RECORD: &str = RESULTS_FILES[0];
pub const VERSION: u32 = 5;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Record {
    /// The real path of the hand-ins, if it is known.
    pub class: Option<String>,
    pub has_settings: bool,
    pub problems: Vec<String>,
    /// By the name of the pupil.
    pub rows: BTreeMap<String, Row>,
    /// The time limits that were derived, in ms, by the name of the problem.
    pub derived_limits: BTreeMap<String, u64>,
    /// For each of those, the fingerprint of the tests and solutions that it was derived from.
    pub derived_from: BTreeMap<String, String>,
}

/// By the name of the problem.
pub type Row = BTreeMap<String, RecordedMark>;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct RecordedMark {
    pub points: f64,
    /// What was judged, where the teacher has set the points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judged: Option<f64>,
    /// The hash of each file that was judged, unless only the points are known.
    pub sources: Option<Vec<String>>,
}

/// What a folder of any release holds. It is empty if there are no results.
#[derive(Default)]
pub struct Earlier {
    pub files: Written,
    pub record: Record,
    /// Changes with every run that changes anything.
    pub state: Option<String>,
}

impl Earlier {
    pub fn read(folder: &Path) -> Result<Self> {
        // Another run may be moving its files into place.
        let _lock = staging::lock(folder);
        let file = folder.join(RECORD);
        let text = if file.exists() { text::read(&file)? } else { Vec::new() };
        let mut ledger = match serde_json::from_slice::<Ledger<Record>>(&text) {
            Ok(ledger) => ledger,
            Err(_) => {
                let names = serde_json::from_slice(&text).unwrap_or_default();
                Ledger { files: Written::of_names(names), ..Ledger::default() }
            }
        };
        ensure!(ledger.version <= VERSION, "{} is of a newer judge", file.display());
        if ledger.version < VERSION {
            migration::add_marks(folder, &mut ledger);
        }
        Ok(Self { files: ledger.files, record: ledger.about, state: state(folder) })
    }
}

pub fn state(folder: &Path) -> Option<String> {
    files::hash(&folder.join(RECORD)).ok()
}
