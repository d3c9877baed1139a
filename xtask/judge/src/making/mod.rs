//! Makes a problem's tests from its recipes. All are made among the temporary files, and reach
//! their folder only if nothing has failed.

mod ledger;
mod maker;
mod plan;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use fs_err as fs;

use self::maker::{Maker, replaying};
use self::plan::Step;
use crate::compile::Source;
use crate::files::staging::Staging;
use crate::files::written::Ledger;
use crate::pipeline::{Judge, Submission};
use crate::problem::{self, Location, Problem, Tests};
use crate::settings::Settings;

/// What `make` has done.
pub struct Made {
    pub inputs: usize,
    pub answers: usize,
    pub removed: usize,
    /// The model with its runs, so that the check need not repeat them.
    pub model: Option<Submission>,
    pub notes: Vec<String>,
}

pub fn make(folder: &Path, flags: &Settings, judge: &Judge) -> Result<Made> {
    ensure!(
        !folder.is_file(),
        "{} is a file; name the folder of the tests, and unpack a zip first",
        folder.display()
    );
    let made = ledger::read(folder)?.files.present_in(folder)?;
    let location = Location::of(folder);
    let replaceable = Vec::from_iter(made.unedited.keys().cloned());
    let tests = Tests::ToMake(&location, &replaceable);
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
    let source = model(problem)?.map(|source| problem.solution(source));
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
    Ok(Made {
        inputs: steps.iter().filter(|step| step.makes_input).count(),
        answers: steps.iter().filter(|step| step.makes_answer).count(),
        removed,
        model: maker.model.map(|model| replaying(model, recorded)),
        notes,
    })
}

/// The solution that gives the answers. An interactive problem needs none.
fn model(problem: &Problem) -> Result<Option<Source>> {
    if problem.comparison.interactor().is_some() {
        return Ok(None);
    }
    let Some(model) = problem.answering_solution() else {
        bail!(
            "the answers need a right solution; name one in the settings, as `model = \"sol.cpp\"`"
        );
    };
    match model.source() {
        Ok(source) => Ok(Some(source.clone())),
        Err(reason) => bail!("the model {}: {reason}; `model` can name another", model.name()),
    }
}

/// Moves the new files into the folder, and removes those that are no longer made. Gives the number
/// of those.
fn write(steps: &[Step], folder: &Path) -> Result<usize> {
    let staging = Staging::new(folder)?;
    // Somebody may have edited a file in the meantime.
    let earlier = ledger::read(folder)?;
    let staging = staging.replacing(&earlier.files)?;
    plan::require_own(steps, folder, &staging.earlier)?;
    let mut written = HashSet::new();
    for (name, file) in steps.iter().flat_map(Step::written) {
        staging.write(name, fs::File::open(file)?)?;
        fs::remove_file(file)?;
        written.insert(name);
    }
    let removed = staging.earlier.unedited.keys().filter(|name| !written.contains(name)).count();
    if !written.is_empty() || folder.join(ledger::NAME).exists() {
        let new = Ledger { version: ledger::VERSION, ..Ledger::default() };
        staging.commit_listed(ledger::NAME, new, earlier.about)?;
    }
    Ok(removed)
}
