//! Finds whose each file is, from the paths alone, in any form of hand-in.

use std::collections::{BTreeMap, HashMap};

use super::downloads::{self, Downloads, Found, PupilPattern};
use super::flat::{self, Evidence, Reading};
use super::names::{FileKind, Mention, Problems, bare_name, folder_name, is_zip};
use crate::files::split;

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
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// What is known of a class before its files are looked at.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub problems: &'a Problems,
    /// The name of its folder or zip, which for a download may name the problem.
    pub class_name: &'a str,
    pub pattern: Option<&'a PupilPattern>,
}

/// Whose a path is, and the fields of its [`Work`].
struct Owner {
    pupil: String,
    name: String,
    problem: Option<usize>,
}

enum Placed {
    Known(Owner),
    /// Its name has these readings, among which the whole class decides.
    Open(Vec<Reading>),
    /// A later version has replaced it.
    Superseded,
    Stray,
}

/// In `paths`, a folder's name ends in `/`, and an opened zip is a folder.
pub fn sort_out(paths: &[&str], setting: Setting) -> HandIns {
    let mut hand_ins = HandIns::default();
    let mut placed = Vec::new();
    if let Some(pattern) = setting.pattern {
        placed.extend(paths.iter().map(|path| by_pattern(path, pattern, setting.problems)));
    } else {
        let found = Vec::from_iter(paths.iter().map(|path| downloads::find(path)));
        let forms = Forms::new(paths, Downloads::of(found.iter().flatten()), setting);
        placed.extend(
            paths.iter().zip(&found).map(|(path, found)| forms.place(path, found.as_ref())),
        );
        hand_ins.warnings = forms.downloads.warnings();
    }
    if placed.iter().any(|place| matches!(place, Placed::Superseded)) {
        hand_ins.notes.push("only the last version of each pupil's hand-in counts".into());
    }
    let open = placed
        .iter()
        .filter_map(|place| if let Placed::Open(readings) = place { Some(readings) } else { None });
    let evidence = Evidence::of(open);

    for (index, (path, place)) in paths.iter().zip(placed).enumerate() {
        let is_file = !path.is_empty() && !path.ends_with('/');
        let owner = match place {
            Placed::Known(owner) => Some(owner),
            Placed::Open(readings) => evidence.choose(&readings).map(|reading| Owner {
                pupil: reading.pupil.clone(),
                name: path.to_string(),
                problem: Some(reading.problem),
            }),
            Placed::Superseded => continue,
            Placed::Stray => None,
        };
        let Some(Owner { pupil, name, problem }) = owner else {
            hand_ins.strays.extend(is_file.then_some(index));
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

fn by_pattern(path: &str, pattern: &PupilPattern, problems: &Problems) -> Placed {
    let Some((pupil, [before, after])) = pattern.split(path) else { return Placed::Stray };
    let pupil = pupil.to_string();
    if let Some(inside) = after.strip_prefix('/').or_else(|| after.strip_prefix(".zip/")) {
        let name = format!("{}{inside}", split(before).0);
        return Placed::Known(Owner { pupil, name, problem: None });
    }
    if !after.contains('/') && !FileKind::of(path).may_be_work() {
        return Placed::Stray;
    }
    // The pupil's name stays in the path, and must not be taken for a problem's.
    let without_pupil = format!("{before} {after}");
    let mut names =
        [bare_name(&without_pupil)].into_iter().chain(split(&without_pupil).0.rsplit('/'));
    let problem = match names.find_map(|name| problems.mentioned_in(name)) {
        Some(Mention::Of(problem)) => Some(problem),
        _ => None,
    };
    Placed::Known(Owner { pupil, name: path.into(), problem })
}

/// What must be known of the whole class to place one path.
struct Forms<'a> {
    setting: Setting<'a>,
    downloads: Downloads<'a>,
    /// The top folders that hold everyone's solutions to one problem.
    problem_folders: HashMap<&'a str, usize>,
    has_pupil_folders: bool,
}

impl<'a> Forms<'a> {
    fn new(paths: &[&'a str], downloads: Downloads<'a>, setting: Setting<'a>) -> Self {
        let problems = setting.problems;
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
        Self { setting, downloads, problem_folders, has_pupil_folders }
    }

    fn place(&self, path: &str, found: Option<&Found>) -> Placed {
        if let Some(found) = found {
            return self.in_a_download(found);
        }
        if self.downloads.surround(path) {
            return Placed::Stray;
        }
        let Some((top, rest)) = path.split_once('/') else { return self.at_the_top(path) };
        let Some(&problem) = self.problem_folders.get(top) else {
            return Placed::Known(Owner {
                pupil: folder_name(top).into(),
                name: rest.into(),
                problem: None,
            });
        };
        let name = match rest.split_once('/') {
            Some((folder, _)) => folder_name(folder),
            None if FileKind::of(rest).may_be_work() => bare_name(rest),
            None => return Placed::Stray,
        };
        Placed::Open(flat::readings(name, Some(problem), self.setting.problems))
    }

    fn in_a_download(&self, found: &Found) -> Placed {
        if self.downloads.is_superseded(found) {
            return Placed::Superseded;
        }
        let problems = self.setting.problems;
        let folders = || found.above.rsplit('/').map(folder_name);
        let mut problem = folders().find_map(|folder| problems.called(folder));
        // A name such as `INFO9-sum-411.zip` counts only for a file that names no problem itself.
        let mut own_names = split(found.rest).0.split('/').chain([bare_name(found.rest)]);
        if problem.is_none()
            && own_names.all(|name| problems.mentioned_in(name).is_none())
            && let Some(Mention::Of(named)) = folders()
                .chain([self.setting.class_name])
                .find_map(|name| problems.mentioned_in(name))
        {
            problem = Some(named);
        }
        Placed::Known(Owner {
            pupil: self.downloads.pupil(found),
            name: found.rest.into(),
            problem,
        })
    }

    fn at_the_top(&self, file: &str) -> Placed {
        let problems = self.setting.problems;
        let kind = FileKind::of(file);
        let stem = bare_name(file);
        let whole = |pupil| Placed::Known(Owner { pupil, name: file.into(), problem: None });
        if !kind.may_be_work() {
            Placed::Stray
        } else if kind == FileKind::Archive && problems.called(stem).is_none() {
            whole(stem.into())
        } else if problems.mentioned_in(stem).is_some() {
            Placed::Open(flat::readings(stem, None, problems))
        } else if problems.marked == 1 && !self.has_pupil_folders {
            flat::tidied(stem).map_or(Placed::Stray, whole)
        } else {
            Placed::Stray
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
