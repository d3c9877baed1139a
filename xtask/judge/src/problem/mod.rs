//! A problem: its tests, and all that they are judged by. [`load`] decides that once, for every
//! command.

mod beside;
mod case;
mod foreign;
pub mod formats;
mod inspect;
mod layout;
mod listing;
mod load;
mod location;
pub mod made;
mod notes;
mod ownership;
mod paired;
mod part;
mod read;
mod recipes;
mod settings_files;
mod suite;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

pub use self::beside::{place_for_a_test, require_solutions};
pub use self::case::{Case, CaseKind, Defect};
pub use self::load::{Tests, load};
pub use self::location::{Location, is_input};
pub use self::part::Part;
pub use self::read::{as_plain_text, has_tests};
pub use self::recipes::require_nothing_to_make;
pub use self::settings_files::{own_settings, settings_path};
pub use self::suite::{OwnSolution, Suite, TimeRule, Timed};
use crate::compile::{BuildRules, Source, Supplied};
use crate::process::Limits;
use crate::rules::compare::Words;
use crate::rules::points::{FULL_MARKS, Points, Scoring};
use crate::settings::{Comparison, Files, Model, SUFFIX};

#[derive(Clone)]
pub struct Problem {
    pub cases: Vec<Case>,
    pub scoring: Scoring,
    /// The cases that the user has asked for, if not all.
    pub part: Option<Part>,
    pub limits: Limits,
    pub time_source: TimeSource,
    pub files: Files,
    /// The `NAME` of `NAME.in` and `NAME.out`, if the files are called so.
    pub stem: Option<String>,
    pub comparison: Comparison,
    /// Whether a setting or its package says if spacing counts.
    pub has_chosen_spacing: bool,
    pub build: Arc<BuildRules>,
    /// What the settings say of the solution that proves them.
    pub model: Option<Model>,
    /// The solutions that come with the tests.
    pub solutions: Vec<OwnSolution>,
    /// Where its own programs find headers such as `testlib.h`.
    pub header_folders: Vec<PathBuf>,
    /// The `flags` of its settings files, as they are written.
    pub written_flags: Vec<String>,
    /// Its other names, in the names of pupils' files.
    pub also_called: Vec<String>,
    /// Whether it comes from another judge.
    pub is_package: bool,
    /// Whether anything but the flags has given it a setting.
    pub has_settings: bool,

    /// A source among the tests that is called like a checker or a grader, where nothing says how to call one.
    pub unexplained_tool: Option<String>,
    /// The names of the cases whose answer is blank.
    pub blank_answers: Vec<String>,
    /// Notes on what was taken from which file.
    pub origins: Vec<String>,
    /// What else is worth knowing, and stops nothing.
    pub notes: Vec<String>,
}

/// What gives a problem its time limit.
#[derive(Clone, Copy, Debug)]
pub enum TimeSource {
    /// A setting, or else this judge's default.
    Settings,
    /// Its home judge's default.
    HomeJudge,
    /// Its own solutions, once they are timed. Until then it is the home judge's default.
    Solutions(TimeRule),
}

impl Problem {
    pub fn points(&self) -> Option<&Points> {
        self.scoring.points()
    }

    pub fn are_all_answers_blank(&self) -> bool {
        let mut answered = self.cases.iter().filter(|case| case.answer.is_some()).peekable();
        answered.peek().is_some() && answered.all(|case| self.blank_answers.contains(&case.name))
    }

    /// Whether its checker may know alone what is right. A package's answers are only missing.
    pub fn may_lack_answers(&self) -> bool {
        matches!(self.comparison, Comparison::Checker { .. }) && !self.is_package
    }

    /// How words are compared, if that is the user's to choose. A package has said how.
    pub fn words_of_ones_choice(&self) -> Option<Words> {
        match self.comparison {
            Comparison::Words { words, .. } if !self.is_package => Some(words),
            _ => None,
        }
    }

    /// The CPU time of a generator or a validator. A package's are known to end, but may be very slow.
    pub fn tool_time(&self) -> Duration {
        Duration::from_secs(if self.is_package { 300 } else { 30 })
    }

    /// The solution that gives the answers: the settings' model, or else the package's.
    pub fn answering_solution(&self) -> Option<Supplied> {
        if let Some(Model::File(model)) = &self.model {
            return Some(model.clone());
        }
        let right =
            self.solutions.iter().filter(|solution| !solution.is_users && solution.is_right(self));
        let first = right
            .min_by_key(|solution| (!solution.gives_the_answers, solution.source(self).is_err()))?;
        Some(first.source(self).map_or_else(
            |reason| Supplied::unusable(first.program.name(), reason),
            |source| source.clone().into(),
        ))
    }

    /// The same rules for other cases, which carry no points.
    pub fn with_cases(&self, cases: Vec<Case>) -> Self {
        Self { cases, scoring: Scoring::PassOrFail, ..self.clone() }
    }

    /// A source, as it is built for this problem.
    pub fn solution(&self, source: Source) -> Source {
        Source { rules: self.build.clone(), ..source }
    }

    /// One of its own programs that is no solution, as it is built. `role` is for the error.
    pub fn tool(&self, role: &str, program: &Supplied) -> Result<Source> {
        let unusable = |reason| anyhow!("the {role} {}: {reason}", program.name());
        let mut source = program.source().map_err(unusable)?.clone();
        source.is_tool = true;
        source.include.push(Path::new(".").join(&source.file).with_file_name(""));
        source.include.extend(self.header_folders.clone());
        Ok(source)
    }

    /// Fails if a solution that the settings name cannot be judged. A package's own may be passed over.
    pub fn require_named_solutions(&self) -> Result<()> {
        for own in self.solutions.iter().filter(|own| own.is_users) {
            if let Err(reason) = own.source(self) {
                bail!("{} cannot be judged: {reason}", own.program.name());
            }
        }
        Ok(())
    }

    /// Fails if a checker may lie among its tests, without which a mark would be false.
    pub fn require_explained_tools(&self, name: &str) -> Result<()> {
        match &self.unexplained_tool {
            Some(tool) => bail!(
                "{tool} looks like a checker or a grader, and nothing says how it is called; name it in \
                 {name}{SUFFIX}, or leave that file empty to mark without it"
            ),
            None => Ok(()),
        }
    }

    /// Makes it fit to mark a class on: every case has an answer, and the cases carry points.
    pub fn prepare_for_marking(&mut self) -> Result<()> {
        self.cases.retain(|case| !case.is_unchecked());
        match &self.scoring {
            Scoring::Points(_) => {}
            Scoring::Unknown(reason) => {
                bail!(
                    "its points cannot be computed, since {reason}; a settings file can give them as groups"
                )
            }
            Scoring::PassOrFail => {
                self.notes.push(format!("its tests carry no points, so they share {FULL_MARKS}"));
                let names = Vec::from_iter(self.cases.iter().map(|case| &*case.name));
                self.scoring = Scoring::Points(Points::shared_by(&names));
            }
        }
        self.require_named_solutions()
    }
}
