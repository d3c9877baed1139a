//! Keeps `bits/stdc++.h` precompiled, and a list of its names, for each compiler and set of flags.
//!
//! The cache only saves time. A damaged header is made again, and where that fails, a source is
//! compiled without it.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::dialect::{Dialect, NEWEST_CPP};
use super::language::Language;
use super::template::Values;
use super::{COMPILER_LIMITS, Source};
use crate::files::{fingerprint::Fingerprint, scratch::Scratch, text};
use crate::process::{self, Ending, Launch};
use crate::progress;

/// With other values of these, the compiler may find other headers.
const SEARCH_VARIABLES: [&str; 2] = ["CPATH", "CPLUS_INCLUDE_PATH"];

pub struct Headers {
    cache: Option<PathBuf>,
    scratch: Arc<Scratch>,
    /// Holds a header of the same name for a compiler that has none.
    pub stand_ins: PathBuf,
    folders: Mutex<HashMap<HeaderKey, Option<PathBuf>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct HeaderKey {
    compiler: Vec<OsString>,
    flags: String,
    macros: &'static [&'static str],
    own_flags: Vec<String>,
}

impl HeaderKey {
    fn new(source: &Source, language: &Language, flags: String) -> Self {
        let compiler = source.compiler(language);
        Self {
            compiler,
            flags,
            macros: source.rules.home.macros,
            own_flags: source.rules.flags.clone(),
        }
    }
}

impl Headers {
    pub fn new(cache: Option<PathBuf>, scratch: Arc<Scratch>) -> Result<Self> {
        let stand_ins = scratch.path().join("stand-ins");
        fs::create_dir_all(stand_ins.join("bits"))?;
        fs::write(stand_ins.join("bits/stdc++.h"), include_str!("stdc++.h"))?;
        Ok(Self { cache, scratch, stand_ins, folders: Mutex::default() })
    }

    /// A folder for the include path, in which the compiler finds the header ready. Unless it
    /// `may_compile` the header now, that must have been done before.
    pub fn folder_for(
        &self,
        source: &Source,
        dialect: Dialect,
        may_compile: bool,
    ) -> Option<PathBuf> {
        let language = source.language?;
        let header = language.heavy_header?;
        if !starts_by_including(&text::read_string(&source.file).ok()?, header) {
            return None;
        }
        let mode = language.sanitize.filter(|_| source.sanitize).unwrap_or(language.usual);
        let key = HeaderKey::new(source, language, format!("{} {mode}", dialect.flags));
        let mut folders = self.folders.lock().expect("no thread panics while it holds this");
        if !folders.contains_key(&key) {
            let folder = self.cache.as_ref()?.join(self.folder_name(&key, language, header).ok()?);
            if !may_compile && !folder.exists() {
                return None;
            }
            let prepared = self.prepare(&key, language, header, folder).ok();
            folders.insert(key.clone(), prepared);
        }
        folders[&key].clone()
    }

    /// Whether `name` occurs in the standard headers of the newest C++, or that cannot be told.
    pub fn newest_may_hold(&self, source: &Source, name: &str) -> bool {
        self.newest_names(source).map_or(true, |names| names.lines().any(|known| known == name))
    }

    /// A line for each name. Finding them takes as long as a compile, so they are kept too.
    fn newest_names(&self, source: &Source) -> Result<String> {
        let language = source.language.context("it is no source")?;
        let header = language.heavy_header.context("it has no standard headers")?;
        let key = HeaderKey::new(source, language, format!("{NEWEST_CPP} -E -P -dD"));
        let cache = self.cache.as_ref().context("there is no cache")?;
        let kept = cache.join(self.folder_name(&key, language, header)?).with_extension("names");
        if let Ok(names) = fs::read_to_string(&kept) {
            return Ok(names);
        }
        // A user's own header of that name may hold only a part of the standard.
        let includes = format!("#include <{header}>\n{}", include_str!("stdc++.h"));
        let includes = self.scratch.file(includes.as_bytes())?;
        let expanded = self.scratch.file(b"")?.into_temp_path();
        let (ending, _) = self.run(self.command(&key, language, "", includes.path(), &expanded))?;
        ensure!(ending == Ending::Exited(0), "the headers cannot be read");
        let text = text::read_string(&expanded)?;
        let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let names = Vec::from_iter(BTreeSet::from_iter(words)).join("\n");
        fs::create_dir_all(cache)?;
        let draft = NamedTempFile::new_in(cache)?;
        fs::write(&draft, &names)?;
        draft.persist(kept)?;
        Ok(names)
    }

    /// The compiler's command for a file that is no solution.
    fn command(
        &self,
        key: &HeaderKey,
        language: &Language,
        more: &str,
        file: &Path,
        out: &Path,
    ) -> Vec<OsString> {
        let mut values = Values::default();
        values.set("{flags}", key.flags.split_whitespace().chain(more.split_whitespace()));
        values.set("{macros}", key.macros);
        values.set("{own-flags}", &key.own_flags);
        values.set("{source}", [file]);
        values.set("{beside}", [self.scratch.path()]);
        values.set("{include}", Vec::<OsString>::new());
        values.set("{stand-ins}", [&self.stand_ins]);
        values.set("{out}", [out]);
        [key.compiler.clone(), values.fill(language.compile)].concat()
    }

    fn prepare(
        &self,
        key: &HeaderKey,
        language: &Language,
        header: &str,
        folder: PathBuf,
    ) -> Result<PathBuf> {
        let wrapper = folder.join(header);
        let compiled = folder.join(format!("{header}.gch"));
        let proof = folder.join("checksum");
        let sources = folder.join("sources");
        fs::create_dir_all(wrapper.with_file_name(""))?;
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;

        // A second `#include` of the header looks for its text here, and is sent on to the real one.
        let forward = format!("#include_next <{header}>\n");
        let read = fs::read_to_string(&sources).unwrap_or_default();
        let is_whole = fs::read_to_string(&wrapper).is_ok_and(|text| text == forward)
            && fs::read_to_string(&proof).is_ok_and(|kept| kept == checksum(&compiled, &read));
        if is_whole {
            return Ok(folder);
        }

        let _spinner = progress::spinner(&format!("precompiling {header}, once"));
        fs::write(&wrapper, forward)?;
        let draft = folder.join("draft");
        let command = self.command(key, language, "-c -H -xc++-header", &wrapper, &draft);
        let (ending, said) = self.run(command)?;
        if ending != Ending::Exited(0) {
            fs::remove_dir_all(&folder)?;
        }
        ensure!(ending == Ending::Exited(0), "the header does not compile");
        let read = self.headers_listed_in(&said);
        fs::write(&proof, checksum(&draft, &read))?;
        fs::write(&sources, read)?;
        fs::rename(draft, compiled)?;
        Ok(folder)
    }

    /// A line for each header that `-H` has listed, but for the stand-in, which moves on every run.
    fn headers_listed_in(&self, said: &str) -> String {
        let listed = said.lines().filter(|line| line.starts_with('.'));
        let paths = listed.filter_map(|line| line.trim_start_matches('.').strip_prefix(' '));
        let lasting = paths.filter(|path| !Path::new(path).starts_with(&self.stand_ins));
        Vec::from_iter(BTreeSet::from_iter(lasting)).join("\n")
    }

    fn run(&self, command: Vec<OsString>) -> Result<(Ending, String)> {
        process::run_tool(
            Launch::tool(command, COMPILER_LIMITS, self.scratch.path()),
            &self.scratch,
        )
    }

    /// A folder's name that changes with whatever would change the compiled header.
    fn folder_name(&self, key: &HeaderKey, language: &Language, header: &str) -> Result<String> {
        let ask_version = [&key.compiler[..], &["--version".into()]].concat();
        let (_, version) = self.run(ask_version)?;
        let mut hasher = DefaultHasher::new();
        (key, version, language.compile, SEARCH_VARIABLES.map(env::var_os)).hash(&mut hasher);
        own_copies(key, header).hash(&mut hasher);
        Ok(format!("{:016x}", hasher.finish()))
    }
}

/// The files of the header's name in the folders that the user has the compiler search first.
fn own_copies(key: &HeaderKey, header: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for list in SEARCH_VARIABLES.into_iter().filter_map(env::var_os) {
        folders.extend(env::split_paths(&list));
    }
    let words = key.compiler.iter().filter_map(|word| word.to_str());
    for word in words.chain(key.own_flags.iter().map(String::as_str)) {
        folders.push(word.trim_start_matches("-I").trim_start_matches("-isystem").into());
    }
    folders.iter().flat_map(|folder| folder.join(header).canonicalize()).collect()
}

/// The compiler notices neither every kind of damage to a `compiled` header, nor a change to the
/// files that it has `read`, which are given one to a line.
fn checksum(compiled: &Path, read: &str) -> String {
    let mut print = Fingerprint::default();
    print.add_content(compiled);
    for file in read.lines() {
        print.add(fs::metadata(file).ok().map(|data| (data.len(), data.modified().ok())));
    }
    print.finish()
}

/// Whether only comments come before the `#include`. A `#define` or a `#pragma` there would change
/// what the header means.
fn starts_by_including(mut source: &str, header: &str) -> bool {
    loop {
        source = source.trim_start();
        let after_comment = match source.get(..2) {
            Some("//") => source.split_once('\n'),
            Some("/*") => source[2..].split_once("*/"),
            _ => break,
        };
        source = after_comment.map_or("", |(_, rest)| rest);
    }
    let first_line = source.lines().next().unwrap_or_default().replace([' ', '\t'], "");
    first_line.starts_with(&format!("#include<{header}>"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_comments_may_come_before_the_header() {
        for (source, is_first) in [
            ("#include <a.h>", true),
            ("// Ana\n\n/* 9\nB */ # include<a.h> // all", true),
            ("#define _GLIBCXX_DEBUG\n#include <a.h>", false),
            ("/* #include <a.h>", false),
            ("#include <b.h>\n#include <a.h>", false),
        ] {
            assert_eq!(super::starts_by_including(source, "a.h"), is_first, "{source}");
        }
    }
}
