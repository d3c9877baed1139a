//! `export`: writes the legal fixtures as a test set.

use std::fs;
use std::path::PathBuf;

use anstream::println;
use anyhow::{Context, Result, ensure};

use crate::cases::Case;
use crate::project;
use crate::project::generator::{FIXTURE_SEED, Generator};
use crate::report::terminal::shell_path;

#[derive(clap::Args)]
pub struct Args {
    /// The problem whose tests to write
    problem: String,
    /// A new or empty folder
    dir: PathBuf,
    /// The seed of the full-size tests
    #[arg(long, value_name = "N", default_value_t = FIXTURE_SEED)]
    seed: u64,
}

pub fn run(args: Args) -> Result<()> {
    let problem = project::problem(args.problem)?;
    let folder = shell_path(&args.dir);
    let is_occupied = fs::read_dir(&args.dir).is_ok_and(|mut entries| entries.next().is_some());
    ensure!(!is_occupied, "{folder} is not empty");

    let generator = Generator::new(&problem, &problem.build()?.reference)?;
    let mut pairs = Vec::new();
    for case in generator.fixtures(args.seed)?.into_iter().filter(Case::is_legal) {
        let answer =
            case.answer.with_context(|| format!("{} has no answer", shell_path(&case.input)))?;
        pairs.push((case.input.metadata()?.len(), case.input, answer));
    }
    pairs.sort_by_key(|&(size, ..)| size);

    fs::create_dir_all(&args.dir).with_context(|| format!("cannot create {folder}"))?;
    for (number, (_, input, answer)) in (1..).zip(&pairs) {
        for (file, extension) in [(input, "in"), (answer, "ok")] {
            fs::copy(file, args.dir.join(format!("{number}-{}.{extension}", problem.name)))
                .with_context(|| format!("cannot write to {folder}"))?;
        }
    }
    println!("wrote {} tests to {folder}", pairs.len());
    Ok(())
}
