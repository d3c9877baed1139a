//! Finds the pupils in a class's folder, and which of their files solves which problem.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

pub struct Pupil {
    pub name: String,
    /// For each problem, the sources that qualify. Only a single one is judged.
    pub sources: Vec<Vec<PathBuf>>,
    /// What looks like a solution, but to no problem.
    pub unassigned: Vec<PathBuf>,
}

/// The pupils, and the sources that lie in nobody's folder. `problems` has each problem's names,
/// and `out` is no pupil even if it lies among them.
pub fn read(
    class: &Path,
    out: &Path,
    problems: &[Vec<&str>],
    is_source: fn(&Path) -> bool,
) -> Result<(Vec<Pupil>, Vec<PathBuf>)> {
    let entries = fs::read_dir(class)
        .with_context(|| format!("cannot read the folder {}", class.display()))?;
    let (mut pupils, mut loose, out) = (Vec::new(), Vec::new(), out.canonicalize().ok());
    for entry in entries {
        let folder = entry?.path();
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if is_hidden(&name) || out.is_some() && folder.canonicalize().ok() == out {
            continue;
        } else if !folder.is_dir() {
            loose.extend(may_be_work(&folder, is_source).then_some(folder));
            continue;
        }
        let walk = WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy()));
        // What cannot be read is kept, so that judging it says why.
        let paths = walk.filter_map(|entry| {
            entry.map_or_else(|error| error.path().map(Into::into), |entry| Some(entry.into_path()))
        });
        let files: Vec<PathBuf> = paths
            .filter(|path: &PathBuf| !path.is_dir())
            .flat_map(|path| path.strip_prefix(&folder).map(Into::into))
            .collect();
        let (sources, unassigned) = assign(&files, problems, is_source);
        let in_folder = |files: Vec<&PathBuf>| {
            files.into_iter().map(|file| folder.join(file)).collect::<Vec<_>>()
        };
        let mut sources: Vec<_> = sources.into_iter().map(in_folder).collect();
        // Copies of one file leave nothing to choose.
        let is_copy = |a: &mut PathBuf, b: &mut PathBuf| {
            a.extension() == b.extension() && crate::files::have_same_bytes(a, b).unwrap_or(false)
        };
        sources.iter_mut().for_each(|files| files.dedup_by(is_copy));
        pupils.push(Pupil { name, sources, unassigned: in_folder(unassigned) });
    }
    pupils.sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name).then(a.name.cmp(&b.name)));
    loose.sort();
    Ok((pupils, loose))
}

/// Sorts one pupil's `files` by problem, and gives those left over.
fn assign<'a>(
    files: &'a [PathBuf],
    problems: &[Vec<&str>],
    is_source: fn(&Path) -> bool,
) -> (Vec<Vec<&'a PathBuf>>, Vec<&'a PathBuf>) {
    let problem_of = |name: &std::ffi::OsStr| {
        problems.iter().position(|names| {
            names.iter().any(|known| fold(known) == fold(&name.to_string_lossy()))
        })
    };
    let by_name = |file: &Path| problem_of(file.file_stem()?);
    let by_folder = |file: &'a Path| {
        file.ancestors().skip(1).find_map(|folder| Some((problem_of(folder.file_name()?)?, folder)))
    };
    let sources = || files.iter().filter(|file| is_source(file));

    let mut found = vec![Vec::new(); problems.len()];
    for file in sources() {
        // Beside a file with the problem's name, the others in its folder are only helpers.
        let has_no_named_file = |&(problem, folder): &(usize, &Path)| {
            !sources().any(|other| other.starts_with(folder) && by_name(other) == Some(problem))
        };
        let problem = by_name(file)
            .or_else(|| by_folder(file).filter(has_no_named_file).map(|(problem, _)| problem));
        problem.into_iter().for_each(|problem| found[problem].push(file));
    }
    let is_left = |file: &&PathBuf| {
        may_be_work(file, is_source) && !found.iter().flatten().any(|taken| taken == file)
    };
    let left = files.iter().filter(is_left).collect();
    (found, left)
}

/// `Pixel Digits`, `pixel_digits` and `pixel-digits` are one name.
pub fn fold(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

/// A source, one that Notepad has called `a.cpp.txt`, or an archive.
fn may_be_work(file: &Path, is_source: fn(&Path) -> bool) -> bool {
    let ends_in = |ends: &[&str]| {
        file.extension().is_some_and(|end| ends.iter().any(|known| end.eq_ignore_ascii_case(known)))
    };
    is_source(file)
        || ends_in(&["txt"]) && is_source(&file.with_extension(""))
        || ends_in(&["zip", "rar", "7z"])
}

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The files of each of two problems, then those left over.
    #[track_caller]
    fn check(files: &str, expected: [&str; 3]) {
        let files: Vec<PathBuf> = files.split(' ').map(Into::into).collect();
        let is_source =
            |file: &Path| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("cpp"));
        let (mut found, left) =
            assign(&files, &[vec!["two-words"], vec!["sah", "2sah"]], is_source);
        found.push(left);
        let show = |files: &Vec<&PathBuf>| {
            files.iter().flat_map(|file| file.to_str()).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(found.iter().map(show).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_solution_is_named_after_its_problem_or_alone_in_its_folder() {
        check("a/TWO_WORDS.CPP 2sah.cpp sah.in", ["a/TWO_WORDS.CPP", "2sah.cpp", ""]);
        check(
            "a/Sah/src/main.cpp a/Sah/Sah.cbp a/Sah/twowords.cpp",
            ["a/Sah/twowords.cpp", "a/Sah/src/main.cpp", ""],
        );
        check("sah/sah.cpp sah/brute.cpp", ["", "sah/sah.cpp", "sah/brute.cpp"]);
    }

    #[test]
    fn nothing_is_picked_or_dropped_in_silence() {
        check("sah.cpp sah/main.cpp", ["", "sah.cpp sah/main.cpp", ""]);
        check("sah/a.cpp sah/b.cpp", ["", "sah/a.cpp sah/b.cpp", ""]);
        check(
            "main.cpp sah.cpp.txt sah.zip notes.txt sah.cpp.o",
            ["", "", "main.cpp sah.cpp.txt sah.zip"],
        );
    }
}
