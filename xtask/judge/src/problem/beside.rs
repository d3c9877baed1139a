//! Finds the tests that lie beside a solution.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::listing::Listing;
use super::location::{Location, Pair, file_name, file_names, folder_of, is_input, pairs_in};
use super::ownership::{self, Owner};
use super::part::Part;
use super::{has_tests, layout, settings_files};
use crate::compile::Source;
use crate::compile::language::Language;
use crate::files::{self, quoted, some_of, zip};

/// The folders for the tests of any solution beside them.
const SHARED: [&str; 2] = ["tests", "test"];

/// The folders and zips in which a solution's tests are looked for, in order.
fn places(solution: &Path) -> Vec<PathBuf> {
    let folder = solution.with_file_name("");
    let stem = solution.file_stem().unwrap_or_default();
    let text = stem.to_string_lossy();
    let mut names = vec![stem, ownership::first_word(&text).as_ref()];
    names.dedup();
    let mut places = Vec::new();
    for name in names {
        for place in [folder.join(name), folder.join(SHARED[0]).join(name)] {
            let zip = place.with_added_extension("zip");
            places.extend([place, zip].map(files::in_any_case));
        }
    }
    places.extend(SHARED.map(|name| folder.join(name)));
    places
}

pub fn find(solution: &Path) -> Result<Location> {
    let mut found: Vec<PathBuf> = Vec::new();
    let mut of_others = Vec::new();
    for place in places(solution) {
        let holds_a_found_one =
            found.iter().any(|other| other.starts_with(&place) || files::is_same(other, &place));
        if holds_a_found_one || !holds_one_problem(&place)? {
            continue;
        }
        let others = other_sources_folders(solution, &place)?;
        if others.is_empty() {
            found.push(place);
        }
        of_others.extend(others);
    }
    let mut location = choose(solution, found.first().map(PathBuf::as_path), of_others)?;
    location
        .left_out
        .extend(found.iter().skip(1).map(|other| format!("all of {}", other.display())));
    if location.why_empty.is_none() && location.path.is_dir() {
        widen_to_the_whole(&mut location, solution)?;
    }
    Ok(location)
}

/// Tests that lie in a package, or in a folder with a settings file, are a part of that. Only a
/// settings file beside the solution is nearer than one above it.
fn widen_to_the_whole(location: &mut Location, solution: &Path) -> Result<()> {
    let part = Part::new(&location.path)?;
    let is_a_whole =
        location.is_solutions_folder && settings_files::has_settings_file(part.path())?;
    let whole = if is_a_whole { Some(location.path.clone()) } else { part.whole()? };
    let Some(whole) = whole else { return Ok(()) };
    let holds_solution = Part::new(solution)?.lies_in(&whole);
    if holds_solution && !settings_files::beside(solution).is_empty() {
        return Ok(());
    }
    let mut left_out = std::mem::take(&mut location.left_out);
    left_out.retain(|input| Part::new(input.as_ref()).is_ok_and(|own| !own.lies_in(part.path())));
    left_out.extend(location.pairs_beside.iter().map(|pair| pair.input.display().to_string()));
    *location = Location { part: Some(part), left_out, ..Location::of(&whole) };
    Ok(())
}

/// If `place` is a shared folder, the folders and zips in it that are named after another source.
fn other_sources_folders(solution: &Path, place: &Path) -> Result<Vec<(PathBuf, Owner)>> {
    if !is_shared(solution, place) || !place.is_dir() {
        return Ok(Vec::new());
    }
    let mut inside = files::list(place)?;
    inside.retain(|path| path.is_dir() || files::has_extension(path, "zip"));
    let owners = owners(solution, &Vec::from_iter(inside.iter().map(|path| stem_of(path))))?;
    Ok(inside
        .into_iter()
        .zip(owners)
        .filter(|(_, owner)| matches!(owner, Owner::Source(_)))
        .collect())
}

fn holds_one_problem(place: &Path) -> Result<bool> {
    if !place.is_dir() {
        return Ok(place.is_file() && files::has_extension(place, "zip"));
    }
    Ok(has_tests(place)? && Listing::of_folder(place)?.problems_with_settings().is_empty())
}

/// Sorts out the tests in the solution's own folder, and in the `place` that was found. The folders
/// `of_others` are left out.
fn choose(
    solution: &Path,
    place: Option<&Path>,
    of_others: Vec<(PathBuf, Owner)>,
) -> Result<Location> {
    let folder = folder_of(solution);
    // What the solution itself wrote is no answer, and what it reads is a test only with one.
    let text = Source::new(solution).text();
    let is_named = |name: &str| {
        ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")))
    };
    let mut loose = pairs_in(&folder, |name| !is_named(name))?;
    let is_no_test = |pair: &mut Pair| {
        let has_a_namesake = || pair.input.with_extension("out").is_file();
        pair.answer.is_none()
            && (place.is_some() || is_named(&file_name(&pair.input)) || has_a_namesake())
    };
    let mut left_out = Vec::from_iter(loose.extract_if(.., is_no_test));

    let flat = place.filter(|place| is_flat_and_shared(solution, place));
    let in_place = flat.map(|place| pairs_in(place, |_| true)).transpose()?.unwrap_or_default();
    let mut names = Vec::from_iter(loose.iter().chain(&in_place).map(Pair::name));
    // Any other folder is the solution's as a whole, and stands here as one test.
    names.extend(
        place
            .filter(|_| flat.is_none())
            .and_then(Path::file_stem)
            .map(|name| name.display().to_string()),
    );
    let mut owners = owners(solution, &names)?;
    // Beside a folder of its own, a test with only a number may be left from another problem.
    let takes_numbered =
        place.is_none_or(|place| is_shared(solution, place)) || !has_other_problems(solution)?;
    let mut running = Vec::new();
    for (pair, owner) in loose.iter().zip(&owners) {
        let may_join =
            *owner == Owner::Solution || takes_numbered && pair.name().contains(char::is_numeric);
        if owner.lets_it_run() && (place.is_none() || may_join) {
            running.push(pair.clone());
        } else {
            left_out.push(pair.clone());
        }
    }
    let mut location = Location {
        solutions_settings: Some(settings_files::of_solution(solution)),
        ..Location::default()
    };
    let mut is_empty = running.is_empty() && (place.is_none() || flat.is_some());
    if let Some(place) = place {
        location.path = place.into();
        location.pairs_beside = running;
        let mut others = Vec::new();
        for (pair, owner) in in_place.iter().zip(&owners[loose.len()..]) {
            if owner.lets_it_run() {
                is_empty = false;
            } else {
                others.extend(pair.file_names());
                left_out.push(pair.clone());
            }
        }
        if !others.is_empty() {
            location.only = Some(
                file_names(place)?.into_iter().filter(|name| !others.contains(name)).collect(),
            );
        }
    } else {
        let mut only = Vec::from_iter(running.iter().flat_map(Pair::file_names));
        // A file of points or a checker among several problems' tests may be any one's.
        if owners.iter().all(Owner::lets_it_run) && !is_empty {
            only.extend(
                file_names(&folder)?.into_iter().filter(|name| layout::gives_settings(name)),
            );
        }
        location =
            Location { path: folder, only: Some(only), is_solutions_folder: true, ..location };
    }
    location.left_out = left_out.iter().map(|pair| pair.input.display().to_string()).collect();
    for (folder, owner) in of_others {
        location.left_out.push(folder.display().to_string());
        owners.push(owner);
    }
    location.why_empty = is_empty.then(|| advice(solution, &location.left_out, &owners));
    Ok(location)
}

fn is_shared(solution: &Path, place: &Path) -> bool {
    SHARED.iter().any(|name| place == solution.with_file_name(name))
}

fn is_flat_and_shared(solution: &Path, place: &Path) -> bool {
    is_shared(solution, place)
        && files::list(place).is_ok_and(|inside| inside.iter().all(|path| !path.is_dir()))
}

fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

/// The stems of all the sources in the solution's folder.
fn sources_beside(solution: &Path) -> Result<Vec<String>> {
    let sources =
        files::list(&folder_of(solution))?.into_iter().filter(|path| Language::of(path).is_some());
    Ok(sources.map(|path| stem_of(&path)).collect())
}

/// Whether a source beside the solution starts with another word. A template solves nothing.
fn has_other_problems(solution: &Path) -> Result<bool> {
    let problem_of = |stem: &str| ownership::first_word(stem).to_lowercase();
    let its_own = [problem_of(&stem_of(solution)), "template".into()];
    Ok(sources_beside(solution)?.iter().any(|source| !its_own.contains(&problem_of(source))))
}

fn owners(solution: &Path, tests: &[String]) -> Result<Vec<Owner>> {
    let sources = sources_beside(solution)?;
    Ok(ownership::owners(
        &stem_of(solution),
        &Vec::from_iter(sources.iter().map(String::as_str)),
        &Vec::from_iter(tests.iter().map(String::as_str)),
    ))
}

/// What to tell someone whose solution has no tests.
fn advice(solution: &Path, left_out: &[String], owners: &[Owner]) -> String {
    let shown = quoted(&files::from_here(solution));
    let mut text = format!("there are no tests beside {shown}\n");
    let mut sources = Vec::new();
    for owner in owners {
        if let Owner::Source(source) = owner
            && !sources.contains(&source)
        {
            sources.push(source);
        }
    }
    if !sources.is_empty() {
        text +=
            &format!("The tests there belong to {}: {}.\n", some_of(&sources), some_of(left_out));
    } else if !left_out.is_empty() {
        text += &format!("There is no answer to {}.\n", some_of(left_out));
    }
    text += "Put an input in 1.in there, and its answer in 1.out.\n";
    let mut nearby = other_places(&folder_of(solution));
    nearby.retain(|place| sources.is_empty() || !SHARED.contains(&&*file_name(place)));
    match &nearby[..] {
        [] => text += "For tests that lie elsewhere, name their folder or zip with --tests.\n",
        places => text += &format!("For the tests that lie nearby, add {}.\n", offers(places)),
    }
    text + &format!("To see what it prints, use `judge run {shown}`.")
}

/// Such as `--tests data or --tests tests.zip`.
pub fn offers(places: &[PathBuf]) -> String {
    const SHOWN: usize = 12;
    let offer = |place: &PathBuf| {
        format!("--tests {}", quoted(&files::from_here(place.strip_prefix(".").unwrap_or(place))))
    };
    let more = if places.len() > SHOWN { " or another" } else { "" };
    Vec::from_iter(places.iter().take(SHOWN).map(offer)).join(" or ") + more
}

/// The folders and zips in `folder` that hold tests.
fn other_places(folder: &Path) -> Vec<PathBuf> {
    // The solution may lie in a home folder, which would take minutes to go through.
    const MOST_LOOKED_AT: usize = 1000;
    let mut places = Vec::new();
    for path in files::list(folder).unwrap_or_default() {
        let names = if path.is_dir() {
            let inside = WalkDir::new(&path).into_iter().take(MOST_LOOKED_AT).flatten();
            let inside = inside.filter(|entry| !entry.file_type().is_dir());
            inside
                .filter_map(|entry| Some(files::name_of(entry.path().strip_prefix(folder).ok()?)))
                .collect()
        } else if files::has_extension(&path, "zip") {
            zip::names(&path).unwrap_or_default()
        } else {
            continue;
        };
        let pairing = layout::pair(&Vec::from_iter(names.iter().map(String::as_str)));
        if file_name(&path).starts_with('.')
            || pairing.tests.iter().all(|(_, answer)| answer.is_none())
        {
            continue;
        }
        let problems = Listing::of_folder(&path).map(|listing| listing.problems_with_settings());
        match problems {
            Ok(problems) if path.is_dir() && !problems.is_empty() => places.extend(problems),
            _ => places.push(path),
        }
    }
    places
}

/// The path, without its extension, at which a new test of this name would count for `solution`.
pub fn place_for_a_test(solution: &Path, name: &str) -> Result<PathBuf> {
    let location = find(solution)?;
    if location.why_empty.is_some() && location.left_out.is_empty() {
        return Ok(solution.with_file_name(SHARED[0]).join(name));
    }
    if location.is_solutions_folder || is_flat_and_shared(solution, &location.path) {
        // A name of its own makes it the solution's, but would make strangers of tests with other names.
        let stem = solution.file_stem().unwrap_or_default().display();
        let is_mixed = !location.left_out.is_empty();
        let pairs = pairs_in(&location.path, |_| true)?;
        let owners = owners(solution, &Vec::from_iter(pairs.iter().map(Pair::name)))?;
        if is_mixed || owners.contains(&Owner::Solution) {
            return Ok(location.path.join(format!("{stem}-{name}")));
        }
    }
    Ok(location.path.join(name))
}

/// Fails with the call that works, if one of these solutions is really a test or a set of them.
pub fn require_solutions(solutions: &[PathBuf]) -> Result<()> {
    for path in solutions.iter().filter(|path| Source::new(path).language.is_none()) {
        let solution = solutions
            .iter()
            .find(|other| *other != path)
            .map_or("FILE".into(), |file| file.display().to_string());
        let shown = path.display();
        ensure!(
            !is_input(path),
            "{shown} is an input; use `judge run {solution} {shown}`, or `judge {solution} --tests {shown}`"
        );
        let holds_tests = path.is_dir() && has_tests(path)? || files::has_extension(path, "zip");
        ensure!(
            !holds_tests,
            "{shown} is no solution; for tests, use `judge {solution} --tests {shown}`"
        );
    }
    Ok(())
}
