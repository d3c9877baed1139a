//! Reads the tests at a location with their settings files, and accounts for every file there.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::listing::Listing;
use super::settings_files::{self, own_settings, settings_path};
use super::{Case, Location, Suite, foreign, formats, inspect, layout, made, recipes};
use crate::files::{self, counted, scratch::Scratch};
use crate::settings::{Comparison, DEFAULTS, Layer, Settings};

/// What lies on the disk.
pub struct Stored {
    pub suite: Suite,
    /// What `NAME.judge.toml` gives, and what `judge.toml` does.
    pub own: Option<Layer>,
    pub defaults: Option<Layer>,
    pub made: Option<made::Found>,
}

/// A zip is unpacked in `scratch`.
pub fn stored(location: &Location, flags: &Settings, scratch: &Scratch) -> Result<Stored> {
    if !location.path.exists() {
        recipes::require_nothing_to_make(&location.path)?;
    }
    let listing = match &location.only {
        Some(names) => Listing::of_files(&location.path, names),
        None => Listing::open(&location.path, scratch)?,
    };
    let mut stored = from_listing(location, &listing, flags, scratch)?;
    if let Some(refusal) = stored.suite.unmade {
        bail!(refusal);
    }
    // Without recipes there is nothing that the tests could differ from.
    if stored.own.is_some() || stored.suite.is_package {
        stored.made = find_ledger(&listing)?;
    }
    Ok(stored)
}

fn find_ledger(listing: &Listing) -> Result<Option<made::Found>> {
    let ledgers = listing.names().into_iter().filter(|name| files::split(name).1 == made::NAME);
    let Some(name) = ledgers.min_by_key(|name| name.len()) else { return Ok(None) };
    let root = files::split(name).0;
    let path = listing.path(name).expect("it is listed");
    Ok(Some(made::Found {
        ledger: made::read(path)?,
        path: path.into(),
        root: root.into(),
        advice: formats::how_to_make(&listing.within(root)),
    }))
}

/// The same as if the `replaceable` files were gone, and the tests of `[generate]` were there. Each
/// test that can be made or answered has its recipe.
pub fn to_make(
    location: &Location,
    replaceable: &[String],
    flags: &Settings,
    scratch: &Scratch,
) -> Result<Stored> {
    let folder = &location.path;
    let own = own_settings(&settings_path(folder)?)?;
    let generated = own.map(|own| own.settings.recipes).unwrap_or_default();
    let mut listing = if folder.exists() || generated.is_empty() {
        Listing::open(folder, scratch)?
    } else {
        Listing::of_files(folder, &[])
    };
    listing.remove(replaceable);
    let planned = generated.iter().flat_map(|recipe| [&recipe.input, &recipe.answer]);
    listing.relocate(planned.map(|name| (name.clone(), folder.join(name))).collect());
    let mut stored = from_listing(location, &listing, flags, scratch)?;
    recipes::attach(generated, &listing, &mut stored.suite)?;
    Ok(stored)
}

fn from_listing(
    location: &Location,
    listing: &Listing,
    flags: &Settings,
    scratch: &Scratch,
) -> Result<Stored> {
    let package = formats::find(listing)?;
    let mut unread = foreign::unread_files(listing, package.is_some())?;
    if flags.comparison.as_ref().is_some_and(Comparison::has_program) {
        unread.programs.clear();
    }
    let own_path = own_settings_path(location, package.is_some())?;
    refuse_settings_inside(listing, &own_path)?;
    let own = own_settings(&own_path)?;
    if let Some(own) = &own {
        recipes::require_made(own, &own_path, listing)?;
    }
    if own.is_none() {
        require_all_read(&unread, listing, &own_path)?;
    }

    let mut suite = formats::read(listing, package, scratch)?;
    for file in unread.settings {
        suite.notes.push(format!("{file} is not read; {} stands in for it", own_path.display()));
    }
    let mut defaults = settings_files::defaults(&own_path)?;
    if let Some(Layer { settings, .. }) = defaults.as_mut().filter(|_| suite.is_package) {
        *settings =
            Settings { compiler_flags: settings.compiler_flags.take(), ..Settings::default() };
    }
    note_overlooked(location, &own_path, &mut suite);
    let has_groups = own.as_ref().is_some_and(|own| own.settings.groups.is_some());
    add_pairs_beside(location, has_groups, &mut suite);

    suite.header_folders.extend(listing.folders_with("testlib.h")?);
    inspect::find_blank_answers(&mut suite);
    inspect::note_repeats(&mut suite)?;
    inspect::clean_inputs(&mut suite, scratch)?;
    Ok(Stored { suite, own, defaults, made: None })
}

fn require_all_read(unread: &foreign::Unread, listing: &Listing, own_path: &Path) -> Result<()> {
    let unknown = match (unread.settings.first(), unread.programs.first()) {
        (Some(file), _) => format!(
            "{file} has settings that are not read, so the limits and points are unknown. Put them"
        ),
        (None, Some(file)) => format!(
            "{file} may be a checker, so it is unknown what is right. Give --checker, or put the settings"
        ),
        (None, None) => return Ok(()),
    };
    let tests = layout::pair(&listing.names()).tests;
    let example =
        foreign::example(tests.first().map_or("1", |(input, _)| layout::case_name(input)));
    bail!("{unknown} in {}, such as:\n\n{example}", own_path.display())
}

/// Tests that were found beside a solution take its settings file, unless they have settings of
/// their own. Those in its own folder always do.
fn own_settings_path(location: &Location, is_package: bool) -> Result<PathBuf> {
    match &location.solutions_settings {
        Some(path) if location.is_solutions_folder => Ok(path.clone()),
        Some(path) if path.exists() && !is_package => {
            let own = settings_path(&location.path)?;
            Ok(if own.exists() { own } else { path.clone() })
        }
        _ => settings_path(&location.path),
    }
}

fn refuse_settings_inside(listing: &Listing, own_path: &Path) -> Result<()> {
    let is_settings =
        |name: &&str| name.to_lowercase().contains(DEFAULTS) && !layout::is_clutter(name);
    let Some(name) = listing.names().into_iter().find(is_settings) else { return Ok(()) };
    let problems = listing.problems_with_settings();
    ensure!(
        problems.is_empty(),
        "{} holds the tests of several problems; name one, as in {}",
        listing.show(""),
        super::beside::offers(&problems)
    );
    bail!(
        "{} is not read there; the settings of these tests belong in {}",
        listing.show(name),
        own_path.display()
    )
}

fn note_overlooked(location: &Location, own_path: &Path, suite: &mut Suite) {
    let counting =
        [own_path.into(), own_path.with_file_name(DEFAULTS)].map(|path| path.canonicalize().ok());
    for file in &location.settings_beside_solution {
        if !counting.contains(&file.canonicalize().ok()) {
            suite.notes.push(format!(
                "{} does not count for these tests; their settings go in {}",
                file.display(),
                own_path.display()
            ));
        }
    }
}

/// Adds the tests beside the solution that run together with the folder's, and names all that do not.
fn add_pairs_beside(location: &Location, has_groups: bool, suite: &mut Suite) {
    let is_closed = suite.is_package || suite.points().is_some() || has_groups;
    let mut left_out = location.left_out.clone();
    let mut added = Vec::new();
    for case in location.pairs_beside.iter().map(super::location::Pair::case) {
        if !is_closed || location.part.as_ref().is_some_and(|part| part.holds(&case)) {
            added.push(case);
        } else {
            left_out.push(case.input.display().to_string());
        }
    }
    let taken = HashSet::<&str>::from_iter(suite.cases.iter().map(|case| &*case.name));
    let own_folder = location.path.file_name().unwrap_or_default().display();
    if added.iter().any(|case| taken.contains(&*case.name)) && !is_closed {
        for case in &mut suite.cases {
            case.name = format!("{own_folder}/{}", case.name);
        }
    }
    suite.cases.extend(added);
    if !left_out.is_empty() {
        let tests = counted(&left_out, "test");
        suite.notes.push(format!("leaving out {tests}; --tests runs any of them"));
    }
}

/// The path of one input as a solution gets it, which is a copy if it was saved in another way.
pub fn as_plain_text(input: &Path, scratch: &Scratch) -> Result<PathBuf> {
    ensure!(input.exists() && !input.is_dir(), "there is no file {}", input.display());
    let mut suite = Suite::of(vec![Case { input: input.into(), ..Case::default() }]);
    inspect::clean_inputs(&mut suite, scratch)?;
    Ok(suite.cases[0].text_input().into())
}

/// Whether anything in a folder looks like an input.
pub fn has_tests(folder: &Path) -> Result<bool> {
    Ok(!layout::pair(&Listing::of_folder(folder)?.names()).tests.is_empty())
}
