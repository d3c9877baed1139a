//! A class's marks, as plain values. The pages and the sheets are made of these alone, and a folder
//! of results keeps them, so their fields are a stored format.

mod findings;
mod from_judgement;
mod groups;
mod reading;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::class::Change;
use crate::pipeline::evidence::Start;
use crate::rules::Verdict;

#[derive(Default, Deserialize, Serialize)]
pub struct Marks {
    pub problems: Vec<MarkedProblem>,
    /// In the order of their names.
    pub pupils: Vec<MarkedPupil>,
    /// What this run has to say of the hand-ins.
    #[serde(skip)]
    pub notes: Vec<String>,
    #[serde(skip)]
    pub class_warnings: Vec<String>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct MarkedProblem {
    pub name: String,
    /// Of all that its marks depend on, besides the hand-ins.
    pub fingerprint: String,
    /// What is worth knowing about its tests.
    pub notes: Vec<String>,
    /// Such as `1000 ms, 256 MB`.
    pub limits: String,
    /// Which files it reads and writes, if it does not use the standard streams.
    pub convention: Option<String>,
    /// How outputs are compared, and what has proved its settings.
    #[serde(default)]
    pub comparison: String,
    #[serde(default)]
    pub proof: String,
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
    /// Its own tests, as indices into the problem's.
    pub tests: Vec<usize>,
    /// The indices of the other groups on whose tests its points depend.
    #[serde(default)]
    pub needs: Vec<usize>,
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
    /// As judged and exact, and then what each group pays.
    pub earned: f64,
    pub by_group: Vec<f64>,
    /// One for each test, or none for a test that was not run.
    pub results: Vec<Option<TestResult>>,
    /// The files that were judged, the solution first.
    pub sources: Vec<SourceText>,
    /// Each program that was judged, the one that counts first, if there were several.
    #[serde(default)]
    pub versions: Vec<Version>,
    /// A hash of the sources without their white space.
    #[serde(default)]
    pub likeness: Option<String>,
    #[serde(default)]
    pub adjustment: Option<Adjustment>,
    pub usage: Option<String>,
    /// Sentences on how the source was chosen, and on what it does.
    pub remarks: Vec<String>,
    /// Such sentences that may quote a test, or what the program wrote.
    #[serde(default)]
    pub remarks_on_runs: Vec<String>,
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
    #[serde(flatten)]
    pub file: Saved,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Version {
    pub name: String,
    pub earned: f64,
    pub is_compile_error: bool,
    pub file: Saved,
}

/// What the teacher has said of a mark.
#[derive(Clone, Deserialize, Serialize)]
pub struct Adjustment {
    pub change: Option<Change>,
    /// The path in the class of the one source that counts.
    pub source: Option<String>,
    pub why: Option<String>,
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
    /// Those warnings alone.
    #[serde(default)]
    pub warnings: String,
}

/// A file of a failure.
#[derive(Clone, Deserialize, Serialize)]
pub struct Shown {
    pub start: Start,
    #[serde(flatten)]
    pub file: Saved,
}

/// A file of which the folder of results has a copy.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Saved {
    /// Its name in the folder of results.
    pub saved_as: Option<String>,
    /// Where it lies until it is saved.
    #[serde(skip)]
    pub original: Option<PathBuf>,
}
