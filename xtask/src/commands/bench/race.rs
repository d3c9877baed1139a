//! Times programs from start to exit, on equal terms.

use std::env::consts::EXE_EXTENSION;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::compile::Program;
use crate::judge::Task;
use crate::report::terminal::progress;
use crate::suite::{self as cases, Case};

/// A program in the race, in a folder of its own.
pub struct Entrant {
    pub program: Program,
    pub case: Case,
    folder: TempDir,
    micros: Vec<f64>,
}

impl Entrant {
    pub fn new(
        mut program: Program,
        case: &Case,
        words: &[&str],
        task: &Task,
        scratch: &Path,
    ) -> Result<Self> {
        // Where a file lies and how it was written change how fast it starts: all get a fresh copy.
        let (original, copy) = (
            &program.command[0],
            TempDir::new_in(scratch)?.keep().join("program").with_extension(EXE_EXTENSION),
        );
        fs::write(&copy, fs::read(original)?)?;
        fs::set_permissions(&copy, fs::metadata(original)?.permissions())?;
        program.command = [copy.into()].into_iter().chain(words.iter().map(Into::into)).collect();
        // A disk would add its own time to writing the answer.
        let folder = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new_in(scratch))?;
        cases::copy(&case.input, &folder.path().join(input_name(task)))?;
        Ok(Self { program, case: case.clone(), folder, micros: Vec::new() })
    }

    pub fn median(&self) -> f64 {
        *self.micros.clone().select_nth_unstable_by(self.micros.len() / 2, f64::total_cmp).1
    }
}

fn input_name(task: &Task) -> String {
    format!("{}.in", task.files.as_deref().unwrap_or("input"))
}

/// Every round runs the entrants in a new order, so that noise and cold caches fall on all alike.
pub fn race(mut entrants: Vec<&mut Entrant>, task: &Task, runs: u32) -> Result<()> {
    for _ in progress("timing", runs as usize).wrap_iter(0..runs) {
        fastrand::shuffle(&mut entrants);
        for Entrant { program, folder, micros, .. } in &mut entrants {
            let mut command = Command::new(&program.command[0]);
            // Cargo adds its own folders to this, and a dynamic program would search them all.
            command.args(&program.command[1..]).current_dir(&*folder).env_remove("LD_LIBRARY_PATH");
            command.stdin(File::open(folder.path().join(input_name(task)))?);
            let started = Instant::now();
            let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
            micros.push(started.elapsed().as_secs_f64() * 1e6);
            ensure!(status.success(), "{} ended with {status}", program.origin.display());
        }
    }
    Ok(())
}
