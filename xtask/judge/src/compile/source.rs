//! A file to build, and what can be told of it without building it.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::BuildRules;
use super::language::Language;
use crate::files::{self, text};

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

    /// Older packages do not say that a source is in Python 2, so what only that has counts too.
    pub fn is_python_2(&self) -> bool {
        static ONLY_IN_2: LazyLock<Regex> = LazyLock::new(|| {
            let pattern =
                r#"(?m)\A#!.*(python2|pypy2)|^[^#"'\n]*\b(raw_input|xrange)\b|^\s*print +[\w"']"#;
            Regex::new(pattern).expect("a valid pattern")
        });
        static SERVES_BOTH: LazyLock<Regex> = LazyLock::new(|| {
            let pattern =
                r"\A#!.*(python3|pypy3)|\b(raw_input|xrange) *=[^=]|NameError|version_info";
            Regex::new(pattern).expect("a valid pattern")
        });
        let is_python = self.language.is_some_and(|language| !language.is_compiled);
        let text = if is_python { self.text() } else { String::new() };
        files::has_extension(&self.file, "py2")
            || ONLY_IN_2.is_match(&text) && !SERVES_BOTH.is_match(&text)
    }

    /// Its text, or nothing for an executable or a file that cannot be read.
    pub fn text(&self) -> String {
        if self.language.is_none() || !self.file.is_file() {
            return String::new();
        }
        text::read_string(&self.file).unwrap_or_default()
    }

    /// The file that it reads, if a string in it looks like `NAME.in` or `input.txt`.
    pub fn named_input(&self) -> Option<String> {
        static INPUT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"["']([\w-]+\.in|input\.txt)["']"#).expect("a valid pattern")
        });
        Some(INPUT.captures(&self.text())?[1].into())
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
        let named = language.compiler_variable.and_then(|variable| env::var(variable).ok());
        match named.filter(|named| !named.trim().is_empty()) {
            Some(path) if Path::new(&path).is_file() => vec![path.into()],
            Some(words) => words.split_whitespace().map(OsString::from).collect(),
            None => vec![language.compiler.into()],
        }
    }
}

/// Whether the text of a source in C, C++, Java or Rust defines `main`.
pub(super) fn has_main(text: &str) -> bool {
    static MAIN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bmain\s*\(").expect("a valid pattern"));
    MAIN.is_match(text)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_2_is_known_by_its_first_line_or_by_what_only_it_has() {
        let folder = tempfile::tempdir().unwrap();
        let source = Source::new(folder.path().join("a.py"));
        for (text, is_2) in [
            ("#!/usr/bin/env python2\nprint(1)", true),
            ("read = raw_input\nprint(read())", true),
            ("if 1:\n    print 'a'", true),
            ("print (1) # no xrange", false),
            ("xrange = range\nprint(xrange(1))", false),
        ] {
            std::fs::write(&source.file, text).unwrap();
            assert_eq!(source.is_python_2(), is_2, "{text}");
        }
    }
}
