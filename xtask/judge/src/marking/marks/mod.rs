//! A class's marks, as plain values. The pages and the sheets are made of these alone.

mod findings;
mod from_judgement;
mod groups;
mod reading;

use std::path::PathBuf;

use crate::class::{Adjust, Scaling};
use crate::pipeline::evidence::Start;
use crate::rules::Verdict;

#[derive(Default)]
pub struct Marks {
    pub problems: Vec<MarkedProblem>,
    /// In the order of their names.
    pub pupils: Vec<MarkedPupil>,
    /// What this run has to say of the hand-ins.
    pub notes: Vec<String>,
    pub class_warnings: Vec<String>,
}

#[derive(Clone)]
pub struct MarkedProblem {
    pub name: String,

    /// What is worth knowing about its tests.
    pub notes: Vec<String>,
    /// Such as `1000 ms, 256 MB`.
    pub limits: String,
    /// Which files it reads and writes, if it does not use the standard streams.
    pub convention: Option<String>,
    /// How outputs are compared, and what has proved its settings.
    pub comparison: String,
    pub proof: String,
    pub most: f64,
    pub free: f64,
    pub tests: Vec<Test>,
    pub groups: Vec<MarkedGroup>,
}

#[derive(Clone)]
pub struct Test {
    pub name: String,
    /// Whether an answer has shown that the checker works on it.
    pub is_checker_proved: bool,
}

#[derive(Clone)]
pub struct MarkedGroup {
    pub name: String,
    /// The name of its test, if it is one test's own group.
    pub test: Option<String>,
    pub worth: f64,
    /// Its own tests, as indices into the problem's.
    pub tests: Vec<usize>,
    /// The indices of the other groups on whose tests its points depend.
    pub needs: Vec<usize>,
}

pub struct MarkedPupil {
    pub name: String,
    /// One for each problem.
    pub marks: Vec<Mark>,
    /// The first few files that were assigned to no problem, if there are any.
    pub unassigned: Option<String>,
}

/// What one pupil got for one problem.
#[derive(Clone, Default)]
pub struct Mark {
    pub state: State,
    /// As judged and exact, and then what each group pays.
    pub earned: f64,
    pub by_group: Vec<f64>,
    /// One for each test, or none for a test that was not run.
    pub results: Vec<Option<TestResult>>,
    /// The files that were judged, the solution first.
    pub sources: Vec<SourceText>,
    /// Each program that was judged, the one that counts first, if there were several.
    pub versions: Vec<Version>,
    /// For each version, a hash of its files without their white space.
    pub likenesses: Vec<String>,
    /// What the teacher has said of the folder of the version that counts, and of this mark.
    pub scaling: Option<Scaling>,
    pub adjustment: Option<Adjust>,
    pub usage: Option<String>,
    /// Sentences on how the source was chosen, and on what it does.
    pub remarks: Vec<String>,
    /// Such sentences that may quote a test, or what the program wrote.
    pub remarks_on_runs: Vec<String>,
    /// The one of those that the teacher must see at once.
    pub alert: Option<String>,
    /// The input file that a failing source names, where the problem gives it none of that name.
    pub wanted_input: Option<String>,
    pub failure: Option<Failure>,
}

#[derive(Clone, Default)]
pub enum State {
    Absent(String),
    NotJudged(String),
    /// The reason is empty unless the compiler passed a limit.
    CompileError {
        reason: String,
        errors: String,
    },
    #[default]
    Judged,
}

#[derive(Clone)]
pub struct TestResult {
    pub verdict: Verdict,
    /// Of the test's points, from 0 to 1.
    pub share: f64,
    pub reason: String,
}

#[derive(Clone)]
pub struct SourceText {
    pub name: String,
    pub text: String,
    pub file: Saved,
}

#[derive(Clone)]
pub struct Version {
    pub name: String,
    pub earned: f64,
    /// What its folder multiplies that by.
    pub times: Option<f64>,
    pub is_compile_error: bool,
    pub file: Saved,
}

/// The failure that is explained.
#[derive(Clone)]
pub struct Failure {
    pub test: usize,
    pub input: Shown,
    pub answer: Option<Shown>,
    pub output: Option<Shown>,
    /// Lines on where the two differ, on standard error and on the compiler's warnings.
    pub clues: String,
    /// Those warnings alone.
    pub warnings: String,
}

/// A file of a failure.
#[derive(Clone)]
pub struct Shown {
    pub start: Start,
    pub file: Saved,
}

/// A file of which the folder of results has a copy.
#[derive(Clone, Default)]
pub struct Saved {
    /// Its name in the folder of results.
    pub saved_as: Option<String>,
    /// Where it lies until it is saved.
    pub original: Option<PathBuf>,
}
