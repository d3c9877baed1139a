//! Writes the archive that Kilonova imports.

use anyhow::{Result, bail};

use super::draft::Draft;
use super::refusals::refuse;
use super::subtasks::{self, Subtask};
use super::{Export, plain_name, programs};
use crate::compile::Program;
use crate::process::{MB, megabytes};
use crate::rules::compare::{Spacing, Words};
use crate::rules::points::{Points, Rounding};
use crate::rules::protocol::{CMS, KILONOVA, KILONOVA_LEGACY, KILONOVA_TESTLIB, Scale, TESTLIB};
use crate::settings::{Files, USUAL_OUTPUT_LIMIT};

const FORMAT: &str = "Kilonova's archive";
/// The cap in the example configuration of Kilonova, whose importer refuses more.
const MOST_MEMORY: u64 = 640 * MB;
/// Kilonova rounds each subtask to whole points unless it is told otherwise.
const DECIMALS: i32 = 4;

pub fn write(export: &Export, draft: &mut Draft) -> Result<()> {
    let Export { problem, request, .. } = *export;
    let mut order = export.answered_cases(draft);
    // Smallest first, as contests number their tests.
    order.sort_by_cached_key(|&case| {
        problem.cases[case].input.metadata().map_or(0, |input| input.len())
    });
    let names = Vec::from_iter(problem.cases.iter().map(|case| &*case.name));
    let points = export.points()?.cloned().unwrap_or_else(|| Points::shared_by(&names));
    let subtasks = subtasks::of(&points, names.len(), DECIMALS)?;
    let stem = stem_of(&problem.files);
    let words = export.words(&order)?.unwrap_or_default();
    let usual = problem.build.home.words;
    let is_partial = export.gives_partial_scores();
    export.refuse_what_no_judge_takes(FORMAT)?;
    refuse(
        FORMAT,
        &[
            (problem.comparison.interactor().is_some(), "an interactor"),
            (words.has_tolerance(), "a `tolerance`, which a checker can replace"),
            (
                words.ignores_case && !usual.ignores_case,
                "`ignore-case`, which a checker can replace",
            ),
            (
                ![Spacing::Nothing, usual.spacing].contains(&words.spacing),
                "`spacing`, which a checker can replace",
            ),
            (
                stem.is_none() && problem.files != Files::default(),
                "other files than NAME.in and NAME.out",
            ),
            (
                is_partial && subtasks.iter().any(|subtask| !subtask.takes_lowest_share),
                "a checker's partial scores together with subtasks that need whole tests",
            ),
        ],
    )?;
    if let Some(checker) = &export.task.checker {
        write_checker(export, checker, is_partial, draft)?;
    } else if words != Words::default() && usual.spacing != Spacing::Layout {
        draft
            .notes
            .push("outputs are compared by Kilonova's own rule, and not by the package's".into());
    }

    let name = plain_name(request.name);
    let mut numbers = vec![0; names.len()];
    for (number, &case) in (1..).zip(&order) {
        draft.write_test(
            case,
            &problem.cases[case],
            &format!("{number}-{name}.in"),
            &format!("{number}-{name}.ok"),
        )?;
        numbers[case] = number;
    }
    match &request.statement.text {
        Some(text) => draft.write("attachments/statement-en.md", text)?,
        None => draft.notes.push("the archive has no statement; add one in Kilonova".into()),
    }
    if problem.limits.memory > MOST_MEMORY {
        draft.notes.push(format!(
            "the memory limit is lowered from {} MB to {} MB, the most that Kilonova takes",
            megabytes(problem.limits.memory),
            megabytes(MOST_MEMORY)
        ));
    }
    if problem.limits.output != USUAL_OUTPUT_LIMIT {
        draft.notes.push(
            "Kilonova has a limit on output of its own, in place of `output-limit-mb`".into(),
        );
    }
    export.note_lost_headers(draft);

    let mut keys = vec![
        ("problem_name", request.statement.title.replace(char::is_control, " ")),
        ("time", format!("{:.6}", export.task.limits.time.as_secs_f64())),
        ("memory", format!("{:.6}", problem.limits.memory.min(MOST_MEMORY) as f64 / MB as f64)),
        ("console_input", stem.is_none().to_string()),
        ("test_name", stem.unwrap_or(&name).into()),
    ];
    keys.extend(keys_of_points(&points, &subtasks, &numbers, is_partial));
    keys.extend(problem.build.most_source_bytes.map(|bytes| ("source_size", bytes.to_string())));
    // Without this, an import deletes the problem's other statements and its checker.
    keys.push(("merge_attachments", "true".into()));
    draft.write(
        "grader.properties",
        String::from_iter(keys.iter().map(|(key, value)| format!("{key}={value}\n"))),
    )
}

fn stem_of(files: &Files) -> Option<&str> {
    let stem = files.input.as_ref()?.strip_suffix(".in")?;
    (files.output.as_ref()?.strip_suffix(".out") == Some(stem)).then_some(stem)
}

/// `numbers` has that of each case.
fn keys_of_points(
    points: &Points,
    subtasks: &[Subtask],
    numbers: &[usize],
    is_partial: bool,
) -> Vec<(&'static str, String)> {
    let groups = subtasks
        .iter()
        .map(|subtask| ranges(subtask.cases.iter().map(|&case| numbers[case]).collect()));
    let weights = subtasks.iter().map(|subtask| subtask.worth.to_string());
    let mut keys = vec![
        ("groups", Vec::from_iter(groups).join(",")),
        ("weights", Vec::from_iter(weights).join(",")),
    ];
    if points.free > 0.0 {
        keys.push(("default_score", points.free.to_string()));
    }
    if let Rounding::OfEachGroup(decimals) = points.rounding {
        keys.push(("score_precision", decimals.to_string()));
    } else if is_partial || subtasks.iter().any(|subtask| subtask.worth.fract() > 0.0) {
        keys.push(("score_precision", DECIMALS.to_string()));
    }
    keys
}

/// Kilonova compiles a checker from one file, beside its own `testlib.h`. That header reads the
/// arguments as `cms` has them, and takes testlib's points for a share.
fn write_checker(
    export: &Export,
    checker: &Program,
    is_partial: bool,
    draft: &mut Draft,
) -> Result<()> {
    let protocol = export.task.protocol.name;
    let has_testlib = checker.files.iter().any(|file| file.ends_with("testlib.h"));
    let is_testlibs = [TESTLIB.name, KILONOVA_TESTLIB.name].contains(&protocol);
    let is_printing = [CMS.name, KILONOVA.name, KILONOVA_LEGACY.name].contains(&protocol);
    let extension = match checker.language.map(|language| language.kattis_code) {
        Some("cpp") => "cpp20",
        Some("c") => "c",
        Some("python3") => "py",
        _ => bail!("{FORMAT} cannot carry a checker that is not in C, C++ or Python"),
    };
    refuse(
        FORMAT,
        &[
            (
                is_testlibs && !has_testlib,
                "a checker of the `testlib` protocol that does not include testlib.h",
            ),
            (
                is_printing && has_testlib && protocol != KILONOVA.name,
                "a checker that includes testlib.h and has another protocol",
            ),
            (!is_testlibs && !is_printing, &format!("a checker of the `{protocol}` protocol")),
            (checker.files.len() > 1 + usize::from(has_testlib), "a checker of several files"),
            (
                is_partial && export.task.calling.scale != Scale::Usual,
                "a checker's partial scores that are no shares",
            ),
        ],
    )?;
    let stem = if protocol == KILONOVA_LEGACY.name { "checker_legacy" } else { "checker" };
    let name = format!("{stem}.{extension}");
    // Its `testlib.h` has no part in judging there, and lets this judge read the archive.
    programs::copy(&checker.files, "attachments", &name, draft)?;
    draft.write(
        &format!("attachments/{name}.att_props"),
        r#"{"visible": false, "private": true, "exec": true}"#,
    )
}

/// Numbers as Kilonova lists them: `1;3-5`.
fn ranges(mut numbers: Vec<usize>) -> String {
    numbers.sort();
    let ranges = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(ranges).join(";")
}
