//! `problem.yaml`, and the files in which DOMjudge keeps its own settings.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::data::{GroupKeys, WordList};
use crate::compile::language::LANGUAGES;
use crate::compile::{BuildRules, COMPILER_LIMITS};
use crate::files::text;
use crate::problem::TimeRule;
use crate::problem::formats::cannot_run;
use crate::problem::formats::file::PackageFile;
use crate::problem::formats::points_file::amount;
use crate::problem::listing::Listing;
use crate::process::MB;
use crate::settings::{self, Layer, Settings};

pub const DOMJUDGE_SETTINGS: &str = "domjudge-problem.ini";

/// What a compiler or a validator may use unless the package says otherwise.
const USUAL_TOOL_TIME: Duration = Duration::from_secs(60);

const VERSIONS: &[&str] =
    &["legacy", "legacy-icpc", "draft", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"];
const TYPES: &[&str] = &["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"];
const VALIDATIONS: &[&str] = &["default", "custom", "interactive", "score", "multi-pass"];

/// The maps of `problem.yaml`. Each has its keys that are read, and then those with no bearing on a mark.
const KEYS: [(&[&str], &str); 5] = [
    (
        &[],
        "problem_format_version type validation validator_flags limits scoring grading languages constants \
        name uuid version author credits source source_url license rights_owner embargo_until keywords allow_file_writing",
    ),
    (
        &["limits"],
        "time_limit time_multiplier time_multipliers time_resolution memory output code compilation_time \
        compilation_memory validation_time validation_memory validation_output \
        time_safety_margin validation_passes",
    ),
    (&["limits", "time_multipliers"], "ac_to_time_limit  time_limit_to_tle"),
    (&["grading"], GRADING_KEYS),
    (&["scoring"], GRADING_KEYS),
];
const GRADING_KEYS: &str =
    "objective accept_score reject_score range on_reject  show_test_data_groups";
const DOMJUDGE_KEYS: &str = "timelimit special_compare special_run special_compare_args \
    name externalid probid short-name color points allow_submit allow_judge";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProblemYaml {
    problem_format_version: WordList,
    r#type: WordList,
    validation: WordList,
    pub validator_flags: WordList,
    limits: Option<Limits>,
    /// Old packages give the keys of the top `testdata.yaml` here.
    #[serde(alias = "grading")]
    pub scoring: Option<GroupKeys>,
    languages: WordList,
}

/// Times are in seconds and sizes in MB, but `code` is in KB.
#[derive(Clone, Copy, Default, Deserialize)]
struct Limits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
    code: Option<u32>,
    compilation_time: Option<f64>,
    compilation_memory: Option<f64>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
    validation_output: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
}

impl ProblemYaml {
    /// Adds a note for each key that it does not know.
    pub fn read(file: &PackageFile, notes: &mut Vec<String>) -> Result<Self> {
        let problem: Self = file.yaml()?;
        for (path, known) in KEYS {
            notes.extend(file.unknown_yaml_keys(path, known)?);
        }
        // A misspelt word would otherwise count as absent, and change the marks in silence.
        for (key, words, known) in [
            ("problem_format_version", &problem.problem_format_version, VERSIONS),
            ("type", &problem.r#type, TYPES),
            ("validation", &problem.validation, VALIDATIONS),
            ("objective", &problem.objective(), &["max", "min"]),
        ] {
            if let Some(word) = words.first_unknown(known) {
                bail!("{}: `{word}` is none of {}", file.place_of(key), known.join(", "));
            }
        }
        for (kind, what) in [("multi-pass", "several passes"), ("submit-answer", "output only")] {
            if problem.is(kind) {
                return Err(cannot_run(&file.shown, what));
            }
        }
        let limits = problem.limits();
        for (key, asked, most) in [
            ("compilation_memory", limits.compilation_memory, COMPILER_LIMITS.memory / MB),
            ("validation_memory", limits.validation_memory, COMPILER_LIMITS.memory / MB),
            ("validation_output", limits.validation_output, COMPILER_LIMITS.output / MB),
        ] {
            if asked.is_some_and(|asked| asked > most as f64) {
                return Err(cannot_run(
                    &file.place_of(key),
                    &format!("more than {most} MB for that"),
                ));
            }
        }
        Ok(problem)
    }

    pub fn is(&self, kind: &str) -> bool {
        self.r#type.has(kind) || self.validation.has(kind)
    }

    pub fn is_validation_stated(&self) -> bool {
        !self.validation.0.is_empty()
    }

    pub fn is_legacy(&self) -> bool {
        self.problem_format_version.0.iter().all(|version| version.starts_with("legacy"))
    }

    pub fn objective(&self) -> WordList {
        self.scoring.as_ref().and_then(|keys| keys.objective.clone()).unwrap_or_default()
    }

    fn limits(&self) -> Limits {
        self.limits.unwrap_or_default()
    }

    pub fn limit_settings(&self, file: &PackageFile) -> Result<Settings> {
        let limits = self.limits();
        Ok(Settings {
            time: file.check("time_limit", limits.time_limit, settings::time_limit_in_seconds)?,
            memory: file.check("memory", limits.memory, settings::size_limit)?,
            output_limit: file.check("output", limits.output, settings::size_limit)?,
            ..Settings::default()
        })
    }

    pub fn time_rule(&self, file: &PackageFile) -> Result<TimeRule> {
        let limits = self.limits();
        let newer = limits.time_multipliers.and_then(|factors| factors.ac_to_time_limit);
        let factor =
            newer.or(limits.time_multiplier).unwrap_or(if self.is_legacy() { 5.0 } else { 2.0 });
        ensure!(
            (1.0..=1000.0).contains(&factor),
            "{}: a time multiplier must be from 1 to 1000",
            file.shown
        );
        let step =
            file.check("time_resolution", limits.time_resolution, settings::time_limit_in_seconds)?;
        Ok(TimeRule { factor, step: step.unwrap_or(Duration::from_secs(1)) })
    }

    pub fn validation_time(&self, file: &PackageFile) -> Result<Duration> {
        tool_time(file, "validation_time", self.limits().validation_time)
    }

    pub fn build_rules(&self, file: &PackageFile) -> Result<BuildRules> {
        let limits = self.limits();
        let allowed = LANGUAGES.iter().filter(|language| self.languages.has(language.kattis_code));
        let allows_all = self.languages.0.is_empty() || self.languages.has("all");
        Ok(BuildRules {
            compile_time: Some(tool_time(file, "compilation_time", limits.compilation_time)?),
            languages: (!allows_all).then(|| allowed.map(|language| language.name).collect()),
            most_source_bytes: limits.code.map(|kb| u64::from(kb) << 10),
            ..BuildRules::default()
        })
    }
}

fn tool_time(file: &PackageFile, key: &str, seconds: Option<f64>) -> Result<Duration> {
    Ok(file.check(key, seconds, settings::time_limit_in_seconds)?.unwrap_or(USUAL_TOOL_TIME))
}

/// A value ends at its closing quote, or else where a comment starts.
fn ini_value(text: &str) -> &str {
    let value = match text.split_at_checked(1) {
        Some((quote @ ("\"" | "'"), rest)) => rest.split(quote).next(),
        _ => text.split(';').next(),
    };
    value.unwrap_or_default().trim()
}

/// What `.timelimit` and `domjudge-problem.ini` say.
#[derive(Default)]
pub struct Domjudge {
    pub layers: Vec<Layer>,
    /// The place of a key that names a validator or an interactor, and whether it is the latter.
    pub special_program: Option<String>,
    pub is_interactive: bool,
    pub validator_flags: Vec<String>,
}

impl Domjudge {
    pub fn read(package: &Listing, notes: &mut Vec<String>) -> Result<Self> {
        let mut domjudge = Self::default();
        for name in [".timelimit", DOMJUDGE_SETTINGS] {
            let Some(file) = package.optional_file(name)? else { continue };
            for (number, line) in
                text::statements(&file.text).filter(|(_, line)| !line.starts_with(';'))
            {
                let place = format!("{}:{number}", file.shown);
                let bare_key = if name == DOMJUDGE_SETTINGS { line } else { "timelimit" };
                let (key, value) = line.split_once('=').unwrap_or((bare_key, line));
                let value = ini_value(value.trim());
                match key.trim() {
                    "timelimit" => {
                        let time = amount(value)
                            .and_then(settings::time_limit_in_seconds)
                            .context(place)?;
                        domjudge
                            .layers
                            .push(file.gives(Settings { time: Some(time), ..Settings::default() }));
                    }
                    "special_compare_args" => {
                        domjudge.validator_flags.extend(value.split_whitespace().map(Into::into))
                    }
                    // `compare` and `run` are DOMjudge's default programs.
                    key @ ("special_compare" | "special_run")
                        if !matches!(value, "" | "compare" | "run") =>
                    {
                        domjudge.special_program = Some(place);
                        domjudge.is_interactive |= key == "special_run";
                    }
                    key => notes.extend(file.unknown_keys([key], DOMJUDGE_KEYS)),
                }
            }
        }
        Ok(domjudge)
    }
}
