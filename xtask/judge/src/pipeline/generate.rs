//! Makes cases from seeds: a generator writes the input, and a reference answers it.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fs_err as fs;
use tempfile::TempDir;

use super::Judge;
use crate::compile::{COMPILER_LIMITS, Program};
use crate::problem::{Case, CaseKind};
use crate::process::{self, Ending, Limit, Limits};
use crate::rules::points::FULL_MARKS;
use crate::settings::Files;

/// The stack is for a reference that recurses.
const LIMITS: Limits =
    Limits { time: Duration::from_secs(10), stack: Some(1 << 30), ..COMPILER_LIMITS };

/// A command that makes one input each time it is called.
pub struct Generator {
    pub program: Program,
    /// What messages call it.
    pub title: String,
    pub arguments: &'static [Argument],
    /// The kinds of input that it makes, if it tells any apart.
    pub shapes: Vec<String>,
    pub largest: usize,
    /// Whether a seed may have 64 bits. Otherwise it fits an `int`.
    pub takes_wide_seeds: bool,
}

/// What a generator is told on its command line.
#[derive(PartialEq)]
pub enum Argument {
    Shape,
    Size,
    Seed,
    /// Where to write the input. A generator that is not told this prints it.
    File,
}

impl Generator {
    /// One that is called as `program SEED SIZE`, and prints the input.
    pub fn printing(program: Program, largest: usize) -> Self {
        Self {
            title: format!("the generator {}", program.name),
            program,
            arguments: &[Argument::Seed, Argument::Size],
            shapes: Vec::new(),
            largest,
            takes_wide_seeds: false,
        }
    }
}

/// A command that gives the right answers.
pub struct Reference {
    pub program: Program,
    /// What the message of its failure calls it.
    pub title: String,
    pub files: Files,
    /// It is not asked about larger inputs.
    pub up_to: usize,
}

/// What a generator makes one input from.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub shape: Option<&'a str>,
    pub size: usize,
    pub seed: u64,
}

impl Display for Recipe<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.shape {
            Some(shape) => write!(f, "shape {shape}, size {}, seed {}", self.size, self.seed),
            None => write!(f, "seed {}, size {}", self.seed, self.size),
        }
    }
}

/// A case whose files last as long as this does.
pub struct Generated<'a> {
    pub recipe: Recipe<'a>,
    pub case: Case,
    /// The bytes in its input.
    pub length: u64,
    pub folder: TempDir,
}

impl Judge {
    /// A case that has no answer yet.
    pub fn generate<'a>(&self, generator: &Generator, recipe: Recipe<'a>) -> Result<Generated<'a>> {
        let folder = self.scratch.folder()?;
        let input = folder.path().join("in");
        let words = generator.arguments.iter().map(|argument| match argument {
            Argument::Shape => OsString::from(recipe.shape.unwrap_or_default()),
            Argument::Size => recipe.size.to_string().into(),
            Argument::Seed => recipe.seed.to_string().into(),
            Argument::File => input.clone().into(),
        });
        let is_printed = !generator.arguments.contains(&Argument::File);
        let stdout = if is_printed { input.clone() } else { folder.path().join("printed") };
        self.print_into(&stdout, &generator.program.with_arguments(words))
            .with_context(|| format!("{} failed on {recipe}", generator.title))?;
        let name = match recipe.shape {
            Some(shape) => format!("{shape}-{}", recipe.size),
            None => format!("seed-{}", recipe.seed),
        };
        let length = fs::metadata(&input)?.len();
        let case = Case {
            name,
            kind: CaseKind::Generated,
            input,
            worth: Some(FULL_MARKS),
            ..Case::default()
        };
        Ok(Generated { recipe, case, length, folder })
    }

    /// Runs a program that must succeed, with `file` as its standard output.
    pub fn print_into(&self, file: &Path, program: &Program) -> Result<()> {
        let folder = self.scratch.folder()?;
        fs::write(file, "")?;
        let usage = process::run(program.launch(folder.path(), LIMITS), None, file)?;
        require_success(&usage.ending, &program.with_own_paths(&usage.stderr))
    }

    /// Gives a case its answer, unless it is too large for the reference.
    pub fn answer(&self, reference: Option<&Reference>, generated: &mut Generated) -> Result<()> {
        let Generated { recipe, case, folder, .. } = generated;
        let Some(Reference { program, title, files, up_to }) = reference else {
            case.kind = CaseKind::Legal;
            return Ok(());
        };
        if recipe.size > *up_to {
            return Ok(());
        }
        let answer = folder.path().join("out");
        self.solve_into(&answer, program, files, &case.input)
            .with_context(|| format!("{title} failed on {recipe}"))?;
        case.answer = Some(answer);
        case.answered_by = Some(program.name.clone());
        Ok(())
    }

    fn solve_into(
        &self,
        answer: &Path,
        program: &Program,
        names: &Files,
        input: &Path,
    ) -> Result<()> {
        let run = self.run(program, names, LIMITS, input)?;
        require_success(&run.usage.ending, &program.with_own_paths(&run.usage.stderr))?;
        ensure!(run.flooded.is_none(), "it wrote more than {} MB", LIMITS.output >> 20);
        if let (Some(name), None) = (&names.output, &run.file) {
            bail!("it did not write {name}");
        }
        if let ([], [name, ..]) = (run.output(), &run.written_files()[..])
            && names.output.is_none()
        {
            bail!("it printed nothing, but wrote {name}; a problem with files needs --files");
        }
        Ok(fs::write(answer, run.output())?)
    }
}

fn require_success(ending: &Ending, said: &str) -> Result<()> {
    match ending {
        Ending::Exited(0) => Ok(()),
        Ending::Exceeded(Limit::Memory) => bail!("it was stopped at {} MB", LIMITS.memory >> 20),
        Ending::Exceeded(_) => {
            bail!("it was stopped, with no end after {} s", LIMITS.time.as_secs())
        }
        _ => {
            let lines: Vec<&str> = said.trim().lines().collect();
            let last = &lines[lines.len().saturating_sub(10)..];
            bail!("{}", format!("it {}\n{}", ending.describe(LIMITS), last.join("\n")).trim_end())
        }
    }
}
