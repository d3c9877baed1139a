//! One problem to mark: its task, and the proof of its settings.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Args;
use crate::commands::{Console, Problem, from_here};
use crate::pipeline::{Judge, Proof, Task, TimeOrigin};
use crate::report::explain::{self, SavedPaths};
use crate::settings::Settings;
use crate::suite::Suite;
use crate::suite::archive::SETTINGS_SUFFIX;

/// A problem to mark. The host knows it, or it has tests of its own, or both.
pub struct Entry<'a> {
    pub name: String,
    pub problem: Option<Box<dyn Problem + 'a>>,
    /// The folder or zip of its own tests, and those tests.
    pub archive: Option<PathBuf>,
    pub tests: Option<Suite>,
}

impl Entry<'_> {
    pub fn tests_and_settings(&self, args: &Args, judge: &Judge) -> Result<(Suite, Settings)> {
        let name = &self.name;
        let mut suite = match (&self.tests, &self.problem) {
            (None, Some(problem)) => problem.tests(judge)?,
            (tests, _) => tests.clone().unwrap_or_default(),
        };
        if self.problem.is_none() && suite.layers.iter().all(|layer| layer.settings.is_empty()) {
            suite.notes.push(format!(
                "it has no settings, so flags and defaults hold; {name}{SETTINGS_SUFFIX} can give some"
            ));
        }

        let settings = args.flags.settings(&suite, self.problem.as_deref())?;
        if let (Some(tool), None) = (suite.possible_tools.first(), &settings.comparison) {
            bail!(
                "{tool} looks like a checker or a grader, and nothing says how it is called; name it in \
                 {name}{SETTINGS_SUFFIX}, or leave that file empty to mark without it"
            );
        }
        Ok((suite, settings))
    }

    /// `kept_limit` is the time limit that an earlier run derived.
    pub fn task(
        &self,
        judge: &Judge,
        mut suite: Suite,
        mut settings: Settings,
        kept_limit: Option<Duration>,
    ) -> Result<Arc<Task>> {
        let kept_limit =
            kept_limit.filter(|_| settings.time.is_none() && suite.time_rule.is_some());
        if let Some(limit) = kept_limit {
            settings.time = kept_limit;
            suite.notes.push(format!(
                "the time limit of {0} ms is kept from the earlier marking; `time-limit-ms = {0}` in a settings file fixes it",
                limit.as_millis()
            ));
        }
        let mut task = judge.task(&settings, suite).with_context(|| self.name.clone())?;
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
        let mut notes = Vec::from_iter(task.notes.iter().map(|note| format!("{name}: {note}")));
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
        if self.tests.is_some() || task.model.is_some() {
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
