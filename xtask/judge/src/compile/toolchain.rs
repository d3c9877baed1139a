//! Finds where a language's tools are installed, so that a confined compiler or solution can still
//! read them.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::COMPILER_LIMITS;
use super::language::Language;
use super::template::Values;
use crate::files::{fingerprint::Fingerprint, scratch::Scratch};
use crate::process::{self, Ending, Launch};

/// The folders that these name hold headers and libraries.
const SEARCH_VARIABLES: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"];
/// All that is taken of an installation whose top folder is the user's home, or holds it.
const PARTS: [&str; 5] = ["bin", "include", "lib", "lib64", "libexec"];

pub struct Toolchain {
    /// The compiler's words. They skip a launcher such as rustup's or pyenv's, which needs more of
    /// the user's files than the compiler does.
    pub compiler: Vec<OsString>,
    /// The files and folders that the compiler and its programs need.
    pub readable: Vec<PathBuf>,
    /// Its programs, and the files that the compiler names as its own.
    located: Vec<PathBuf>,
}

impl Toolchain {
    /// If the compiler does not work, that shows when it is used.
    pub fn find(
        mut compiler: Vec<OsString>,
        language: &Language,
        scratch: &Scratch,
    ) -> Result<Self> {
        let tools = &language.installation;
        let mut located = Vec::new();
        if !tools.ask.is_empty() {
            let command = compiler.iter().cloned().chain(tools.ask.iter().map(OsString::from));
            let tool = Launch::tool(command.collect(), COMPILER_LIMITS, scratch.path());
            if let (Ending::Exited(0), said) = process::run_tool(tool, scratch)? {
                located.extend(said.lines().map(PathBuf::from).filter(|path| path.is_absolute()));
            }
        }
        let mut values = Values::default();
        values.set("{located}", located.first());
        let real =
            values.fill(tools.real_compiler).into_iter().find(|file| Path::new(file).is_file());
        if let Some(file) = real.or_else(|| on_path(&compiler[0]).map(Into::into)) {
            compiler[0] = file;
        }

        let programs =
            compiler.iter().map(OsString::as_os_str).chain(tools.others.iter().map(OsStr::new));
        located.extend(programs.filter_map(on_path));
        let home = env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
        let mut readable = Vec::new();
        // A program may be a link into another installation, as in a Python environment.
        for path in
            located.iter().flat_map(|path| [Ok(path.clone()), path.canonicalize()]).flatten()
        {
            readable.extend(installation(&path, &home));
        }
        readable.extend(tools.settings_in_home.map(|name| home.join(name)));
        readable.extend(search_folders(&compiler).filter(|folder| !home.starts_with(folder)));
        readable = readable.iter().flat_map(|path| path.canonicalize()).collect();
        readable.retain(|path| !process::system_folders().any(|system| path.starts_with(system)));
        readable.sort();
        readable.dedup_by(|later, earlier| later.starts_with(earlier));
        Ok(Self { compiler, readable, located })
    }

    pub fn add_to(&self, print: &mut Fingerprint) {
        print.add((&self.compiler, SEARCH_VARIABLES.map(env::var_os)));
        for file in self.located.iter().filter(|path| path.is_file()) {
            print.add_stamp(file);
        }
    }
}

/// The file that a command of this name starts.
pub fn on_path(program: &OsStr) -> Option<PathBuf> {
    which::which_in(program, Some(process::search_path()), env::current_dir().ok()?).ok()
}

/// The installation that `path` is part of: the nearest folder with a `bin` and a `lib` in it.
fn installation(path: &Path, home: &Path) -> Vec<PathBuf> {
    let is_top = |folder: &&Path| folder.join("bin").is_dir() && folder.join("lib").is_dir();
    let holds_home = |folder: &Path| folder.canonicalize().is_ok_and(|real| home.starts_with(real));
    let mut parts = Vec::new();
    match path.ancestors().find(is_top) {
        Some(top) if holds_home(top) || top.parent().is_none() => {
            parts.extend(PARTS.map(|part| top.join(part)));
        }
        top => parts.extend(top.map(PathBuf::from)),
    }
    if path.is_file() {
        parts.push(path.into());
    }
    parts
}

/// The folders that the environment, or a flag such as `-I/opt/headers` in `$CXX`, has it search.
pub fn search_folders(compiler: &[OsString]) -> impl Iterator<Item = PathBuf> {
    let mut folders = Vec::new();
    for list in SEARCH_VARIABLES.into_iter().filter_map(env::var_os) {
        folders.extend(env::split_paths(&list));
    }
    for word in compiler[1..].iter().filter_map(|word| word.to_str()) {
        folders.extend(word.find('/').map(|start| PathBuf::from(&word[start..])));
    }
    folders
        .into_iter()
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| folder.canonicalize())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_home_folder_is_never_an_installation() {
        let home = tempfile::tempdir().unwrap();
        let home = home.path().canonicalize().unwrap();
        for folder in ["bin", "lib", "sdk/bin", "sdk/lib/gcc"] {
            fs::create_dir_all(home.join(folder)).unwrap();
        }
        assert_eq!(installation(&home.join("sdk/lib/gcc"), &home), [home.join("sdk")]);
        assert_eq!(installation(&home.join("bin"), &home), PARTS.map(|part| home.join(part)));
    }
}
