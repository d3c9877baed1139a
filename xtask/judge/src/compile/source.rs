//! A file to build, and what can be told of it without building it.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::language::Language;
use super::python::PYPY;
use super::toolchain::on_path;
use super::{BuildRules, java};
use crate::files::text;

/// A file to build, and how.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub file: PathBuf,
    /// What messages call it.
    pub name: String,
    /// Without one, it must be an executable.
    pub language: Option<&'static Language>,
    /// Other files of C or C++ to compile with it, and more folders with headers.
    pub companions: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    /// Sources beside it, which become its companions if it does not build alone.
    pub helpers: Vec<PathBuf>,
    /// If it is a pupil's, all of that pupil's files, each with its path in the class. It is then
    /// built from a copy of those alone, and it and its compiler are confined.
    pub own_files: Option<Arc<[(String, PathBuf)]>>,
    pub rules: Arc<BuildRules>,
    pub sanitize: bool,
    /// Whether it is one of the problem's own programs, which may use the files beside it.
    pub is_tool: bool,
    /// Whether it is a script that builds a program called `run` in a copy of its folder.
    pub is_build_script: bool,
    /// A compiler and its first arguments, to use in place of the language's own.
    pub compiler: Option<Vec<OsString>>,
}

/// A program that comes with the tests.
#[derive(Clone, Debug)]
pub enum Supplied {
    Source(Box<Source>),
    /// It cannot be built here, for this reason.
    Unusable {
        name: String,
        reason: String,
    },
}

impl From<Source> for Supplied {
    fn from(source: Source) -> Self {
        Self::Source(source.into())
    }
}

impl Supplied {
    pub fn unusable(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::Unusable { name: name.into(), reason: reason.into() }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Source(source) => &source.name,
            Self::Unusable { name, .. } => name,
        }
    }

    /// Its source, or why it has none that can be built.
    pub fn source(&self) -> Result<&Source, &str> {
        match self {
            Self::Source(source) => Ok(source),
            Self::Unusable { reason, .. } => Err(reason),
        }
    }
}

impl Source {
    pub fn new(file: impl Into<PathBuf>) -> Self {
        let file = file.into();
        let name = file.display().to_string();
        Self { language: Language::of(&file), file, name, ..Self::default() }
    }

    /// Its text, or nothing for an executable or a file that cannot be read.
    pub fn text(&self) -> String {
        if self.language.is_none() || !self.file.is_file() {
            return String::new();
        }
        text::read_string(&self.file).unwrap_or_default()
    }

    /// What its file must be called, without the extension. Java wants the name of its class.
    pub fn required_stem(&self) -> Option<String> {
        self.language?.has_classes.then(|| java::names(&self.text()).file)
    }

    /// The file that it reads, if a string in it looks like `NAME.in` or `input.txt`. One under an
    /// `#if` is mostly for its author's own computer.
    pub fn named_input(&self) -> Option<String> {
        static INPUT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"["']([\w-]+\.in|input\.txt)["']"#).expect("a valid pattern")
        });
        let mut depth = 0;
        for line in self.text().lines() {
            let directive = line.replace([' ', '\t'], "");
            depth += i32::from(self.is_linked() && directive.starts_with("#if"));
            depth -= i32::from(directive.starts_with("#endif"));
            if let Some(found) = INPUT.captures(line).filter(|_| depth <= 0) {
                return Some(found[1].into());
            }
        }
        None
    }

    pub(super) fn may_start_threads(&self) -> bool {
        static THREADS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)\b(j?thread|pthread_create|async|cthreads)\b")
                .expect("a valid pattern")
        });
        THREADS.is_match(&self.text())
    }

    pub fn includes_testlib(&self) -> bool {
        let source = text::read_string(&self.file).unwrap_or_default();
        let mut directives = source.lines().filter(|line| line.trim_start().starts_with('#'));
        directives.any(|line| line.contains("include") && line.contains("testlib.h"))
    }

    /// The same, linked with its helpers, if it has any.
    pub(super) fn with_helpers(&self) -> Option<Self> {
        let companions = self.helpers.clone();
        (!companions.is_empty()).then(|| Self { companions, ..self.clone() })
    }

    /// `CC` may be a path with spaces in it, or several words such as `ccache gcc`.
    pub(super) fn compiler(&self, language: &Language) -> Vec<OsString> {
        if let Some(words) = &self.compiler {
            return words.clone();
        }
        match named_compiler(language) {
            Some(path) if Path::new(&path).is_file() => vec![path.into()],
            Some(words) => words.split_whitespace().map(OsString::from).collect(),
            None if self.wants_pypy() && on_path(PYPY.as_ref()).is_some() => vec![PYPY.into()],
            None => vec![language.compiler.into()],
        }
    }
}

/// What the language's variable holds, if anything.
pub(super) fn named_compiler(language: &Language) -> Option<String> {
    env::var(language.compiler_variable?).ok().filter(|named| !named.trim().is_empty())
}

/// Enough of a source to know an executable by, or why it cannot be read.
pub fn first_bytes(source: &Source) -> Result<Vec<u8>, String> {
    if !source.file.is_file() {
        return Err(format!("there is no file {}", source.name));
    }
    let mut start = Vec::new();
    File::open(&source.file)
        .and_then(|file| file.take(4).read_to_end(&mut start))
        .map_err(|cause| format!("cannot read {}: {cause}", source.name))?;
    Ok(start)
}
