//! The one pipeline. A problem makes a [`Task`]; a task and submissions make a
//! [`Report`]. Nothing here prints or knows Cargo.
//!
//! Whatever a solution does is an outcome. An error means that the tests, the settings or the
//! machine allow no verdict.

pub mod case;
mod checker;
mod checker_probe;
mod conclusion;
pub mod evidence;
mod gathering;
pub mod generate;
mod hints;
mod interact;
mod kept;
mod preparation;
mod proof;
mod report;
mod run;
pub mod stress;
mod tally;
mod task;
mod time_limit;
mod tools;

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressBar;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use self::evidence::Hint;
pub use self::kept::{KeptRuns, UsedRuns};
pub use self::proof::Proof;
pub use self::report::{Fault, Judgement, Outcome, Report};
pub use self::run::Recorded;
use self::tally::Tally;
pub use self::task::{Task, TimeOrigin};
pub use self::tools::Tools;
use crate::compile::{Built, Compiler, Program, ROOM_TO_COMPILE, Source};
use crate::files::{self, scratch::Scratch};
use crate::problem::Case;
use crate::progress;

const MOST_THREADS: usize = 256;
/// How many programs each thread compiles before they are run and deleted. A class's executables
/// would take gigabytes all at once.
const BATCH_PER_THREAD: usize = 16;

pub struct Judge {
    pub scratch: Arc<Scratch>,
    compiler: Compiler,
    threads: ThreadPool,
    purpose: Purpose,
}

pub struct Options {
    /// Where its temporary files go.
    pub temporary: PathBuf,
    /// Where precompiled headers and compiled tools are kept.
    pub cache: Option<PathBuf>,
    /// Without this, it has a thread for each core.
    pub jobs: Option<NonZeroUsize>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The solutions are the user's own, or a few that the user chose.
    Checking,
    /// The solutions are a class's.
    Marking,
}

/// Something to judge.
pub struct Submission {
    pub name: String,
    pub code: Code,
    /// Whether even the cases after several time-outs are run, which cannot change the points.
    pub runs_every_case: bool,
    /// Whether a checker's failure on it is an outcome, so that the others are still judged.
    pub may_fail_checker: bool,
    /// By the name of the case, the runs that it has had already and need not repeat.
    pub recorded: HashMap<String, Recorded>,
    /// What its kept runs are known by, if its task keeps any.
    pub hash: Option<String>,
}

pub enum Code {
    Source(Source),
    /// What Cargo has built, or why there is nothing to build.
    Built(Built),
}

impl Submission {
    pub fn of_source(source: Source) -> Self {
        Self::new(source.name.clone(), Code::Source(source))
    }

    fn new(name: String, code: Code) -> Self {
        Self {
            name,
            code,
            runs_every_case: false,
            may_fail_checker: false,
            recorded: HashMap::new(),
            hash: None,
        }
    }

    /// How an error starts that stops its judging.
    fn doing(&self) -> String {
        format!("while judging {}", self.name)
    }

    pub fn built(name: &str, built: Built) -> Self {
        Self::new(name.into(), Code::Built(built))
    }
}

/// A submission while its cases run.
struct InProgress<'a> {
    submission: &'a Submission,
    program: Built,
    is_from_kept_runs: bool,
    tally: Mutex<Tally<'a>>,
}

impl<'a> InProgress<'a> {
    fn new(task: &'a Task, submission: &'a Submission, program: Built) -> Self {
        let tally = Mutex::new(Tally::new(task, !submission.runs_every_case));
        Self { submission, program, is_from_kept_runs: false, tally }
    }

    fn tally(&self) -> MutexGuard<'_, Tally<'a>> {
        self.tally.lock().expect("no thread panics while it counts")
    }
}

impl Judge {
    pub fn new(Options { temporary, cache, jobs, purpose }: Options) -> Result<Self> {
        let scratch = Arc::new(Scratch::new(&temporary)?);
        let threads = jobs.map_or(0, |jobs| jobs.get().min(MOST_THREADS));
        Ok(Self {
            compiler: Compiler::new(scratch.clone(), cache)?,
            threads: ThreadPoolBuilder::new().num_threads(threads).build()?,
            scratch,
            purpose,
        })
    }

    /// From now on `path` is empty for pupils' programs, where the system allows that. The
    /// temporary files stay, which nobody can find who may not list them.
    pub fn hide(&self, path: &Path) {
        if !path.starts_with(self.scratch.path()) {
            self.compiler.views.hide(path);
        }
    }

    pub fn can_hide(&self) -> bool {
        self.compiler.views.are_possible()
    }

    /// The folder that solutions could read, and that holds `path`. Landlock cannot guard a path
    /// below one that it allows.
    pub fn exposing(&self, path: &Path) -> Result<Option<PathBuf>> {
        let path = files::resolved(path)?;
        Ok(self.compiler.opened_paths().into_iter().find(|opened| path.starts_with(opened)))
    }

    /// A source as a submission whose runs are kept, if the task keeps any.
    pub fn submission(&self, task: &Task, source: &Source) -> Result<Submission> {
        let hash_by = |kept: &Arc<KeptRuns>| {
            self.compiler.hash_of(&task.problem.solution(source.clone()), &kept.rules)
        };
        Ok(Submission {
            hash: task.kept.as_ref().map(hash_by).transpose()?,
            ..Submission::of_source(source.clone())
        })
    }

    /// See [`Compiler::files_of`].
    pub fn files_of(&self, source: &Source) -> Result<Vec<PathBuf>> {
        self.compiler.files_of(source)
    }

    /// Does `work` for each of the `items` on the judge's threads, and keeps their order.
    pub fn for_each<'a, Item: Sync, Done: Send>(
        &self,
        items: &'a [Item],
        work: impl Fn(&'a Item) -> Result<Done> + Send + Sync,
    ) -> Result<Vec<Done>> {
        self.threads.install(|| items.par_iter().with_max_len(1).map(work).collect())
    }

    /// What `attempt` finds, or its error, for the first of the `items` that gives either. It uses
    /// all the threads, and still gives what one thread would.
    pub fn first_in_order<Item: Send, Found: Send>(
        &self,
        items: impl Iterator<Item = Item> + Send,
        attempt: impl Fn(Item) -> Result<Option<Found>> + Sync,
    ) -> Result<Option<Found>> {
        let is_over = AtomicBool::new(false);
        // Items start in order, so all those before a find have started when it is made.
        let started = items.enumerate().take_while(|_| !is_over.load(Ordering::Relaxed));
        let finds = started.par_bridge().filter_map(|(place, item)| {
            let found = attempt(item).transpose()?;
            is_over.store(true, Ordering::Relaxed);
            Some((place, found))
        });
        let first = self.threads.install(|| finds.min_by_key(|&(place, _)| place));
        first.map(|(_, found)| found).transpose()
    }

    /// Does `work` for the `items` on all the threads. An error is that of the first item to fail.
    pub fn until_an_error<Item: Send>(
        &self,
        items: impl Iterator<Item = Item> + Send,
        work: impl Fn(Item) -> Result<()> + Sync,
    ) -> Result<()> {
        self.first_in_order(items, |item| work(item).map(|()| None::<()>))?;
        Ok(())
    }

    /// Does two things at once on the judge's threads.
    pub fn both<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        self.threads.join(first, second)
    }

    /// Fails if the disk is so full that a compiler's failure may not be its source's fault.
    pub fn require_room_to_compile(&self) -> Result<()> {
        self.scratch.require_room(ROOM_TO_COMPILE)
    }

    pub fn build(&self, source: &Source) -> Result<Built> {
        let _spinner = progress::spinner("compiling");
        self.compiler.build(source)
    }

    pub fn judge(&self, task: &Arc<Task>, submissions: &[Submission]) -> Result<Report> {
        // Compiling counts as one step.
        let bar = progress::bar("judging", submissions.len() * (1 + task.runnable().count()));
        let mut judgements = Vec::new();
        for batch in submissions.chunks(BATCH_PER_THREAD * self.threads.current_num_threads()) {
            judgements.extend(self.judge_batch(task, batch, &bar)?);
        }
        Ok(Report { task: task.clone(), judgements })
    }

    pub fn judge_one(&self, task: &Arc<Task>, submission: Submission) -> Result<Judgement> {
        Ok(self.judge(task, &[submission])?.judgements.remove(0))
    }

    /// For work that is already spread over the threads.
    fn judge_on_this_thread(&self, task: &Arc<Task>, program: &Program) -> Result<Judgement> {
        let submission = Submission::built(&program.name, Ok(program.clone()));
        let entry = InProgress::new(task, &submission, Ok(program.clone()));
        for (index, case) in task.runnable() {
            self.run_case(task, &entry, index, case)?;
        }
        self.conclude(task, entry, true)
    }

    fn judge_batch(
        &self,
        task: &Arc<Task>,
        batch: &[Submission],
        bar: &ProgressBar,
    ) -> Result<Vec<Judgement>> {
        let entries = self.for_each(batch, |submission| {
            bar.inc(1);
            self.start(task, submission)
        })?;

        // Cases start in order, so that those before a time-out are never the ones skipped.
        let jobs = entries.iter().flat_map(|entry| {
            let wanted = task.runnable().filter(|(index, _)| entry.tally().wants(*index));
            wanted.map(move |(index, case)| (entry, index, case))
        });
        self.threads.install(|| {
            jobs.par_bridge().try_for_each(|(entry, index, case)| {
                bar.inc(1);
                self.run_case(task, entry, index, case).map(drop)
            })
        })?;
        entries.into_iter().map(|entry| self.conclude(task, entry, batch.len() == 1)).collect()
    }

    /// Judges a submission as far as its kept runs go, and builds it if anything is left to run.
    fn start<'a>(&self, task: &'a Task, submission: &'a Submission) -> Result<InProgress<'a>> {
        let source = match &submission.code {
            Code::Source(source) => task.problem.solution(source.clone()),
            Code::Built(built) => return Ok(InProgress::new(task, submission, built.clone())),
        };
        let build = || self.compiler.build(&source).with_context(|| submission.doing());
        let (Some(kept), Some(hash)) = (&task.kept, &submission.hash) else {
            return Ok(InProgress::new(task, submission, build()?));
        };
        if let Some(built) = kept.build(hash, &source) {
            let entry =
                InProgress { is_from_kept_runs: true, ..InProgress::new(task, submission, built) };
            let mut is_whole = true;
            for (index, case) in task.runnable() {
                let is_wanted = is_whole && entry.tally().wants(index);
                is_whole &= !is_wanted || self.run_case(task, &entry, index, case)?;
            }
            if is_whole {
                return Ok(entry);
            }
            kept.forget(hash);
        }
        let built = build()?;
        // A source that is saved meanwhile must not leave its runs under the old one's hash.
        if self.compiler.hash_of(&source, &kept.rules)? == *hash {
            kept.keep_build(hash, &built);
        }
        Ok(InProgress::new(task, submission, built))
    }

    /// Returns false if the case cannot be judged until the program is built.
    fn run_case(&self, task: &Task, entry: &InProgress, index: usize, case: &Case) -> Result<bool> {
        let Ok(program) = &entry.program else { return Ok(true) };
        let judged = self.judge_case(task, program, case, entry.submission);
        let Some(mut judged) = judged.with_context(|| entry.submission.doing())? else {
            return Ok(false);
        };
        let mut evidence = None;
        if judged.outcome.fault.is_some() {
            let rank = self.rank(case, index, &judged.outcome);
            if entry.tally().wants_evidence(rank) {
                evidence = Some((rank, self.evidence(&mut judged, task, index)?));
            }
        }
        let mut tally = entry.tally();
        tally.add(index, judged.outcome, evidence);
        match tally.checker_failure() {
            Some(failure)
                if self.purpose == Purpose::Checking && !entry.submission.may_fail_checker =>
            {
                Err(anyhow!("{failure}").context(entry.submission.doing()))
            }
            _ => Ok(true),
        }
    }
}
