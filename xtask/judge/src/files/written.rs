//! The list of the files that the judge has written in a folder. It replaces or removes no others.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A hidden file with that list, and with what its command keeps `about` the folder.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Ledger<About> {
    pub version: u32,
    #[serde(default)]
    pub files: Written,
    #[serde(flatten)]
    pub about: About,
}

/// Each file's hashes, by its path in the folder.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Written(BTreeMap<String, Hashes>);

#[derive(Clone, Deserialize, Serialize)]
#[serde(untagged)]
enum Hashes {
    One(String),
    /// A file has two while it is being replaced. With none, any bytes count as the judge's.
    AnyOf(Vec<String>),
}

/// What has become of the listed files. Those that are gone are in neither part.
#[derive(Default)]
pub struct Present {
    /// Each with its hash.
    pub unedited: BTreeMap<String, String>,
    pub edited: Vec<String>,
}

impl Written {
    /// A list that has only names, as early folders of results do.
    pub fn of_names(names: Vec<String>) -> Self {
        Self(names.into_iter().map(|name| (name, Hashes::AnyOf(Vec::new()))).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn hashes_of(&self, name: &str) -> &[String] {
        match self.0.get(name) {
            Some(Hashes::One(hash)) => std::slice::from_ref(hash),
            Some(Hashes::AnyOf(hashes)) => hashes,
            None => &[],
        }
    }

    pub(super) fn add(&mut self, name: &str, hash: &str) {
        let hashes = match self.hashes_of(name) {
            [] => Hashes::One(hash.into()),
            others => Hashes::AnyOf([others, &[hash.into()]].concat()),
        };
        self.0.insert(name.into(), hashes);
    }

    pub fn present_in(&self, folder: &Path) -> Result<Present> {
        let mut present = Present::default();
        for name in self.names().filter(|name| stays_inside(name)) {
            let file = folder.join(name);
            let known = self.hashes_of(name);
            let hash = file.is_file().then(|| super::hash(&file)).transpose()?;
            if let Some(hash) = hash.filter(|hash| known.is_empty() || known.contains(hash)) {
                present.unedited.insert(name.clone(), hash);
            } else if file.symlink_metadata().is_ok() {
                present.edited.push(name.clone());
            }
        }
        Ok(present)
    }
}

impl Present {
    /// Whether the file `name` in `folder` is somebody else's work.
    pub fn is_in_the_way(&self, folder: &Path, name: &str) -> bool {
        folder.join(name).symlink_metadata().is_ok() && !self.unedited.contains_key(name)
    }
}

/// Whether a relative path leads nowhere but down.
pub fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Whether `text` is a report of `--json`. That lies where its user likes, so no list has it.
pub fn is_json_report(text: &[u8]) -> bool {
    let Ok(Value::Object(report)) = serde_json::from_slice(text) else { return false };
    let solutions = report.get("solutions").and_then(Value::as_array);
    report.keys().all(|key| key == "solutions" || key == "faults")
        && solutions.is_some_and(|all| all.iter().all(|solution| solution["cases"].is_array()))
}
