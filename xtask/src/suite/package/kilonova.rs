//! Loose tests in any layout, with the points and settings of Kilonova's files if they are there.

use anyhow::{Result, bail};

use super::listing::Listing;
use super::points::{Points, Scoring};
use super::points_file::{self, Numbering};
use super::properties::Properties;
use super::{Kind, Suite, inspect, layout};
use crate::files::{self, text};

const POINTS_FILES: [&str; 2] = ["tests.txt", "teste.txt"];
const PROPERTIES: &str = "grader.properties";

/// A small file of points or settings.
struct TextFile {
    shown: String,
    text: String,
}

pub fn read(listing: &Listing) -> Result<Suite> {
    let (cases, mut unused) = listing.cases(&listing.names(), |_| Kind::Legal);
    let mut suite = Suite::of(cases);
    let list = take_only(listing, &mut unused, &POINTS_FILES)?;
    let settings = take_only(listing, &mut unused, &[PROPERTIES])?;
    for file in list.iter().chain(&settings) {
        if text::statements(&file.text).next().is_none() {
            suite.notes.push(format!("{} is empty", file.shown));
        }
    }

    let mut properties = Properties::default();
    if let Some(file) = &settings {
        properties = Properties::parse(&file.shown, &file.text)?;
        suite.settings = properties.settings()?;
        if properties.has_settings() {
            suite.settings_files.push(file.shown.clone());
        }
        for key in properties.unknown_keys() {
            suite.notes.push(format!("`{key}` in {} is not read", file.shown));
        }
    }
    score(&mut suite, list.as_ref(), &properties)?;
    inspect::note_unused(&mut suite, &unused);
    Ok(suite)
}

/// Takes the file with one of the `wanted` names, at any depth, from among the `unused`.
fn take_only(
    listing: &Listing,
    unused: &mut Vec<&str>,
    wanted: &[&str],
) -> Result<Option<TextFile>> {
    let is_wanted = |name: &mut &str| {
        !layout::is_clutter(name) && wanted.contains(&&*files::split(name).1.to_lowercase())
    };
    match Vec::from_iter(unused.extract_if(.., is_wanted))[..] {
        [] => Ok(None),
        [name] => Ok(Some(TextFile { shown: listing.show(name), text: listing.read(name)? })),
        [a, b, ..] => bail!("there are both {} and {b}; keep one", listing.show(a)),
    }
}

fn score(suite: &mut Suite, list: Option<&TextFile>, properties: &Properties) -> Result<()> {
    let tests = Numbering::new(suite.cases.iter().map(|case| &*case.name).collect());
    let free = properties.free_points()?;
    let listed = match list {
        Some(file) => points_file::listed(&file.shown, &file.text, &tests)?,
        None => vec![None; tests.names.len()],
    };
    let worths = points_file::worths(&listed, free);
    let mut points = Points::by_test(tests.names.iter().copied().zip(worths.clone()));
    points.free = free;
    if let Some(groups) = properties.groups(&tests)? {
        points.groups = groups;
        if let Some(file) = list {
            suite.notes.push(format!("the groups overrule {}", file.shown));
        }
    } else if list.is_none() && free == 0.0 {
        return Ok(());
    }
    if list.is_some() {
        for (case, worth) in suite.cases.iter_mut().zip(worths) {
            case.worth = Some(worth);
        }
    }
    suite.scoring = Scoring::Points(points);
    Ok(())
}
