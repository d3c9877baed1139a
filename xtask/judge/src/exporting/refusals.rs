//! Names what a problem has and a format may lack. Nothing is ever dropped in silence.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex_lite::Regex;

use super::Export;
use crate::compile::Source;
use crate::rules::compare::Words;
use crate::rules::protocol::{Scale, TESTLIB};
use crate::settings::Comparison;

/// Fails if the problem has any of these things, which the `format` cannot carry.
pub fn refuse(format: &str, things: &[(bool, &str)]) -> Result<()> {
    let found =
        Vec::from_iter(things.iter().filter(|(is_there, _)| *is_there).map(|(_, name)| *name));
    if !found.is_empty() {
        bail!("{format} cannot carry {}", found.join(", nor "));
    }
    Ok(())
}

impl Export<'_> {
    /// How words are compared on these cases, unless a program decides.
    pub(super) fn words(&self, cases: &[usize]) -> Result<Option<Words>> {
        let Comparison::Words { words, by_case } = &self.problem.comparison else {
            return Ok(None);
        };
        let of = |case: &usize| *by_case.get(&self.problem.cases[*case].name).unwrap_or(words);
        one_for_all(cases.iter().map(of)).map(Some)
    }

    /// The flags that a validator of Kattis gets on these cases.
    pub(super) fn validator_flags(&self, cases: &[usize]) -> Result<&[String]> {
        one_for_all(
            cases.iter().map(|&case| self.task.calling.flags.of(&self.problem.cases[case].name)),
        )
    }

    /// Whether the checker or the interactor has any way to give a part of a test's points.
    pub(super) fn gives_partial_scores(&self) -> bool {
        static OF_TESTLIB: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"\b(quitpi?|_pc)\s*\(|["']points |["']partially correct"#)
                .expect("a valid pattern")
        });
        let protocol = self.task.protocol;
        let programs = self.task.checker.iter().chain(&self.task.interactor);
        let mut files =
            programs.flat_map(|program| &program.files).filter(|file| !file.ends_with("testlib.h"));
        if protocol.has_feedback_folder() {
            let writes_a_score =
                |text: String| text.contains("score.txt") || text.contains("score_multiplier.txt");
            self.task.calling.scale != Scale::Ignored
                && files.any(|file| writes_a_score(Source::new(file).text()))
        } else if protocol.name == TESTLIB.name {
            files.any(|file| {
                crate::files::text::read_string(file).is_ok_and(|text| OF_TESTLIB.is_match(&text))
            })
        } else {
            true
        }
    }

    /// What holds for every format that a real judge reads.
    pub(super) fn refuse_what_no_judge_takes(&self, format: &str) -> Result<()> {
        let build = &self.problem.build;
        refuse(
            format,
            &[
                (build.grader.is_some(), "a grader"),
                (!build.flags.is_empty(), "`flags` other than folders of headers"),
                (build.languages.is_some(), "a list of the allowed languages"),
            ],
        )
    }
}

fn one_for_all<Value: Default + PartialEq>(
    mut values: impl Iterator<Item = Value>,
) -> Result<Value> {
    let first = values.next().unwrap_or_default();
    if values.any(|value| value != first) {
        bail!("no export can carry tests that are each compared in their own way");
    }
    Ok(first)
}
