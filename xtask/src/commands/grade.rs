//! `grade`: marks a class's solutions to several problems.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::flags::Flags;
use super::place::from_here;
use super::{Console, Place};
use crate::class::{self, fold};
use crate::compile::language::Language;
use crate::compile::{NotBuilt, Source};
use crate::files::{self, staging::Staging};
use crate::judge::{Judge, Submission, Task};
use crate::process;
use crate::report::explain::Pointers;
use crate::report::feedback::{self, Section};
use crate::report::ranking::Ranking;
use crate::report::rows;
use crate::report::terminal::quoted;
use crate::suite::archive;
use crate::suite::points::{FULL_MARKS, Points, Scoring};
use crate::workspace::generator::FIXTURE_SEED;

#[derive(clap::Args)]
pub struct Args {
    /// A folder that holds a folder for each pupil
    class: PathBuf,
    /// The problems to mark [default: those in --tests, or else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// A folder that holds a folder or zip of tests for each problem, named after it
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Where to write ranking.csv and the feedback
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args, place: &Place, console: &mut Console) -> Result<()> {
    ensure!(args.class.is_dir(), "there is no folder {}", args.class.display());
    drop(Staging::new(&args.out)?);
    let mut judge = place.judge(args.flags.jobs)?;
    judge.confines = process::can_confine();
    if !judge.confines {
        console.note("this system has no Landlock, so solutions can write wherever you can");
    }
    let tasks = tasks(args, place, &judge, console)?;
    let mut names = Vec::new();
    for (name, task) in &tasks {
        let stem = task.files.input.as_deref().and_then(|input| input.strip_suffix(".in"));
        names.push(Vec::from_iter([&**name].into_iter().chain(stem)));
    }
    let (pupils, loose) =
        class::read(&args.class, &args.out, &names, |file| Language::of(file).is_some())?;
    ensure!(!pupils.is_empty(), "{} holds no pupil's folder", args.class.display());
    let own_names = |pupil: &class::Pupil, files: &[PathBuf]| -> Vec<String> {
        let home = args.class.join(&pupil.name);
        files.iter().map(|file| files::name_of(file.strip_prefix(&home).unwrap_or(file))).collect()
    };

    let mut reports = Vec::new();
    for (problem, (_, task)) in tasks.iter().enumerate() {
        let mut submissions = Vec::new();
        for pupil in &pupils {
            let names = own_names(pupil, &pupil.sources[problem]);
            let unusable = |reason| Submission::built("", Err(NotBuilt::Unusable(reason)));
            submissions.push(match &pupil.sources[problem][..] {
                [] => unusable("nothing was handed in".into()),
                [file] => {
                    Submission::of_source(Source { name: names[0].clone(), ..Source::new(file) })
                }
                _ => unusable(format!("none was judged of {}; keep one", names.join(", "))),
            });
        }
        let report = judge.judge(task, &submissions)?;
        for judgement in &report.judgements {
            if let Err(NotBuilt::NoCompiler(trouble)) = &judgement.program {
                bail!("{trouble}");
            }
        }
        reports.push(report);
    }

    let staging = Staging::new(&args.out)?;
    let mut marks = Vec::new();
    let mut notes = Vec::new();
    for (index, pupil) in pupils.iter().enumerate() {
        let mut sections = Vec::new();
        for (((problem, _), report), sources) in tasks.iter().zip(&reports).zip(&pupil.sources) {
            let judgement = &report.judgements[index];
            let mut pointers = Pointers::default();
            if let Some((case, ..)) = judgement.explained() {
                let stem = format!("inputs/{problem}/{}", case.file_stem());
                pointers.input = format!("{stem}.in");
                staging.write(&pointers.input, files::open(&case.input)?)?;
                if let Some(answer) = &case.answer {
                    staging.write(format!("{stem}.out"), files::open(answer)?)?;
                }
            }
            if let (Err(NotBuilt::Unusable(reason)), [_, ..]) = (&judgement.program, &sources[..]) {
                notes.push(format!("{}, {problem}: {reason}", pupil.name));
            } else if let Some(remark) = rows::runtime_memory_remark(judgement) {
                notes.push(format!("{}, {problem}: it {remark}", pupil.name));
            }
            sections.push(Section { problem, judgement, pointers });
        }
        let page = feedback::page(&pupil.name, &sections, &own_names(pupil, &pupil.unassigned));
        staging.write(format!("{}.txt", pupil.name), page.as_bytes())?;
        let points = sections.iter().filter_map(|section| section.judgement.points());
        marks.push((&*pupil.name, points.map(crate::suite::points::round).collect()));
    }
    let ranking = Ranking::new(&Vec::from_iter(tasks.iter().map(|(name, _)| &**name)), marks);
    staging.write("ranking.csv", &*ranking.csv()?)?;
    staging.commit()?;

    console.show(&ranking.table());
    for note in notes {
        console.note(&note);
    }
    for file in loose.iter().chain(pupils.iter().flat_map(|pupil| &pupil.unassigned)) {
        console.note(&format!("not assigned to any problem: {}", quoted(&from_here(file))));
    }
    let out = quoted(&from_here(&args.out));
    console
        .say(&format!("wrote ranking.csv and the feedback for {} pupils to {out}", pupils.len()));
    Ok(())
}

/// The name and task of each problem to mark.
fn tasks(
    args: &Args,
    place: &Place,
    judge: &Judge,
    console: &mut Console,
) -> Result<Vec<(String, Arc<Task>)>> {
    let needs_crates = place.is_in_workspace() || args.tests.is_none();
    let crates = if needs_crates { place.workspace()?.problem_names() } else { Vec::new() };
    let archives = args.tests.as_deref().map(|folder| archives(folder, console)).transpose()?;
    let names = match &archives {
        _ if !args.problems.is_empty() => args.problems.clone(),
        Some(archives) => archives.iter().map(|(name, _)| name.clone()).collect(),
        None => crates.clone(),
    };
    ensure!(!names.is_empty(), "there is no problem to mark");
    let mut tasks = Vec::<(String, Arc<Task>)>::new();
    for name in names {
        ensure!(tasks.iter().all(|(other, _)| fold(other) != fold(&name)), "`{name}` occurs twice");
        let problem = place.problem(crates.iter().find(|known| fold(known) == fold(&name)))?;
        let mut suite = match (&archives, &problem) {
            (Some(archives), _) => {
                let found =
                    Vec::from_iter(archives.iter().filter(|(other, _)| fold(other) == fold(&name)));
                let [(_, tests)] = found[..] else {
                    bail!(
                        "--tests must hold one folder or zip for `{name}`, and holds {}",
                        found.len()
                    );
                };
                archive::read(tests, &judge.scratch)?
            }
            (None, Some(problem)) => problem.marking_suite(judge, FIXTURE_SEED)?,
            (None, None) => {
                place.workspace()?.problem(&name)?.marking_suite(judge, FIXTURE_SEED)?
            }
        };
        suite.cases.retain(|case| !case.is_unchecked());
        if let Scoring::Unknown(reason) = &suite.scoring {
            bail!("the points of {name} cannot be computed, since {reason}");
        }
        if suite.points().is_none() {
            suite.notes.push(format!("its tests carry no points, so they share {FULL_MARKS}"));
            let worth = FULL_MARKS / suite.cases.len() as f64;
            let tests = suite.cases.iter().map(|case| (&*case.name, worth));
            suite.scoring = Scoring::Points(Points::by_test(tests));
        }
        for note in &mut suite.notes {
            *note = format!("{name}: {note}");
        }
        if problem.is_none() && suite.layers.is_empty() {
            console.note(&format!("{name} has no crate and no settings in grader.properties, so flags and defaults hold"));
        }
        let task = judge.task(&args.flags.settings(&suite, problem.as_ref())?, suite)?;
        console.about(&task);
        ensure!(
            task.faults.is_empty(),
            "the tests of {name} must be mended before anyone is marked"
        );
        tasks.push((problem.map_or(name, |problem| problem.name.into()), task));
    }
    Ok(tasks)
}

/// Each folder and zip in `folder`, by its name.
fn archives(folder: &Path, console: &mut Console) -> Result<Vec<(String, PathBuf)>> {
    let mut archives = Vec::new();
    for path in files::list(folder)? {
        let is_zip = files::has_extension(&path, "zip");
        let name = if is_zip { path.file_stem() } else { path.file_name() };
        let name = name.unwrap_or_default().display().to_string();
        if !is_zip && !path.is_dir() {
            console.note(&format!("{} is no folder or zip of tests", quoted(&from_here(&path))));
        } else if !class::is_hidden(&name) {
            archives.push((name, path));
        }
    }
    archives.sort();
    Ok(archives)
}
