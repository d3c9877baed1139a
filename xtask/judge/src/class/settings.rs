//! `CLASS.judge.toml`: who the pupils are, what is left out, the kind of feedback, and the marks that
//! are changed by hand.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::names::folder_name;
use super::roster::Roster;
use super::sheet::{self, Sheet};
use crate::files;
use crate::problem;
use crate::settings::Keys;

#[derive(Default)]
pub struct ClassSettings {
    /// The name of the class's folder or zip, and that of its settings file, which need not exist.
    pub class_name: String,
    pub file_name: String,
    pub has_file: bool,
    pub roster: Option<Roster>,
    pub sheet: Option<Sheet>,
    /// Patterns of paths.
    pub ignore: Vec<String>,
    pub feedback: Feedback,
    pub adjusts: Vec<Adjust>,
    pub scalings: Vec<Scaling>,
}

/// What a pupil's file says of a failure.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Feedback {
    #[default]
    Full,
    /// Nothing of any test, and nothing that the program printed.
    Verdicts,
}

/// What the teacher says of one mark.
#[derive(Clone)]
pub struct Adjust {
    /// Where it stands in the file, for an error.
    pub place: String,
    pub pupil: String,
    pub problem: String,
    pub change: Option<Change>,
    /// The path in the class of the one source to judge.
    pub source: Option<String>,
    pub why: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Change {
    Points(f64),
    Times(f64),
}

/// What the teacher says of all the work in a folder.
#[derive(Clone)]
pub struct Scaling {
    pub place: String,
    pub folder: String,
    pub times: f64,
    pub why: Option<String>,
}

impl ClassSettings {
    /// Those beside the folder or zip `class`.
    pub fn read(class: &Path) -> Result<Self> {
        let file = problem::settings_path(class)?;
        let mut settings = match Keys::of_file_if_there(&file)? {
            Some(keys) => Self { has_file: true, ..Self::of_keys(keys, &file.with_file_name(""))? },
            None => Self::default(),
        };
        let name = files::name_of(files::resolved(class)?.file_name().unwrap_or_default().as_ref());
        settings.class_name = folder_name(&name).into();
        settings.file_name = files::from_here(&file);
        Ok(settings)
    }

    pub(super) fn of_keys(mut keys: Keys, folder: &Path) -> Result<Self> {
        const LIST: &str = "\"\"\"\nAna Pop\nDan Rus = danrus09\n\"\"\"";
        let mut settings = Self::default();
        if let Some(table) = keys.take_table("roster")? {
            settings.read_roster(table, folder)?;
        }
        keys.take_checked("pupils", LIST, |list: String| {
            settings.roster.get_or_insert_default().add_list(&list)
        })?;
        let is_empty = settings.roster.as_ref().is_some_and(|roster| roster.pupils.is_empty());
        ensure!(
            !is_empty,
            "{}: it lists nobody",
            keys.place_of(if settings.sheet.is_some() { "roster" } else { "pupils" })
        );
        let ignore: Option<Vec<String>> =
            keys.take("ignore", r#"["week1/Eva Lup*", "*/template"]"#)?;
        settings.ignore.extend(ignore.iter().flatten().map(|pattern| as_path(pattern)));
        let feedback =
            keys.take_checked("feedback", "\"verdicts\"", |word: String| match &*word {
                "full" => Ok(Feedback::Full),
                "verdicts" => Ok(Feedback::Verdicts),
                _ => bail!("`{word}` is neither `full` nor `verdicts`"),
            })?;
        for table in keys.take_tables("adjust")?.unwrap_or_default() {
            settings.read_adjust(table)?;
        }
        keys.finish()?;
        Ok(Self { feedback: feedback.unwrap_or_default(), ..settings })
    }

    fn read_roster(&mut self, mut keys: Keys, folder: &Path) -> Result<()> {
        let file = keys.require("file", "\"9a.csv\"", |file: String| Ok(folder.join(file)))?;
        let name: Vec<String> = keys.require("name", r#"["First name", "Last name"]"#, Ok)?;
        let also: Option<Vec<String>> = keys.take("also", r#"["Username"]"#)?;
        keys.finish()?;
        let read = sheet::read(&file, &name, &also.unwrap_or_default());
        let (sheet, roster) = read.with_context(|| format!("the roster {}", file.display()))?;
        self.sheet = Some(sheet);
        self.roster = Some(roster);
        Ok(())
    }

    fn read_adjust(&mut self, mut keys: Keys) -> Result<()> {
        let amount = |number: f64| {
            ensure!(number.is_finite() && number >= 0.0, "it must be a number from 0 up");
            Ok(number)
        };
        let path = |path: String| Ok(as_path(&path));
        let place = keys.place_of("[[adjust]]");
        let points = keys.take_checked("points", "80", amount)?;
        let times = keys.take_checked("times", "0.8", amount)?;
        let source = keys.take_checked("source", "\"week2/Eva/Untitled1.cpp\"", path)?;
        let why = keys.take("why", "\"A day late.\"")?;
        let pupil = keys.take("pupil", "\"Ana Pop\"")?;
        let problem = keys.take("problem", "\"sum\"")?;
        let folder = keys.take_checked("folder", "\"late\"", path)?;
        // A misspelt key is the likelier cause of one that is missing.
        keys.finish()?;
        ensure!(points.is_none() || times.is_none(), "{place}: give `points` or `times`, not both");
        match (pupil, problem, folder, times) {
            (Some(pupil), Some(problem), None, _) => {
                let change = points.map(Change::Points).or(times.map(Change::Times));
                ensure!(
                    change.is_some() || source.is_some(),
                    "{place}: it needs `points`, `times` or `source`"
                );
                self.adjusts.push(Adjust { place, pupil, problem, change, source, why });
            }
            (None, None, Some(folder), Some(times)) if source.is_none() => {
                ensure!(
                    self.scalings.iter().all(|other| other.folder != folder),
                    "{place}: `{folder}` is adjusted twice"
                );
                self.scalings.push(Scaling { place, folder, times, why });
            }
            _ => bail!(
                "{place}: it needs a `pupil` and a `problem`, or else a `folder` with `times` and `why` alone"
            ),
        }
        Ok(())
    }

    /// That of the innermost folder which holds this path.
    pub(super) fn scaling_of(&self, path: &str) -> Option<&Scaling> {
        self.scalings
            .iter()
            .filter(|scaling| scaling.holds(path))
            .max_by_key(|scaling| scaling.folder.len())
    }
}

/// A path in the class, whichever way its system spells accents and parts folders.
pub fn as_path(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').nfc().collect()
}

impl Adjust {
    pub(super) fn pins(&self, path: &str) -> bool {
        self.source.as_ref().is_some_and(|source| *source == as_path(path))
    }
}

impl Scaling {
    pub(super) fn holds(&self, path: &str) -> bool {
        Path::new(&as_path(path)).starts_with(&self.folder)
    }
}
