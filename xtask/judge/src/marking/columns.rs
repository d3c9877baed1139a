//! Gives each pupil a mark for each problem, and judges only where no kept mark still holds.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::assignment::Assignment;
use super::marks::{Mark, MarkedProblem, MarkedPupil, Marks};
use super::store::Record;
use super::{Observer, Plan, fingerprints};
use crate::class::{Pupil, fold};
use crate::files::some_of;
use crate::pipeline::{Submission, Task, TimeOrigin};
use crate::rules::Verdict;

pub struct Columns<'a> {
    pub plan: &'a Plan<'a>,
    /// It keeps the time limits that are derived.
    pub record: &'a mut Record,
    pub observer: &'a mut dyn Observer,
    /// How many marks were not kept.
    pub judged: usize,
}

/// One problem, with a mark for each pupil.
struct Column {
    problem: MarkedProblem,
    marks: Vec<Mark>,
}

/// A pupil whose kept mark no longer holds, by the index in the class.
struct Changed {
    pupil: usize,
    fingerprint: String,
}

impl Columns<'_> {
    pub fn marks(&mut self) -> Result<Marks> {
        let Plan { contest, kept, class, adjustments, request, .. } = self.plan;
        let mut columns = Vec::new();
        for (index, assignment) in contest.assignments.iter().enumerate() {
            let mut column = self.column(assignment, index)?;
            for mark in &mut column.marks {
                mark.adjustment = None;
            }
            columns.push(column);
        }
        for problem in contest.kept.iter().filter_map(|name| kept.problem(name)) {
            self.observer.on_problem(&format!("{}: its marks are kept as they were", problem.name));
            let marks = class.pupils.iter().map(|pupil| self.kept_mark(pupil, &problem.name));
            let marks = marks.map(|mark| mark.cloned().unwrap_or_default()).collect();
            columns.push(Column { problem: problem.clone(), marks });
        }
        for Column { problem, marks } in &mut columns {
            for (pupil, mark) in class.pupils.iter().zip(marks) {
                if let Some(adjustment) = adjustments.of(&pupil.name, &problem.name) {
                    mark.adjustment = Some(adjustment.clone());
                }
            }
        }
        if !request.problems.is_empty() {
            let place = |name: &str| kept.problems.iter().position(|held| fold(held) == fold(name));
            columns.sort_by_key(|column| place(&column.problem.name).unwrap_or(usize::MAX));
        }
        Ok(into_rows(&class.pupils, columns))
    }

    fn kept_mark(&self, pupil: &Pupil, problem: &str) -> Option<&Mark> {
        self.plan.succession.mark(&self.plan.kept, &pupil.name, problem)
    }

    /// `index` is that of the problem among each pupil's hand-ins.
    fn column(&mut self, assignment: &Assignment, index: usize) -> Result<Column> {
        let Plan { request, judge, .. } = *self.plan;
        let name = &assignment.name;
        let whole = assignment.whole(request, judge)?;
        let of_tests = fingerprints::of_tests(assignment.archive.as_deref(), &whole, request)?;
        let fingerprint = fingerprints::of_problem(judge, &of_tests, &whole, request)?;
        let same = self.plan.kept.problem(name);
        let same = same.filter(|problem| problem.fingerprint == fingerprint && !request.is_fresh);

        let mut marks = Vec::new();
        let mut changed = Vec::new();
        for (place, pupil) in self.plan.class.pupils.iter().enumerate() {
            let own = fingerprints::of_hand_in(judge, &whole, &pupil.hand_ins[index])?;
            let kept = self.kept_mark(pupil, name);
            let kept =
                kept.filter(|mark| same.is_some() && mark.fingerprint.as_ref() == Some(&own));
            marks.push(kept.cloned().unwrap_or_default());
            if kept.is_none() {
                changed.push(Changed { pupil: place, fingerprint: own });
            }
        }
        if let Some(problem) = same.filter(|_| changed.is_empty()) {
            self.observer.on_problem(&problem.line());
            return Column { problem: problem.clone(), marks }.checked();
        }

        let kept_limit = self.record.take_derived_limit(name, &of_tests);
        let task = assignment.task(judge, whole, kept_limit.filter(|_| !request.is_fresh))?;
        if task.time_origin == TimeOrigin::Derived {
            self.record.keep_derived_limit(name, of_tests, task.limits.time);
        }
        let mut problem = match same {
            Some(problem) => problem.clone(),
            None => {
                let proof = assignment.prove(judge, &task, self.observer)?;
                MarkedProblem::new(name, fingerprint, proof, &task)
            }
        };
        let pupils = changed.iter().map(|own| &self.plan.class.pupils[own.pupil]);
        let sources = pupils.flat_map(|pupil| pupil.hand_ins[index].sources());
        let languages = Vec::from_iter(sources.filter_map(|source| source.language));
        assignment.prove_languages(judge, &task, &languages, self.observer)?;
        self.observer.on_problem(&problem.line());
        self.judge(&task, index, changed, &mut marks)?;
        if fingerprints::stamps(assignment.archive.as_deref(), request)? != assignment.stamps {
            self.observer.on_note(&format!(
                "the tests of {name} have changed during this run; run it again"
            ));
            problem.fingerprint.clear();
        }
        Column { problem, marks }.checked()
    }

    /// Judges every version of those pupils, and sets their `marks`.
    fn judge(
        &mut self,
        task: &Arc<Task>,
        index: usize,
        changed: Vec<Changed>,
        marks: &mut [Mark],
    ) -> Result<()> {
        let pupils = &self.plan.class.pupils;
        let mut submissions = Vec::new();
        for pupil in changed.iter().map(|own| &pupils[own.pupil]) {
            for source in pupil.hand_ins[index].sources() {
                let name = format!("{}'s {}", pupil.name, source.name);
                submissions.push(Submission { name, ..Submission::of_source(source.clone()) });
            }
        }
        let report = self.plan.judge.judge(task, &submissions)?;
        report.require_compilers()?;
        // Which Python ran decides time-outs, so the teacher is told as well as the pupil.
        for program in report.judgements.iter().flat_map(|judgement| &judgement.program) {
            if let Some(remark) = program.remark
                && program.language.is_some_and(|language| !language.is_compiled)
            {
                self.observer.on_note(&format!("a solution in Python {remark}"));
            }
        }
        self.judged += changed.len();
        let mut judgements = report.judgements.into_iter();
        for Changed { pupil, fingerprint } in changed {
            let hand_in = &pupils[pupil].hand_ins[index];
            let own = judgements.by_ref().take(hand_in.sources().len()).collect();
            marks[pupil] =
                Mark { fingerprint: Some(fingerprint), ..Mark::new(task, hand_in, own)? };
        }
        Ok(())
    }
}

impl Column {
    /// Where there is no answer to try a checker or an interactor on, only a solution can show that
    /// it works. This fails if it has failed on all of them, on some test.
    fn checked(self) -> Result<Self> {
        for (index, test) in self.problem.tests.iter().enumerate() {
            let results = Vec::from_iter(self.marks.iter().filter_map(|mark| mark.result(index)));
            if let Some(first) = results.first()
                && !test.is_checker_proved
                && results.iter().all(|result| result.verdict == Verdict::CheckerFailed)
            {
                bail!("{}: {}", self.problem.name, first.reason);
            }
        }
        Ok(self)
    }
}

fn into_rows(pupils: &[Pupil], columns: Vec<Column>) -> Marks {
    let mut marks = Marks::default();
    for Pupil { name, unassigned, .. } in pupils {
        let names =
            Vec::from_iter(unassigned.iter().map(|file| format!("{}{}", file.name, file.obstacle)));
        let unassigned = (!names.is_empty()).then(|| some_of(&names));
        marks.pupils.push(MarkedPupil { name: name.clone(), marks: Vec::new(), unassigned });
    }
    for column in columns {
        marks.problems.push(column.problem);
        for (pupil, mark) in marks.pupils.iter_mut().zip(column.marks) {
            pupil.marks.push(mark);
        }
    }
    marks
}
