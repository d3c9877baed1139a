//! The files of a folder or a zip, by name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::formats::file::PackageFile;
use super::layout::Pairing;
use super::{Case, CaseKind, Defect, layout};
use crate::compile::{self, Source, Supplied};
use crate::files::{self, scratch::Scratch, text, zip};
use crate::settings::{DEFAULTS, SUFFIX};

pub const PYTHON_2: &str = "it is Python 2, and only Python 3 is supported";

#[derive(Clone)]
pub struct Listing {
    /// The folder or zip as the user knows it.
    shown: PathBuf,
    /// The way down from there to the folder that is listed, which starts each case's name.
    root: String,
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
            .with_context(|| format!("cannot unpack {} as a zip", path.display()))?
            .folder;
        Ok(Self { shown: path.into(), ..Self::of_folder(&folder)? })
    }

    pub fn of_folder(folder: &Path) -> Result<Self> {
        let mut paths = BTreeMap::new();
        let mut links = files::LinksToFolders::default();
        for step in WalkDir::new(folder).follow_links(true) {
            links.count(&step)?;
            if let Some(path) = files::walked_file(step)? {
                paths.insert(files::name_of(path.strip_prefix(folder)?), path);
            }
        }
        Ok(Self { shown: folder.into(), root: String::new(), paths })
    }

    /// Only the files of these names in `folder`.
    pub fn of_files(folder: &Path, names: &[String]) -> Self {
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        let paths = names.iter().map(|name| (name.clone(), folder.join(name))).collect();
        Self { shown: folder.into(), root: String::new(), paths }
    }

    pub fn names(&self) -> Vec<&str> {
        self.paths.keys().map(String::as_str).collect()
    }

    /// The names that start with `prefix`, but for macOS's twins.
    pub fn names_from(&self, prefix: &str) -> Vec<&str> {
        let names = self.paths.range(prefix.to_string()..).map(|(name, _)| name.as_str());
        let names = names.take_while(|name| name.starts_with(prefix));
        names.filter(|name| !files::split(name).1.starts_with("._")).collect()
    }

    /// The files and folders directly in `folder`. Its name ends in `/`, as theirs do.
    pub fn children(&self, folder: &str) -> Vec<&str> {
        let mut children = Vec::new();
        for name in self.names_from(folder) {
            let slash = name[folder.len()..].find('/');
            children.push(slash.map_or(name, |slash| &name[..=folder.len() + slash]));
        }
        children.dedup();
        children.retain(|name| !name[folder.len()..].starts_with('.'));
        children
    }

    /// The part of this that lies in `folder`, which is empty or ends in `/`.
    pub fn within(&self, folder: &str) -> Self {
        let mut paths = BTreeMap::new();
        for name in self.names_from(folder) {
            paths.insert(name[folder.len()..].into(), self.paths[name].clone());
        }
        Self { shown: self.shown.clone(), root: format!("{}{folder}", self.root), paths }
    }

    /// What starts the name of each of its cases.
    pub fn root(&self) -> &str {
        &self.root
    }

    pub fn path(&self, name: &str) -> Option<&Path> {
        self.paths.get(name).map(PathBuf::as_path)
    }

    /// From now on, the files of these names lie at these paths.
    pub fn relocate(&mut self, files: Vec<(String, PathBuf)>) {
        self.paths.extend(files);
    }

    pub fn remove(&mut self, names: &[String]) {
        for name in names {
            self.paths.remove(name);
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.paths.contains_key(name)
    }

    pub fn program(&self, name: &str) -> Supplied {
        let Some(path) = self.path(name).filter(|path| path.is_file()) else {
            return Supplied::unusable(self.show(name), "the package lacks this file");
        };
        let mut source = Source { name: self.show(name), ..Source::new(path) };
        // A link such as `valida.py` may lead to `/bin/true`.
        source.language.take_if(|_| compile::is_machine_code(path));
        if source.is_python_2() { Supplied::unusable(source.name, PYTHON_2) } else { source.into() }
    }

    /// Its folders and zips, as the user knows them, if any of those has a settings file beside it.
    pub fn problems_with_settings(&self) -> Vec<PathBuf> {
        let mut problems = Vec::new();
        let mut has_settings = self.has(DEFAULTS);
        for child in self.children("") {
            if let Some(name) = child.strip_suffix('/').or(child.strip_suffix(".zip")) {
                has_settings |= self.has(&format!("{name}{SUFFIX}"));
                problems.push(self.show(child.trim_end_matches('/')).into());
            }
        }
        if has_settings { problems } else { Vec::new() }
    }

    /// The folders that hold a file of this name.
    pub fn folders_with(&self, file_name: &str) -> Result<Vec<PathBuf>> {
        let found = self.paths.values().filter(|path| path.ends_with(file_name));
        found.map(|path| Ok(std::path::absolute(path)?.with_file_name(""))).collect()
    }

    /// The name of the folder that is listed, or of the zip without its extension.
    pub fn folder_name(&self) -> String {
        let folder = self.shown.join(&self.root);
        let folder = folder.canonicalize().unwrap_or(folder);
        let name = folder.file_name().unwrap_or_default().display().to_string();
        name.trim_end_matches(".zip").into()
    }

    /// A file's path as the user knows it.
    pub fn show(&self, name: &str) -> String {
        self.shown.join(&self.root).join(name).display().to_string()
    }

    pub fn file(&self, name: &str) -> Result<PackageFile> {
        let path = self.path(name).with_context(|| format!("there is no {}", self.show(name)))?;
        Ok(PackageFile { shown: self.show(name), text: text::read_string(path)? })
    }

    pub fn optional_file(&self, name: &str) -> Result<Option<PackageFile>> {
        if self.has(name) { self.file(name).map(Some) } else { Ok(None) }
    }

    /// The case of these two files. It has a defect if either is missing.
    pub fn case(&self, input: &str, answer: Option<&str>, kind: CaseKind) -> Case {
        let mut case = Case {
            name: format!("{}{}", self.root, layout::case_name(input)),
            kind,
            input: self.paths.get(input).cloned().unwrap_or_default(),
            answer: answer.and_then(|answer| self.paths.get(answer)).cloned(),
            ..Case::default()
        };
        if case.answer.is_none() && kind != CaseKind::Refused {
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

    /// The case of an answer that has no input.
    pub fn orphan(&self, answer: &str) -> Case {
        let defect = format!("{} is an answer without its input", self.show(answer));
        let name = format!("{}{}", self.root, layout::case_name(answer));
        Case { name, defect: Some(Defect::Broken(defect)), ..Case::default() }
    }

    /// The cases that some of its files make up.
    pub fn cases(&self, pairing: &Pairing, kind_of: impl Fn(&str) -> CaseKind) -> Vec<Case> {
        let tests =
            pairing.tests.iter().map(|&(input, answer)| self.case(input, answer, kind_of(input)));
        tests.chain(pairing.orphans.iter().map(|answer| self.orphan(answer))).collect()
    }
}
