//! `grade`: marks a class's solutions to several problems.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Console, Flags, Host, from_here};
use crate::class::PupilPattern;
use crate::files::{is_same, number_of, quoted};
use crate::marking::{Marked, Observer, Plan, Request, notes, ranking};
use crate::pipeline::{Judge, Judgement, Purpose};
use crate::report::explain::SavedPaths;
use crate::report::summary::Summary;

#[derive(clap::Args)]
pub struct Args {
    /// A folder or zip of the hand-ins; CLASS.judge.toml beside it may list the pupils
    class: PathBuf,
    /// The problems to mark; the run stops if a mark for another would change [default: all]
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
    /// Run the programs again, even where their runs are kept
    #[arg(long)]
    fresh: bool,
    /// Go on although marks are lost, since their sources, problems or settings are gone
    #[arg(long)]
    forget: bool,
    /// Only show who is matched with which files
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args, host: &dyn Host, console: &mut Console) -> Result<Summary> {
    let request = Request {
        class: &args.class,
        problems: &args.problems,
        tests: args.tests.as_deref(),
        out: args.out.as_deref(),
        pattern: args.pupil.as_ref(),
        flags: args.flags.settings()?,
        is_fresh: args.fresh,
        may_forget: args.forget,
    };
    let judge = host.folders()?.judge_for(Purpose::Marking, args.flags.jobs)?;
    let plan = Plan::new(&request, host, &judge)?;
    let Some(out) = request.out.filter(|_| !args.dry_run && !plan.class.pupils.is_empty()) else {
        console.say(&notes::matches(&plan));
        print_notes(&[notes::on_hand_ins(&plan), notes::routine(&plan)].concat(), console);
        print_warnings(&plan.class.warnings, console);
        ensure!(
            !plan.class.pupils.is_empty(),
            "{} holds no pupil's folder, zip or source",
            args.class.display()
        );
        print_warnings(&plan.losses(), console);
        return Ok(Summary::default());
    };

    let marked = plan.mark(out, console)?;
    console.show(&ranking::table(&marked.marks));
    print_changes(&marked, console);
    print_notes(&marked.notes, console);
    print_warnings(&marked.marks.warnings(), console);
    let faults = notes::checker_failures(&marked.marks, out);
    print_warnings(&faults, console);
    warn_of_exposure(args, &judge, console)?;
    console.say(&format!(
        "wrote {} and the feedback for {} to {}",
        marked.written.join(", "),
        number_of(marked.marks.pupils.len(), "pupil"),
        quoted(&from_here(out))
    ));
    let mut summary = Summary::default();
    summary.faults = faults;
    Ok(summary)
}

impl Observer for Console {
    fn on_problem(&mut self, line: &str) {
        self.say(&line.replace('\n', " "));
    }

    fn on_note(&mut self, note: &str) {
        self.note(note);
    }

    fn on_fault(&mut self, fault: &str) {
        self.fail(fault);
    }

    fn on_failed_model(&mut self, model: &Judgement) {
        let input = model.explained().map(|(case, ..)| from_here(&case.input));
        self.explain(
            model,
            &SavedPaths { input: input.unwrap_or_default(), ..SavedPaths::default() },
        );
        self.row(&model.name, 0, model);
    }
}

fn print_changes(marked: &Marked, console: &Console) {
    let Some(changes) = &marked.changes else { return };
    let all = marked.marks.pupils.len() * marked.marks.problems.len();
    let outcome = if changes.is_empty() { "no mark changed" } else { "what changed:" };
    console.say(&format!("judged {} of {all} hand-ins again; {outcome}", marked.judged));
    for change in changes {
        console.say(&format!("  {}", change.replace('\n', " ")));
    }
}

fn print_notes(notes: &[String], console: &mut Console) {
    for note in notes {
        console.note(note);
    }
}

fn print_warnings(warnings: &[String], console: &Console) {
    for warning in warnings {
        console.warn(warning);
    }
}

fn warn_of_exposure(args: &Args, judge: &Judge, console: &Console) -> Result<()> {
    let can_hide = judge.can_hide();
    let paths: [(&str, Option<&Path>, bool); 4] = [
        ("the tests", args.tests.as_deref(), can_hide),
        ("the class", Some(&args.class), can_hide),
        ("the results", args.out.as_deref(), can_hide),
        ("the temporary folder", judge.scratch.path().parent(), false),
    ];
    for (what, path, is_covered) in paths {
        if let Some(path) = path
            && let Some(folder) = judge.exposing(path)?
            && (!is_covered || is_same(path, &folder))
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
