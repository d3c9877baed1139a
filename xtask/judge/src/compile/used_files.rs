//! Finds the other files that a checker's or a model's source may be built from.
//!
//! One rule serves every language: a file is used if a used file mentions it. That finds too many
//! at times, which only makes a class be judged again when it need not be.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Source;
use super::language::Language;
use crate::files::{self, text};

/// The stems of the files that a module's folder brings in by itself.
const OF_A_MODULE: [&str; 3] = ["__init__", "__main__", "mod"];

impl Source {
    /// Its own file, its companions, and their headers and modules.
    pub fn used_files(&self) -> BTreeSet<PathBuf> {
        let beside = Path::new(".").join(&self.file).with_file_name("");
        let mut used = BTreeSet::new();
        let mut words = BTreeSet::from(OF_A_MODULE.map(String::from));
        let mut waiting = [&self.companions[..], std::slice::from_ref(&self.file)].concat();
        while let Some(file) = waiting.pop() {
            let Ok(file) = file.canonicalize() else { continue };
            if !file.is_file() || !used.insert(file.clone()) {
                continue;
            }
            let Some(language) = self.language else { continue };
            let text = text::read_string(&file).unwrap_or_default();
            for path in quoted_paths(&text) {
                waiting.push(file.with_file_name(path));
                waiting.extend(self.include.iter().map(|folder| folder.join(path)));
            }
            if !language.takes_several_sources() {
                words.extend(text.split(is_separator).map(str::to_lowercase));
                waiting.extend(modules(&beside, language, &words));
            }
        }
        used
    }

    /// The helpers of a pupil's source, and the pupil's other files that a line of it brings in.
    /// Each comes with its name, which may not be that of the file on the disk.
    pub fn own_files_in_use(&self) -> Vec<(&str, &Path)> {
        const STARTS: [&str; 7] = ["#", "import ", "from ", "mod ", "pub mod ", "uses ", "{$"];
        let mut used = vec![(&*self.name, &*self.file)];
        let mut read = 0;
        while let Some((_, file)) = used.get(read) {
            read += 1;
            let text = if file.is_file() {
                text::read_string(file).unwrap_or_default()
            } else {
                String::new()
            };
            let has_classes = self.language.is_some_and(|language| language.has_classes);
            let mut words = BTreeSet::new();
            for line in text.lines().map(|line| line.trim_start().to_lowercase()) {
                if has_classes || STARTS.iter().any(|start| line.starts_with(start)) {
                    words.extend(line.split(is_separator).map(String::from));
                }
            }
            for (name, other) in self.own_files.as_deref().unwrap_or_default() {
                let name = files::split(name).1;
                let is_whole_name = text.contains(&format!("{name}\""));
                let stem = Path::new(name)
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .to_lowercase();
                let is_module = Language::of(name) == self.language
                    && !self.language.is_some_and(Language::takes_several_sources)
                    && words.contains(&stem);
                let is_header = is_whole_name && words.contains("include") && words.contains(&stem);
                let is_new = used.iter().all(|(_, known)| known != other);
                if is_new && (is_module || is_header || self.helpers.contains(other)) {
                    used.push((name, other));
                }
            }
        }
        used.split_off(1)
    }
}

fn is_separator(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

/// Whatever stands between quotes, brackets or spaces, and could be the name of a file.
fn quoted_paths(text: &str) -> BTreeSet<&str> {
    let mut paths = BTreeSet::new();
    for line in text.lines().filter(|line| line.contains("include") || line.contains("{$")) {
        paths.extend(line.split(['"', '\'', '<', '>']));
        paths.extend(line.split([' ', '}']));
    }
    paths
}

/// The sources below `folder` whose paths consist of `words`.
fn modules(folder: &Path, language: &Language, words: &BTreeSet<String>) -> Vec<PathBuf> {
    let is_mentioned = |entry: &walkdir::DirEntry| {
        let stem = entry.path().file_stem().unwrap_or_default().to_string_lossy();
        words.contains(&stem.to_lowercase())
    };
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    let paths = walk.filter_entry(is_mentioned).flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| Language::of(path) == Some(language)).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_is_used_if_a_used_one_mentions_it() {
        let home = tempfile::tempdir().unwrap();
        let home = home.path().canonicalize().unwrap();
        for (name, text) in [
            ("c/check.cpp", "#include \"../common/my lib.h\"\n#include <far.h>"),
            ("c/other.h", ""),
            ("common/my lib.h", "#include \"deep.h\""),
            ("common/deep.h", "#include \"my lib.h\""),
            ("far/far.h", ""),
            ("py/check.py", "from tools import words"),
            ("py/tools/__init__.py", ""),
            ("py/tools/words.py", "import last"),
            ("py/last.py", ""),
            ("py/unused.py", ""),
        ] {
            fs::create_dir_all(home.join(name).with_file_name("")).unwrap();
            fs::write(home.join(name), text).unwrap();
        }
        let used = |name: &str| {
            let source = Source { include: vec![home.join("far")], ..Source::new(home.join(name)) };
            source.used_files()
        };
        let paths = |names: [&str; 4]| BTreeSet::from(names.map(|name| home.join(name)));
        assert_eq!(
            used("c/check.cpp"),
            paths(["c/check.cpp", "common/my lib.h", "common/deep.h", "far/far.h"])
        );
        assert_eq!(
            used("py/check.py"),
            paths(["py/check.py", "py/tools/__init__.py", "py/tools/words.py", "py/last.py"])
        );
    }
}
