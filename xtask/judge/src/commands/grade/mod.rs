//! `grade`: marks a class's solutions to several problems.

mod causes;
mod entry;
mod kept;
mod marking;
mod notes;
mod problems;
mod record;
mod released;
mod results;
mod writing;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use self::kept::Kept;
use self::marking::Marking;
use self::problems::Contest;
use self::record::Record;
use self::results::Results;
use super::{Console, Flags, Host, from_here};
use crate::class::{self, Class, PupilPattern};
use crate::files;
use crate::pipeline::{Judge, Purpose};
use crate::report::marks::Marks;
use crate::report::ranking;
use crate::report::summary::Summary;
use crate::report::terminal::quoted;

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
    /// Judge everything again; with names of problems, keep only those
    #[arg(long)]
    fresh: bool,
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
    let earlier = args.out.as_deref().map(Record::read).transpose()?.unwrap_or_default();
    let kept =
        args.out.as_deref().map(|out| Kept::read(out, &earlier)).transpose()?.unwrap_or_default();

    let judge = host.folders()?.judge_for(Purpose::Marking, args.flags.jobs)?;
    let contest = Contest::find(args, host, &judge, &kept, console)?;
    let passed_over = Vec::from_iter(args.tests.iter().chain(&args.out).map(PathBuf::as_path));
    let class = class::read(
        &args.class,
        &passed_over,
        &contest.names()?,
        args.pupil.as_ref(),
        &judge.scratch,
    )?;
    for warning in &class.warnings {
        console.warn(warning);
    }
    let mut notes = notes::on_hand_ins(&args.class, &contest, &class);
    if class.pupils.is_empty() {
        print_notes(&notes, console);
        bail!("{} holds no pupil's folder, zip or source", args.class.display());
    }
    let Some(out) = args.out.as_deref().filter(|_| !args.dry_run) else {
        console.say(&notes::matches(&contest, &class));
        print_notes(&notes, console);
        return Ok(Summary::default());
    };

    let mut record = new_record(args, &class, earlier)?;
    // Nobody is judged for a folder that cannot be written.
    drop(Results::new(out, record.clone())?);
    if let Some(gaps) = judge.confinement_gaps() {
        console.note(&gaps);
    }
    let derived_limits = &mut record.derived_limits;
    let mut marking =
        Marking { args, judge: &judge, kept: &kept, derived_limits, console, judged: 0 };
    let mut marks = marking.mark(&contest, class.pupils)?;
    let judged = marking.judged;

    let title = files::resolved(&args.class)?.file_name().unwrap_or_default().display().to_string();
    let results = Results::new(out, record)?;
    notes.extend(results.notes());
    let written = writing::write(results, &title, &mut marks)?;

    console.show(&ranking::table(&marks));
    print_notes(&notes, console);
    let summary = warn(&marks, out, console);
    warn_of_exposure(args, &judge, console)?;
    if !kept.pupils.is_empty() {
        print_changes(&kept, &marks, judged, console);
    }
    console.say(&format!(
        "wrote {} and the feedback for {} to {}",
        written.join(", "),
        files::number_of(marks.pupils.len(), "pupil"),
        quoted(&from_here(out))
    ));
    Ok(summary)
}

fn new_record(args: &Args, class: &Class, earlier: Record) -> Result<Record> {
    let pupils = class.pupils.iter().map(|pupil| pupil.name.clone());
    let mut record = Record::new(&args.class, pupils.collect())?;
    if !args.fresh {
        record.derived_limits = earlier.derived_limits;
    }
    Ok(record)
}

fn warn(marks: &Marks, out: &Path, console: &mut Console) -> Summary {
    print_notes(&notes::on_runs(marks), console);
    for warning in marks.warnings() {
        console.warn(&warning);
    }
    let mut summary = Summary::default();
    for failure in notes::checker_failures(marks, out) {
        console.warn(&failure);
        summary.faults.push(failure);
    }
    summary
}

fn print_changes(kept: &Kept, marks: &Marks, judged: usize, console: &Console) {
    let changes = kept.changes(marks);
    let all = marks.pupils.len() * marks.problems.len();
    let outcome = if changes.is_empty() { "no mark changed" } else { "what changed:" };
    console.say(&format!("judged {judged} of {all} hand-ins again; {outcome}"));
    for change in changes {
        console.say(&format!("  {}", change.replace('\n', " ")));
    }
}

fn print_notes(notes: &[String], console: &mut Console) {
    for note in notes {
        console.note(note);
    }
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
