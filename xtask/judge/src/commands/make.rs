//! `make`: writes a problem's tests from its generators and its model, and checks the result.

use std::path::PathBuf;

use anyhow::Result;

use super::check::{self, Check};
use super::{Console, Flags, Host, from_here};
use crate::files::{number_of, quoted, some_of};
use crate::making::{self, Made};
use crate::report::summary::Summary;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of the tests, with [generate] in DIR.judge.toml beside it; or a package of Polygon or CMS
    #[arg(value_name = "DIR")]
    tests: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args, host: &dyn Host, console: &mut Console) -> Result<Summary> {
    let checking = check::Args::of_package(&args.tests, &args.flags);
    let check = Check::start(&checking, host, console)?;
    let Made { inputs, answers, changes, model, notes } =
        making::make(&args.tests, &args.flags.settings()?, &check.judge)?;
    for note in &notes {
        check.console.note(note);
    }
    check.console.say(&format!(
        "made {} and {} in {}",
        number_of(inputs, "input"),
        number_of(answers, "answer"),
        quoted(&from_here(&args.tests))
    ));
    for (what, names) in
        [("new", &changes.new), ("changed", &changes.changed), ("gone", &changes.gone)]
    {
        if !names.is_empty() {
            check.console.say(&format!("  {what}: {}", some_of(names)));
        }
    }
    for program in &changes.unrepeatable {
        check.console.warn(&format!(
            "{program} gave other files than last time, although nothing that they are made from has changed; \
             does it use the clock, or random numbers without a seed?"
        ));
    }
    check.after_making(&args.tests, model)
}
