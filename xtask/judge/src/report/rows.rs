//! A row for each solution, and the remarks under it.

use std::collections::BTreeMap;
use std::time::Duration;

use super::explain;
use super::terminal::{bad, good};
use crate::files::shown::escaped;
use crate::pipeline::{Judgement, Outcome};
use crate::process::{Limits, MB, megabytes};
use crate::rules::Verdict;
use crate::rules::points::round;
use crate::settings::Files;

/// What follows a solution's label: `7/10  WA 3  64 points  at most …`.
pub fn row(judgement: &Judgement) -> String {
    let all = judgement.outcomes.len();
    let mut cells = vec![format!("{}/{all}", judgement.count(Verdict::Accepted))];
    let points = judgement.points().map(|points| format!("{} points", round(points)));
    if let Err(failure) = &judgement.program {
        cells.push(bad(explain::verdict_without_program(failure)));
        cells.extend(points);
        cells.extend(explain::short_reason(failure));
        return cells.join("  ");
    }
    if judgement.passes_all() {
        cells.push(good("AC"));
    }
    cells.extend(failure_counts(judgement.outcomes.iter().flatten().map(Outcome::verdict)));
    let incomplete = all - judgement.task.runnable().count();
    for (word, count) in [("skipped", judgement.skipped()), ("incomplete", incomplete)] {
        if count > 0 {
            cells.push(format!("{word} {count}"));
        }
    }
    cells.extend(points);
    cells.extend(usage(judgement));
    cells.join("  ")
}

/// What it earned on each subtask, if there are any: `group 1: 40 of 40, group 2: 0 of 60`.
pub fn subtasks(judgement: &Judgement) -> Option<String> {
    let points = judgement.task.problem.points().filter(|_| judgement.program.is_ok())?;
    let share = |earned: f64, worth: f64| format!("{} of {}", round(earned), round(worth));
    let mut cells = Vec::new();
    let mut earned_alone = 0.0;
    let mut worth_alone = 0.0;
    for (group, earned) in points.groups.iter().zip(points.by_group(&judgement.credits())) {
        if group.test.is_some() {
            earned_alone += earned;
            worth_alone += group.worth;
        } else if group.worth > 0.0 || earned > 0.0 {
            cells.push(format!("{}: {}", escaped(&group.name), share(earned, group.worth)));
        }
    }
    if cells.is_empty() {
        return None;
    }
    if worth_alone > 0.0 {
        cells.push(format!("other tests: {}", share(earned_alone, worth_alone)));
    }
    Some(cells.join(", "))
}

/// The most time and memory that any case took.
pub fn usage(judgement: &Judgement) -> Option<String> {
    let program = judgement.program.as_ref().ok()?;
    let limits = program.limits(judgement.task.limits);
    let memory = judgement.outcomes.iter().flatten().map(|outcome| outcome.memory).max();
    Some(format!("at most {}", used(judgement.most_cpu(), memory.unwrap_or_default(), limits)))
}

pub fn used(cpu: Duration, memory: u64, limits: Limits) -> String {
    format!(
        "{} of {} ms, {:.1} of {} MB",
        cpu.as_millis(),
        limits.time.as_millis(),
        megabytes(memory),
        megabytes(limits.memory),
    )
}

/// Each of these verdicts other than `AC`, with its count.
pub fn failure_counts(verdicts: impl Iterator<Item = Verdict>) -> Vec<String> {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    for verdict in verdicts {
        *counts.entry(verdict).or_default() += 1;
    }
    counts.remove(&Verdict::Accepted);
    counts.into_iter().map(|(verdict, count)| format!("{} {count}", bad(verdict.code()))).collect()
}

/// What is worth knowing about a solution whatever its verdicts, each to follow its name.
pub fn remarks(judgement: &Judgement) -> Vec<String> {
    let mut remarks = remarks_on_source(judgement);
    remarks.extend(spacing_remark(judgement));
    remarks.extend(files_remark(judgement));
    remarks
}

/// Those that quote no test, and nothing that the solution wrote.
pub fn remarks_on_source(judgement: &Judgement) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Ok(program) = &judgement.program {
        remarks.extend(program.remark.clone());
    }
    remarks.extend(judgement.habits.iter().map(|remark| escaped(remark)));
    remarks.extend(runtime_memory_remark(judgement));
    remarks
}

pub fn spacing_remark(judgement: &Judgement) -> Option<String> {
    let (case, _) = judgement.results().find(|(_, outcome)| outcome.is_oddly_spaced)?;
    let name = escaped(&case.name);
    Some(format!("spaces its output on {name} unlike the answer, which Kilonova would refuse"))
}

/// For a solution that left no answer, and seems to be written for other files than the task has.
pub fn files_remark(judgement: &Judgement) -> Option<String> {
    let made = judgement.evidence.as_ref()?.files_made_in_silence.as_ref()?;
    let files = &judgement.task.problem.files;
    if let Some(wanted) = &files.output {
        let other =
            made.iter().find(|&name| name != wanted && files.input.as_ref() != Some(name))?;
        return Some(escaped(&format!("wrote {other}, but the answer must be in {wanted}")));
    }
    let has_used_the_streams = judgement.count(Verdict::Accepted) > 0;
    if *files != Files::default() || judgement.task.interactor.is_some() || has_used_the_streams {
        return None;
    }
    let input = judgement.wanted_input.as_ref();
    let output = made.iter().find(|name| name.ends_with(".out")).or(made.first());
    let stem = output.and_then(|name| name.strip_suffix(".out"));
    let flags = match stem.or(input.and_then(|name| name.strip_suffix(".in"))) {
        Some(stem) => format!("--files {stem}"),
        None => {
            let input = input.map(|name| format!("--input-file {name}"));
            let output = output.map(|name| format!("--output-file {name}"));
            Vec::from_iter(input.into_iter().chain(output)).join(" ")
        }
    };
    let clue =
        output.map(|name| format!("wrote {name}")).or(input.map(|name| format!("names {name}")))?;
    Some(escaped(&format!("printed nothing, but {clue}; a problem with files needs {flags}")))
}

/// For a solution that ran out of memory because its language's runtime took most of it.
pub fn runtime_memory_remark(judgement: &Judgement) -> Option<String> {
    let language = judgement.program.as_ref().ok()?.language?;
    let is_limit_tight = judgement.task.limits.memory < 2 * language.runtime_mb * MB;
    if !is_limit_tight || judgement.count(Verdict::MemoryLimit) == 0 {
        return None;
    }
    Some(format!(
        "needs about {} MB for {} itself, which counts; --memory-limit gives more",
        language.runtime_mb, language.name
    ))
}
