//! `export`: writes a problem's tests, points and statement as Kilonova imports them.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::place::from_here;
use super::{Console, Place};
use crate::files::{self, staging::Staging, text};
use crate::pipeline::Task;
use crate::process::{MB, megabytes};
use crate::report::terminal::quoted;
use crate::settings::Files;
use crate::workspace::Problem;
use crate::workspace::generator::FIXTURE_SEED;

/// The cap in the example configuration of Kilonova, whose importer refuses more.
const MOST_MEMORY: u64 = 640 * MB;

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

/// What a file of the archive holds. Tests are read only as they are written.
enum Content<'a> {
    Input(&'a Path),
    Answer(&'a Path),
    Text(String),
}

impl Content<'_> {
    fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Input(file) => Box::new(files::open(file)?),
            Self::Answer(file) => Box::new(Cursor::new(text::read(file)?)),
            Self::Text(text) => Box::new(text.as_bytes()),
        })
    }
}

pub fn run(args: &Args, place: &Place, console: &mut Console) -> Result<()> {
    let problem = place.workspace()?.problem(&args.problem)?;
    // Nothing is built for a target that cannot be written.
    drop(stage(&args.target)?);
    let judge = place.judge(None)?;
    let task = judge.task(&problem.settings, problem.marking_suite(&judge, args.seed)?)?;
    if let Some(fault) = task.faults.first() {
        bail!("{fault}");
    }

    let mut answered = Vec::new();
    for (index, case) in task.runnable() {
        if let Some(answer) = &case.answer {
            answered.push((case.input.metadata()?.len(), index, &case.input, answer));
        }
    }
    // Smallest first, as contests number their tests.
    answered.sort();
    let mut entries = Vec::new();
    let mut order = Vec::new();
    for (number, (_, index, input, answer)) in (1..).zip(answered) {
        entries.push((format!("{number}-{}.in", problem.name), Content::Input(input)));
        entries.push((format!("{number}-{}.ok", problem.name), Content::Answer(answer)));
        order.push(index);
    }
    let readme = text::read_string(&problem.path("README.md")).unwrap_or_default();
    let statement = problem_section(&readme);
    if let Some(statement) = &statement {
        entries.push(("attachments/statement-en.md".into(), Content::Text(statement.clone())));
    }
    let properties = properties(&problem, &readme, &task, &order);
    entries.push(("grader.properties".into(), Content::Text(properties)));
    write(&args.target, &entries)?;

    for (is_left_out, what) in [
        (
            task.checker.is_some(),
            "the checker; add it in Kilonova, where it must include testlib.h or speak the `cms` protocol",
        ),
        (
            task.interactor.is_some(),
            "the interactor, for which Kilonova needs a manager of its own kind",
        ),
        (task.comparison.words.ignores_case, "`ignore-case`, for which Kilonova needs a checker"),
        (
            problem.settings.used_stem().is_none() && task.files != Files::default(),
            "the names of the files, as Kilonova has only NAME.in and NAME.out",
        ),
        (
            task.comparison.words.absolute.is_some(),
            "the tolerance, for which Kilonova needs a checker",
        ),
        (statement.is_none(), "a statement, as the crate's README has no `## Problem` section"),
        (
            order.len() < task.suite.cases.len(),
            "the cases too large for the plain solution to answer",
        ),
    ] {
        if is_left_out {
            console.note(&format!("the archive does not carry {what}"));
        }
    }
    if task.limits.memory > MOST_MEMORY {
        console.note(&format!(
            "the memory limit is lowered from {} MB to {} MB, the most that Kilonova takes",
            megabytes(task.limits.memory),
            megabytes(MOST_MEMORY)
        ));
    }
    for note in &task.suite.notes {
        console.note(note);
    }
    console.say(&format!("wrote {} tests to {}", order.len(), quoted(&from_here(&args.target))));
    Ok(())
}

fn is_zip(target: &Path) -> bool {
    files::has_extension(target, "zip") && !target.is_dir()
}

/// Makes ready to write `target`, unless that would overwrite anything.
fn stage(target: &Path) -> Result<Staging> {
    let shown = quoted(&from_here(target));
    let staging =
        Staging::new(&if is_zip(target) { target.with_file_name("") } else { target.into() })?;
    ensure!(!target.is_file(), "{shown} exists already");
    ensure!(is_zip(target) || staging.is_target_empty(), "{shown} is not empty");
    Ok(staging)
}

fn write(target: &Path, entries: &[(String, Content)]) -> Result<()> {
    let staging = stage(target)?;
    if is_zip(target) {
        staging.create(target.file_name().context("the zip has no name")?, |file| {
            let mut zip = ZipWriter::new(file);
            for (name, content) in entries {
                zip.start_file(name, SimpleFileOptions::default())?;
                io::copy(&mut content.open()?, &mut zip)?;
            }
            zip.finish()?;
            Ok(())
        })?;
    } else {
        for (name, content) in entries {
            staging.write(name, content.open()?)?;
        }
    }
    staging.commit()
}

/// `order` has the indices of the cases, in the order of their numbers.
fn properties(problem: &Problem, readme: &str, task: &Task, order: &[usize]) -> String {
    let mut groups = Vec::new();
    let mut weights = Vec::new();
    for group in task.suite.points().iter().flat_map(|points| &points.groups) {
        let numbers = (1..=order.len()).filter(|number| group.cases.contains(&order[number - 1]));
        groups.push(ranges(&Vec::from_iter(numbers)));
        weights.push(group.worth.to_string());
    }
    let title = readme.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or(problem.name);
    let stem = problem.settings.used_stem();
    let lines = [
        ("problem_name", title.trim_matches('`').to_string()),
        ("time", format!("{:.6}", task.limits.time.as_secs_f64())),
        ("memory", format!("{:.6}", task.limits.memory.min(MOST_MEMORY) as f64 / MB as f64)),
        ("console_input", stem.is_none().to_string()),
        ("test_name", stem.unwrap_or(problem.name).to_string()),
        ("groups", groups.join(",")),
        ("weights", weights.join(",")),
        // Without this, an import deletes the problem's other statements and its checker.
        ("merge_attachments", "true".into()),
    ];
    lines.map(|(key, value)| format!("{key}={value}\n")).concat()
}

/// Rising numbers as Kilonova lists them: `1;3-5`.
fn ranges(numbers: &[usize]) -> String {
    let ranges = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(ranges).join(";")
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
