//! One file for each command. This one holds what they all do: building, judging and reporting.

pub mod bench;
pub mod bundle;
pub mod check;
pub mod export;
pub mod grade;
pub mod new;
mod rules;
pub mod stress;

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anstream::{print, println};
use anyhow::{Error, Result, anyhow};
use rayon::prelude::*;

use crate::compile::{Built, Compiler, NotBuilt, Program};
use crate::files::scratch::Scratch;
use crate::judge::outcome::Outcome;
use crate::judge::{self, Task, Trial};
use crate::process;
use crate::report::terminal::{bad, harmless, progress, shell_path};
use crate::report::{self, Totals, explain};
use crate::suite::{Case, Suite, archive};
use crate::workspace::build::Profile;
use crate::workspace::generator::{self, FIXTURE_SEED, Generator};
use crate::workspace::{Problem, Workspace};

/// A source that a command cannot do without does not compile.
#[derive(Debug)]
pub struct CompileError(String);

impl Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl std::error::Error for CompileError {}

/// The program, or an error that calls it `name`.
fn require(built: Built, name: &str) -> Result<Program> {
    built.map_err(|failure| {
        match (explain::not_built(&failure), explain::compiler_errors(&failure)) {
            (("CE", reason), said) => {
                let reason = if reason.is_empty() { reason } else { format!(": {reason}") };
                Error::new(CompileError(format!("CE: {name} does not compile{reason}\n{said}")))
            }
            ((_, reason), _) => anyhow!("{name}: {reason}"),
        }
    })
}

/// One run of a command.
struct Session<'a> {
    workspace: &'a Workspace,
    scratch: Scratch,
    totals: Totals,
    /// What failed besides the solutions' cases.
    faults: Vec<String>,
    noted: HashSet<String>,
}

impl<'a> Session<'a> {
    fn new(workspace: &'a Workspace) -> Result<Self> {
        let scratch = Scratch::new(&workspace.folder("tmp")?)?;
        Ok(Self {
            workspace,
            scratch,
            totals: Totals::default(),
            faults: Vec::new(),
            noted: HashSet::new(),
        })
    }

    fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Says each thing once.
    fn note(&mut self, text: String) {
        if self.noted.insert(text.clone()) {
            println!("note: {}", harmless(&text));
        }
    }

    fn fail(&mut self, text: String) {
        println!("{} {}", bad("FAIL"), harmless(&text));
        self.faults.push(text);
    }

    /// Says what there is to say before anything is judged on these tests.
    fn introduce(&mut self, task: &Task, suite: &Suite) {
        let (notes, faults) = report::about_tests(suite);
        notes
            .into_iter()
            .chain(process::shortcomings(task.limits))
            .for_each(|note| self.note(note));
        faults.into_iter().for_each(|fault| self.fail(fault));
    }

    /// Prints the count, and says whether all is well.
    fn finish(&self) -> bool {
        println!("{}", self.totals);
        self.totals.all_passed() && self.faults.is_empty()
    }

    fn build(&self, problem: &Problem, sanitize: bool) -> Result<Built> {
        let _spinner = progress(&format!("building {}", problem.name), 0);
        problem.program(sanitize, self.scratch())
    }

    fn compile(&self, files: &[impl AsRef<Path> + Sync], sanitize: bool) -> Result<Vec<Built>> {
        let compiler = Compiler { sanitize, ..Compiler::new(self.scratch()) };
        let bar = progress("compiling", files.len());
        let built = files.par_iter().with_max_len(1).map(|file| compiler.build(file.as_ref()));
        built.inspect(|_| bar.inc(1)).collect()
    }

    fn generator(&self, problem: &Problem) -> Result<Option<Generator<'_>>> {
        let Some(target) = problem.reference_target() else { return Ok(None) };
        let _spinner = progress(&format!("building {}", target.name), 0);
        let reference = require(problem.build(target, Profile::Judge)?, &target.name)?;
        Generator::new(reference, self.scratch()).map(Some)
    }

    fn tiers(&self, problem: &Problem, seed: u64) -> Result<Vec<(usize, Vec<Case>)>> {
        self.generator(problem)?.map_or(Ok(Vec::new()), |generator| generator.tiers(seed))
    }

    fn generated_cases(&self, problem: &Problem) -> Result<Vec<Case>> {
        Ok(self.tiers(problem, FIXTURE_SEED)?.into_iter().flat_map(|(_, cases)| cases).collect())
    }

    /// The folder or zip of `tests`, or else all of the problem's fixtures.
    fn stored_tests(&self, problem: &Problem, tests: Option<&Path>) -> Result<Suite> {
        match tests {
            Some(tests) => archive::read(tests, self.scratch()),
            None => archive::fixtures(&problem.fixtures()),
        }
    }

    /// A problem's own tests that apply to every solution, with their points.
    fn marking_tests(&self, problem: &Problem, seed: u64) -> Result<Suite> {
        Ok(generator::for_marking(
            archive::fixtures(&problem.fixtures())?,
            self.tiers(problem, seed)?,
        ))
    }

    fn judge(&self, trials: &mut [Trial]) -> Result<()> {
        let runnable = trials.iter().filter(|trial| trial.program.is_ok());
        let bar = progress("judging", runnable.map(|trial| trial.suite.cases.len()).sum());
        judge::judge(trials, self.scratch(), || bar.inc(1))
    }

    /// Prints the first failure explained, and a line for each further one.
    fn print_failures(&self, trial: &Trial, blame: Blame) -> Result<()> {
        let built = trial.program.as_ref();
        let Ok(program) =
            built.inspect_err(|failure| print!("{}", explain::compiler_errors(failure)))
        else {
            return Ok(());
        };
        let failures = trial
            .suite
            .cases
            .iter()
            .zip(&trial.outcomes)
            .filter(|(_, outcome)| outcome.fault.is_some());
        for (earlier, (case, outcome)) in failures.enumerate() {
            print!("{}", explain::headline(trial.task, program, case, outcome));
            if earlier == 0 {
                self.print_details(program, case, outcome, blame)?;
            }
        }
        Ok(())
    }

    /// Gives the place where the input can be found after the run.
    fn print_details(
        &self,
        program: &Program,
        case: &Case,
        outcome: &Outcome,
        blame: Blame,
    ) -> Result<PathBuf> {
        let name = blame.problem().map_or("tests", |problem| problem.name);
        let input = if case.input.starts_with(self.scratch()) {
            case.save(&self.workspace.folder(&format!("failures/{name}"))?)?
        } else {
            case.input.clone()
        };
        print!("{}", explain::details(program, case, outcome, &input)?);
        if let Blame::Visitor(Some(problem)) = blame
            && !is_built_from(problem, &program.origin)
        {
            println!("  right working: cargo run -q -p {name} -- --explain {}", shell_path(&input));
        }
        Ok(input)
    }

    fn print_row(&mut self, label: &str, trial: &Trial) {
        println!("{label}  {}", report::row(trial));
        report::remarks(trial)
            .iter()
            .for_each(|remark| self.note(format!("{} {remark}", label.trim_end())));
        self.totals.add(trial);
    }
}

/// Whose program failed, which decides whether the problem's crate can show the right working.
#[derive(Clone, Copy)]
enum Blame<'a> {
    Crate(&'a Problem<'a>),
    Visitor(Option<&'a Problem<'a>>),
}

impl<'a> Blame<'a> {
    fn problem(self) -> Option<&'a Problem<'a>> {
        match self {
            Self::Crate(problem) => Some(problem),
            Self::Visitor(problem) => problem,
        }
    }
}

/// Whether `file` is the crate's program under another name: its binary, or its bundle.
fn is_built_from(problem: &Problem, file: &Path) -> bool {
    let is_in_target =
        std::path::absolute(file).is_ok_and(|file| file.starts_with(problem.workspace.target()));
    is_in_target && file.file_stem().is_some_and(|stem| stem == problem.name)
}

/// A compiler's absence is no verdict on anyone.
fn require_compilers<'a>(built: impl IntoIterator<Item = &'a Built>) -> Result<()> {
    let missing = built.into_iter().find_map(|built| {
        built.as_ref().err().filter(|failure| matches!(failure, NotBuilt::NoCompiler(_)))
    });
    missing.map_or(Ok(()), |failure| Err(anyhow!(explain::not_built(failure).1)))
}

fn no_generator(problem: &Problem) -> Error {
    anyhow!(
        "{0} has no plain solution and generator; add src/plain.rs, src/generate.rs and the `{0}-reference` \
         program in Cargo.toml, as `cargo xtask new` writes them",
        problem.name
    )
}
