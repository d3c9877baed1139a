//! The one judge. Tasks and programs go in, and outcomes come out; nothing here prints.

pub mod checker;
pub mod compare;
pub mod outcome;
pub mod run;

use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use rayon::iter::{ParallelBridge, ParallelIterator};

use self::checker::Checker;
use self::outcome::{Fault, Outcome, Verdict};
use crate::compile::{Built, NotBuilt, Program};
use crate::process::{Ending, Limits};
use crate::suite::{Case, Suite};

/// Where no points are at stake, the cases after this many time-outs are skipped.
const MOST_TIMEOUTS: usize = 3;
/// The output limit where neither a manifest nor an answer suggests one.
pub const UNKNOWN_OUTPUT: u64 = 64 << 20;

/// What a solution must keep to.
#[derive(Default)]
pub struct Task {
    /// The `NAME` of `NAME.in` and `NAME.out`, or none for the standard streams.
    pub files: Option<String>,
    pub limits: Limits,
    pub checker: Checker,
}

impl Task {
    /// Runs a program on a case for what it prints, and judges nothing.
    pub fn run(&self, program: &Program, case: &Case, scratch: &Path) -> Result<run::Run> {
        run::run(program, self.files.as_deref(), program.limits(self.limits), &case.input, scratch)
    }
}

/// One solution on one suite.
pub struct Trial<'a> {
    pub task: &'a Task,
    pub suite: &'a Suite,
    pub program: Built,
    /// One for each of the first cases. The rest were skipped, or there is no program.
    pub outcomes: Vec<Outcome>,
}

impl<'a> Trial<'a> {
    pub fn new(task: &'a Task, suite: &'a Suite, program: Built) -> Self {
        Self { task, suite, program, outcomes: Vec::new() }
    }

    pub fn passes(&self, case: usize) -> bool {
        self.outcomes.get(case).is_some_and(|outcome| outcome.fault.is_none())
    }

    pub fn points(&self) -> Option<f64> {
        Some(self.suite.points.as_ref()?.earned(|case| self.passes(case)))
    }

    pub fn first_failure(&self) -> Option<usize> {
        self.outcomes.iter().position(|outcome| outcome.fault.is_some())
    }

    /// Makes the result the same whichever cases happened to run side by side.
    fn settle(&mut self, mut done: Vec<(usize, Outcome)>) {
        done.sort_unstable_by_key(|&(case, _)| case);
        self.outcomes = done.into_iter().map(|(_, outcome)| outcome).collect();
        let mut timeouts = (1..).zip(&self.outcomes).filter(|(_, outcome)| is_timeout(outcome));
        if let (Some((length, _)), None) = (timeouts.nth(MOST_TIMEOUTS - 1), &self.suite.points) {
            self.outcomes.truncate(length);
        }
        let Ok(program) = &self.program else { return };
        let file = Path::new(&program.command[0]);
        let has_vanished = file.is_absolute() && !file.exists();
        let reason = self.outcomes.iter().find_map(|outcome| match outcome.fault.as_deref() {
            _ if has_vanished => Some("it deleted itself".to_string()),
            Some(Fault::Ended(Ending::NotStarted(cause))) => {
                Some(format!("it cannot be started: {cause}"))
            }
            _ => None,
        });
        if let Some(reason) = reason {
            (self.program, self.outcomes) = (Err(NotBuilt::Unusable(reason)), Vec::new());
        }
    }
}

/// Judges the cases of all the trials on all the threads, and calls `tick` after each.
/// An error is the judge's or the checker's trouble: a solution's failure is an outcome.
pub fn judge(trials: &mut [Trial], scratch: &Path, tick: impl Fn() + Sync) -> Result<()> {
    #[derive(Default)]
    struct Tally {
        done: Vec<(usize, Outcome)>,
        timeouts: usize,
        first_failure: Option<usize>,
    }
    let tallies: Vec<Mutex<Tally>> = trials.iter().map(|_| Mutex::default()).collect();
    let jobs = trials.iter().zip(&tallies).flat_map(|(trial, tally)| {
        let is_wanted =
            move |_: &_| trial.suite.points.is_some() || lock(tally).timeouts < MOST_TIMEOUTS;
        let cases = trial.suite.cases.iter().enumerate().take_while(is_wanted);
        cases.filter_map(move |case| Some((trial.task, trial.program.as_ref().ok()?, tally, case)))
    });
    jobs.par_bridge().try_for_each(|(task, program, tally, (index, case))| {
        let mut outcome = outcome::judge(task, program, case, scratch)?;
        let mut tally = lock(tally);
        tally.timeouts += usize::from(is_timeout(&outcome));
        // Only the first failure is explained, so memory need not grow with the others.
        if outcome.fault.is_some() && tally.first_failure.is_none_or(|first| index < first) {
            tally.first_failure = Some(index);
        } else {
            outcome.stderr = Box::default();
        }
        tally.done.push((index, outcome));
        tick();
        anyhow::Ok(())
    })?;
    for (trial, tally) in trials.iter_mut().zip(&tallies) {
        trial.settle(std::mem::take(&mut lock(tally).done));
    }
    Ok(())
}

fn is_timeout(outcome: &Outcome) -> bool {
    outcome.verdict() == Verdict::TimeLimit
}

fn lock<T>(shared: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared.lock().expect("no thread panics while it counts")
}
