//! `bundle`: makes one file to submit, and proves it before handing it over.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use anstream::{print, println};
use anyhow::{Context, Result, bail};

use super::rules::Rules;
use super::{Blame, Session, require};
use crate::bundle::{self, Bundle};
use crate::compile::{Compiler, NotBuilt};
use crate::files::text;
use crate::judge::Trial;
use crate::report::terminal::shell_path;
use crate::suite::Case;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The problem to bundle
    problem: String,
    /// Write src/plain.rs instead, with its comments and a `main`
    #[arg(long)]
    plain: bool,
    /// The judge's limit on a source file; the default is Kilonova's
    #[arg(long, value_name = "N", default_value_t = 30_000)]
    most_bytes: usize,
    /// Prove it on the tests in this folder or zip, instead of the fixtures
    #[arg(long, value_name = "DIR|ZIP")]
    tests: Option<PathBuf>,
    /// The compiler to prove the bundle with
    #[arg(long, value_name = "PATH", default_value = "rustc")]
    rustc: OsString,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(args: Args) -> Result<bool> {
    args.rules.start_threads()?;
    let workspace = Workspace::load()?;
    let (problem, mut session) = (workspace.problem(&args.problem)?, Session::new(&workspace)?);
    let name = format!("{}{}", problem.name, if args.plain { "-plain" } else { "" });
    let [file, executable, draft] = ["rs", EXE_EXTENSION, "draft.rs"]
        .map(|end| workspace.target().join("bundle").join(&name).with_extension(end));
    // An earlier bundle must not be mistaken for this one if this one fails.
    [&file, &executable, &draft]
        .into_iter()
        .filter(|stale| stale.exists())
        .try_for_each(fs::remove_file)?;

    let own = require(session.build(&problem, false)?, problem.name)?;
    let Bundle { source, left_out, is_judge_only } = if args.plain {
        let solution = text::read_string(&problem.path("src/plain.rs"))
            .context("--plain needs src/plain.rs, with `pub fn solve(input: &str) -> String`")?;
        let stack_mb = problem.declared(&own, session.scratch())?.unwrap_or_default().stack_mb;
        Bundle {
            source: bundle::plain(&solution, problem.files(), stack_mb),
            left_out: &[],
            is_judge_only: true,
        }
    } else {
        if let Some(checks) = own.remark {
            bail!("cannot bundle {}: it {checks}", problem.name);
        }
        bundle::fit(&problem, args.most_bytes, &args.rustc, session.scratch())?
    };
    left_out.iter().for_each(|part| println!("leaving out {part}, to save bytes"));

    workspace.folder("bundle")?;
    fs::write(&draft, &source)?;
    let built = Compiler { instead: Some(&args.rustc), ..Compiler::new(session.scratch()) }
        .build(&draft)?;
    if let Err(NotBuilt::Refused { said, .. }) = &built
        && let Some(missing) = bundle::missing_from_memchr(said)
    {
        bail!("cannot bundle {}: {missing}", problem.name);
    }
    let program = require(built, &format!("the draft {}", shell_path(&draft)))?;
    print!("{}", program.warnings);

    let mut suite = session.stored_tests(&problem, args.tests.as_deref())?;
    if args.tests.is_none() {
        suite.cases.extend(session.generated_cases(&problem)?);
    }
    if args.plain && suite.cases.iter().any(Case::is_unchecked) {
        session.note("the plain solution is proved only up to `plain_up_to`, and may be too slow for a judge".into());
        suite.cases.retain(|case| !case.is_unchecked());
    }
    suite.cases.retain(|case| case.is_legal() || !is_judge_only);
    let task = args.rules.task(&mut session, Some(&problem), &suite)?;
    session.introduce(&task, &suite);
    let mut trial = Trial::new(&task, &suite, Ok(program.clone()));
    session.judge(std::slice::from_mut(&mut trial))?;
    session.print_failures(&trial, Blame::Crate(&problem))?;
    session.print_row(&name, &trial);
    if source.len() > args.most_bytes {
        session.fail(format!(
            "the bundle has {} bytes, and a judge takes {}",
            source.len(),
            args.most_bytes
        ));
    }
    let is_proved = session.finish();
    if is_proved {
        fs::rename(&program.command[0], executable)?;
        fs::rename(draft, &file)?;
        println!("wrote {}: {} of {} bytes", shell_path(&file), source.len(), args.most_bytes);
    }
    Ok(is_proved)
}
