//! What a class's marks show when they are seen together.

use std::collections::{BTreeMap, BTreeSet};

use super::{MarkedProblem, Marks};

use crate::rules::points::round;

impl Marks {
    /// What may make the ranking false.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.class_warnings.clone();
        for (index, problem) in self.problems.iter().enumerate() {
            warnings.extend(self.all_zero_warning(index));

            for pupil in &self.pupils {
                let mark = &pupil.marks[index];
                if round(mark.worth()) > round(problem.most.max(mark.earned)) {
                    warnings.push(format!(
                        "{}'s mark for {} is adjusted to {}, and full marks are {}",
                        pupil.name,
                        problem.name,
                        round(mark.worth()),
                        round(problem.most)
                    ));
                }
            }
        }
        warnings
    }

    fn all_zero_warning(&self, index: usize) -> Option<String> {
        let MarkedProblem { name, free, convention, .. } = &self.problems[index];
        let compiled =
            Vec::from_iter(self.column(index).filter(|mark| mark.why_not_run().is_none()));
        if compiled.is_empty() || compiled.iter().any(|mark| mark.earned > *free) {
            return None;
        }
        let points =
            if *free > 0.0 { format!("only the {} free points", round(*free)) } else { "0".into() };
        let mut warning =
            format!("everyone who compiled gets {points} on {name}, so its settings may be wrong");
        if let Some(input) = compiled.iter().find_map(|mark| mark.wanted_input.as_deref()) {
            let keys = match input.strip_suffix(".in") {
                Some(stem) => format!("`files = \"{stem}\"`"),
                None => format!("`input-file = \"{input}\"` and `output-file`"),
            };
            warning += &format!("; a source names {input}, so try {keys} in {name}.judge.toml");
        } else if let Some(convention) = convention {
            warning += &format!("; {convention}");
        }
        Some(warning)
    }

    /// Each set of pupils whose sources for a problem are the same but for white space.
    pub fn same_sources(&self, problem: usize) -> Vec<Vec<&str>> {
        let mut by_likeness = BTreeMap::<&str, Vec<&str>>::new();
        for pupil in &self.pupils {
            for likeness in BTreeSet::from_iter(&pupil.marks[problem].likenesses) {
                by_likeness.entry(likeness).or_default().push(&pupil.name);
            }
        }
        let mut sets = Vec::from_iter(by_likeness.into_values().filter(|names| names.len() > 1));
        sets.sort();
        sets.dedup();
        sets
    }
}
