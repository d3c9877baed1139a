//! `grade`: marks a class's solutions to several problems.

use std::fs;
use std::path::{Path, PathBuf};

use anstream::adapter::strip_str;
use anstream::{print, println};
use anyhow::{Context, Result, bail, ensure};

use super::rules::Rules;
use super::{Session, require_compilers};
use crate::cases::class::{self, Pupil, fold};
use crate::cases::points::Points;
use crate::cases::{Suite, archive};
use crate::judge::language::Language;
use crate::judge::program::NotBuilt;
use crate::judge::{Task, Trial};
use crate::project::Workspace;
use crate::project::generator::FIXTURE_SEED;
use crate::report::ranking::{self, Ranking};
use crate::report::terminal::shell_path;
use crate::report::{self, explain};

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

    let mut marks = Vec::new();
    for (pupil, trials) in pupils.iter().zip(trials.chunks(rounds.len())) {
        let page = strip_str(&feedback(pupil, &rounds, trials, &args)?).to_string();
        write(&args.out.join(format!("{}.txt", pupil.name)), page.as_bytes())?;
        marks.push((&*pupil.name, trials.iter().flat_map(Trial::points).collect()));
    }
    let ranking = Ranking::new(&rounds.iter().map(|round| &*round.name).collect::<Vec<_>>(), marks);
    write(&args.out.join("ranking.csv"), &ranking.csv()?)?;
    print!("{}", ranking.table());
    for ((pupil, (sources, round)), trial) in entries().zip(&trials) {
        if let (Err(NotBuilt::Unusable(reason)), [_, ..]) = (&trial.program, &sources[..]) {
            session.note(format!("{}, {}: {reason}", pupil.name, round.name));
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
            Some(archives) => match &archives
                .iter()
                .filter(|(other, _)| fold(other) == fold(&name))
                .collect::<Vec<_>>()[..]
            {
                [(_, tests)] => archive::read(tests, session.scratch())?,
                found => bail!(
                    "--tests must hold one folder or zip for `{name}`, and holds {}",
                    found.len()
                ),
            },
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
        let is_zip = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"));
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

/// A pupil's page. The input of each first failure is saved beside it.
fn feedback(pupil: &Pupil, rounds: &[Round], trials: &[Trial], args: &Args) -> Result<String> {
    let (home, total) = (args.class.join(&pupil.name), trials.iter().flat_map(Trial::points).sum());
    let mut page = format!("{}: {} points\n", pupil.name, crate::cases::points::round(total));
    for ((round, trial), sources) in rounds.iter().zip(trials).zip(&pupil.sources) {
        let points = round.suite.points.as_ref().context("the tests carry no points")?;
        let (earned, most) = (trial.points().unwrap_or_default(), points.earned(|_| true));
        let free = if points.free > 0.0 {
            format!(", {} of them free", points.free)
        } else {
            String::new()
        };
        let source = if sources.len() == 1 {
            format!(", from {}", list(sources, &home))
        } else {
            String::new()
        };
        page += &format!("\n{}: {earned} of {most} points{free}{source}\n", round.name);
        let program = match &trial.program {
            Ok(program) => program,
            Err(failure) => {
                page += &match explain::not_built(failure) {
                    ("CE", reason) => {
                        format!("  CE: it does not compile. {reason}").trim_end().to_string()
                    }
                    (_, reason) => format!("  {reason}"),
                };
                page += &format!("\n{}", explain::compiler_errors(failure));
                continue;
            }
        };
        page += &ranking::groups(trial);
        page.extend(report::remarks(trial).iter().map(|remark| format!("  note: it {remark}\n")));
        if let Some(first) = trial.first_failure() {
            let (case, outcome) = (&round.suite.cases[first], &trial.outcomes[first]);
            let input = case.save(&args.out.join("inputs").join(&round.name))?;
            page += &format!(
                "First failure: {}",
                explain::headline(&round.task, program, case, outcome)
            );
            page += &explain::details(program, case, outcome, input.strip_prefix(&args.out)?)?;
        }
    }
    if !pupil.unassigned.is_empty() {
        page += &format!(
            "\nNot judged, as no problem has their name: {}\n",
            list(&pupil.unassigned, &home)
        );
    }
    // Compilers name a source by the teacher's path to it.
    Ok(page.replace(&home.join("").display().to_string(), ""))
}

fn list(files: &[PathBuf], home: &Path) -> String {
    files
        .iter()
        .map(|file| file.strip_prefix(home).unwrap_or(file).display().to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(file, bytes).with_context(|| format!("cannot write {}", shell_path(file)))
}
