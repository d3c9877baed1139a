//! Keeps what each program did on each input, under a hash of all that this depends on.
//!
//! It is only a cache. It holds no verdict, and whatever is missing or damaged is run again.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use fs_err as fs;
use serde::{Deserialize, Serialize};

use super::run::{Run, Traces};
use crate::compile::{Built, NotBuilt, Program, Source};
use crate::files::{self, fingerprint::Fingerprint, scratch::Scratch};
use crate::problem::{Case, Problem};
use crate::process::{Limits, MB, Usage};

/// Its first line is a hash of the rest. Each longer output lies beside it, named after its hash.
const INDEX: &str = "runs";
const LONGEST_IN_INDEX: usize = 64;
const LARGEST_OUTPUT: u64 = MB;

/// The runs on one problem.
pub struct KeptRuns {
    folder: PathBuf,
    /// Where new outputs lie until they are saved.
    new_outputs: PathBuf,
    /// The hash of how programs are built and started, and that of each input by its case's name.
    pub(super) rules: String,
    inputs: HashMap<String, String>,
    earlier: Index,
    /// What this marking has used, which is all that the next one gets.
    used: Mutex<Index>,
}

#[derive(Default, Deserialize, Serialize)]
struct Index {
    programs: HashMap<String, KeptProgram>,
    /// A hash for each call of a validator that has found its input legal.
    legal: HashSet<String>,
}

#[derive(Clone, Deserialize, Serialize)]
struct KeptProgram {
    /// The compiler's warnings and the remark on it, or why it did not compile.
    build: Result<(String, Option<String>), NotBuilt>,
    runs: HashMap<String, KeptRun>,
}

#[derive(Clone, Deserialize, Serialize)]
struct KeptRun {
    usage: Usage,
    stdout: Output,
    stderr: Output,
    file: Option<Output>,
    flooded: Option<String>,
    written_files: Vec<String>,
}

#[derive(Clone, Deserialize, Serialize)]
enum Output {
    Text(String),
    Hash(String),
}

impl KeptRuns {
    /// Those in `folder`, or none if all are to be `fresh`. The paths that are `left_out` may lie in
    /// a folder of headers, and are no part of it.
    pub fn open(
        folder: PathBuf,
        is_fresh: bool,
        problem: &Problem,
        left_out: &[&Path],
        scratch: &Scratch,
    ) -> Result<Self> {
        let mut rules = Fingerprint::default();
        rules.add_stamp(&std::env::current_exe()?);
        rules.add(&problem.files);
        problem.build.add_to(&mut rules, left_out)?;
        let mut inputs = HashMap::new();
        for case in problem.cases.iter().filter(|case| case.defect.is_none()) {
            inputs.insert(case.name.clone(), files::hash(case.text_input())?);
        }
        Ok(Self {
            earlier: if is_fresh { None } else { read_index(&folder) }.unwrap_or_default(),
            folder,
            new_outputs: scratch.folder()?.keep(),
            rules: rules.finish(),
            inputs,
            used: Mutex::default(),
        })
    }

    fn used(&self) -> MutexGuard<'_, Index> {
        self.used.lock().expect("no thread panics while it holds this")
    }

    /// What came of building the `source` with this hash. The program cannot be run.
    pub(super) fn build(&self, hash: &str, source: &Source) -> Option<Built> {
        let kept = self.earlier.programs.get(hash)?.build.clone();
        let built =
            kept.map(|(warnings, remark)| Program { warnings, remark, ..Program::of(source) });
        self.keep_build(hash, &built);
        Some(built)
    }

    pub(super) fn keep_build(&self, hash: &str, built: &Built) {
        let build = match built {
            Ok(program) => Ok((program.warnings.clone(), program.remark.clone())),
            Err(failure) if failure.is_compile_error() => Err(failure.clone()),
            Err(_) => return self.forget(hash),
        };
        self.used()
            .programs
            .entry(hash.into())
            .or_insert(KeptProgram { build, runs: HashMap::new() });
    }

    pub(super) fn forget(&self, program: &str) {
        self.used().programs.remove(program);
    }

    fn hash_with_input(&self, case: &Case, rest: impl std::fmt::Debug) -> String {
        let mut print = Fingerprint::default();
        print.add((self.inputs.get(&case.name), rest));
        print.finish()
    }

    pub(super) fn run(&self, program: &str, case: &Case, limits: Limits) -> Option<Run> {
        let key = self.hash_with_input(case, limits);
        let kept = self.earlier.programs.get(program)?.runs.get(&key)?;
        let stderr = String::from_utf8(self.read(&kept.stderr)?).ok()?;
        let run = Run {
            usage: Usage { stderr, ..kept.usage.clone() },
            stdout: self.read(&kept.stdout)?,
            file: match &kept.file {
                Some(file) => Some(self.read(file)?),
                None => None,
            },
            flooded: kept.flooded.clone(),
            traces: Traces::Names(kept.written_files.clone()),
        };
        self.used().programs.get_mut(program)?.runs.insert(key, kept.clone());
        Some(run)
    }

    /// Large outputs are kept only if they are `usual`, since one file then serves the whole class.
    pub(super) fn keep_run(
        &self,
        program: &str,
        case: &Case,
        limits: Limits,
        run: &Run,
        is_usual: bool,
    ) -> Result<()> {
        let is_large = |output: &[u8]| output.len() as u64 > LARGEST_OUTPUT;
        if is_large(run.output()) && !is_usual || run.file.is_some() && is_large(&run.stdout) {
            return Ok(());
        }
        let kept = KeptRun {
            usage: Usage { stderr: String::new(), ..run.usage.clone() },
            stdout: self.write(&run.stdout)?,
            stderr: self.write(run.usage.stderr.as_bytes())?,
            file: run.file.as_ref().map(|file| self.write(file)).transpose()?,
            flooded: run.flooded.clone(),
            written_files: run.written_files(),
        };
        if let Some(program) = self.used().programs.get_mut(program) {
            program.runs.insert(self.hash_with_input(case, limits), kept);
        }
        Ok(())
    }

    /// What a validator's `call` has against a case. It is asked unless it has found that input legal.
    pub(super) fn objection(
        &self,
        call: impl std::fmt::Debug,
        case: &Case,
        ask: impl FnOnce() -> Result<Option<String>>,
    ) -> Result<Option<String>> {
        let key = self.hash_with_input(case, call);
        let objection = if self.earlier.legal.contains(&key) { None } else { ask()? };
        self.used().legal.extend(objection.is_none().then_some(key));
        Ok(objection)
    }

    fn read(&self, output: &Output) -> Option<Vec<u8>> {
        match output {
            Output::Text(text) => Some(text.clone().into()),
            Output::Hash(hash) => {
                fs::read(self.folder.join(hash)).ok().filter(|bytes| files::hash_of(bytes) == *hash)
            }
        }
    }

    fn write(&self, bytes: &[u8]) -> Result<Output> {
        if bytes.len() <= LONGEST_IN_INDEX
            && let Ok(text) = str::from_utf8(bytes)
        {
            return Ok(Output::Text(text.into()));
        }
        let hash = files::hash_of(bytes);
        if !self.new_outputs.join(&hash).exists() {
            fs::write(self.new_outputs.join(&hash), bytes)?;
        }
        Ok(Output::Hash(hash))
    }

    /// Sets aside what has been used. Nothing changes in its folder until that is saved.
    pub fn close(&self) -> Result<UsedRuns> {
        let used = std::mem::take(&mut *self.used());
        let json = serde_json::to_string(&used)?;
        fs::write(
            self.new_outputs.join(INDEX),
            format!("{}\n{json}", files::hash_of(json.as_bytes())),
        )?;
        let mut names = HashSet::from([INDEX.to_string()]);
        for run in used.programs.into_values().flat_map(|program| program.runs.into_values()) {
            for output in [run.stdout, run.stderr].into_iter().chain(run.file) {
                if let Output::Hash(hash) = output {
                    names.insert(hash);
                }
            }
        }
        Ok(UsedRuns { folder: self.folder.clone(), new_files: self.new_outputs.clone(), names })
    }
}

pub struct UsedRuns {
    pub folder: PathBuf,
    new_files: PathBuf,
    names: HashSet<String>,
}

impl UsedRuns {
    /// Leaves these in the folder, and nothing else. A file that is left half written shows by its hash.
    pub fn save(&self) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        for file in files::list(&self.folder)? {
            if !self.names.contains(&*file.file_name().unwrap_or_default().to_string_lossy()) {
                fs::remove_file(file)?;
            }
        }
        for name in self.names.iter().filter(|name| self.new_files.join(name).exists()) {
            files::copy(&self.new_files.join(name), &self.folder.join(name))?;
        }
        Ok(())
    }
}

fn read_index(folder: &Path) -> Option<Index> {
    let text = fs::read_to_string(folder.join(INDEX)).ok()?;
    let (hash, json) = text.split_once('\n')?;
    (hash == files::hash_of(json.as_bytes())).then(|| serde_json::from_str(json).ok())?
}
