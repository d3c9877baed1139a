//! The formats of tests. Each has a module that fills a [`Suite`], and none of those calls another.

mod cms;
mod coci;
pub mod file;
pub mod fixtures;
mod kattis;
pub(super) mod kilonova;
mod library_checker;
mod loose;
pub mod points_file;
mod polygon;

use std::path::Path;

use anyhow::{Error, Result, anyhow, bail};
use walkdir::WalkDir;

use super::listing::Listing;
use super::{Case, OwnSolution, Suite, layout};
use crate::compile::Supplied;
use crate::files::{self, scratch::Scratch};
use crate::rules::expectation::Expectation;
use crate::rules::home::{self, HomeRules};
use crate::settings::{self, Files, Io};

struct Format {
    /// One of these files lies in a package's top folder.
    markers: &'static [&'static str],
    /// Where it keeps its tests.
    tests: &'static [&'static str],
    /// What shows that it is a package even before it has any test.
    generators: &'static [&'static str],
    read: fn(&Listing, &Scratch) -> Result<Suite>,
    home: &'static HomeRules,
}

/// The formats that a file in the top folder gives away. Kilonova has no such file.
const FORMATS: [Format; 4] = [
    Format {
        markers: &["problem.yaml", "domjudge-problem.ini"],
        tests: &["data/secret/", "data/sample/"],
        generators: &[],
        read: kattis::read,
        home: home::KATTIS,
    },
    Format {
        markers: &["problem.xml"],
        tests: &["tests/"],
        generators: &["files/"],
        read: |package, _| polygon::read(package),
        home: home::POLYGON,
    },
    Format {
        markers: &cms::MARKERS,
        tests: &["input/"],
        generators: &["gen/GEN"],
        read: |package, _| cms::read(package),
        home: home::CMS,
    },
    Format {
        markers: &["info.toml"],
        tests: &["in/"],
        generators: &[],
        read: |package, _| library_checker::read(package),
        home: home::LIBRARY_CHECKER,
    },
];

const KATTIS: &Format = &FORMATS[0];

/// A package in one of the formats.
pub struct Package {
    files: Listing,
    format: &'static Format,
}

/// The package that the tests are, unless they are loose ones.
pub fn find(listing: &Listing) -> Result<Option<Package>> {
    let names = listing.names();
    let markers = markers(&names);
    for &(marker, format) in &markers {
        let root = files::split(marker).0;
        let package = listing.within(root);
        if format.tests.iter().all(|folder| package.names_from(folder).is_empty()) {
            continue;
        }
        let outside = names.iter().copied().filter(|name| !name.starts_with(root));
        if let Some(other) = first_complete_test(&Vec::from_iter(outside)) {
            bail!(
                "{} is no test of the package {}; give --tests one problem",
                listing.show(other),
                listing.show(root)
            );
        }
        return Ok(Some(Package { files: package, format }));
    }
    // Without its tests it is still that package, unless loose ones lie there in their place.
    let bare = markers.first().filter(|(marker, format)| {
        let root = files::split(marker).0;
        let has = |start: &&str| !listing.names_from(&format!("{root}{start}")).is_empty();
        format.generators.iter().any(has) || first_complete_test(&names).is_none()
    });
    Ok(bare
        .map(|&(marker, format)| Package { files: listing.within(files::split(marker).0), format }))
}

/// Whether `folder` is a package, and keeps tests in, at or below the path `inside`.
pub fn has_tests_at(folder: &Path, inside: &Path) -> bool {
    for Format { markers, tests, .. } in &FORMATS {
        let overlaps =
            |tests: &&str| inside.starts_with(tests) || Path::new(tests).starts_with(inside);
        if markers.iter().any(|name| folder.join(name).is_file()) && tests.iter().any(overlaps) {
            return true;
        }
    }
    let secret = WalkDir::new(folder.join("data/secret"));
    if inside.starts_with("data")
        && secret.into_iter().flatten().any(|entry| files::has_extension(entry.path(), "ans"))
    {
        return true;
    }
    folder.join(layout::PROPERTIES).is_file() && inside.parent() == Some(Path::new(""))
}

/// Reads the `package` that [`find`] gave for a listing, or else what the listing holds.
pub fn read(listing: &Listing, package: Option<Package>, scratch: &Scratch) -> Result<Suite> {
    let mut suite = if let Some(Package { files, format }) = package {
        let mut suite = (format.read)(&files, scratch)?;
        suite.build.home = format.home;
        suite
    } else if let Some(root) = kilonova::root(&listing.names()) {
        kilonova::read(listing, root)?
    } else {
        return loose::read(listing);
    };
    suite.is_package = true;
    Ok(suite)
}

/// Whether the tests of a package have yet to be made.
fn are_unmade(cases: &[Case], needs_answers: bool) -> bool {
    let lacks_input = |case: &Case| case.input.as_os_str().is_empty() && case.defect.is_some();
    let lacks_answers = needs_answers && cases.iter().all(|case| case.answer.is_none());
    cases.is_empty() || lacks_answers || cases.iter().any(lacks_input)
}

/// The refusal of a package without its tests, with the `advice` on how to get them.
fn not_generated(package: &Listing, advice: &str) -> Error {
    anyhow!("the tests of {} are not all generated yet; {advice}", package.show(""))
}

/// The advice for a package that has its recipes.
pub(super) fn how_to_make(package: &Listing) -> String {
    let folder = package.show("");
    let folder = folder.trim_end_matches(['/', '\\']).trim_start_matches("./");
    if folder.split(['/', '\\']).any(|part| files::has_extension(part, "zip")) {
        return "unpack it, and run `judge make` on its folder".into();
    }
    format!("run `judge make {}`", files::quoted(folder))
}

/// The files that may mark a package, the shallowest first.
fn markers<'a>(names: &[&'a str]) -> Vec<(&'a str, &'static Format)> {
    let mut markers = Vec::new();
    for format in &FORMATS {
        for &name in names {
            if format.markers.contains(&files::split(name).1) && !layout::is_clutter(name) {
                markers.push((name, format));
            }
        }
    }
    // Every key of the legacy format has a default, so a package may have no file for them.
    let secret_answers =
        names.iter().filter(|name| name.ends_with(".ans") && !layout::is_clutter(name));
    let mut trees =
        secret_answers.filter_map(|name| Some(&name[..format!("/{name}").find("/data/secret/")?]));
    markers.extend(trees.next().map(|root| (root, KATTIS)));
    markers.sort_by_key(|(name, _)| name.matches('/').count());
    markers
}

fn first_complete_test<'a>(names: &[&'a str]) -> Option<&'a str> {
    let mut tests = layout::pair(names).tests.into_iter();
    tests.find(|(_, answer)| answer.is_some()).map(|(input, _)| input)
}

/// The refusal of a package whose `file` asks for what this judge does not have.
fn cannot_run(file: &str, what: &str) -> Error {
    anyhow!("{file}: this judge cannot run a problem with {what}")
}

/// A solution's file, or none for the standard stream, which has an empty name.
fn file_or_stream(name: &str) -> Result<Option<String>> {
    if name.is_empty() { Ok(None) } else { settings::file_name(name).map(Some) }
}

fn named_io(input: Option<String>, output: Option<String>) -> Option<Io> {
    Some(Io::Named(Files { input, output }))
}

/// A solution of which the package expects what `words` say.
fn own_solution(mut program: Supplied, words: &str) -> OwnSolution {
    let expectation = Expectation::named(words);
    if expectation.is_none() {
        let reason = format!("`{words}` is no expectation that this judge knows");
        program = Supplied::unusable(program.name(), reason);
    }
    OwnSolution::new(program, expectation.unwrap_or_default())
}
