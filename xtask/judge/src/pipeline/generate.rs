//! Makes cases from seeds: a generator writes the input, and a reference answers it.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use fs_err as fs;
use tempfile::TempDir;

use super::{Judge, Tools};
use crate::compile::{Program, Source};
use crate::problem::{Case, CaseKind};

use crate::rules::points::FULL_MARKS;
use crate::settings::{Files, Invocation, Origin};

const TIME: Duration = Duration::from_secs(10);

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
    fn origin_of(&self, draw: Draw) -> Origin {
        const FILE: &str = "input";
        let words = self.arguments.iter().map(|argument| match argument {
            Argument::Shape => draw.shape.unwrap_or_default().into(),
            Argument::Size => draw.size.to_string(),
            Argument::Seed => draw.seed.to_string(),
            Argument::File => FILE.into(),
        });
        let name = &self.program.name;
        let source = Source { name: name.clone(), ..Source::new(&self.program.origin) };
        let call = Invocation::new(name, Arc::new(source.into()), words.collect());
        if self.arguments.contains(&Argument::File) {
            Origin::Written(call, FILE.into())
        } else {
            Origin::Printed(call)
        }
    }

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
pub struct Draw<'a> {
    pub shape: Option<&'a str>,
    pub size: usize,
    pub seed: u64,
}

impl Display for Draw<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.shape {
            Some(shape) => write!(f, "shape {shape}, size {}, seed {}", self.size, self.seed),
            None => write!(f, "seed {}, size {}", self.seed, self.size),
        }
    }
}

/// A case whose files last as long as this does.
pub struct Generated<'a> {
    pub draw: Draw<'a>,
    pub case: Case,
    /// The bytes in its input.
    pub length: u64,
    pub folder: TempDir,
}

impl Judge {
    /// A case that has no answer yet.
    pub fn generate<'a>(&self, generator: &Generator, draw: Draw<'a>) -> Result<Generated<'a>> {
        let folder = self.scratch.folder()?;
        let input = folder.path().join("in");
        let tools = Tools::new(vec![generator.program.clone()], TIME);
        self.run_generator(&tools, &[(&generator.origin_of(draw), &input)])
            .with_context(|| format!("{} failed on {draw}", generator.title))?;
        let name = match draw.shape {
            Some(shape) => format!("{shape}-{}", draw.size),
            None => format!("seed-{}", draw.seed),
        };
        let length = fs::metadata(&input)?.len();
        let case = Case {
            name,
            kind: CaseKind::Generated,
            input,
            worth: Some(FULL_MARKS),
            ..Case::default()
        };
        Ok(Generated { draw, case, length, folder })
    }

    /// Runs a program that must succeed, with `file` as its standard output.
    pub fn print_into(&self, file: &Path, program: &Program) -> Result<()> {
        self.print_from(self.scratch.folder()?.path(), file, program, Tools::limits(TIME))
    }

    /// Gives a case its answer, unless it is too large for the reference.
    pub fn answer(&self, reference: Option<&Reference>, generated: &mut Generated) -> Result<()> {
        let Generated { draw, case, folder, .. } = generated;
        let Some(Reference { program, title, files, up_to }) = reference else {
            case.kind = CaseKind::Legal;
            return Ok(());
        };
        if draw.size > *up_to {
            return Ok(());
        }
        let answer = folder.path().join("out");
        self.solve_into(&answer, program, files, &case.input, Tools::limits(TIME))
            .with_context(|| format!("{title} failed on {draw}"))?;
        case.answer = Some(answer);
        case.answered_by = Some(program.name.clone());
        Ok(())
    }
}
