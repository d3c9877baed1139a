//! The downloads of learning platforms, in each of which a pattern says where the pupil's name stands.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::rows::File;
use crate::files::split;

#[derive(Clone, Copy, PartialEq)]
enum Platform {
    Moodle,
    Teams,
    Blackboard,
    Brightspace,
    Canvas,
}

/// Each has a text that all its paths hold, and a pattern. Canvas's fits many a name by chance.
#[rustfmt::skip]
const PATTERNS: [(Platform, &str, &str); 5] = [
    (Platform::Moodle, "_assignsubmission_", r"^(?<above>.*/)?(?<pupil>[^/]+)_(?<number>\d+)_assignsubmission_[a-z]+_?/?(?<rest>.*)$"),
    (Platform::Teams, "Submitted files/", r"^(?<above>.*/)?Submitted files/(?<pupil>[^/]+)/(?<rest>(?:(?<task>[^/]+)/Version (?<serial>\d+)/)?.*)$"),
    (Platform::Blackboard, "_attempt_", r"^(?<above>.*/)?[^/_]*_(?<pupil>[^/]+)_attempt_[\d-]+_?(?<rest>.*)$"),
    (Platform::Brightspace, " - ", r"^(?<above>.*/)?(?<number>\d+)-\d+ - (?<pupil>[^/]+?) - [^/-]*\b20\d\d\b[^/-]*(?:- |/)(?<rest>.*)$"),
    (Platform::Canvas, "_", r"^(?<above>(?:[^/]*/)*?)(?<pupil>[^/_]+)_(?:LATE_|late_)?(?<number>\d+)_(?<serial>\d{4,})_(?<rest>.+)$"),
];

/// What a platform's pattern finds in one path.
pub struct Download<'a> {
    platform: Platform,
    /// The folders that lead to the download.
    pub above: &'a str,
    pupil: &'a str,
    /// Where the pupil's name stands, and the platform's fields after it.
    pub place: Range<usize>,
    pub fields: Range<usize>,
    /// It tells namesakes apart.
    pub number: &'a str,
    /// The path as the pupil knows it.
    pub rest: &'a str,
    /// In Canvas, the number of the file. In Teams, the assignment and the number of its version.
    task: &'a str,
    serial: &'a str,
}

/// The first pattern that fits.
pub fn find(path: &str) -> Option<Download<'_>> {
    static COMPILED: LazyLock<[Regex; PATTERNS.len()]> = LazyLock::new(|| {
        PATTERNS.map(|(.., pattern)| Regex::new(pattern).expect("a valid pattern"))
    });
    let mut possible =
        PATTERNS.iter().zip(&*COMPILED).filter(|((_, text, _), _)| path.contains(text));
    let (platform, parts) = possible
        .find_map(|((platform, ..), pattern)| Some((*platform, pattern.captures(path)?)))?;
    let part = |name| parts.name(name).map_or("", |part| part.as_str());
    let place = parts.name("pupil")?.range();
    Some(Download {
        platform,
        above: part("above"),
        pupil: part("pupil"),
        fields: place.end..path.len() - part("rest").len(),
        place,
        number: part("number"),
        rest: part("rest"),
        task: part("task"),
        serial: part("serial"),
    })
}

/// A downloaded file under the name that its pupil gave it, in a folder for that hand-in.
pub fn own_name(path: &str) -> Option<String> {
    static SECOND_UPLOAD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^([^/]+)-\d+(\.\w+)$").expect("a valid pattern"));
    let Download { platform, above, pupil, fields, rest, .. } = find(path)?;
    Some(match platform {
        Platform::Canvas => format!("{above}{pupil}/{}", SECOND_UPLOAD.replace(rest, "$1$2")),
        _ => format!("{}/{rest}", path[..fields.end].trim_end_matches('/')),
    })
}

/// Drops what Teams keeps besides each pupil's last version. Returns true if there was any.
pub fn drop_older_versions(files: &mut Vec<File>) -> bool {
    let version = |path: &str| {
        let found = path
            .contains("/Version ")
            .then(|| find(path))?
            .filter(|found| found.platform == Platform::Teams)?;
        Some((
            [found.above, found.pupil, found.task].map(String::from),
            found.serial.parse::<u64>().ok()?,
        ))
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

/// The downloads of Moodle, Teams and Canvas in a class without a list.
#[derive(Default)]
pub struct Downloads<'a> {
    /// By the file's entry.
    found: HashMap<usize, Download<'a>>,
    /// For each name, the numbers that it has in each download.
    numbers: BTreeMap<&'a str, BTreeMap<&'a str, BTreeSet<&'a str>>>,
    /// The folders that are downloads.
    folders: BTreeSet<&'a str>,
}

impl<'a> Downloads<'a> {
    pub fn among(files: &[File<'a>]) -> Self {
        let mut downloads = Self::default();
        let of_canvas = canvas_pupils(files);
        for &file in files {
            let Some(found) = find(file.path) else { continue };
            let is_of_canvas =
                || of_canvas.get(found.above).is_some_and(|pupils| pupils.contains(found.pupil));
            if matches!(found.platform, Platform::Moodle | Platform::Teams)
                || found.platform == Platform::Canvas && is_of_canvas()
            {
                let by_download = downloads.numbers.entry(found.pupil).or_default();
                by_download.entry(found.above).or_default().insert(found.number);
                downloads.folders.insert(found.above);
                downloads.found.insert(file.entry, found);
            }
        }
        downloads
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn get(&self, file: File) -> Option<&Download<'a>> {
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
    pub fn pupil(&self, found: &Download) -> String {
        let has_namesake = self.numbers[found.pupil].values().any(|numbers| numbers.len() > 1);
        if has_namesake { format!("{}_{}", found.pupil, found.number) } else { found.pupil.into() }
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (name, by_download) in &self.numbers {
            let most = by_download.values().map(BTreeSet::len).max().unwrap_or(0);
            let rows = BTreeSet::from_iter(by_download.values().flatten().copied()).len();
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
        let Some(found) = find(file.path).filter(|found| found.platform == Platform::Canvas) else {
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
