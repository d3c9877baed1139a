//! Turns a source file or an executable into a program to judge.

mod java;
pub mod language;

use std::env::{self, consts::EXE_EXTENSION};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use self::language::Language;
use crate::files::text;
use crate::process::{self, Ending, Limit, Limits};
use crate::suite::settings::MB;
use crate::suite::{self as cases};

pub const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(20), memory: 2048 * MB, stack: None, output: 1024 * MB };

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub command: Vec<OsString>,
    pub variables: Vec<(String, OsString)>,
    /// The source or executable that it came from.
    pub origin: PathBuf,
    pub time_factor: u32,
    pub is_sanitized: bool,
    /// What the compiler said, shown when the solution fails.
    pub warnings: String,
    /// What a judge must offer for it to compile.
    pub remark: Option<&'static str>,
}

/// Why there is no program to judge.
#[derive(Clone, Debug)]
pub enum NotBuilt {
    /// What the compiler said, and whether the source is in a code page rather than UTF-8.
    Refused {
        said: String,
        is_code_page: bool,
    },
    CompilerExceeded(Limit),
    NoCompiler(String),
    /// It is missing, of an unknown kind, or cannot be started.
    Unusable(String),
}

pub type Built = Result<Program, NotBuilt>;

impl Program {
    pub fn executable(file: PathBuf) -> Self {
        Self { command: vec![file.clone().into()], origin: file, time_factor: 1, ..Self::default() }
    }

    pub fn with_flag(&self, flag: &str) -> Self {
        Self { command: [&self.command[..], &[flag.into()]].concat(), ..self.clone() }
    }

    /// A task's limits, as they hold for this program.
    pub fn limits(&self, task: Limits) -> Limits {
        let limits =
            Limits { time: task.time * self.time_factor, stack: Some(task.memory), ..task };
        if !self.is_sanitized {
            return limits;
        }
        // What is left of the memory limit only protects the machine.
        let memory = (8 * task.memory).max(4096 * MB);
        Limits { time: 10 * limits.time, memory, stack: Some(4 * task.memory), ..limits }
    }
}

/// How to compile.
#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    pub scratch: &'a Path,
    pub sanitize: bool,
    /// A compiler to use in place of the language's own.
    pub instead: Option<&'a OsStr>,
}

impl<'a> Compiler<'a> {
    pub fn new(scratch: &'a Path) -> Self {
        Self { scratch, sanitize: false, instead: None }
    }

    /// An error is the judge's own trouble, never the file's.
    pub fn build(&self, file: &Path) -> Result<Built> {
        let unusable = |reason: String| Ok(Err(NotBuilt::Unusable(reason)));
        if !file.is_file() {
            return unusable(format!("there is no file {}", file.display()));
        }
        let language = Language::of(file);
        let mut bytes = Vec::new();
        let most = if language.is_some() { u64::MAX } else { 4 };
        if let Err(error) =
            cases::open(file).and_then(|file| Ok(file.take(most).read_to_end(&mut bytes)?))
        {
            return unusable(format!("{error:#}"));
        }
        // A script, then the executables of Linux, of macOS in its two forms, and of Windows.
        let starts: [&[u8]; 5] =
            [b"#!", b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"MZ"];
        match language {
            Some(language) => self.compile(language, file, bytes),
            None if starts.iter().any(|start| bytes.starts_with(start)) => {
                Ok(Ok(Program::executable(path::absolute(file)?)))
            }
            None => unusable(format!("it is no executable, and none of {}", language::list())),
        }
    }

    fn compile(&self, language: &Language, file: &Path, bytes: Vec<u8>) -> Result<Built> {
        let dir = TempDir::new_in(self.scratch)?.keep();
        let (mut values, is_code_page) = prepare(language, file, bytes, &dir)?;
        let sanitize = language.sanitize.filter(|_| self.sanitize);
        let compiler = self.compiler(language);
        let attempt = |flags: &str, mode: &str| {
            let words =
                fill(&language.compile.replace("{flags}", &format!("{flags} {mode}")), &values);
            process::run_tool([compiler.clone(), words].concat(), COMPILER_LIMITS, &dir)
        };
        let standard = language::named_standard(file);
        let attempts =
            standard.as_deref().map_or(language.attempts.into(), |flags| vec![(flags, None)]);
        let mut refusals = Vec::new();
        for (flags, remark) in attempts {
            let (mut ending, mut said) = attempt(flags, sanitize.unwrap_or(language.usual))?;
            // Some systems come without static libraries.
            if sanitize.is_none() && said.contains("cannot find -l") {
                (ending, said) = attempt(flags, "")?;
            }
            match ending {
                Ending::Exited(0) => {
                    let interpreter =
                        fs::read_to_string(dir.join("interpreter")).unwrap_or_default();
                    values.push(("{interpreter}", interpreter.into()));
                    let (variables, command) = split_variables(language.run, &values);
                    return Ok(Ok(Program {
                        command,
                        variables,
                        origin: file.into(),
                        time_factor: language.time_factor,
                        is_sanitized: sanitize.is_some(),
                        warnings: said.chars().take(4096).collect(),
                        remark,
                    }));
                }
                Ending::Exceeded(limit) => return Ok(Err(NotBuilt::CompilerExceeded(limit))),
                Ending::NotStarted(_) => {
                    return Ok(Err(NotBuilt::NoCompiler(compiler[0].display().to_string())));
                }
                Ending::Exited(_) | Ending::Killed(_) => refusals.push(said),
            }
        }
        // The attempt with the fewest errors came nearest to what the author meant.
        let said = refusals.iter().min_by_key(|said| said.matches("error").count());
        let said = said.into_iter().flat_map(|said| said.chars()).take(16 << 10).collect();
        Ok(Err(NotBuilt::Refused { said, is_code_page }))
    }

    /// `CC` may be a path with spaces in it, or several words such as `ccache gcc`.
    fn compiler(&self, language: &Language) -> Vec<OsString> {
        let named = language.variable.and_then(|variable| env::var(variable).ok());
        match (self.instead, named.filter(|named| !named.trim().is_empty())) {
            (Some(compiler), _) => vec![compiler.into()],
            (_, Some(path)) if Path::new(&path).is_file() => vec![path.into()],
            (_, Some(words)) => words.split_whitespace().map(OsString::from).collect(),
            _ => vec![language.compiler.into()],
        }
    }
}

/// What each placeholder in a language's commands stands for.
type Values = Vec<(&'static str, OsString)>;

/// Copies the source to `dir` if it needs another encoding or name. Also says whether it is in a
/// code page.
fn prepare(language: &Language, file: &Path, bytes: Vec<u8>, dir: &Path) -> Result<(Values, bool)> {
    let text = text::decode(bytes.clone());
    let class =
        language.run.contains("{class}").then(|| java::names(&String::from_utf8_lossy(&text)));
    let source = match &class {
        Some(names) => dir.join(format!("{}.java", names.file)),
        None if text != bytes => dir.join(file.file_name().unwrap_or_default()),
        None if file.as_os_str().as_encoded_bytes().starts_with(b"-") => Path::new(".").join(file),
        None => file.into(),
    };
    if source.starts_with(dir) {
        fs::write(&source, &text)?;
    }
    let values = vec![
        ("{source}", source.into()),
        ("{beside}", path::absolute(file)?.with_file_name("").into()),
        ("{dir}", dir.into()),
        ("{out}", dir.join("solution").with_extension(EXE_EXTENSION).into()),
        ("{class}", class.unwrap_or_default().class.into()),
        ("{compile.py}", include_str!("compile.py").into()),
    ];
    Ok((values, str::from_utf8(&text).is_err()))
}

/// The words of `template`, each with its placeholder filled in.
fn fill(template: &str, values: &Values) -> Vec<OsString> {
    let fill_word = |word: &str| {
        let found = values.iter().find_map(|(name, value)| Some((word.split_once(name)?, value)));
        found.map_or(word.into(), |((before, after), value)| {
            [before.as_ref(), value.as_os_str(), after.as_ref()].join("".as_ref())
        })
    };
    template.split_whitespace().map(fill_word).collect()
}

/// The `NAME=VALUE` word that `template` may start with, and the command after it.
fn split_variables(template: &str, values: &Values) -> (Vec<(String, OsString)>, Vec<OsString>) {
    match template.split_once('=').filter(|(name, _)| !name.contains(' ')) {
        Some((name, rest)) => {
            let mut words = fill(rest, values);
            (vec![(name.into(), words.remove(0))], words)
        }
        None => (Vec::new(), fill(template, values)),
    }
}
