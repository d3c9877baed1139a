//! Holds an export to its promise: read back, it gives each solution what the problem gives it.

use anyhow::{Context, Result, bail, ensure};

use super::draft::Draft;
use super::{Export, Format};
use crate::compile::Source;
use crate::pipeline::{Judgement, Submission};
use crate::problem::{self, Location, Tests};
use crate::report::explain;
use crate::rules::Verdict;
use crate::rules::points::{Credit, Points, Rounding};
use crate::settings::Settings;

/// Points are shown in hundredths.
const UNSEEN: f64 = 0.005;

/// A solution, and what it gets on the problem itself.
pub struct Judged {
    /// The host's own program has none.
    pub source: Option<Source>,
    pub judgement: Judgement,
}

/// Judges the problem's own solutions. One that the settings name must get what they expect.
pub fn judge_solutions(export: &Export, draft: &mut Draft) -> Result<Vec<Judged>> {
    let mut solutions = Vec::new();
    let mut submissions = Vec::new();
    for solution in &export.problem.solutions {
        match solution.source(export.problem) {
            Ok(source) => {
                let runs_every_case = !solution.expectation.allows_skipping();
                submissions
                    .push(Submission { runs_every_case, ..Submission::of_source(source.clone()) });
                solutions.push((solution, source));
            }
            Err(reason) => {
                draft.notes.push(format!("{} is left out: {reason}", solution.program.name()))
            }
        }
    }
    let mut judged = Vec::new();
    let judgements = export.judge.judge(export.task, &submissions)?.judgements;
    for ((solution, source), judgement) in solutions.into_iter().zip(judgements) {
        let name = &judgement.name;
        if solution.is_users {
            judgement.require_compiler()?;
            let expectation = &solution.expectation;
            ensure!(
                expectation.holds(&judgement.achieved()),
                "{name} differs from what the settings expect: {}; `judge check` shows more",
                expectation.words
            );
        }
        if judgement.program.is_ok() {
            judged.push(Judged { source: Some(source.clone()), judgement });
        } else {
            draft.notes.push(format!("{name} is left out: it cannot be built here"));
        }
    }
    if let Some(program) = &export.request.program {
        let submission = Submission::built(&program.name, Ok(program.clone()));
        judged.push(Judged {
            source: None,
            judgement: export.judge.judge_one(export.task, submission)?,
        });
    }
    Ok(judged)
}

/// Gives the number of solutions that were tried on the export.
pub fn read_back(export: &Export, draft: &Draft, judged: &[Judged]) -> Result<usize> {
    let Export { judge, problem, request, .. } = *export;
    // Python's extra time is each judge's own rule, and no fault of the export.
    let flags = Settings {
        slow_language_factor: Some(problem.build.slow_language_factor()),
        ..Settings::default()
    };
    let location = Location::of(&draft.tests_folder());
    let task = problem::load(Tests::At(&location), &flags, None, &judge.scratch)
        .and_then(|written| judge.task(written))
        .context("the export cannot be read back")?;
    let mut originals = Vec::new();
    for case in &task.problem.cases {
        originals.extend(draft.originals.get(&case.input).copied());
    }
    ensure!(
        originals.len() == draft.originals.len()
            && originals.len() == task.problem.cases.len()
            && task.faults.is_empty(),
        "the export is read back with other tests than were written. {}",
        task.faults.join("; ")
    );

    let mut submissions = Vec::new();
    for Judged { source, judgement } in judged {
        submissions.push(match (source, &request.program) {
            (Some(source), _) => Submission::of_source(Source {
                include: problem.build.include.clone(),
                ..source.clone()
            }),
            (None, program) => {
                Submission::built(&judgement.name, Ok(program.clone().expect("it has been judged")))
            }
        });
    }
    for (here, there) in judged.iter().zip(judge.judge(&task, &submissions)?.judgements) {
        require_same_verdicts(&here.judgement, &there, &originals)?;
        if request.format != Format::Samples {
            require_same_points(&here.judgement, &there, &originals)?;
        }
    }
    Ok(judged.len())
}

/// `originals` has the index in the problem of each case of the export. Whether a wrong solution
/// times out on a test may differ from run to run, so that alone is no difference.
fn require_same_verdicts(here: &Judgement, there: &Judgement, originals: &[usize]) -> Result<()> {
    if let Err(failure) = &there.program {
        bail!(
            "{} cannot be built by the rules of the export:\n{}",
            here.name,
            failure.first_error()
        );
    }
    for (&original, outcome) in originals.iter().zip(&there.outcomes) {
        let (Some(before), Some(after)) = (&here.outcomes[original], outcome) else { continue };
        let may_be_chance =
            !here.passes_all() && [before.verdict(), after.verdict()].contains(&Verdict::TimeLimit);
        ensure!(
            before.credit.share() == after.credit.share() || may_be_chance,
            "on test {}, {} gets {} here but {} on the export. {}",
            here.task.problem.cases[original].name,
            here.name,
            before.verdict().code(),
            after.verdict().code(),
            explain::reason(there, after)
        );
    }
    Ok(())
}

fn require_same_points(here: &Judgement, there: &Judgement, originals: &[usize]) -> Result<()> {
    let (Some(points), Some(exported)) = (here.task.problem.points(), there.task.problem.points())
    else {
        return Ok(());
    };
    let credits = here.credits();
    let mut points = points.clone();
    // That is the rule of the package's own judge.
    if let Rounding::OfTotal(_) = points.rounding {
        points = Points { rounding: Rounding::None, ..points };
    }
    let before = points.earned(&credits);
    let after =
        exported.earned(&Vec::<Credit>::from_iter(originals.iter().map(|&case| credits[case])));
    ensure!(
        (before - after).abs() < UNSEEN,
        "{} gets {before} points here, but {after} on the export",
        here.name
    );
    Ok(())
}
