//! Times programs from start to exit, on equal terms.

use std::env::consts::EXE_EXTENSION;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use judge::util::bar;
use judge::{Case, Files, Judge, Program};
use tempfile::TempDir;

/// A program in the race, in a folder of its own.
pub struct Entrant {
    pub program: Program,
    folder: TempDir,
    input: PathBuf,
    micros: Vec<f64>,
}

impl Entrant {
    pub fn new(judge: &Judge, program: &Program, case: &Case, files: &Files) -> Result<Self> {
        // Where a file lies and how it was written change how fast it starts: all get a fresh copy.
        let original = &program.command[0];
        let copy = judge.scratch.folder()?.keep().join("program").with_extension(EXE_EXTENSION);
        fs::write(&copy, fs::read(original)?)?;
        fs::set_permissions(&copy, fs::metadata(original)?.permissions())?;
        let mut program = program.clone();
        program.command[0] = copy.into();

        // A disk would add its own time to writing the answer.
        let folder = TempDir::new_in("/dev/shm").or_else(|_| judge.scratch.folder())?;
        let input = folder.path().join(files.input.as_deref().unwrap_or("input.in"));
        fs::write(&input, fs::read(&case.input)?)?;
        Ok(Self { program, folder, input, micros: Vec::new() })
    }

    fn time_once(&mut self) -> Result<()> {
        let mut command = Command::new(&self.program.command[0]);
        command.args(&self.program.command[1..]).current_dir(&self.folder);
        // Cargo adds its own folders to this, and a dynamic program would search them all.
        command.env_remove("LD_LIBRARY_PATH");
        command.stdin(File::open(&self.input)?).stdout(Stdio::null()).stderr(Stdio::null());
        let started = Instant::now();
        let status = command.status()?;
        self.micros.push(started.elapsed().as_secs_f64() * 1e6);
        ensure!(status.success(), "{} ended with {status}", self.program.name);
        Ok(())
    }

    pub fn median(&self) -> f64 {
        let mut micros = self.micros.clone();
        micros.sort_by(f64::total_cmp);
        micros[micros.len() / 2]
    }
}

/// Every round runs the entrants in a new order, so that noise and cold caches fall on all alike.
pub fn race(mut entrants: Vec<&mut Entrant>, runs: u32) -> Result<()> {
    for _ in bar("timing", runs as usize).wrap_iter(0..runs) {
        fastrand::shuffle(&mut entrants);
        for entrant in &mut entrants {
            entrant.time_once()?;
        }
    }
    Ok(())
}
