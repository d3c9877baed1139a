//! Keeps `bits/stdc++.h` precompiled, and a list of its names, for each compiler and set of flags.
//!
//! The cache only saves time. A damaged header is made again, and where that fails, a source is
//! compiled without it.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};

use super::cache::CacheEntry;
use super::dialect::{Dialect, NEWEST_CPP};
use super::language::Language;
use super::template::Values;
use super::toolchain::search_folders;
use super::{COMPILER_LIMITS, Source, dependencies};
use crate::files::{fingerprint::Fingerprint, scratch::Scratch, text};
use crate::process::{self, Ending, Launch};
use crate::progress;

pub struct Headers {
    cache: Option<PathBuf>,
    scratch: Arc<Scratch>,
    /// Holds a header of the same name for a compiler that has none.
    pub stand_ins: PathBuf,
    folders: Mutex<HashMap<HeaderKey, Option<PathBuf>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
            let entry = self.entry("headers", &key, language, header).ok()?;
            let mut is_ready = entry.is_whole();
            if !is_ready && !may_compile {
                return None;
            }
            is_ready = is_ready
                || entry.fill(|folder| self.precompile(&key, language, header, folder)).is_ok();
            folders.insert(key.clone(), is_ready.then_some(entry.folder));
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
        let entry = self.entry("names", &key, language, header)?;
        let kept = entry.folder.join("names");
        if !entry.is_whole() {
            entry.fill(|_| {
                // A user's own header of that name may hold only a part of the standard.
                let includes = format!("#include <{header}>\n{}", include_str!("stdc++.h"));
                let includes = self.scratch.file(includes.as_bytes())?;
                let read = self.compile(&key, language, "", includes.path(), &kept)?;
                let text = text::read_string(&kept)?;
                let words =
                    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
                fs::write(&kept, Vec::from_iter(BTreeSet::from_iter(words)).join("\n"))?;
                Ok(read)
            })?;
        }
        Ok(fs::read_to_string(kept)?)
    }

    /// Compiles a file that is no solution, and gives the lasting files that were read for it.
    fn compile(
        &self,
        key: &HeaderKey,
        language: &Language,
        more: &str,
        file: &Path,
        out: &Path,
    ) -> Result<Vec<PathBuf>> {
        let mut values = Values::default();
        values.set("{flags}", key.flags.split_whitespace().chain(more.split_whitespace()));
        values.set("{macros}", key.macros);
        values.set("{own-flags}", &key.own_flags);
        values.set("{source}", [file]);
        values.set("{beside}", [self.scratch.path()]);
        values.set("{include}", Vec::<OsString>::new());
        values.set("{stand-ins}", [&self.stand_ins]);
        values.set("{out}", [out]);
        let list = self.scratch.file(b"")?.into_temp_path();
        let listing = vec!["-MD".into(), "-MF".into(), list.as_os_str().into()];
        let (ending, _) =
            self.run([key.compiler.clone(), values.fill(language.compile), listing].concat())?;
        ensure!(ending == Ending::Exited(0), "the header does not compile");
        let mut read = dependencies::read(&list)?;
        read.retain(|file| !file.starts_with(self.scratch.path()));
        Ok(read)
    }

    fn precompile(
        &self,
        key: &HeaderKey,
        language: &Language,
        header: &str,
        folder: &Path,
    ) -> Result<Vec<PathBuf>> {
        let _spinner = progress::spinner(&format!("precompiling {header}, once"));
        let wrapper = folder.join(header);
        fs::create_dir_all(wrapper.with_file_name(""))?;
        // A second `#include` of the header looks for its text here, and is sent on to the real one.
        fs::write(&wrapper, format!("#include_next <{header}>\n"))?;
        self.compile(
            key,
            language,
            "-c -xc++-header",
            &wrapper,
            &wrapper.with_added_extension("gch"),
        )
    }

    fn run(&self, command: Vec<OsString>) -> Result<(Ending, String)> {
        process::run_tool(
            Launch::tool(command, COMPILER_LIMITS, self.scratch.path()),
            &self.scratch,
        )
    }

    fn entry(
        &self,
        kind: &str,
        key: &HeaderKey,
        language: &Language,
        header: &str,
    ) -> Result<CacheEntry> {
        let (_, version) = self.run([&key.compiler[..], &["--version".into()]].concat())?;
        let mut print = Fingerprint::default();
        print.add((key, version, language.compile));
        for folder in search_folders(&key.compiler) {
            // A new header there would be found before those that were read.
            print.add((folder.join(header).exists(), folder));
        }
        CacheEntry::open(self.cache.as_ref().context("there is no cache")?, kind, print)
    }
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
