//! Decides which files of a folder are to be written, before any program runs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::files::counted;
use crate::files::written::{Present, stays_inside};
use crate::problem::{Case, Defect, Problem};
use crate::settings::{Origin, Recipe};

/// One test, and where its files lie while it is made.
pub struct Step<'a> {
    pub case: &'a Case,
    pub recipe: &'a Recipe,
    /// Whether each file is written. Otherwise it is there already, or is not needed.
    pub makes_input: bool,
    pub makes_answer: bool,
    pub input: PathBuf,
    /// What the model gives for it.
    pub output: PathBuf,
}

impl Step<'_> {
    /// A last line for an error, with the command that made the input, if one did.
    pub fn whence(&self) -> String {
        let generator = self.recipe.origin.generator().filter(|_| self.makes_input);
        generator.map(|own| format!("\nIts input comes from `{}`.", own.shown)).unwrap_or_default()
    }

    /// Its case, with the files where they lie before they reach the folder.
    pub fn as_made(&self) -> Case {
        let mut case = Case { input: self.input.clone(), defect: None, ..self.case.clone() };
        if self.makes_input {
            case.cleaned_input = None;
        }
        if self.makes_answer {
            case.answer = Some(self.output.clone());
        }
        case
    }

    /// The path in the folder of each file that is written, and where it lies until then.
    pub fn written(&self) -> impl Iterator<Item = (&String, &PathBuf)> {
        let input = self.makes_input.then_some((&self.recipe.input, &self.input));
        input.into_iter().chain(self.makes_answer.then_some((&self.recipe.answer, &self.output)))
    }
}

/// The new files are made in `workshop`.
pub fn steps<'a>(
    problem: &'a Problem,
    folder: &Path,
    made: &Present,
    needs_answers: bool,
    workshop: &Path,
) -> Result<Vec<Step<'a>>> {
    let mut steps = Vec::new();
    for (index, case) in problem.cases.iter().enumerate() {
        let recipe = case.recipe.as_deref();
        let is_given = recipe.is_none_or(|recipe| matches!(recipe.origin, Origin::Given));
        if is_given && let Some(Defect::Broken(fault)) = &case.defect {
            bail!("{fault}");
        }
        let Some(recipe) = recipe else { continue };
        // A package may come with some of its generated tests, and those are left as they are.
        let is_in_package = problem.is_package && case.input.is_file();
        let makes_input = !is_given && !is_in_package;
        let has_answer = case.answer.is_some() && (is_given || problem.is_package);
        steps.push(Step {
            case,
            recipe,
            makes_input,
            makes_answer: needs_answers && !has_answer,
            input: if makes_input {
                workshop.join(format!("{index}.in"))
            } else {
                case.input.clone()
            },
            output: workshop.join(format!("{index}.out")),
        });
    }
    let lack = if problem.is_package {
        "has its tests already; only packages of Polygon and CMS are made here"
    } else {
        "has no test, and its settings have no [generate]"
    };
    ensure!(!steps.is_empty(), "{} {lack}", folder.display());
    require_own(&steps, folder, made)?;
    Ok(steps)
}

/// Fails if a file that is to be written or removed is somebody else's work.
pub fn require_own(steps: &[Step], folder: &Path, made: &Present) -> Result<()> {
    let mut foreign = Vec::new();
    for (name, _) in steps.iter().flat_map(Step::written) {
        ensure!(stays_inside(name), "{name} would lie outside {}", folder.display());
        if made.is_in_the_way(folder, name) {
            foreign.push(name);
        }
    }
    // The answer of a typed input becomes its author's once it is edited.
    let typed = steps.iter().filter(|step| matches!(step.recipe.origin, Origin::Given));
    let adopted = HashSet::<&String>::from_iter(typed.map(|step| &step.recipe.answer));
    foreign.extend(made.edited.iter().filter(|name| !adopted.contains(name)));
    foreign.sort();
    foreign.dedup();
    let paths = Vec::from_iter(foreign.iter().map(|name| folder.join(name).display().to_string()));
    ensure!(
        paths.is_empty(),
        "make would replace or remove what it did not write, or what was edited since, {}. Give \
         such a file another name to keep it, or else delete it.",
        counted(&paths, "file")
    );
    Ok(())
}
