//! The downloads of Moodle, Canvas and Teams, in each of which a pattern says where the pupil's name
//! stands.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::rows::File;
use crate::files::split;

/// What a platform's pattern finds in one path.
pub struct Found<'a> {
    /// The folders that lead to the download.
    pub above: &'a str,
    pub pupil: &'a str,
    /// It tells namesakes apart.
    number: &'a str,
    /// The path as the pupil knows it.
    pub rest: &'a str,
    /// In Canvas, the number of the file. In Teams, the assignment and the number of its version.
    task: &'a str,
    serial: &'a str,
}

fn found<'a>(pattern: &Regex, path: &'a str) -> Option<Found<'a>> {
    let parts = pattern.captures(path)?;
    let part = |name| parts.name(name).map_or("", |part| part.as_str());
    Some(Found {
        above: part("above"),
        pupil: part("pupil"),
        number: part("number"),
        rest: part("rest"),
        task: part("task"),
        serial: part("serial"),
    })
}

fn find_moodle(path: &str) -> Option<Found<'_>> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^(?<above>.*/)?(?<pupil>[^/]+)_(?<number>\d+)_assignsubmission_[a-z]+_?/?(?<rest>.*)$";
        Regex::new(pattern).expect("a valid pattern")
    });
    path.contains("_assignsubmission_").then(|| found(&PATTERN, path))?
}

pub fn find_teams(path: &str) -> Option<Found<'_>> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^(?<above>.*/)?Submitted files/(?<pupil>[^/]+)/(?<rest>(?:(?<task>[^/]+)/Version (?<serial>\d+)/)?.*)$";
        Regex::new(pattern).expect("a valid pattern")
    });
    path.contains("Submitted files/").then(|| found(&PATTERN, path))?
}

fn find_canvas(path: &str) -> Option<Found<'_>> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^(?<above>(?:[^/]*/)*?)(?<pupil>[^/_]+)_(?:LATE_|late_)?(?<number>\d+)_(?<serial>\d{4,})_(?<rest>.+)$";
        Regex::new(pattern).expect("a valid pattern")
    });
    path.contains('_').then(|| found(&PATTERN, path))?
}

/// The first pattern that fits. Canvas's fits many a name by chance.
pub fn find(path: &str) -> Option<Found<'_>> {
    find_moodle(path).or_else(|| find_teams(path)).or_else(|| find_canvas(path))
}

/// Drops what Teams keeps besides each pupil's last version. Returns true if there was any.
pub fn drop_older_versions(files: &mut Vec<File>) -> bool {
    let version = |path| {
        let found = find_teams(path)?;
        Some(((found.pupil, found.task), found.serial.parse::<u64>().ok()?))
    };
    let mut last = HashMap::new();
    for (hand_in, number) in files.iter().filter_map(|file| version(file.path)) {
        let known = last.entry(hand_in).or_insert(number);
        *known = number.max(*known);
    }
    let count = files.len();
    files.retain(|file| match version(file.path) {
        Some((hand_in, number)) => number == last[&hand_in],
        None => last.is_empty() || !file.path.contains("Working files/"),
    });
    files.len() < count
}

/// The downloads in a class.
#[derive(Default)]
pub struct Downloads<'a> {
    /// By the file's entry.
    found: HashMap<usize, Found<'a>>,
    /// For each name, the numbers that it has in each download.
    numbers: BTreeMap<&'a str, BTreeMap<&'a str, BTreeSet<&'a str>>>,
    /// The folders that are downloads.
    folders: BTreeSet<&'a str>,
}

impl<'a> Downloads<'a> {
    pub fn among(files: &[File<'a>]) -> Self {
        let mut downloads = Self::default();
        let mut others = Vec::new();
        for &file in files {
            match find_moodle(file.path).or_else(|| find_teams(file.path)) {
                Some(found) => downloads.add(file, found),
                None => others.push(file),
            }
        }
        let of_canvas = canvas_pupils(&others);
        for file in others {
            let Some(found) = find_canvas(file.path) else { continue };
            if of_canvas.get(found.above).is_some_and(|pupils| pupils.contains(found.pupil)) {
                downloads.add(file, found);
            }
        }
        downloads
    }

    fn add(&mut self, file: File, found: Found<'a>) {
        let by_download = self.numbers.entry(found.pupil).or_default();
        by_download.entry(found.above).or_default().insert(found.number);
        self.folders.insert(found.above);
        self.found.insert(file.entry, found);
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn get(&self, file: File) -> Option<&Found<'a>> {
        self.found.get(&file.entry)
    }

    /// Whether a file that fits no pattern leads to a download, or is one of the platform's own.
    pub fn surround(&self, file: File) -> bool {
        let is_around = |above: &&str| {
            above.starts_with(file.path)
                || split(file.path).0 == *above && !file.is_folder() && !file.may_be_work()
        };
        file.path.ends_with("Submitted files/") && !self.is_empty()
            || self.folders.iter().filter(|above| !above.is_empty()).any(is_around)
    }

    /// Two pupils of one name keep their numbers.
    pub fn pupil(&self, found: &Found) -> String {
        let has_namesake = self.numbers[found.pupil].values().any(|numbers| numbers.len() > 1);
        if has_namesake { format!("{}_{}", found.pupil, found.number) } else { found.pupil.into() }
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (name, by_download) in &self.numbers {
            let most = by_download.values().map(BTreeSet::len).max().unwrap_or(0);
            let rows = BTreeSet::from_iter(by_download.values().flatten()).len();
            if most > 1 && rows > most {
                warnings.push(format!(
                    "{most} pupils are called {name}, and each download numbers them differently, so they have {rows} rows; add those up by hand"
                ));
            }
        }
        warnings
    }
}

/// The pupils in each folder that is a download from Canvas. Only sources tell: in such a folder
/// each has a number of its own. Below the class's top, all of them fit the pattern too, and they
/// are of several pupils, or of one who is in another such download.
fn canvas_pupils<'a>(files: &[File<'a>]) -> HashMap<&'a str, BTreeSet<&'a str>> {
    let mut pupils = HashMap::<&str, BTreeSet<&str>>::new();
    let mut owners = HashMap::new();
    let mut ruled_out = BTreeSet::new();
    for file in files.iter().filter(|file| file.may_be_work()) {
        let Some(found) = find_canvas(file.path) else {
            ruled_out.insert(split(file.path).0);
            continue;
        };
        pupils.entry(found.above).or_default().insert(found.pupil);
        let owner = (found.pupil, found.number);
        if *owners.entry((found.above, found.serial)).or_insert(owner) != owner {
            ruled_out.insert(found.above);
        }
    }
    pupils.retain(|folder, _| folder.is_empty() || !ruled_out.contains(folder));
    let mut sure = BTreeSet::<&str>::new();
    for (_, names) in pupils.iter().filter(|(folder, names)| folder.is_empty() || names.len() > 1) {
        sure.extend(names);
    }
    pupils.retain(|_, names| !names.is_disjoint(&sure));
    pupils
}
