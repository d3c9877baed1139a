//! Proposes a pupil for each file, where there is no class list, from the form that the class has.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::doubts::{self, Doubt};
use super::names::{FileKind, Problems, bare_name, folder_name};
use super::platforms::Downloads;
use super::rows::{File, PupilFile, Rows};
use super::{Known, people};

struct Forms<'a> {
    problems: &'a Problems,
    downloads: Downloads<'a>,
    /// The top folders that hold everyone's solutions to one problem.
    problem_folders: BTreeMap<&'a str, usize>,
    has_pupil_folders: bool,
    rows: Rows,
    /// Each name of a file or folder that a problem's was cut out of.
    cut: BTreeSet<&'a str>,
    /// The first thing that can be read in two ways.
    doubt: Option<String>,
}

pub fn rows(files: &[File], known: Known) -> Result<Rows> {
    let mut rows = Rows::default();
    let mut files = files.to_vec();
    let mut downloads = Downloads::among(&files);
    while downloads.is_empty()
        && let Some(top) = wrapper(&files, known)
    {
        for &file in files.iter().filter(|file| !file.path.starts_with(top)) {
            rows.add_stray(file);
        }
        files = inside(&files, top);
        downloads = Downloads::among(&files);
        rows.wrapper += top;
    }
    if !rows.wrapper.is_empty() {
        rows.notes.push(format!("the pupils are taken from inside {}", rows.wrapper));
    }
    rows.warnings = downloads.warnings();

    let mut forms = Forms::new(&files, downloads, rows, known.problems);
    for &file in &files {
        if forms.place(file).is_none() {
            forms.rows.add_stray(file);
        }
    }
    let Forms { rows, cut, doubt, .. } = forms;
    if let Some(cause) = doubt.or_else(|| doubts::cut_too_much(&cut, &rows)) {
        return Err(Doubt::among(&rows, cause).error(&rows, known));
    }

    Ok(rows)
}

fn inside<'a>(files: &[File<'a>], folder: &str) -> Vec<File<'a>> {
    let within = |file: &File<'a>| Some(File { path: file.path.strip_prefix(folder)?, ..*file });
    files.iter().filter_map(within).collect()
}

/// The top folder, with its `/`, if it holds all the work, and that is of several pupils.
fn wrapper<'a>(files: &[File<'a>], known: Known) -> Option<&'a str> {
    let problems = known.problems;
    let work = Vec::from_iter(files.iter().copied().filter(File::may_be_work));
    let first = work.first()?.path;
    let top = &first[..=first.find('/')?];
    let name = folder_name(top.trim_end_matches('/'));
    if !work.iter().all(|file| file.path.starts_with(top)) || problems.called(name).is_some() {
        return None;
    }
    let work = inside(&work, top);
    let mut folders = BTreeSet::new();
    let mut stems = BTreeSet::new();
    for file in &work {
        match doubts::personal_folder(file.path, problems) {
            Some(folder) => _ = folders.insert(folder),
            None if problems.marked == 1 || problems.mentioned_in(file.path).is_some() => {
                stems.insert(people::personal_part(bare_name(file.path), problems));
            }
            None => {}
        }
    }
    // A file that is called only after its problem lies among one pupil's.
    let people = folders.len() + if stems.contains(&None) { 0 } else { stems.len() };
    (people >= 2 || name == known.settings.class_name || wrapper(&work, known).is_some())
        .then_some(top)
}

impl<'a> Forms<'a> {
    fn new(
        files: &[File<'a>],
        downloads: Downloads<'a>,
        rows: Rows,
        problems: &'a Problems,
    ) -> Self {
        // The names of the sources, and of the folders with sources, in each top folder.
        let mut by_top = BTreeMap::<&str, Vec<&str>>::new();
        for file in
            files.iter().filter(|&&file| file.may_be_work() && downloads.get(file).is_none())
        {
            if let Some((top, rest)) = file.path.split_once('/') {
                by_top.entry(top).or_default().push(first_name(rest));
            }
        }
        let has_pupil_folders =
            by_top.keys().any(|top| problems.called(folder_name(top)).is_none());
        let may_be_pupils = has_pupil_folders || by_top.len() == 1;

        let mut doubt = None;
        let mut problem_folders = BTreeMap::new();
        for (top, names) in by_top {
            let Some(problem) = problems.called(folder_name(top)) else { continue };
            // A pupil called Max has a folder like that of the problem `max`, but no names of people in it.
            let is_impersonal = |name: &&str| {
                name.contains(char::is_alphabetic)
                    && people::personal_part(name, problems).is_none()
            };
            let is_pupils = if has_pupil_folders {
                names.iter().any(is_impersonal)
            } else {
                may_be_pupils && names.iter().all(is_impersonal)
            };
            if is_pupils {
                continue;
            }
            let names_another =
                |name: &&str| problems.occurrences(name).iter().any(|own| own.problem != problem);
            if has_pupil_folders && names.iter().any(names_another) {
                doubt = Some(format!("{top} may be a problem's folder, or a pupil's"));
            }
            problem_folders.insert(top, problem);
        }
        let cut = BTreeSet::new();
        Self { problems, downloads, problem_folders, has_pupil_folders, rows, cut, doubt }
    }

    /// Gives the file to its pupil. Returns none if it is nobody's.
    fn place(&mut self, file: File<'a>) -> Option<()> {
        if let Some(found) = self.downloads.get(file) {
            let work = PupilFile::new(file, found.above, found.rest);
            self.rows.add(
                &self.downloads.pupil(found),
                file,
                PupilFile { is_downloaded: true, ..work },
            );
            return Some(());
        }
        if self.downloads.surround(file) {
            return None;
        }
        let (pupil, work) = match file.path.split_once('/') {
            None => self.at_the_top(file)?,
            Some((top, rest)) => self.in_a_folder(file, top, rest)?,
        };
        self.rows.add(&pupil, file, work);
        Some(())
    }

    fn in_a_folder(
        &mut self,
        file: File<'a>,
        top: &str,
        rest: &'a str,
    ) -> Option<(String, PupilFile)> {
        let Some(&problem) = self.problem_folders.get(top) else {
            // Where all folders are problems', so is one that nobody has solved.
            let is_unsolved = !self.has_pupil_folders && !self.problem_folders.is_empty();
            let is_problems = is_unsolved && self.problems.called(folder_name(top)).is_some();
            let work = PupilFile::new(file, "", rest);
            return (!is_problems).then(|| (folder_name(top).into(), work));
        };
        let below = match rest.split_once('/') {
            Some((_, below)) => below,
            None if file.may_be_work() => "",
            None => return None,
        };
        let name = first_name(rest);
        let mut occurrences = self.problems.occurrences(name).into_iter();
        let pupil = match occurrences.rfind(|found| found.problem == problem) {
            Some(found) => {
                self.cut.insert(name);
                people::around(name, &found.place)?
            }
            None => people::tidied(name)?,
        };
        Some((pupil, PupilFile::new(file, &format!("{top}/"), below)))
    }

    fn at_the_top(&mut self, file: File<'a>) -> Option<(String, PupilFile)> {
        let stem = bare_name(file.path);
        let work = |below| PupilFile::new(file, "", below);
        if !file.may_be_work() {
            return None;
        }
        if FileKind::of(file.path) == FileKind::Archive && self.problems.called(stem).is_none() {
            return Some((stem.into(), work("")));
        }
        let occurrences = self.problems.occurrences(stem);
        let Some(last) = occurrences.last() else {
            let is_pupils = self.problems.marked == 1 && !self.has_pupil_folders;
            return Some((people::tidied(stem).filter(|_| is_pupils)?, work("")));
        };
        if occurrences.iter().any(|other| other.problem != last.problem) {
            self.doubt.get_or_insert(format!("{} names two problems", file.path));
        }
        let pupil = people::around(stem, &last.place)?;
        self.cut.insert(stem);
        Some((pupil, work(&stem[last.place.clone()])))
    }
}

/// The name of a path's first folder, or else of its file.
fn first_name(path: &str) -> &str {
    path.split_once('/').map_or(bare_name(path), |(folder, _)| folder_name(folder))
}
