//! A task of CMS, in its Italian format: `task.yaml` and `gen/GEN`.

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use serde::Deserialize;
use serde_yaml_ng::{Value, from_value};

use super::{cannot_run, file_or_stream, named_io, own_solution};
use crate::compile::Supplied;
use crate::compile::language::Language;
use crate::rules::compare::{Spacing, Words};
use crate::rules::points::{FULL_MARKS, Group, Points, Pooling, Scoring};
use crate::rules::protocol::CMS;
use crate::settings::{self, Calling, Comparison, Layer, Settings};
use crate::suite::listing::Listing;
use crate::suite::points_file::{amount, whole};
use crate::suite::settings_file::SettingsFile;
use crate::suite::{Case, CaseKind, Suite, inspect};

const CHECKERS: [&str; 2] = ["check/checker", "cor/correttore"];
/// How the names start of the files that make a task more than a plain one.
const NOT_PLAIN: [(&str, &str); 3] = [
    ("check/manager", "a manager"),
    ("cor/manager", "a manager"),
    ("sol/grader.", "a grader to link with"),
];

#[derive(Deserialize)]
struct TaskYaml {
    #[serde(alias = "timeout")]
    time_limit: Option<f64>,
    #[serde(alias = "memlimit")]
    memory_limit: Option<f64>,
    #[serde(default = "usual_input")]
    infile: Option<String>,
    #[serde(default = "usual_output")]
    outfile: Option<String>,
    n_input: Option<u16>,
    total_value: Option<f64>,
    score_type: Option<String>,
    score_type_parameters: Option<Value>,
    #[serde(default)]
    output_only: bool,
}

fn usual_input() -> Option<String> {
    Some("input.txt".into())
}

fn usual_output() -> Option<String> {
    Some("output.txt".into())
}

pub fn read(package: &Listing) -> Result<Suite> {
    let file = package.file("task.yaml")?;
    let task: TaskYaml = file.yaml()?;
    if task.output_only {
        return Err(cannot_run(&file.place_of("output_only"), "output only"));
    }
    for (start, what) in NOT_PLAIN {
        if let Some(name) = package.names_from(start).first() {
            return Err(cannot_run(&package.show(name), what));
        }
    }

    let mut suite = Suite::default();
    suite.layers.push(file.gives(Settings {
        time: file.check("time_limit", task.time_limit, settings::time_limit_in_seconds)?,
        memory: file.check("memory_limit", task.memory_limit, settings::size_limit)?,
        io: named_io(
            file.check("infile", task.infile.as_deref(), file_or_stream)?.flatten(),
            file.check("outfile", task.outfile.as_deref(), file_or_stream)?.flatten(),
        ),
        comparison: Some(comparison(package)),
        ..Settings::default()
    }));
    read_tests(package, &file, &task, &mut suite)?;

    let is_unused =
        |name: &&str| suite.cases.iter().all(|case| package.path(name) != Some(&case.input));
    let unused = Vec::from_iter(package.children("input/").into_iter().filter(is_unused));
    inspect::note_unused(&mut suite, &unused);
    for name in [package.names_from("sol/solution."), package.names_from("sol/soluzione.")].concat()
    {
        suite.solutions.push(own_solution(package.program(name), "accepted"));
    }
    Ok(suite)
}

fn comparison(package: &Listing) -> Comparison {
    match CHECKERS.into_iter().find_map(|name| checker(package, name)) {
        Some(checker) => Comparison::Checker { checker, calling: Calling::by(CMS) },
        None => Comparison::by_words(Words { spacing: Spacing::Lines, ..Words::default() }),
    }
}

/// The source of the program called `name`, if the task has that program.
fn checker(package: &Listing, name: &str) -> Option<Supplied> {
    let beside = package.names_from(&format!("{name}."));
    if let Some(source) = beside.iter().find(|file| Language::of(file).is_some()) {
        return Some(package.program(source));
    }
    if package.file(name).is_ok_and(|file| file.text.starts_with("#!")) {
        return Some(package.program(name));
    }
    let advice = "it has no source in a supported language; to run another, give --checker FILE --protocol cms";
    (package.has(name) || !beside.is_empty())
        .then(|| Supplied::unusable(package.show(name), advice))
}

/// Finds the cases and their points, in the order of preference that CMS has.
fn read_tests(
    package: &Listing,
    file: &SettingsFile,
    task: &TaskYaml,
    suite: &mut Suite,
) -> Result<()> {
    if let (Some(kind), Some(parameters), Some(count)) =
        (&task.score_type, &task.score_type_parameters, task.n_input)
    {
        suite.cases = cases(package, count.into());
        suite.scoring = by_score_type(kind, parameters, &suite.cases)
            .with_context(|| file.place_of("score_type_parameters"))?;
        suite.layers[0].has_points = true;
        return Ok(());
    }
    let mut count = task.n_input.map_or(package.names_from("input/input").len(), usize::from);
    if let Some(generation) = package.optional_file("gen/GEN")? {
        let subtasks;
        (count, subtasks) = read_generation(&generation)?;
        if !subtasks.is_empty() {
            suite.cases = cases(package, count);
            suite.scoring = Scoring::Points(Points::new(subtasks));
            suite.layers.push(Layer { has_points: true, ..generation.gives(Settings::default()) });
            return Ok(());
        }
    }
    let total = file.check("total_value", task.total_value, worth)?.unwrap_or(FULL_MARKS);
    suite.cases = cases(package, count);
    suite.scoring = each_worth(total / count as f64, &suite.cases);
    suite.layers[0].has_points = true;
    Ok(())
}

fn cases(package: &Listing, count: usize) -> Vec<Case> {
    let case = |number| {
        let answer = format!("output/output{number}.txt");
        package.case(&format!("input/input{number}.txt"), Some(&answer), CaseKind::Legal)
    };
    (0..count).map(case).collect()
}

fn worth(points: f64) -> Result<f64> {
    amount(&points.to_string())
}

fn each_worth(worth: f64, cases: &[Case]) -> Scoring {
    Scoring::Points(Points::by_test(cases.iter().map(|case| (&*case.name, worth))))
}

/// The number of tests in `gen/GEN`, and its subtasks.
fn read_generation(file: &SettingsFile) -> Result<(usize, Vec<Group>)> {
    let mut count = 0;
    let mut subtasks: Vec<Group> = Vec::new();
    for (number, line) in (1..).zip(file.text.lines()) {
        let place = || format!("{}:{number}", file.shown);
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let is_test = !arguments.trim().is_empty() || comment.trim().starts_with("COPY:");
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            ensure!(!is_test, "{}: a subtask must start on a line of its own", place());
            ensure!(
                count == 0 || !subtasks.is_empty(),
                "{}: tests precede the first subtask",
                place()
            );
            let name = format!("subtask {}", subtasks.len() + 1);
            subtasks.push(Group::new(
                name,
                whole(points.trim()).with_context(place)? as f64,
                Vec::new(),
            ));
        }
        if is_test {
            if let Some(subtask) = subtasks.last_mut() {
                subtask.cases.push(count);
            }
            count += 1;
        }
    }
    let total: f64 = subtasks.iter().map(|subtask| subtask.worth).sum();
    ensure!(
        subtasks.is_empty() || total == FULL_MARKS,
        "{}: the subtasks add up to {total}, and CMS needs {FULL_MARKS}",
        file.shown
    );
    if let Some(empty) =
        subtasks.iter().find(|subtask| subtask.cases.is_empty() && subtask.worth > 0.0)
    {
        bail!("{}: {} has no tests", file.shown, empty.name);
    }
    Ok((count, subtasks))
}

fn by_score_type(kind: &str, parameters: &Value, cases: &[Case]) -> Result<Scoring> {
    let pooling = match kind {
        "Sum" => return Ok(each_worth(worth(from_value(parameters.clone())?)?, cases)),
        "GroupMin" => Pooling::Lowest,
        "GroupMul" => Pooling::Product,
        _ => return Ok(Scoring::Unknown(format!("task.yaml has the score type {kind}"))),
    };
    let mut groups = Vec::new();
    let mut next = 0;
    for (points, tests) in from_value::<Vec<(f64, Value)>>(parameters.clone())? {
        let name = format!("subtask {}", groups.len() + 1);
        let own: Vec<usize> = if let Some(pattern) = tests.as_str() {
            let pattern = Regex::new(&format!("^(?:{pattern})"))?;
            (0..cases.len()).filter(|number| pattern.is_match(&format!("{number:03}"))).collect()
        } else {
            let first = next;
            next += usize::from(from_value::<u16>(tests)?);
            ensure!(next <= cases.len(), "{name} goes past the last of the {} tests", cases.len());
            (first..next).collect()
        };
        ensure!(!own.is_empty(), "{name} has no tests");
        groups.push(Group { pooling, ..Group::new(name, worth(points)?, own) });
    }
    Ok(Scoring::Points(Points::new(groups)))
}
