//! Finds inputs and pairs them with their answers.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::judge::compare;

/// In order of preference: `.out` is often what somebody's program wrote.
const ANSWER_EXTENSIONS: [&str; 4] = ["ok", "ans", "sol", "out"];

pub struct Case {
    pub name: String,
    pub kind: Kind,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Keeps to the statement, and so applies to every solution.
    Legal,
    /// Legal too, but made from a seed, in a folder that does not last.
    Generated,
    Untidy,
    Refused,
}

impl Case {
    pub fn is_legal(&self) -> bool {
        matches!(self.kind, Kind::Legal | Kind::Generated)
    }

    pub fn lacks_answer(&self) -> bool {
        self.answer.is_none() && self.kind != Kind::Refused
    }
}

/// The cases in a problem's fixtures, sorted by the folder that they are in.
pub fn fixtures(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = archive(folder)?;
    for case in &mut cases {
        match case.name.split_once('/') {
            Some(("untidy", _)) => case.kind = Kind::Untidy,
            Some(("refused", _)) => case.kind = Kind::Refused,
            _ => {}
        }
    }
    Ok(cases)
}

/// Every `X.in` at any depth under `folder`, in natural order.
pub fn archive(folder: &Path) -> Result<Vec<Case>> {
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        // macOS adds a `._NAME` beside each file that it zips.
        if entry.file_type().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b"._") {
            files.push(entry.into_path());
        }
    }
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut spellings: HashMap<String, Vec<&PathBuf>> = HashMap::new();
    for file in &files {
        spellings.entry(folded(file)).or_default().push(file);
    }

    let mut cases = Vec::new();
    for input in files.iter().filter(|file| folded(file).ends_with(".in")) {
        let named = |extension| spellings.get(&folded(&input.with_extension(extension)));
        let candidates = ANSWER_EXTENSIONS.into_iter().filter_map(named).flatten();
        // Where both `a.in` and `A.in` exist, each gets its own answer.
        let answer = match candidates
            .min_by_key(|file| file.with_extension("") != input.with_extension(""))
        {
            Some(&file) if !is_blank(file)? => Some(file.clone()),
            _ => None,
        };
        let name =
            input.strip_prefix(folder)?.with_extension("").to_string_lossy().replace('\\', "/");
        cases.push(Case { name, kind: Kind::Legal, input: input.clone(), answer });
    }
    cases.sort_by(|a, b| natord::compare(&a.name, &b.name));
    Ok(cases)
}

/// A blank answer would let a solution that prints nothing pass.
fn is_blank(file: &Path) -> Result<bool> {
    Ok(compare::words(&read(file)?).next().is_none())
}

pub fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}
