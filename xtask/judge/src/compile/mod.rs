//! Turns a source file or an executable into a program to judge.

mod build;
mod cache;
mod dependencies;
mod dialect;
mod first_error;
mod grader;
pub mod habits;
mod imports;
mod java;
pub mod language;
mod precompiled;
mod prepare;
mod program;
mod python;
mod rules;
mod scripts;
mod source;
mod stack;
mod template;
mod toolchain;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, bail};
use fs_err as fs;

pub use self::grader::{Grader, GraderFiles};
use self::language::Language;
use self::precompiled::Headers;
pub use self::program::{Built, CompileError, NotBuilt, Program};
pub use self::rules::BuildRules;
use self::source::first_bytes;
pub use self::source::{Source, Supplied};
use self::toolchain::Toolchain;
use crate::files::{fingerprint::Fingerprint, scratch::Scratch};
use crate::process::{self, Ending, Limits, MB, Views};

pub const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(20), memory: 2048 * MB, stack: None, output: 1024 * MB };
/// A compiler deletes its files when it fails, so this much must be free for a failure to count.
pub const ROOM_TO_COMPILE: u64 = 32 * MB;
/// How a script starts, then the executables of Linux, of macOS in its two forms, and of Windows.
const EXECUTABLE_STARTS: [&[u8]; 5] =
    [b"#!", b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"MZ"];

/// Whether a file is an executable of Linux or macOS. A text may start as a script does, or as `MZ`.
pub fn is_machine_code(file: &Path) -> bool {
    first_bytes(&Source::new(file))
        .is_ok_and(|start| start.len() == 4 && EXECUTABLE_STARTS.contains(&&*start))
}

/// Whether a file starts as a script or an executable of any system does.
pub fn is_executable(file: &Path) -> bool {
    first_bytes(&Source::new(file))
        .is_ok_and(|start| EXECUTABLE_STARTS.iter().any(|known| start.starts_with(known)))
}

/// What decides whether a language's tools pass their trial on a trivial source.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Trial {
    compiler: Vec<OsString>,
    /// Sanitizing needs libraries of its own.
    sanitize: bool,
    is_confined: bool,
    flags: Vec<String>,
}

pub struct Compiler {
    scratch: Arc<Scratch>,
    cache: Option<PathBuf>,
    headers: Headers,
    /// What confined compilers and their programs see.
    pub views: Views,
    /// For each compiler that was tried on a trivial source, what is wrong with it.
    defects: Mutex<HashMap<Trial, Option<String>>>,
    /// Those that confined builds have used, by the compiler's words.
    toolchains: Mutex<HashMap<Vec<OsString>, Arc<Toolchain>>>,
}

impl Compiler {
    /// Precompiled headers and compiled tools are kept in `cache`, if there is one.
    pub fn new(scratch: Arc<Scratch>, cache: Option<PathBuf>) -> Result<Self> {
        let headers = Headers::new(cache.clone(), scratch.clone())?;
        Ok(Self {
            cache,
            headers,
            scratch,
            views: Views::default(),
            defects: Mutex::default(),
            toolchains: Mutex::default(),
        })
    }

    fn toolchain(&self, source: &Source, language: &Language) -> Result<Arc<Toolchain>> {
        let compiler = source.compiler(language);
        let mut known = self.toolchains.lock().expect("no thread panics while it holds this");
        if !known.contains_key(&compiler) {
            let toolchain = Toolchain::find(compiler.clone(), language, &self.scratch)?;
            known.insert(compiler.clone(), toolchain.into());
        }
        Ok(known[&compiler].clone())
    }

    /// A hash of a source's compiler and of all its files, with their names. `rules` is that of its
    /// [`BuildRules`].
    pub fn hash_of(&self, source: &Source, rules: &str) -> Result<String> {
        let mut print = Fingerprint::default();
        print.add((rules, &source.name));
        self.add_tools_for(source, &mut print)?;
        for (name, file) in source.own_files.as_deref().unwrap_or_default() {
            print.add((name, source.helpers.contains(file)));
            print.add_content(file);
        }
        if source.own_files.is_none() {
            for file in self.files_of(source)? {
                print.add_content(&file);
            }
        }
        Ok(print.finish())
    }

    /// Adds what changes when the tools for this source are replaced.
    fn add_tools_for(&self, source: &Source, print: &mut Fingerprint) -> Result<()> {
        if let Some(language) = source.language {
            self.toolchain(source, language)?.add_to(print);
        }
        Ok(())
    }

    /// All that confined programs have been allowed to read, besides their own files.
    pub fn opened_paths(&self) -> Vec<PathBuf> {
        let known = self.toolchains.lock().expect("no thread panics while it holds this");
        let installed = known.values().flat_map(|toolchain| toolchain.readable.clone());
        process::system_folders().chain(installed).collect()
    }

    /// What is wrong with the source is in the result, and is no error.
    pub fn build(&self, source: &Source) -> Result<Built> {
        let start = match first_bytes(source) {
            Ok(start) => start,
            Err(reason) if source.own_files.is_some() && source.file.is_file() => bail!(reason),
            Err(reason) => return Ok(Err(NotBuilt::Unusable(reason))),
        };
        if source.is_build_script {
            return self.build_by_script(source);
        }
        let Some(language) = source.language else {
            if source.is_tool && start.starts_with(b"#!") && cfg!(unix) {
                return scripts::program(source).map(Ok);
            }
            if is_executable(&source.file) {
                return self.executable(source).map(Ok);
            }
            let reason = format!("it is no executable, and none of {}", language::list());
            return Ok(Err(NotBuilt::Unusable(reason)));
        };
        if let Some(objection) = source.rules.objection(language, fs::metadata(&source.file)?.len())
        {
            return Ok(Err(NotBuilt::Unusable(objection)));
        }
        let attempt = || self.compile_with_any_helpers(source, language);
        let has_failed = |built: &Built| built.as_ref().is_err_and(NotBuilt::is_compile_error);
        let mut built = attempt()?;
        if has_failed(&built) && self.scratch.room()? < COMPILER_LIMITS.output {
            // The compiler has deleted its files by now, so it must be seen at work.
            built = self.scratch.unless_it_fills(attempt, has_failed)?;
        }
        if has_failed(&built) {
            self.scratch.require_room(ROOM_TO_COMPILE)?;
            if let Some(defect) = self.defect(source)? {
                return Ok(Err(NotBuilt::NoCompiler(defect)));
            }
            if let Some(defect) = self.defect_of_grader(source, language)? {
                return Ok(Err(NotBuilt::NoCompiler(defect)));
            }
        }
        Ok(built)
    }

    fn compile_with_any_helpers(
        &self,
        source: &Source,
        language: &'static Language,
    ) -> Result<Built> {
        let built = self.compile(source, language)?;
        if built.is_err()
            && let Some(whole) = source.with_helpers()
            && let Ok(program) = self.compile(&whole, language)?
        {
            return Ok(Ok(program));
        }
        Ok(built)
    }

    /// What is wrong with the tools for this source, if they cannot build and run a trivial one.
    /// Each compiler is tried once.
    pub fn defect(&self, source: &Source) -> Result<Option<String>> {
        let Some(language) = source.language else { return Ok(None) };
        let compiler = source.compiler(language);
        let is_confined = source.own_files.is_some();
        let flags = if language.links_sources { source.rules.flags.clone() } else { Vec::new() };
        let key = Trial {
            compiler: compiler.clone(),
            sanitize: source.sanitize,
            is_confined,
            flags: flags.clone(),
        };
        let mut defects = self.defects.lock().expect("no thread panics while it holds this");
        if !defects.contains_key(&key) {
            let tool = compiler[0].display();
            let mut defect = None;
            if let Some(said) = self.try_trivial(source, language, is_confined)? {
                let trouble = if is_confined && self.try_trivial(source, language, false)?.is_none()
                {
                    "works, but not when it may read only its own installation, as marking \
                     demands; put the real program first on the PATH, or in CC or CXX, and not a script that starts it."
                } else if !flags.is_empty() {
                    "fails even on a trivial program; are the flags right?"
                } else {
                    "fails even on a trivial program; is it installed?"
                };
                defect = Some(format!("`{tool}` {trouble} {}", said.trim()));
            }
            defects.insert(key.clone(), defect);
        }
        Ok(defects[&key].clone())
    }

    /// What was said, if the trivial program failed.
    fn try_trivial(
        &self,
        like: &Source,
        language: &'static Language,
        is_confined: bool,
    ) -> Result<Option<String>> {
        let folder = self.scratch.folder()?;
        let name = format!("trivial.{}", language.extensions[0]);
        let file = folder.path().join(&name);
        fs::write(&file, language.trivial)?;
        let trivial = Source {
            own_files: is_confined.then(|| [(name.clone(), file.clone())].into()),
            name,
            sanitize: like.sanitize,
            compiler: Some(like.compiler(language)),
            rules: BuildRules { flags: like.rules.flags.clone(), ..BuildRules::default() }.into(),
            ..Source::new(file)
        };
        let program = match self.compile(&trivial, language)? {
            Ok(program) => program,
            Err(failure) => return Ok(Some(failure.words())),
        };
        let stdout = self.scratch.file(b"")?;
        let launch =
            program.confined_launch(folder.path(), COMPILER_LIMITS, vec![folder.path().into()]);
        let usage = process::run(launch, None, stdout.path())?;
        if usage.ending == Ending::Exited(0) {
            return Ok(None);
        }
        Ok(Some(format!("It {}. {}", usage.ending.describe(COMPILER_LIMITS), usage.stderr)))
    }

    /// A file loses its execute bit in a zip or an e-mail. Then a copy gets one.
    fn executable(&self, source: &Source) -> Result<Program> {
        let program = Program::executable(path::absolute(&source.file)?, &source.name);
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;

            if source.file.metadata()?.permissions().mode() & 0o111 == 0 {
                let folder = self.scratch.folder()?;
                let copy = folder.path().join("solution");
                crate::files::copy(&source.file, &copy)?;
                fs::set_permissions(&copy, std::fs::Permissions::from_mode(0o700))?;
                let folder = Some(Arc::new(folder));
                return Ok(Program { command: vec![copy.into()], folder, ..program });
            }
        }
        Ok(program)
    }
}
