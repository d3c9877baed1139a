//! Turns a source file or an executable into a program to judge.

mod java;
pub mod language;
mod precompiled;
mod prepare;
mod program;
mod source;
mod template;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use fs_err as fs;

use self::language::{Dialect, Language};
use self::precompiled::Headers;
use self::prepare::{Prepared, prepare};
pub use self::program::{Built, CompileError, NotBuilt, Program};
use self::source::first_bytes;
pub use self::source::{Source, Supplied};
use self::template::Values;
use crate::files::{self, scratch::Scratch};
use crate::process::{self, Ending, Limits, MB};

pub const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(20), memory: 2048 * MB, stack: None, output: 1024 * MB };
/// A compiler deletes its files when it fails, so this much must be free for a failure to count.
pub const ROOM_TO_COMPILE: u64 = 32 * MB;
/// How many characters are kept of a compiler's errors, and of its warnings.
const ERRORS_KEPT: usize = 16 << 10;
const WARNINGS_KEPT: usize = 4 << 10;
/// How a script starts, then the executables of Linux, of macOS in its two forms, and of Windows.
const EXECUTABLE_STARTS: [&[u8]; 5] =
    [b"#!", b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"MZ"];

/// What decides whether a language's tools work.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Tools {
    compiler: Vec<OsString>,
    /// Sanitizing needs libraries of its own.
    sanitize: bool,
}

pub struct Compiler {
    scratch: Arc<Scratch>,
    headers: Headers,
    /// For each compiler that was tried on a trivial source, what is wrong with it.
    defects: Mutex<HashMap<Tools, Option<String>>>,
}

impl Compiler {
    /// Precompiled headers are kept in `cache`, if there is one.
    pub fn new(scratch: Arc<Scratch>, cache: Option<PathBuf>) -> Self {
        Self { headers: Headers::new(cache, scratch.clone()), scratch, defects: Mutex::default() }
    }

    /// An error is the judge's own trouble, never the file's.
    pub fn build(&self, source: &Source) -> Result<Built> {
        let start = match first_bytes(source) {
            Ok(start) => start,
            Err(reason) => return Ok(Err(NotBuilt::Unusable(reason))),
        };
        let Some(language) = source.language else {
            if EXECUTABLE_STARTS.iter().any(|known| start.starts_with(known)) {
                return self.executable(source).map(Ok);
            }
            let reason = format!("it is no executable, and none of {}", language::list());
            return Ok(Err(NotBuilt::Unusable(reason)));
        };
        let mut built = self.compile(source, language)?;
        if built.is_err()
            && let Some(whole) = source.with_helpers()
            && let Ok(program) = self.compile(&whole, language)?
        {
            built = Ok(program);
        }
        if built.as_ref().is_err_and(NotBuilt::is_compile_error) {
            self.scratch.require_room(ROOM_TO_COMPILE)?;
            if let Some(defect) = self.defect(source)? {
                return Ok(Err(NotBuilt::NoCompiler(defect)));
            }
        }
        Ok(built)
    }

    /// What is wrong with the tools for this source, if they cannot build and run a trivial one.
    /// Each compiler is tried once.
    pub fn defect(&self, source: &Source) -> Result<Option<String>> {
        let Some(language) = source.language else { return Ok(None) };
        let compiler = source.compiler(language);
        let key = Tools { compiler: compiler.clone(), sanitize: source.sanitize };
        let mut defects = self.defects.lock().expect("no thread panics while it holds this");
        if !defects.contains_key(&key) {
            let tool = compiler[0].display();
            let failure = self.try_trivial(source, language)?;
            let defect = failure.map(|said| {
                format!(
                    "`{tool}` fails even on a trivial program; is it installed? {}",
                    said.trim()
                )
            });
            defects.insert(key.clone(), defect);
        }
        Ok(defects[&key].clone())
    }

    /// What was said, if the trivial program failed.
    fn try_trivial(&self, like: &Source, language: &'static Language) -> Result<Option<String>> {
        let folder = self.scratch.folder()?;
        let file = folder.path().join("trivial").with_extension(language.extensions[0]);
        fs::write(&file, language.trivial)?;
        let trivial =
            Source { file, name: "trivial".into(), companions: Vec::new(), ..like.clone() };
        let program = match self.compile(&trivial, language)? {
            Ok(program) => program,
            Err(failure) => return Ok(Some(failure.words())),
        };
        let stdout = self.scratch.file(b"")?;
        let usage =
            process::run(program.launch(folder.path(), COMPILER_LIMITS), None, stdout.path())?;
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
                files::copy(&source.file, &copy)?;
                fs::set_permissions(&copy, std::fs::Permissions::from_mode(0o700))?;
                let folder = Some(Arc::new(folder));
                return Ok(Program { command: vec![copy.into()], folder, ..program });
            }
        }
        Ok(program)
    }

    fn compile(&self, source: &Source, language: &'static Language) -> Result<Built> {
        let dir = self.scratch.folder()?;
        let Prepared { mut values, renames } = prepare(source, language, dir.path())?;
        let mut program = Program {
            origin: source.file.clone(),
            name: source.name.clone(),
            language: Some(language),
            is_sanitized: source.sanitize && language.sanitize.is_some(),
            renames,
            ..Program::default()
        };
        let mut refusals = Vec::new();
        for dialect in language.dialects_for(&source.file) {
            // Few sources need a later dialect, so those get no header of 100 MB.
            let header =
                if refusals.is_empty() { self.headers.folder_for(source, dialect) } else { None };
            let (ending, said) = match header {
                Some(folder) => {
                    self.run_compiler_with_header(source, language, dialect, &values, &folder)?
                }
                None => self.run_compiler(source, language, dialect, &values)?,
            };
            let said = program.with_own_paths(&said);
            let tool = || source.compiler(language)[0].display().to_string();
            let failure = match ending {
                Ending::Exited(0) => {
                    // Only `compile.py` writes this.
                    let interpreter = fs::read_to_string(dir.path().join("interpreter"));
                    values.set("{interpreter}", [interpreter.unwrap_or_default()]);
                    program.command = values.fill(language.run);
                    if let Some((name, value)) = language.run_variable {
                        program.variables.push((name.into(), values.fill(value).remove(0)));
                    }
                    program.warnings = said.chars().take(WARNINGS_KEPT).collect();
                    program.remark = dialect.remark;
                    program.folder = Some(Arc::new(dir));
                    return Ok(Ok(program));
                }
                Ending::Exited(_) => {
                    refusals.push(said);
                    continue;
                }
                Ending::Exceeded(limit) => NotBuilt::CompilerExceeded(limit),
                Ending::Killed(signal) => {
                    NotBuilt::NoCompiler(format!("`{}` ended with {signal}", tool()))
                }
                Ending::NotStarted(_) => {
                    NotBuilt::NoCompiler(format!("cannot run `{}`; is it installed?", tool()))
                }
            };
            return Ok(Err(failure));
        }
        // The dialect with the fewest errors came nearest to what the author meant.
        refusals.sort_by_key(|said| said.matches("error").count());
        Ok(Err(NotBuilt::Refused(refusals[0].chars().take(ERRORS_KEPT).collect())))
    }

    /// Only a success counts. Any failure is found again without the header, so that no verdict
    /// depends on it.
    fn run_compiler_with_header(
        &self,
        source: &Source,
        language: &Language,
        dialect: Dialect,
        values: &Values,
        folder: &Path,
    ) -> Result<(Ending, String)> {
        let mut with_header = values.clone();
        with_header.set("{include}", source.include.iter().map(PathBuf::as_path).chain([folder]));
        match self.run_compiler(source, language, dialect, &with_header)? {
            (Ending::Exited(0), said) => {
                Ok((Ending::Exited(0), said.replace(&folder.join("").display().to_string(), "")))
            }
            _ => self.run_compiler(source, language, dialect, values),
        }
    }

    /// Runs the compiler with one set of flags, and gives how it ended and what it said.
    fn run_compiler(
        &self,
        source: &Source,
        language: &Language,
        dialect: Dialect,
        values: &Values,
    ) -> Result<(Ending, String)> {
        let run_with = |mode: &str| {
            let mut values = values.clone();
            values.set("{flags}", values.fill(&format!("{} {mode}", dialect.flags)));
            let command = [source.compiler(language), values.fill(language.compile)].concat();
            process::run_tool(command, COMPILER_LIMITS, &self.scratch)
        };
        if let Some(mode) = language.sanitize.filter(|_| source.sanitize) {
            return run_with(mode);
        }
        let (ending, said) = run_with(language.usual)?;
        if language.phrases.no_static_library.is_some_and(|phrase| said.contains(phrase)) {
            return run_with("");
        }
        Ok((ending, said))
    }
}
