//! Outcomes as text, JSON and a ranking. These are plain functions of what the judge returned.

pub mod explain;
pub mod feedback;
pub mod json;
pub mod ranking;
pub mod terminal;

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use self::explain::megabytes;
use self::terminal::{bad, good, harmless};
use crate::compile::language::Language;
use crate::judge::Trial;
use crate::judge::outcome::Verdict;
use crate::suite::settings::MB;
use crate::suite::{Suite, some_of};

/// The count that ends a run: the sum of the rows.
#[derive(Default)]
pub struct Totals {
    passed: usize,
    failed: usize,
    skipped: usize,
}

impl Totals {
    pub fn add(&mut self, trial: &Trial) {
        let (passed, skipped) = (passed(trial), skipped(trial));
        self.passed += passed;
        self.skipped += skipped;
        self.failed += size(trial.suite) - passed - skipped;
    }

    pub fn all_passed(&self) -> bool {
        self.failed == 0
    }
}

impl Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        if self.skipped > 0 { write!(f, ", {} skipped", self.skipped) } else { Ok(()) }
    }
}

/// A test that lacks a file counts, so that nine of ten never looks like all.
fn size(suite: &Suite) -> usize {
    suite.cases.len() + suite.incomplete.len()
}

fn passed(trial: &Trial) -> usize {
    (0..trial.outcomes.len()).filter(|&case| trial.passes(case)).count()
}

fn skipped(trial: &Trial) -> usize {
    if trial.program.is_ok() { trial.suite.cases.len() - trial.outcomes.len() } else { 0 }
}

/// What follows a solution's label: `7/10  WA 3  64 points  at most …`.
pub fn row(trial: &Trial) -> String {
    let (passed, size) = (passed(trial), size(trial.suite));
    let mut cells = vec![format!("{passed}/{size}")];
    let points = trial.points().map(|points| format!("{points} points"));
    let program = match &trial.program {
        Ok(program) => program,
        Err(failure) => {
            let (verdict, reason) = explain::not_built(failure);
            cells.extend([bad(verdict)].into_iter().chain(points).chain([reason]));
            return cells.join("  ").trim_end().into();
        }
    };
    cells.extend((passed == size && size > 0).then(|| good("AC")));
    cells.extend(failures(trial, 0..trial.outcomes.len()));
    for (word, count) in [("skipped", skipped(trial)), ("incomplete", trial.suite.incomplete.len())]
    {
        cells.extend((count > 0).then(|| format!("{word} {count}")));
    }
    cells.extend(points);
    let limits = program.limits(trial.task.limits);
    let ms = trial.outcomes.iter().map(|outcome| outcome.cpu).max().unwrap_or_default().as_millis();
    let mb = megabytes(trial.outcomes.iter().map(|outcome| outcome.memory).max().unwrap_or(0));
    let (most_ms, most_mb) = (limits.time.as_millis(), megabytes(limits.memory));
    cells.extend(
        cfg!(unix).then(|| format!("at most {ms} of {most_ms} ms, {mb:.1} of {most_mb} MB")),
    );
    cells.join("  ")
}

/// Each verdict other than `AC` among these cases, with its count.
fn failures(trial: &Trial, cases: impl Iterator<Item = usize>) -> impl Iterator<Item = String> {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    for outcome in cases.filter_map(|case| trial.outcomes.get(case)) {
        *counts.entry(outcome.verdict()).or_default() += 1;
    }
    counts.remove(&Verdict::Accepted);
    counts.into_iter().map(|(verdict, count)| format!("{} {count}", bad(verdict.code())))
}

/// What is worth knowing about a solution whatever its verdicts, each to follow its name.
pub fn remarks(trial: &Trial) -> Vec<String> {
    let needs = trial.program.as_ref().ok().and_then(|program| program.remark);
    let mut cases = trial.suite.cases.iter().zip(&trial.outcomes);
    let spacing = cases.find(|(_, outcome)| outcome.is_oddly_spaced).map(|(case, _)| {
        let name = harmless(&case.name);
        format!("spaces its output on {name} unlike the answer, which Kilonova would refuse")
    });
    needs.map(String::from).into_iter().chain(spacing).chain(crowded_out(trial)).collect()
}

/// A remark for a solution that ran out of memory because its language's runtime took most of it.
pub fn crowded_out(trial: &Trial) -> Option<String> {
    let Language { name, own_mb, .. } = Language::of(&trial.program.as_ref().ok()?.origin)?;
    let ran_out = trial.outcomes.iter().any(|outcome| outcome.verdict() == Verdict::MemoryLimit);
    (ran_out && trial.task.limits.memory < 2 * own_mb * MB).then(|| {
        format!(
            "needs about {own_mb} MB for {name} itself, which counts; --memory-limit gives more"
        )
    })
}

/// What is worth knowing about the tests, and what is wrong with them.
pub fn about_tests(suite: &Suite) -> (Vec<String>, Vec<String>) {
    let mut notes = suite.notes.clone();
    let unchecked = suite.cases.iter().filter(|case| case.is_unchecked());
    let unchecked: Vec<_> = unchecked.map(|case| case.name.clone()).collect();
    if !unchecked.is_empty() {
        let names = some_of(&unchecked);
        notes.push(format!("too large for the plain solution, so checked only for time, memory and crashes: {names}"));
    }
    let none =
        suite.cases.is_empty().then_some("found no case: an input such as X.in, with its answer");
    let faults = suite.fault.or(none).map(String::from);
    (notes, suite.incomplete.iter().cloned().chain(faults).collect())
}

#[cfg(test)]
pub mod tests {
    use std::time::Duration;

    use super::*;
    use crate::compile::{NotBuilt, Program};
    use crate::judge::Task;
    use crate::judge::outcome::{Fault, Outcome};
    use crate::process::{Ending, Limit, Limits};
    use crate::suite::points::Points;
    use crate::suite::{Case, Kind};

    pub fn task() -> Task {
        let limits = Limits { time: Duration::from_secs(1), memory: 64 << 20, ..Limits::default() };
        Task { limits, ..Task::default() }
    }

    /// Four cases, in two groups of two if they carry points.
    pub fn suite(has_points: bool) -> Suite {
        let case = |name: &str| Case {
            name: name.into(),
            kind: Kind::Legal,
            input: name.into(),
            answer: None,
        };
        let groups = vec![("small".into(), vec![0, 1]), ("large".into(), vec![2, 3])];
        let points = has_points.then(|| Points::evenly(groups));
        Suite { cases: ["1", "2", "3", "4"].map(case).into(), points, ..Suite::default() }
    }

    /// A letter for each outcome: `A`ccepted, `S`paced oddly, `T`ime limit or `R`untime error.
    pub fn trial<'a>(task: &'a Task, suite: &'a Suite, letters: &str) -> Trial<'a> {
        let outcome = |(ms, letter)| {
            let ending = match letter {
                'T' => Some(Ending::Exceeded(Limit::Cpu)),
                'R' => Some(Ending::Exited(3)),
                _ => None,
            };
            let (fault, cpu) = (ending.map(Fault::Ended).map(Box::new), Duration::from_millis(ms));
            Outcome {
                fault,
                cpu,
                memory: ms << 19,
                is_oddly_spaced: letter == 'S',
                ..Outcome::default()
            }
        };
        let outcomes = (1..).zip(letters.chars()).map(outcome).collect();
        Trial { task, suite, program: Ok(Program::executable("a".into())), outcomes }
    }

    pub fn plain(text: &str) -> String {
        anstream::adapter::strip_str(text).to_string()
    }

    #[test]
    #[cfg_attr(not(unix), ignore = "time and memory are not measured")]
    fn rows_add_up_to_the_totals() {
        let (task, bare, scored) = (task(), suite(false), suite(true));
        let holed = Suite { incomplete: vec!["5.ok".into()], ..suite(false) };
        let refused = NotBuilt::Refused { said: "oops".into(), is_code_page: false };
        let mut totals = Totals::default();
        for (trial, expected) in [
            (trial(&task, &bare, "AASA"), "4/4  AC  at most 4 of 1000 ms, 2.0 of 64 MB"),
            (
                trial(&task, &bare, "TTT"),
                "0/4  TLE 3  skipped 1  at most 3 of 1000 ms, 1.5 of 64 MB",
            ),
            (
                trial(&task, &scored, "AART"),
                "2/4  TLE 1  RE 1  50 points  at most 4 of 1000 ms, 2.0 of 64 MB",
            ),
            (trial(&task, &holed, "AAAA"), "4/5  incomplete 1  at most 4 of 1000 ms, 2.0 of 64 MB"),
            (Trial::new(&task, &scored, Err(refused)), "0/4  CE  0 points"),
            (
                Trial::new(&task, &bare, Err(NotBuilt::Unusable("gone".into()))),
                "0/4  not judged  gone",
            ),
        ] {
            assert_eq!(plain(&row(&trial)), expected);
            totals.add(&trial);
        }
        assert_eq!(totals.to_string(), "10 passed, 14 failed, 1 skipped");
    }

    #[test]
    fn odd_spacing_gets_one_remark() {
        let (task, suite) = (task(), suite(false));
        let remark = "spaces its output on 2 unlike the answer, which Kilonova would refuse";
        assert_eq!(remarks(&trial(&task, &suite, "ASSA")), [remark]);
        assert!(remarks(&trial(&task, &suite, "AAAA")).is_empty());
    }
}
