//! Finds which of a pupil's other files a source is built with, so that the page can show them.
//!
//! This is stricter than [`Source::used_files`], which may find too many: a call of `max` must not
//! put the pupil's `max.py` on the card of another problem.

use std::collections::BTreeSet;
use std::path::Path;

use super::Source;
use super::language::Language;
use super::used_files::words_in;
use crate::files::{self, text};

/// How a line starts that brings in a header or a module.
const IMPORT_STARTS: [&str; 7] = ["#", "import ", "from ", "mod ", "pub mod ", "uses ", "{$"];

impl Source {
    /// Its helpers, headers and modules. Each comes with its name, which may not be that of the
    /// file on the disk.
    pub fn own_files_in_use(&self) -> Vec<(&str, &Path)> {
        let mut used = Vec::new();
        let mut seen = BTreeSet::from([&*self.file]);
        let mut waiting = vec![&*self.file];
        while let Some(file) = waiting.pop() {
            let imports = self.import_lines(file);
            for (path, other) in self.own_files.as_deref().unwrap_or_default() {
                let name = files::split(path).1;
                let is_used = self.helpers.contains(other) || self.is_imported(name, &imports);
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
            if has_classes || IMPORT_STARTS.iter().any(|start| line.starts_with(start)) {
                imports += &line;
                imports += "\n";
            }
        }
        imports
    }

    /// A header is named in full, and a module by its stem.
    fn is_imported(&self, name: &str, imports: &str) -> bool {
        let has_modules = !self.language.is_some_and(Language::takes_several_sources);
        let may_be_a_module = has_modules && Language::of(name) == self.language;
        let name = name.to_lowercase();
        if may_be_a_module {
            let stem = Path::new(&name).file_stem().unwrap_or_default();
            return words_in(imports).any(|word| stem == &*word);
        }
        imports.split(['"', '/']).any(|quoted| quoted == name)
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
            ("sum.py", "from Tools import add\nprint(max(1, 2))"),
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
