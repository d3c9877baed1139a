//! Runs a program once, in folders of its own and on its own copy of the input.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;
use tempfile::{NamedTempFile, TempDir, TempPath};

use super::evidence::MOST_SAVED;
use super::{Judge, Purpose};
use crate::compile::Program;
use crate::files;
use crate::process::{self, Ending, Launch, Limit, Limits, OwnFiles, Usage};
use crate::settings::Files;

/// What a program did.
pub struct Run {
    pub usage: Usage,
    pub stdout: Vec<u8>,
    /// Its output file, if it was to write one and did.
    pub file: Option<Vec<u8>>,
    /// The stream or file that passed the output limit. Then only the start of each is read.
    pub flooded: Option<String>,
    pub traces: Traces,
}

/// What is left of a run's own files.
pub enum Traces {
    /// They stay until it is judged, so that a disk that they have filled is still full.
    Folder(RunFolder),
    /// The run is an earlier one.
    Names(Vec<String>),
}

/// A run that ended well, with more time than the problem allows.
#[derive(Clone)]
pub struct Recorded {
    pub usage: Usage,
    /// The file with its answer.
    pub output: PathBuf,
}

impl Recorded {
    /// The run that it would have been under these `limits`.
    pub(super) fn replay(&self, files: &Files, limits: Limits) -> Result<Run> {
        let mut run = Run {
            usage: self.usage.under(limits),
            stdout: fs::read(&self.output)?,
            file: None,
            flooded: None,
            traces: Traces::Names(Vec::new()),
        };
        run.file = files.output.is_some().then(|| std::mem::take(&mut run.stdout));
        Ok(run)
    }
}

impl Run {
    /// The answer, wherever it was put.
    pub fn output(&self) -> &[u8] {
        self.file.as_ref().unwrap_or(&self.stdout)
    }

    /// Its exit status, if it ended by itself.
    pub fn status(&self) -> Option<i32> {
        match self.usage.ending {
            Ending::Exited(status) => Some(status),
            _ => None,
        }
    }

    /// The file with its standard error, if that is saved and it wrote any.
    pub fn take_stderr_file(&mut self) -> Option<TempPath> {
        let Traces::Folder(folder) = &mut self.traces else { return None };
        folder.stderr.take().filter(|file| file.exists())
    }

    /// The name and the start of each file that it made in its folder, besides its output file.
    pub fn other_files(&self, files: &Files) -> Result<Vec<(String, String)>> {
        let mut others = Vec::new();
        for name in
            self.written_files().into_iter().filter(|name| files.output.as_ref() != Some(name))
        {
            if let Some(file) = self.plain_file(&name) {
                others
                    .push((name, String::from_utf8_lossy(&read_output(&file, MOST_SAVED)?).into()));
            }
        }
        Ok(others)
    }

    /// A pipe or a link in a file's place is no answer, and reading it might never end.
    fn plain_file(&self, name: &str) -> Option<PathBuf> {
        let Traces::Folder(folder) = &self.traces else { return None };
        Some(folder.inner.join(name))
            .filter(|file| file.symlink_metadata().is_ok_and(|file| file.is_file()))
    }

    fn read_file(&mut self, files: &Files) -> Result<()> {
        let file = files.output.as_ref().and_then(|name| self.plain_file(name));
        self.file = file.map(|file| read_output(&file, self.most_to_read())).transpose()?;
        Ok(())
    }

    fn most_to_read(&self) -> u64 {
        if self.flooded.is_some() { MOST_SAVED } else { u64::MAX }
    }

    /// The names of the files that it made, in order.
    pub fn written_files(&self) -> Vec<String> {
        let mut names = match &self.traces {
            Traces::Folder(folder) => folder.own_files().list().map(|(name, _)| name).collect(),
            Traces::Names(names) => names.clone(),
        };
        names.sort();
        names
    }
}

/// A run's folder, inside another of its own, since pupils write to `../input.txt` too.
pub struct RunFolder {
    outer: TempDir,
    inner: PathBuf,
    /// The files behind its standard streams.
    streams: Vec<NamedTempFile>,
    /// The files that are not of its own making.
    given: Vec<PathBuf>,
    /// Where its standard error is saved. That of a class is not.
    stderr: Option<TempPath>,
}

impl RunFolder {
    pub fn new(judge: &Judge, program: &Program) -> Result<Self> {
        let outer = judge.scratch.folder()?;
        let inner = outer.path().join("run");
        fs::create_dir(&inner)?;
        let mut given = Vec::new();
        for (name, original) in &program.run_files {
            let copy = inner.join(name);
            fs::create_dir_all(copy.with_file_name(""))?;
            files::copy(original, &copy)?;
            given.push(copy);
        }
        let mut stderr = None;
        if judge.purpose == Purpose::Checking {
            stderr = Some(TempPath::try_from_path(outer.path().with_added_extension("err"))?);
        }
        Ok(Self { outer, inner, streams: Vec::new(), given, stderr })
    }

    fn add_stream(&mut self, judge: &Judge) -> Result<PathBuf> {
        let stream = judge.scratch.file(b"")?;
        let path = stream.path().into();
        self.streams.push(stream);
        Ok(path)
    }

    /// How to start a solution here.
    pub fn launch(&self, program: &Program, limits: Limits) -> Launch {
        let streams = self.streams.iter().map(NamedTempFile::path);
        let writable = streams.chain([self.outer.path()]).map(Into::into).collect();
        let launch = program.confined_launch(&self.inner, limits, writable);
        let stderr_file = self.stderr.as_ref().map(|file| file.as_os_str().into());
        Launch { own_files: Some(self.own_files()), stderr_file, ..launch }
    }

    fn own_files(&self) -> OwnFiles {
        OwnFiles {
            folder: self.outer.path().into(),
            given: self.given.iter().map(Into::into).collect(),
        }
    }

    /// A run whose output has not been read, and whose files may have passed the limit.
    pub fn into_run(self, usage: Usage, limits: Limits) -> Run {
        let own_files = self.own_files();
        let mut flooded = None;
        if usage.ending == Ending::Exceeded(Limit::Output) || own_files.bytes() > limits.output {
            let too_large = own_files.list().find(|(_, size)| *size > limits.output);
            flooded = Some(too_large.map_or("its files together".into(), |(name, _)| name));
        }
        Run { usage, stdout: Vec::new(), file: None, flooded, traces: Traces::Folder(self) }
    }
}

impl Judge {
    /// Runs a program for what it prints, and judges nothing. The input is never held in memory.
    pub fn run(
        &self,
        program: &Program,
        files: &Files,
        limits: Limits,
        input: &Path,
    ) -> Result<Run> {
        let mut folder = RunFolder::new(self, program)?;
        let stdout = folder.add_stream(self)?;
        let copy = match &files.input {
            Some(name) => folder.inner.join(name),
            None => folder.add_stream(self)?,
        };
        files::copy(input, &copy)?;
        folder.given.push(copy.clone());
        let stdin = files.input.is_none().then_some(&*copy);
        let usage = process::run(folder.launch(program, limits), stdin, &stdout)?;

        let mut run = folder.into_run(usage, limits);
        if fs::metadata(&stdout)?.len() > limits.output {
            run.flooded = Some("standard output".into());
        }
        run.stdout = read_output(&stdout, run.most_to_read())?;
        run.read_file(files)?;
        Ok(run)
    }

    /// Runs a program on the user's own streams. Without an `input`, it gets standard input.
    pub fn run_attached(
        &self,
        program: &Program,
        files: &Files,
        limits: Limits,
        input: Option<&Path>,
    ) -> Result<Run> {
        let mut folder = RunFolder::new(self, program)?;
        if let Some(name) = &files.input {
            let copy = folder.inner.join(name);
            match input {
                Some(input) => files::copy(input, &copy)?,
                None => drop(io::copy(&mut io::stdin(), &mut fs::File::create(&copy)?)?),
            }
            folder.given.push(copy);
        }
        let usage = process::run_attached(folder.launch(program, limits), input, &self.scratch)?;
        let mut run = folder.into_run(usage, limits);
        run.read_file(files)?;
        Ok(run)
    }
}

fn read_output(file: &Path, most: u64) -> Result<Vec<u8>> {
    // `open` with `O_CREAT` and no mode can make a file that its owner may not read.
    #[cfg(unix)]
    fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    let mut output = Vec::with_capacity(fs::metadata(file)?.len().min(most) as usize);
    fs::File::open(file)?.take(most).read_to_end(&mut output)?;
    Ok(output)
}
