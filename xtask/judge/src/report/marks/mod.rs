//! A class's marks, as plain values. The pages and the sheets are made of these alone, and a folder
//! of results keeps them, so their fields are a stored format.

mod from_judgement;
mod groups;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::pipeline::evidence::Start;
use crate::rules::Verdict;
use crate::rules::points::round;

#[derive(Default, Deserialize, Serialize)]
pub struct Marks {
    pub problems: Vec<MarkedProblem>,
    /// In the order of their names.
    pub pupils: Vec<MarkedPupil>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct MarkedProblem {
    pub name: String,
    /// Of all that its marks depend on, besides the hand-ins.
    pub fingerprint: String,
    /// What was said about its tests and its model.
    pub notes: Vec<String>,
    /// Such as `1000 ms, 256 MB`.
    pub limits: String,
    /// Which files it reads and writes, if it does not use the standard streams.
    pub convention: Option<String>,
    pub most: f64,
    pub free: f64,
    pub tests: Vec<Test>,
    pub groups: Vec<MarkedGroup>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Test {
    pub name: String,
    /// Whether an answer has shown that the checker works on it.
    pub is_checker_proved: bool,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct MarkedGroup {
    pub name: String,
    /// The name of its test, if it is one test's own group.
    pub test: Option<String>,
    pub worth: f64,
    /// Indices into the problem's tests.
    pub tests: Vec<usize>,
}

#[derive(Deserialize, Serialize)]
pub struct MarkedPupil {
    pub name: String,
    /// One for each problem.
    pub marks: Vec<Mark>,
    /// The first few files that were assigned to no problem, if there are any.
    pub unassigned: Option<String>,
}

/// What one pupil got for one problem. By default it is not yet marked.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Mark {
    /// Of the pupil's files and their compiler. Without one, the mark is never used again.
    pub fingerprint: Option<String>,
    pub state: State,
    /// Exact, and then what each group pays.
    pub earned: f64,
    pub by_group: Vec<f64>,
    /// One for each test, or none for a test that was not run.
    pub results: Vec<Option<TestResult>>,
    /// The files that were judged, the solution first.
    pub sources: Vec<SourceText>,
    pub usage: Option<String>,
    /// Sentences on how the source was chosen, and on what it does.
    pub remarks: Vec<String>,
    /// The one of those that the teacher must see at once.
    pub alert: Option<String>,
    /// The input file that a failing source names, where the problem gives it none of that name.
    pub wanted_input: Option<String>,
    pub failure: Option<Failure>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub enum State {
    #[default]
    NotYetMarked,
    Absent(String),
    NotJudged(String),
    /// The reason is empty unless the compiler passed a limit.
    CompileError {
        reason: String,
        errors: String,
    },
    Judged,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct TestResult {
    pub verdict: Verdict,
    /// Of the test's points, from 0 to 1.
    pub share: f64,
    pub reason: String,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}

/// The failure that is explained.
#[derive(Clone, Deserialize, Serialize)]
pub struct Failure {
    pub test: usize,
    pub input: Shown,
    pub answer: Option<Shown>,
    pub output: Option<Shown>,
    /// Lines on where the two differ, on standard error and on the compiler's warnings.
    pub clues: String,
}

/// A file of a failure.
#[derive(Clone, Deserialize, Serialize)]
pub struct Shown {
    pub start: Start,
    /// Its name in the folder of results.
    pub saved_as: Option<String>,
    /// Where it lies until it is saved.
    #[serde(skip)]
    pub original: Option<PathBuf>,
}

impl Marks {
    /// Each pupil's rank and index, the best first. Equal totals share a rank.
    pub fn ranking(&self) -> Vec<(usize, usize)> {
        let totals = Vec::from_iter(self.pupils.iter().map(MarkedPupil::total));
        let mut order = Vec::from_iter(0..totals.len());
        order.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        let rank = |pupil: usize| 1 + order.partition_point(|&other| totals[other] > totals[pupil]);
        order.iter().map(|&pupil| (rank(pupil), pupil)).collect()
    }

    /// Everyone's marks for one problem.
    pub fn column(&self, problem: usize) -> impl Iterator<Item = &Mark> {
        self.pupils.iter().map(move |pupil| &pupil.marks[problem])
    }

    /// What may make the ranking false.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (index, problem) in self.problems.iter().enumerate() {
            warnings.extend(self.all_zero_warning(index));
            let waiting = self.pupils.iter().filter(|pupil| pupil.marks[index].points().is_none());
            let waiting = Vec::from_iter(waiting.map(|pupil| &pupil.name));
            if !waiting.is_empty() {
                let names = crate::files::some_of(&waiting);
                warnings.push(format!("not yet marked on {}: {names}", problem.name));
            }
        }
        warnings
    }

    fn all_zero_warning(&self, index: usize) -> Option<String> {
        let MarkedProblem { name, free, convention, .. } = &self.problems[index];
        let compiled =
            Vec::from_iter(self.column(index).filter(|mark| mark.why_not_run().is_none()));
        if compiled.is_empty() || compiled.iter().any(|mark| mark.earned > *free) {
            return None;
        }
        let mut warning =
            format!("everyone who compiled gets 0 on {name}, so its settings may be wrong");
        if let Some(input) = compiled.iter().find_map(|mark| mark.wanted_input.as_deref()) {
            let keys = match input.strip_suffix(".in") {
                Some(stem) => format!("`files = \"{stem}\"`"),
                None => format!("`input-file = \"{input}\"` and `output-file`"),
            };
            warning += &format!("; a source names {input}, so try {keys} in {name}.judge.toml");
        } else if let Some(convention) = convention {
            warning += &format!("; {convention}");
        }
        Some(warning)
    }
}

impl MarkedPupil {
    /// The sum of the exact marks, rounded once.
    pub fn total(&self) -> f64 {
        round(self.marks.iter().map(|mark| mark.earned).sum())
    }
}

impl Mark {
    /// As they are shown, or none if it is not yet marked.
    pub fn points(&self) -> Option<f64> {
        (!matches!(self.state, State::NotYetMarked)).then(|| round(self.earned))
    }

    /// One line on why no test was run, if none was.
    pub fn why_not_run(&self) -> Option<String> {
        match &self.state {
            State::Judged => None,
            State::NotYetMarked => Some("not yet marked".into()),
            State::Absent(reason) | State::NotJudged(reason) => Some(reason.clone()),
            State::CompileError { reason, .. } => {
                Some(format!("CE: it does not compile. {reason}").trim_end().into())
            }
        }
    }

    pub fn result(&self, test: usize) -> Option<&TestResult> {
        self.results.get(test)?.as_ref()
    }
}

impl Failure {
    /// Its files, each with what the pages call it.
    pub fn files(&self) -> Vec<(&'static str, &Shown)> {
        let mut files = vec![("input", &self.input)];
        files.extend(self.answer.iter().map(|answer| ("right answer", answer)));
        files.extend(self.output.iter().map(|output| ("output", output)));
        files
    }

    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut Shown> {
        [&mut self.input].into_iter().chain(&mut self.answer).chain(&mut self.output)
    }
}

impl Shown {
    /// The lines that a page shows. The last is `…` if there is more.
    pub fn lines(&self) -> Vec<&str> {
        const MOST: usize = 8;
        let mut lines = Vec::from_iter(self.start.text.trim_end().lines());
        if lines.len() > MOST || !self.start.is_whole {
            lines.truncate(MOST);
            lines.push("…");
        }
        lines
    }
}
