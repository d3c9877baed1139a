//! A class's hand-ins, decided in three steps: whose each file is ([`whole_names`], for which
//! [`forms`] proposes the names if there is no list), which problem it is for ([`claims`]), and which files make one program
//! ([`programs`]). The first two need only the paths.

mod claims;
mod doubts;
mod forms;
mod links;

mod names;
mod pattern;
mod people;
mod platforms;
mod programs;
mod roster;
mod rows;
mod settings;
mod sheet;
#[cfg(test)]
mod tests;
mod tools;
mod walk;
mod whole_names;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use self::names::FileKind;
pub use self::names::{Problems, find_problem, is_hidden};
pub use self::pattern::PupilPattern;
use self::roster::Roster;
use self::rows::{File, PupilFile, Rows};
pub use self::settings::{Adjust, Change, ClassSettings, Feedback, Scaling};
pub use self::sheet::Sheet;
use self::tools::ToolFolders;
use self::walk::{Entry, Walk};
use crate::compile::Source;
use crate::files::{self, scratch::Scratch, some_of};
use crate::rules::pattern::Pattern;

/// The hidden files by which a folder of results is known: its record, and an earlier release's verdicts.
pub const RESULTS_FILES: [&str; 2] = [".judge-results", ".judge-verdicts"];

pub struct Class {
    pub pupils: Vec<Pupil>,
    /// The list, or else the names of the rows.
    pub roster: Roster,
    /// The files that the settings leave out.
    pub ignored: Vec<String>,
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
    pub scaling: Option<Scaling>,
}

pub struct Unassigned {
    /// What its problem could also be called, for it to count.
    pub called: String,
    /// Its path in the class.
    pub path: String,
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
    let mut walk =
        Walk { scratch, passed_over, entries: Vec::new(), notes: Vec::new(), garbled: Vec::new() };
    walk.class(class)?;
    let Walk { passed_over, mut entries, notes, garbled, .. } = walk;
    let mut rows = rows_of(&entries, known).map_err(|stop| match garbled.first() {
        Some(note) => anyhow!(
            "{stop:#}\nThe cause may be that {note}; unpack it with the program that made it."
        ),
        None => stop,
    })?;
    rows.notes.extend([notes, garbled].concat());
    // The tests may lie around the class, which is then not out of bounds itself.
    let real_class = files::resolved(class)?;
    let guarded =
        Vec::from_iter(passed_over.into_iter().filter(|folder| !real_class.starts_with(folder)));
    links::cut(&mut entries, &rows, &guarded);
    into_class(&entries, rows, known)
}

/// Whether a pupil may have meant the file with this name as a solution.
pub fn may_be_work(name: &str) -> bool {
    FileKind::of(name).may_be_work()
}

/// The first two steps.
fn rows_of(entries: &[Entry], known: Known) -> Result<Rows> {
    let paths = Vec::from_iter(entries.iter().map(|entry| entry.name.as_str()));
    let (mut files, ignored) = not_ignored(&paths, known.settings)?;
    let tools = ToolFolders::among(&paths);
    let mut of_tools = BTreeSet::new();
    files.retain(|file| {
        let Some(folder) = tools.holding(file.path) else { return true };
        // A stray mark of an environment must not hide `scripts/sum.py`.
        let is_solution = files::split(file.path).0.len() == folder.len() + 1
            && known.problems.called(names::bare_name(file.path)).is_some();
        of_tools.extend((file.may_be_work() && !is_solution).then_some(folder));
        file.may_be_work() && is_solution
    });
    let has_older_versions = platforms::drop_older_versions(&mut files);

    let mut rows = match (&known.settings.roster, known.pattern) {
        (Some(roster), _) => whole_names::rows(&files, roster, known)?,
        (None, Some(pattern)) => pattern.rows(&files),
        (None, None) => forms::rows(&files, known)?,
    };
    rows.ignored = ignored;
    rows.notes.extend(
        has_older_versions.then(|| "only the last version of each pupil's hand-in counts".into()),
    );
    if !of_tools.is_empty() {
        rows.notes.push(format!(
            "tools have made these folders, so their sources are not judged: {}",
            some_of(&Vec::from_iter(of_tools))
        ));
    }
    for works in rows.by_pupil.values_mut() {
        claims::make(works, known.problems, &known.settings.class_name);
    }
    if let Some(roster) = &known.settings.roster {
        rows.roster = roster.clone();
    } else {
        rows.join_spellings();
        let roster = Roster::of(rows.by_pupil.keys());
        doubts::require_pupils(&mut rows, &paths, &roster, known)?;
        rows.roster = roster;
    }
    for adjust in &known.settings.adjusts {
        pin(adjust, &paths, &mut rows, known).with_context(|| adjust.place.clone())?;
    }
    for scaling in &known.settings.scalings {
        let Scaling { place, folder, .. } = scaling;
        let is_there =
            paths.iter().any(|path| path.contains('/') && scaling.holds(files::split(path).0));
        ensure!(
            is_there && !folder.is_empty(),
            "{place}: the class has no folder or zip `{folder}`; give its path from the class's top"
        );
    }
    Ok(rows)
}

/// The files that count, and the paths of the others.
fn not_ignored<'a>(
    paths: &[&'a str],
    settings: &ClassSettings,
) -> Result<(Vec<File<'a>>, Vec<String>)> {
    let mut is_ignored = vec![false; paths.len()];
    for text in &settings.ignore {
        let pattern = Pattern::of_paths(text)?;
        let fitting = Vec::from_iter(
            (0..paths.len()).filter(|&entry| pattern.fits(&settings::as_path(paths[entry]))),
        );
        ensure!(
            !fitting.is_empty(),
            "{}: `{text}` in `ignore` fits nothing; it starts from the class's top",
            settings.file_name
        );
        for entry in fitting {
            is_ignored[entry] = true;
        }
    }
    let files = paths.iter().enumerate().map(|(entry, path)| File { entry, path });
    let (ignored, counted): (Vec<_>, _) = files.partition(|file| is_ignored[file.entry]);
    Ok((
        counted,
        ignored.iter().filter(|file| !file.is_folder()).map(|file| file.path.into()).collect(),
    ))
}

/// Gives the pupil the `source` that an `[[adjust]]` names, if it names one.
fn pin(adjust: &Adjust, paths: &[&str], rows: &mut Rows, known: Known) -> Result<()> {
    let Some(path) = &adjust.source else { return Ok(()) };
    let Some(entry) = paths.iter().position(|own| adjust.pins(own)) else {
        bail!("the class has no file `{path}`; a `source` is a path from the class's top");
    };
    ensure!(FileKind::of(path).is_source(), "`{path}` is no source in a supported language");
    let problem = known.problems.require(&adjust.problem)?;
    let pupil = rows.roster.require(&adjust.pupil)?.to_string();

    rows.strays.retain(|&stray| stray != entry);
    let works = rows.by_pupil.entry(pupil).or_default();
    if works.iter().all(|work| work.entry != entry) {
        works.push(PupilFile::new(File { entry, path: paths[entry] }, "", ""));
    }
    for work in works.iter_mut().filter(|work| work.entry == entry) {
        work.pinned_to.push(problem);
    }
    Ok(())
}

/// The third step.
fn into_class(entries: &[Entry], mut rows: Rows, known: Known) -> Result<Class> {
    let idle = Vec::from_iter(
        rows.by_pupil.iter().filter(|(_, files)| files.is_empty()).map(|(name, _)| name.as_str()),
    );
    if known.settings.roster.is_some() && !idle.is_empty() {
        rows.notes.push(format!("nothing was handed in by {}", idle.join(", ")));
    }
    let mut pupils = Vec::new();
    for (name, works) in rows.by_pupil {
        pupils.push(programs::pupil(name, &works, entries, known)?);
    }
    pupils.sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name));
    let strays = rows.strays.into_iter().map(|index| entries[index].name.clone());
    let (stray_work, other_strays) = strays.partition(|path| may_be_work(path));
    Ok(Class {
        pupils,
        roster: rows.roster,
        ignored: rows.ignored,
        stray_work,
        other_strays,
        notes: rows.notes,
        warnings: rows.warnings,
    })
}
