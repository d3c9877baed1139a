//! The ledger of a folder whose tests `make` has written: its files, and what they were made from.
//! Tests that are out of date would give false marks, so no command judges on them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Problem, layout};
use crate::compile::{Source, Supplied};
use crate::files::written::Ledger;
use crate::files::{self, text};
use crate::settings::{Invocation, Origin, Recipe};

pub const NAME: &str = ".judge-made";
pub const VERSION: u32 = 2;

/// What the ledger has besides its list of files.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct About {
    /// The first version has none, and its tests still serve.
    pub made_from: Option<Ingredients>,
    /// `make` was stopped while it moved the files.
    pub is_unfinished: bool,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Ingredients {
    /// By the path of the test's input in the folder.
    pub tests: BTreeMap<String, Start>,
    pub generators: Vec<Text>,
    /// There is none if no answer was made.
    pub answering: Option<Answering>,
    /// Those of the settings files, as they are written.
    pub flags: Vec<String>,
}

/// What the making of a test started from.
#[derive(Deserialize, PartialEq, Serialize)]
pub enum Start {
    /// An index into the generators, and the words of [`command_of`].
    Generated { generator: usize, command: Vec<String> },
    /// The hash of the file that was copied.
    Copied(String),
    /// The hash of an input that was there already, and the path of the answer that it was given.
    Given { input: String, answer: String },
}

#[derive(Deserialize, PartialEq, Serialize)]
pub struct Answering {
    pub model: Text,
    pub interactor: Option<Text>,
    pub grader: Vec<String>,
}

/// The hash of a program's source, and that of each other file by its path from the source's folder.
#[derive(Deserialize, PartialEq, Serialize)]
pub struct Text {
    source: String,
    others: BTreeMap<String, String>,
}

pub fn read(path: &Path) -> Result<Ledger<About>> {
    if !path.exists() {
        return Ok(Ledger::default());
    }
    let ledger: Ledger<_> = serde_json::from_str(&text::read_string(path)?).with_context(|| {
        format!("{} is damaged; delete it, with the tests that were made", path.display())
    })?;
    ensure!(ledger.version <= VERSION, "{} was written by a newer judge", path.display());
    Ok(ledger)
}

/// Line ends do not count, since Git and editors change them.
pub fn hash_of_text(file: &Path) -> Result<String> {
    Ok(files::hash_of(&text::with_lf(text::read(file)?)))
}

/// A generator's arguments, and then the file that it writes, if it does not print the input.
pub fn command_of(generator: &Invocation, origin: &Origin) -> Vec<String> {
    let mut words = generator.arguments.clone();
    if let Origin::Written(_, file) = origin {
        words.push(format!("> {file}"));
    }
    words
}

/// The hashes of the files of a problem's grader.
pub fn grader_of(problem: &Problem) -> Result<Vec<String>> {
    let graders = problem.build.grader.iter().flat_map(|grader| grader.by_language.values());
    graders.flatten().map(|(_, file)| hash_of_text(file)).collect()
}

/// The names of the tests to which these files belong.
pub fn tests_among<'a>(files: &[&'a str]) -> Vec<&'a str> {
    layout::pair(files).tests.into_iter().map(|(input, _)| layout::case_name(input)).collect()
}

impl Text {
    /// The `files` have their real paths, and the source comes first.
    pub fn of(files: &[PathBuf]) -> Result<Self> {
        let folder = files[0].with_file_name("");
        let mut others = BTreeMap::new();
        for file in &files[1..] {
            others.insert(files::name_of(&way_from(&folder, file)), hash_of_text(file)?);
        }
        Ok(Self { source: hash_of_text(&files[0])?, others })
    }

    /// The file of `program` that is no longer what it was. One that is not there says nothing:
    /// a colleague may have been given the tests alone.
    fn changed_file(&self, program: &Supplied) -> Result<Option<String>> {
        let Some(Source { file, name, .. }) = program.source().ok().filter(|it| it.file.is_file())
        else {
            return Ok(None);
        };
        if hash_of_text(file)? != self.source {
            return Ok(Some(name.clone()));
        }
        let folder = file.canonicalize()?.with_file_name("");
        for (path, hash) in &self.others {
            let other = folder.join(path);
            if other.is_file() && hash_of_text(&other)? != *hash {
                return Ok(Some(format!("{path}, which {name} uses,")));
            }
        }
        Ok(None)
    }
}

fn way_from(folder: &Path, file: &Path) -> PathBuf {
    let mut way = PathBuf::new();
    for above in folder.ancestors() {
        if let Ok(down) = file.strip_prefix(above) {
            return way.join(down);
        }
        way.push("..");
    }
    file.into()
}

/// A ledger among the tests that are to be judged on.
pub(super) struct Found {
    pub ledger: Ledger<About>,
    /// Where it lies, and the way down to its folder in the names of the tests.
    pub path: PathBuf,
    pub root: String,
    /// What to do about tests that are out of date.
    pub advice: String,
}

impl Found {
    /// Fails unless the tests are what `make` would give, as far as anything here can tell. Those of
    /// `[generate]` are `generated`.
    pub fn require_up_to_date(&self, problem: &Problem, generated: &[Recipe]) -> Result<()> {
        match self.objection(problem, generated)? {
            Some(objection) => {
                bail!("the tests are out of date, since {objection}; {}", self.advice)
            }
            None => Ok(()),
        }
    }

    fn objection(&self, problem: &Problem, generated: &[Recipe]) -> Result<Option<String>> {
        if self.ledger.about.is_unfinished {
            return Ok(Some("they were left half made".into()));
        }
        let Some(made) = &self.ledger.about.made_from else { return Ok(None) };
        let packaged = problem.cases.iter().filter_map(|case| case.recipe.as_deref());
        let mut origins = HashMap::new();
        for Recipe { input, origin, .. } in generated.iter().chain(packaged) {
            origins.insert(input.strip_prefix(&self.root).unwrap_or(input), origin);
        }
        for Recipe { input, .. } in generated {
            if !matches!(made.tests.get(input), Some(Start::Generated { .. })) {
                return Ok(Some(format!("{input} was not made by its command")));
            }
        }

        // Each with the text that it had.
        let mut programs: Vec<(&Supplied, &Text)> = Vec::new();
        let mut seen = HashSet::new();
        for (input, start) in &made.tests {
            let origin = origins.get(input.as_str()).copied();
            if let Some(objection) = self.objection_to(input, start, origin)? {
                return Ok(Some(objection));
            }
            if let (Start::Generated { generator, .. }, Some(now)) =
                (start, origin.and_then(Origin::generator))
                && let Some(text) = made.generators.get(*generator)
                && seen.insert((now.program.name(), generator))
            {
                programs.push((&now.program, text));
            }
        }
        let model = problem.answering_solution();
        if let Some(answering) = &made.answering {
            if answering.grader != grader_of(problem)? {
                return Ok(Some("the grader has changed".into()));
            }
            programs.extend(model.as_ref().map(|model| (model, &answering.model)));
            programs.extend(problem.comparison.interactor().zip(answering.interactor.as_ref()));
        }
        for (program, text) in &programs {
            if let Some(file) = text.changed_file(program)? {
                return Ok(Some(format!("{file} has changed")));
            }
        }
        let has_a_program = programs.iter().any(|(program, _)| program.source().is_ok());
        Ok((has_a_program && made.flags != problem.written_flags)
            .then(|| "`flags` has changed".into()))
    }

    /// What is out of date about one test, which would now have this `origin`.
    fn objection_to(
        &self,
        input: &str,
        start: &Start,
        origin: Option<&Origin>,
    ) -> Result<Option<String>> {
        let file = self.path.with_file_name("").join(input);
        if !file.is_file() {
            return Ok(None);
        }
        let is_same = match (start, origin, origin.and_then(Origin::generator)) {
            (Start::Given { input: hash, answer }, ..) => {
                // An answer that has been edited is its author's.
                let answer_file = self.path.with_file_name("").join(answer);
                let is_made = |hash: String| self.ledger.files.hashes_of(answer).contains(&hash);
                let is_same =
                    hash_of_text(&file)? == *hash || !files::hash(&answer_file).is_ok_and(is_made);
                return Ok(
                    (!is_same).then(|| format!("{input} has changed, and its answer has not"))
                );
            }
            (_, None, _) => return Ok(Some(format!("nothing makes {input} any more"))),
            (Start::Copied(hash), Some(Origin::Copied(original)), _) => {
                hash_of_text(original)? == *hash
            }
            (Start::Copied(_), _, Some(generator)) => generator.program.source().is_err(),
            (Start::Generated { command, .. }, Some(origin), Some(generator)) => {
                *command == command_of(generator, origin)
            }
            _ => false,
        };
        Ok((!is_same).then(|| format!("the recipe of {input} has changed")))
    }
}
