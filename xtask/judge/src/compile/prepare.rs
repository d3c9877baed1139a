//! Puts a source where and how its compiler wants it, without writing beside the original.

use std::cmp::Reverse;
use std::env::{self, consts::EXE_EXTENSION};
use std::ffi::OsString;
use std::path::{self, Component, Path, PathBuf};

use anyhow::Result;
use fs_err as fs;

use super::Source;
use super::java;
use super::language::Language;
use super::template::Values;
use crate::files::{self, text};

pub struct Prepared {
    pub values: Values,
    /// As in [`Program`](super::Program).
    pub renames: Vec<(String, String)>,
}

/// A pupil's source as it lies among copies of that pupil's files, which are made in `folder`.
pub fn isolate(source: &Source, own_files: &[(String, PathBuf)], folder: &Path) -> Result<Source> {
    let mut isolated = source.clone();
    for (name, original) in own_files.iter().filter(|(_, original)| original.is_file()) {
        // A file's name may have held `..\`, which must not lead out of the folder.
        let name = &as_compilers_open(name);
        let parts =
            Path::new(name).components().filter(|part| matches!(part, Component::Normal(_)));
        let copy = folder.join(PathBuf::from_iter(parts));
        fs::create_dir_all(copy.with_file_name(""))?;
        files::copy(original, &copy)?;
        for path in isolated.companions.iter_mut().chain([&mut isolated.file]) {
            if path == original {
                path.clone_from(&copy);
            }
        }
    }
    Ok(isolated)
}

/// On Windows, GCC cannot open a path with letters outside the system's code page.
fn as_compilers_open(name: &str) -> String {
    let (folder, file) = files::split(name);
    let folder = if cfg!(windows) {
        folder.replace(|letter: char| !letter.is_ascii(), "_")
    } else {
        folder.into()
    };
    files::storable(&(folder + file))
}

/// `dir` is the fresh folder that the program is built in.
pub fn prepare(source: &Source, language: &Language, dir: &Path) -> Result<Prepared> {
    let original = path::absolute(&source.file)?;
    let beside = original.with_file_name("");
    // Free Pascal cannot open a path that is not UTF-8, and on Windows only ASCII is safe.
    let is_path_usable = original.to_str().is_some_and(|path| path.is_ascii() || !cfg!(windows));
    let text = compilable_text(&original, language)?;
    let mut values = Values::default();

    let copies = dir.join("copies");
    let mut helpers = copies.clone();
    let mut file = original.clone();
    if language.has_classes {
        let names = java::names(&String::from_utf8_lossy(&text));
        helpers.extend(&names.package);
        file = dir.join(format!("{}.java", names.file));
        values.set("{class}", [names.main_class()]);
        values.set("{helpers}", [source_path(&copies, &beside, &names.package)]);
    } else if text != fs::read(&original)? || Language::of(&original).is_none() || !is_path_usable {
        file = helpers.join("source").with_extension(language.extensions[0]);
    }
    if file != original {
        mirror(&beside, &helpers, language)?;
        // The mirror may have a link of this name, which must not be written through.
        _ = fs::remove_file(&file);
        fs::write(&file, &text)?;
    }

    values.set("{source}", [&file].into_iter().chain(&source.companions));
    values.set("{beside}", [if is_path_usable { &beside } else { &helpers }]);
    values.set("{macros}", source.rules.home.macros);
    values.set("{property}", source.rules.home.java_property);
    values.set("{own-flags}", &source.rules.flags);
    values.set("{dir}", [dir]);
    values.set("{out}", [dir.join("solution").with_extension(EXE_EXTENSION)]);
    values.set("{compile.py}", [include_str!("compile.py")]);

    let own_folder = files::split(&source.name).0;
    let mut renames = vec![(file.display().to_string(), source.name.clone())];
    let scratch = dir.with_file_name("");
    for (folder, shown) in
        [(&*helpers, own_folder), (&beside, own_folder), (dir, ""), (&scratch, "")]
    {
        if folder.parent().is_some() {
            renames.push((folder.join("").display().to_string(), shown.into()));
        }
    }
    renames.sort_by_key(|(path, _)| Reverse(path.len()));
    Ok(Prepared { values, renames })
}

/// A letter of a Windows code page, which is nearly always in a comment, must not cost the points.
pub fn compilable_text(file: &Path, language: &Language) -> Result<Vec<u8>> {
    let text = text::read(file)?;
    if language.needs_utf8 {
        return Ok(String::from_utf8_lossy(&text).into_owned().into());
    }
    Ok(text)
}

/// Fills `copies` with what lies in `beside`, so that a copied source still finds its modules.
fn mirror(beside: &Path, copies: &Path, language: &Language) -> Result<()> {
    fs::create_dir_all(copies)?;
    for path in files::list(beside)? {
        let copy = copies.join(path.strip_prefix(beside)?);
        let is_helper = Language::of(&path).is_some_and(|own| own.name == language.name);
        if is_helper && let Ok(text) = compilable_text(&path, language) {
            fs::write(&copy, text)?;
            continue;
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink(&path, &copy)?;
        #[cfg(windows)]
        if path.metadata().is_ok_and(|file| file.is_file() && file.len() < crate::process::MB) {
            files::copy(&path, &copy)?;
        }
    }
    Ok(())
}

/// Where Java looks for classes: among the copies, and then in the source's tree of packages.
fn source_path(copies: &Path, beside: &Path, package: &[String]) -> OsString {
    let mut roots = vec![copies];
    if !package.is_empty() && beside.ends_with(PathBuf::from_iter(package)) {
        roots.extend(beside.ancestors().nth(package.len()));
    }
    env::join_paths(roots).unwrap_or(copies.into())
}
