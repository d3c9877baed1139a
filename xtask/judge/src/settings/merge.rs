//! Lays stronger settings over weaker ones.

use anyhow::{Result, ensure};

use super::{Comparison, CompilerFlags, Layer, Settings};

/// What was taken from weaker settings, in words.
#[derive(Default)]
struct Taken(Vec<String>);

impl Taken {
    fn fill<T: Clone>(&mut self, what: &str, own: &mut Option<T>, weaker: &Option<T>) {
        if own.is_none() && weaker.is_some() {
            own.clone_from(weaker);
            self.0.push(what.into());
        }
    }
}

impl Settings {
    /// Fills the gaps from a weaker `layer`, and returns what was taken, in words.
    pub fn fill_from(&mut self, layer: &Layer) -> Result<Vec<String>> {
        // Taken apart, so that a new field does not compile until it has a line here.
        let Self {
            time,
            memory,
            output_limit,
            io,
            stem,
            comparison,
            adjustments,
            compiler_flags,
            slow_language_factor,
            grader,
            groups,
            model,
            recipes,
            validator,
            expected,
            also_called,
        } = &layer.settings;
        let mut taken = Taken::default();
        taken.fill("time", &mut self.time, time);
        taken.fill("memory", &mut self.memory, memory);
        taken.fill("output limit", &mut self.output_limit, output_limit);
        taken.fill("input and output", &mut self.io, io);
        taken.fill("file names", &mut self.stem, stem);
        taken.fill("flags", &mut self.compiler_flags, compiler_flags);
        taken.fill(
            "the time of Python and Java",
            &mut self.slow_language_factor,
            slow_language_factor,
        );
        taken.fill("the grader", &mut self.grader, grader);
        if layer.has_points && self.groups.is_none() {
            taken.0.push("points".into());
        }
        taken.fill("points", &mut self.groups, groups);
        self.model = self.model.take().or(model.clone());
        self.recipes.extend_from_slice(recipes);
        self.validator = self.validator.take().or(validator.clone());
        self.expected.extend_from_slice(expected);
        self.also_called.extend_from_slice(also_called);

        let is_program = comparison.as_ref().is_some_and(Comparison::has_program);
        if self.comparison.is_some() || is_program && self.adjustments.replace_a_checker() {
            let is_interactive = |comparison: &Option<Comparison>| {
                comparison.as_ref().and_then(Comparison::interactor).is_some()
            };
            ensure!(
                !is_interactive(comparison) || is_interactive(&self.comparison),
                "the problem is interactive, and another way of comparing would replace its \
                 interactor; name that too, with --interactor"
            );
            return Ok(taken.0);
        }
        let before = self.adjustments.keys_of_words();
        self.adjustments = self.adjustments.over(*adjustments);
        self.comparison.clone_from(comparison);
        taken.0.extend(comparison.iter().flat_map(Comparison::parts));
        if self.adjustments.keys_of_words() != before && !is_program {
            taken.0.push("comparison".into());
        }
        Ok(taken.0)
    }

    /// Puts a folder's flags before these, since those add up. Returns true if both have any.
    pub fn add_flags_of(&mut self, defaults: &Self) -> bool {
        let (Some(own), Some(first)) = (&self.compiler_flags, &defaults.compiler_flags) else {
            return false;
        };
        self.compiler_flags = Some(CompilerFlags {
            words: [&first.words[..], &own.words].concat(),
            // The first folder that holds a header wins.
            include: [&own.include[..], &first.include].concat(),
            written: [&first.written[..], &own.written].concat(),
        });
        true
    }
}
