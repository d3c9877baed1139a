//! Finds which of one pupil's files solves which problem, from their names alone.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::forms::Work;
use super::names::{FileKind, Mention, Problems, bare_name, folder_name, split_extension};
use crate::files::split;

/// The first rule that finds anything for a problem decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchedBy {
    /// The file has the problem's name, or lies in a folder that has.
    Name,
    /// That name is a word of the file's, of a project's beside it, or of a folder's.
    Word,
    /// There is one problem, and the pupil has one source.
    OnlySource,
}

#[derive(Debug)]
pub enum Choice<'a> {
    One {
        source: &'a Work,
        rule: MatchedBy,
        helpers: Vec<&'a Work>,
    },
    /// It would take a guess to pick one.
    Several(Vec<&'a Work>),
    /// There is no source. These other files have the problem's name.
    Missing(Vec<&'a Work>),
}

pub struct Matches<'a> {
    /// One for each problem that is marked.
    pub choices: Vec<Choice<'a>>,
    /// What may be work, but is in none of the choices, and not for a problem that is left out.
    pub unassigned: Vec<&'a Work>,
}

/// Files count in this order: those in the pupil's folder, those among everyone's, those in zips.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Precedence {
    zips: usize,
    is_among_everyones: bool,
}

fn precedence(work: &Work) -> Precedence {
    Precedence { zips: work.zips, is_among_everyones: work.problem.is_some() }
}

/// The two things that the names of files cannot tell.
pub trait Contents {
    /// Whether two files hold the same, and so leave nothing to choose.
    fn is_copy(&self, a: &Work, b: &Work) -> bool;
    /// Whether `part` is no program itself, but a piece of the one in `main`.
    fn is_part_of(&self, part: &Work, main: &Work) -> bool;
}

pub struct NamesOnly;

impl Contents for NamesOnly {
    fn is_copy(&self, _: &Work, _: &Work) -> bool {
        false
    }

    fn is_part_of(&self, _: &Work, _: &Work) -> bool {
        false
    }
}

pub fn match_up<'a>(
    works: &'a [Work],
    problems: &Problems,
    contents: &dyn Contents,
) -> Matches<'a> {
    let clues = Clues::new(works, problems);
    let sources = Vec::from_iter(works.iter().filter(|work| FileKind::of(&work.name).is_source()));
    let mut sources_in = HashMap::<Precedence, usize>::new();
    for source in &sources {
        *sources_in.entry(precedence(source)).or_default() += 1;
    }

    let mut found = vec![BTreeMap::<(Precedence, MatchedBy), Vec<&Work>>::new(); problems.marked];
    for source in sources {
        if let Some((problem, rule)) = clues.claim(source, sources_in[&precedence(source)] == 1) {
            found[problem].entry((precedence(source), rule)).or_default().push(source);
        }
    }

    let mut choices = Vec::new();
    let mut used = HashSet::new();
    for (problem, mut by_rule) in found.into_iter().enumerate() {
        let Some(((_, rule), mut candidates)) = by_rule.pop_first() else {
            let is_near = |work: &&Work| {
                FileKind::of(&work.name) != FileKind::ByProduct
                    && clues.by_word(work) == Some(problem)
            };
            let near =
                works.iter().filter(|work| !FileKind::of(&work.name).is_source()).filter(is_near);
            let near = Vec::from_iter(near);
            used.extend(near.iter().map(|work| work.path));
            choices.push(Choice::Missing(near));
            continue;
        };
        if let [named] = candidates[..]
            && !problems.with_grader.contains(&problem)
            && let Some(project) = clues.project_around(named, works, contents)
        {
            candidates = project;
        }
        used.extend(candidates.iter().map(|work| work.path));
        candidates.dedup_by(|a, b| contents.is_copy(a, b));
        choices.push(choose(candidates, rule));
    }
    let is_left = |work: &&Work| {
        let is_for_another =
            clues.by_word(work).is_some_and(|problem| !problems.is_marked(problem));
        FileKind::of(&work.name).may_be_work() && !used.contains(&work.path) && !is_for_another
    };
    Matches { choices, unassigned: works.iter().filter(is_left).collect() }
}

fn is_main(work: &Work) -> bool {
    bare_name(&work.name).eq_ignore_ascii_case("main")
}

fn choose(mut candidates: Vec<&Work>, rule: MatchedBy) -> Choice<'_> {
    if let [source] = candidates[..] {
        return Choice::One { source, rule, helpers: Vec::new() };
    }
    let folder = split(&candidates[0].name).0;
    let are_together = candidates.iter().all(|work| split(&work.name).0 == folder);
    match Vec::from_iter((0..candidates.len()).filter(|&index| is_main(candidates[index])))[..] {
        [main] if are_together => {
            Choice::One { source: candidates.remove(main), rule, helpers: candidates }
        }
        _ => Choice::Several(candidates),
    }
}

/// What the names of a pupil's files say, gathered once so that each file is placed quickly.
struct Clues<'a> {
    problems: &'a Problems,
    /// Each problem with each folder that holds a source of its very name, at any depth.
    has_named_source: HashSet<(usize, &'a str)>,
    /// The folders with a Code::Blocks project that is named for a problem.
    projects: HashMap<&'a str, Mention>,
}

impl<'a> Clues<'a> {
    fn new(works: &'a [Work], problems: &'a Problems) -> Self {
        let mut clues =
            Self { problems, has_named_source: HashSet::new(), projects: HashMap::new() };
        for work in works {
            if let Some(problem) = clues.by_own_name(work) {
                clues.has_named_source.extend(folders(&work.name).map(|folder| (problem, folder)));
            }
            if split_extension(&work.name).1.eq_ignore_ascii_case("cbp")
                && let Some(mention) = problems.mentioned_in(bare_name(&work.name))
                && clues.projects.insert(split(&work.name).0, mention).is_some()
            {
                clues.projects.insert(split(&work.name).0, Mention::Unclear);
            }
        }
        clues
    }

    /// The sources in the folder of `named`, if that is only a helper of a `main` there, and the
    /// folder holds no other problem's solution.
    fn project_around<'w>(
        &self,
        named: &Work,
        works: &'w [Work],
        contents: &dyn Contents,
    ) -> Option<Vec<&'w Work>> {
        let is_beside = |work: &&Work| {
            split(&work.name).0 == split(&named.name).0
                && work.problem == named.problem
                && FileKind::of(&work.name).is_source()
        };
        let project = Vec::from_iter(works.iter().filter(is_beside));
        let mut others = project.iter().filter(|work| work.path != named.path);
        if others.clone().any(|work| self.problems.called(bare_name(&work.name)).is_some()) {
            return None;
        }
        others.any(|main| is_main(main) && contents.is_part_of(named, main)).then_some(project)
    }

    /// The one marked problem that a source may serve, and by which rule.
    fn claim(&self, source: &Work, is_only_source: bool) -> Option<(usize, MatchedBy)> {
        if let Some(problem) = self.by_own_name(source).or_else(|| self.by_folder(source)) {
            return Some((problem, MatchedBy::Name));
        }
        match self.by_word(source) {
            Some(problem) => self.problems.is_marked(problem).then_some((problem, MatchedBy::Word)),
            None if self.problems.marked == 1
                && is_only_source
                && self.mention(source).is_none() =>
            {
                Some((0, MatchedBy::OnlySource))
            }
            None => None,
        }
    }

    fn marked_problem_called(&self, work: &Work, name: &str) -> Option<usize> {
        let problem =
            self.problems.called(name).filter(|&problem| self.problems.is_marked(problem));
        problem.filter(|&problem| work.problem.is_none_or(|shown| shown == problem))
    }

    fn by_own_name(&self, work: &Work) -> Option<usize> {
        if FileKind::of(&work.name) != FileKind::Source {
            return None;
        }
        self.marked_problem_called(work, split_extension(split(&work.name).1).0)
    }

    fn by_folder(&self, work: &Work) -> Option<usize> {
        if FileKind::of(&work.name) != FileKind::Source {
            return None;
        }
        let named = |folder| Some((self.marked_problem_called(work, last_part(folder))?, folder));
        let shown = work.problem.filter(|&problem| self.problems.is_marked(problem));
        let (problem, folder) = folders(&work.name).find_map(named).or(shown.zip(Some("")))?;
        // Beside a file with the problem's name, the others in its folder are only drafts.
        (!self.has_named_source.contains(&(problem, folder))).then_some(problem)
    }

    /// The problem, marked or not, that the form of the hand-in or a word says a file is for.
    fn by_word(&self, work: &Work) -> Option<usize> {
        match (work.problem, self.mention(work)) {
            (Some(problem), _) | (None, Some(Mention::Of(problem))) => Some(problem),
            _ => None,
        }
    }

    /// The nearest name that mentions any problem decides.
    fn mention(&self, work: &Work) -> Option<Mention> {
        let own = self.problems.mentioned_in(bare_name(&work.name));
        let project = || self.projects.get(split(&work.name).0).copied();
        let folder =
            || folders(&work.name).find_map(|folder| self.problems.mentioned_in(last_part(folder)));
        own.or_else(project).or_else(folder)
    }
}

/// The folders that a file lies in, from the innermost to the pupil's own, whose path is empty.
fn folders(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('/').map(|(slash, _)| &name[..slash]).chain([""])
}

fn last_part(folder: &str) -> &str {
    folder_name(split(folder).1)
}
