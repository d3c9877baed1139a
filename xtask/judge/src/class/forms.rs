//! Finds whose each file is, from the paths alone, in any of the four forms of hand-in.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::names::{FileKind, Mention, Problems, bare_name, folder_name, is_zip};
use crate::files::split;

/// A folder of Moodle's download, or the start of a file's name in its flat form.
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.*/)?([^/]+)_(\d+)_assignsubmission_[a-z]+_?/?(.*)$").expect("a valid pattern")
});
/// What a browser adds to the name of a second download.
static COPY_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\(\d+\)").expect("a valid pattern"));

/// One of a pupil's files.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    /// An index into the class's paths.
    pub path: usize,
    /// Its path as the pupil knows it.
    pub name: String,
    /// The problem that the form of the hand-in shows it to be for.
    pub problem: Option<usize>,
    /// How many zips it lies in.
    pub zips: usize,
}

#[derive(Default)]
pub struct HandIns {
    pub by_pupil: BTreeMap<String, Vec<Work>>,
    /// The paths of the files that are nobody's.
    pub strays: Vec<usize>,
}

/// In `paths`, a folder's name ends in `/`, and an opened zip is a folder.
pub fn sort_out(paths: &[&str], problems: &Problems) -> HandIns {
    let class = Forms::new(paths, problems);
    let mut hand_ins = HandIns::default();
    for (index, path) in paths.iter().enumerate() {
        let is_file = !path.is_empty() && !path.ends_with('/');
        let Some(Owner { pupil, name, problem }) = class.owner(path) else {
            if is_file {
                hand_ins.strays.push(index);
            }
            continue;
        };
        let works = hand_ins.by_pupil.entry(pupil).or_default();
        if is_file {
            let zips = split(path).0.split('/').filter(|part| is_zip(part)).count();
            works.push(Work { path: index, name, problem, zips });
        }
    }
    hand_ins
}

pub fn is_moodles(folder: &str) -> bool {
    MOODLE.is_match(folder)
}

/// Whose a path is, and the fields of its [`Work`].
struct Owner {
    pupil: String,
    name: String,
    problem: Option<usize>,
}

/// What must be known of the whole class to place one path.
struct Forms<'a> {
    problems: &'a Problems,
    /// The top folders that hold everyone's solutions to one problem.
    problem_folders: HashMap<&'a str, usize>,
    has_pupil_folders: bool,
    /// The folders that only lead to Moodle's.
    above_moodle: HashSet<&'a str>,
    /// The names that two pupils of one download have.
    namesakes: HashSet<&'a str>,
}

impl<'a> Forms<'a> {
    fn new(paths: &[&'a str], problems: &'a Problems) -> Self {
        let mut numbers = HashMap::new();
        let mut namesakes = HashSet::new();
        let mut above_moodle = HashSet::new();
        for parts in paths.iter().filter_map(|path| MOODLE.captures(path)) {
            let [folder, name, number] =
                [1, 2, 3].map(|part| parts.get(part).map_or("", |part| part.as_str()));
            above_moodle.extend(folder.match_indices('/').map(|(slash, _)| &folder[..=slash]));
            if *numbers.entry((folder, name)).or_insert(number) != number {
                namesakes.insert(name);
            }
        }

        let mut by_top: HashMap<&str, Vec<&str>> = HashMap::new();
        for (top, rest) in paths.iter().filter_map(|path| path.split_once('/')) {
            by_top.entry(top).or_default().push(rest);
        }
        let has_pupil_folders =
            by_top.keys().any(|top| problems.called(folder_name(top)).is_none());
        let mut problem_folders = HashMap::new();
        for (top, inside) in by_top {
            if let Some(problem) = problems.called(folder_name(top))
                && !is_namesake_of_a_problem(&inside, problems, has_pupil_folders)
            {
                problem_folders.insert(top, problem);
            }
        }
        Self { problems, problem_folders, has_pupil_folders, above_moodle, namesakes }
    }

    fn owner(&self, path: &str) -> Option<Owner> {
        if self.above_moodle.contains(path) {
            return None;
        }
        if let Some(parts) = MOODLE.captures(path) {
            let mut pupil = parts[2].to_string();
            if self.namesakes.contains(&parts[2]) {
                pupil += &format!("_{}", &parts[3]);
            }
            let above = parts.get(1).map_or("", |folder| folder.as_str());
            let problem = above.split('/').find_map(|part| self.problems.called(folder_name(part)));
            return Some(Owner { pupil, name: parts[4].into(), problem });
        }
        let Some((top, rest)) = path.split_once('/') else { return self.flat_owner(path) };
        let Some(&problem) = self.problem_folders.get(top) else {
            return Some(Owner {
                pupil: folder_name(top).into(),
                name: rest.into(),
                problem: None,
            });
        };
        let pupil = match rest.split_once('/') {
            Some((folder, _)) => self.without_name_of(problem, folder_name(folder))?,
            None if FileKind::of(rest).may_be_work() => {
                self.without_name_of(problem, bare_name(rest))?
            }
            None => return None,
        };
        Some(Owner { pupil, name: path.into(), problem: Some(problem) })
    }

    fn flat_owner(&self, file: &str) -> Option<Owner> {
        let kind = FileKind::of(file);
        let stem = bare_name(file);
        let owner = |pupil, problem| Some(Owner { pupil, name: file.into(), problem });
        let is_only_choice = self.problems.marked == 1 && !self.has_pupil_folders;
        match self.problems.mentioned_in(stem) {
            _ if !kind.may_be_work() => None,
            _ if kind == FileKind::Archive && self.problems.called(stem).is_none() => {
                owner(stem.into(), None)
            }
            Some(Mention::Of { problem, .. }) => {
                owner(self.without_name_of(problem, stem)?, Some(problem))
            }
            None if is_only_choice => owner(tidied(stem)?, None),
            _ => None,
        }
    }

    /// The pupil's name in a text such as `sum - Ana Pop`.
    fn without_name_of(&self, problem: usize, text: &str) -> Option<String> {
        match self.problems.mentioned_in(text) {
            Some(Mention::Of { problem: named, place }) if named == problem => {
                let [before, after] = [&text[..place.start], &text[place.end..]].map(trimmed);
                tidied(&format!("{before} {after}"))
            }
            _ => tidied(text),
        }
    }
}

/// A pupil called Max has a folder that looks like that of the problem `max`. But what lies
/// directly `inside` it is named after problems, not after pupils.
fn is_namesake_of_a_problem(inside: &[&str], problems: &Problems, has_pupil_folders: bool) -> bool {
    let is_by_problem = |path: &&str| {
        let first = path.split_once('/').map_or(bare_name(path), |(folder, _)| folder);
        problems.called(first).is_some()
    };
    let mut sources =
        inside.iter().copied().filter(|path| FileKind::of(path).is_source()).peekable();
    if has_pupil_folders {
        sources.any(|path| is_by_problem(&path))
    } else {
        sources.peek().is_some() && sources.all(|path| is_by_problem(&path))
    }
}

fn trimmed(text: &str) -> &str {
    text.trim_matches([' ', '_', '-', '.', ','])
}

/// A pupil's name with spaces for `_`, unless nothing is left of it.
fn tidied(name: &str) -> Option<String> {
    let name = COPY_MARK.replace_all(name, " ").replace('_', " ").replace("()", " ");
    let name = Vec::from_iter(trimmed(&name).split_whitespace()).join(" ");
    name.contains(char::is_alphanumeric).then_some(name)
}
