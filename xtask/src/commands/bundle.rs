//! `bundle`: makes one file to submit, and proves it before handing it over.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use fs_err as fs;
use judge::util::{Staging, from_here, quoted, read_string};
use judge::{
    Case, Console, Flags, Host, Judge, Location, NotBuilt, Program, Source, Submission, Suite,
    Summary, Task, Tests, read_fixtures,
};

use crate::bundle::light::Light;
use crate::bundle::{self, Bundle, Destination};
use crate::workspace::{Checkout, Problem};

#[derive(clap::Args)]
pub struct Args {
    /// The problem to bundle
    problem: String,
    /// Write src/plain.rs instead, with its comments and a `main`
    #[arg(long)]
    plain: bool,
    /// Give a light program all of io-util, which is longer and a little faster
    #[arg(long, conflicts_with = "plain")]
    full: bool,
    /// The judge's limit on a source file; the default is Kilonova's
    #[arg(long, value_name = "N", default_value_t = 30_000)]
    most_bytes: usize,
    /// Prove it on the tests in this folder or zip, instead of the fixtures
    #[arg(long, value_name = "DIR|ZIP")]
    tests: Option<PathBuf>,
    /// The crates that the judge has, which are left as they are
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', conflicts_with = "rustc")]
    provided: Vec<String>,
    /// The compiler to prove the bundle with
    #[arg(long, value_name = "PATH", default_value = "rustc")]
    rustc: OsString,
    #[command(flatten)]
    flags: Flags,
}

struct Bundling<'a> {
    args: &'a Args,
    checkout: &'a Checkout,
    console: &'a mut Console,
    judge: Judge,
    problem: Problem<'a>,
    /// The arguments that offer the provided crates to a compiler.
    externs: Vec<OsString>,
    /// The files in `folder` are named after this.
    name: String,
    folder: PathBuf,
}

const DRAFT: &str = "draft.rs";
/// Here a solution's stack may fill its memory, but many judges give it only this.
const USUAL_STACK: u64 = 8 << 20;
const DEEP_STACK: &str = "it overflows a stack of 8 MB, which is all that some judges give; set \
    `const STACK_MB` in `impl Problem`, or else write \
    `io_util::with_stack(256, || io_util::solve(…))`";

pub fn run(args: &Args, checkout: &Checkout, console: &mut Console) -> Result<Summary> {
    let problem = checkout.workspace()?.problem(&args.problem)?;
    let mut bundling = Bundling {
        args,
        checkout,
        console,
        judge: checkout.folders()?.judge(args.flags.jobs)?,
        name: format!("{}{}", problem.name, if args.plain { "-plain" } else { "" }),
        folder: problem.workspace.folder("bundle")?,
        externs: problem.provided_crates(&args.provided)?,
        problem,
    };
    // An earlier bundle must not be mistaken for this one if this one fails.
    for extension in ["rs", EXE_EXTENSION, DRAFT] {
        let stale = bundling.folder.join(bundling.file_name(extension));
        if let Err(error) = fs::remove_file(&stale)
            && stale.exists()
        {
            return Err(error.into());
        }
    }
    let bundle = bundling.assemble()?;
    let proved = bundling.prove(&bundle);
    let passing = proved.as_ref().ok().filter(|(_, summary)| summary.is_success());
    bundling.hand_over(&bundle.source, passing.map(|(program, _)| program))?;
    proved.map(|(_, summary)| summary)
}

impl Bundling<'_> {
    fn file_name(&self, extension: &str) -> PathBuf {
        Path::new(&self.name).with_extension(extension)
    }

    fn shown(&self, extension: &str) -> String {
        from_here(&self.folder.join(self.file_name(extension)))
    }

    fn assemble(&self) -> Result<Bundle> {
        let Self { args, judge, problem, .. } = self;
        let own = problem
            .own_program(judge, false)?
            .map_err(|failure| failure.into_error(problem.name))?;
        let description = problem.describe(judge, &own)?;
        if args.plain {
            let solution = read_string(&problem.path("src/plain.rs")).context(
                "--plain needs src/plain.rs, with `pub fn solve(input: &str) -> String`",
            )?;
            let stack_mb = description.map_or(0, |own| own.stack_mb);
            return Ok(bundle::plain(&solution, problem.settings.used_stem(), stack_mb));
        }
        if let Some(checks) = own.remark {
            bail!("cannot bundle {}: it {checks}", problem.name);
        }
        let destination = Destination {
            most_bytes: args.most_bytes,
            provided: &args.provided,
            externs: &self.externs,
        };
        let scratch = judge.scratch.path();
        let mut light = None;
        if description.is_none() && !args.full {
            match bundle::light::bundle(problem, &destination, scratch)? {
                Light::Serves(bundle) => light = Some(bundle),
                Light::Lacks(lack) => self.console.say(&format!(
                    "taking all of io-util, since the short library does not serve: {lack}"
                )),
            }
        }
        let bundle = match light {
            Some(bundle) => bundle,
            None => bundle::fit(problem, description.is_some(), &destination, scratch)?,
        };
        for part in &bundle.left_out {
            self.console.say(&format!("leaving out {part}, to save bytes"));
        }
        Ok(bundle)
    }

    /// The bundle's program, and whether it passes the tests and is small enough.
    fn prove(&mut self, bundle: &Bundle) -> Result<(Program, Summary)> {
        let mut program = self.compile(&bundle.source)?;
        program.checks_its_input = !self.args.plain;
        self.console.say(&program.warnings);
        let location = self.args.tests.as_deref().map(Location::of);
        let tests = match &location {
            Some(location) => Tests::At(location),
            None => self.own_tests(bundle)?.into(),
        };
        let task = self.judge.task(self.args.flags.load(
            tests,
            Some(&self.problem),
            &self.judge.scratch,
        )?)?;
        self.console.about(&task);
        let submission = Submission::built(&self.name, Ok(program.clone()));
        let judgement = self.judge.judge_one(&task, submission)?;
        self.console.save_and_explain(
            self.checkout,
            &self.judge,
            Some(&self.problem),
            &judgement,
        )?;
        self.console.row(&self.name, 0, &judgement);
        if judgement.passes_all() && self.needs_deep_stack(&task, &program)? {
            self.console.note(DEEP_STACK);
        }
        let mut summary = Summary::of(&judgement);
        summary.faults.extend(task.faults.clone());
        let bytes = bundle.source.len();
        let most = self.args.most_bytes;
        if bytes > most {
            let fault = format!("the bundle has {bytes} bytes, and a judge takes {most}");
            self.console.fail(&fault);
            summary.faults.push(fault);
        }
        self.console.say(&summary.to_string());
        Ok((program, summary))
    }

    fn needs_deep_stack(&self, task: &Task, program: &Program) -> Result<bool> {
        let mut task = task.clone();
        task.limits.stack = Some(USUAL_STACK);
        let task = Arc::new(task);
        let submission = Submission::built(&self.name, Ok(program.clone()));
        Ok(self.judge.judge_one(&task, submission)?.has_crashed())
    }

    /// It is compiled among this command's own files, where no other call can replace it.
    fn compile(&self, bundle: &str) -> Result<Program> {
        let folder = self.judge.scratch.folder()?;
        let file = folder.path().join(self.file_name(DRAFT));
        fs::write(&file, bundle)?;
        let compiler = Some([vec![self.args.rustc.clone()], self.externs.clone()].concat());
        let source = Source { name: self.shown(DRAFT), compiler, ..Source::new(file) };
        let built = self.judge.build(&source)?;
        if let Err(NotBuilt::Refused(said)) = &built
            && let Some(missing) = bundle::missing_from_memchr(said)
        {
            bail!("cannot bundle {}: {missing}", self.problem.name);
        }
        built.map_err(|failure| failure.into_error(&format!("the draft {}", quoted(&source.name))))
    }

    fn own_tests(&mut self, bundle: &Bundle) -> Result<Suite> {
        let mut suite = read_fixtures(&self.problem.fixtures())?;
        suite.cases.extend(self.problem.generated_cases(&self.judge)?);
        if self.args.plain && suite.cases.iter().any(Case::is_unchecked) {
            self.console.note(
                "the plain solution is proved only up to `plain_up_to`, and may be too slow for a judge",
            );
            suite.cases.retain(|case| !case.is_unchecked());
        }
        if bundle.is_judge_only {
            suite.cases.retain(Case::is_legal);
        }
        Ok(suite)
    }

    /// Writes the bundle and its program if that is `proved`, and otherwise only a draft.
    fn hand_over(&self, bundle: &str, proved: Option<&Program>) -> Result<()> {
        let staging = Staging::new(&self.folder)?;
        let Some(program) = proved else {
            staging.write(self.file_name(DRAFT), bundle.as_bytes())?;
            return staging.commit();
        };
        staging.write(self.file_name("rs"), bundle.as_bytes())?;
        staging.create(self.file_name(EXE_EXTENSION), |copy| {
            let mut executable = fs::File::open(&program.command[0])?;
            io::copy(&mut executable, copy)?;
            Ok(copy.set_permissions(executable.metadata()?.permissions())?)
        })?;
        staging.commit()?;
        let file = quoted(&self.shown("rs"));
        self.console.say(&format!(
            "wrote {file}: {} of {} bytes",
            bundle.len(),
            self.args.most_bytes
        ));
        Ok(())
    }
}
