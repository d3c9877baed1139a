//! Marks a class. A [`Plan`] settles the problems, the hand-ins and what is kept from earlier runs,
//! before anything is judged. Marking it gives [`Marks`], of which all pages are made.

mod adjustments;
mod assignment;
mod columns;
mod contest;
mod fingerprints;
mod marks;
pub mod notes;
mod pages;
mod store;
mod succession;

use std::path::Path;

use anyhow::{Result, ensure};

use self::adjustments::Adjustments;
use self::columns::Columns;
use self::contest::Contest;
use self::marks::Marks;
pub use self::pages::ranking;
use self::store::{Kept, Record, Results};
use self::succession::Succession;
use crate::class::{self, Class, ClassSettings, Known, PupilPattern};
use crate::host::Host;
use crate::pipeline::{Judge, Judgement};
use crate::settings::Settings;

/// What the teacher has asked for.
pub struct Request<'a> {
    pub class: &'a Path,
    /// With none, all are marked.
    pub problems: &'a [String],
    pub tests: Option<&'a Path>,
    pub out: Option<&'a Path>,
    pub pattern: Option<&'a PupilPattern>,
    pub flags: Settings,
    pub is_fresh: bool,
    pub may_forget: bool,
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
    kept: Kept,
    contest: Contest<'a>,
    /// With those who have left, but keep a row.
    pub class: Class,
    succession: Succession,
    adjustments: Adjustments,
    /// A line for each pupil or problem whose marks would be taken away.
    pub losses: Vec<String>,
}

pub struct Marked {
    pub marks: Marks,
    /// The names of the files that are for the teacher.
    pub written: [String; 3],
    /// How many marks were not kept.
    pub judged: usize,
    /// A line for each mark that changed, unless this was the first run.
    pub changes: Option<Vec<String>>,
    /// What may have cost someone a mark.
    pub notes: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(request: &'a Request, host: &'a dyn Host, judge: &'a Judge) -> Result<Self> {
        let mut kept = Kept::default();
        if let Some(out) = request.out {
            store::require_apart(out, request.class)?;
            kept = Kept::read(out)?;
        }
        ensure!(
            request.class.exists(),
            "there is no folder {0}, and no zip {0}",
            request.class.display()
        );
        let settings = ClassSettings::read(request.class)?;
        let contest = Contest::find(request, host, judge, &kept)?;
        let known =
            Known { problems: &contest.names, settings: &settings, pattern: request.pattern };
        let passed_over = Vec::from_iter(request.tests.into_iter().chain(request.out));
        let mut class = class::read(request.class, &passed_over, known, &judge.scratch)?;

        let is_same_path = kept.record.may_be_of(request.class)?;
        let mut succession = Succession::find(&kept, &class, &contest, &settings, is_same_path);
        succession.keep_departed(&kept, &mut class, &contest);
        let adjustments = Adjustments::resolve(&settings, &class, &contest.names)?;
        let losses = succession.losses(&kept, &class, &contest, &adjustments);
        Ok(Self { request, judge, settings, kept, contest, class, succession, adjustments, losses })
    }

    /// Judges what has changed, and writes the results to `out`.
    pub fn mark(&self, out: &Path, observer: &mut dyn Observer) -> Result<Marked> {
        self.require_nothing_lost(out)?;
        let pupils = self.class.pupils.iter().map(|pupil| pupil.name.clone());
        let mut record = Record::new(self.request.class, pupils.collect())?;
        record.derived_limits.clone_from(&self.kept.record.derived_limits);
        record.derived_from.clone_from(&self.kept.record.derived_from);
        // Nobody is judged for a folder that cannot be written.
        drop(Results::new(out, record.clone(), &self.kept)?);
        for secret in [self.request.class, out].into_iter().chain(self.request.tests) {
            self.judge.hide(secret);
        }
        if let Some(gaps) = self.judge.confinement_gaps() {
            observer.on_note(&gaps);
        }

        let mut columns = Columns { plan: self, record: &mut record, observer, judged: 0 };
        let mut marks = columns.marks()?;
        let judged = columns.judged;
        let mut notes = [notes::on_hand_ins(self), notes::on_marks(&marks)].concat();
        marks.notes = [notes.clone(), notes::routine(self)].concat();
        marks.class_warnings.clone_from(&self.class.warnings);

        let results = Results::new(out, record, &self.kept)?;
        notes.extend(results.notes());
        let written = store::write(results, &self.settings, &mut marks)?;
        let changes =
            (!self.kept.pupils.is_empty()).then(|| self.succession.changes(&self.kept, &marks));
        Ok(Marked { marks, written, judged, changes, notes })
    }

    fn require_nothing_lost(&self, out: &Path) -> Result<()> {
        const WAYS_ON: &str = "To keep them, name the problems to mark after the class, or put all \
            hand-ins into one folder, or give another --out.";
        let lines = String::from_iter(self.losses.iter().map(|loss| format!("\n  {loss}")));
        let earlier = self.kept.record.class.as_ref().map(|class| format!(", {class}"));
        ensure!(
            !self.succession.is_another_class,
            "{} holds the marks of another class{}; name another folder with --out. If it is the \
             same class, list all its pupils in {}.{lines}",
            out.display(),
            earlier.unwrap_or_default(),
            self.settings.file_name
        );
        ensure!(
            self.losses.is_empty() || self.request.may_forget,
            "this run would take marks away from {}:{lines}\n{WAYS_ON} To drop them, add --forget.",
            out.display()
        );
        Ok(())
    }
}
