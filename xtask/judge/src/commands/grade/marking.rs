//! Gives each pupil a mark for each problem, and judges only where no kept mark still holds.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};

use super::entry::Entry;
use super::kept::Kept;
use super::problems::Contest;
use super::{Args, causes};
use crate::class::{HandIn, Pupil, fold};
use crate::commands::Console;
use crate::compile::NotBuilt;
use crate::files::some_of;
use crate::pipeline::{Judge, Submission, TimeOrigin};
use crate::report::marks::{Mark, MarkedProblem, MarkedPupil, Marks, State};
use crate::rules::Verdict;

pub struct Marking<'a> {
    pub args: &'a Args,
    pub judge: &'a Judge,
    pub kept: &'a Kept,
    /// In ms, by the name of the problem.
    pub derived_limits: &'a mut BTreeMap<String, u64>,
    pub console: &'a mut Console,
    /// How many marks were not kept.
    pub judged: usize,
}

/// One problem, with a mark for each pupil.
type Column = (MarkedProblem, Vec<Mark>);

impl Marking<'_> {
    pub fn mark(&mut self, contest: &Contest, mut pupils: Vec<Pupil>) -> Result<Marks> {
        let is_named =
            |name: &str| contest.entries.iter().any(|entry| fold(&entry.name) == fold(name));
        let mut unnamed = Vec::new();
        if !self.args.fresh {
            unnamed
                .extend(self.kept.marks.problems.iter().filter(|problem| !is_named(&problem.name)));
        }
        self.add_departed(&mut pupils, &unnamed, contest.entries.len());
        let earlier_names =
            self.kept.earlier_names(&Vec::from_iter(pupils.iter().map(|pupil| &*pupil.name)));

        let mut columns = Vec::new();
        for (index, entry) in contest.entries.iter().enumerate() {
            columns.push(self.column(entry, index, &pupils, &earlier_names)?);
        }
        for &problem in &unnamed {
            let kept = |pupil: &Pupil| {
                self.kept.mark(earlier_names.get(&pupil.name)?, &problem.name).cloned()
            };
            columns.push((
                problem.clone(),
                pupils.iter().map(|pupil| kept(pupil).unwrap_or_default()).collect(),
            ));
            self.console.note(&format!("{}: its marks are kept as they were", problem.name));
        }
        if contest.is_partial || !unnamed.is_empty() {
            let place =
                |name: &str| self.kept.problems.iter().position(|held| fold(held) == fold(name));
            columns.sort_by_key(|(problem, _)| place(&problem.name).unwrap_or(usize::MAX));
        }
        Ok(into_rows(&pupils, columns))
    }

    /// Whoever has left the class keeps a row for as long as a kept problem holds work of theirs.
    fn add_departed(&mut self, pupils: &mut Vec<Pupil>, unnamed: &[&MarkedProblem], named: usize) {
        let present =
            self.kept.earlier_names(&Vec::from_iter(pupils.iter().map(|pupil| &*pupil.name)));
        for MarkedPupil { name, .. } in &self.kept.marks.pupils {
            let mut kept = unnamed.iter().filter_map(|problem| self.kept.mark(name, &problem.name));
            let has_work =
                kept.any(|mark| !matches!(mark.state, State::NotYetMarked | State::Absent(_)));
            if has_work && !present.values().any(|earlier| earlier == name) {
                self.console.note(&format!(
                    "{name} is no longer in the class, and keeps a row for the kept marks"
                ));
                let hand_ins = vec![HandIn::Absent("nothing was handed in".into()); named];
                pupils.push(Pupil { name: name.clone(), hand_ins, unassigned: Vec::new() });
            }
        }
        pupils.sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name));
    }

    /// `index` is that of the problem among each pupil's hand-ins.
    fn column(
        &mut self,
        entry: &Entry,
        index: usize,
        pupils: &[Pupil],
        earlier_names: &HashMap<String, String>,
    ) -> Result<Column> {
        let Self { args, judge, .. } = *self;
        let whole = entry.whole(args, judge)?;
        let left_out =
            Vec::from_iter(args.out.iter().chain([&args.class]).map(|path| -> &Path { path }));
        let fingerprint = causes::of_problem(judge, entry.archive.as_deref(), &whole, &left_out)?;
        let same = self.kept.problem(&entry.name).map(|(_, problem)| problem);
        let same = same.filter(|problem| problem.fingerprint == fingerprint && !args.fresh);

        let mut marks = Vec::new();
        let mut changed = Vec::new();
        for (place, pupil) in pupils.iter().enumerate() {
            let own = causes::of_hand_in(judge, &pupil.hand_ins[index])?;
            let kept =
                earlier_names.get(&pupil.name).and_then(|name| self.kept.mark(name, &entry.name));
            let kept =
                kept.filter(|mark| same.is_some() && mark.fingerprint.as_ref() == Some(&own));
            marks.push(kept.cloned().unwrap_or_default());
            if kept.is_none() {
                changed.push((place, own));
            }
        }
        for note in same.iter().flat_map(|problem| &problem.notes) {
            self.console.note(note);
        }
        if let Some(problem) = same.filter(|_| changed.is_empty()) {
            require_working_checker(problem, &marks)?;
            return Ok((problem.clone(), marks));
        }

        let kept_limit = self.derived_limits.remove(&entry.name).map(Duration::from_millis);
        let task = entry.task(judge, whole, kept_limit)?;
        let problem = match same {
            Some(problem) => problem.clone(),
            None => {
                let notes = entry.prove(judge, &task, self.console)?;
                MarkedProblem::new(&entry.name, fingerprint, notes, &task)
            }
        };
        if task.time_origin == TimeOrigin::Derived {
            self.derived_limits
                .insert(entry.name.clone(), task.problem.limits.time.as_millis() as u64);
        }
        let submissions =
            Vec::from_iter(changed.iter().map(|(place, _)| submission(&pupils[*place], index)));
        let report = judge.judge(&task, &submissions)?;
        report.require_compilers()?;
        self.judged += changed.len();
        for ((place, own), judgement) in changed.into_iter().zip(report.judgements) {
            marks[place] = Mark::new(&pupils[place].hand_ins[index], own, judgement)?;
        }
        require_working_checker(&problem, &marks)?;
        Ok((problem, marks))
    }
}

fn submission(pupil: &Pupil, problem: usize) -> Submission {
    match pupil.hand_ins[problem].clone() {
        HandIn::Source { source, .. } => Submission {
            name: format!("{}'s {}", pupil.name, source.name),
            ..Submission::of_source(*source)
        },
        HandIn::Unusable(reason) => Submission::built(&pupil.name, Err(NotBuilt::Unusable(reason))),
        HandIn::Absent(reason) => Submission::built(&pupil.name, Err(NotBuilt::Absent(reason))),
    }
}

/// Where there is no answer to try a checker or an interactor on, only a solution can show that it
/// works. This fails if it has failed on all of them, on some test.
fn require_working_checker(problem: &MarkedProblem, marks: &[Mark]) -> Result<()> {
    for (index, test) in problem.tests.iter().enumerate() {
        let results = Vec::from_iter(marks.iter().filter_map(|mark| mark.result(index)));
        if let Some(first) = results.first()
            && !test.is_checker_proved
            && results.iter().all(|result| result.verdict == Verdict::CheckerFailed)
        {
            bail!("{}: {}", problem.name, first.reason);
        }
    }
    Ok(())
}

fn into_rows(pupils: &[Pupil], columns: Vec<Column>) -> Marks {
    let mut marks = Marks::default();
    for Pupil { name, unassigned, .. } in pupils {
        let names =
            Vec::from_iter(unassigned.iter().map(|file| format!("{}{}", file.name, file.obstacle)));
        let unassigned = (!names.is_empty()).then(|| some_of(&names));
        marks.pupils.push(MarkedPupil { name: name.clone(), marks: Vec::new(), unassigned });
    }
    for (problem, column) in columns {
        marks.problems.push(problem);
        for (pupil, mark) in marks.pupils.iter_mut().zip(column) {
            pupil.marks.push(mark);
        }
    }
    marks
}
