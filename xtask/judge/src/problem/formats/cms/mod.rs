//! A task of CMS, in its Italian format: `task.yaml` and `gen/GEN`.

mod generation;
mod recipes;
mod score_type;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_yaml_ng::Value;

use self::score_type::{each_worth, worth};
use super::{
    are_unmade, cannot_run, file_or_stream, how_to_make, named_io, not_generated, own_solution,
};
use crate::compile::language::Language;
use crate::compile::{Grader, Supplied};
use crate::files;
use crate::problem::formats::file::PackageFile;
use crate::problem::listing::Listing;
use crate::problem::{Case, CaseKind, Suite, inspect};
use crate::rules::home;
use crate::rules::points::{FULL_MARKS, Group, Points, Pooling, Rounding, Scoring};
use crate::rules::protocol::CMS;
use crate::settings::{self, Calling, Comparison, Layer, Settings};

/// task-maker writes the first from the second.
pub const MARKERS: [&str; 2] = ["task.yaml", "task.yaml.orig"];
const CHECKERS: [&str; 2] = ["check/checker", "cor/correttore"];
/// How the names start of the files that make a task more than a plain one.
const NOT_PLAIN: [(&str, &str); 4] = [
    ("check/manager", "a manager"),
    ("cor/manager", "a manager"),
    ("check/controller", "a controller"),
    ("cor/controller", "a controller"),
];
/// The keys that are read or refused, and then those with no bearing on one solution's mark.
const KEYS: &str = "name nome_breve time_limit timeout memory_limit memlimit infile outfile n_input \
    total_value score_type score_type_parameters score_precision output_only output_only_testcases \
    output_optional_testcases \
    title nome primary_language version public_testcases risultati feedback_level score_mode \
    token_mode token_max_number token_min_interval token_gen_initial token_gen_number \
    token_gen_interval token_gen_max token_initial token_max token_total token_gen_time \
    max_submission_number max_user_test_number min_submission_interval min_user_test_interval";
/// The ends of the names of the files in `sol` that go with a grader.
const HEADERS: [&str; 3] = [".h", ".hpp", "lib.pas"];

/// Several keys have an older, Italian twin.
#[derive(Deserialize)]
struct TaskYaml {
    name: Option<String>,
    nome_breve: Option<String>,
    time_limit: Option<f64>,
    timeout: Option<f64>,
    memory_limit: Option<f64>,
    memlimit: Option<f64>,
    infile: Option<String>,
    outfile: Option<String>,
    n_input: Option<u16>,
    total_value: Option<f64>,
    score_type: Option<String>,
    score_type_parameters: Option<Value>,
    score_precision: Option<u8>,
    #[serde(default)]
    output_only: bool,
    output_only_testcases: Option<String>,
    output_optional_testcases: Option<String>,
}

pub fn read(package: &Listing) -> Result<Suite> {
    let is_task_makers = !package.has(MARKERS[0]);
    let file = package.file(MARKERS[usize::from(is_task_makers)])?;
    let mut task: TaskYaml = file.yaml()?;
    // Where nothing is said, CMS uses files and task-maker the standard streams.
    let keys: Value = file.yaml()?;
    for (key, name, usual) in
        [("infile", &mut task.infile, "input.txt"), ("outfile", &mut task.outfile, "output.txt")]
    {
        if keys.get(key).is_none() && !is_task_makers {
            *name = Some(usual.into());
        }
    }
    refuse_other_kinds(package, &file, &task)?;

    let mut suite = Suite { notes: file.unknown_yaml_keys(&[], KEYS)?, ..Suite::default() };
    let time_key = if task.time_limit.is_some() { "time_limit" } else { "timeout" };
    let memory_key = if task.memory_limit.is_some() { "memory_limit" } else { "memlimit" };
    suite.layers.push(file.gives(Settings {
        time: file.check(
            time_key,
            task.time_limit.or(task.timeout),
            settings::time_limit_in_seconds,
        )?,
        memory: file.check(
            memory_key,
            task.memory_limit.or(task.memlimit),
            settings::size_limit,
        )?,
        io: named_io(
            file.check("infile", task.infile.as_deref(), file_or_stream)?.flatten(),
            file.check("outfile", task.outfile.as_deref(), file_or_stream)?.flatten(),
        ),
        comparison: Some(comparison(package)),
        grader: grader(package, &file, &task)?,
        ..Settings::default()
    }));
    read_tests(package, &file, &task, &mut suite)?;
    recipes::attach(package, &mut suite.cases)?;
    if are_unmade(&suite.cases, true) {
        suite.unmade = Some(not_generated(package, &how_to_make(package)).to_string());
    }
    if let Scoring::Points(points) = &mut suite.scoring {
        let own = task.score_precision.map(|decimals| Rounding::OfTotal(decimals.min(9).into()));
        points.rounding = own.unwrap_or(home::CMS.rounding);
    }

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

fn refuse_other_kinds(package: &Listing, file: &PackageFile, task: &TaskYaml) -> Result<()> {
    let has_any = |list: &Option<String>| list.as_ref().is_some_and(|list| !list.is_empty());
    for (key, is_set) in [
        ("output_only", task.output_only),
        ("output_only_testcases", has_any(&task.output_only_testcases)),
        ("output_optional_testcases", has_any(&task.output_optional_testcases)),
    ] {
        if is_set {
            return Err(cannot_run(&file.place_of(key), "output only"));
        }
    }
    for (start, what) in NOT_PLAIN {
        if let Some(name) = package.names_from(start).first() {
            return Err(cannot_run(&package.show(name), what));
        }
    }
    Ok(())
}

fn grader(package: &Listing, file: &PackageFile, task: &TaskYaml) -> Result<Option<Grader>> {
    let mut names = package.names_from("sol/grader.");
    if names.is_empty() {
        return Ok(None);
    }
    let is_header = |name: &&str| HEADERS.iter().any(|end| name.ends_with(end));
    names.extend(package.children("sol/").into_iter().filter(is_header));
    let paths =
        Vec::from_iter(names.iter().filter_map(|name| package.path(name)).map(Path::to_path_buf));
    // task-maker calls a task after its folder.
    let usual = (!package.has(MARKERS[0])).then(|| package.folder_name());
    let name = task.name.clone().or(task.nome_breve.clone()).or(usual);
    let name =
        name.with_context(|| format!("{} has no `name`, which its grader needs", file.shown))?;
    let grader =
        Grader::importing(&settings::stem(&name).with_context(|| file.place_of("name"))?, &paths);
    ensure!(
        !grader.by_language.is_empty(),
        "{} is in no supported language",
        package.show(names[0])
    );
    Ok(Some(grader))
}

fn comparison(package: &Listing) -> Comparison {
    match CHECKERS.into_iter().find_map(|name| checker(package, name)) {
        Some(checker) => Comparison::Checker { checker, calling: Calling::by(CMS) },
        None => Comparison::by_words(home::CMS.words),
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
    // A source under another name may be what the checker is built from.
    let has_any = !package.children(files::split(name).0).is_empty();
    let advice = "it has no source of that name in a supported language; to run another, give --checker FILE --protocol cms";
    has_any.then(|| Supplied::unusable(package.show(name), advice))
}

/// Finds the cases and their points, in the order of preference that CMS has.
fn read_tests(
    package: &Listing,
    file: &PackageFile,
    task: &TaskYaml,
    suite: &mut Suite,
) -> Result<()> {
    let is_task_makers = !package.has(MARKERS[0]);
    match (&task.score_type, &task.score_type_parameters, task.n_input) {
        (Some(kind), Some(parameters), Some(count)) => {
            suite.cases = cases(package, count.into());
            suite.scoring = score_type::read(kind, parameters, &suite.cases)
                .with_context(|| file.place_of("score_type_parameters"))?;
            suite.layers[0].has_points = true;
            return Ok(());
        }
        (None, None, _) => {}
        _ if is_task_makers => {}
        _ => suite.notes.push(format!(
            "{} is not used, as CMS takes `score_type` only with both `score_type_parameters` and `n_input`",
            file.place_of("score_type")
        )),
    }
    let pooling = |subtasks| {
        if !is_task_makers {
            return Ok(if subtasks == 0 { Pooling::Average } else { Pooling::Lowest });
        }
        score_type::task_makers_pooling(task.score_type.as_deref(), subtasks)
            .with_context(|| file.place_of("score_type"))
    };
    let mut count = task.n_input.map_or(package.names_from("input/input").len(), usize::from);
    if let Some(listed) = package.optional_file("gen/GEN")? {
        let generation = generation::read(&listed)?;
        if task.n_input.is_some() && count != generation.tests.len() {
            suite.notes.push(format!(
                "{} is not used, as {} lists {} tests",
                file.place_of("n_input"),
                listed.shown,
                generation.tests.len()
            ));
        }
        count = generation.tests.len();
        let groups = generation.groups()?;
        if !groups.is_empty() {
            let pooling = pooling(groups.len())?;
            let groups = groups.into_iter().map(|group| Group { pooling, ..group });
            suite.cases = cases(package, count);
            suite.scoring = Scoring::Points(Points::new(groups.collect()));
            suite.layers.push(Layer { has_points: true, ..listed.gives(Settings::default()) });
            return Ok(());
        }
    }
    let total = file.check("total_value", task.total_value, worth)?.unwrap_or(FULL_MARKS);
    suite.cases = cases(package, count);
    suite.scoring = match pooling(0)? {
        Pooling::Lowest => {
            Scoring::Points(Points::new(vec![Group::new("all tests", total, (0..count).collect())]))
        }
        _ => each_worth(total / count as f64, &suite.cases),
    };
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
