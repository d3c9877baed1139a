//! Writes a package in Kattis's legacy format, the only one whose points both DOMjudge and
//! problemtools read.

mod submissions;
mod validators;

use anyhow::Result;

pub use self::submissions::write_submissions;
use super::draft::Draft;
use super::refusals::refuse;
use super::{Export, plain_name, subtasks};
use crate::process::MB;
use crate::rules::compare::{Spacing, Words};
use crate::rules::points::round_to;
use crate::settings::Files;

const FORMAT: &str = "a package of Kattis";
/// problemtools adds up scores with so many.
const DECIMALS: i32 = 6;
const SAMPLE: &str = "data/sample";
const SECRET: &str = "data/secret";

/// A folder of tests.
pub struct Group {
    folder: String,
    /// Indices into the problem's cases: its own, and all that it holds.
    own: Vec<usize>,
    cases: Vec<usize>,
    /// There is none for the samples, and in a problem without points.
    worth: Option<f64>,
}

/// Writes all but the submissions. Gives the groups in the order in which Kattis runs them.
pub fn write(export: &Export, draft: &mut Draft) -> Result<Vec<Group>> {
    let Export { problem, request, .. } = *export;
    let cases = export.answered_cases(draft);
    let words = export.words(&cases)?;
    let spacing = words.unwrap_or_default().spacing;
    export.refuse_what_no_judge_takes(FORMAT)?;
    refuse(
        FORMAT,
        &[
            (
                problem.files != Files::default(),
                "`files`, as its solutions use the standard streams",
            ),
            (export.points()?.is_some_and(|points| points.free > 0.0), "free points"),
            (
                ![Spacing::Nothing, Spacing::Everything, problem.build.home.words.spacing]
                    .contains(&spacing),
                "`spacing`, which a checker can replace",
            ),
        ],
    )?;
    validators::write_output_validator(export, draft)?;

    let groups = groups(export, &cases)?;
    let calls = validators::write_input_validators(export, &groups, draft)?;
    let width = problem.cases.len().to_string().len();
    for (group, calls) in groups.iter().zip(calls) {
        for &index in &group.cases {
            let case = &problem.cases[index];
            let stem = format!(
                "{}/{:0width$}-{}",
                group.folder,
                index + 1,
                plain_name(crate::files::split(&case.name).1)
            );
            draft.write_test(index, case, &format!("{stem}.in"), &format!("{stem}.ans"))?;
        }
        let mut keys = match group.worth {
            Some(worth) => format!(
                "on_reject: break\naccept_score: {worth}\nrange: 0 {worth}\ngrader_flags: min\n"
            ),
            None if problem.points().is_some() => {
                "accept_score: 0\nrange: 0 0\ngrader_flags: first_error\n".into()
            }
            None => String::new(),
        };
        if !calls.is_empty() {
            keys += &format!("input_validator_flags: {calls}\n");
        }
        if !keys.is_empty() {
            draft.write(&format!("{}/testdata.yaml", group.folder), keys)?;
        }
    }
    if problem.points().is_some() {
        let most = round_to(groups.iter().flat_map(|group| group.worth).sum(), DECIMALS);
        for (folder, flags) in [("data", "ignore_sample"), (SECRET, "sum accept_if_any_accepted")] {
            let keys = format!("on_reject: continue\nrange: 0 {most}\ngrader_flags: {flags}\n");
            draft.write(&format!("{folder}/testdata.yaml"), keys)?;
        }
    }

    let flags = match words {
        Some(words) => flags_of(words),
        None => export.validator_flags(&cases)?.to_vec(),
    };
    draft.write("problem.yaml", problem_yaml(export, &flags))?;
    draft.write(
        "domjudge-problem.ini",
        format!("timelimit = {}\n", export.task.limits.time.as_secs_f64()),
    )?;
    draft.write(
        "problem_statement/problem.en.tex",
        format!("\\problemname{{{}}}\n", as_tex(&request.statement.title)),
    )?;
    draft.notes.push(
        "problem_statement/problem.en.tex has only the title; write the statement there".into(),
    );
    if problem.build.slow_language_factor() > 1.0 {
        draft.notes.push("Python and Java get no extra time there".into());
    }
    let folder = request.target.file_stem().unwrap_or_default().to_string_lossy();
    if folder.contains(|letter: char| !letter.is_ascii_lowercase() && !letter.is_ascii_digit()) {
        draft.notes.push(
            "problemtools wants a folder whose name has only small letters and digits".into(),
        );
    }
    export.note_lost_headers(draft);
    Ok(groups)
}

fn groups(export: &Export, cases: &[usize]) -> Result<Vec<Group>> {
    let problem = export.problem;
    let group = |folder: &str, cases: Vec<usize>, worth| Group {
        folder: folder.into(),
        own: cases.clone(),
        cases,
        worth,
    };
    let mut samples = export.samples();
    // Kattis shows a sample's answer, and wants it to be a right output.
    samples.retain(|&case| {
        problem.cases[case].answer.is_some() || problem.comparison.interactor().is_some()
    });
    let mut is_placed = vec![false; problem.cases.len()];
    let mut groups = vec![group(SAMPLE, samples, None)];

    if let Some(points) = problem.points() {
        for subtask in subtasks::of(points, problem.cases.len(), DECIMALS)? {
            let is_paid = subtask.worth > 0.0;
            groups.extend(is_paid.then(|| Group {
                own: subtask.own,
                ..group("", subtask.cases, Some(subtask.worth))
            }));
        }
    }
    for &case in groups.iter().flat_map(|group| &group.cases) {
        is_placed[case] = true;
    }
    let mut others = Vec::from_iter(cases.iter().copied().filter(|&case| !is_placed[case]));
    if others.is_empty() && groups.len() == 1 {
        // A package must have a secret test.
        others = cases.into();
    }
    groups.push(group(SECRET, others, problem.points().map(|_| 0.0)));

    let width = groups.len().to_string().len();
    for (number, group) in groups.iter_mut().enumerate().filter(|(_, group)| group.worth.is_some())
    {
        group.folder = format!("{SECRET}/group{number:0width$}");
    }
    groups.retain(|group| !group.cases.is_empty());
    Ok(groups)
}

fn flags_of(words: Words) -> Vec<String> {
    let mut flags = Vec::new();
    flags.extend((!words.ignores_case).then(|| "case_sensitive".into()));
    flags.extend((words.spacing == Spacing::Everything).then(|| "space_change_sensitive".into()));
    flags.extend(words.absolute.map(|error| format!("float_absolute_tolerance {error:e}")));
    flags.extend(words.relative.map(|error| format!("float_relative_tolerance {error:e}")));
    flags
}

fn problem_yaml(export: &Export, validator_flags: &[String]) -> String {
    let Export { problem, request, .. } = *export;
    // A string of JSON is one of YAML too.
    let mut yaml = format!("name: {}\n", serde_json::Value::from(&*request.statement.title));
    if problem.points().is_some() {
        yaml += "type: scoring\n";
    }
    if problem.comparison.interactor().is_some() {
        yaml += "validation: custom interactive\n";
    } else if problem.comparison.has_program() {
        yaml += "validation: custom\n";
    }
    if !validator_flags.is_empty() {
        yaml +=
            &format!("validator_flags: {}\n", serde_json::Value::from(validator_flags.join(" ")));
    }
    // Here a solution may always write twice as much as the answer.
    let answers = problem.cases.iter().filter_map(|case| case.answer.as_ref()?.metadata().ok());
    let output = answers.map(|answer| 2 * answer.len()).fold(problem.limits.output, u64::max);
    yaml += &format!(
        "limits:\n  memory: {}\n  output: {}\n",
        problem.limits.memory.div_ceil(MB),
        output.div_ceil(MB)
    );
    yaml.extend(
        problem.build.most_source_bytes.map(|bytes| format!("  code: {}\n", bytes.div_ceil(1024))),
    );
    yaml
}

fn as_tex(title: &str) -> String {
    let mut tex = String::new();
    for letter in title.chars() {
        match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => tex.extend(['\\', letter]),
            '\\' | '^' | '~' => tex += &format!("\\char{}{{}}", u32::from(letter)),
            _ => tex.push(letter),
        }
    }
    tex
}
