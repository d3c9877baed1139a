//! `grade`: marks a class's solutions to several problems.

use std::fs;
use std::path::{Path, PathBuf};

use anstream::{print, println};
use anyhow::{Context, Result, bail, ensure};

use super::rules::Rules;
use super::{Session, require_compilers};
use crate::class::{self, fold};
use crate::compile::NotBuilt;
use crate::compile::language::Language;
use crate::judge::{Task, Trial};
use crate::report;
use crate::report::feedback::{self, list};
use crate::report::ranking::Ranking;
use crate::report::terminal::shell_path;
use crate::suite::points::Points;
use crate::suite::{Suite, archive, is_named_zip};
use crate::workspace::Workspace;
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
    rules: Rules,
}

/// One problem of the contest.
struct Round {
    name: String,
    task: Task,
    suite: Suite,
}

pub fn run(args: Args) -> Result<()> {
    ensure!(args.class.is_dir(), "there is no folder {}", shell_path(&args.class));
    args.rules.start_threads()?;
    let workspace = Workspace::load()?;
    let mut session = Session::new(&workspace)?;
    let rounds = rounds(&args, &mut session)?;
    let names: Vec<Vec<&str>> = rounds
        .iter()
        .map(|round| [&*round.name].into_iter().chain(round.task.files.as_deref()).collect())
        .collect();
    let (pupils, loose) =
        class::read(&args.class, &args.out, &names, |file| Language::of(file).is_some())?;
    ensure!(!pupils.is_empty(), "{} holds no pupil's folder", shell_path(&args.class));

    let entries = || {
        pupils
            .iter()
            .flat_map(|pupil| pupil.sources.iter().zip(&rounds).map(move |entry| (pupil, entry)))
    };
    let single: Vec<_> = entries()
        .filter(|(_, (sources, _))| sources.len() == 1)
        .map(|(_, (sources, _))| &sources[0])
        .collect();
    let built = session.compile(&single, false)?;
    require_compilers(&built)?;
    fs::create_dir_all(&args.out)
        .with_context(|| format!("cannot create {}", shell_path(&args.out)))?;
    let mut built = built.into_iter();
    let mut trials = Vec::new();
    for (pupil, (sources, round)) in entries() {
        let program = match &sources[..] {
            [] => Err(NotBuilt::Unusable("nothing was handed in".into())),
            [_] => built.next().context("a source was not compiled")?,
            _ => Err(NotBuilt::Unusable(format!(
                "none was judged of {}; keep one",
                list(sources, &args.class.join(&pupil.name))
            ))),
        };
        trials.push(Trial::new(&round.task, &round.suite, program));
    }
    session.judge(&mut trials)?;

    let (problems, mut marks) =
        (Vec::from_iter(rounds.iter().map(|round| &*round.name)), Vec::new());
    for (pupil, trials) in pupils.iter().zip(trials.chunks(rounds.len())) {
        let page =
            feedback::page(pupil, &args.class.join(&pupil.name), &problems, trials, &args.out)?;
        write(&args.out.join(format!("{}.txt", pupil.name)), page.as_bytes())?;
        marks.push((&*pupil.name, trials.iter().flat_map(Trial::points).collect()));
    }
    let ranking = Ranking::new(&problems, marks);
    write(&args.out.join("ranking.csv"), &ranking.csv()?)?;
    print!("{}", ranking.table());
    for ((pupil, (sources, round)), trial) in entries().zip(&trials) {
        if let (Err(NotBuilt::Unusable(reason)), [_, ..]) = (&trial.program, &sources[..]) {
            session.note(format!("{}, {}: {reason}", pupil.name, round.name));
        } else if let Some(remark) = report::crowded_out(trial) {
            session.note(format!("{}, {}: it {remark}", pupil.name, round.name));
        }
    }
    for file in loose.iter().chain(pupils.iter().flat_map(|pupil| &pupil.unassigned)) {
        session.note(format!("not assigned to any problem: {}", shell_path(file)));
    }
    println!(
        "wrote ranking.csv and the feedback for {} pupils to {}",
        pupils.len(),
        shell_path(&args.out)
    );
    Ok(())
}

fn rounds(args: &Args, session: &mut Session) -> Result<Vec<Round>> {
    let (workspace, mut rounds) = (session.workspace, Vec::<Round>::new());
    let archives = args.tests.as_deref().map(|folder| archives(folder, session)).transpose()?;
    let names = match &archives {
        _ if !args.problems.is_empty() => args.problems.clone(),
        Some(archives) => archives.iter().map(|(name, _)| name.clone()).collect(),
        None => workspace.problem_names(),
    };
    ensure!(!names.is_empty(), "there is no problem to mark");
    for name in names {
        ensure!(
            rounds.iter().all(|round| fold(&round.name) != fold(&name)),
            "`{name}` occurs twice"
        );
        let known = workspace.problem_names().into_iter().find(|known| fold(known) == fold(&name));
        let problem = known.map(|known| workspace.problem(&known)).transpose()?;
        let mut suite = match &archives {
            Some(archives) => {
                let found =
                    Vec::from_iter(archives.iter().filter(|(other, _)| fold(other) == fold(&name)));
                let [(_, tests)] = found[..] else {
                    bail!(
                        "--tests must hold one folder or zip for `{name}`, and holds {}",
                        found.len()
                    );
                };
                archive::read(tests, session.scratch())?
            }
            None => session.marking_tests(
                &workspace.problem(problem.as_ref().map_or(&name, |problem| problem.name))?,
                FIXTURE_SEED,
            )?,
        };
        // They come last, and carry no points.
        suite.cases.retain(|case| !case.is_unchecked());
        let tests: Vec<_> = suite.cases.iter().map(|case| &*case.name).collect();
        suite.points.get_or_insert_with(|| Points::by_test(&tests, &Default::default(), 0.0));
        suite.notes.iter_mut().for_each(|note| *note = format!("{name}: {note}"));
        if problem.is_none() && suite.settings.is_none() {
            session.note(format!("{name} has no crate and no settings in grader.properties, so flags and defaults hold"));
        }
        let task = args.rules.task(session, problem.as_ref(), &suite)?;
        session.introduce(&task, &suite);
        ensure!(
            session.faults.is_empty(),
            "the tests of {name} must be mended before anyone is marked"
        );
        rounds.push(Round {
            name: problem.map_or(name, |problem| problem.name.into()),
            task,
            suite,
        });
    }
    Ok(rounds)
}

/// Each folder and zip in `folder`, by its name.
fn archives(folder: &Path, session: &mut Session) -> Result<Vec<(String, PathBuf)>> {
    let mut archives = Vec::new();
    for entry in fs::read_dir(folder)
        .with_context(|| format!("cannot read the folder {}", shell_path(folder)))?
    {
        let path = entry?.path();
        let is_zip = is_named_zip(&path);
        let name = if is_zip { path.file_stem() } else { path.file_name() }
            .unwrap_or_default()
            .display()
            .to_string();
        if !is_zip && !path.is_dir() {
            session.note(format!("{} is no folder or zip of tests", shell_path(&path)));
        } else if !class::is_hidden(&name) {
            archives.push((name, path));
        }
    }
    archives.sort();
    Ok(archives)
}

fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(file, bytes).with_context(|| format!("cannot write {}", shell_path(file)))
}
