//! Writes down what the tests are made from, and tells what is new about them.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use super::plan::Step;
use crate::compile::Source;
use crate::files::{self, written::Present};
use crate::pipeline::Judge;
use crate::problem::Problem;
use crate::problem::made::{self, Answering, Ingredients, Start, Text, hash_of_text};
use crate::settings::Origin;

/// The names of the tests that differ from the last time.
#[derive(Default)]
pub struct Changes {
    pub new: Vec<String>,
    pub changed: Vec<String>,
    pub gone: Vec<String>,
    /// The programs that gave something else than before, although nothing had changed for them.
    pub unrepeatable: Vec<String>,
}

/// This comes before anything is built, so that a file which is saved meanwhile counts as changed.
pub fn gather(
    judge: &Judge,
    problem: &Problem,
    steps: &[Step],
    model: Option<&Source>,
) -> Result<Ingredients> {
    let mut ingredients =
        Ingredients { flags: problem.written_flags.clone(), ..Ingredients::default() };
    let mut generators = Vec::new();
    let mut places: HashMap<&str, usize> = HashMap::new();
    for step in steps.iter().filter(|step| step.makes_input || step.makes_answer) {
        let origin = &step.recipe.origin;
        let start = match (origin, origin.generator()) {
            (Origin::Copied(original), _) if step.makes_input => {
                Start::Copied(hash_of_text(original)?)
            }
            (_, Some(call)) if step.makes_input => {
                let generator = *places.entry(call.program.name()).or_insert(generators.len());
                if generator == generators.len() {
                    generators.push(problem.tool("generator", &call.program)?);
                }
                Start::Generated { generator, command: made::command_of(call, origin) }
            }
            _ => Start::Given {
                input: hash_of_text(&step.input)?,
                answer: step.recipe.answer.clone(),
            },
        };
        ingredients.tests.insert(step.recipe.input.clone(), start);
    }

    let text_of = |source: &Source| Text::of(&judge.files_of(source)?);
    let answering = |model: &Source| -> Result<Answering> {
        let interactor = problem.comparison.interactor();
        Ok(Answering {
            model: text_of(model)?,
            interactor: interactor
                .map(|it| text_of(&problem.tool("interactor", it)?))
                .transpose()?,
            grader: made::grader_of(problem)?,
        })
    };
    let model = model.filter(|_| steps.iter().any(|step| step.makes_answer));
    let (generators, answering) =
        judge.both(|| judge.for_each(&generators, text_of), || model.map(answering).transpose());
    Ok(Ingredients { generators: generators?, answering: answering?, ..ingredients })
}

/// Compares the files that are about to be written with the `earlier` ones, which were made from
/// what was there `before`.
pub fn changes(
    steps: &[Step],
    model: Option<&Source>,
    now: &Ingredients,
    before: Option<&Ingredients>,
    earlier: &Present,
) -> Result<Changes> {
    let mut changes = Changes::default();
    let mut left = earlier.unedited.clone();
    let before = before.filter(|before| before.flags == now.flags);
    for step in steps {
        let mut was_there = false;
        let mut differing: Option<&PathBuf> = None;
        for (name, file) in step.written() {
            let Some(hash) = left.remove(name) else { continue };
            was_there = true;
            if differing.is_none() && files::hash(file)? != hash {
                differing = Some(file);
            }
        }
        let name = step.case.name.clone();
        let Some(file) = differing else {
            changes.new.extend((!was_there && step.written().next().is_some()).then_some(name));
            continue;
        };
        changes.changed.push(name);
        let Some(before) = before.filter(|before| starts_alike(&step.recipe.input, before, now))
        else {
            continue;
        };
        let culprit = if *file == step.input {
            step.recipe
                .origin
                .generator()
                .map(|call| format!("the generator {}", call.program.name()))
        } else {
            model
                .filter(|_| before.answering == now.answering)
                .map(|model| format!("the model {}", model.name))
        };
        changes
            .unrepeatable
            .extend(culprit.filter(|culprit| !changes.unrepeatable.contains(culprit)));
    }
    let left = Vec::from_iter(left.keys().map(String::as_str));
    changes.gone = made::tests_among(&left).into_iter().map(String::from).collect();
    Ok(changes)
}

fn starts_alike(input: &str, before: &Ingredients, now: &Ingredients) -> bool {
    match (before.tests.get(input), now.tests.get(input)) {
        (
            Some(Start::Generated { generator: old, command: old_command }),
            Some(Start::Generated { generator, command }),
        ) => {
            old_command == command && before.generators.get(*old) == now.generators.get(*generator)
        }
        (old, new) => old == new,
    }
}
