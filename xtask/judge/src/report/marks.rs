//! A class's marks, as the pages and the sheets need them.

use std::sync::Arc;

use super::explain::{self, SavedPaths};
use crate::class::{HandIn, Pupil, Unassigned};
use crate::files::some_of;
use crate::pipeline::{Judgement, Report, Task};
use crate::rules::points::{Points, round};
use crate::settings::Files;

pub struct Marks {
    pub problems: Vec<MarkedProblem>,
    /// In the order of their names.
    pub pupils: Vec<MarkedPupil>,
}

pub struct MarkedProblem {
    pub name: String,
    pub task: Arc<Task>,
}

pub struct MarkedPupil {
    pub name: String,
    /// One for each problem.
    pub marks: Vec<Mark>,
    pub unassigned: Vec<Unassigned>,
}

/// What one pupil got for one problem.
pub struct Mark {
    pub hand_in: HandIn,
    pub judgement: Judgement,
    /// The start of the source that was judged.
    pub source_text: Option<String>,
    pub saved: SavedPaths,
}

impl Marks {
    /// Each problem comes with its report, which has a judgement for each of the `pupils`.
    pub fn new(pupils: Vec<Pupil>, reports: Vec<(String, Report)>) -> Self {
        let mut problems = Vec::new();
        let mut columns = Vec::new();
        for (name, Report { task, judgements }) in reports {
            problems.push(MarkedProblem { name, task });
            columns.push(judgements.into_iter());
        }
        let mut marked = Vec::new();
        for Pupil { name, hand_ins, unassigned } in pupils {
            let mut marks = Vec::new();
            for (hand_in, judgement) in
                hand_ins.into_iter().zip(columns.iter_mut().flat_map(Iterator::next))
            {
                marks.push(Mark {
                    hand_in,
                    judgement,
                    source_text: None,
                    saved: SavedPaths::default(),
                });
            }
            marked.push(MarkedPupil { name, marks, unassigned });
        }
        Self { problems, pupils: marked }
    }

    /// Each pupil's rank and index, the best first. Equal totals share a rank.
    pub fn ranking(&self) -> Vec<(usize, usize)> {
        let totals = Vec::from_iter(self.pupils.iter().map(MarkedPupil::total));
        let mut order = Vec::from_iter(0..totals.len());
        order.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        let rank = |pupil: usize| 1 + order.partition_point(|&other| totals[other] > totals[pupil]);
        order.iter().map(|&pupil| (rank(pupil), pupil)).collect()
    }

    /// One for each problem on which everyone who compiled got nothing.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (index, problem) in self.problems.iter().enumerate() {
            let all = self.pupils.iter().map(|pupil| &pupil.marks[index].judgement);
            let compiled = Vec::from_iter(all.filter(|judgement| judgement.program.is_ok()));
            let has_nothing =
                |judgement: &&Judgement| judgement.points() <= Some(problem.points().free);
            if compiled.is_empty() || !compiled.iter().all(has_nothing) {
                continue;
            }
            let name = &problem.name;
            let mut warning =
                format!("everyone who compiled gets 0 on {name}, so its settings may be wrong");
            let reads = compiled.iter().find_map(|judgement| judgement.wanted_input.as_deref());
            if let Some(input) = reads {
                let keys = match input.strip_suffix(".in") {
                    Some(stem) => format!("`files = \"{stem}\"`"),
                    None => format!("`input-file = \"{input}\"` and `output-file`"),
                };
                warning += &format!("; a source names {input}, so try {keys} in {name}.judge.toml");
            } else if problem.task.files != Files::default() {
                warning += &format!("; {}", explain::convention(&problem.task.files));
            }
            warnings.push(warning);
        }
        warnings
    }
}

impl MarkedProblem {
    pub fn points(&self) -> &Points {
        self.task.suite.points().expect("a problem without points is not marked")
    }
}

impl MarkedPupil {
    /// The sum of the exact marks, rounded once.
    pub fn total(&self) -> f64 {
        round(self.marks.iter().filter_map(|mark| mark.judgement.points()).sum())
    }

    /// The first few files that were not assigned, if there are any.
    pub fn unassigned_names(&self) -> Option<String> {
        let names = self.unassigned.iter().map(|file| format!("{}{}", file.name, file.obstacle));
        (!self.unassigned.is_empty()).then(|| some_of(&Vec::from_iter(names)))
    }
}

impl Mark {
    pub fn points(&self) -> f64 {
        round(self.judgement.points().unwrap_or_default())
    }

    /// How its source was chosen, if that needs saying.
    pub fn remark(&self) -> Option<&str> {
        match &self.hand_in {
            HandIn::Source { remark, .. } => remark.as_deref(),
            _ => None,
        }
    }

    /// One line on why no test was run, if none was.
    pub fn why_not_run(&self) -> Option<String> {
        let failure = self.judgement.program.as_ref().err()?;
        let start = if failure.is_compile_error() { "CE: it does not compile. " } else { "" };
        Some(
            format!("{start}{}", explain::short_reason(failure).unwrap_or_default())
                .trim_end()
                .into(),
        )
    }
}
