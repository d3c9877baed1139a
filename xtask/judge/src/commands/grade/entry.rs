//! One problem to mark: its task, and the proof of its settings.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Args;
use crate::commands::{Console, KnownProblem, from_here};
use crate::pipeline::{Judge, Proof, Task, TimeOrigin};
use crate::problem::{Problem, TimeSource};
use crate::report::explain::{self, SavedPaths};
use crate::settings::SUFFIX as SETTINGS_SUFFIX;

/// A problem to mark. The host knows it, or it has tests of its own, or both.
pub struct Entry<'a> {
    pub name: String,
    pub problem: Option<Box<dyn KnownProblem + 'a>>,
    /// The folder or zip of its own tests, and those tests.
    pub archive: Option<PathBuf>,
    pub tests: Problem,
}

impl Entry<'_> {
    pub fn whole(&self, args: &Args, judge: &Judge) -> Result<Problem> {
        let name = &self.name;
        let mut problem = match (&self.archive, self.problem.as_deref()) {
            (None, Some(known)) => {
                args.flags.load(known.tests(judge)?.into(), Some(known), &judge.scratch)?
            }
            _ => self.tests.clone(),
        };
        if !problem.has_settings {
            problem.notes.push(format!(
                "it has no settings, so flags and defaults hold; {name}{SETTINGS_SUFFIX} can give some"
            ));
        }
        if let Some(tool) = &problem.unexplained_tool {
            bail!(
                "{tool} looks like a checker or a grader, and nothing says how it is called; name it in \
                 {name}{SETTINGS_SUFFIX}, or leave that file empty to mark without it"
            );
        }
        problem.prepare_for_marking().with_context(|| name.clone())?;
        Ok(problem)
    }

    /// `kept_limit` is the time limit that an earlier run derived.
    pub fn task(
        &self,
        judge: &Judge,
        mut problem: Problem,
        kept_limit: Option<Duration>,
    ) -> Result<Arc<Task>> {
        let kept_limit =
            kept_limit.filter(|_| matches!(problem.time_source, TimeSource::Solutions(_)));
        if let Some(limit) = kept_limit {
            problem.limits.time = limit;
            problem.time_source = TimeSource::Settings;
            problem.notes.push(format!(
                "the time limit of {0} ms is kept from the earlier marking; `time-limit-ms = {0}` in a settings file fixes it",
                limit.as_millis()
            ));
        }
        let mut task = judge.task(problem).with_context(|| self.name.clone())?;
        if kept_limit.is_some() {
            Arc::make_mut(&mut task).time_origin = TimeOrigin::Derived;
        }
        Ok(task)
    }

    /// Fails unless the task is fit to mark on. Gives the notes on it, which it has printed.
    pub fn prove(
        &self,
        judge: &Judge,
        task: &Arc<Task>,
        console: &mut Console,
    ) -> Result<Vec<String>> {
        let name = &self.name;
        let mut notes = Vec::from_iter(task.notes().map(|note| format!("{name}: {note}")));
        for note in &notes {
            console.note(note);
        }
        for fault in &task.faults {
            console.fail(fault);
        }
        ensure!(
            task.faults.is_empty(),
            "the tests of {name} must be mended before anyone is marked"
        );
        if self.archive.is_some() || task.problem.model.is_some() {
            let proof = self.judge_model(task, judge, console)?;
            console.note(&proof);
            notes.push(proof);
        }
        ensure!(
            task.time_origin != TimeOrigin::Unknown,
            "{name} states no time limit, and no accepted solution runs here to derive one; give \
             --time-limit, or `time-limit-ms` in {name}{SETTINGS_SUFFIX}"
        );
        Ok(notes)
    }

    /// Gives a note on the proof.
    fn judge_model(
        &self,
        task: &Arc<Task>,
        judge: &Judge,
        console: &mut Console,
    ) -> Result<String> {
        let name = &self.name;
        match judge.prove(task)? {
            Proof::By(model) => Ok(format!("{name}: the model {model} earns full points")),
            Proof::NoModel => Ok(format!(
                "{name}: there is no model solution, so nothing has proved its settings; `model` in {name}{SETTINGS_SUFFIX} can name one"
            )),
            Proof::Failed(model) => {
                let input = model.explained().map(|(case, ..)| from_here(&case.input));
                console.explain(
                    &model,
                    &SavedPaths { input: input.unwrap_or_default(), ..SavedPaths::default() },
                );
                console.row(&model.name, 0, &model);
                bail!(
                    "the model {} does not earn full points, so the settings of {name} may be wrong. In \
                     {name}{SETTINGS_SUFFIX}, these keys may help: {}. To mark without the proof, write `model = false`.",
                    model.name,
                    explain::keys_that_may_help(&model)
                );
            }
        }
    }
}
