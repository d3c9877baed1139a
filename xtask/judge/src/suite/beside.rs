//! Finds the tests that lie beside a solution, or beside one input.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::listing::Listing;
use super::part::Part;
use super::{Suite, archive, layout, package};
use crate::compile::Source;
use crate::files::{self, scratch::Scratch};

#[derive(PartialEq)]
pub struct Tests {
    /// A folder or a zip.
    pub path: PathBuf,
    /// If only some of the files directly in the folder count, their names.
    only: Option<Vec<String>>,
    /// What `.judge.toml` is added to, to find their settings.
    namesake: PathBuf,
    /// If only some of the tests are to be run, which.
    pub part: Option<Part>,
}

impl Tests {
    /// Those of `--tests`: a folder, a zip or one input, with all that gives them settings.
    pub fn named(path: &Path) -> Result<Self> {
        if !path.is_dir() && !is_input(path) {
            return Ok(Self::all_of(path));
        }
        let part = Part::new(path)?;
        if let Some(whole) = part.whole()? {
            return Ok(Self { part: Some(part), ..Self::all_of(&whole) });
        }
        if path.is_dir() {
            return Ok(Self::all_of(path));
        }
        let folder = folder_of(path);
        let mut names = file_names(&folder)?;
        names.retain(|name| !name.ends_with(archive::SETTINGS_SUFFIX));
        Ok(Self { only: Some(names), part: Some(part), ..Self::all_of(&folder) })
    }

    fn all_of(path: &Path) -> Self {
        Self { path: path.into(), only: None, namesake: path.into(), part: None }
    }

    pub fn beside(solution: &Path) -> Result<Option<Self>> {
        let folder = solution.with_file_name("");
        let stem = solution.file_stem().unwrap_or_default();
        for place in [folder.join(stem), folder.join("tests").join(stem)] {
            let zip = place.with_added_extension("zip");
            if place.is_dir() && archive::has_tests(&place)? {
                return Ok(Some(Self::all_of(&place)));
            } else if zip.is_file() {
                return Ok(Some(Self::all_of(&zip)));
            }
        }
        for path in [folder.join("tests"), folder.join("test")] {
            // A package of Polygon keeps its own tests under this name.
            if path.is_dir()
                && package::has_tests_at(&folder_of(solution), path.strip_prefix(&folder)?)
            {
                return Self::named(&path).map(Some);
            }
            if path.is_dir() && archive::has_tests(&path)? {
                let is_flat = files::list(&path)?.iter().all(|inside| !inside.is_dir());
                let mut names = file_names(&path)?;
                let only = (is_flat && keep_its_own(solution, &mut names)).then_some(names);
                return Ok(Some(Self { only, ..Self::all_of(&path) }));
            }
        }
        Self::loose(solution)
    }

    /// The folder of a solution holds anything, so only the tests are taken from it.
    fn loose(solution: &Path) -> Result<Option<Self>> {
        let path = folder_of(solution);
        let mut names = file_names(&path)?;
        // What the solution itself wrote is no answer, and what it reads is a test only with one.
        let text = Source::new(solution).text();
        let is_named = |name: &str| {
            ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")))
        };
        let inputs = Vec::from_iter(tests_among(&names).into_iter().map(|(input, _)| input));
        names.retain(|name| !is_named(name) || inputs.contains(name));
        let tests = tests_among(&names);
        let mut only = Vec::new();
        for (input, answer) in tests {
            if answer.is_some() || !is_named(&input) {
                only.extend([input].into_iter().chain(answer));
            }
        }
        if only.is_empty() {
            return Ok(None);
        }
        if !keep_its_own(solution, &mut only) {
            only.extend(names.into_iter().filter(|name| layout::gives_settings(name)));
        }
        Ok(Some(Self { path, only: Some(only), namesake: solution.with_extension(""), part: None }))
    }

    pub fn read(&self, scratch: &Scratch) -> Result<Suite> {
        match &self.only {
            None => archive::read(&self.path, scratch),
            Some(names) => {
                archive::read_listed(&Listing::of_files(&self.path, names), &self.namesake, scratch)
            }
        }
    }

    /// The path, without its extension, at which a new test of this name would count.
    pub fn place_for(solution: &Path, name: &str) -> Result<PathBuf> {
        let stem = solution.file_stem().unwrap_or_default().to_string_lossy();
        Ok(match Self::beside(solution)? {
            None => solution.with_file_name("tests").join(name),
            Some(Self { path, only: Some(names), .. })
                if names.iter().any(|own| is_its_own(&stem, own)) =>
            {
                path.join(format!("{stem}-{name}"))
            }
            Some(tests) => tests.path.join(name),
        })
    }
}

/// Whether `--tests` names one input with this path, and no zip.
pub fn is_input(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let beside = || file_names(&folder_of(path)).unwrap_or_default();
    path.is_file() && tests_among(&beside()).iter().any(|(input, _)| *input == name)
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
        let holds_tests =
            path.is_dir() && archive::has_tests(path)? || files::has_extension(path, "zip");
        ensure!(
            !holds_tests,
            "{shown} is no solution; for tests, use `judge {solution} --tests {shown}`"
        );
    }
    Ok(())
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref()).into()
}

fn file_names(folder: &Path) -> Result<Vec<String>> {
    let files = files::list(folder)?.into_iter().filter(|path| !path.is_dir());
    Ok(files.map(|path| path.file_name().unwrap_or_default().to_string_lossy().into()).collect())
}

/// Each input, and its answer if it has one.
fn tests_among(names: &[String]) -> Vec<(String, Option<String>)> {
    let pairing = layout::pair(&Vec::from_iter(names.iter().map(String::as_str)));
    pairing
        .tests
        .into_iter()
        .map(|(input, answer)| (input.into(), answer.map(Into::into)))
        .collect()
}

fn is_its_own(stem: &str, name: &str) -> bool {
    let name = name.to_lowercase();
    name.strip_prefix(&stem.to_lowercase())
        .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// If some tests are named after the solution, drops the others, and says so.
fn keep_its_own(solution: &Path, names: &mut Vec<String>) -> bool {
    let stem = solution.file_stem().unwrap_or_default().to_string_lossy();
    let (own, others): (Vec<_>, Vec<_>) =
        tests_among(names).into_iter().partition(|(input, _)| is_its_own(&stem, input));
    if !own.is_empty() {
        names.retain(|name| {
            !others.iter().any(|(input, answer)| input == name || answer.as_ref() == Some(name))
        });
    }
    !own.is_empty()
}
