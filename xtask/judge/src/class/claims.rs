//! Finds which problem each of a pupil's files is for, from their names alone. All known problems
//! count, so that naming some of them changes nothing.

use std::collections::{HashMap, HashSet};

use super::names::{Mention, Problems, bare_name, folder_name, split_extension};
use super::rows::PupilFile;
use crate::files::split;

/// Sets the claim of each of one pupil's files.
pub fn make(works: &mut [PupilFile], problems: &Problems, class_name: &str) {
    let paths = Vec::from_iter(works.iter().map(|work| format!("{}{}", work.above, work.below)));
    let mut clues = Clues { problems, with_named_source: HashSet::new(), projects: HashMap::new() };
    for (work, path) in works.iter().zip(&paths) {
        clues.add(work, path);
    }
    for (work, path) in works.iter_mut().zip(&paths) {
        let of_the_class = || problems.mentioned_in(class_name).filter(|_| work.is_downloaded);
        work.claim = clues.claim(work, path).or_else(of_the_class);
    }
}

/// What the names of a pupil's other files say.
struct Clues<'a> {
    problems: &'a Problems,
    /// Each problem with each folder that holds a source of its very name, at any depth.
    with_named_source: HashSet<(usize, &'a str)>,
    /// The folders with a Code::Blocks project that is named for a problem.
    projects: HashMap<&'a str, Mention>,
}

impl<'a> Clues<'a> {
    fn add(&mut self, work: &PupilFile, path: &'a str) {
        if let Some(problem) =
            self.problems.called(bare_name(path)).filter(|_| work.kind.is_source())
        {
            self.with_named_source.extend(folders(path).map(|folder| (problem, folder)));
        }
        if split_extension(path).1.eq_ignore_ascii_case("cbp")
            && let Some(mention) = self.problems.mentioned_in(bare_name(path))
            && self.projects.insert(split(path).0, mention).is_some()
        {
            self.projects.insert(split(path).0, Mention::Unclear);
        }
    }

    /// `path` is the file's, without the pupil's name.
    fn claim(&self, work: &PupilFile, path: &str) -> Option<Mention> {
        let problems = self.problems;
        // The teacher made the folders above the pupil, so `b/Ana/a.cpp` is for `b`.
        let by_teacher = folders(&work.above).find_map(|own| problems.with_title(last_part(own)));
        let by_name = by_teacher.or_else(|| problems.called(bare_name(path)));
        if let Some(problem) = by_name.or_else(|| self.by_folder(path)) {
            return Some(Mention::Of(problem));
        }
        // The nearest name that mentions any problem decides.
        let project = || self.projects.get(split(path).0).copied();
        let folder = || folders(path).find_map(|folder| problems.mentioned_in(last_part(folder)));
        problems.mentioned_in(bare_name(path)).or_else(project).or_else(folder)
    }

    /// Where `sum/` holds a `sum.c`, its `max (1).c` is left to speak for itself.
    fn by_folder(&self, path: &str) -> Option<usize> {
        let named = |folder| Some((self.problems.called(last_part(folder))?, folder));
        let (problem, folder) = folders(path).find_map(named)?;
        (!self.with_named_source.contains(&(problem, folder))).then_some(problem)
    }
}

/// The paths of the folders that a file lies in, from the innermost.
fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..slash])
}

fn last_part(folder: &str) -> &str {
    folder_name(split(folder).1)
}
