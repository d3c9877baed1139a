//! Reads the keys that people write. Each has one line here, with an example of its value.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use fs_err as fs;
use serde::{Deserialize, Serialize};

use super::recipes::{self, own_program};
use super::values::{file_name, points, size_limit, stem, time_limit, tolerance, words};
use super::{
    Adjustments, Calling, Comparison, CompilerFlags, Files, Groups, Invocation, Io, Keys, Model,
    Settings,
};
use crate::compile::language::Language;
use crate::compile::{Grader, Source, Supplied};
use crate::rules::compare::Spacing;
use crate::rules::expectation::Expectation;
use crate::rules::protocol;

/// The keys that `judge.toml` may hold.
const OF_A_FOLDER: [&str; 8] = [
    "time-limit-ms",
    "memory-limit-mb",
    "output-limit-mb",
    "slow-language-factor",
    "flags",
    "tolerance",
    "ignore-case",
    "spacing",
];

#[derive(Deserialize)]
#[serde(untagged)]
enum ModelKey {
    File(PathBuf),
    Wanted(bool),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ExpectKey {
    Points(f64),
    Verdict(String),
}

impl Settings {
    /// The keys are for the `problem` of this name, and their paths start from `folder`.
    pub fn read(mut keys: Keys, problem: &str, folder: &Path) -> Result<Self> {
        let mut settings = Self {
            also_called: keys
                .take_checked("also-called", r#"["A", "suma"]"#, other_names)?
                .unwrap_or_default(),
            time: keys.take_checked("time-limit-ms", "1000", time_limit)?,
            memory: keys.take_checked("memory-limit-mb", "256", size_limit)?,
            output_limit: keys.take_checked("output-limit-mb", "64", size_limit)?,
            slow_language_factor: keys.take_checked("slow-language-factor", "2", time_factor)?,
            compiler_flags: keys.take_checked("flags", r#""-DLOCAL -O3""#, |text: String| {
                compiler_flags(&text, folder)
            })?,
            grader: keys.take_checked(
                "grader",
                r#"["grader.cpp", "sum.h"]"#,
                |paths: Vec<PathBuf>| grader(problem, folder, &paths),
            )?,
            model: keys.take_checked("model", r#""sol.cpp""#, |key| model(key, folder))?,
            validator: validator(&mut keys, folder)?,
            groups: Groups::read(&mut keys, folder)?,
            ..Self::default()
        };
        settings.read_files(&mut keys)?;
        settings.read_comparison(&mut keys, folder)?;
        settings.recipes = recipes::read(&mut keys, folder)?;
        keys.take_entries(
            "expect",
            r#""slow.cpp" = 40, or "overflow.cpp" = "WA""#,
            |file, key| {
                settings.expected.push((own_program(&folder.join(file)), expectation(key)?));
                Ok(())
            },
        )?;
        keys.finish()?;
        Ok(settings)
    }

    /// Those of a crate's manifest. Its files are named after it, unless it names others.
    pub fn of_manifest(table: impl Serialize, problem: &str, folder: &Path) -> Result<Self> {
        let mut settings =
            Self::read(Keys::of_manifest(toml::Table::try_from(table)?), problem, folder)?;
        if settings.stem.is_none() {
            settings.stem = Some(stem(problem)?);
        }
        Ok(settings)
    }

    /// Fails unless `name` can be the `NAME` of `NAME.in`.
    pub fn checked_stem(name: &str) -> Result<String> {
        stem(name)
    }

    /// What `judge.toml` gives.
    pub fn read_defaults(keys: Keys, folder: &Path) -> Result<Self> {
        if let Some(key) = keys.left().keys().find(|key| !OF_A_FOLDER.contains(&key.as_str())) {
            bail!(
                "{}: a folder's defaults may hold only {}; any other key goes in a problem's own NAME.judge.toml",
                keys.place_of(key),
                OF_A_FOLDER.join(", ")
            );
        }
        Self::read(keys, "", folder)
    }

    fn read_files(&mut self, keys: &mut Keys) -> Result<()> {
        let name = |name: String| file_name(&name);
        let named = Files {
            input: keys.take_checked("input-file", r#""input.txt""#, name)?,
            output: keys.take_checked("output-file", r#""output.txt""#, name)?,
        };
        self.stem = keys.take_checked("files", r#""sum""#, |name: String| stem(&name))?;
        let uses_files = keys.take("uses-files", "true")?;
        self.io =
            io(named, self.stem.is_some(), uses_files).with_context(|| keys.place_of("files"))?;
        Ok(())
    }

    fn read_comparison(&mut self, keys: &mut Keys, folder: &Path) -> Result<()> {
        let mut adjustments = Adjustments {
            tolerance: keys.take_checked("tolerance", "1e-6", tolerance)?,
            ignores_case: keys.take("ignore-case", "true")?,
            spacing: keys
                .take_checked("spacing", r#""lines""#, |name: String| Spacing::named(&name))?,
            protocol: None,
        };
        let program = |file: PathBuf| Ok(Supplied::from(Source::new(folder.join(file))));
        self.comparison = Comparison::by_programs(
            keys.take_checked("checker", r#""checker.cpp""#, program)?,
            keys.take_checked("interactor", r#""interactor.cpp""#, program)?,
            Calling::default(),
        );
        if self.comparison.is_some()
            && (adjustments.replace_a_checker() || adjustments.spacing.is_some())
        {
            let key = adjustments.keys_of_words()[0];
            bail!(
                "{}: give `{key}`, or else a checker or interactor, not both",
                keys.place_of(key)
            );
        }
        adjustments.protocol =
            keys.take_checked("protocol", r#""testlib""#, |name: String| protocol::named(&name))?;
        self.adjustments = adjustments;
        Ok(())
    }
}

fn io(named: Files, has_stem: bool, uses_files: Option<bool>) -> Result<Option<Io>> {
    let has_names = named != Files::default();
    ensure!(!has_stem || !has_names, "give `files`, or else `input-file` and `output-file`");
    ensure!(
        uses_files != Some(false) || !has_stem && !has_names,
        "`files` needs `uses-files = true`"
    );
    ensure!(!has_names || named.input != named.output, "the two files need different names");
    Ok(if has_names || uses_files == Some(false) {
        Some(Io::Named(named))
    } else if has_stem || uses_files == Some(true) {
        Some(Io::ByStem)
    } else {
        None
    })
}

fn compiler_flags(text: &str, folder: &Path) -> Result<CompilerFlags> {
    let written = text.split_whitespace().map(String::from).collect();
    let mut flags = CompilerFlags { written, ..CompilerFlags::default() };
    let all = words(text)?;
    let mut words = all.iter().map(String::as_str);
    ensure!(
        words.clone().next().is_none_or(|word| word.starts_with('-')),
        "a flag starts with `-`"
    );
    while let Some(word) = words.next() {
        ensure!(!word.ends_with([',', ';']), "flags are parted by spaces alone");
        let attached =
            ["-I", "-isystem", "-iquote"].iter().find_map(|flag| word.strip_prefix(flag));
        let Some(attached) = attached else {
            flags.words.push(word.into());
            continue;
        };
        let name = if attached.is_empty() {
            words.next().with_context(|| format!("`{word}` needs a folder"))?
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

fn model(key: ModelKey, folder: &Path) -> Result<Model> {
    match key {
        ModelKey::Wanted(false) => Ok(Model::None),
        ModelKey::Wanted(true) => bail!("it must be a file's path in quotes, or false"),
        ModelKey::File(path) => Ok(Model::File(own_program(&folder.join(path)))),
    }
}

pub(super) fn validator(keys: &mut Keys, folder: &Path) -> Result<Option<Arc<Invocation>>> {
    keys.take_checked("validator", r#""valid.py 100""#, |command: String| {
        Invocation::parse(&command, folder).map(Arc::new)
    })
}

fn expectation(key: ExpectKey) -> Result<Expectation> {
    match key {
        ExpectKey::Points(wanted) => Ok(Expectation::points(points(wanted)?)),
        ExpectKey::Verdict(code) => Expectation::of_code(&code)
            .context("it must be points without quotes, or one of AC, WA, TLE, MLE, OLE and RE"),
    }
}

fn other_names(names: Vec<String>) -> Result<Vec<String>> {
    for name in &names {
        let is_one_name =
            name.contains(char::is_alphanumeric) && !name.contains([',', ';', '/', '*']);
        ensure!(
            is_one_name && Language::of(name).is_none(),
            "`{name}` is not one name, without an extension"
        );
    }
    Ok(names.iter().map(|name| name.trim().into()).collect())
}
