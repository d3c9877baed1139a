//! Makes a problem's tests from its recipes. All are made among the temporary files, and reach
//! their folder only if nothing has failed.

mod ledger;
mod maker;
mod plan;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use fs_err as fs;

use self::ledger::{Ledger, Made};
use self::maker::{Maker, replaying};
use self::plan::Step;
use crate::compile::Source;
use crate::files::staging::Staging;
use crate::pipeline::{Judge, Submission};
use crate::problem::{self, Location, Problem, Tests};
use crate::settings::{Model, Settings};

/// What `make` has done.
pub struct Work {
    pub inputs: usize,
    pub answers: usize,
    pub removed: usize,
    /// The model with its runs, so that the check need not repeat them.
    pub model: Option<Submission>,
    pub notes: Vec<String>,
}

pub fn make(folder: &Path, flags: &Settings, judge: &Judge) -> Result<Work> {
    ensure!(
        !folder.is_file(),
        "{} is a file; name the folder of the tests, and unpack a zip first",
        folder.display()
    );
    let made = Made::in_folder(folder)?;
    let location = Location::of(folder);
    let tests = Tests::ToMake(&location, &made.untouched);
    let problem = &problem::load(tests, flags, None, &judge.scratch)?;
    problem.require_named_solutions()?;
    let workshop = judge.scratch.folder()?.keep();
    let steps = &plan::steps(problem, folder, &made, &workshop)?;

    let mut notes = Vec::new();
    let mut commands = Vec::new();
    for step in steps {
        let generator = step.recipe.origin.generator().filter(|_| step.makes_input);
        commands.extend(generator.map(|generator| ("generator", generator)));
        commands.extend(step.validators().map(|validator| ("validator", validator)));
        for validator in &step.recipe.validators {
            if let Err(reason) = validator.program.source() {
                notes.push(format!("{} does not validate: {reason}", validator.program.name()));
            }
        }
    }
    let source = model(problem)?.map(|source| problem.solution(source.clone()));
    let (tools, model) = judge.both(
        || judge.build_tools(problem, commands.into_iter()),
        || source.map(|source| judge.build_needed("model", &source)).transpose(),
    );
    let maker = Maker { judge, problem, steps, tools: tools?, model: model? };
    maker.make_inputs()?;
    let mut recorded = maker.validate_and_answer()?;
    maker.require_agreement(&recorded)?;

    let removed = write(steps, folder)?;
    for step in steps.iter().filter(|step| step.makes_answer) {
        if let Some(run) = recorded.get_mut(&step.case.name) {
            run.output = folder.join(&step.recipe.answer);
        }
    }
    Ok(Work {
        inputs: steps.iter().filter(|step| step.makes_input).count(),
        answers: steps.iter().filter(|step| step.makes_answer).count(),
        removed,
        model: maker.model.map(|model| replaying(model, recorded)),
        notes,
    })
}

/// The solution that gives the answers. An interactive problem needs none.
fn model(problem: &Problem) -> Result<Option<&Source>> {
    if problem.comparison.interactor().is_some() {
        return Ok(None);
    }
    if let Some(Model::File(model)) = &problem.model {
        return Ok(Some(model));
    }
    let mut right = Vec::from_iter(&problem.solutions);
    right.retain(|own| !own.is_users && own.is_right(problem));
    // Polygon's answers are those of its main solution.
    right.sort_by_key(|own| (own.expectation.words != "main", own.source(problem).is_err()));
    let Some(first) = right.first() else {
        bail!(
            "the answers need a right solution; name one in the settings, as `model = \"sol.cpp\"`"
        );
    };
    match first.source(problem) {
        Ok(source) => Ok(Some(source)),
        Err(reason) => {
            bail!("the model {}: {reason}; `model` can name another", first.program.name())
        }
    }
}

/// Moves the new files into the folder, and removes those that are no longer made. Gives the number
/// of those.
fn write(steps: &[Step], folder: &Path) -> Result<usize> {
    let staging = Staging::new(folder)?;
    // Somebody may have edited a file in the meantime.
    let made = Made::in_folder(folder)?;
    plan::require_own(steps, folder, &made)?;
    let mut ledger = Ledger::new();
    let mut written = HashSet::new();
    for (name, file) in steps.iter().flat_map(Step::written) {
        ledger.add(name, file)?;
        staging.write(name, fs::File::open(file)?)?;
        fs::remove_file(file)?;
        written.insert(name);
    }
    if !written.is_empty() || folder.join(ledger::NAME).exists() {
        staging.write(ledger::NAME, ledger.to_json()?.as_bytes())?;
    }
    let stale = Vec::from_iter(made.untouched.iter().filter(|name| !written.contains(name)));
    let removed = stale.len();
    staging.commit_and_remove(stale)?;
    Ok(removed)
}
