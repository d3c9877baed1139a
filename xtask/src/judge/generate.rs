//! Makes cases from seeds: a generator writes the input, and a reference answers it.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::Judge;
use crate::compile::{COMPILER_LIMITS, Program};
use crate::process::{self, Ending, Limit, Limits};
use crate::suite::points::FULL_MARKS;
use crate::suite::{Case, Kind};

/// The stack is for a reference that recurses.
const LIMITS: Limits =
    Limits { time: Duration::from_secs(10), stack: Some(1 << 30), ..COMPILER_LIMITS };

pub struct Generator {
    pub program: Program,
    /// The kinds of input that a crate's generator makes.
    pub shapes: Vec<String>,
    pub largest: usize,
}

pub enum Reference {
    /// A crate's plain solution, which answers inputs up to a size.
    Plain { program: Program, up_to: usize },
}

/// What a generator makes one input from.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub shape: &'a str,
    pub size: usize,
    pub seed: u64,
}

impl Display for Recipe<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "shape {}, size {}, seed {}", self.shape, self.size, self.seed)
    }
}

/// A case whose files last as long as this does.
pub struct Generated<'a> {
    pub recipe: Recipe<'a>,
    pub case: Case,
    pub folder: TempDir,
}

impl Reference {
    pub fn answers(&self, size: usize) -> bool {
        match self {
            Self::Plain { up_to, .. } => size <= *up_to,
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
        let words = [recipe.shape.as_ref(), size.as_ref(), seed.as_ref(), input.as_ref()];
        self.ask_crate(&generator.program, &words)
            .with_context(|| format!("the generator failed on {recipe}"))?;
        let name = format!("{}-{size}", recipe.shape);
        let case =
            Case { name, kind: Kind::Generated, input, worth: Some(FULL_MARKS), ..Case::default() };
        Ok(Generated { recipe, case, folder })
    }

    /// Gives a case its answer, unless it is too large for the reference.
    pub fn answer(&self, reference: &Reference, generated: &mut Generated) -> Result<()> {
        let Generated { recipe, case, folder } = generated;
        if !reference.answers(recipe.size) {
            return Ok(());
        }
        let answer = folder.path().join("out");
        match reference {
            Reference::Plain { program, .. } => {
                let culprit = "the plain solution (if it is just slow, set `plain_up_to`)";
                self.ask_crate(program, &["plain".as_ref(), case.input.as_ref(), answer.as_ref()])
                    .with_context(|| format!("{culprit} failed on {recipe}"))?;
            }
        }
        case.answer = Some(answer);
        Ok(())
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
