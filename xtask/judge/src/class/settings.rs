//! `CLASS.judge.toml`: the class list, the kind of feedback, and the marks that are changed by hand.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use unicode_normalization::UnicodeNormalization;

use super::names::folder_name;
use super::people;
use super::roster::Roster;
use crate::files::{self, some_of};
use crate::problem;
use crate::settings::Keys;

#[derive(Default)]
pub struct ClassSettings {
    /// The name of the class's folder or zip, and that of its settings file, which need not exist.
    pub class_name: String,
    pub file_name: String,
    pub has_file: bool,
    pub(super) roster: Option<Roster>,
    pub feedback: Feedback,
    pub adjusts: Vec<Adjust>,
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Points(f64),
    Times(f64),
}

impl ClassSettings {
    /// Those beside the folder or zip `class`.
    pub fn read(class: &Path) -> Result<Self> {
        let file = problem::settings_path(class)?;
        let mut settings = match Keys::of_file_if_there(&file)? {
            Some(keys) => Self { has_file: true, ..Self::of_keys(keys)? },
            None => Self::default(),
        };
        let name = files::name_of(files::resolved(class)?.file_name().unwrap_or_default().as_ref());
        settings.class_name = folder_name(&name).into();
        settings.file_name = files::from_here(&file);
        Ok(settings)
    }

    pub(super) fn of_keys(mut keys: Keys) -> Result<Self> {
        const LIST: &str = "\"\"\"\nAna Pop\nDan Rus = danrus09\n\"\"\"";
        let roster = keys.take_checked("pupils", LIST, |list: String| Roster::parse(&list))?;
        let feedback =
            keys.take_checked("feedback", "\"verdicts\"", |word: String| match &*word {
                "full" => Ok(Feedback::Full),
                "verdicts" => Ok(Feedback::Verdicts),
                _ => bail!("`{word}` is neither `full` nor `verdicts`"),
            })?;
        let mut adjusts = Vec::new();
        for table in keys.take_tables("adjust")?.unwrap_or_default() {
            adjusts.push(Adjust::read(table)?);
        }
        keys.finish()?;
        Ok(Self { roster, feedback: feedback.unwrap_or_default(), adjusts, ..Self::default() })
    }

    pub fn has_list(&self) -> bool {
        self.roster.is_some()
    }

    /// Which of the `pupils` is the one that `name` means, however it is spelt.
    pub fn find_pupil(&self, name: &str, pupils: &[&str]) -> Option<usize> {
        let listed = self.roster.as_ref().and_then(|roster| roster.spelling(name));
        let spellings = [Some(name), listed, Some(people::without_copy_mark(name))];
        for spelling in spellings.into_iter().flatten() {
            if let Some(index) = pupils.iter().position(|&pupil| pupil == spelling) {
                return Some(index);
            }
        }
        for key in people::KEYS {
            let own = key(name);
            let alike =
                Vec::from_iter((0..pupils.len()).filter(|&index| key(pupils[index]) == own));
            if let ([only], false) = (&alike[..], own.is_empty()) {
                return Some(*only);
            }
        }
        None
    }

    pub fn require_pupil(&self, name: &str, pupils: &[&str]) -> Result<usize> {
        self.find_pupil(name, pupils)
            .with_context(|| format!("there is no pupil `{name}`; there are {}", some_of(pupils)))
    }
}

impl Adjust {
    fn read(mut keys: Keys) -> Result<Self> {
        let amount = |number: f64| {
            ensure!(number.is_finite() && number >= 0.0, "it must be a number from 0 up");
            Ok(number)
        };
        let place = keys.place_of("[[adjust]]");
        let points = keys.take_checked("points", "80", amount)?;
        let times = keys.take_checked("times", "0.8", amount)?;
        let source: Option<String> = keys.take("source", "\"week2/Eva/Untitled1.cpp\"")?;
        let why = keys.take("why", "\"A day late.\"")?;
        let pupil = keys.take("pupil", "\"Ana Pop\"")?;
        let problem = keys.take("problem", "\"sum\"")?;
        // A misspelt key is the likelier cause of one that is missing.
        keys.finish()?;
        let (Some(pupil), Some(problem)) = (pupil, problem) else {
            bail!("{place}: it needs a `pupil` and a `problem`");
        };
        ensure!(points.is_none() || times.is_none(), "{place}: give `points` or `times`, not both");
        let change = points.map(Change::Points).or(times.map(Change::Times));
        ensure!(
            change.is_some() || source.is_some(),
            "{place}: it needs `points`, `times` or `source`"
        );
        let source = source.map(|path| path.replace('\\', "/").trim_start_matches("./").into());
        Ok(Self { place, pupil, problem, change, source, why })
    }

    /// Whether its `source` is the file with this path. macOS spells accents in another way.
    pub(super) fn pins(&self, path: &str) -> bool {
        self.source.as_ref().is_some_and(|source| source.nfd().eq(path.nfd()))
    }
}
