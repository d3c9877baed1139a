//! Finds which of a pupil's sources are programs, which are their helpers, and which are copies.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::names::{FileKind, Mention, Problems, bare_name, folder_name, is_zip, language_of};
use super::rows::PupilFile;
use super::walk::Entry;
use super::{HandIn, Known, Pupil, Scaling, Unassigned, Version, platforms};
use crate::compile::Source;
use crate::files::{fingerprint::Fingerprint, some_of, split};

const MOST_VERSIONS: usize = 20;

/// One of a pupil's sources.
struct Candidate<'a> {
    work: &'a PupilFile,
    source: Source,
    /// Its own, or else that of the sources that it uses.
    claim: Option<Mention>,
    runs_alone: bool,
    scaling: Option<&'a Scaling>,
    /// The pupil's other files that it is built with.
    uses: Vec<PathBuf>,
}

/// A source in C or C++ without a `main`, by its index among the candidates.
struct LinkablePart {
    index: usize,
    defines: BTreeSet<String>,
    names: BTreeSet<String>,
}

struct OwnFiles<'a> {
    works: &'a [PupilFile],
    entries: &'a [Entry],
    problems: &'a Problems,
    candidates: Vec<Candidate<'a>>,
}

pub fn pupil(name: String, works: &[PupilFile], entries: &[Entry], known: Known) -> Result<Pupil> {
    let problems = known.problems;
    let mut files = OwnFiles { works, entries, problems, candidates: Vec::new() };
    files.find_candidates(known);
    files.find_uses();

    let mut hand_ins = Vec::new();
    for problem in 0..problems.marked {
        let hand_in = files.hand_in(problem);
        let count = hand_in.versions().len();
        ensure!(
            count <= MOST_VERSIONS,
            "{name} has {count} versions of {}, and {MOST_VERSIONS} are judged at most; name one as \
             the `source` of an [[adjust]] in the class's settings",
            problems.title(problem)
        );
        hand_ins.push(hand_in);
    }
    let unassigned = files.unassigned(&hand_ins);
    Ok(Pupil { name, hand_ins, unassigned })
}

impl<'a> OwnFiles<'a> {
    fn find_candidates(&mut self, known: Known<'a>) {
        let mut own_files: Vec<(String, PathBuf)> = Vec::new();
        for work in self.works.iter().filter(|work| work.kind.may_be_needed()) {
            let Entry { name, path, .. } = &self.entries[work.entry];
            let restored = work.is_downloaded.then(|| platforms::own_name(name)).flatten();
            let restored =
                restored.filter(|restored| own_files.iter().all(|(taken, _)| taken != restored));
            own_files.push((restored.unwrap_or(name.clone()), path.clone()));
        }
        let own_files: Arc<[_]> = own_files.into();
        for work in self.works {
            let entry = &self.entries[work.entry];
            if !work.kind.is_source() || entry.trouble.is_some() {
                continue;
            }
            let source = Source {
                name: entry.name.clone(),
                language: language_of(&entry.name),
                own_files: Some(own_files.clone()),
                ..Source::new(&entry.path)
            };
            let runs_alone = source.runs_alone();
            let claim = work.claim;
            self.candidates.push(Candidate {
                work,
                source,
                claim,
                runs_alone,
                scaling: known.settings.scaling_of(&entry.name),
                uses: Vec::new(),
            });
        }
        // Of two versions with the same points, the one with the plainer name is shown.
        let zips = |name: &str| name.split('/').filter(|part| is_zip(part)).count();
        self.candidates
            .sort_by_key(|program| (zips(&program.source.name), program.source.name.len()));
    }

    fn find_uses(&mut self) {
        let mut parts = Vec::new();
        for (index, part) in self
            .candidates
            .iter()
            .enumerate()
            .filter(|(_, part)| !part.runs_alone && part.source.is_linked())
        {
            parts.push(LinkablePart {
                index,
                defines: part.source.defined_names(),
                names: part.source.names(),
            });
        }
        for index in 0..self.candidates.len() {
            let helpers = self.linked_with(&self.candidates[index], &parts);
            let own = &mut self.candidates[index];
            own.source.helpers = helpers;
            own.uses =
                own.source.own_files_in_use().into_iter().map(|(_, file)| file.into()).collect();
        }
        for index in 0..self.candidates.len() {
            let own = &self.candidates[index];
            let used = self.candidates.iter().filter(|other| own.uses.contains(&other.source.file));
            let mut claims = Vec::from_iter(used.filter_map(|other| other.work.claim));
            claims.dedup();
            if let (None, &[claim]) = (own.claim, &claims[..]) {
                self.candidates[index].claim = Some(claim);
            }
        }
    }

    /// The sources without a `main` that lie beside a program in C or C++, and belong to it.
    fn linked_with(&self, program: &Candidate, parts: &[LinkablePart]) -> Vec<PathBuf> {
        if parts.is_empty() || !program.runs_alone || !program.source.is_linked() {
            return Vec::new();
        }
        let mut open = Vec::from_iter(parts);
        open.retain(|part| {
            split(&self.candidates[part.index].source.name).0 == split(&program.source.name).0
        });
        let mut names = program.source.names();
        let mut linked = Vec::new();
        while let Some(next) = open.iter().position(|part| {
            match (program.work.claim, self.candidates[part.index].work.claim) {
                (Some(problem), Some(other)) => problem == other,
                _ => !part.defines.is_disjoint(&names),
            }
        }) {
            let part = open.remove(next);
            names.extend(part.names.iter().cloned());
            linked.push(self.candidates[part.index].source.file.clone());
        }
        linked
    }

    /// What a grader calls has no `main`, and is the solution all the same.
    fn is_helper(&self, own: &Candidate) -> bool {
        let problem = own.claim.and_then(Mention::problem);
        if own.runs_alone || problem.is_some_and(|problem| self.problems.has_grader(problem)) {
            return false;
        }
        self.candidates.iter().any(|user| {
            user.uses.contains(&own.source.file)
                && !own.uses.contains(&user.source.file)
                && (own.claim.is_none() || own.claim == user.claim)
        })
    }

    /// The programs that are `wanted`, without their copies.
    fn programs(&self, is_wanted: impl Fn(&Candidate) -> bool) -> Vec<&Candidate<'a>> {
        let wanted = self.candidates.iter().filter(|own| is_wanted(own) && !self.is_helper(own));
        let mut programs = Vec::from_iter(wanted);
        if programs.len() > 1 {
            let mut seen = HashSet::new();
            programs.retain(|program| {
                seen.insert((content(program), program.scaling.map(|scaling| &scaling.folder)))
            });
        }
        programs
    }

    /// A program gets the files that it may need, named from the folder that holds them all. Its runs
    /// are kept by those, so neither the pupil's name nor next week's work is among them.
    fn version(&self, program: &Candidate) -> Version {
        let all = program.source.own_files.as_deref().unwrap_or_default();
        let name =
            all.iter().find(|(_, file)| *file == program.source.file).map_or("", |(name, _)| name);
        let has_classes = program.source.language.is_some_and(|language| language.has_classes);
        let may_be_needed = |(other, file): &&(String, PathBuf)| {
            let is_near = other.starts_with(split(name).0);
            match self.candidates.iter().find(|candidate| candidate.source.file == *file) {
                _ if *file == program.source.file || program.uses.contains(file) => true,
                // Java takes a class from a program beside it without an import.
                Some(source) if source.runs_alone => {
                    is_near && (has_classes || source.claim.is_none())
                }
                Some(source) => is_near || source.claim.is_none(),
                None => is_near,
            }
        };
        let needed = Vec::from_iter(all.iter().filter(may_be_needed));
        let mut top = split(name).0;
        while !needed.iter().all(|(other, _)| other.starts_with(top)) {
            top = split(&top[..top.len() - 1]).0;
        }
        let own_files =
            needed.iter().map(|(other, file)| (other[top.len()..].into(), file.clone()));
        let source = Source {
            name: name[top.len()..].into(),
            own_files: Some(own_files.collect()),
            ..program.source.clone()
        };
        Version { path: program.source.name.clone(), source, scaling: program.scaling.cloned() }
    }

    fn hand_in(&self, problem: usize) -> HandIn {
        let is_pinned = |work: &PupilFile| work.pinned_to.contains(&problem);
        let mut versions = Vec::from_iter(self.candidates.iter().filter(|own| is_pinned(own.work)));
        if !self.works.iter().any(is_pinned) {
            versions = self.programs(|own| own.claim == Some(Mention::Of(problem)));
        }
        if !versions.is_empty() {
            return HandIn::Versions(
                versions.iter().map(|program| self.version(program)).collect(),
            );
        }
        if self.problems.marked == 1
            && let [only] = self.programs(|_| true)[..]
            && only.claim.is_none()
            && only.work.pinned_to.is_empty()
        {
            return HandIn::OnlySource(self.version(only).into());
        }
        let is_near = |work: &&PupilFile| {
            work.kind != FileKind::ByProduct && work.claim == Some(Mention::Of(problem))
        };
        let mut near = Vec::from_iter(self.works.iter().filter(is_near));
        if self.works.is_empty() {
            return HandIn::Absent("nothing was handed in".into());
        } else if !self.works.iter().any(|work| work.kind.may_be_work()) {
            near = self.works.iter().collect();
        } else if near.is_empty() {
            return HandIn::Absent("no source for it was found".into());
        }
        let names = near
            .iter()
            .map(|work| format!("{}{}", self.entries[work.entry].name, self.obstacle(work)));
        HandIn::Unusable(format!(
            "no source for it was found, only {}",
            some_of(&Vec::from_iter(names))
        ))
    }

    /// What may be work, and is neither judged, nor used, nor named in a hand-in's reason.
    fn unassigned(&self, hand_ins: &[HandIn]) -> Vec<Unassigned> {
        let has_only_source = matches!(hand_ins, [HandIn::OnlySource(_)]);
        let mut placed = HashSet::<&Path>::new();
        for own in &self.candidates {
            let is_for_one = own.claim.and_then(Mention::problem).is_some();
            if is_for_one || has_only_source || !own.work.pinned_to.is_empty() {
                placed.insert(&own.source.file);
                placed.extend(own.uses.iter().map(PathBuf::as_path));
            }
        }
        let mut unassigned = Vec::new();
        for work in self.works.iter().filter(|work| work.kind.may_be_work()) {
            let entry = &self.entries[work.entry];
            let problem = work.claim.and_then(Mention::problem);
            let is_told = problem.is_some_and(|problem| {
                hand_ins.get(problem).is_none_or(|own| matches!(own, HandIn::Unusable(_)))
            });
            if !is_told && !placed.contains(&*entry.path) {
                let path = entry.name.clone();
                let mut folders =
                    split(&work.above).0.split('/').chain(split(&work.below).0.split('/'));
                let folder = folders.find(|folder| folder.contains(char::is_alphanumeric));
                unassigned.push(Unassigned {
                    called: folder.map_or(bare_name(&work.below), folder_name).trim().into(),
                    path,
                    obstacle: self.obstacle(work),
                });
            }
        }
        unassigned
    }

    fn obstacle(&self, work: &PupilFile) -> String {
        match (&self.entries[work.entry].trouble, work.kind) {
            (Some(trouble), _) => format!(" (it cannot be opened: {trouble})"),
            (None, FileKind::Archive) => " (it cannot be opened: only a zip can)".into(),
            (None, FileKind::OtherLanguage) => " (its language is not supported)".into(),
            (None, _) => String::new(),
        }
    }
}

/// Two programs with the same language and the same bytes in all their files are copies.
fn content(program: &Candidate) -> String {
    let mut print = Fingerprint::default();
    print.add(program.source.language.map(|language| language.name));
    if !program.source.file.is_file() {
        print.add(&program.source.file);
    }
    for file in [&program.source.file].into_iter().chain(&program.uses) {
        print.add_content(file);
    }
    print.finish()
}
