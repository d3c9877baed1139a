//! Settings as people write them, and the checks that each value must pass.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fs_err as fs;
use serde::Deserialize;

use super::groups::GroupTable;
use super::{Adjustments, Calling, Comparison, CompilerFlags, Files, Groups, Io, Model, Settings};
use crate::compile::language::Language;
use crate::compile::{Grader, Source, Supplied};
use crate::process::MB;
use crate::rules::compare::{Words, tolerance};
use crate::rules::protocol;

/// A manifest's table, a `NAME.judge.toml`, or the flags.
#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Table {
    pub time_limit_ms: Option<f64>,
    pub memory_limit_mb: Option<f64>,
    pub output_limit_mb: Option<f64>,
    pub uses_files: Option<bool>,
    pub files: Option<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub protocol: Option<String>,
    pub flags: Option<String>,
    pub slow_language_factor: Option<f64>,
    pub grader: Option<Vec<PathBuf>>,
    pub model: Option<ModelKey>,
    pub also_called: Option<Vec<String>>,
    pub group: Option<Vec<GroupTable>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`model` must be a file's path in quotes, or false")]
pub enum ModelKey {
    File(PathBuf),
    Wanted(bool),
}

impl Table {
    /// The table is for the `problem` of this name, and its paths start from `folder`. `place_of`
    /// says where a key stands, for an error.
    pub fn settings(
        &self,
        problem: &str,
        folder: &Path,
        place_of: impl Fn(&str) -> String,
    ) -> Result<Settings> {
        fn read<T, U>(
            value: Option<T>,
            check: impl Fn(T) -> Result<U>,
            place: String,
        ) -> Result<Option<U>> {
            value.map(check).transpose().context(place)
        }
        let files = Files {
            input: read(self.input_file.as_deref(), file_name, place_of("input-file"))?,
            output: read(self.output_file.as_deref(), file_name, place_of("output-file"))?,
        };
        let error = read(self.tolerance, tolerance, place_of("tolerance"))?;
        let ignores_case = self.ignore_case == Some(true);
        let words = Words { absolute: error, relative: error, ignores_case, ..Words::default() };
        let by_words = (words != Words::default()).then(|| Comparison::by_words(words));
        let protocol = read(self.protocol.as_deref(), protocol::named, place_of("protocol"))?;
        let program = |file: &PathBuf| Supplied::from(Source::new(folder.join(file)));
        let by_programs = Comparison::by_programs(
            self.checker.as_ref().map(program),
            self.interactor.as_ref().map(program),
            Calling::default(),
        );
        ensure!(
            by_words.is_none() || by_programs.is_none(),
            "{}: give `tolerance` and `ignore-case`, or else a checker or interactor, not both",
            place_of(if ignores_case { "ignore-case" } else { "tolerance" })
        );
        Ok(Settings {
            time: read(self.time_limit_ms, time_limit, place_of("time-limit-ms"))?,
            memory: read(self.memory_limit_mb, size_limit, place_of("memory-limit-mb"))?,
            output_limit: read(self.output_limit_mb, size_limit, place_of("output-limit-mb"))?,
            io: self.io(files).with_context(|| place_of("files"))?,
            stem: read(self.files.as_deref(), stem, place_of("files"))?,
            comparison: by_words.or(by_programs),
            adjustments: Adjustments {
                protocol,
                is_case_sensitive: self.ignore_case == Some(false),
            },
            compiler_flags: read(
                self.flags.as_deref(),
                |flags| compiler_flags(flags, folder),
                place_of("flags"),
            )?,
            slow_language_factor: read(
                self.slow_language_factor,
                time_factor,
                place_of("slow-language-factor"),
            )?,
            grader: read(
                self.grader.as_deref(),
                |paths| grader(problem, folder, paths),
                place_of("grader"),
            )?,
            model: read(self.model.as_ref(), |key| model(key, folder), place_of("model"))?,
            also_called: read(self.also_called.as_deref(), other_names, place_of("also-called"))?
                .unwrap_or_default(),
            groups: read(
                self.group.clone(),
                |tables| groups(tables, place_of("group")),
                place_of("group"),
            )?,
            origins: Vec::new(),
        })
    }

    fn io(&self, named: Files) -> Result<Option<Io>> {
        let has_stem = self.files.is_some();
        let has_names = named != Files::default();
        ensure!(!has_stem || !has_names, "give `files`, or else `input-file` and `output-file`");
        ensure!(
            self.uses_files != Some(false) || !has_stem && !has_names,
            "`files` needs `uses-files = true`"
        );
        ensure!(!has_names || named.input != named.output, "the two files need different names");
        Ok(if has_names || self.uses_files == Some(false) {
            Some(Io::Named(named))
        } else if has_stem || self.uses_files == Some(true) {
            Some(Io::ByStem)
        } else {
            None
        })
    }
}

fn compiler_flags(text: &str, folder: &Path) -> Result<CompilerFlags> {
    // No shell reads these, so a quote would become part of a flag.
    ensure!(!text.contains(['"', '\'']), "flags are parted by spaces, and take no quotes");
    let mut flags = CompilerFlags::default();
    let mut words = text.split_whitespace();
    ensure!(
        words.clone().next().is_none_or(|word| word.starts_with('-')),
        "a flag starts with `-`"
    );
    while let Some(word) = words.next() {
        ensure!(!word.ends_with([',', ';']), "flags are parted by spaces alone");
        let Some(attached) = word.strip_prefix("-I") else {
            flags.words.push(word.into());
            continue;
        };
        let name = if attached.is_empty() {
            words.next().context("`-I` needs a folder")?
        } else {
            attached
        };
        flags.include.push(fs::canonicalize(folder.join(name))?);
    }
    Ok(flags)
}

fn time_factor(factor: f64) -> Result<f64> {
    ensure!((1.0..=100.0).contains(&factor), "it must be from 1 to 100");
    Ok(factor)
}

fn grader(problem: &str, folder: &Path, paths: &[PathBuf]) -> Result<Grader> {
    let paths = Vec::from_iter(paths.iter().map(|path| folder.join(path)));
    if let Some(missing) = paths.iter().find(|path| !path.is_file()) {
        bail!("there is no file {}", missing.display());
    }
    let grader = Grader::importing(problem, &paths);
    ensure!(!grader.by_language.is_empty(), "it names no source in a supported language");
    Ok(grader)
}

fn model(key: &ModelKey, folder: &Path) -> Result<Model> {
    match key {
        ModelKey::Wanted(false) => Ok(Model::None),
        ModelKey::Wanted(true) => bail!("it must be a file's path in quotes, or false"),
        ModelKey::File(path) => {
            let file = folder.join(path);
            ensure!(file.is_file(), "there is no file {}", file.display());
            Ok(Model::File(Source::new(file).into()))
        }
    }
}

fn other_names(names: &[String]) -> Result<Vec<String>> {
    for name in names {
        let is_one_name =
            name.contains(char::is_alphanumeric) && !name.contains([',', ';', '/', '*']);
        ensure!(
            is_one_name && Language::of(name).is_none(),
            "`{name}` is not one name, without an extension"
        );
    }
    Ok(names.iter().map(|name| name.trim().into()).collect())
}

fn groups(tables: Vec<GroupTable>, place: String) -> Result<Groups> {
    ensure!(!tables.is_empty(), "there is no group");
    Ok(Groups { place, tables })
}

pub fn time_limit(ms: f64) -> Result<Duration> {
    ensure!((1.0..=600_000.0).contains(&ms), "a time limit must be from 1 ms to 10 minutes");
    Ok(Duration::from_millis(ms.round() as u64))
}

pub fn time_limit_in_seconds(seconds: f64) -> Result<Duration> {
    time_limit(seconds * 1000.0)
}

/// A limit on memory or output, in bytes.
pub fn size_limit(mb: f64) -> Result<u64> {
    ensure!((0.1..=16_384.0).contains(&mb), "a size limit must be from 0.1 MB to 16384 MB");
    Ok((mb * MB as f64) as u64)
}

pub fn stem(name: &str) -> Result<String> {
    ensure!(
        is_plain_name(name) && !name.ends_with(".in"),
        "`{name}` cannot be the NAME of NAME.in; use letters, digits, `-` and `_`"
    );
    Ok(name.to_string())
}

pub fn file_name(name: &str) -> Result<String> {
    ensure!(
        is_plain_name(name) && !name.starts_with('.'),
        "`{name}` cannot be the name of a solution's file; use letters, digits, `.`, `-` and `_`"
    );
    Ok(name.to_string())
}

fn is_plain_name(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && name.trim() == name
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_. ".contains(letter))
}
