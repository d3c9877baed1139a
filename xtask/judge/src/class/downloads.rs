//! The forms of hand-in in which a pattern says where the pupil's name stands: the downloads of
//! Moodle, Canvas and Teams, and the pattern of `--pupil`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::str::FromStr;
use std::sync::LazyLock;

use anyhow::{Error, Result, ensure};
use regex_lite::{Regex, escape};

use super::names::{FileKind, bare_name};
use crate::files::split;

/// For each platform, a text that all its paths hold, and their pattern. `above` leads to the
/// download, `number` tells namesakes apart, and `rest` is the path as the pupil knows it.
const PLATFORMS: [(&str, &str); 3] = [
    // Moodle
    (
        "_assignsubmission_",
        r"^(?<above>.*/)?(?<pupil>[^/]+)_(?<number>\d+)_assignsubmission_[a-z]+_?/?(?<rest>.*)$",
    ),
    // Canvas
    (
        "_",
        r"^(?<above>(?:[^/]*/)??)(?<pupil>[^/_]+)_(?:LATE_|late_)?(?<number>\d+)_\d{4,}_(?<rest>.+)$",
    ),
    // Teams
    (
        "Submitted files/",
        r"^(?<above>.*/)?Submitted files/(?<pupil>[^/]+)/(?<rest>(?:(?<task>[^/]+)/Version (?<version>\d+)/)?.*)$",
    ),
];

/// What a platform's pattern finds in one path.
pub struct Found<'a> {
    pub above: &'a str,
    pupil: &'a str,
    number: &'a str,
    pub rest: &'a str,
    /// The assignment, and which of its versions this is.
    version: Option<(&'a str, u64)>,
}

pub fn find(path: &str) -> Option<Found<'_>> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        PLATFORMS.map(|(_, pattern)| Regex::new(pattern).expect("a valid pattern"))
    });
    let mut possible =
        PLATFORMS.iter().zip(&*PATTERNS).filter(|((text, _), _)| path.contains(text));
    let parts = possible.find_map(|(_, pattern)| pattern.captures(path))?;
    let part = |name| parts.name(name).map_or("", |part| part.as_str());
    let version = part("version").parse().ok().map(|version| (part("task"), version));
    Some(Found {
        above: part("above"),
        pupil: part("pupil"),
        number: part("number"),
        rest: part("rest"),
        version,
    })
}

/// What must be known of all the downloads to place one path.
#[derive(Default)]
pub struct Downloads<'a> {
    /// For each name, the numbers that it has in each download.
    numbers: BTreeMap<&'a str, BTreeMap<&'a str, BTreeSet<&'a str>>>,
    /// For each pupil and assignment.
    last_versions: HashMap<(&'a str, &'a str), u64>,
}

impl<'a> Downloads<'a> {
    pub fn of<'b>(all: impl Iterator<Item = &'b Found<'a>>) -> Self
    where
        'a: 'b,
    {
        let mut downloads = Self::default();
        for found in all {
            downloads
                .numbers
                .entry(found.pupil)
                .or_default()
                .entry(found.above)
                .or_default()
                .insert(found.number);
            if let Some((task, version)) = found.version {
                let last = downloads.last_versions.entry((found.pupil, task)).or_default();
                *last = version.max(*last);
            }
        }
        downloads
    }

    /// Whether `path` lies in a download, or leads to one. If no pattern fits it, it is then no pupil's.
    pub fn surround(&self, path: &str) -> bool {
        let mut folders = self.numbers.values().flat_map(BTreeMap::keys);
        let has_versions = !self.last_versions.is_empty();
        has_versions && (path.contains("Working files/") || path.ends_with("Submitted files/"))
            || folders.any(|above| {
                !above.is_empty()
                    && (above.starts_with(path)
                        || split(path).0 == *above
                            && !path.ends_with('/')
                            && !FileKind::of(path).may_be_work())
            })
    }

    /// Two pupils of one name keep their numbers.
    pub fn pupil(&self, found: &Found) -> String {
        let has_namesake = self.numbers[found.pupil].values().any(|numbers| numbers.len() > 1);
        if has_namesake { format!("{}_{}", found.pupil, found.number) } else { found.pupil.into() }
    }

    pub fn is_superseded(&self, found: &Found) -> bool {
        found
            .version
            .is_some_and(|(task, version)| version < self.last_versions[&(found.pupil, task)])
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

/// Says where the pupil's name stands in a path from the class's top, such as `*/{pupil}`.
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
    /// The pupil, and the path without that name.
    pub fn split<'a>(&self, path: &'a str) -> Option<(&'a str, [&'a str; 2])> {
        // A file's extension is no part of a name.
        let without_extension = &path[..split(path).0.len() + bare_name(path).len()];
        let pupil = self.0.captures(without_extension).or_else(|| self.0.captures(path))?.get(1)?;
        Some((pupil.as_str(), [&path[..pupil.start()], &path[pupil.end()..]]))
    }
}
