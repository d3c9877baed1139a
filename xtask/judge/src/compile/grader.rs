//! A problem's own files that a solution is built with. One mechanism serves every judge: they and
//! the solution go into a fresh folder, and the grader's driver, if it has one, starts the program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;

use super::language::Language;
use super::prepare::compilable_text;
use super::template::Values;
use super::{COMPILER_LIMITS, Compiler, Source, first_error::first_error, java};
use crate::files;
use crate::process::{self, Ending, Launch};

/// The stems of the files that start a program.
const DRIVERS: [&str; 4] = ["grader", "main", "__main__", "stub"];

/// Each file with its name in the solution's folder.
pub type GraderFiles = Vec<(String, PathBuf)>;

#[derive(Clone, Debug, Default)]
pub struct Grader {
    /// By the name of the language.
    pub by_language: BTreeMap<&'static str, GraderFiles>,
    /// For any other language. Without this, a solution in such a language is not judged.
    pub for_others: Option<GraderFiles>,
    /// The stem that the solution's file is given, if the grader imports it by a name.
    pub solution_stem: Option<String>,
}

impl Grader {
    /// One as CMS has it. Each language takes its own sources among the `paths`, and all that are no sources.
    pub fn importing(solution_stem: &str, paths: &[PathBuf]) -> Self {
        let mut grader = Self { solution_stem: Some(solution_stem.into()), ..Self::default() };
        for language in paths.iter().filter_map(Language::of) {
            let own =
                paths.iter().filter(|path| Language::of(path).is_none_or(|own| own == language));
            let named = own.map(|path| {
                (path.file_name().unwrap_or_default().display().to_string(), path.clone())
            });
            grader.by_language.insert(language.name, named.collect());
        }
        grader
    }

    /// The files for a solution in `language`, or why it cannot be judged.
    pub fn files_for(&self, language: &Language) -> Result<&GraderFiles, String> {
        self.by_language.get(language.name).or(self.for_others.as_ref()).ok_or_else(|| {
            let known = Vec::from_iter(self.by_language.keys().copied()).join(", ");
            format!("the problem has no grader for {}, only for {known}", language.name)
        })
    }

    /// Fills `folder`, and gives what to compile there, with the copy of the solution.
    pub(super) fn join(
        &self,
        solution: &Source,
        language: &'static Language,
        grader_files: &GraderFiles,
        folder: &Path,
    ) -> Result<(Source, PathBuf)> {
        let text = compilable_text(&solution.file, language)?;
        let stem = match &self.solution_stem {
            Some(stem) => stem.clone(),
            None if language.has_classes => java::names(&String::from_utf8_lossy(&text)).file,
            None => solution.file.file_stem().unwrap_or_default().display().to_string(),
        };
        let copy = folder.join(format!("{stem}.{}", language.extensions[0]));
        fs::create_dir_all(folder)?;
        fs::write(&copy, text)?;

        let mut sources = Vec::new();
        for (name, original) in grader_files {
            let path = folder.join(name);
            fs::create_dir_all(path.with_file_name(""))?;
            files::copy(original, &path)?;
            if Language::of(name) == Some(language) && path != copy {
                sources.push(path);
            }
        }
        let original = std::path::absolute(&solution.file)?;
        let own_folder = original.with_file_name("");
        // The other compilers are told the solution's folder, but these look only beside a source.
        if language.is_compiled && !language.links_sources {
            for helper in files::list(&own_folder)? {
                let beside = folder.join(helper.strip_prefix(&own_folder)?);
                let is_helper = helper.is_file() && Language::of(&helper) == Some(language);
                if is_helper && helper != original && !beside.exists() {
                    files::copy(&helper, &beside)?;
                }
            }
        }
        let mut joined = Source { file: copy.clone(), ..solution.clone() };
        joined.include.push(own_folder);
        if language.links_sources {
            joined.companions.extend(sources);
        } else if let Some(driver) = self.driver(&sources) {
            joined.file = driver.clone();
        }
        Ok((joined, copy))
    }

    fn driver<'a>(&self, sources: &'a [PathBuf]) -> Option<&'a PathBuf> {
        let is_named_so = |path: &&PathBuf| {
            DRIVERS
                .iter()
                .any(|stem| path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem)))
        };
        match sources {
            [sole] if self.solution_stem.is_some() => Some(sole),
            _ => sources.iter().find(is_named_so),
        }
    }
}

impl Compiler {
    /// What is wrong with the grader of a source in C or C++, if its own files cannot even be
    /// preprocessed beside an empty solution. Then no solution would compile.
    pub(super) fn defect_of_grader(
        &self,
        source: &Source,
        language: &'static Language,
    ) -> Result<Option<String>> {
        const PREPROCESS: &str =
            "-E -D{macros} -I{include} -idirafter {stand-ins} {own-flags} {source} -o {out}";
        let Some(grader) = &source.rules.grader else { return Ok(None) };
        let Ok(grader_files) = grader.files_for(language) else { return Ok(None) };
        if !language.links_sources {
            return Ok(None);
        }
        let folder = self.scratch.folder()?;
        let alone = Source { companions: Vec::new(), ..source.clone() };
        let (joined, copy) = grader.join(&alone, language, grader_files, folder.path())?;
        if !grader_files.iter().any(|(name, _)| folder.path().join(name) == copy) {
            fs::write(&copy, "")?;
        }
        let mut values = Values::default();
        values.set("{macros}", source.rules.home.macros);
        values.set("{include}", &source.rules.include);
        values.set("{stand-ins}", [&self.headers.stand_ins]);
        values.set("{own-flags}", &source.rules.flags);
        values.set("{out}", [folder.path().join("preprocessed")]);
        for file in &joined.companions {
            values.set("{source}", [file]);
            let command = [source.compiler(language), values.fill(PREPROCESS)].concat();
            let tool = Launch::tool(command, COMPILER_LIMITS, folder.path());
            let (ending, said) = process::run_tool(tool, &self.scratch)?;
            if ending != Ending::Exited(0) {
                let said = said.replace(&folder.path().join("").display().to_string(), "");
                return Ok(Some(format!(
                    "the problem's grader cannot be compiled with any solution; are all its files \
                     among the grader's?\n{}",
                    first_error(&said)
                )));
            }
        }
        Ok(None)
    }
}
