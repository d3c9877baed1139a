//! How tests are made and validated: the commands, and the keys that give them.

use std::collections::{HashMap, HashSet};
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;

use super::Keys;
use crate::compile::{Source, Supplied, language::Language};

const MOST_TESTS: usize = 10_000;

/// One of the problem's own programs, with its arguments. No shell reads it.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub program: Arc<Supplied>,
    pub arguments: Vec<String>,
    /// As its author wrote it.
    pub shown: String,
    pub place: Place,
    /// Whether a validator gets the input's path before its arguments.
    pub takes_path: bool,
    /// What a validator finds in its environment.
    pub variables: Vec<(&'static str, String)>,
}

/// Where a command runs.
#[derive(Clone, Debug)]
pub enum Place {
    Folder(PathBuf),
    /// In a fresh folder, with copies of these files under these names.
    Fresh(Arc<[(String, PathBuf)]>),
}

/// How one test is made. Its paths start from the folder of the tests.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub input: String,
    pub answer: String,
    pub origin: Origin,
    /// A package's own validators, which run only when its tests are made.
    pub validators: Vec<Invocation>,
}

/// Where an input comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// Somebody has put it there.
    Given,
    Copied(PathBuf),
    Printed(Invocation),
    /// The command writes the file of this name, and may write other tests too.
    Written(Invocation, String),
}

impl Origin {
    pub fn generator(&self) -> Option<&Invocation> {
        match self {
            Self::Printed(generator) | Self::Written(generator, _) => Some(generator),
            Self::Given | Self::Copied(_) => None,
        }
    }
}

impl Invocation {
    /// One of a package's, in a fresh folder. Its first word is `name`.
    pub fn new(name: &str, program: Arc<Supplied>, arguments: Vec<String>) -> Self {
        let shown = format!("{name} {}", arguments.join(" ")).trim_end().into();
        Self {
            program,
            arguments,
            shown,
            place: Place::Fresh([].into()),
            takes_path: false,
            variables: Vec::new(),
        }
    }

    /// One from the settings in `folder`, where it also runs.
    pub(super) fn parse(command: &str, folder: &Path) -> Result<Self> {
        let mut arguments = super::values::words(command)?;
        ensure!(!arguments.is_empty(), "it must be a source and its arguments");
        if let Some(sign) =
            arguments.iter().find(|word| ["|", "<", ">", "&&"].contains(&word.as_str()))
        {
            bail!("no shell reads the command, so `{sign}` has no meaning");
        }
        let first = arguments.remove(0);
        let mut program = own_program(&folder.join(&first));
        let is_source = |word: &String| Language::of(word).is_some();
        if let Some(source) = arguments.iter().position(is_source).filter(|_| !is_source(&first))
            && program.source().is_err()
        {
            let advice = format!(
                "the judge starts a source itself, so write `{}`",
                arguments[source..].join(" ")
            );
            program = Supplied::unusable(first, format!("there is no such file; {advice}"));
        }
        Ok(Self {
            program: program.into(),
            arguments,
            shown: command.trim().into(),
            place: Place::Folder(path::absolute(Path::new(".").join(folder))?),
            takes_path: false,
            variables: Vec::new(),
        })
    }
}

/// It need not be there until it is used: pupils may get the settings without the programs.
pub(super) fn own_program(file: &Path) -> Supplied {
    if file.is_file() {
        Source::new(file).into()
    } else {
        Supplied::unusable(file.display().to_string(), "there is no such file")
    }
}

/// The recipes of `[generate]`.
pub(super) fn read(keys: &mut Keys, folder: &Path) -> Result<Vec<Recipe>> {
    let mut recipes = Vec::new();
    let mut names = HashSet::new();
    let example = r#""small-{1..5}" = "gen.py {} 10""#;
    keys.take_entries("generate", example, |pattern, command: String| {
        let tests = expand(pattern, &command, MOST_TESTS - recipes.len())?;
        // The tests of a pattern mostly share one program.
        let mut programs = HashMap::new();
        for (name, command) in tests {
            super::values::test_name(&name)?;
            ensure!(names.insert(name.to_lowercase()), "another line makes `{name}` too");
            let mut generator = Invocation::parse(&command, folder)?;
            let shared = programs.entry(generator.program.name().to_string());
            generator.program = shared.or_insert(generator.program.clone()).clone();
            recipes.push(Recipe {
                input: format!("{name}.in"),
                answer: format!("{name}.out"),
                origin: Origin::Printed(generator),
                validators: Vec::new(),
            });
        }
        Ok(())
    })?;
    Ok(recipes)
}

/// The name and the command of each test that a line makes, of which there may be `most`.
fn expand(pattern: &str, command: &str, most: usize) -> Result<Vec<(String, String)>> {
    static RANGE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(.*?)\{(\d+)\.\.(\d+)\}(.*)$").expect("a valid pattern"));
    let too_many = format!("there may be at most {MOST_TESTS} tests");
    let Some(found) = RANGE.captures(pattern) else {
        ensure!(!command.contains("{}"), "`{{}}` needs a range such as {{1..5}} in the name");
        ensure!(most > 0, too_many);
        return Ok(vec![(pattern.into(), command.into())]);
    };
    let (_, [before, first, last, after]) = found.extract();
    let width = if first.starts_with('0') { first.len() } else { 0 };
    let first: usize = first.parse().context(too_many.clone())?;
    let last: usize = last.parse().context(too_many.clone())?;
    ensure!(first <= last, "its range runs backwards");
    ensure!(last - first < most, too_many);
    let test = |number: usize| {
        (format!("{before}{number:0width$}{after}"), command.replace("{}", &number.to_string()))
    };
    Ok((first..=last).map(test).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each test as `NAME:ARGUMENTS`, or the error.
    fn tests_of(lines: &str) -> String {
        let mut keys = Keys::of_text("p".into(), &format!("[generate]\n{lines}"));
        let shown = |recipe: &Recipe| {
            format!("{}:{}", recipe.input, recipe.origin.generator().unwrap().arguments.join(","))
        };
        match read(&mut keys, Path::new("")) {
            Ok(recipes) => Vec::from_iter(recipes.iter().map(shown)).join(" "),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn a_range_makes_a_test_for_each_number() {
        assert_eq!(tests_of(r#""a{9..10}b" = "g {} 1{}""#), "a9b.in:9,19 a10b.in:10,110");
        assert_eq!(tests_of(r#""{09..10}" = "g {}""#), "09.in:9 10.in:10");
        assert_eq!(tests_of(r#"zero = "g 'a b' $HOME""#), "zero.in:a b,$HOME");
    }

    #[test]
    fn a_bad_line_is_named() {
        for (lines, error) in [
            (r#""{1..10001}" = "g""#, "p:2: {1..10001}: there may be at most 10000 tests"),
            (r#""{1..99999999999999999999}" = "g""#, "at most 10000"),
            (r#""{2..1}" = "g""#, "runs backwards"),
            (r#""{1..2}{1..2}" = "g""#, "cannot be the name of a test"),
            (r#""../a" = "g""#, "cannot be the name of a test"),
            (r#""a.in" = "g""#, "cannot be the name of a test"),
            (r#"a = "g {}""#, "needs a range"),
            (r#"a = "g > a.in""#, "no shell reads"),
            (r#"a = """#, "a source and its arguments"),
            ("a = 5", "this number does not fit"),
            ("A1 = 'g'\n'a{1..2}' = 'g'", "p:3: a{1..2}: another line makes `a1` too"),
        ] {
            assert!(tests_of(lines).contains(error), "{}", tests_of(lines));
        }
    }
}
