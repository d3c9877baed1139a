//! Runs the generators, the validators and the model on all the tests of a plan.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::plan::Step;
use crate::compile::Program;
use crate::pipeline::{Judge, Recorded, Submission, Task, Tools};
use crate::problem::{self, Case, Problem};
use crate::process::Limits;
use crate::report::explain;
use crate::settings::Origin;
use crate::{files, progress};

pub struct Maker<'a> {
    pub judge: &'a Judge,
    pub problem: &'a Problem,
    pub steps: &'a [Step<'a>],
    pub tools: Tools,
    pub model: Option<Program>,
}

impl Maker<'_> {
    pub fn make_inputs(&self) -> Result<()> {
        let steps = Vec::from_iter(self.steps.iter().filter(|step| step.makes_input));
        let bar = progress::bar("generating", steps.len());
        let calls = steps.chunk_by(|a, b| match (&a.recipe.origin, &b.recipe.origin) {
            (Origin::Written(own, _), Origin::Written(next, _)) => own.shown == next.shown,
            _ => false,
        });
        self.judge.until_an_error(calls, |together| {
            self.make_together(together)?;
            bar.inc(together.len() as u64);
            Ok(())
        })
    }

    /// Makes the inputs that one call gives.
    fn make_together(&self, steps: &[&Step]) -> Result<()> {
        let first = steps[0];
        let generator = match &first.recipe.origin {
            Origin::Given => return Ok(()),
            Origin::Copied(original) => return files::copy(original, &first.input),
            Origin::Printed(generator) | Origin::Written(generator, _) => generator,
        };
        let inputs = Vec::from_iter(steps.iter().map(|step| (&step.recipe.origin, &*step.input)));
        let made = self.judge.run_generator(&self.tools, &inputs).and_then(|()| {
            let is_empty = |step: &&Step| step.input.metadata().is_ok_and(|input| input.len() == 0);
            ensure!(!steps.iter().any(is_empty), "it gave an empty input");
            Ok(())
        });
        made.with_context(|| {
            format!("the generator `{}` failed on test {}", generator.shown, first.case.name)
        })
    }

    /// Gives the model's run on each test, by the test's name.
    pub fn validate_and_answer(&self) -> Result<HashMap<String, Recorded>> {
        let bar = progress::bar("answering", self.steps.len());
        let recorded = Mutex::new(HashMap::new());
        let dialogues = self.task_of_dialogues()?;
        self.judge.until_an_error(self.steps.iter(), |step| {
            let input = problem::as_plain_text(&step.input, &self.judge.scratch)?;
            self.validate(step, &input)?;
            if let Some(model) = &self.model {
                let run =
                    self.answer(model, step, &input, dialogues.as_deref()).map_err(|cause| {
                        anyhow!(
                            "the model {} failed on test {}: {cause:#}{}",
                            model.name,
                            step.case.name,
                            step.whence()
                        )
                    })?;
                let mut recorded = recorded.lock().expect("no thread panics while it holds this");
                recorded.extend(run.map(|run| (step.case.name.clone(), run)));
            }
            bar.inc(1);
            Ok(())
        })?;
        Ok(recorded.into_inner().expect("no thread panics while it holds this"))
    }

    fn validate(&self, step: &Step, input: &Path) -> Result<()> {
        for validator in step.case.usable_validators() {
            if let Some(objection) =
                self.judge.objection(&self.tools, validator, &step.case.name, input)?
            {
                bail!("{objection}{}", step.whence());
            }
        }
        Ok(())
    }

    /// Where the answers are an interactor's logs, the task on which the model talks to it.
    fn task_of_dialogues(&self) -> Result<Option<Arc<Task>>> {
        if self.model.is_none() || self.problem.comparison.interactor().is_none() {
            return Ok(None);
        }
        let unanswered = self.steps.iter().map(|step| Case { answer: None, ..step.as_made() });
        self.judge.task(self.problem.with_cases(unanswered.collect())).map(Some)
    }

    /// A dialogue cannot be replayed, so it gives no run.
    fn answer(
        &self,
        model: &Program,
        step: &Step,
        input: &Path,
        dialogues: Option<&Task>,
    ) -> Result<Option<Recorded>> {
        let own = model.limits(self.problem.limits);
        // A model that is merely too slow still gives its answers, and the check then shows its time.
        let time = self.tools.limits.time.max(own.time);
        let limits = Limits { time, output: self.tools.limits.output, ..own };
        if let Some(task) = dialogues {
            if step.makes_answer {
                let case = Case { cleaned_input: Some(input.into()), ..step.as_made() };
                fs_err::write(&step.output, self.judge.log_of(task, model, &case, limits)?)?;
            }
            return Ok(None);
        }
        let usage =
            self.judge.solve_into(&step.output, model, &self.problem.files, input, limits)?;
        Ok(Some(Recorded { usage, output: step.output.clone() }))
    }

    /// Fails unless the model gives the answers that were there already.
    pub fn require_agreement(&self, recorded: &HashMap<String, Recorded>) -> Result<()> {
        let Some(model) = &self.model else { return Ok(()) };
        let answered = self.steps.iter().filter(|step| !step.makes_answer);
        let names = HashSet::<&String>::from_iter(answered.map(|step| &step.case.name));
        if names.is_empty() {
            return Ok(());
        }
        // The task has all the tests, since a checker with no named protocol is tried on them.
        let problem = self.problem.with_cases(self.steps.iter().map(Step::as_made).collect());
        // Its time is for the check to judge.
        let time = problem.limits.time.max(self.tools.limits.time);
        let task = self.judge.task_with_known_time(problem, Some(time))?;
        let mut task =
            task.with_some(|case| names.contains(&case.name)).expect("some test has its answer");
        Arc::make_mut(&mut task).limits.time = time;
        let judgement = self.judge.judge_one(&task, replaying(model.clone(), recorded.clone()))?;
        if let Some((case, outcome, _)) = judgement.explained() {
            bail!(
                "the model {} does not agree with {}: {}",
                model.name,
                case.answer.as_deref().unwrap_or(&case.input).display(),
                explain::reason(&judgement, outcome)
            );
        }
        Ok(())
    }
}

/// The model as a submission that need not repeat its `recorded` runs.
pub fn replaying(model: Program, recorded: HashMap<String, Recorded>) -> Submission {
    Submission { recorded, ..Submission::built(&model.name.clone(), Ok(model)) }
}
