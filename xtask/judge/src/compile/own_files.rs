//! Finds which of a pupil's other files a source is built with.
//!
//! This is stricter than [`Source::used_files`], which may find too many: a call of `max` must not
//! make the pupil's `max.py` a helper of another problem's solution.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Source;
use super::language::Language;
use super::source::has_main;
use super::used_files::words_in;
use crate::files::{self, text};

/// How a line starts that brings in a header or a module.
const IMPORT_STARTS: [&str; 7] = ["#", "import ", "from ", "mod ", "pub mod ", "uses ", "{$"];

impl Source {
    /// Whether it looks like a whole program, and not only a part of one.
    pub fn runs_alone(&self) -> bool {
        static READS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\b(input|stdin|open)\b").expect("a valid pattern"));
        let text = self.text();
        match self.language.map(|language| language.name) {
            Some("Python") => READS.is_match(&text),
            Some("Pascal") => !words_in(&text).any(|word| word == "implementation"),
            _ => has_main(&text),
        }
    }

    /// Whether its language joins several sources by linking them.
    pub fn is_linked(&self) -> bool {
        self.language.is_some_and(Language::takes_several_sources)
    }

    /// Whether it names a function that `other` defines. Both are in C or C++.
    pub fn calls(&self, other: &Self) -> bool {
        const KEYWORDS: [&str; 5] = ["if", "for", "while", "switch", "catch"];
        static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(\w+)\s*\([^;{}()]*\)[\s\w]*[{:]").expect("a valid pattern")
        });
        let words = BTreeSet::from_iter(words_in(&self.text()));
        let text = other.text().to_lowercase();
        let mut defined = DEFINITION.captures_iter(&text);
        defined.any(|parts| !KEYWORDS.contains(&&parts[1]) && words.contains(&parts[1]))
    }

    /// Its helpers, headers and modules. Each comes with its name, which may not be that of the
    /// file on the disk.
    pub fn own_files_in_use(&self) -> Vec<(&str, &Path)> {
        let own_files = self.own_files.as_deref().unwrap_or_default();
        let mut used = Vec::new();
        let mut seen = BTreeSet::from([&*self.file]);
        let mut waiting = vec![&*self.file];
        while let Some(file) = waiting.pop().filter(|_| seen.len() < own_files.len()) {
            let imports = self.import_lines(file);
            for (path, other) in own_files {
                let name = files::split(path).1;
                let is_used =
                    self.helpers.contains(other) || self.is_imported(name, other, &imports);
                if is_used && seen.insert(other) {
                    used.push((name, &**other));
                    waiting.push(other);
                }
            }
        }
        used
    }

    /// In Java a class needs no import, so every line counts.
    fn import_lines(&self, file: &Path) -> String {
        if !file.is_file() {
            return String::new();
        }
        let has_classes = self.language.is_some_and(|language| language.has_classes);
        let mut imports = String::new();
        for line in text::read_string(file).unwrap_or_default().lines() {
            let line = line.trim_start().to_lowercase();
            let is_comment = line.starts_with("# ") && !self.is_linked();
            if has_classes
                || !is_comment && IMPORT_STARTS.iter().any(|start| line.starts_with(start))
            {
                imports += &line;
                imports += "\n";
            }
        }
        imports
    }

    /// A header is named in full. A module is named by its stem, and lies in or below the source's
    /// folder, unless it is a class of Java's that is no program itself.
    fn is_imported(&self, name: &str, file: &Path, imports: &str) -> bool {
        let name = name.to_lowercase();
        let language = self.language.filter(|&own| Language::of(&name) == Some(own));
        let Some(language) = language.filter(|_| !self.is_linked()) else {
            return imports.split(['"', '/']).any(|quoted| quoted == name);
        };
        let stem = Path::new(&name).file_stem().unwrap_or_default();
        // `from math import gcd` brings in no `gcd.py` from beside the source.
        let is_beside = file.parent() == self.file.parent();
        let mut modules = imports.lines().map(|line| match line.split_once(" import ") {
            Some((module, _)) if is_beside && line.starts_with("from ") && module != "from ." => {
                module
            }
            _ => line,
        });
        if !modules.any(|line| words_in(line).any(|word| stem == &*word)) {
            return false;
        }
        if language.has_classes {
            return !Source::new(file).runs_alone();
        }
        self.file.parent().is_some_and(|folder| file.starts_with(folder))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_what_is_included_or_imported_is_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let mut own_files = Vec::new();
        for (name, text) in [
            ("sum.cpp", "#include \"lib/my tools.h\"\nint max;"),
            ("my tools.h", "#include \"deep.h\""),
            ("deep.h", "#include \"my tools.h\""),
            ("tools.h", ""),
            ("max.cpp", ""),
            ("sum.py", "from Tools import max\nprint(max(1, 2))"),
            ("Tools.py", ""),
            ("max.py", ""),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
            own_files.push((format!("Ana/{name}"), folder.path().join(name)));
        }
        for (name, expected) in
            [("sum.cpp", &["my tools.h", "deep.h"][..]), ("sum.py", &["Tools.py"])]
        {
            let own_files = Some(own_files.clone().into());
            let source = Source { own_files, ..Source::new(folder.path().join(name)) };
            let names = Vec::from_iter(source.own_files_in_use().into_iter().map(|(name, _)| name));
            assert_eq!(names, expected);
        }
    }
}
