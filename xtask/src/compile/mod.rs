//! Turns a source file or an executable into a program to judge.

mod java;
pub mod language;
mod prepare;
mod program;
mod template;

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use self::language::{Attempt, Language};
use self::prepare::{Prepared, prepare};
pub use self::program::{Built, CompileError, NotBuilt, Program};
use self::template::Values;
use crate::files::{self, scratch::Scratch, text};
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

/// A file to build, and how.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub file: PathBuf,
    /// What messages call it.
    pub name: String,
    /// Without one, it must be an executable.
    pub language: Option<&'static Language>,
    /// Other files of C or C++ to compile with it, and more folders with headers.
    pub companions: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    pub sanitize: bool,
    /// A compiler and its first arguments, to use in place of the language's own.
    pub compiler: Option<Vec<OsString>>,
    /// Why it cannot be built, if its package shows that.
    pub obstacle: Option<String>,
}

impl Source {
    pub fn new(file: impl Into<PathBuf>) -> Self {
        let file = file.into();
        let name = file.display().to_string();
        Self { language: Language::of(&file), file, name, ..Self::default() }
    }

    /// A program of a package that cannot be built here, for this reason.
    pub fn unusable(name: String, reason: impl Into<String>) -> Self {
        Self { name, obstacle: Some(reason.into()), ..Self::default() }
    }

    pub fn is_python_2(&self) -> bool {
        let source = text::read_string(&self.file).unwrap_or_default();
        let first_line = source.lines().next().unwrap_or_default();
        let names_it = first_line.contains("python2") || first_line.contains("pypy2");
        first_line.starts_with("#!") && names_it || files::has_extension(&self.file, "py2")
    }

    pub fn includes_testlib(&self) -> bool {
        let source = text::read_string(&self.file).unwrap_or_default();
        let mut directives = source.lines().filter(|line| line.trim_start().starts_with('#'));
        directives.any(|line| line.contains("include") && line.contains("testlib.h"))
    }

    /// `CC` may be a path with spaces in it, or several words such as `ccache gcc`.
    fn compiler(&self, language: &Language) -> Vec<OsString> {
        if let Some(words) = &self.compiler {
            return words.clone();
        }
        let named = language.compiler_variable.and_then(|variable| env::var(variable).ok());
        match named.filter(|named| !named.trim().is_empty()) {
            Some(path) if Path::new(&path).is_file() => vec![path.into()],
            Some(words) => words.split_whitespace().map(OsString::from).collect(),
            None => vec![language.compiler.into()],
        }
    }
}

/// A compiler's words, and whether it is to sanitize, which needs libraries of its own.
type Toolchain = (Vec<OsString>, bool);

pub struct Compiler {
    scratch: Arc<Scratch>,
    /// For each compiler that was tried on a trivial source, what is wrong with it.
    defects: Mutex<HashMap<Toolchain, Option<String>>>,
}

impl Compiler {
    pub fn new(scratch: Arc<Scratch>) -> Self {
        Self { scratch, defects: Mutex::default() }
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
        let built = self.compile(source, language)?;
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
        let key = (compiler.clone(), source.sanitize);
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
        files::write(&file, language.trivial)?;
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
                fs::set_permissions(&copy, fs::Permissions::from_mode(0o700))?;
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
        for attempt in language.attempts_for(&source.file) {
            let (ending, said) = self.attempt(source, language, attempt, &values)?;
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
                    program.remark = attempt.remark;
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
        // The attempt with the fewest errors came nearest to what the author meant.
        refusals.sort_by_key(|said| said.matches("error").count());
        Ok(Err(NotBuilt::Refused(refusals[0].chars().take(ERRORS_KEPT).collect())))
    }

    /// Runs the compiler with one set of flags, and gives how it ended and what it said.
    fn attempt(
        &self,
        source: &Source,
        language: &Language,
        attempt: Attempt,
        values: &Values,
    ) -> Result<(Ending, String)> {
        let run_with = |mode: &str| {
            let mut values = values.clone();
            values.set("{flags}", values.fill(&format!("{} {mode}", attempt.flags)));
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

/// Enough of a source to know an executable by, or why it cannot be read.
fn first_bytes(source: &Source) -> Result<Vec<u8>, String> {
    if let Some(obstacle) = &source.obstacle {
        return Err(obstacle.clone());
    }
    if !source.file.is_file() {
        return Err(format!("there is no file {}", source.name));
    }
    let mut start = Vec::new();
    File::open(&source.file)
        .and_then(|file| file.take(4).read_to_end(&mut start))
        .map_err(|cause| format!("cannot read {}: {cause}", source.name))?;
    Ok(start)
}
