//! Reads off a source's text whether it is a whole program, and which other files it brings in.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use walkdir::{DirEntry, WalkDir};

use super::language::{Language, SignOfAProgram};
use super::{Source, java};
use crate::files::{self, text};

/// How a line starts that brings in a header or a module.
const IMPORT_STARTS: [&str; 7] = ["#", "import ", "from ", "mod ", "pub mod ", "uses ", "{$"];

impl Source {
    /// Whether it looks like a whole program, and not only a part of one.
    pub fn runs_alone(&self) -> bool {
        static READS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\b(input|stdin|open)\b").expect("a valid pattern"));
        let text = self.text();
        match self.language.map(|language| &language.sign_of_a_program) {
            Some(SignOfAProgram::ReadsInput) => READS.is_match(&text),
            Some(SignOfAProgram::IsNoUnit) => !words_in(&text).any(|word| word == "implementation"),
            _ => java::words(&text).windows(2).any(|pair| pair == ["main", "("]),
        }
    }

    /// Whether its language joins several sources by linking them.
    pub fn is_linked(&self) -> bool {
        self.language.is_some_and(|language| language.links_sources)
    }

    /// Every name in it, in lower case.
    pub fn names(&self) -> BTreeSet<String> {
        words_in(&self.text()).collect()
    }

    /// Those of the functions that it defines, if it is in C or C++.
    pub fn defined_names(&self) -> BTreeSet<String> {
        const KEYWORDS: [&str; 5] = ["if", "for", "while", "switch", "catch"];
        static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(\w+)\s*\([^;{}()]*\)[\s\w]*[{:]").expect("a valid pattern")
        });
        let text = self.text().to_lowercase();
        let defined = DEFINITION.captures_iter(&text).map(|parts| parts[1].to_string());
        defined.filter(|name| !KEYWORDS.contains(&name.as_str())).collect()
    }

    /// The modules in or below its folder that it imports, directly or through others.
    pub(super) fn modules(&self) -> Vec<PathBuf> {
        let folder = Path::new(".").join(&self.file).with_file_name("");
        let has_classes = self.language.is_some_and(|language| language.has_classes);
        let mut beside = BTreeSet::new();
        let mut below = BTreeSet::from(["__init__".to_string()]);
        let mut found = Vec::new();
        let mut waiting = vec![self.file.clone()];
        while let Some(file) = waiting.pop() {
            let imports = self.import_lines(&file);
            beside.extend(imports.lines().map(module_of).flat_map(words_in));
            below.extend(words_in(&imports));
            let is_named = |entry: &DirEntry| {
                let stem = entry.path().file_stem().unwrap_or_default().to_string_lossy();
                if entry.depth() == 1 { &beside } else { &below }.contains(&stem.to_lowercase())
            };
            for entry in
                WalkDir::new(&folder).min_depth(1).into_iter().filter_entry(is_named).flatten()
            {
                let path = entry.into_path();
                let is_code =
                    Language::of(&path) == self.language || files::has_extension(&path, "inc");
                if is_code
                    && !found.contains(&path)
                    && !(has_classes && Source::new(&path).runs_alone())
                {
                    found.push(path.clone());
                    waiting.push(path);
                }
            }
        }
        found
    }

    /// Its helpers, headers and modules. Each comes with its name, which may not be that of the
    /// file on the disk.
    pub fn own_files_in_use(&self) -> Vec<(&str, &Path)> {
        let own_files = self.own_files.as_deref().unwrap_or_default();
        let mut seen = HashSet::<&PathBuf>::from_iter(self.helpers.iter().chain([&self.file]));
        let mut waiting = Vec::from_iter(seen.iter().copied());
        while let Some(file) = waiting.pop().filter(|_| seen.len() < own_files.len()) {
            let imports = self.import_lines(file);
            // C and C++ name a file of the pupil's own in quotes.
            if self.is_linked() && !imports.contains('"') {
                continue;
            }
            for (path, other) in own_files {
                if self.is_imported(files::split(path).1, other, &imports) && seen.insert(other) {
                    waiting.push(other);
                }
            }
        }
        let used = own_files.iter().filter(|(_, file)| *file != self.file && seen.contains(file));
        used.map(|(path, file)| (files::split(path).1, &**file)).collect()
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
        let is_beside = file.parent() == self.file.parent();
        let mut modules =
            imports.lines().map(|line| if is_beside { module_of(line) } else { line });
        if !modules.any(|line| words_in(line).any(|word| stem == &*word)) {
            return false;
        }
        if language.has_classes {
            return !Source::new(file).runs_alone();
        }
        self.file.parent().is_some_and(|folder| file.starts_with(folder))
    }
}

/// `from math import gcd` brings in no `gcd.py` from beside the source.
fn module_of(line: &str) -> &str {
    match line.split_once(" import ") {
        Some((module, _)) if line.starts_with("from ") && module != "from ." => module,
        _ => line,
    }
}

/// The names in a source, in lower case.
fn words_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(str::to_lowercase)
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
        assert_eq!(
            Source::new(folder.path().join("sum.py")).modules(),
            [folder.path().join("Tools.py")]
        );
    }
}
