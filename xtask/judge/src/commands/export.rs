//! `export`: writes a problem for another judge, or for the pupils.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Console, Flags, Host, KnownProblem, from_here};
use crate::exporting::{self, Exported, Format, Request};
use crate::files::{number_of, quoted};
use crate::host::Statement;
use crate::problem::{self, Location, Tests};
use crate::report::summary::Summary;
use crate::settings::SUFFIX;

#[derive(clap::Args)]
pub struct Args {
    /// A folder or zip of tests, or a package; under `cargo xtask` also a problem's name
    #[arg(value_name = "TESTS")]
    tests: PathBuf,
    /// A new or empty folder, or a new FILE.zip
    #[arg(value_name = "DIR|FILE.zip")]
    target: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "kilonova")]
    to: Format,
    /// Give the pupils the checker or the interactor too, which may show how to solve the problem
    #[arg(long)]
    with_checker: bool,
    /// The seed of the generated tests of a problem of the workspace
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args, host: &dyn Host, console: &mut Console) -> Result<Summary> {
    let known = known_problem(&args.tests, host)?;
    let known = known.as_deref();
    ensure!(
        known.is_some() || args.seed.is_none(),
        "--seed is only for a problem of the workspace"
    );
    ensure!(
        args.to == Format::Samples || !args.with_checker,
        "--with-checker is only for --to samples"
    );
    // Nothing is built for a target that cannot be written.
    exporting::require_free(&args.target)?;
    let judge = host.folders()?.judge(args.flags.jobs)?;

    let problem = match known {
        Some(known) => {
            args.flags.load(known.tests(&judge, args.seed)?.into(), Some(known), &judge.scratch)?
        }
        None => args.flags.load(
            Tests::At(&Location::named(&args.tests, None)?),
            None,
            &judge.scratch,
        )?,
    };
    ensure!(
        problem.part.is_none(),
        "{} is only a part of a problem's tests; name the whole",
        args.tests.display()
    );
    let task = judge.task(problem)?;
    for note in task.notes() {
        console.note(note);
    }
    let name = match known {
        Some(known) => known.name().into(),
        None => name_of(&args.tests)?,
    };
    let request = Request {
        format: args.to,
        target: &args.target,
        name: &name,
        statement: known
            .map_or(Statement { title: name.clone(), text: None }, KnownProblem::statement),
        program: known.map(|known| known.program(&judge, false)).transpose()?.and_then(Result::ok),
        shows_checker: args.with_checker,
    };
    let Exported { tests, proofs, notes } = exporting::export(&request, &judge, &task)?;

    let settings = problem::settings_path(&args.target)?;
    if settings.exists() {
        console.note(&format!(
            "{} would count for the export too, so rename the export before you judge on it",
            from_here(&settings)
        ));
    }
    for note in &notes {
        console.note(note);
    }
    console.say(&format!(
        "wrote {} to {}",
        number_of(tests, "test"),
        quoted(&from_here(&args.target))
    ));
    console.say(&match proofs {
        0 => "it was read back, but there is no solution to try on it; `model` can name one".into(),
        _ => format!("it was read back, and judged the same for {}", number_of(proofs, "solution")),
    });
    Ok(Summary::default())
}

/// The host's problem of this name comes before a folder of that name.
fn known_problem<'a>(
    tests: &Path,
    host: &'a dyn Host,
) -> Result<Option<Box<dyn KnownProblem + 'a>>> {
    let name = tests.to_string_lossy();
    let names = if name.contains(['.', '/', '\\']) { Vec::new() } else { host.problem_names()? };
    let is_known = names.iter().any(|known| *known == name) || !names.is_empty() && !tests.exists();
    is_known.then(|| host.problem(&name)).transpose()
}

fn name_of(tests: &Path) -> Result<String> {
    let settings = problem::settings_path(tests)?;
    Ok(settings.file_name().unwrap_or_default().to_string_lossy().trim_end_matches(SUFFIX).into())
}
