//! Finds the other files that a checker or a model may be built from, or may open as it runs.
//!
//! One rule serves every language: a file is used if a used file mentions it. That finds too many
//! at times, which only makes a class be judged again when it need not be.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Source;
use super::language::Language;
use crate::files::{fingerprint::Fingerprint, text};

/// The stems of the files that a module's folder brings in by itself.
const OF_A_MODULE: [&str; 3] = ["__init__", "__main__", "mod"];
/// A larger file is data or an executable, and is not searched for the names of others.
const LARGEST_SEARCHED: u64 = 1 << 20;

impl Source {
    /// Adds the names and the contents of the files that it uses, wherever they lie.
    pub fn add_used_files(&self, print: &mut Fingerprint) {
        // A zip is unpacked in another place each time, so the paths must not decide the order.
        let mut files = Vec::new();
        for file in self.used_files() {
            let mut own = Fingerprint::default();
            own.add(file.file_name());
            own.add_content(&file);
            files.push(own.finish());
        }
        files.sort();
        print.add((self.file.file_name(), files));
    }

    /// Its own file and its companions, with their headers, modules and data.
    pub fn used_files(&self) -> BTreeSet<PathBuf> {
        let beside = Path::new(".").join(&self.file).with_file_name("");
        let beside = beside.canonicalize().unwrap_or(beside);
        let mut used = BTreeSet::new();
        let mut folders = BTreeSet::new();
        let mut words = BTreeSet::from(OF_A_MODULE.map(String::from));
        let mut waiting = [&self.companions[..], std::slice::from_ref(&self.file)].concat();
        while let Some(path) = waiting.pop() {
            let Ok(path) = path.canonicalize() else { continue };
            if path.is_dir() && path != beside && path.starts_with(&beside) {
                folders.insert(path);
                continue;
            }
            if !path.is_file() || is_made_by_the_kernel(&path) || !used.insert(path.clone()) {
                continue;
            }
            let text = searched_text(&path);
            for name in mentioned_paths(&text) {
                waiting.push(path.with_file_name(name));
                waiting.extend(self.include.iter().map(|folder| folder.join(name)));
                // A program may add this to its own folder, as in `here + "/words.txt"`.
                waiting.extend(name.strip_prefix('/').map(|name| path.with_file_name(name)));
            }
            if let Some(language) = self.language.filter(|own| !own.takes_several_sources()) {
                words.extend(words_in(&text));
                waiting.extend(modules(&beside, language, &words));
            }
        }
        for entry in folders.into_iter().flat_map(WalkDir::new).flatten() {
            if entry.path().is_file() {
                used.insert(entry.into_path());
            }
        }
        used
    }
}

/// Such a file changes all the time, or never ends.
fn is_made_by_the_kernel(file: &Path) -> bool {
    file.starts_with("/proc") || file.starts_with("/sys")
}

fn searched_text(file: &Path) -> String {
    if file.metadata().is_ok_and(|data| data.len() > LARGEST_SEARCHED) {
        return String::new();
    }
    text::read_string(file).unwrap_or_default()
}

/// The names in a source, in lower case.
pub(super) fn words_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(str::to_lowercase)
}

/// Whatever stands between quotes, brackets or spaces, and could be the name of a file.
fn mentioned_paths(text: &str) -> BTreeSet<&str> {
    const QUOTES: [char; 4] = ['"', '\'', '<', '>'];
    let mut paths = BTreeSet::new();
    for line in text.lines() {
        let includes = line.contains("include") || line.contains("{$");
        for quoted in line.split(QUOTES) {
            let words = quoted.split([' ', '\t', '(', ')', '{', '}', '=', ';', '%', '$']);
            paths
                .extend(words.chain([quoted]).filter(|path| includes || path.contains(['.', '/'])));
        }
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
            ("sh/check", "#!x\n. $(dirname $0)/lib.sh # see / and ./"),
            ("sh/lib.sh", &format!("cat '{0}/far/far.h' \"{0}/sh/answers/$1\"", home.display())),
            ("sh/answers/1", ""),
            ("sh/unused", ""),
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
        assert_eq!(used("sh/check"), paths(["sh/check", "sh/lib.sh", "sh/answers/1", "far/far.h"]));
    }
}
