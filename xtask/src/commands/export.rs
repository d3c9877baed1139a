//! `export`: writes a problem's tests, points and statement as Kilonova imports them.

use std::path::PathBuf;

use anyhow::{Result, bail};
use judge::util::{from_here, quoted, read_string};
use judge::{Console, Export, Summary};

use crate::workspace::Checkout;
use crate::workspace::generator::FIXTURE_SEED;

#[derive(clap::Args)]
pub struct Args {
    /// The problem whose tests to write
    problem: String,
    /// A new or empty folder, or a new FILE.zip
    #[arg(value_name = "DIR|FILE.zip")]
    target: PathBuf,
    /// The seed of the generated tests
    #[arg(long, value_name = "N", default_value_t = FIXTURE_SEED)]
    seed: u64,
}

pub fn run(args: &Args, checkout: &Checkout, console: &mut Console) -> Result<Summary> {
    let problem = checkout.workspace()?.problem(&args.problem)?;
    // Nothing is built for a target that cannot be written.
    Export::require_free(&args.target)?;
    let judge = checkout.judge()?;
    let suite = problem.marking_suite(&judge, args.seed)?;
    let suite_notes = suite.notes.clone();
    let task = problem.task(&judge, suite)?;
    if let Some(fault) = task.faults.first() {
        bail!("{fault}");
    }
    let readme = read_string(&problem.path("README.md")).unwrap_or_default();
    let title = readme.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or(problem.name);
    let export = Export {
        name: problem.name,
        title: title.trim_matches('`'),
        statement: problem_section(&readme),
        problem: &task.problem,
    };
    let written = export.write(&args.target)?;

    for note in export.losses()?.iter().chain(&suite_notes) {
        console.note(note);
    }
    if export.statement.is_none() {
        console.note(
            "the archive does not carry a statement, as the crate's README has no `## Problem` section",
        );
    }
    if written < task.problem.cases.len() {
        console.note(
            "the archive does not carry the cases too large for the plain solution to answer",
        );
    }
    console.say(&format!("wrote {written} tests to {}", quoted(&from_here(&args.target))));
    Ok(Summary::default())
}

/// What stands under `## Problem`, up to the next heading as high. A line of pixels is no heading.
fn problem_section(readme: &str) -> Option<String> {
    let mut section = String::new();
    let mut is_code = false;
    for line in readme.lines().skip_while(|line| line.trim_end() != "## Problem").skip(1) {
        if line.starts_with("```") {
            is_code = !is_code;
        }
        if !is_code && (line.starts_with("## ") || line.starts_with("# ")) {
            break;
        }
        section += &format!("{line}\n");
    }
    let section = section.trim();
    (!section.is_empty()).then(|| format!("{section}\n"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_statement_ends_at_the_next_heading_outside_code() {
        let readme =
            "# A\n\n## Problem\r\n\nAdd.\n### Input\n```\n## ##\n```\n\n## Approach\nSecret.";
        assert_eq!(super::problem_section(readme).unwrap(), "Add.\n### Input\n```\n## ##\n```\n");
        assert_eq!(super::problem_section("# A\n## Approach\nSecret."), None);
    }
}
