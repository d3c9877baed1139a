//! The fingerprints of all that a mark depends on. A mark is kept only while both are the same.
//!
//! Settings are taken apart field by field, so that a new one does not compile until it has a
//! place here.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;

use anyhow::Result;

use crate::class::HandIn;
use crate::compile::{Grader, Source};
use crate::files::fingerprint::Fingerprint;
use crate::pipeline::Judge;
use crate::settings::{Calling, CaseFlags, Comparison, Model, Settings};
use crate::suite::{Case, Suite};

/// Gathers what all marks for one problem depend on.
struct OfProblem<'a> {
    print: Fingerprint,
    judge: &'a Judge,
    suite: &'a Suite,
    /// The class and the results, which may lie in a folder of headers.
    left_out: &'a [&'a Path],
}

/// `archive` is the folder or zip that the `suite` was read from, if it has one.
pub fn of_problem(
    judge: &Judge,
    archive: Option<&Path>,
    suite: &Suite,
    settings: &Settings,
    left_out: &[&Path],
) -> Result<String> {
    let mut causes = OfProblem { print: Fingerprint::default(), judge, suite, left_out };
    causes.print.add_stamp(&env::current_exe()?);
    match archive {
        Some(archive) => causes.print.add_tree(archive, left_out)?,
        None => causes.add_tests(),
    }
    causes.add_settings(settings)?;
    Ok(causes.print.finish())
}

impl OfProblem<'_> {
    fn add_tests(&mut self) {
        for case in &self.suite.cases {
            let Case { name, input, answer, answered_by, worth, defect, .. } = case;
            self.print.add((name, answered_by, worth, defect.is_some()));
            for file in answer.iter().chain([input]) {
                self.print.add_content(file);
            }
        }
        if let Some(points) = self.suite.points() {
            self.print.add((points.free, points.most));
            for group in &points.groups {
                self.print.add((&group.name, group.worth, &group.cases));
            }
        }
    }

    fn add_settings(&mut self, settings: &Settings) -> Result<()> {
        let Settings {
            time,
            memory,
            output_limit,
            io,
            stem,
            comparison: _,
            adjustments: _,
            compiler_flags,
            slow_language_factor,
            grader,
            groups,
            model,
            also_called: _,
            origins: _,
        } = settings;
        let groups = groups.as_ref().map(|groups| &groups.tables);
        self.print.add((time, memory, output_limit, io, stem, slow_language_factor));
        self.print.add(groups);
        self.add_comparison(&settings.comparison()?)?;
        if let Some(flags) = compiler_flags {
            self.print.add(&flags.words);
            for folder in flags.include.iter().filter(|folder| folder.is_dir()) {
                self.print.add_tree(folder, self.left_out)?;
            }
        }
        if let Some(Grader { by_language, for_others, solution_stem }) = grader {
            self.print.add(solution_stem);
            for (name, file) in by_language.values().chain(for_others).flatten() {
                self.print.add(name);
                self.print.add_content(file);
            }
        }
        self.print.add(model.is_some());
        if let Some(Model::File(source)) = model {
            self.add_program(source)?;
        }
        Ok(())
    }

    fn add_comparison(&mut self, comparison: &Comparison) -> Result<()> {
        let CaseFlags(flags) = match comparison {
            Comparison::Words { words, flags } => {
                self.print.add(words);
                flags
            }
            Comparison::Checker { calling, .. } | Comparison::Interactive { calling, .. } => {
                let Calling { protocol, scale, flags, time } = calling;
                self.print.add((protocol.map(|protocol| protocol.name), scale, time));
                flags
            }
        };
        self.print.add(BTreeMap::from_iter(flags.iter()));
        for program in [comparison.checker(), comparison.interactor()] {
            self.print.add(program.is_some());
            if let Some(Ok(source)) = program.map(|program| program.source()) {
                self.add_program(source)?;
            }
        }
        Ok(())
    }

    fn add_program(&mut self, source: &Source) -> Result<()> {
        let mut source = source.clone();
        source.include.extend(self.suite.header_folders.clone());
        self.judge.add_tools_for(&source, &mut self.print)?;
        // A zip is unpacked in another place each time, so the paths must not decide the order.
        let mut files = Vec::new();
        for file in source.used_files() {
            let mut print = Fingerprint::default();
            print.add(file.file_name());
            print.add_content(&file);
            files.push(print.finish());
        }
        files.sort();
        self.print.add((source.file.file_name(), files));
        Ok(())
    }
}

/// What one pupil's mark depends on, besides the problem.
pub fn of_hand_in(judge: &Judge, hand_in: &HandIn) -> Result<String> {
    let mut print = Fingerprint::default();
    match hand_in {
        HandIn::Absent(words) => print.add(("absent", words)),
        HandIn::Unusable(words) => print.add(("unusable", words)),
        HandIn::Source { source, remark } => {
            print.add((&source.name, remark));
            judge.add_tools_for(source, &mut print)?;
            for (name, file) in source.own_files.as_deref().unwrap_or_default() {
                print.add(name);
                print.add_content(file);
            }
        }
    }
    Ok(print.finish())
}
