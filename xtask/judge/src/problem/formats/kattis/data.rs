//! The tree of tests under `data`, with the YAML files in it.

use anyhow::Result;
use serde::{Deserialize, Deserializer, de};
use serde_yaml_ng::Value;

use crate::files::counted;
use crate::problem::formats::cannot_run;
use crate::problem::formats::file::PackageFile;
use crate::problem::listing::Listing;
use crate::problem::{Case, CaseKind, Suite};

pub const SAMPLE: &str = "data/sample/";
pub const SECRET: &str = "data/secret/";

/// The keys that are read or refused, and then those with no bearing on a mark.
const KEYS: &str = "on_reject grading grader_flags accept_score reject_score range output_validator_flags \
    max_score score_aggregation require_pass static_validation_score scoring output_validator_args args \
    input_validator_flags input_validator_args static_validator_args input_visualizer_args \
    output_visualizer_args full_feedback hint description";

/// Removes what only looks like a test, and gives a note on it. Kattis runs nothing outside its
/// two folders, and its newer formats pass over a name with odd characters.
pub fn leave_out_strays(package: &mut Listing, is_legacy: bool) -> Option<String> {
    let is_odd = |letter: char| !letter.is_ascii_alphanumeric() && !"_.-/".contains(letter);
    let mut strays = Vec::new();
    let mut tests = Vec::new();
    for name in package.names_from("data/") {
        let is_in_place = name.starts_with(SAMPLE) || name.starts_with(SECRET);
        if is_in_place && (is_legacy || !name.contains(is_odd)) {
            continue;
        }
        let is_of_validators =
            ["data/invalid", "data/valid", "data/bad"].iter().any(|start| name.starts_with(start));
        if name.ends_with(".in") && !is_of_validators {
            tests.push(package.show(name));
        }
        strays.extend(is_in_place.then(|| name.to_string()));
    }
    package.remove(&strays);
    (!tests.is_empty()).then(|| {
        format!("as on Kattis, its folder or its name leaves out {}", counted(&tests, "test"))
    })
}

/// A list of words, or one string of them.
#[derive(Clone, Default)]
pub struct WordList(pub Vec<String>);

impl WordList {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }

    /// The first word that is not among the `known` ones.
    pub fn first_unknown(&self, known: &[&str]) -> Option<&str> {
        self.0.iter().map(String::as_str).find(|word| !known.contains(word))
    }
}

impl<'de> Deserialize<'de> for WordList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = |value: Value| match value {
            Value::String(word) => Ok(word),
            Value::Number(number) => Ok(number.to_string()),
            Value::Bool(truth) => Ok(truth.to_string()),
            _ => Err(de::Error::custom("expected a string, or a list of strings")),
        };
        Ok(Self(match Value::deserialize(deserializer)? {
            Value::Null => Vec::new(),
            Value::Sequence(values) => values.into_iter().map(word).collect::<Result<_, _>>()?,
            value => word(value)?.split_whitespace().map(String::from).collect(),
        }))
    }
}

/// The keys of `testdata.yaml`, then those of `test_group.yaml` and of a test's own file.
#[derive(Clone, Default, Deserialize)]
pub struct GroupKeys {
    /// Only `problem.yaml` has this.
    pub objective: Option<WordList>,
    pub on_reject: Option<OnReject>,
    pub grading: Option<Grading>,
    pub grader_flags: Option<WordList>,
    pub accept_score: Option<WordList>,
    pub reject_score: Option<WordList>,
    pub range: Option<WordList>,
    output_validator_flags: Option<WordList>,

    pub max_score: Option<WordList>,
    pub score_aggregation: Option<Aggregation>,
    pub require_pass: Option<WordList>,
    pub static_validation_score: Option<Value>,
    /// Only drafts of the format have this.
    pub scoring: Option<Value>,
    output_validator_args: Option<WordList>,
    args: Option<WordList>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum OnReject {
    #[serde(alias = "first_error")]
    Break,
    #[serde(alias = "grade")]
    Continue,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Grading {
    Default,
    Custom,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    PassFail,
    Sum,
    Min,
}

pub struct Folder {
    /// Its path in the package, ending in `/`.
    pub name: String,
    /// Its YAML file, if it has one.
    pub file: Option<PackageFile>,
    pub keys: GroupKeys,
    /// In the order in which they are run.
    pub children: Vec<Child>,
}

pub enum Child {
    Test(Test),
    Folder(Box<Folder>),
}

pub struct Test {
    /// An index into the suite's cases.
    pub case: usize,
    pub flags: Flags,
}

/// The validator's flags from the nearest file that has any, and their place in it.
#[derive(Clone, Default)]
pub struct Flags {
    pub words: Vec<String>,
    pub place: String,
}

impl Folder {
    /// Reads `data`, and adds its tests to the suite.
    pub fn read_all(package: &Listing, suite: &mut Suite) -> Result<Self> {
        Self::read(package, "data/", &Flags::default(), suite)
    }

    fn read(package: &Listing, name: &str, flags: &Flags, suite: &mut Suite) -> Result<Self> {
        let legacy_file = package.optional_file(&format!("{name}testdata.yaml"))?;
        let file = legacy_file.or(package.optional_file(&format!("{name}test_group.yaml"))?);
        let (keys, flags) = read_keys(file.as_ref(), flags, &mut suite.notes)?;

        let mut names = package.children(name);
        names.sort_by_key(|child| child.strip_suffix(".in").unwrap_or(child.trim_end_matches('/')));
        names.retain(|child| child.starts_with(SAMPLE) || child.starts_with(SECRET));
        let mut children = Vec::new();
        for child in names {
            if child.ends_with(".files/") {
                return Err(cannot_run(&package.show(child), "more files than one input"));
            } else if child.ends_with('/') {
                children.push(Child::Folder(Self::read(package, child, &flags, suite)?.into()));
            } else if let Some(stem) = child.strip_suffix(".in") {
                let own_file = package.optional_file(&format!("{stem}.yaml"))?;
                let (_, flags) = read_keys(own_file.as_ref(), &flags, &mut suite.notes)?;
                children.push(Child::Test(Test { case: suite.cases.len(), flags }));
                let case = package.case(child, Some(&format!("{stem}.ans")), CaseKind::Legal);
                suite.cases.push(Case { is_marked_as_sample: child.starts_with(SAMPLE), ..case });
            } else if child.strip_suffix(".ans").is_some_and(|stem| {
                !package.has(&format!("{stem}.in")) && !package.has(&format!("{stem}.interaction"))
            }) {
                suite.cases.push(package.orphan(child));
            }
        }
        Ok(Self { name: name.into(), file, keys, children })
    }

    /// Its tests at any depth.
    pub fn tests(&self) -> Vec<&Test> {
        let mut tests = Vec::new();
        for child in &self.children {
            match child {
                Child::Test(test) => tests.push(test),
                Child::Folder(folder) => tests.extend(folder.tests()),
            }
        }
        tests
    }

    pub fn cases(&self) -> Vec<usize> {
        self.tests().iter().map(|test| test.case).collect()
    }

    /// Itself, and the folders in it at any depth.
    pub fn folders(&self) -> Vec<&Self> {
        let mut folders = vec![self];
        for child in &self.children {
            if let Child::Folder(folder) = child {
                folders.extend(folder.folders());
            }
        }
        folders
    }

    /// Where `key` is set, for a message.
    pub fn place_of(&self, key: &str) -> String {
        self.file.as_ref().map_or(self.name.clone(), |file| file.place_of(key))
    }
}

/// A file's keys, and the flags that hold below it.
fn read_keys(
    file: Option<&PackageFile>,
    inherited: &Flags,
    notes: &mut Vec<String>,
) -> Result<(GroupKeys, Flags)> {
    let Some(file) = file else { return Ok((GroupKeys::default(), inherited.clone())) };
    let keys: GroupKeys = file.yaml()?;
    notes.extend(file.unknown_yaml_keys(&[], KEYS)?);
    if keys.args.as_ref().is_some_and(|args| !args.0.is_empty()) {
        return Err(cannot_run(&file.place_of("args"), "arguments for the solution"));
    }
    let mut flags = inherited.clone();
    for (key, words) in [
        ("output_validator_flags", &keys.output_validator_flags),
        ("output_validator_args", &keys.output_validator_args),
    ] {
        if let Some(words) = words {
            flags = Flags { words: words.0.clone(), place: file.place_of(key) };
        }
    }
    Ok((keys, flags))
}
