//! Makes cases with a problem's reference program: its generator and its plain solution.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::cases::{self, Case, Kind};
use crate::project::Problem;

/// The seed of the full-size fixtures.
pub const FIXTURE_SEED: u64 = 1;

/// Its cases last as long as it does.
pub struct Generator<'a> {
    pub largest: usize,
    pub shapes: Vec<String>,
    problem: &'a Problem,
    reference: PathBuf,
    folder: TempDir,
}

impl<'a> Generator<'a> {
    pub fn new(problem: &'a Problem, reference: &Path) -> Result<Self> {
        let listing = ask(reference, &["shapes".as_ref()])?;
        let mut lines = listing.lines();
        let largest = lines.next().unwrap_or_default().parse()?;
        let shapes: Vec<_> = lines.map(String::from).collect();
        ensure!(!shapes.is_empty(), "the generator of {} has no shapes", problem.name);
        Ok(Self {
            largest,
            shapes,
            problem,
            reference: reference.into(),
            folder: problem.scratch()?,
        })
    }

    /// Replaces the last case of this shape.
    pub fn case(&self, shape: &str, size: usize, seed: u64) -> Result<Case> {
        let [input, answer] =
            ["in", "out"].map(|end| self.folder.path().join(format!("{shape}.{end}")));
        let (size, seed) = (size.to_string(), seed.to_string());
        let arguments =
            [shape.as_ref(), size.as_ref(), seed.as_ref(), input.as_ref(), answer.as_ref()];
        ask(&self.reference, &arguments)
            .with_context(|| format!("on shape {shape}, size {size}, seed {seed}"))?;
        Ok(Case {
            name: format!("{shape}-{size}"),
            kind: Kind::Generated,
            input,
            answer: Some(answer),
        })
    }

    /// All the problem's fixtures: those on disk, then each shape at full size.
    pub fn fixtures(&self, seed: u64) -> Result<Vec<Case>> {
        let mut cases = cases::fixtures(&self.problem.fixtures())?;
        for shape in &self.shapes {
            cases.push(self.case(shape, self.largest, seed)?);
        }
        Ok(cases)
    }
}

fn ask(reference: &Path, arguments: &[&OsStr]) -> Result<String> {
    let output = Command::new(reference).args(arguments).output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "the generator or the plain solution failed: {}",
        complaint.trim()
    );
    Ok(String::from_utf8(output.stdout)?)
}
