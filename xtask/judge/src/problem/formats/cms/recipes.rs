//! How the tests of CMS are made: each line of `gen/GEN` is a call of one generator.

use std::sync::Arc;

use anyhow::Result;

use super::generation::{self, Line};
use crate::compile::Supplied;
use crate::compile::language::Language;
use crate::files;
use crate::problem::Case;
use crate::problem::listing::Listing;
use crate::settings::{Invocation, Origin, Place, Recipe};

const GENERATORS: [&str; 2] = ["gen/generator", "gen/generatore"];
const VALIDATORS: [&str; 2] = ["gen/validator", "gen/valida"];
/// task-maker puts these into the folder in which a generator or a validator runs.
const CONSTRAINTS: [&str; 3] = ["gen/limiti.yaml", "gen/constraints.yaml", "gen/gen.toml"];

pub fn attach(package: &Listing, cases: &mut [Case]) -> Result<()> {
    let listed = package.optional_file("gen/GEN")?;
    let generation = listed.as_ref().map(generation::read).transpose()?;
    let lines = generation.as_ref().map_or(&[][..], |generation| &generation.tests);
    let lacking =
        |name: &str| Supplied::unusable(package.show(name), "the package lacks this file");
    let generator = program(package, GENERATORS).unwrap_or_else(|| lacking(GENERATORS[0]).into());
    let validator = program(package, VALIDATORS);
    let place = place(package, lines);
    let call = |program: &Arc<Supplied>, arguments| Invocation {
        place: place.clone(),
        ..Invocation::new(program.name(), program.clone(), arguments)
    };

    for (number, case) in cases.iter_mut().enumerate() {
        let line = lines.get(number);
        let origin = match line {
            None => Origin::Given,
            Some(Line { copied: Some(name), .. }) => {
                match package.path(name.trim_start_matches("./")) {
                    Some(path) => Origin::Copied(path.into()),
                    None => Origin::Printed(call(&lacking(name).into(), Vec::new())),
                }
            }
            Some(Line { arguments, .. }) => Origin::Printed(call(
                &generator,
                arguments.split_whitespace().map(Into::into).collect(),
            )),
        };
        let subtask = line.and_then(|line| line.subtask).unwrap_or_default();
        let mut variables =
            vec![("TM_SUBTASK", subtask.to_string()), ("TM_TESTCASE", number.to_string())];
        let name = generation.as_ref().and_then(|generation| generation.name_of_subtask(subtask));
        variables.extend(name.map(|name| ("TM_SUBTASK_NAME", name.into())));
        let validator = validator.as_ref().map(|program| Invocation {
            takes_path: true,
            variables,
            ..call(program, vec![(subtask + 1).to_string()])
        });
        case.recipe = Some(Arc::new(Recipe {
            input: format!("{}input/input{number}.txt", package.root()),
            answer: format!("{}output/output{number}.txt", package.root()),
            origin,
            validators: Vec::from_iter(validator),
        }));
    }
    Ok(())
}

/// CMS runs them in the task's folder, where they find the data in `gen`. A copy of that keeps
/// the calls that run side by side apart.
fn place(package: &Listing, lines: &[Line]) -> Place {
    let is_copied = |name: &str| {
        lines.iter().any(|line| line.copied.is_some_and(|copied| copied.ends_with(name)))
    };
    let mut given = Vec::new();
    for name in package.names_from("gen/") {
        let Some(path) = package.path(name).filter(|path| path.is_file()) else { continue };
        if CONSTRAINTS.contains(&name) {
            given.push((files::split(name).1.into(), path.into()));
        }
        if Language::of(name).is_none() && !is_copied(name) {
            given.push((name.into(), path.into()));
        }
    }
    Place::Fresh(given.into())
}

/// The program with one of these stems. A source comes before what was compiled from it.
fn program(package: &Listing, stems: [&str; 2]) -> Option<Arc<Supplied>> {
    let mut names = Vec::new();
    for stem in stems {
        names.extend(package.names_from(&format!("{stem}.")));
        names.extend(package.has(stem).then_some(stem));
    }
    names.sort_by_key(|name| Language::of(name).is_none());
    Some(package.program(names.first()?).into())
}
