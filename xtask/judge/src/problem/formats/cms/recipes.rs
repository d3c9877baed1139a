//! How the tests of CMS are made: each line of `gen/GEN` is a call of one generator.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::generation::{self, Line};
use crate::compile::Supplied;
use crate::compile::language::Language;
use crate::problem::Case;
use crate::problem::listing::Listing;
use crate::settings::{Invocation, Origin, Place, Recipe};

const GENERATORS: [&str; 2] = ["gen/generator", "gen/generatore"];
const VALIDATORS: [&str; 2] = ["gen/validator", "gen/valida"];
/// task-maker puts these into the folder in which a generator or a validator runs.
const CONSTRAINTS: [&str; 3] = ["gen/limiti.yaml", "gen/constraints.yaml", "gen/gen.toml"];

pub fn attach(package: &Listing, cases: &mut [Case]) -> Result<()> {
    let listed = package.optional_file("gen/GEN")?;
    let lines = listed.as_ref().map(generation::read).transpose()?.map(|own| own.tests);
    let lacking =
        |name: &str| Supplied::unusable(package.show(name), "the package lacks this file");
    let generator = program(package, GENERATORS).unwrap_or_else(|| lacking(GENERATORS[0]).into());
    let validator = program(package, VALIDATORS);
    let constraints = CONSTRAINTS.iter().filter_map(|name| package.path(name));
    let place = Place::Fresh(constraints.map(Path::to_path_buf).collect());
    let call = |program: &Arc<Supplied>, arguments| Invocation {
        place: place.clone(),
        ..Invocation::new(program.name(), program.clone(), arguments)
    };

    for (number, case) in cases.iter_mut().enumerate() {
        let line = lines.as_ref().and_then(|lines| lines.get(number));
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
        let subtask = line.map_or(1, |line| line.subtask).to_string();
        let validator = validator.as_ref().map(|own| call(own, vec![subtask]));
        case.recipe = Some(Arc::new(Recipe {
            input: format!("{}input/input{number}.txt", package.root()),
            answer: format!("{}output/output{number}.txt", package.root()),
            origin,
            validators: Vec::from_iter(validator.map(|own| Invocation { takes_path: true, ..own })),
        }));
    }
    Ok(())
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
