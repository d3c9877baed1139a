//! `export`: writes a problem's tests, points and statement as Kilonova imports them.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anstream::println;
use anyhow::{Context, Result, bail, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Session;
use super::rules::Rules;
use crate::files::text;
use crate::judge::Task;
use crate::report::about_tests;
use crate::report::terminal::shell_path;
use crate::suite::settings::MB;
use crate::suite::{self as cases, Suite};
use crate::workspace::Workspace;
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

type Sink<'a> = dyn FnMut(&str, &mut dyn Read) -> Result<()> + 'a;

pub fn run(args: Args) -> Result<()> {
    let workspace = Workspace::load()?;
    let (problem, mut session) = (workspace.problem(&args.problem)?, Session::new(&workspace)?);
    let (target, shown) = (&args.target, shell_path(&args.target));
    let is_occupied = fs::read_dir(target).is_ok_and(|mut entries| entries.next().is_some());
    ensure!(!is_occupied, "{shown} is not empty");
    ensure!(!target.is_file(), "{shown} exists already");

    let suite = session.marking_tests(&problem, args.seed)?;
    if let Some(fault) = about_tests(&suite).1.first() {
        bail!("{fault}");
    }
    let task = Rules::default().task(&mut session, Some(&problem), &suite)?;
    // Smallest first, as contests number their tests.
    let mut order: Vec<_> =
        (0..suite.cases.len()).filter(|&case| suite.cases[case].answer.is_some()).collect();
    order.sort_by_cached_key(|&case| {
        suite.cases[case].input.metadata().map_or(0, |file| file.len())
    });
    let readme = text::read_string(&problem.path("README.md")).unwrap_or_default();
    let title = readme
        .lines()
        .find_map(|line| line.strip_prefix("# "))
        .unwrap_or(problem.name)
        .trim_matches('`');
    let statement = problem_section(&readme);

    let write_all = |write: &mut Sink| {
        for (number, &case) in (1..).zip(&order) {
            let (case, stem) = (&suite.cases[case], format!("{number}-{}", problem.name));
            write(&format!("{stem}.in"), &mut cases::open(&case.input)?)?;
            write(
                &format!("{stem}.ok"),
                &mut &*text::read(case.answer.as_ref().context("no answer")?)?,
            )?;
        }
        statement
            .iter()
            .try_for_each(|text| write("attachments/statement-en.md", &mut text.as_bytes()))?;
        write(
            "grader.properties",
            &mut properties(title, problem.name, &task, &suite, &order).as_bytes(),
        )
    };
    let is_zip = cases::is_named_zip(target) && !target.is_dir();
    let written = if is_zip { to_zip(target, write_all) } else { to_folder(target, write_all) };
    written.with_context(|| format!("cannot write {shown}"))?;

    for (is_left_out, what) in [
        (problem.checker.is_some(), "the checker; add it in Kilonova"),
        (problem.tolerance.is_some(), "the tolerance, for which Kilonova needs a checker"),
        (statement.is_none(), "a statement, as the crate's README has no `## Problem` section"),
        (order.len() < suite.cases.len(), "the cases too large for the plain solution to answer"),
    ] {
        if is_left_out {
            session.note(format!("the archive does not carry {what}"));
        }
    }
    suite.notes.iter().for_each(|note| session.note(note.clone()));
    println!("wrote {} tests to {shown}", order.len());
    Ok(())
}

fn to_folder(folder: &Path, write_all: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
    write_all(&mut |name, bytes| {
        let file = folder.join(name);
        file.parent().map(fs::create_dir_all).transpose()?;
        Ok(io::copy(bytes, &mut File::create(file)?).map(drop)?)
    })
}

/// Leaves no half of a zip behind.
fn to_zip(file: &Path, write_all: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
    file.parent().map(fs::create_dir_all).transpose()?;
    let mut zip = ZipWriter::new(File::create_new(file)?);
    let written = write_all(&mut |name, bytes| {
        zip.start_file(name, SimpleFileOptions::default())?;
        Ok(io::copy(bytes, &mut zip).map(drop)?)
    });
    written.and_then(|()| Ok(zip.finish()?.flush()?)).inspect_err(|_| _ = fs::remove_file(file))
}

/// `order` has the cases in the order of their numbers.
fn properties(title: &str, name: &str, task: &Task, suite: &Suite, order: &[usize]) -> String {
    let (mut groups, mut weights) = (Vec::new(), Vec::new());
    for group in suite.points.iter().flat_map(|points| &points.groups) {
        let numbers: Vec<_> =
            (1..=order.len()).filter(|number| group.cases.contains(&order[number - 1])).collect();
        let ranges = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
        groups.push(ranges.collect::<Vec<_>>().join(";"));
        weights.push(group.worth.to_string());
    }
    format!(
        "problem_name={title}\ntime={:.6}\nmemory={:.6}\nconsole_input={}\ntest_name={}\ngroups={}\nweights={}\n",
        task.limits.time.as_secs_f64(),
        task.limits.memory as f64 / MB as f64,
        task.files.is_none(),
        task.files.as_deref().unwrap_or(name),
        groups.join(","),
        weights.join(","),
    )
}

/// What stands under `## Problem`, up to the next heading as high. A line of pixels is no heading.
fn problem_section(readme: &str) -> Option<String> {
    let mut is_code = false;
    let lines =
        readme.lines().skip_while(|line| line.trim_end() != "## Problem").skip(1).take_while(
            |line| {
                is_code ^= line.starts_with("```");
                is_code || !line.starts_with("## ") && !line.starts_with("# ")
            },
        );
    let section = lines.collect::<Vec<_>>().join("\n");
    (!section.trim().is_empty()).then(|| section.trim().to_string() + "\n")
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
