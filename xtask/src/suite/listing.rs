//! The files of a folder or a zip, by name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::{Case, Defect, Kind, layout};
use crate::files::{self, scratch::Scratch, text, zip};

pub struct Listing {
    /// The folder or zip as the user knows it.
    shown: PathBuf,
    /// Where each file lies. Its name is a relative path with `/` between the parts.
    paths: BTreeMap<String, PathBuf>,
}

impl Listing {
    /// A zip is unpacked in `scratch`.
    pub fn open(path: &Path, scratch: &Scratch) -> Result<Self> {
        ensure!(path.exists(), "there is no folder {0}, and no zip {0}", path.display());
        if path.is_dir() {
            return Self::of_folder(path);
        }
        let folder = zip::unpack(path, scratch)
            .with_context(|| format!("cannot unpack {} as a zip", path.display()))?;
        Ok(Self { shown: path.into(), ..Self::of_folder(&folder)? })
    }

    pub fn of_folder(folder: &Path) -> Result<Self> {
        let mut paths = BTreeMap::new();
        for step in WalkDir::new(folder).follow_links(true) {
            if let Some(path) = files::walked_file(step)? {
                paths.insert(files::name_of(path.strip_prefix(folder)?), path);
            }
        }
        Ok(Self { shown: folder.into(), paths })
    }

    pub fn names(&self) -> Vec<&str> {
        self.paths.keys().map(String::as_str).collect()
    }

    /// The folders that hold a file of this name.
    pub fn folders_with(&self, file_name: &str) -> Result<Vec<PathBuf>> {
        let found = self.paths.values().filter(|path| path.ends_with(file_name));
        found.map(|path| Ok(std::path::absolute(path)?.with_file_name(""))).collect()
    }

    /// A file's path as the user knows it.
    pub fn show(&self, name: &str) -> String {
        self.shown.join(name).display().to_string()
    }

    pub fn read(&self, name: &str) -> Result<String> {
        let path = self.paths.get(name).with_context(|| format!("there is no {}", self.show(name)));
        text::read_string(path?)
    }

    /// The case of these two files. It has a defect if either is missing.
    pub fn case(&self, input: &str, answer: Option<&str>, kind: Kind) -> Case {
        let mut case = Case {
            name: layout::case_name(input).into(),
            kind,
            input: self.paths.get(input).cloned().unwrap_or_default(),
            answer: answer.and_then(|answer| self.paths.get(answer)).cloned(),
            ..Case::default()
        };
        if case.answer.is_none() && kind != Kind::Refused {
            case.defect = Some(Defect::NoAnswer(format!("{} has no answer", self.show(input))));
        }
        for name in [answer, Some(input)].into_iter().flatten() {
            let defect = match self.paths.get(name) {
                None if name == input => "is missing",
                Some(path) if !path.is_file() => {
                    "is a link that cannot be followed, or no plain file"
                }
                _ => continue,
            };
            case.defect = Some(Defect::Broken(format!("{} {defect}", self.show(name))));
        }
        case
    }

    /// The cases among the files called `names`, in any layout, and the files that are left.
    pub fn cases<'a>(
        &self,
        names: &[&'a str],
        kind_of: impl Fn(&str) -> Kind,
    ) -> (Vec<Case>, Vec<&'a str>) {
        let pairing = layout::pair(names);
        let mut cases = Vec::new();
        for (input, answer) in pairing.tests {
            cases.push(self.case(input, answer, kind_of(input)));
        }
        for answer in pairing.orphans {
            let defect = format!("{} is an answer without its input", self.show(answer));
            let name = layout::case_name(answer).into();
            cases.push(Case { name, defect: Some(Defect::Broken(defect)), ..Case::default() });
        }
        (cases, pairing.unused)
    }
}
