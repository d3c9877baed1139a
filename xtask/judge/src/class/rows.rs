//! Whose each file is: a row for each pupil, with that pupil's files.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{FileKind, Mention};
use super::roster::Roster;
use crate::rules::words::key;

/// A path in the class. A folder's ends in `/`, and an opened zip is a folder.
#[derive(Clone, Copy)]
pub struct File<'a> {
    /// Its index among the class's entries.
    pub entry: usize,
    pub path: &'a str,
}

impl File<'_> {
    pub fn is_folder(&self) -> bool {
        self.path.is_empty() || self.path.ends_with('/')
    }

    pub fn may_be_work(&self) -> bool {
        FileKind::of(self.path).may_be_work()
    }
}

/// One of a pupil's files.
pub struct PupilFile {
    pub entry: usize,
    pub kind: FileKind,
    /// The folders above the pupil's name, and the rest of its path without that name. These say
    /// which problem it is for.
    pub above: String,
    pub below: String,
    /// The name of a platform's download may name its problem too.
    pub is_downloaded: bool,
    pub claim: Option<Mention>,
    /// The problems for which the teacher has named it as the source.
    pub pinned_to: Vec<usize>,
}

impl PupilFile {
    pub fn new(file: File, above: &str, below: &str) -> Self {
        Self {
            entry: file.entry,
            kind: FileKind::of(file.path),
            above: above.into(),
            below: below.into(),
            is_downloaded: false,
            claim: None,
            pinned_to: Vec::new(),
        }
    }
}

#[derive(Default)]
pub struct Rows {
    pub by_pupil: BTreeMap<String, Vec<PupilFile>>,
    pub roster: Roster,
    pub ignored: Vec<String>,
    /// The entries of the files that are nobody's.
    pub strays: Vec<usize>,
    /// The folders around all the pupils, which were passed over.
    pub wrapper: String,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Rows {
    /// A folder gives the pupil a row, and nothing in it.
    pub fn add(&mut self, pupil: &str, file: File, work: PupilFile) {
        let works = self.by_pupil.entry(pupil.into()).or_default();
        if !file.is_folder() {
            works.push(work);
        }
    }

    pub fn add_stray(&mut self, file: File) {
        if !file.is_folder() {
            self.strays.push(file.entry);
        }
    }

    /// Names that differ only in letter case or separators are one pupil, unless two hand in the same
    /// problem. A second download is the first one's pupil in any case.
    pub fn join_spellings(&mut self) {
        for name in Vec::from_iter(self.by_pupil.keys().cloned()) {
            let first = name.rsplit_once('(').map_or("", |(first, _)| first.trim_end());
            if key(first) == key(&name) && self.by_pupil.contains_key(first) {
                self.join(&[first.into(), name.clone()]);
            }
        }
        let mut spellings = BTreeMap::<String, Vec<String>>::new();
        for name in self.by_pupil.keys() {
            spellings.entry(key(name)).or_default().push(name.clone());
        }
        spellings.remove("");
        for names in spellings.values().filter(|names| names.len() > 1) {
            if self.share_a_problem(names) {
                self.notes.push(format!(
                    "{} hand in the same problem, so they are different pupils",
                    names.join(" and ")
                ));
            } else {
                self.join(names);
            }
        }
    }

    /// Two names that differ just in accents or in order, and may be one pupil's.
    pub fn near_namesakes(&self, roster: &Roster) -> Option<[String; 2]> {
        let with_sources = self.by_pupil.keys().filter(|name| !self.handed_in(name).is_empty());
        let mut pairs = with_sources.flat_map(|name| {
            roster
                .spelt_loosely(&key(name))
                .into_iter()
                .map(|other| [name.clone(), roster.name(other).into()])
        });
        pairs.find(|pair| key(&pair[0]) != key(&pair[1]) && !self.share_a_problem(pair))
    }

    fn share_a_problem(&self, names: &[String]) -> bool {
        let handed_in = Vec::from_iter(names.iter().flat_map(|name| self.handed_in(name)));
        BTreeSet::from_iter(handed_in.clone()).len() < handed_in.len()
    }

    /// The problems that a pupil's sources claim. If they claim none, that counts as one too.
    fn handed_in(&self, pupil: &str) -> BTreeSet<Option<usize>> {
        let sources = self.by_pupil[pupil].iter().filter(|work| work.kind.is_source());
        let mut problems = BTreeSet::from_iter(sources.map(|work| work.claim?.problem()));
        if problems.len() > 1 {
            problems.remove(&None);
        }
        problems
    }

    fn join(&mut self, names: &[String]) {
        self.notes.push(format!("{} are taken for one pupil", names.join(" and ")));
        let works = names.iter().flat_map(|name| self.by_pupil.remove(name)).flatten().collect();
        self.by_pupil.insert(names[0].clone(), works);
    }
}
