//! Joins the tests of `[generate]` with those that lie in the folder.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::listing::Listing;
use super::settings_files::{own_settings, settings_path};
use super::{Suite, layout};
use crate::files::{self, counted, quoted};
use crate::settings::{Layer, Origin, Recipe};

/// Fails if the settings of a folder that is not there say how to make it.
pub fn require_nothing_to_make(folder: &Path) -> Result<()> {
    let Ok(own_path) = settings_path(folder) else { return Ok(()) };
    match own_settings(&own_path)? {
        Some(own) => require_made(&own, &own_path, &Listing::of_files(folder, &[])),
        None => Ok(()),
    }
}

/// Fails if the settings at `own_path` name a test that is not there. The `listing` may be of a zip
/// of the tests, or of only some of them.
pub(super) fn require_made(own: &Layer, own_path: &Path, listing: &Listing) -> Result<()> {
    let folder = own_path.with_extension("").with_extension("");
    let mut listed = Vec::from_iter(listing.names().into_iter().map(|name| files::split(name).1));
    listed.sort();
    let mut missing = Vec::new();
    for Recipe { input, .. } in &own.settings.recipes {
        if listed.binary_search(&input.as_str()).is_err() && !folder.join(input).is_file() {
            missing.push(layout::case_name(input));
        }
    }
    ensure!(
        missing.is_empty(),
        "{} names what is not made yet, {}; run `judge make {}`",
        own.file,
        counted(&missing, "test"),
        quoted(&folder.display().to_string())
    );
    Ok(())
}

/// Gives each loose test its recipe: one of those that are `generated`, or else that it is given.
pub(super) fn attach(generated: Vec<Recipe>, listing: &Listing, suite: &mut Suite) -> Result<()> {
    if suite.is_package {
        ensure!(
            generated.is_empty(),
            "{} is a package, so it takes no [generate]",
            listing.show("")
        );
        return Ok(());
    }
    let names = HashMap::<&Path, &str>::from_iter(
        listing.names().into_iter().filter_map(|name| Some((listing.path(name)?, name))),
    );
    let mut generated = HashMap::<String, Recipe>::from_iter(
        generated.into_iter().map(|recipe| (recipe.input.clone(), recipe)),
    );
    for case in &mut suite.cases {
        let Some(&input) = names.get(&*case.input) else { continue };
        let paired = case.answer.as_deref().and_then(|answer| names.get(answer));
        let recipe = generated.remove(input).unwrap_or_else(|| Recipe {
            input: input.into(),
            answer: paired.map_or_else(|| layout::answer_name(input), |name| name.to_string()),
            origin: Origin::Given,
            validators: Vec::new(),
        });
        if let Some(other) = paired.filter(|&&name| name != recipe.answer) {
            bail!("{} would be the answer of a generated test; remove it", listing.show(other));
        }
        case.recipe = Some(Arc::new(recipe));
    }
    if let Some(input) = generated.keys().min() {
        bail!("{} would not count as a test; give it another name", listing.show(input));
    }
    Ok(())
}
