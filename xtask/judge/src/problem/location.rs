//! Where a problem's tests lie, by each of the routes on which a user can reach them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::part::Part;
use super::{Case, Defect, beside, inspect, layout, recipes, settings_files};
use crate::files;
use crate::settings::{Comparison, DEFAULTS, Layer};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    /// A folder or a zip.
    pub(super) path: PathBuf,
    /// If only some of the files directly in the folder count, their names.
    pub(super) only: Option<Vec<String>>,
    /// If only some of the tests are to be run, which.
    pub(super) part: Option<Part>,
    /// If they are a solution's own tests, where the settings lie that are named after it.
    pub(super) solutions_settings: Option<PathBuf>,
    pub(super) is_solutions_folder: bool,
    /// The settings files beside the solution. One that does not count gets a note.
    pub(super) settings_beside_solution: Vec<PathBuf>,
    /// The tests beside the solution that join the folder's, unless that is a package or gives points.
    pub(super) pairs_beside: Vec<Pair>,
    /// The paths of the other tests that lie there.
    pub(super) left_out: Vec<String>,
    /// If no tests were found beside the solution, the error that says what to do.
    pub(super) why_empty: Option<String>,
}

/// An input, and its answer if it has one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pair {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl Pair {
    pub fn name(&self) -> String {
        layout::case_name(&file_name(&self.input)).into()
    }

    pub fn file_names(&self) -> impl Iterator<Item = String> {
        self.answer.iter().chain([&self.input]).map(|file| file_name(file))
    }

    pub fn case(&self) -> Case {
        let lacks_answer = || Defect::NoAnswer(format!("{} has no answer", self.input.display()));
        Case {
            name: self.name(),
            input: self.input.clone(),
            answer: self.answer.clone(),
            defect: self.answer.is_none().then(lacks_answer),
            ..Case::default()
        }
    }
}

impl Location {
    /// A whole folder or zip.
    pub fn of(path: &Path) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The tests that lie beside a solution. There may be none, and then only its settings count.
    pub fn beside(solution: &Path) -> Result<Self> {
        Ok(beside::find(solution)?.noting_settings_of(Some(solution)))
    }

    /// The same, but it fails if there are none.
    pub fn with_tests_beside(solution: &Path) -> Result<Self> {
        let location = Self::beside(solution)?;
        let Some(advice) = location.why_empty else { return Ok(location) };
        let settings_path = settings_files::of_solution(solution);
        let folder = settings_path.with_extension("").with_extension("");
        recipes::require_nothing_to_make(&folder)?;
        let settings = settings_files::own_settings(&settings_path)?;
        if let Some(Layer { file, settings, .. }) = settings
            && let Some(interactor) = settings.comparison.as_ref().and_then(Comparison::interactor)
        {
            bail!(
                "the problem is interactive, so it needs an interactor, which {file} calls {}, and an \
                 input for that in {}",
                interactor.name(),
                folder.join("1.in").display()
            );
        }
        bail!(advice)
    }

    /// Those of `--tests`: a folder, a zip or one input, with all that gives them settings.
    pub fn named(path: &Path, solution: Option<&Path>) -> Result<Self> {
        if is_input(path) {
            return Self::of_input(path, solution);
        }
        let solution = solution.filter(|solution| solution.is_file());
        // Finding its own tests takes time, and matters here only for the settings beside it.
        let with_settings = solution.filter(|file| !settings_files::beside(file).is_empty());
        let own = with_settings.map(beside::find).transpose()?;
        let own = own.filter(|own| !own.is_solutions_folder && files::is_same(&own.path, path));
        let mut location = Self::of(path);
        if let Some(own) = own {
            // Without a file of its own, the solution shares one task with the others that are named.
            location.solutions_settings = own.solutions_settings.filter(|file| file.exists());
        } else if path.is_dir() {
            let part = Part::new(path)?;
            if let Some(whole) = part.whole()? {
                location = Self { part: Some(part), ..Self::of(&whole) };
            }
        }
        Ok(location.noting_settings_of(solution))
    }

    /// One input, among the tests that give it its settings. An input that has none of its own, such
    /// as a saved failure, takes those of the solution's tests.
    pub fn of_input(input: &Path, solution: Option<&Path>) -> Result<Self> {
        let part = Part::new(input)?;
        let folder = folder_of(input);
        let pairs = pairs_in(&folder, |_| true).unwrap_or_default();
        let pair = pairs.iter().find(|pair| pair.input.file_name() == input.file_name());
        let solution = solution.filter(|solution| solution.is_file());
        let is_near = folder.ends_with(layout::FAILURES)
            || solution.is_some_and(|file| files::is_same(&folder, &folder_of(file)));
        let is_of_a_set = pair.is_some_and(|pair| pair.answer.is_some())
            || folder.file_name().is_some() && folder.with_file_name(DEFAULTS).is_file();

        let mut location = match (solution.map(beside::find).transpose()?, part.whole()?) {
            (Some(own), _) if !is_near && !own.is_solutions_folder && part.lies_in(&own.path) => {
                Self { only: None, pairs_beside: Vec::new(), ..own }
            }
            (Some(own), _) if is_near => own.with(pair),
            (_, Some(whole)) => Self::of(&whole),
            (Some(own), None) if !is_of_a_set => own.with(pair),
            _ => Self { only: Some(test_files(&folder)?), ..Self::of(&folder) },
        };
        location.part = Some(part);
        location.left_out.clear();
        Ok(location.noting_settings_of(solution))
    }

    /// The same with one more test, unless it has that already.
    fn with(mut self, pair: Option<&Pair>) -> Self {
        let Some(pair) = pair else { return self };
        let is_listed =
            self.only.as_ref().is_none_or(|only| only.contains(&file_name(&pair.input)));
        let is_held = is_listed && files::is_same(&self.path, &folder_of(&pair.input));
        self.pairs_beside = if is_held { Vec::new() } else { vec![pair.clone()] };
        self
    }

    fn noting_settings_of(mut self, solution: Option<&Path>) -> Self {
        self.settings_beside_solution = solution.map(settings_files::beside).unwrap_or_default();
        self
    }
}

/// Whether `--tests` names one input with this path, and no zip.
pub fn is_input(path: &Path) -> bool {
    let pairs = || pairs_in(&folder_of(path), |_| true).unwrap_or_default();
    path.is_file() && pairs().iter().any(|pair| pair.input.file_name() == path.file_name())
}

pub(super) fn folder_of(file: &Path) -> PathBuf {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref()).into()
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

pub(super) fn file_names(folder: &Path) -> Result<Vec<String>> {
    Ok(files::list(folder)?
        .iter()
        .filter(|path| !path.is_dir())
        .map(|path| file_name(path))
        .collect())
}

/// The files directly in a folder, but for any solution's settings.
fn test_files(folder: &Path) -> Result<Vec<String>> {
    let mut names = file_names(folder)?;
    names.retain(|name| !name.ends_with(DEFAULTS));
    Ok(names)
}

/// The tests directly in a folder. A file is an answer only if it `may_be_an_answer`.
pub(super) fn pairs_in(
    folder: &Path,
    may_be_an_answer: impl Fn(&str) -> bool,
) -> Result<Vec<Pair>> {
    let path = |name: &str| folder.strip_prefix(".").unwrap_or(folder).join(name);
    let names = file_names(folder)?;
    let mut names = Vec::from_iter(names.iter().map(String::as_str));
    let inputs =
        HashSet::<&str>::from_iter(layout::pair(&names).tests.into_iter().map(|(input, _)| input));
    names.retain(|name| {
        inputs.contains(name)
            || may_be_an_answer(name) && !inspect::is_compilers_output(&path(name))
    });
    let tests = layout::pair(&names).tests.into_iter();
    Ok(tests.map(|(input, answer)| Pair { input: path(input), answer: answer.map(path) }).collect())
}
