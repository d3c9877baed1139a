//! Makes cases from seeds: a generator writes the input, and a reference answers it.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::Judge;
use super::run::RunFolder;
use crate::compile::{COMPILER_LIMITS, Program};
use crate::files::{self, cannot};
use crate::process::{self, Ending, Limit, Limits};
use crate::rules::points::FULL_MARKS;
use crate::settings::Files;
use crate::suite::{Case, Kind};

/// The stack is for a reference that recurses.
const LIMITS: Limits =
    Limits { time: Duration::from_secs(10), stack: Some(1 << 30), ..COMPILER_LIMITS };

pub struct Generator {
    pub program: Program,
    /// The kinds of input that a crate's generator makes. The user's own has none.
    pub shapes: Vec<String>,
    pub largest: usize,
}

pub enum Reference {
    /// A crate's plain solution, which answers inputs up to a size.
    Plain { program: Program, up_to: usize },
    /// The user's own, which keeps to the same files as the solution.
    Own { program: Program, files: Files },
    /// An interactor needs no answers.
    Nobody,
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

impl Reference {
    /// Whether an output for an input of this size can be told right from wrong.
    pub fn answers(&self, size: usize) -> bool {
        match self {
            Self::Plain { up_to, .. } => size <= *up_to,
            Self::Own { .. } | Self::Nobody => true,
        }
    }
}

impl Judge {
    /// A case that has no answer yet.
    pub fn generate<'a>(&self, generator: &Generator, recipe: Recipe<'a>) -> Result<Generated<'a>> {
        let folder = self.scratch.folder()?;
        let input = folder.path().join("in");
        let size = recipe.size.to_string();
        let seed = recipe.seed.to_string();
        let name = if let Some(shape) = recipe.shape {
            let words = [shape.as_ref(), size.as_ref(), seed.as_ref(), input.as_ref()];
            self.ask_crate(&generator.program, &words)
                .with_context(|| format!("the generator failed on {recipe}"))?;
            format!("{shape}-{size}")
        } else {
            self.print_into(&input, &generator.program.with_arguments([&seed, &size]))
                .with_context(|| {
                    format!("the generator {} failed on {recipe}", generator.program.name)
                })?;
            format!("seed-{seed}")
        };
        let length = input.metadata().with_context(|| cannot("read", &input))?.len();
        let case =
            Case { name, kind: Kind::Generated, input, worth: Some(FULL_MARKS), ..Case::default() };
        Ok(Generated { recipe, case, length, folder })
    }

    fn print_into(&self, file: &Path, program: &Program) -> Result<()> {
        let folder = RunFolder::new(self)?;
        files::write(file, "")?;
        let usage = process::run(folder.launch(self, program, LIMITS), None, file)?;
        require_success(&usage.ending, &program.with_own_paths(&usage.stderr))
    }

    /// Gives a case its answer, unless it is too large for the reference.
    pub fn answer(&self, reference: &Reference, generated: &mut Generated) -> Result<()> {
        let Generated { recipe, case, folder, .. } = generated;
        let answer = folder.path().join("out");
        let author = match reference {
            _ if !reference.answers(recipe.size) => return Ok(()),
            Reference::Nobody => {
                case.kind = Kind::Legal;
                return Ok(());
            }
            Reference::Plain { program, .. } => {
                let culprit = "the plain solution (if it is just slow, set `plain_up_to`)";
                self.ask_crate(program, &["plain".as_ref(), case.input.as_ref(), answer.as_ref()])
                    .with_context(|| format!("{culprit} failed on {recipe}"))?;
                "src/plain.rs"
            }
            Reference::Own { program, files } => {
                let culprit =
                    format!("the reference {} (if it is just slow, lower --size)", program.name);
                self.solve_into(&answer, program, files, &case.input)
                    .with_context(|| format!("{culprit} failed on {recipe}"))?;
                &program.name
            }
        };
        case.answer = Some(answer);
        case.answered_by = Some(author.into());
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
        files::write(answer, run.output())
    }

    /// Calls a crate's `NAME-reference` program, and gives what it printed.
    pub fn ask_crate(&self, program: &Program, words: &[&OsStr]) -> Result<String> {
        let command = program.with_arguments(words).command;
        let (ending, said) = process::run_tool(command, LIMITS, &self.scratch)?;
        require_success(&ending, &said)?;
        Ok(said)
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
