//! Takes what the pages need from a task and its judgements.

use std::path::Path;

use anyhow::Result;

use super::{
    Failure, Mark, MarkedGroup, MarkedProblem, Shown, SourceText, State, Test, TestResult,
};
use crate::class::HandIn;
use crate::compile::{NotBuilt, Source};
use crate::files::text;
use crate::pipeline::evidence::Start;
use crate::pipeline::{Judgement, Task};
use crate::process::megabytes;
use crate::report::terminal::escaped;
use crate::report::{details, explain, rows};
use crate::rules::points::Points;
use crate::settings::Files;

/// How many bytes of a source the teacher's page shows.
const SOURCE_SHOWN: usize = 32 << 10;
const WARNING_LINES: usize = 3;
const ERROR_LINES: usize = 20;

fn points_of(task: &Task) -> &Points {
    task.problem.points().expect("a problem without points is not marked")
}

impl MarkedProblem {
    pub fn new(name: &str, fingerprint: String, notes: Vec<String>, task: &Task) -> Self {
        let points = points_of(task);
        let mut tests = Vec::new();
        for case in &task.problem.cases {
            let is_checker_proved = case.answer.is_some() && task.interactor.is_none();
            tests.push(Test { name: case.name.clone(), is_checker_proved });
        }
        let mut groups = Vec::new();
        for group in &points.groups {
            groups.push(MarkedGroup {
                name: group.name.clone(),
                test: group.test.clone(),
                worth: group.worth,
                tests: group.cases.clone(),
            });
        }
        Self {
            name: name.into(),
            fingerprint,
            notes,
            limits: format!(
                "{} ms, {} MB",
                task.problem.limits.time.as_millis(),
                megabytes(task.problem.limits.memory)
            ),
            convention: (task.problem.files != Files::default())
                .then(|| explain::convention(&task.problem.files)),
            most: points.most(),
            free: points.free,
            tests,
            groups,
        }
    }
}

impl Mark {
    pub fn new(hand_in: &HandIn, fingerprint: String, mut judgement: Judgement) -> Result<Self> {
        let points = points_of(&judgement.task);
        let mut results = Vec::new();
        for outcome in &judgement.outcomes {
            results.push(outcome.as_ref().map(|outcome| TestResult {
                verdict: outcome.verdict(),
                share: outcome.credit.share(),
                reason: explain::reason(&judgement, outcome),
            }));
        }
        let mut mark = Self {
            fingerprint: Some(fingerprint),
            state: state(&judgement),
            earned: points.earned(&judgement.credits()),
            by_group: points.by_group(&judgement.credits()),
            results,
            usage: rows::usage(&judgement),
            alert: rows::runtime_memory_remark(&judgement).map(|remark| format!("it {remark}")),
            wanted_input: judgement.wanted_input.clone(),
            ..Self::default()
        };
        if let HandIn::Source { source, remark } = hand_in {
            mark.sources = sources(source);
            mark.remarks.extend(remark.as_deref().map(escaped));
            if let Err(NotBuilt::Unusable(reason)) = &judgement.program {
                mark.alert = Some(reason.clone());
            }
        }
        mark.remarks.extend(rows::remarks(&judgement).iter().map(|remark| format!("it {remark}")));
        mark.failure = failure(&mut judgement)?;
        Ok(mark)
    }
}

fn state(judgement: &Judgement) -> State {
    let Err(failure) = &judgement.program else { return State::Judged };
    let reason = explain::short_reason(failure).unwrap_or_default();
    match failure {
        NotBuilt::Absent(_) => State::Absent(reason),
        _ if failure.is_compile_error() => {
            State::CompileError { reason, errors: explain::compiler_errors(failure, ERROR_LINES) }
        }
        _ => State::NotJudged(reason),
    }
}

fn failure(judgement: &mut Judgement) -> Result<Option<Failure>> {
    // The file goes with the judge's other temporary files, after it has been saved.
    let output_file = judgement.evidence.as_mut().and_then(|evidence| evidence.output_file.take());
    let output_file = output_file.map(|file| file.keep()).transpose()?;
    let Some((case, _, evidence)) = judgement.explained() else { return Ok(None) };
    let shown = |start: &Start, file: Option<&Path>| Shown {
        start: start.clone(),
        saved_as: None,
        original: file.map(Into::into),
    };
    let mut failure = Failure {
        test: evidence.case,
        input: shown(&evidence.input, Some(case.text_input())),
        answer: evidence.answer.as_ref().map(|start| shown(start, case.answer.as_deref())),
        output: evidence.output.as_ref().map(|start| shown(start, output_file.as_deref())),
        clues: String::new(),
    };
    let is_cut = failure.files()[1..].iter().any(|(_, file)| file.lines().last() == Some(&"…"));
    if let Some(lines) = evidence.lines.as_ref().filter(|_| is_cut) {
        failure.clues = details::both_lines(lines);
    }
    failure.clues += &details::clues(judgement, WARNING_LINES);
    Ok(Some(failure))
}

/// The source, and those of the pupil's other files that it is built with.
fn sources(source: &Source) -> Vec<SourceText> {
    let mut sources = Vec::from_iter(source_text(&source.name, &source.file));
    for (name, file) in source.own_files_in_use() {
        sources.extend(source_text(name, file));
    }
    sources
}

/// A source that cannot be read has that for its verdict.
fn source_text(name: &str, file: &Path) -> Option<SourceText> {
    if !file.is_file() {
        return None;
    }
    let mut text = text::read_string(file).ok()?;
    if text.len() > SOURCE_SHOWN {
        text.truncate(text.floor_char_boundary(SOURCE_SHOWN));
        text += "\n… and the rest is left out";
    }
    Some(SourceText { name: name.into(), text })
}
