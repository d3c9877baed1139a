//! Marks a class. A [`Plan`] settles the problems and the hand-ins before anything is judged. Marking
//! it gives [`Marks`], of which all pages are made.
//!
//! The marks follow from the class, its settings and the tests alone. Earlier results only save
//! time, stop a run that would lose something, and show what has changed.

mod adjustments;
mod assignment;
mod columns;
mod contest;
mod guard;
mod marks;
pub mod notes;
mod pages;
mod stops;
mod store;

use std::path::Path;

use anyhow::{Result, ensure};

use self::adjustments::Adjustments;
use self::contest::Contest;
use self::marks::Marks;
pub use self::pages::ranking;
use self::store::{Earlier, Record, RecordedMark, Results};
use crate::class::{self, Change, Class, ClassSettings, Known, PupilPattern};
use crate::files;
use crate::host::Host;
use crate::pipeline::{Judge, Judgement};
use crate::rules::points::round;
use crate::settings::Settings;

/// What the teacher has asked for.
pub struct Request<'a> {
    pub class: &'a Path,
    /// The problems that are named. With none, all are.
    pub problems: &'a [String],
    pub tests: Option<&'a Path>,
    pub out: Option<&'a Path>,
    pub pattern: Option<&'a PupilPattern>,
    pub flags: Settings,
    pub is_fresh: bool,
    pub may_forget: bool,
}

impl Request<'_> {
    /// The class and the results may lie in a folder of tests or of headers, and are no part of it.
    fn left_out(&self) -> Vec<&Path> {
        self.out.into_iter().chain([self.class]).collect()
    }
}

/// Is told what cannot wait until the class is marked.
pub trait Observer {
    /// A problem is ready, and this line says by what rules it is marked.
    fn on_problem(&mut self, line: &str);
    fn on_note(&mut self, note: &str);
    /// These two come before an error.
    fn on_fault(&mut self, fault: &str);
    fn on_failed_model(&mut self, model: &Judgement);
}

pub struct Plan<'a> {
    request: &'a Request<'a>,
    judge: &'a Judge,
    settings: ClassSettings,
    contest: Contest<'a>,
    pub class: Class,
    adjustments: Adjustments,
    earlier: Earlier,
    /// What will be recorded, but for the points.
    today: Record,
}

pub struct Marked {
    pub marks: Marks,
    /// The names of the files that are for the teacher.
    pub written: Vec<String>,
    /// For how many marks anything was compiled or run.
    pub judged: usize,
    /// A line for each mark that changed, unless this was the first run.
    pub changes: Option<Vec<String>>,
    /// What may have cost someone a mark.
    pub notes: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(request: &'a Request, host: &'a dyn Host, judge: &'a Judge) -> Result<Self> {
        let mut earlier = Earlier::default();
        if let Some(out) = request.out {
            store::require_apart(out, request.class)?;
            earlier = Earlier::read(out)?;
        }
        ensure!(
            request.class.exists(),
            "there is no folder {0}, and no zip {0}",
            request.class.display()
        );
        let settings = ClassSettings::read(request.class)?;
        let contest = Contest::find(request, host, judge, &earlier.record.problems)?;
        let known =
            Known { problems: &contest.names, settings: &settings, pattern: request.pattern };
        let passed_over = Vec::from_iter(request.tests.into_iter().chain(request.out));
        let class = class::read(request.class, &passed_over, known, &judge.scratch)?;
        let adjustments = Adjustments::resolve(&settings, &class, &contest.names)?;
        let today = Record {
            class: Some(files::name_of(&files::resolved(request.class)?)),
            has_settings: settings.has_file,
            ..record_of(&class, &contest)
        };
        Ok(Self { request, judge, settings, contest, class, adjustments, earlier, today })
    }

    /// Marks every problem, and writes the results to `out`.
    pub fn mark(&self, out: &Path, observer: &mut dyn Observer) -> Result<Marked> {
        self.require_nothing_lost(out)?;
        // Nobody is judged for a folder that cannot be written.
        drop(Results::new(out, &self.earlier)?);
        for secret in [self.request.class, out].into_iter().chain(self.request.tests) {
            self.judge.hide(secret);
        }
        if let Some(gaps) = self.judge.confinement_gaps() {
            observer.on_note(&gaps);
        }

        let mut record = self.today.clone();
        let mut marks = Marks::of(&self.class);
        let mut runs = Vec::new();
        let mut judged = 0;
        for index in 0..self.contest.assignments.len() {
            let column = self.column(index, out, &mut record, observer)?;
            judged += column.judged;
            runs.extend(column.runs);
            marks.add(column.problem, column.marks);
        }
        add_points(&mut record, &marks);
        self.require_unnamed_unchanged(&record)?;

        let mut notes = [notes::on_hand_ins(self), notes::on_marks(&marks)].concat();
        marks.notes = [notes.clone(), notes::routine(self)].concat();
        let guard = self.guard();
        let changes = (!self.earlier.record.rows.is_empty()).then(|| guard.changes(&record));
        marks.class_warnings.extend(guard.held_down(&record));
        let results = Results::new(out, &self.earlier)?;
        notes.extend(results.notes());
        let written = store::write(&results, &self.settings, &mut marks)?;
        results.commit(record)?;
        if let Err(cause) = store::save_runs(out, &runs) {
            notes.push(format!(
                "the runs are not kept, so the next marking repeats them: {cause:#}"
            ));
        }
        Ok(Marked { marks, written, judged, changes, notes })
    }
}

/// Who has which sources.
fn record_of(class: &Class, contest: &Contest) -> Record {
    let problems =
        Vec::from_iter(contest.assignments.iter().map(|assignment| assignment.name.clone()));
    let mut record = Record { problems, ..Record::default() };
    for pupil in &class.pupils {
        let row = record.rows.entry(pupil.name.clone()).or_default();
        for (problem, hand_in) in record.problems.iter().zip(&pupil.hand_ins) {
            let mut hashes = Vec::new();
            for source in hand_in.versions().iter().map(|version| &version.source) {
                let files = source
                    .own_files_in_use()
                    .into_iter()
                    .map(|(_, file)| file)
                    .chain([&*source.file]);
                // What cannot be read is still a source, and has that for its verdict.
                hashes.extend(files.map(|file| {
                    file.is_file().then(|| files::hash(file).ok()).flatten().unwrap_or_default()
                }));
            }
            row.insert(
                problem.clone(),
                RecordedMark { sources: Some(hashes), ..RecordedMark::default() },
            );
        }
    }
    record
}

fn add_points(record: &mut Record, marks: &Marks) {
    for pupil in &marks.pupils {
        let row = record.rows.entry(pupil.name.clone()).or_default();
        for (problem, mark) in marks.problems.iter().zip(&pupil.marks) {
            let recorded = row.entry(problem.name.clone()).or_default();
            recorded.points = mark.points();
            recorded.judged =
                matches!(mark.change(), Some(Change::Points(_))).then(|| round(mark.scaled()));
        }
    }
}
