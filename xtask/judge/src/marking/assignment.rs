//! One problem to mark: its task, and the proof of its settings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{Observer, Request};
use crate::compile::language::{LANGUAGES, Language};
use crate::files::fingerprint::Fingerprint;
use crate::host::KnownProblem;
use crate::pipeline::{Judge, Proof, Task, TimeOrigin};
use crate::problem::{self, Location, Problem, Suite, Tests};
use crate::report::explain;
use crate::settings::{SUFFIX, Settings};

const WITHOUT_PROOF: &str = "To mark without the proof, write `model = false`.";

/// A problem to mark. The host knows it, or it has tests of its own, or both.
pub struct Assignment<'a> {
    pub name: String,
    /// The flags hold only for a problem that is named.
    pub is_named: bool,
    flags: Settings,
    known: Option<Box<dyn KnownProblem + 'a>>,
    /// The folder or zip of its own tests.
    archive: Option<PathBuf>,
    /// The sizes and times of that archive's files, before any of them was read.
    stamps: String,
    /// Without an archive it has no tests yet, since the host may take long to make them.
    problem: Problem,
}

impl<'a> Assignment<'a> {
    pub fn load(
        name: &str,
        is_named: bool,
        known: Option<Box<dyn KnownProblem + 'a>>,
        archive: Option<PathBuf>,
        request: &Request,
        judge: &Judge,
    ) -> Result<Self> {
        let stamps = hash_of_tree(archive.as_deref(), request, Fingerprint::add_stamp)?;
        let flags = if is_named { request.flags.clone() } else { Settings::default() };
        let location = archive.as_deref().map(Location::of);
        let tests = location.as_ref().map_or(Suite::default().into(), Tests::At);
        let manifest = known.as_deref().map(KnownProblem::settings);
        let problem = problem::load(tests, &flags, manifest, &judge.scratch)?;
        let name = known.as_deref().map_or(name, KnownProblem::name).into();
        Ok(Self { name, is_named, flags, known, archive, stamps, problem })
    }

    /// Whether none of its own tests has been written since it was loaded.
    pub fn is_unchanged(&self, request: &Request) -> Result<bool> {
        Ok(hash_of_tree(self.archive.as_deref(), request, Fingerprint::add_stamp)? == self.stamps)
    }

    /// Of its own tests, and the solutions that come with them.
    pub fn hash_of_tests(&self, request: &Request) -> Result<String> {
        hash_of_tree(self.archive.as_deref(), request, Fingerprint::add_content)
    }

    pub fn is_interactive(&self) -> bool {
        self.problem.comparison.interactor().is_some()
    }

    /// The names that a pupil's file may have: its own first.
    pub fn names(&self) -> Vec<String> {
        let Problem { stem, also_called, .. } = &self.problem;
        [&self.name].into_iter().chain(stem).chain(also_called).cloned().collect()
    }

    pub fn has_grader(&self) -> bool {
        self.problem.build.grader.is_some()
    }

    pub fn free_points(&self) -> f64 {
        self.problem.points().map_or(0.0, |points| points.free)
    }

    /// The problem with all its tests, fit to mark on.
    pub fn whole(&self, judge: &Judge) -> Result<Problem> {
        let name = &self.name;
        let mut problem = match (&self.archive, self.known.as_deref()) {
            (None, Some(known)) => {
                let tests = known.tests(judge, None)?.into();
                problem::load(tests, &self.flags, Some(known.settings()), &judge.scratch)?
            }
            _ => self.problem.clone(),
        };
        if !problem.has_settings {
            problem.notes.push(format!(
                "it has no settings, so flags and defaults hold; {name}{SUFFIX} can give some"
            ));
        }
        problem.require_explained_tools(name)?;
        problem.prepare_for_marking().with_context(|| name.clone())?;
        Ok(problem)
    }

    /// `kept_limit` is the time limit that an earlier run derived.
    pub fn task(
        &self,
        judge: &Judge,
        problem: Problem,
        kept_limit: Option<Duration>,
    ) -> Result<Arc<Task>> {
        // A link may lead out of the folder of tests, and the host's tests lie elsewhere.
        let files = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        let folders = HashSet::<PathBuf>::from_iter(files.map(|file| file.with_file_name("")));
        for secret in folders.iter().chain(&self.archive) {
            judge.hide(secret);
        }
        judge.task_with_known_time(problem, kept_limit).with_context(|| self.name.clone())
    }

    /// Fails unless the task is fit to mark on. Says what has proved it.
    pub fn prove(
        &self,
        judge: &Judge,
        task: &Arc<Task>,
        observer: &mut dyn Observer,
    ) -> Result<String> {
        let proof = self.try_to_prove(judge, task, observer);
        if proof.is_err() {
            // There will be no page to hold these, and one of them may be the cause.
            for note in task.notes() {
                observer.on_note(&format!("{}: {note}", self.name));
            }
        }
        proof
    }

    /// Fails if the package has right solutions in one of the `languages`, and none earns full points.
    pub fn prove_languages(
        &self,
        judge: &Judge,
        task: &Arc<Task>,
        languages: &[&'static Language],
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let name = &self.name;
        for language in LANGUAGES.iter().filter(|language| languages.contains(language)) {
            let Proof::Failed(model) = judge.prove_language(task, language)? else { continue };
            observer.on_failed_model(&model);
            let interpreter = if !language.has_pypy {
                ""
            } else {
                "PyPy may help: install pypy3, and name it or another Python in $PYTHON. "
            };
            bail!(
                "a pupil uses {}, in which no right solution of {name} earns full points here; the \
                 nearest is {}. {interpreter}In {name}{SUFFIX}, these keys may help: {}. {WITHOUT_PROOF}",
                language.name,
                model.name,
                explain::keys_that_may_help(&model)
            );
        }
        Ok(())
    }

    fn try_to_prove(
        &self,
        judge: &Judge,
        task: &Arc<Task>,
        observer: &mut dyn Observer,
    ) -> Result<String> {
        let name = &self.name;
        let faults = [task.faults.clone(), judge.illegal_tests(task)?].concat();
        for fault in &faults {
            observer.on_fault(fault);
        }
        ensure!(faults.is_empty(), "the tests of {name} must be mended before anyone is marked");
        if self.archive.is_none() && task.problem.model.is_none() {
            return Ok("its tests are the workspace's".into());
        }
        let proof = match judge.prove(task)? {
            Proof::By(model) => format!("the model {model} earns full points"),
            Proof::NoModel if task.is_constructive() => bail!(
                "the tests of {name} have no answers, so only a right solution can show that its \
                 checker needs none; name one as the `model` in {name}{SUFFIX}"
            ),
            Proof::NoModel => "no model solution has proved this".into(),
            Proof::Failed(model) => {
                observer.on_failed_model(&model);
                bail!(
                    "the model {} does not earn full points, so the settings of {name} may be wrong. In \
                     {name}{SUFFIX}, these keys may help: {}. {WITHOUT_PROOF}",
                    model.name,
                    explain::keys_that_may_help(&model)
                );
            }
        };
        if let Some(passing) = judge.wrong_ones_that_pass(task)? {
            bail!(
                "{name}: {}, but it gives full points to the wrong solutions that were tried: {}. \
                 In {name}{SUFFIX}, `checker` and `protocol` may help. {WITHOUT_PROOF}",
                explain::comparison(task),
                passing.join(", ")
            );
        }
        ensure!(
            task.time_origin != TimeOrigin::Unknown,
            "{name} states no time limit, and no accepted solution runs here to derive one; give \
             --time-limit, or `time-limit-ms` in {name}{SUFFIX}"
        );
        Ok(proof)
    }
}

fn hash_of_tree(
    archive: Option<&Path>,
    request: &Request,
    add_file: fn(&mut Fingerprint, &Path),
) -> Result<String> {
    let mut print = Fingerprint::default();
    if let Some(archive) = archive {
        print.add_tree(archive, &request.left_out(), add_file)?;
    }
    Ok(print.finish())
}
