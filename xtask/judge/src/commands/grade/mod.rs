//! `grade`: marks a class's solutions to several problems.

mod problems;
mod record;
mod released;
mod results;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use fs_err as fs;

use self::problems::Contest;
use self::record::Record;
use self::results::Results;
use super::{Console, Flags, Host, from_here};
use crate::class::{self, Class, HandIn, PupilPattern, Unassigned};
use crate::compile::NotBuilt;
use crate::files::{self, counted, text};
use crate::pipeline::{Judge, Purpose, Submission, TimeOrigin};
use crate::report::marks::Marks;
use crate::report::summary::Summary;
use crate::report::terminal::quoted;
use crate::report::{feedback, html, ranking, rows};

/// How many bytes of a source the teacher's page shows.
const SOURCE_SHOWN: usize = 32 << 10;
/// Of each pupil's files that are for no problem, so many are listed.
const UNASSIGNED_LISTED: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// A folder or zip of the hand-ins
    class: PathBuf,
    /// The problems to mark [default: those in --tests, or else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// A folder that holds a folder or zip of tests for each problem, named after it
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Where to write the ranking, the report and a page for each pupil
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Where the pupil's name stands in a path, such as '*/{pupil}' or '{pupil}_*'
    #[arg(long, value_name = "PATTERN")]
    pupil: Option<PupilPattern>,
    /// Only show who is matched with which file
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args, host: &dyn Host, console: &mut Console) -> Result<Summary> {
    if let Some(out) = &args.out {
        results::require_apart(out, &args.class)?;
    }
    let out = args.out.as_deref().filter(|_| !args.dry_run);

    let judge = host.folders()?.judge(args.flags.jobs, Purpose::Marking)?;
    let contest = Contest::find(args, host, &judge, console)?;
    let passed_over = Vec::from_iter(args.tests.iter().chain(&args.out).map(PathBuf::as_path));
    let class = class::read(
        &args.class,
        &passed_over,
        &contest.names(args)?,
        args.pupil.as_ref(),
        &judge.scratch,
    )?;
    for warning in &class.warnings {
        console.warn(warning);
    }
    let mut notes = notes_on_hand_ins(&args.class, &contest, &class);
    if class.pupils.is_empty() {
        print_notes(&notes, console);
        bail!("{} holds no pupil's folder, zip or source", args.class.display());
    }
    let Some(out) = out else {
        console.say(&matches(&contest, &class));
        print_notes(&notes, console);
        return Ok(Summary::default());
    };

    let pupils = class.pupils.iter().map(|pupil| pupil.name.clone());
    let mut record = Record::new(&args.class, pupils.collect())?;
    // Nobody is judged for a folder that cannot be written.
    drop(Results::new(out, record.clone())?);

    if let Some(gaps) = judge.confinement_gaps() {
        console.note(&gaps);
    }
    record.derived_limits = Record::read(out)?.derived_limits;
    let mut marks = mark(args, &judge, &contest, class, &mut record, console)?;
    let title = files::resolved(&args.class)?.file_name().unwrap_or_default().display().to_string();
    let results = Results::new(out, record)?;
    for name in &results.edited {
        let file = quoted(&from_here(&out.join(name)));
        notes.push(format!("{file} has been edited, so it is kept; a new one gets another name"));
    }
    let written = write(results, &title, &mut marks)?;

    console.show(&ranking::table(&marks));
    print_notes(&notes, console);
    print_notes(&notes_on_runs(&marks), console);
    for warning in marks.warnings() {
        console.warn(&warning);
    }
    warn_of_exposure(args, &judge, console)?;
    let mut summary = Summary::default();
    for failure in checker_failures(&marks, out) {
        console.warn(&failure);
        summary.faults.push(failure);
    }
    console.say(&format!(
        "wrote {} and the feedback for {} pupils to {}",
        written.join(", "),
        marks.pupils.len(),
        quoted(&from_here(out))
    ));
    Ok(summary)
}

fn warn_of_exposure(args: &Args, judge: &Judge, console: &Console) -> Result<()> {
    for (what, path) in [
        ("the tests", args.tests.as_deref()),
        ("the class", Some(&*args.class)),
        ("the results", args.out.as_deref()),
        ("the temporary folder", judge.scratch.path().parent()),
    ] {
        if let Some(path) = path
            && let Some(folder) = judge.exposing(path)?
        {
            console.warn(&format!(
                "solutions could read {what}, {}, since their languages need {}; move it elsewhere",
                path.display(),
                folder.display()
            ));
        }
    }
    Ok(())
}

fn checker_failures(marks: &Marks, out: &Path) -> Vec<String> {
    let mut failures = Vec::new();
    for pupil in &marks.pupils {
        for (problem, mark) in marks.problems.iter().zip(&pupil.marks) {
            if let (Some((case, ..)), Some(output)) =
                (mark.judgement.explained(), &mark.saved.output)
            {
                failures.push(format!(
                    "{}, {}: the checker failed on test {}, which so earns nothing; the output is in {}",
                    pupil.name, problem.name, case.name, quoted(&from_here(&out.join(output)))
                ));
            }
        }
    }
    failures
}

fn print_notes(notes: &[String], console: &mut Console) {
    for note in notes {
        console.note(note);
    }
}

fn mark(
    args: &Args,
    judge: &Judge,
    contest: &Contest,
    class: Class,
    record: &mut Record,
    console: &mut Console,
) -> Result<Marks> {
    let mut tasks = Vec::new();
    for entry in &contest.entries {
        let kept_limit = record.derived_limits.remove(&entry.name).map(Duration::from_millis);
        let task = entry.task(args, judge, kept_limit, console)?;
        if task.time_origin == TimeOrigin::Derived {
            record.derived_limits.insert(entry.name.clone(), task.limits.time.as_millis() as u64);
        }
        tasks.push(task);
    }
    let mut reports = Vec::new();
    for (problem, (entry, task)) in contest.entries.iter().zip(&tasks).enumerate() {
        let mut submissions = Vec::new();
        for pupil in &class.pupils {
            submissions.push(match pupil.hand_ins[problem].clone() {
                HandIn::Source { source, .. } => Submission {
                    name: format!("{}'s {}", pupil.name, source.name),
                    ..Submission::of_source(*source)
                },
                HandIn::Unusable(reason) => {
                    Submission::built(&pupil.name, Err(NotBuilt::Unusable(reason)))
                }
                HandIn::Absent(reason) => {
                    Submission::built(&pupil.name, Err(NotBuilt::Absent(reason)))
                }
            });
        }
        let report = judge.judge(task, &submissions)?;
        report.require_compilers()?;
        report.require_working_checker()?;
        reports.push((entry.name.clone(), report));
    }
    Ok(Marks::new(class.pupils, reports))
}

/// Writes all the results, and gives the names of those that are for the teacher.
fn write(mut results: Results, title: &str, marks: &mut Marks) -> Result<[String; 3]> {
    let mut inputs = HashMap::new();
    for pupil in &mut marks.pupils {
        for (problem, mark) in marks.problems.iter().zip(&mut pupil.marks) {
            if let HandIn::Source { source, .. } = &mark.hand_in {
                mark.source_text = start_of(&source.file);
            }
            let Some((case, _, evidence)) = mark.judgement.explained() else { continue };
            if let Some(output) = &evidence.output {
                let stem = format!("outputs/{}/{}", problem.name, pupil.name);
                mark.saved.output =
                    Some(results.write(&stem, "got", fs::File::open(output.to_path_buf())?)?);
            }
            let key = (&problem.name, case.input.clone());
            if !inputs.contains_key(&key) {
                let stem = format!("inputs/{}/{}", problem.name, case.file_stem());
                let input = results.write(&stem, "in", fs::File::open(case.text_input())?)?;
                if let Some(answer) = &case.answer {
                    results.write(input.trim_end_matches(".in"), "out", fs::File::open(answer)?)?;
                }
                inputs.insert(key.clone(), input);
            }
            mark.saved.input = inputs[&key].clone();
        }
        results.write(&pupil.name, "txt", feedback::page(&marks.problems, pupil).as_bytes())?;
    }
    let written = [
        results.write("report", "html", html::page(title, marks).as_bytes())?,
        results.write("ranking", "xlsx", &*ranking::workbook(marks)?)?,
        results.write("ranking", "csv", &*ranking::csv(marks)?)?,
    ];
    results.commit()?;
    Ok(written)
}

/// A source that cannot be read has that for its verdict.
fn start_of(source: &Path) -> Option<String> {
    if !source.is_file() {
        return None;
    }
    let text = text::read_string(source).ok()?;
    let shown = &text[..text.floor_char_boundary(SOURCE_SHOWN)];
    Some(if shown.len() < text.len() {
        format!("{shown}\n… and the rest is left out")
    } else {
        shown.into()
    })
}

/// What `--dry-run` prints.
fn matches(contest: &Contest, class: &Class) -> String {
    let width = contest.entries.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for pupil in &class.pupils {
        text += &format!("{}\n", pupil.name);
        for (entry, hand_in) in contest.entries.iter().zip(&pupil.hand_ins) {
            let file = match hand_in {
                HandIn::Source { source, .. } => source.name.clone(),
                HandIn::Unusable(reason) | HandIn::Absent(reason) => format!("({reason})"),
            };
            text += &format!("  {:width$}  {file}\n", entry.name);
        }
    }
    text
}

fn notes_on_hand_ins(folder: &Path, contest: &Contest, class: &Class) -> Vec<String> {
    let not_assigned = |path: &str| {
        format!("not assigned to any problem: {}", quoted(&from_here(&folder.join(path))))
    };
    let mut notes = class.notes.clone();
    for pupil in &class.pupils {
        for (entry, hand_in) in contest.entries.iter().zip(&pupil.hand_ins) {
            if let HandIn::Source { remark: Some(words), .. } | HandIn::Unusable(words) = hand_in {
                notes.push(format!("{}, {}: {words}", pupil.name, entry.name));
            }
        }
        for Unassigned { path, obstacle, .. } in pupil.unassigned.iter().take(UNASSIGNED_LISTED) {
            notes.push(not_assigned(path) + obstacle);
        }
        if let more @ 1.. = pupil.unassigned.len().saturating_sub(UNASSIGNED_LISTED) {
            notes.push(format!("{}: {more} more files are not assigned", pupil.name));
        }
    }
    notes.extend(class.stray_work.iter().map(|path| not_assigned(path)));
    if !class.other_strays.is_empty() {
        notes.push(format!("the class also holds {}", counted(&class.other_strays, "other file")));
    }
    notes
}

fn notes_on_runs(marks: &Marks) -> Vec<String> {
    let mut notes = Vec::new();
    for pupil in &marks.pupils {
        for (problem, mark) in marks.problems.iter().zip(&pupil.marks) {
            let who = format!("{}, {}", pupil.name, problem.name);
            if let (HandIn::Source { .. }, Err(NotBuilt::Unusable(reason))) =
                (&mark.hand_in, &mark.judgement.program)
            {
                notes.push(format!("{who}: {reason}"));
            } else if let Some(remark) = rows::runtime_memory_remark(&mark.judgement) {
                notes.push(format!("{who}: it {remark}"));
            }
        }
    }
    notes
}
