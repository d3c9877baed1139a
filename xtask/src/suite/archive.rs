//! Reads a folder or a zip of tests, and accounts for every file in it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::points::{self, Numbering, Points};
use super::properties::Properties;
use super::{Case, Kind, Suite, layout, some_of};
use crate::files::text;
use crate::files::zip;

const POINTS_FILES: [&str; 2] = ["tests.txt", "teste.txt"];
const OTHER_JUDGES_FILES: [&str; 3] = ["problem.xml", "task.yaml", "problem.yaml"];

/// Someone's tests. A zip is unpacked under `scratch`.
pub fn read(path: &Path, scratch: &Path) -> Result<Suite> {
    ensure!(path.exists(), "there is no folder {0}, and no zip {0}", path.display());
    let listing = if path.is_dir() {
        Listing::of_folder(path)?
    } else {
        let root = TempDir::new_in(scratch)?.keep();
        let files = zip::unpack(path, &root)
            .with_context(|| format!("cannot unpack {} as a zip", path.display()))?;
        Listing { shown: path.into(), root, files, odd_names: HashMap::new() }
    };
    let (mut suite, names, mut unused) = listing.tests(|_| Kind::Legal);
    listing.score(&mut suite, &names, &mut unused)?;
    note_unused(&mut suite, &unused);
    note_repeats(&mut suite)?;
    Ok(suite)
}

/// The cases in a problem's fixtures, each of the kind that its folder names.
pub fn fixtures(folder: &Path) -> Result<Suite> {
    if !folder.exists() {
        return Ok(Suite::default());
    }
    let listing = Listing::of_folder(folder)?;
    let (mut suite, _, mut unused) = listing.tests(|input| match input.split_once('/') {
        Some(("untidy", _)) => Kind::Untidy,
        Some(("refused", _)) => Kind::Refused,
        _ => Kind::Legal,
    });
    unused.retain(|&file| file != "mistakes.c");
    note_unused(&mut suite, &unused);
    Ok(suite)
}

struct Listing {
    /// The folder or zip as the user knows it, and the folder where its files lie.
    shown: PathBuf,
    root: PathBuf,
    files: Vec<String>,
    /// The real paths of the files whose names are not UTF-8.
    odd_names: HashMap<usize, PathBuf>,
}

impl Listing {
    fn of_folder(root: &Path) -> Result<Self> {
        let (mut files, mut odd_names) = (Vec::new(), HashMap::new());
        for entry in WalkDir::new(root).follow_links(true) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                // A broken link matters only if it turns out to be a test.
                Err(error) => error
                    .path()
                    .filter(|path| path.is_symlink())
                    .map(Path::to_owned)
                    .ok_or(error)?,
            };
            let name = path.strip_prefix(root)?.to_string_lossy().replace('\\', "/");
            if root.join(&name) != path {
                odd_names.insert(files.len(), path);
            }
            files.push(name);
        }
        Ok(Self { shown: root.into(), root: root.into(), files, odd_names })
    }

    fn path(&self, file: usize) -> PathBuf {
        self.odd_names.get(&file).cloned().unwrap_or_else(|| self.root.join(&self.files[file]))
    }

    fn show(&self, name: &str) -> String {
        self.shown.join(name).display().to_string()
    }

    /// The tests, the names of all of them with the incomplete ones last, and the unused files.
    fn tests(&self, kind_of: impl Fn(&str) -> Kind) -> (Suite, Vec<&str>, Vec<&str>) {
        let pairing = layout::pair(&self.files);
        let (mut suite, mut names, mut faults) = (Suite::default(), Vec::new(), Vec::new());
        for (input, answer) in pairing.tests {
            let (name, kind) = (layout::case_name(&self.files[input]), kind_of(&self.files[input]));
            let broken = [input].into_iter().chain(answer).find(|&file| !self.path(file).is_file());
            if let Some(file) = broken {
                faults.push((file, "is a link that cannot be followed, or no plain file"));
            } else if answer.is_none() && kind != Kind::Refused {
                faults.push((input, "has no answer"));
            } else {
                let (input, answer) = (self.path(input), answer.map(|file| self.path(file)));
                suite.cases.push(Case { name: name.into(), kind, input, answer });
                names.push(name);
            }
        }
        faults.extend(pairing.orphans.iter().map(|&file| (file, "is an answer without its input")));
        faults.sort_by(|a, b| natord::compare(&self.files[a.0], &self.files[b.0]));
        for (file, fault) in faults {
            suite.incomplete.push(format!("{} {fault}", self.show(&self.files[file])));
            names.push(layout::case_name(&self.files[file]));
        }
        note_blank_answers(&mut suite);
        (suite, names, pairing.unused.iter().map(|&file| &*self.files[file]).collect())
    }

    /// Takes the points and the settings from among the `unused` files.
    fn score(&self, suite: &mut Suite, names: &[&str], unused: &mut Vec<&str>) -> Result<()> {
        let mut take = |wanted: &[&str]| -> Vec<&str> {
            let is_wanted = |file: &mut &str| {
                let folded = file.to_lowercase();
                !layout::is_clutter(&folded) && wanted.contains(&layout::split(&folded).1)
            };
            unused.extract_if(.., is_wanted).collect()
        };
        for file in take(&OTHER_JUDGES_FILES) {
            suite.notes.push(format!("{file} is not read: its limits and points are left out"));
        }
        let mut only = |wanted: &[&str]| match take(wanted)[..] {
            [] => Ok(None),
            [file] => Ok(Some((self.show(file), text::read_string(&self.root.join(file))?))),
            [a, b, ..] => bail!("{} has both {a} and {b}; keep one", self.shown.display()),
        };
        let (list, properties) = (only(&POINTS_FILES)?, only(&["grader.properties"])?);
        if list.is_none() && properties.is_none() {
            return Ok(());
        }

        for (file, text) in list.iter().chain(&properties) {
            let is_empty = text::statements(text).next().is_none();
            suite.notes.extend(is_empty.then(|| format!("{file} is empty")));
        }

        let tests = Numbering::new(names);
        let (mut groups, mut free) = (None, 0.0);
        if let Some((file, text)) = &properties {
            let properties = Properties::parse(file, text)?;
            (groups, free) = (properties.groups(&tests)?, properties.free_points()?);
            let settings = Some(properties.settings()?).filter(|set| *set != Default::default());
            suite.settings = settings.map(|settings| (settings, file.clone()));
            for key in properties.unknown_keys() {
                suite.notes.push(format!("`{key}` in {file} is not read"));
            }
        }
        let listed = list.as_ref().map(|(file, text)| points::listed(file, text, &tests));
        suite.points = match (groups, listed.transpose()?) {
            (Some(groups), _) => {
                suite.notes.extend(list.map(|(file, _)| format!("the groups overrule {file}")));
                Some(Points { groups, free })
            }
            (None, None) if free == 0.0 => None,
            (None, listed) => Some(Points::by_test(names, &listed.unwrap_or_default(), free)),
        };
        Ok(())
    }
}

fn note_unused(suite: &mut Suite, unused: &[&str]) {
    let mut names: Vec<String> = unused.iter().map(|name| name.to_string()).collect();
    names.sort();
    if !names.is_empty() {
        let files = if names.len() == 1 { "file" } else { "files" };
        suite.notes.push(format!("{} unused {files}: {}", names.len(), some_of(&names)));
    }
}

fn note_blank_answers(suite: &mut Suite) {
    let is_blank = |file: &Path| {
        let is_small = file.metadata().is_ok_and(|file| file.len() < 1 << 16);
        is_small && text::read(file).is_ok_and(|text| text.trim_ascii().is_empty())
    };
    let blank = suite.cases.iter().filter(|case| case.answer.as_deref().is_some_and(is_blank));
    let blank: Vec<String> = blank.map(|case| case.name.clone()).collect();
    if blank.is_empty() {
        return;
    }
    let answers = if blank.len() == 1 { "answer" } else { "answers" };
    suite.notes.push(format!("{} blank {answers}: {}", blank.len(), some_of(&blank)));
    if blank.len() == suite.cases.iter().filter(|case| case.answer.is_some()).count() {
        suite.fault = Some("every answer is blank, so a solution that prints nothing would pass");
    }
}

fn note_repeats(suite: &mut Suite) -> Result<()> {
    let mut first_by_hash = HashMap::new();
    let mut repeats = Vec::new();
    for (index, case) in suite.cases.iter().enumerate() {
        let (mut input, mut hasher) =
            (BufReader::new(super::open(&case.input)?), DefaultHasher::new());
        while let length @ 1.. = input.fill_buf()?.len() {
            hasher.write(input.buffer());
            input.consume(length);
        }
        let first = *first_by_hash.entry(hasher.finish()).or_insert(index);
        if first != index {
            repeats.push(format!("{} repeats {}", case.name, suite.cases[first].name));
        }
    }
    if !repeats.is_empty() {
        suite.notes.push(format!("the same input occurs twice: {}", some_of(&repeats)));
    }
    Ok(())
}
