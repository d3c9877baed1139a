//! Writes a problem for another judge, or for the pupils. Each format has a writer that knows only
//! the [`Problem`]. What it has written is read back and judged before it is put in place.

mod draft;
mod kattis;
mod kilonova;
mod programs;
mod proof;
mod refusals;
mod samples;
mod subtasks;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use self::draft::Draft;
pub use self::draft::require_free;
use crate::compile::Program;
use crate::host::Statement;
use crate::pipeline::{Judge, Task};
use crate::problem::{Case, Problem};
use crate::rules::points::{Points, Scoring};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// A package for DOMjudge, Kattis and problemtools
    Kattis,
    /// An archive that Kilonova imports
    Kilonova,
    /// Only the samples and the settings, for pupils to practise on
    Samples,
}

pub struct Request<'a> {
    pub format: Format,
    pub target: &'a Path,
    /// What the problem's files are named after.
    pub name: &'a str,
    pub statement: Statement,
    /// The host's own solution, if the problem is one of the host's.
    pub program: Option<Program>,
    /// Whether the pupils may see the checker and the interactor.
    pub shows_checker: bool,
}

pub struct Exported {
    pub tests: usize,
    /// How many solutions got the same on the export as on the problem.
    pub proofs: usize,
    pub notes: Vec<String>,
}

/// What a writer works from.
struct Export<'a> {
    request: &'a Request<'a>,
    judge: &'a Judge,
    task: &'a Arc<Task>,
    problem: &'a Problem,
}

pub fn export(request: &Request, judge: &Judge, task: &Arc<Task>) -> Result<Exported> {
    let problem = &task.problem;
    problem.require_explained_tools(request.name)?;
    problem.require_named_solutions()?;
    if let Some(fault) = task.faults.iter().chain(&judge.illegal_tests(task)?).next() {
        bail!("{fault}");
    }
    let export = Export { request, judge, task, problem };
    let mut draft = Draft::new(&judge.scratch)?;
    let mut groups = None;
    match request.format {
        Format::Kattis => groups = Some(kattis::write(&export, &mut draft)?),
        Format::Kilonova => kilonova::write(&export, &mut draft)?,
        Format::Samples => samples::write(&export, &mut draft)?,
    }
    let judged = proof::judge_solutions(&export, &mut draft)?;
    let proofs = proof::read_back(&export, &draft, &judged)?;
    if let Some(groups) = groups {
        kattis::write_submissions(&export, &groups, &judged, &mut draft)?;
    }
    draft.put_in_place(request.target)?;
    Ok(Exported { tests: draft.test_count(), proofs, notes: draft.notes })
}

impl Export<'_> {
    /// The indices of all the cases that can be judged.
    fn answered_cases(&self, draft: &mut Draft) -> Vec<usize> {
        let cases = &self.problem.cases;
        if cases.iter().any(Case::is_unchecked) {
            draft.notes.push(
                "the export leaves out the cases too large for the plain solution to answer".into(),
            );
        }
        (0..cases.len()).filter(|&case| !cases[case].is_unchecked()).collect()
    }

    /// The indices of the samples. Where a package marks some, no other test is one.
    fn samples(&self) -> Vec<usize> {
        let cases = &self.problem.cases;
        let are_marked = cases.iter().any(|case| case.is_marked_as_sample);
        let is_sample = |case: &Case| {
            if are_marked { case.is_marked_as_sample } else { case.is_named_as_sample() }
        };
        (0..cases.len()).filter(|&case| is_sample(&cases[case])).collect()
    }

    fn points(&self) -> Result<Option<&Points>> {
        if let Scoring::Unknown(reason) = &self.problem.scoring {
            bail!(
                "the points cannot be exported, since {reason}; a settings file can give them as groups"
            );
        }
        Ok(self.problem.points())
    }

    fn note_lost_headers(&self, draft: &mut Draft) {
        if !self.problem.build.include.is_empty() {
            draft.notes.push(
                "a contestant's solution finds none of the problem's folders of headers there"
                    .into(),
            );
        }
    }
}

/// A name of ASCII letters, digits, `-` and `_`, which every judge takes for a file.
fn plain_name(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    if words.is_empty() { "problem".into() } else { words.join("-") }
}
