//! A program that is ready to run, and the reasons for there being none.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::language::{LANGUAGES, Language, Phrases};
use super::{GraderFiles, Source};
use crate::process::{Confinement, Launch, Limits, MB, View};

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// It is empty if the program is known only from its kept runs.
    pub command: Vec<OsString>,
    pub variables: Vec<(String, OsString)>,
    /// The source or executable that it came from, and what its user calls that.
    pub origin: PathBuf,
    pub name: String,
    /// If it is one of the problem's own programs, the files that hold its text.
    pub files: Vec<PathBuf>,
    pub language: Option<&'static Language>,
    pub is_sanitized: bool,
    /// How many times the time limit it gets, if that depends on its language.
    pub time_factor: Option<f64>,
    /// The files of the problem's that lie in its folder when it runs.
    pub run_files: GraderFiles,
    /// A problem's own program gets each input's bytes as they are, where others get clean text.
    pub checks_its_input: bool,
    /// What the compiler said, shown when the solution fails.
    pub warnings: String,
    /// What a judge must offer for it to compile.
    pub remark: Option<String>,
    /// Paths that mean nothing to its user, and what to show in their place, the longest first.
    pub renames: Vec<(String, String)>,
    /// If it is a pupil's, all that it may read besides its run's files and the system's.
    pub readable: Option<Vec<PathBuf>>,
    /// If it is a pupil's, and the system allows that, what it sees.
    pub view: Option<View>,
    /// Holds what was compiled, until the last copy of this is dropped.
    pub folder: Option<Arc<TempDir>>,
}

/// Why there is no program to judge.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum NotBuilt {
    /// What the compiler said.
    Refused(String),
    /// The limit that the compiler passed, in words.
    CompilerExceeded(String),
    /// What is wrong with the compiler. That is no verdict on the source.
    NoCompiler(String),
    /// Why it is no solution: it is missing, of an unknown kind, or cannot be started.
    Unusable(String),
}

pub type Built = Result<Program, NotBuilt>;

/// A source that a command cannot do without does not compile. That is a verdict, with status 1.
#[derive(Debug)]
pub struct CompileError(String);

impl Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for CompileError {}

impl NotBuilt {
    pub fn is_compile_error(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::CompilerExceeded(_))
    }

    /// The error of a command that cannot go on without the program called `name`.
    pub fn into_error(self, name: &str) -> anyhow::Error {
        self.into_error_with(name, None)
    }

    /// The same, where all that the compiler said is `saved` in a file.
    pub fn into_error_with(self, name: &str, saved: Option<String>) -> anyhow::Error {
        if self.is_compile_error() {
            let saved = saved.map(|file| format!("; all that the compiler says is in {file}"));
            let start = format!("CE: {name} does not compile{}", saved.unwrap_or_default());
            CompileError(format!("{start}\n{}", self.first_error())).into()
        } else {
            anyhow!("{name}: {}", self.words())
        }
    }

    pub fn first_error(&self) -> String {
        super::first_error::first_error(&self.words())
    }

    /// As many of its words as a person will read.
    pub fn first_errors(&self) -> String {
        const SHOWN: usize = 30;
        let words = self.words();
        // Many warnings may come first, and push the error out of sight.
        let first_error = words.lines().position(|line| line.to_lowercase().contains("error"));
        let start = first_error.filter(|&line| line >= 20).unwrap_or(0);
        Vec::from_iter(words.lines().skip(start).take(SHOWN)).join("\n")
    }

    /// The whole reason, which may be many lines of the compiler's.
    pub fn words(&self) -> String {
        match self {
            Self::Refused(words) | Self::NoCompiler(words) | Self::Unusable(words) => words.clone(),
            Self::CompilerExceeded(words) => format!("the compiler {words}"),
        }
    }
}

impl Program {
    pub fn executable(file: PathBuf, name: &str) -> Self {
        let command = vec![file.clone().into()];
        Self {
            command,
            files: vec![file.clone()],
            origin: file,
            name: name.into(),
            ..Self::default()
        }
    }

    /// What is known of a source's program without building it.
    pub fn of(source: &Source) -> Self {
        Self {
            time_factor: source.language.map(|language| source.rules.time_factor(language)),
            origin: source.file.clone(),
            name: source.name.clone(),
            language: source.language,
            is_sanitized: source.sanitize
                && source.language.is_some_and(|language| language.sanitize.is_some()),
            ..Self::default()
        }
    }

    pub fn with_arguments(&self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.command.extend(words.into_iter().map(Into::into));
        program
    }

    /// A task's limits, as they hold for this program.
    pub fn limits(&self, mut limits: Limits) -> Limits {
        limits.time = limits.time.mul_f64(self.time_factor.unwrap_or(1.0));
        if self.is_sanitized {
            limits.time *= 10;
            limits.stack = limits.stack.map(|stack| 4 * stack);
            // This much only protects the machine.
            limits.memory = (8 * limits.memory).max(4096 * MB);
        }
        limits
    }

    pub fn launch(&self, folder: impl Into<OsString>, limits: Limits) -> Launch {
        Launch {
            command: self.command.iter().map(|word| with_limits(word, limits)).collect(),
            variables: self.variables.clone(),
            folder: folder.into(),
            limits,
            ..Launch::default()
        }
    }

    /// The same as a solution is started, which may change nothing but what is `writable`.
    pub fn confined_launch(&self, folder: &Path, limits: Limits, writable: Vec<PathBuf>) -> Launch {
        let is_sealed = self.readable.is_some();
        let open = Confinement::new(writable, self.readable.clone());
        let confinement = Confinement { is_sealed, view: self.view, ..open };
        Launch { confinement: Some(confinement), ..self.launch(folder, limits) }
    }

    /// A phrase of its language. A script or an executable may be in any, and so has them all.
    pub fn phrases(&self, pick: fn(&Phrases) -> Option<&'static str>) -> Vec<&'static str> {
        let languages = self.language.map_or(&LANGUAGES[..], std::slice::from_ref);
        languages.iter().filter_map(|language| pick(&language.phrases)).collect()
    }

    /// What it or its compiler said, with the paths that its user knows.
    pub fn with_own_paths(&self, said: &str) -> String {
        let mut said = said.to_string();
        for (path, shown) in &self.renames {
            said = said.replace(path, shown);
        }
        said
    }
}

/// Fills in a flag such as Java's `-Xmx{mb}m`, within what Java takes.
fn with_limits(word: &OsString, limits: Limits) -> OsString {
    let Some(flag) = word.to_str().filter(|word| word.starts_with('-')) else {
        return word.clone();
    };
    let mb = (limits.memory / MB).max(8);
    let sizes = [("{mb}", mb), ("{stack}", mb.min(1024)), ("{young}", (mb / 8).clamp(2, 32))];
    let mut flag = flag.to_string();
    for (placeholder, size) in sizes {
        flag = flag.replace(placeholder, &size.to_string());
    }
    flag.into()
}
