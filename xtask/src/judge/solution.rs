//! Turns a source file or an executable into a command to judge.

use std::env::consts::EXE_EXTENSION;
use std::ffi::{OsStr, OsString};
use std::fmt::{self, Display};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

pub struct Solution {
    pub command: Vec<OsString>,
    /// What the compiler said, shown when the solution fails.
    pub warnings: String,
}

/// What a compiler said about a source that it refused.
#[derive(Debug)]
pub struct CompileError(pub String);

impl Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "CE: it does not compile\n{}", self.0.trim_end())
    }
}

impl std::error::Error for CompileError {}

impl Solution {
    /// Compiles `file`, as its extension asks, into `scratch`.
    pub fn from_file(file: &Path, scratch: &Path) -> Result<Self> {
        ensure!(file.is_file(), "there is no file {}", file.display());
        let program = scratch.join("solution").with_extension(EXE_EXTENSION);
        match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("rs") => Self::from_rust("rustc".as_ref(), file, program, &["-O"]),
            Some("cpp" | "cc" | "cxx") => Self::from_c("g++", file, program, &["-xc++"]),
            Some("c") => Self::from_c("gcc", file, program, &[]),
            Some("py") => Self::from_python(file),
            _ => Ok(Self::executable(path::absolute(file)?)),
        }
    }

    pub fn from_rust(rustc: &OsStr, file: &Path, program: PathBuf, flags: &[&str]) -> Result<Self> {
        // The crate is named here because a file's name, such as `ana 2.rs`, may not do.
        let mut rustc = Command::new(rustc);
        rustc.args(["--edition=2021", "--crate-name=solution"]).args(flags);
        let output = compile(rustc.arg(file).arg("-o").arg(&program))?;
        Ok(Self::compiled(program, &output))
    }

    pub fn from_c(compiler: &str, file: &Path, program: PathBuf, flags: &[&str]) -> Result<Self> {
        let mut compiler = Command::new(compiler);
        compiler.args(["-O2", "-Wall", "-DONLINE_JUDGE"]).args(flags);
        let output = compile(compiler.arg(file).args(["-lm", "-o"]).arg(&program))?;
        Ok(Self::compiled(program, &output))
    }

    /// Checks the syntax, and finds the real interpreter so that no launcher's time is counted.
    fn from_python(file: &Path) -> Result<Self> {
        let check = "import sys; sys.tracebacklimit = 0; \
            compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); \
            sys.stdout.buffer.write(sys.executable.encode())";
        let python = if cfg!(windows) { "python" } else { "python3" };
        let output = compile(Command::new(python).args(["-c", check]).arg(file))?;
        let mut solution = Self::compiled(str::from_utf8(&output.stdout)?.into(), &output);
        solution.command.extend(["-B".into(), path::absolute(file)?.into()]);
        Ok(solution)
    }

    pub fn compiled(program: PathBuf, compiler: &Output) -> Self {
        Self {
            warnings: String::from_utf8_lossy(&compiler.stderr).into(),
            ..Self::executable(program)
        }
    }

    pub fn executable(program: PathBuf) -> Self {
        Self { command: vec![program.into()], warnings: String::new() }
    }

    pub fn with_flag(&self, flag: &str) -> Self {
        Self { command: [&self.command[..], &[flag.into()]].concat(), warnings: String::new() }
    }
}

/// Runs a compiler. Its refusal is a [`CompileError`]; its absence is not.
pub fn compile(compiler: &mut Command) -> Result<Output> {
    let output = (compiler.output()).with_context(|| {
        format!("cannot run `{}`; is it installed?", compiler.get_program().display())
    })?;
    ensure!(output.status.success(), CompileError(String::from_utf8_lossy(&output.stderr).into()));
    Ok(output)
}
