//! What a problem demands of the way in which its solutions are built.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::Grader;
use super::language::Language;
use crate::files::fingerprint::Fingerprint;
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

    /// Adds all of it that a program depends on. The paths that are `left_out` hold no headers.
    pub fn add_to(&self, print: &mut Fingerprint, left_out: &[&Path]) -> Result<()> {
        let Self {
            home,
            slow_language_factor,
            compile_time,
            flags,
            include,
            grader,
            languages,
            most_source_bytes,
            stack,
        } = self;
        print.add((
            home,
            slow_language_factor,
            compile_time,
            flags,
            languages,
            most_source_bytes,
            stack,
        ));
        for folder in include.iter().filter(|folder| folder.is_dir()) {
            print.add_tree(folder, left_out, Fingerprint::add_content)?;
        }
        if let Some(Grader { by_language, for_others, solution_stem }) = grader {
            print.add((by_language.keys(), for_others.is_some(), solution_stem));
            for (name, file) in by_language.values().chain(for_others).flatten() {
                print.add(name);
                print.add_content(file);
            }
        }
        Ok(())
    }

    pub fn slow_language_factor(&self) -> f64 {
        self.slow_language_factor.unwrap_or(self.home.slow_language_factor)
    }

    pub(super) fn time_factor(&self, language: &Language) -> f64 {
        if language.is_slow { self.slow_language_factor() } else { 1.0 }
    }
}
