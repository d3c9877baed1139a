//! A class's hand-ins, decided in three steps: whose each file is ([`listed`] with a class list, and
//! [`forms`] without), which problem it is for ([`claims`]), and which files make one program
//! ([`programs`]). The first two need only the paths.

mod claims;
mod doubts;
mod forms;
mod links;
mod listed;
mod names;
mod pattern;
mod people;
mod platforms;
mod programs;
mod roster;
mod rows;
mod settings;
#[cfg(test)]
mod tests;
mod tools;
mod walk;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::names::FileKind;
pub use self::names::{Problems, find_problem, fold, is_hidden};
pub use self::pattern::PupilPattern;
use self::rows::{File, Rows, Work};
pub use self::settings::{Adjust, Change, ClassSettings, Feedback};
use self::tools::ToolFolders;
use self::walk::{Entry, Walk};
use crate::compile::Source;
use crate::files::{self, scratch::Scratch};

/// The hidden files by which a folder of results is known: its record, and an earlier release's verdicts.
pub const RESULTS_FILES: [&str; 2] = [".judge-results", ".judge-verdicts"];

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
    /// One or more different programs claim the problem.
    Versions(Vec<Version>),
    /// None claims it, but it is the only problem, and this is the pupil's only program.
    OnlySource(Box<Version>),
    /// There are files for it, and this is why none is judged.
    Unusable(String),
    /// There are none.
    Absent(String),
}

impl HandIn {
    /// The programs to judge.
    pub fn versions(&self) -> &[Version] {
        match self {
            Self::Versions(sources) => sources,
            Self::OnlySource(source) => std::slice::from_ref(source),
            Self::Unusable(_) | Self::Absent(_) => &[],
        }
    }
}

/// One program for a problem.
#[derive(Clone)]
pub struct Version {
    /// Where it lies in the class. The source's own names hold no more of that than it needs.
    pub path: String,
    pub source: Source,
}

pub struct Unassigned {
    /// What its problem could also be called, for it to count.
    pub called: String,
    /// Its path in the class, and in the pupil's hand-in.
    pub path: String,
    pub name: String,
    /// Why it could not be judged under any name, in brackets after a space, or nothing.
    pub obstacle: String,
}

/// What is known of a class before its files are looked at.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub problems: &'a Problems,
    pub settings: &'a ClassSettings,
    pub pattern: Option<&'a PupilPattern>,
}

/// `class` is a folder or a zip. The folders that are `passed_over` are no pupils.
pub fn read(class: &Path, passed_over: &[&Path], known: Known, scratch: &Scratch) -> Result<Class> {
    let passed_over: Vec<PathBuf> =
        passed_over.iter().flat_map(|path| path.canonicalize()).collect();
    let mut walk = Walk { scratch, passed_over, entries: Vec::new(), notes: Vec::new() };
    walk.class(class)?;
    let Walk { passed_over, mut entries, notes, .. } = walk;
    let mut rows = rows_of(&entries, known)?;
    rows.notes.extend(notes);
    // The tests may lie around the class, which is then not out of bounds itself.
    let real_class = files::resolved(class)?;
    let guarded =
        Vec::from_iter(passed_over.into_iter().filter(|folder| !real_class.starts_with(folder)));
    links::cut(&mut entries, &rows, &guarded);
    into_class(&entries, rows, known.problems)
}

/// Whether a pupil may have meant the file with this name as a solution.
pub fn may_be_work(name: &str) -> bool {
    FileKind::of(name).may_be_work()
}

/// The first two steps.
fn rows_of(entries: &[Entry], known: Known) -> Result<Rows> {
    let paths = Vec::from_iter(entries.iter().map(|entry| entry.name.as_str()));
    let tools = ToolFolders::among(&paths);
    let mut files = Vec::new();
    for (entry, path) in paths.iter().enumerate().filter(|(_, path)| !tools.hold(path)) {
        files.push(File { entry, path });
    }
    let has_older_versions = platforms::drop_older_versions(&mut files);

    let mut rows = match (&known.settings.roster, known.pattern) {
        (Some(roster), _) => listed::rows(&files, roster, known)?,
        (None, Some(pattern)) => pattern.rows(&files),
        (None, None) => forms::rows(&files, known)?,
    };
    if has_older_versions {
        rows.notes.push("only the last version of each pupil's hand-in counts".into());
    }
    for works in rows.by_pupil.values_mut() {
        claims::make(works, known.problems, &known.settings.class_name);
    }
    if known.settings.roster.is_none() {
        rows.join_spellings();
        if known.pattern.is_none() {
            doubts::require_pupils(&mut rows, known)?;
        }
    }
    for adjust in &known.settings.adjusts {
        pin(adjust, &paths, &mut rows, known).with_context(|| adjust.place.clone())?;
    }
    Ok(rows)
}

/// Gives the pupil the `source` that an `[[adjust]]` names, if it names one.
fn pin(adjust: &Adjust, paths: &[&str], rows: &mut Rows, known: Known) -> Result<()> {
    let Some(path) = &adjust.source else { return Ok(()) };
    let Some(entry) = paths.iter().position(|own| adjust.pins(own)) else {
        bail!("the class has no file `{path}`; a `source` is a path from the class's top");
    };
    ensure!(FileKind::of(path).is_source(), "`{path}` is no source in a supported language");
    let problem = known.problems.require(&adjust.problem)?;
    let names = Vec::from_iter(rows.by_pupil.keys().map(String::as_str));
    let pupil = names[known.settings.require_pupil(&adjust.pupil, &names)?].to_string();

    rows.strays.retain(|&stray| stray != entry);
    let works = rows.by_pupil.entry(pupil).or_default();
    if works.iter().all(|work| work.entry != entry) {
        works.push(Work::new(entry, paths[entry], "", ""));
    }
    for work in works.iter_mut().filter(|work| work.entry == entry) {
        work.pinned_to.push(problem);
    }
    Ok(())
}

/// The third step.
fn into_class(entries: &[Entry], rows: Rows, problems: &Problems) -> Result<Class> {
    let mut pupils = Vec::new();
    for (name, works) in rows.by_pupil {
        pupils.push(programs::pupil(name, &works, entries, problems)?);
    }
    pupils.sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name));
    let strays = rows.strays.into_iter().map(|index| entries[index].name.clone());
    let (stray_work, other_strays) = strays.partition(|path| may_be_work(path));
    Ok(Class { pupils, stray_work, other_strays, notes: rows.notes, warnings: rows.warnings })
}
