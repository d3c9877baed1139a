//! A class's hand-ins, as who gave which source for which problem.
//!
//! Only `walk`, `links` and this file look at the disk. The rest are pure functions of a list of paths.

mod downloads;
mod flat;
mod forms;
mod links;
mod matching;
mod names;
mod rows;
#[cfg(test)]
mod tests;
mod tools;
mod walk;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::downloads::PupilPattern;
use self::forms::{HandIns, Setting, Work};
use self::matching::{Choice, Contents, MatchedBy};
use self::names::{FileKind, bare_name, language_of, split_extension};
pub use self::names::{Problems, fold, is_hidden, letters};
use self::walk::{Entry, Walk};
use crate::compile::{self, Source};
use crate::files::{self, scratch::Scratch, some_of, text};

pub struct Class {
    pub pupils: Vec<Pupil>,
    /// The sources that are nobody's, and then the other such files, by their paths in the class.
    pub stray_work: Vec<String>,
    pub other_strays: Vec<String>,
    /// What was decided about the class as a whole, and what may make its ranking false.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

pub struct Pupil {
    pub name: String,
    /// One for each problem that is marked.
    pub hand_ins: Vec<HandIn>,
    /// What looks like a solution, but to no problem.
    pub unassigned: Vec<Unassigned>,
}

#[derive(Clone)]
pub enum HandIn {
    /// The remark says how it was chosen, unless it has the problem's name and no rival.
    Source { source: Box<Source>, remark: Option<String> },
    /// There are files for it, and this is why none is judged.
    Unusable(String),
    /// There are none.
    Absent(String),
}

pub struct Unassigned {
    /// Its path in the class, and in the pupil's hand-in.
    pub path: String,
    pub name: String,
    /// Why it could not be judged under any name, in brackets after a space, or nothing.
    pub obstacle: String,
}

/// `class` is a folder or a zip. The folders that are `passed_over` are no pupils.
pub fn read(
    class: &Path,
    passed_over: &[&Path],
    problems: &Problems,
    pattern: Option<&PupilPattern>,
    scratch: &Scratch,
) -> Result<Class> {
    let passed_over: Vec<PathBuf> =
        passed_over.iter().flat_map(|path| path.canonicalize()).collect();
    let mut walk = Walk { scratch, passed_over, entries: Vec::new(), notes: Vec::new() };
    walk.class(class)?;
    let Walk { passed_over, mut entries, notes, .. } = walk;
    let class_name =
        files::name_of(files::resolved(class)?.file_name().unwrap_or_default().as_ref());
    let setting = Setting { problems, class_name: names::folder_name(&class_name), pattern };
    let paths = Vec::from_iter(entries.iter().map(|entry| entry.name.as_str()));
    let mut hand_ins = rows::hand_ins(&paths, setting)?;
    hand_ins.notes.extend(notes);
    // The tests may lie around the class, which is then not out of bounds itself.
    let real_class = files::resolved(class)?;
    let guarded =
        Vec::from_iter(passed_over.into_iter().filter(|folder| !real_class.starts_with(folder)));
    links::cut(&mut entries, &hand_ins, &guarded);
    Ok(match_up(&entries, hand_ins, problems))
}

/// Whether a pupil may have meant the file with this name as a solution.
pub fn may_be_work(name: &str) -> bool {
    FileKind::of(name).may_be_work()
}

fn match_up(entries: &[Entry], hand_ins: HandIns, problems: &Problems) -> Class {
    let mut pupils = Vec::new();
    for (name, works) in hand_ins.by_pupil {
        pupils.push(PupilsFiles { entries, works: &works }.pupil(name, problems));
    }
    pupils.sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name));
    let strays = hand_ins.strays.into_iter().map(|index| entries[index].name.clone());
    let (stray_work, other_strays) = strays.partition(|path| may_be_work(path));
    Class { pupils, stray_work, other_strays, notes: hand_ins.notes, warnings: hand_ins.warnings }
}

/// One pupil's files.
struct PupilsFiles<'a> {
    entries: &'a [Entry],
    works: &'a [Work],
}

impl Contents for PupilsFiles<'_> {
    fn is_copy(&self, a: &Work, b: &Work) -> bool {
        split_extension(&a.name).1 == split_extension(&b.name).1
            && self.path(a).is_file()
            && self.path(b).is_file()
            && files::have_same_bytes(self.path(a), self.path(b)).unwrap_or(false)
    }

    fn is_part_of(&self, part: &Work, main: &Work) -> bool {
        let Some(language) =
            language_of(&main.name).filter(|&own| language_of(&part.name) == Some(own))
        else {
            return false;
        };
        let text = |work| {
            if self.path(work).is_file() {
                text::read_string(self.path(work)).unwrap_or_default()
            } else {
                String::new()
            }
        };
        let mentions = |text: &str, word: &str| {
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|own| own == word)
        };
        match language.name {
            "Python" => text(main).lines().any(|line| {
                let modules = line
                    .trim()
                    .strip_prefix("import ")
                    .or(line.trim().strip_prefix("from ").and_then(|rest| rest.split(' ').next()));
                modules.is_some_and(|modules| mentions(modules, bare_name(&part.name)))
            }),
            "Pascal" => mentions(&text(part).to_lowercase(), "implementation"),
            _ => !compile::has_main(&text(part)) && compile::has_main(&text(main)),
        }
    }
}

impl PupilsFiles<'_> {
    fn path(&self, work: &Work) -> &Path {
        &self.entries[work.path].path
    }

    fn pupil(&self, name: String, problems: &Problems) -> Pupil {
        let matches = matching::match_up(self.works, problems, self);
        let mut unassigned = Vec::new();
        for work in matches.unassigned {
            let path = self.entries[work.path].name.clone();
            unassigned.push(Unassigned {
                path,
                name: work.name.clone(),
                obstacle: self.obstacle(work),
            });
        }
        let hand_ins = matches.choices.iter().map(|choice| self.hand_in(choice)).collect();
        Pupil { name, hand_ins, unassigned }
    }

    fn obstacle(&self, work: &Work) -> String {
        match (&self.entries[work.path].trouble, FileKind::of(&work.name)) {
            (Some(trouble), _) => format!(" (it cannot be opened: {trouble})"),
            (None, FileKind::Archive) => " (it cannot be opened: only a zip can)".into(),
            (None, FileKind::OtherLanguage) => " (its language is not supported)".into(),
            (None, _) => String::new(),
        }
    }

    fn list(&self, works: &[&Work]) -> String {
        some_of(&Vec::from_iter(
            works.iter().map(|work| format!("{}{}", work.name, self.obstacle(work))),
        ))
    }

    fn hand_in(&self, choice: &Choice) -> HandIn {
        let has_work = self.works.iter().any(|work| may_be_work(&work.name));
        match choice {
            Choice::One { source, rule, helpers } => self.chosen(source, *rule, helpers),
            Choice::Several(works) => {
                HandIn::Unusable(format!("none was judged of {}; keep one", self.list(works)))
            }
            Choice::Missing(_) if self.works.is_empty() => {
                HandIn::Absent("nothing was handed in".into())
            }
            Choice::Missing(near) if near.is_empty() && has_work => {
                HandIn::Absent("no source for it was found".into())
            }
            Choice::Missing(near) => {
                let others = if near.is_empty() { &Vec::from_iter(self.works) } else { near };
                HandIn::Unusable(format!("no source for it was found, only {}", self.list(others)))
            }
        }
    }

    fn chosen(&self, work: &Work, rule: MatchedBy, helpers: &[&Work]) -> HandIn {
        let name = &work.name;
        if self.entries[work.path].trouble.is_some() {
            return HandIn::Unusable(format!("{name}{} is not judged", self.obstacle(work)));
        }
        let mut own_files = Vec::new();
        for other in self.works.iter().filter(|work| FileKind::of(&work.name).may_be_needed()) {
            let Entry { name, path, .. } = &self.entries[other.path];
            // A download may have put the pupil's name before the file's own.
            own_files.push((
                format!("{}{}", files::split(name).0, files::split(&other.name).1),
                path.clone(),
            ));
        }
        let remark = match rule {
            _ if !helpers.is_empty() => Some(format!(
                "{name} is taken as the solution, and {} as helpers",
                self.list(helpers)
            )),
            MatchedBy::Name => None,
            MatchedBy::Word => {
                Some(format!("{name} is taken, for the problem's name in or beside it"))
            }
            MatchedBy::OnlySource => Some(format!("{name} is taken, as the only source")),
        };
        let source = Source {
            name: name.clone(),
            language: language_of(name),
            helpers: helpers.iter().map(|helper| self.path(helper).into()).collect(),
            own_files: Some(own_files.into()),
            ..Source::new(self.path(work))
        };
        HandIn::Source { source: Box::new(source), remark }
    }
}
