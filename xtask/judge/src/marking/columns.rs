//! Gives each pupil a mark for one problem. Every marking compares and scores anew, from the runs
//! that are kept and those that are missing.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::assignment::Assignment;
use super::marks::{Mark, MarkedProblem};
use super::store::{self, Record};
use super::{Observer, Plan};
use crate::pipeline::{Judgement, KeptRuns, Submission, Task, TimeOrigin, UsedRuns};
use crate::problem::TimeSource;
use crate::rules::Verdict;
use crate::settings::SUFFIX;

/// One problem, with a mark for each pupil.
pub struct Column {
    pub problem: MarkedProblem,
    pub marks: Vec<Mark>,
    /// How many pupils' programs were compiled or run.
    pub judged: usize,
    pub runs: Option<UsedRuns>,
}

impl Plan<'_> {
    /// `index` is that of the problem. A time limit that is derived goes into the `record`.
    pub(super) fn column(
        &self,
        index: usize,
        out: &Path,
        record: &mut Record,
        observer: &mut dyn Observer,
    ) -> Result<Column> {
        let assignment = &self.contest.assignments[index];
        let name = &assignment.name;
        let task = self.task(assignment, out, record)?;
        let proof = assignment.prove(self.judge, &task, observer)?;
        let problem = MarkedProblem::new(name, proof, &task);
        let versions = self.class.pupils.iter().flat_map(|pupil| pupil.hand_ins[index].versions());
        let languages = Vec::from_iter(versions.filter_map(|version| version.source.language));
        assignment.prove_languages(self.judge, &task, &languages, observer)?;
        observer.on_problem(&problem.line());

        let mut column = Column { problem, marks: Vec::new(), judged: 0, runs: None };
        self.judge_pupils(&task, index, &mut column, observer)?;
        column.require_working_checker()?;
        if assignment.is_unchanged(self.request)? {
            column.runs = task.kept.as_ref().map(|kept| kept.close()).transpose()?;
        } else {
            observer.on_note(&format!(
                "the tests of {name} have changed during this run; run it again"
            ));
        }
        Ok(column)
    }

    fn task(&self, assignment: &Assignment, out: &Path, record: &mut Record) -> Result<Arc<Task>> {
        let name = &assignment.name;
        let is_fresh = self.request.is_fresh && assignment.is_named;
        let problem = assignment.whole(self.judge)?;
        let is_derived = matches!(problem.time_source, TimeSource::Solutions(_));
        let tests = is_derived.then(|| assignment.hash_of_tests(self.request)).transpose()?;
        let Record { derived_limits, derived_from, .. } = &self.earlier.record;
        let limit = derived_limits
            .get(name)
            .filter(|_| !is_fresh && derived_from.get(name) == tests.as_ref());

        let folder = store::runs_folder(out, name);
        let kept = KeptRuns::open(
            folder,
            is_fresh,
            &problem,
            &self.request.left_out(),
            &self.judge.scratch,
        )?;
        let mut task =
            assignment.task(self.judge, problem, limit.copied().map(Duration::from_millis))?;
        Arc::make_mut(&mut task).kept = Some(kept.into());
        if let Some(tests) = tests.filter(|_| task.time_origin == TimeOrigin::Derived) {
            record.derived_limits.insert(name.clone(), task.limits.time.as_millis() as u64);
            record.derived_from.insert(name.clone(), tests);
        }
        Ok(task)
    }

    /// Judges every version of every pupil. Those with the same files are judged once.
    fn judge_pupils(
        &self,
        task: &Arc<Task>,
        index: usize,
        column: &mut Column,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let pupils = &self.class.pupils;
        let mut submissions = Vec::new();
        let mut places = HashMap::new();
        let mut by_pupil = vec![Vec::new(); pupils.len()];
        for (pupil, own_places) in pupils.iter().zip(&mut by_pupil) {
            for version in pupil.hand_ins[index].versions() {
                let submission = self.judge.submission(task, &version.source)?;
                own_places.push(*places.entry(submission.hash.clone()).or_insert_with(|| {
                    submissions.push(Submission { name: version.path.clone(), ..submission });
                    submissions.len() - 1
                }));
            }
        }
        let mut report = self.judge.judge(task, &submissions)?;
        report.require_compilers()?;
        note_spacing(&column.problem.name, &report.judgements, observer);
        for judgement in &mut report.judgements {
            note_python(judgement, observer);
            // The output goes with the judge's other temporary files, after it has been saved.
            if let Some(file) =
                judgement.evidence.as_mut().and_then(|evidence| evidence.output_file.as_mut())
            {
                file.disable_cleanup(true);
            }
        }
        for (pupil, places) in pupils.iter().zip(by_pupil) {
            let judgements = Vec::from_iter(places.iter().map(|&place| &report.judgements[place]));
            column.judged +=
                usize::from(judgements.iter().any(|judgement| !judgement.is_from_kept_runs));
            let adjustment = self.adjustments.of(&pupil.name, &column.problem.name).cloned();
            column
                .marks
                .push(Mark { adjustment, ..Mark::new(task, &pupil.hand_ins[index], &judgements) });
        }
        Ok(())
    }
}

/// One note serves the whole class.
fn note_spacing(problem: &str, judgements: &[Judgement], observer: &mut dyn Observer) {
    for judgement in judgements {
        if let Some((case, _)) = judgement.results().find(|(_, outcome)| outcome.has_other_lines) {
            return observer.on_note(&format!(
                "{} passes test {} only because line breaks do not count; in {problem}{SUFFIX}, \
                 `spacing = \"lines\"` makes them count, and `spacing = \"words\"` ends this note",
                judgement.name, case.name
            ));
        }
    }
}

/// Which Python ran decides time-outs, so the teacher is told as well as the pupil.
fn note_python(judgement: &Judgement, observer: &mut dyn Observer) {
    if let Ok(program) = &judgement.program
        && let Some(remark) = &program.remark
        && program.language.is_some_and(|language| language.has_pypy)
    {
        observer.on_note(&format!("a solution in Python {remark}"));
    }
}

impl Column {
    /// Where there is no answer to try a checker or an interactor on, only a solution can show that
    /// it works. This fails if it has failed on all of them, on some test.
    fn require_working_checker(&self) -> Result<()> {
        for (index, test) in self.problem.tests.iter().enumerate() {
            let results = Vec::from_iter(self.marks.iter().filter_map(|mark| mark.result(index)));
            if let Some(first) = results.first()
                && !test.is_checker_proved
                && results.iter().all(|result| result.verdict == Verdict::CheckerFailed)
            {
                bail!("{}: {}", self.problem.name, first.reason);
            }
        }
        Ok(())
    }
}
