//! Loose tests in any layout, with the files of a Kilonova download if they are there.

pub mod write;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;

use super::cannot_run;
use crate::compile::language::Language;
use crate::compile::{Source, Supplied};
use crate::files::{self, text};
use crate::rules::expectation::Expectation;
use crate::rules::points::{FULL_MARKS, Group, Points, Scoring};
use crate::rules::protocol::{CMS, KILONOVA_LEGACY, TESTLIB};
use crate::settings::{Calling, Comparison, Layer, Settings};
use crate::suite::listing::Listing;
use crate::suite::points_file::{self, Numbering, amount};
use crate::suite::properties::Properties;
use crate::suite::settings_file::SettingsFile;
use crate::suite::{CaseKind, OwnSolution, Suite, inspect, layout};

const POINTS_FILES: [&str; 2] = ["tests.txt", "teste.txt"];
const PROPERTIES: &str = "grader.properties";

/// What `NAME.att_props` says of an attachment.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Attachment {
    /// Whether it takes part in judging.
    exec: bool,
}

pub fn read(listing: &Listing) -> Result<Suite> {
    let mut names = listing.names();
    let properties_name = take_only(listing, &mut names, &[PROPERTIES])?;
    let root = properties_name.map(|name| files::split(name).0);
    if let Some(root) = root {
        for folder in ["attachments/", "submissions/"] {
            names.retain(|name| !name.starts_with(&format!("{root}{folder}")));
        }
    }
    let (cases, mut unused) = listing.cases(&names, |_| CaseKind::Legal);
    let mut suite = Suite::of(cases);
    let list_name = take_only(listing, &mut unused, &POINTS_FILES)?;
    let list = list_name.map(|name| listing.file(name)).transpose()?;
    let settings = properties_name.map(|name| listing.file(name)).transpose()?;
    for file in list.iter().chain(&settings) {
        if text::statements(&file.text).next().is_none() {
            suite.notes.push(format!("{} is empty", file.shown));
        }
    }

    let mut properties = Properties::default();
    if let (Some(file), Some(root)) = (&settings, root) {
        properties = Properties::parse(&file.shown, &file.text)?;
        read_download(&listing.within(root), file, &properties, &mut suite)?;
    }
    score(&mut suite, list.as_ref(), &properties)?;
    inspect::note_unused(&mut suite, &unused);
    Ok(suite)
}

/// Takes the file with one of the `wanted` names, at any depth, from among the `names`.
fn take_only<'a>(
    listing: &Listing,
    names: &mut Vec<&'a str>,
    wanted: &[&str],
) -> Result<Option<&'a str>> {
    let is_wanted = |name: &mut &str| {
        !layout::is_clutter(name) && wanted.contains(&&*files::split(name).1.to_lowercase())
    };
    match Vec::from_iter(names.extract_if(.., is_wanted))[..] {
        [] => Ok(None),
        [name] => Ok(Some(name)),
        [a, b, ..] => bail!("there are both {} and {b}; keep one", listing.show(a)),
    }
}

/// Reads `grader.properties`, and the folders beside it.
fn read_download(
    download: &Listing,
    file: &SettingsFile,
    properties: &Properties,
    suite: &mut Suite,
) -> Result<()> {
    if let Some(kind) = properties.value("task_type").filter(|&kind| kind != "batch") {
        return Err(cannot_run(&file.place_of("task_type"), &format!("the task type {kind}")));
    }
    let has_points = properties.value("weights").is_some() || properties.is_all_or_nothing()?;
    suite.layers.push(Layer { has_points, ..file.gives(properties.settings()?) });
    for key in properties.unknown_keys() {
        suite.notes.push(format!("`{key}` in {} is not read", file.shown));
    }

    let comparison = checker(download, &mut suite.notes)?;
    if comparison.is_none() && properties.is_of_a_download() {
        suite.notes.push(
            "this download from Kilonova has no checker, but the problem may have a private one"
                .into(),
        );
    }
    let settings = Settings { comparison, ..Settings::default() };
    suite.layers.push(Layer { file: download.show("attachments"), settings, has_points: false });
    for name in download.children("submissions/") {
        suite.solutions.push(submission(download, name));
    }
    Ok(())
}

fn checker(download: &Listing, notes: &mut Vec<String>) -> Result<Option<Comparison>> {
    let mut found = None;
    for name in download.children("attachments/") {
        let is_header = files::has_extension(name, "h") || files::has_extension(name, "hpp");
        let (stem, extension) = files::split(name).1.rsplit_once('.').unwrap_or_default();
        let is_checker = matches!(stem, "checker" | "checker_legacy") && extension != "att_props";
        if !is_checker && (stem.starts_with('_') || !is_header && Language::of(name).is_none()) {
            continue;
        }
        if !attachment(download, name)?.exec {
            if is_checker {
                notes.push(format!(
                    "{} is not marked `exec`, so it is not used",
                    download.show(name)
                ));
            }
            continue;
        }
        if !is_checker {
            return Err(cannot_run(&download.show(name), "a grader to link with"));
        }
        let source = download.program(name);
        let protocol = match stem {
            "checker_legacy" => KILONOVA_LEGACY,
            _ if source.source().is_ok_and(Source::includes_testlib) => TESTLIB,
            _ => CMS,
        };
        let comparison = Comparison::Checker { checker: source, calling: Calling::by(protocol) };
        if found.replace(comparison).is_some() {
            bail!("{} holds two checkers; keep one", download.show("attachments"));
        }
    }
    Ok(found)
}

fn attachment(download: &Listing, name: &str) -> Result<Attachment> {
    let Some(file) = download.optional_file(&format!("{name}.att_props"))? else {
        return Ok(Attachment::default());
    };
    serde_json::from_str(&file.text)
        .map_err(|error| anyhow!("{}:{}: {error}", file.shown, error.line()))
}

/// Its name, `ID-SCOREp.EXTENSION`, gives its real score.
fn submission(download: &Listing, name: &str) -> OwnSolution {
    let score = || {
        let (stem, _) = files::split(name).1.rsplit_once("p.")?;
        amount(stem.split_once('-')?.1).ok()
    };
    let program = match score() {
        Some(_) => download.program(name),
        None => Supplied::unusable(download.show(name), "its name gives no score"),
    };
    OwnSolution { program, expectation: score().map(Expectation::points).unwrap_or_default() }
}

fn score(suite: &mut Suite, list: Option<&SettingsFile>, properties: &Properties) -> Result<()> {
    let tests = Numbering::new(suite.cases.iter().map(|case| &*case.name).collect());
    let free = properties.free_points()?;
    let decimals = properties.decimals()?;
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
    points.decimals = decimals;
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
        return Ok(());
    }
    if list.is_some() || decimals.is_some() {
        for (case, worth) in suite.cases.iter_mut().zip(worths) {
            case.worth = Some(worth);
        }
    }
    suite.scoring = Scoring::Points(points);
    Ok(())
}
