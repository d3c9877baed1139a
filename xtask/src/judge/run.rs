//! Runs a program once, in a fresh folder, by a task's convention.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path};

use anyhow::Result;
use tempfile::{NamedTempFile, TempDir};
use walkdir::WalkDir;

use crate::compile::Program;
use crate::process::{self, Limits, Request, Usage};
use crate::suite::{self as cases, settings::MB};

/// What a program did.
pub struct Run {
    pub usage: Usage,
    pub stdout: Vec<u8>,
    /// `NAME.out`, if the task uses files and the program made it.
    pub file: Option<Vec<u8>>,
    /// The stream or file that passed the output limit.
    pub flooded: Option<String>,
}

impl Run {
    /// The answer, wherever it was put.
    pub fn output(&self) -> &[u8] {
        self.file.as_ref().unwrap_or(&self.stdout)
    }
}

/// `files` is the `NAME` of `NAME.in` and `NAME.out`. The input is never held in memory.
pub fn run(
    program: &Program,
    files: Option<&str>,
    limits: Limits,
    input: &Path,
    scratch: &Path,
) -> Result<Run> {
    let (folder, stdout) = (TempDir::new_in(scratch)?, NamedTempFile::new_in(scratch)?);
    let [copy, answer] =
        ["in", "out"].map(|end| Some(folder.path().join(format!("{}.{end}", files?))));
    copy.iter().try_for_each(|copy| cases::copy(input, copy))?;
    let usage = process::run(&Request {
        command: program.command.iter().map(|word| with_limits(word, limits)).collect(),
        variables: program.variables.clone(),
        is_tool: false,
        folder: folder.path().into(),
        stdin: files.is_none().then_some(path::absolute(input)?.into()),
        stdout: stdout.path().into(),
        limits,
    })?;

    let is_flooded =
        |file: &Path| file.symlink_metadata().is_ok_and(|file| file.len() > limits.output);
    let flooded = is_flooded(stdout.path()).then(|| "standard output".to_string()).or_else(|| {
        let mut written = WalkDir::new(&folder).min_depth(1).into_iter().flatten();
        let found =
            written.find(|entry| Some(entry.path()) != copy.as_deref() && is_flooded(entry.path()));
        found.map(|entry| entry.file_name().display().to_string())
    });
    // A pipe or a link in a file's place is no answer, and reading it might never end.
    let read = |file: &Path| {
        let is_plain = file.symlink_metadata().is_ok_and(|file| file.is_file());
        is_plain.then(|| {
            if flooded.is_some() { Vec::new() } else { fs::read(file).unwrap_or_default() }
        })
    };
    let (stdout, file) =
        (read(stdout.path()).unwrap_or_default(), answer.as_deref().and_then(read));
    Ok(Run { usage, stdout, file, flooded })
}

/// Fills in a flag such as Java's `-Xmx{mb}m`, within what Java takes.
fn with_limits(word: &OsString, limits: Limits) -> OsString {
    let Some(flag) = word.to_str().filter(|word| word.starts_with('-')) else {
        return word.clone();
    };
    let mb = (limits.memory / MB).max(8);
    flag.replace("{mb}", &mb.to_string()).replace("{stack}", &mb.min(1024).to_string()).into()
}
