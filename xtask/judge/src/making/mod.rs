//! Makes a problem's tests from its recipes. All are made among the temporary files, and reach
//! their folder only if nothing has failed.

mod ingredients;
mod maker;
mod plan;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use fs_err as fs;

pub use self::ingredients::Changes;
use self::maker::{Maker, replaying};
use self::plan::Step;
use crate::compile::Source;
use crate::files::staging::Staging;
use crate::files::written::Ledger;
use crate::pipeline::{Judge, Submission};
use crate::problem::made::{self, About, Ingredients, Start};
use crate::problem::{self, Location, Problem, Tests};
use crate::settings::Settings;

/// What `make` has done.
pub struct Made {
    pub inputs: usize,
    pub answers: usize,
    pub changes: Changes,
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
    let earlier = made::read(&folder.join(made::NAME))?;
    let made = earlier.files.present_in(folder)?;
    let location = Location::of(folder);
    let replaceable = Vec::from_iter(made.unedited.keys().cloned());
    let tests = Tests::ToMake(&location, &replaceable);
    let problem = &problem::load(tests, flags, None, &judge.scratch)?;
    problem.require_named_solutions()?;
    let workshop = judge.scratch.folder()?.keep();
    let source = model(problem)?.map(|source| problem.solution(source));
    let steps = &plan::steps(problem, folder, &made, source.is_some(), &workshop)?;
    let made_from = ingredients::gather(judge, problem, steps, source.as_ref())?;

    let mut notes = Vec::new();
    let mut commands = Vec::new();
    for step in steps {
        let generator = step.recipe.origin.generator().filter(|_| step.makes_input);
        commands.extend(generator.map(|generator| ("generator", generator)));
        commands.extend(step.case.usable_validators().map(|validator| ("validator", validator)));
        for validator in &step.recipe.validators {
            if let Err(reason) = validator.program.source() {
                notes.push(format!("{} does not validate: {reason}", validator.program.name()));
            }
        }
    }
    let (tools, model) = judge.both(
        || judge.build_tools(problem, commands.into_iter()),
        || source.as_ref().map(|source| judge.build_needed("model", source)).transpose(),
    );
    let maker = Maker { judge, problem, steps, tools: tools?, model: model? };
    maker.make_inputs()?;
    let mut recorded = maker.validate_and_answer()?;
    maker.require_agreement(&recorded)?;

    let before = earlier.about.made_from.as_ref();
    let changes = ingredients::changes(steps, source.as_ref(), &made_from, before, &made)?;
    write(steps, folder, made_from)?;
    for step in steps.iter().filter(|step| step.makes_answer) {
        if let Some(run) = recorded.get_mut(&step.case.name) {
            run.output = folder.join(&step.recipe.answer);
        }
    }
    Ok(Made {
        inputs: steps.iter().filter(|step| step.makes_input).count(),
        answers: steps.iter().filter(|step| step.makes_answer).count(),
        changes,
        model: maker.model.map(|model| replaying(model, recorded)),
        notes,
    })
}

/// The solution that gives the answers. An interactor needs none, but a checker of its log may.
fn model(problem: &Problem) -> Result<Option<Source>> {
    let model = problem.answering_solution();
    let is_interactive = problem.comparison.interactor().is_some();
    if is_interactive && (problem.comparison.checker().is_none() || model.is_none()) {
        return Ok(None);
    }
    let Some(model) = model else {
        bail!(
            "the answers need a right solution; name one in the settings, as `model = \"sol.cpp\"`"
        );
    };
    match model.source() {
        Ok(source) => Ok(Some(source.clone())),
        Err(reason) => bail!("the model {}: {reason}; `model` can name another", model.name()),
    }
}

/// Moves the new files into the folder, and removes those that are no longer made.
fn write(steps: &[Step], folder: &Path, made_from: Ingredients) -> Result<()> {
    let staging = Staging::new(folder)?;
    // Somebody may have edited a file in the meantime.
    let ledger = folder.join(made::NAME);
    let staging = staging.replacing(&made::read(&ledger)?.files)?;
    plan::require_own(steps, folder, &staging.earlier)?;
    for step in steps {
        if let Some(Start::Given { input, .. }) = made_from.tests.get(&step.recipe.input) {
            let is_same = made::hash_of_text(&step.input)? == *input;
            ensure!(is_same, "{} was saved meanwhile; run `make` again", step.input.display());
        }
        for (name, file) in step.written() {
            staging.write(name, fs::File::open(file)?)?;
            fs::remove_file(file)?;
        }
    }
    if made_from.tests.is_empty() && !ledger.exists() {
        return Ok(());
    }
    let about = About { made_from: Some(made_from), is_unfinished: false };
    let new = Ledger { version: made::VERSION, about, ..Ledger::default() };
    staging.commit_listed(made::NAME, new, About { made_from: None, is_unfinished: true })
}
