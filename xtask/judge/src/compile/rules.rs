//! What a problem demands of the way in which its solutions are built.

use std::path::PathBuf;
use std::time::Duration;

use super::Grader;
use super::language::Language;
use crate::rules::home::HomeRules;

#[derive(Clone, Debug, Default)]
pub struct BuildRules {
    pub home: &'static HomeRules,
    /// How many times the time limit Python and Java get, if not as on the home judge.
    pub slow_language_factor: Option<f64>,
    /// The CPU time that a compiler gets, if not the usual.
    pub compile_time: Option<Duration>,
    /// For C and C++, after the judge's own.
    pub flags: Vec<String>,
    /// More folders with headers.
    pub include: Vec<PathBuf>,
    pub grader: Option<Grader>,
    /// The names of the only languages that are allowed.
    pub languages: Option<Vec<&'static str>>,
    pub most_source_bytes: Option<u64>,
    /// The bytes of stack on Windows, where the program itself must ask for them.
    pub stack: Option<u64>,
}

impl BuildRules {
    /// Why the problem's judge would not take a source of this language and size, if it would not.
    pub(super) fn objection(&self, language: &Language, bytes: u64) -> Option<String> {
        if self.languages.as_ref().is_some_and(|allowed| !allowed.contains(&language.name)) {
            return Some(format!("the problem does not allow {}", language.name));
        }
        if let Some(most) = self.most_source_bytes.filter(|&most| bytes > most) {
            return Some(format!("it has {bytes} bytes, and the problem allows {most}"));
        }
        self.grader.as_ref()?.files_for(language).err()
    }

    pub(super) fn time_factor(&self, language: &Language) -> f64 {
        let factor = self.slow_language_factor.unwrap_or(self.home.slow_language_factor);
        if language.is_slow { factor } else { 1.0 }
    }
}
