//! Which Python a source is written for, and which one runs it.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Source;
use super::source::named_compiler;
use crate::files;

pub const PYPY: &str = "pypy3";

impl Source {
    fn is_python(&self) -> bool {
        self.language.is_some_and(|language| language.has_pypy)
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
        let text = if self.is_python() { self.text() } else { String::new() };
        files::has_extension(&self.file, "py2")
            || ONLY_IN_2.is_match(&text) && !SERVES_BOTH.is_match(&text)
    }

    /// Whether its judge or its first line asks for PyPy.
    pub(super) fn wants_pypy(&self) -> bool {
        let names_pypy = |line: &str| line.starts_with("#!") && line.contains("pypy");
        self.is_python()
            && (self.rules.home.runs_pypy || self.text().lines().next().is_some_and(names_pypy))
    }

    /// Whether it is run by an interpreter that makes no machine code, and so is many times slower.
    pub fn is_interpreted(&self) -> bool {
        let Some(language) = self.language.filter(|_| self.is_python()) else { return false };
        !self.compiler(language)[0].to_string_lossy().contains("pypy")
    }

    /// PyPy is some versions behind, and so refuses what its author's Python takes.
    pub fn remark_on_refusal(&self) -> Option<String> {
        let remark = "was read by PyPy (pypy3), which may lack newer syntax such as `match`; $PYTHON can name another interpreter";
        (self.remark_on_python().is_some() && !self.is_interpreted()).then(|| remark.into())
    }

    /// Says which Python ran, where that was the judge's choice and not the user's.
    pub(super) fn remark_on_python(&self) -> Option<&'static str> {
        if !self.wants_pypy() || named_compiler(self.language?).is_some() {
            None
        } else if self.is_interpreted() {
            Some("ran under CPython, since pypy3 is not installed; PyPy would be quicker")
        } else {
            Some("ran under PyPy (pypy3); $PYTHON can name another interpreter")
        }
    }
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
