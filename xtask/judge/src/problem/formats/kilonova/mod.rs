//! A download from Kilonova, or tests that are laid out for it: `grader.properties`.

mod attachments;
mod properties;

use anyhow::Result;

use self::properties::Properties;
use super::file::PackageFile;
use super::points_file::{self, Numbering};
use super::{cannot_run, coci};
use crate::files;
use crate::problem::Suite;
use crate::problem::layout::{self, PROPERTIES};
use crate::problem::listing::Listing;
use crate::problem::paired::Paired;
use crate::rules::home;
use crate::rules::points::{FULL_MARKS, Group, Points, Rounding, Scoring};
use crate::settings::{Comparison, Layer, Settings};

/// Kilonova's own files lie in the folder `root`.
pub fn read(listing: &Listing, root: &str) -> Result<Suite> {
    let mut names = listing.names();
    names.retain(|name| !lies_in_its_folders(name, root));
    let mut paired = Paired::new(listing, &names);
    let list = paired.take_file(|name| is_points_file(listing, name))?;
    let settings = paired.take_file(|name| files::has_extension(name, "properties"))?;
    let mut suite = paired.into_suite();
    suite.build.home = home::KILONOVA;

    let mut properties = Properties::default();
    if let Some(file) = &settings {
        properties = Properties::parse(&file.shown, &file.text)?;
        read_properties(file, &properties, &mut suite)?;
    }
    let download = listing.within(root);
    // Kilonova itself wrote these files, and not a person or `export`.
    let is_download =
        properties.is_of_a_download() || download.names().into_iter().any(is_of_an_attachment);
    read_folders(&download, is_download, &mut suite)?;
    let rounding = properties.decimals()?.map(Rounding::OfEachGroup);
    let rounding = rounding.or(is_download.then_some(home::KILONOVA.rounding));
    score(&mut suite, list.as_ref(), &properties, rounding.unwrap_or_default())?;
    Ok(suite)
}

fn lies_in_its_folders(name: &str, root: &str) -> bool {
    ["attachments/", "submissions/"]
        .iter()
        .any(|folder| name.starts_with(&format!("{root}{folder}")))
}

/// Whether [`read`] accounts for this file, which is no test.
pub fn takes(name: &str, root: &str) -> bool {
    lies_in_its_folders(name, root) || files::has_extension(name, "properties")
}

fn is_of_an_attachment(name: &str) -> bool {
    name.ends_with(".att_props") && format!("/{}", files::split(name).0).ends_with("/attachments/")
}

/// The folder that holds Kilonova's files, if the tests come with any.
pub fn root<'a>(names: &[&'a str]) -> Option<&'a str> {
    let mut names = names.iter().copied().filter(|name| !layout::is_clutter(name));
    let properties =
        names.clone().find(|name| files::split(name).1.eq_ignore_ascii_case(PROPERTIES));
    match properties {
        Some(name) => Some(files::split(name).0),
        None => files::split(names.find(|name| is_of_an_attachment(name))?)
            .0
            .strip_suffix("attachments/"),
    }
}

/// Kilonova takes points from any text file that has a line of two numbers.
fn is_points_file(listing: &Listing, name: &str) -> bool {
    let gives_points = |line: &str| match Vec::from_iter(line.split_whitespace())[..] {
        [test, worth] => points_file::whole(test).is_ok() && points_file::amount(worth).is_ok(),
        _ => false,
    };
    points_file::has_usual_name(name)
        || files::has_extension(name, "txt")
            && listing.file(name).is_ok_and(|file| file.text.lines().any(gives_points))
}

fn read_properties(file: &PackageFile, properties: &Properties, suite: &mut Suite) -> Result<()> {
    if let Some(kind) = properties.value("task_type").filter(|&kind| kind != "batch") {
        return Err(cannot_run(&file.place_of("task_type"), &format!("the task type {kind}")));
    }
    let has_points = properties.value("weights").is_some() || properties.is_all_or_nothing()?;
    suite.layers.push(Layer { has_points, ..file.gives(properties.settings()?) });
    suite.build.most_source_bytes = properties.most_source_bytes()?;
    for key in properties.unknown_keys() {
        suite.notes.push(format!("`{key}` in {} is not read", file.shown));
    }
    Ok(())
}

fn read_folders(download: &Listing, is_download: bool, suite: &mut Suite) -> Result<()> {
    let mut comparison = attachments::checker(download, &mut suite.notes)?;
    if comparison.is_none() && is_download {
        suite.notes.push(
            "this download from Kilonova has no checker, but the problem may have a private one"
                .into(),
        );
        comparison = Some(Comparison::by_words(home::KILONOVA.words));
    }
    let settings = Settings { comparison, ..Settings::default() };
    suite.layers.push(Layer { file: download.show("attachments"), settings, has_points: false });
    for name in download.children("submissions/") {
        suite.solutions.push(attachments::submission(download, name));
    }
    Ok(())
}

fn score(
    suite: &mut Suite,
    list: Option<&PackageFile>,
    properties: &Properties,
    rounding: Rounding,
) -> Result<()> {
    let tests = Numbering::new(suite.cases.iter().map(|case| &*case.name).collect());
    let free = properties.free_points()?;
    let decimals =
        if let Rounding::OfEachGroup(decimals) = rounding { Some(decimals) } else { None };
    let listed = match list {
        Some(file) => points_file::listed(&file.shown, &file.text, &tests)?,
        None => vec![None; tests.names.len()],
    };
    let worths = match decimals {
        Some(decimals) => points_file::rounded_worths(&listed, decimals),
        None => points_file::worths(&listed, free),
    };
    let mut points = Points::by_test(tests.names.iter().copied().zip(worths.clone()));
    points.free = free;
    points.rounding = rounding;
    let groups = properties.groups(&tests)?;
    if properties.is_all_or_nothing()? {
        let all = Group::new("all tests", FULL_MARKS - free, (0..worths.len()).collect());
        points.groups = vec![all.all_or_nothing()];
    } else if let Some(groups) = groups {
        points.groups = groups;
        if let Some(file) = list {
            suite.notes.push(format!("the groups overrule {}", file.shown));
        }
    } else if let Some(file) = list {
        suite.layers.push(Layer { has_points: true, ..file.gives(Settings::default()) });
    } else if free == 0.0 && decimals.is_none() {
        suite.scoring = coci::scoring(&mut suite.cases);
        return Ok(());
    }
    if list.is_some() || decimals.is_some() {
        for (case, worth) in suite.cases.iter_mut().zip(worths) {
            case.worth = Some(worth);
        }
    }
    suite.scoring = Scoring::Points(points);
    suite.note_ungrouped();
    Ok(())
}
