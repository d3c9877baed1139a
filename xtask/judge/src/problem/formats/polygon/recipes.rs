//! How Polygon's tests are made: each has a command, whose first word is a generator's stem.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::element::Element;
use super::{file_names, source};
use crate::compile::Supplied;
use crate::problem::Case;
use crate::problem::listing::Listing;
use crate::settings::{Invocation, Origin, Recipe};

pub fn attach(
    package: &Listing,
    problem: Element,
    testset: Element,
    cases: &mut [Case],
) -> Result<()> {
    let mut generators = HashMap::new();
    for program in programs(package, problem.all("files/executables/executable")) {
        let stem = Path::new(program.name()).file_stem().unwrap_or_default();
        generators.insert(stem.display().to_string(), program);
    }
    let validators = [problem.all("assets/validators/validator"), problem.all("assets/validator")];
    let validators = programs(package, validators.concat());

    for (index, test) in testset.all("tests/test").into_iter().enumerate() {
        let mut words = Vec::from_iter(test.attribute("cmd").split_whitespace().map(String::from));
        let mut origin = Origin::Given;
        if !words.is_empty() {
            let name = words.remove(0);
            let lacking =
                || Supplied::unusable(&name, "problem.xml lists no such executable").into();
            let program = generators.get(&name).cloned().unwrap_or_else(lacking);
            let generator = Invocation::new(&name, program, words);
            origin = match test.attribute("from-file") {
                "" => Origin::Printed(generator),
                file => Origin::Written(generator, file.into()),
            };
        }
        let mut arguments = vec!["--testset".to_string(), "tests".into()];
        if let Some(group) = test.node.attribute("group") {
            arguments.extend(["--group".into(), group.into()]);
        }
        let call =
            |own: &Arc<Supplied>| Invocation::new(own.name(), own.clone(), arguments.clone());
        let (input, answer) = file_names(testset, index + 1)?;
        cases[index].recipe = Some(Arc::new(Recipe {
            input: format!("{}{input}", package.root()),
            answer: format!("{}{answer}", package.root()),
            origin,
            validators: validators.iter().map(call).collect(),
        }));
    }
    Ok(())
}

/// Those of the `assets` that name a source.
fn programs(package: &Listing, assets: Vec<Element>) -> Vec<Arc<Supplied>> {
    assets.into_iter().flat_map(|asset| source(package, asset)).map(Arc::new).collect()
}
