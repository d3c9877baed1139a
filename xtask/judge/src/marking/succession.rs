//! Which of today's pupils each earlier row belongs to, and which marks would be lost.

use std::collections::{HashMap, HashSet};

use super::adjustments::Adjustments;
use super::contest::Contest;
use super::marks::{Mark, MarkedPupil, Marks, SourceText};
use super::store::Kept;
use crate::class::{Class, ClassSettings, HandIn, Pupil, fold};

#[derive(Default)]
pub struct Succession {
    /// By today's name of a pupil, the names of that pupil's earlier rows.
    earlier_names: HashMap<String, Vec<String>>,
    /// By an earlier name, today's.
    todays_names: HashMap<String, String>,
    /// The earlier pupils and problems whose source is now in another row.
    moved: HashSet<(String, String)>,
    pub is_another_class: bool,
}

impl Succession {
    /// A row is followed by its name, however that is spelt. In a class at the same path, it is
    /// also followed by its sources.
    pub fn find(
        kept: &Kept,
        class: &Class,
        contest: &Contest,
        settings: &ClassSettings,
        is_same_path: bool,
    ) -> Self {
        let today = Vec::from_iter(class.pupils.iter().map(|pupil| pupil.name.as_str()));
        let present = HashSet::<&str>::from_iter(today.iter().copied());
        let mut succession = Self::default();
        for name in kept.pupils.iter().filter(|name| present.contains(name.as_str())) {
            succession.link(name, name);
        }
        for name in kept.pupils.iter().filter(|name| !present.contains(name.as_str())) {
            let namesake = settings.find_pupil(name, &today).map(|index| today[index]);
            match namesake.filter(|&own| !succession.has_rival(kept, name, own)) {
                Some(own) => succession.link(name, own),
                None if is_same_path => succession.follow_sources(name, kept, class, contest),
                None => {}
            }
        }
        // A class may move or shrink, and its pupils may change, but not both at once.
        let stayed = succession.todays_names.len();
        let has_shrunk = is_same_path && 2 * succession.earlier_names.len() > today.len();
        succession.is_another_class = 2 * stayed < kept.pupils.len() && !has_shrunk;
        succession
    }

    fn link(&mut self, earlier: &str, today: &str) {
        self.earlier_names.entry(today.into()).or_default().push(earlier.into());
        self.todays_names.insert(earlier.into(), today.into());
    }

    /// The earlier marks of one of today's pupils for a problem.
    fn marks<'a>(&self, kept: &'a Kept, pupil: &str, problem: &str) -> Vec<&'a Mark> {
        let names = self.earlier_names.get(pupil).into_iter().flatten();
        names.filter_map(|name| kept.mark(name, problem)).collect()
    }

    /// Of rows that were merged, the best mark counts.
    pub fn mark<'a>(&self, kept: &'a Kept, pupil: &str, problem: &str) -> Option<&'a Mark> {
        let merit = |mark: &Mark| (mark.has_source(), mark.worth());
        let marks = self.marks(kept, pupil, problem).into_iter();
        marks.reduce(|best, mark| if merit(mark) > merit(best) { mark } else { best })
    }

    /// Two rows that both had a source for one problem were two pupils.
    fn has_rival(&self, kept: &Kept, earlier: &str, today: &str) -> bool {
        kept.problems.iter().any(|problem| {
            kept.mark(earlier, problem).is_some_and(Mark::has_source)
                && self.mark(kept, today, problem).is_some_and(Mark::has_source)
        })
    }

    /// Looks for each source of an earlier row among what the pupils have gained since.
    fn follow_sources(&mut self, earlier: &str, kept: &Kept, class: &Class, contest: &Contest) {
        let mut heirs = Vec::new();
        for (index, assignment) in contest.assignments.iter().enumerate() {
            let problem = &assignment.name;
            let Some(lost) = kept.mark(earlier, problem).and_then(|mark| mark.sources.first())
            else {
                continue;
            };
            let has_gained = |pupil: &&Pupil| {
                let sources = pupil.hand_ins[index].sources().iter();
                let texts = Vec::from_iter(sources.map(|source| SourceText::text_of(&source.file)));
                let had = self.marks(kept, &pupil.name, problem);
                let mut had = had.iter().filter_map(|mark| mark.sources.first());
                texts.contains(&lost.text)
                    && had.all(|own| own.text != lost.text && texts.contains(&own.text))
            };
            if let Some(heir) = class.pupils.iter().find(has_gained) {
                heirs.push(&heir.name);
                self.moved.insert((earlier.into(), problem.clone()));
            }
        }
        if let Some(heir) = heirs.first() {
            self.link(earlier, heir);
        }
    }

    /// Whoever has left the class keeps a row for as long as a kept problem holds a mark of theirs.
    pub fn keep_departed(&mut self, kept: &Kept, class: &mut Class, contest: &Contest) {
        for name in &kept.pupils {
            let mut marks = contest.kept.iter().filter_map(|problem| kept.mark(name, problem));
            if !self.todays_names.contains_key(name)
                && marks.any(|mark| mark.has_source() || mark.adjustment.is_some())
            {
                class.notes.push(format!(
                    "{name} is no longer in the class, and keeps a row for the kept marks"
                ));
                let hand_ins = vec![HandIn::nothing(); contest.assignments.len()];
                class.pupils.push(Pupil { name: name.clone(), hand_ins, unassigned: Vec::new() });
                self.link(name, name);
            }
        }
        class.pupils.sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name));
    }

    pub fn losses(
        &self,
        kept: &Kept,
        class: &Class,
        contest: &Contest,
        adjustments: &Adjustments,
    ) -> Vec<String> {
        let mut losses = Vec::new();
        for problem in &contest.gone {
            losses.push(format!(
                "everyone's marks for {problem}, which is no longer among the tests"
            ));
        }
        let today = HashMap::<_, _>::from_iter(class.pupils.iter().map(|own| (&own.name, own)));
        for name in &kept.pupils {
            let pupil = self.todays_names.get(name).map(|name| today[name]);
            let mut lost = Vec::new();
            for (index, assignment) in contest.assignments.iter().enumerate() {
                let problem = &assignment.name;
                let Some(points) = kept.points(name, problem) else { continue };
                // Of an older folder, only the points are known.
                let is_earned = || {
                    points > assignment.free_points()
                        && pupil.is_none_or(|own| adjustments.of(&own.name, problem).is_none())
                };
                let had_source = kept.mark(name, problem).map_or_else(is_earned, Mark::has_source);
                let has_source = pupil.is_some_and(|own| !own.hand_ins[index].sources().is_empty());
                if had_source
                    && !has_source
                    && !self.moved.contains(&(name.clone(), problem.clone()))
                {
                    lost.push(format!("{problem} ({points} points)"));
                }
            }
            if !lost.is_empty() {
                losses.push(format!("{name} no longer has a source for {}", lost.join(", ")));
            }
        }
        losses
    }

    /// A line for each mark that is not what it was, and for each pupil who came or went.
    pub fn changes(&self, kept: &Kept, marks: &Marks) -> Vec<String> {
        let mut changes = Vec::new();
        for MarkedPupil { name, marks: own, .. } in &marks.pupils {
            let Some(earlier) = self.earlier_names.get(name) else {
                changes.push(format!("{name} is new"));
                continue;
            };
            for other in earlier.iter().filter(|&other| other != name) {
                changes.push(format!("{other} is now {name}"));
            }
            for (problem, mark) in marks.problems.iter().zip(own) {
                if !kept.problems.iter().any(|held| fold(held) == fold(&problem.name)) {
                    continue;
                }
                let old = earlier.iter().filter_map(|name| kept.points(name, &problem.name));
                let old = old.reduce(f64::max);
                if let Some(new) = mark.points().filter(|&new| Some(new) != old) {
                    let old = old.map_or("not yet marked".into(), |old| old.to_string());
                    changes.push(format!("{name}, {}: {old} -> {new}", problem.name));
                }
            }
        }
        for name in kept.pupils.iter().filter(|name| !self.todays_names.contains_key(*name)) {
            changes.push(format!("{name} is no longer in the class"));
        }
        for held in &kept.problems {
            if marks.problems.iter().all(|problem| fold(held) != fold(&problem.name)) {
                changes.push(format!("{held} is no longer in the results"));
            }
        }
        changes
    }
}
