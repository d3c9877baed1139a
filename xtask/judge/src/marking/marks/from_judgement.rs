//! Takes what the pages need from a task and its judgements.

use std::path::Path;

use super::{
    Failure, Mark, MarkedGroup, MarkedProblem, MarkedPupil, Marks, Saved, Shown, SourceText, State,
    Test, TestResult, Version,
};
use crate::class::{self, Class, HandIn};
use crate::compile::{NotBuilt, Source};
use crate::files::shown::{escaped, printable};
use crate::files::{fingerprint::Fingerprint, some_of, text};
use crate::pipeline::evidence::Start;
use crate::pipeline::{Judgement, Task, TimeOrigin};
use crate::process::megabytes;
use crate::report::{details, explain, rows};
use crate::rules::Verdict;
use crate::rules::compare::Spacing;
use crate::rules::points::{Credit, Points};
use crate::settings::Files;

/// How many bytes of a source the teacher's page shows.
const SOURCE_SHOWN: usize = 32 << 10;
const WARNING_LINES: usize = 3;
const ERROR_LINES: usize = 20;

fn points_of(task: &Task) -> &Points {
    task.problem.points().expect("a problem without points is not marked")
}

impl Marks {
    /// A row for each pupil, with no column yet.
    pub fn of(class: &Class) -> Self {
        let mut marks = Self { class_warnings: class.warnings.clone(), ..Self::default() };
        for pupil in &class.pupils {
            let names = Vec::from_iter(
                pupil.unassigned.iter().map(|file| format!("{}{}", file.path, file.obstacle)),
            );
            let unassigned = (!names.is_empty()).then(|| some_of(&names));
            marks.pupils.push(MarkedPupil {
                name: pupil.name.clone(),
                marks: Vec::new(),
                unassigned,
            });
        }
        marks
    }

    /// Adds a problem, with a mark for each pupil.
    pub fn add(&mut self, problem: MarkedProblem, column: Vec<Mark>) {
        self.problems.push(problem);
        for (pupil, mark) in self.pupils.iter_mut().zip(column) {
            pupil.marks.push(mark);
        }
    }
}

impl MarkedProblem {
    pub fn new(name: &str, proof: String, task: &Task) -> Self {
        let points = points_of(task);
        let mut tests = Vec::new();
        for case in &task.problem.cases {
            let is_checker_proved = case.answer.is_some() && task.interactor.is_none();
            tests.push(Test { name: case.name.clone(), is_checker_proved });
        }
        let mut groups = Vec::new();
        for (group, needs) in points.groups.iter().zip(points.needed_groups(tests.len())) {
            groups.push(MarkedGroup {
                name: group.name.clone(),
                test: group.test.clone(),
                worth: group.worth,
                tests: group.own_cases().into(),
                needs,
            });
        }
        let origin = if task.time_origin == TimeOrigin::Derived { " (derived)" } else { "" };
        let time = task.limits.time;
        let slow = time.mul_f64(task.problem.build.slow_language_factor());
        let of_slow = if slow == time {
            String::new()
        } else {
            format!(" ({} ms for Python and Java)", slow.as_millis())
        };
        Self {
            name: name.into(),
            notes: task.notes().cloned().collect(),
            comparison: explain::comparison(task),
            proof,
            limits: format!(
                "{} ms{origin}{of_slow}, {} MB",
                time.as_millis(),
                megabytes(task.limits.memory)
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
    /// `judgements` are those of the hand-in's sources. The best of them counts.
    pub fn new(task: &Task, hand_in: &HandIn, judgements: &[&Judgement]) -> Self {
        let versions = match hand_in {
            HandIn::Absent(why) => return Self::unjudged(task, State::Absent(one_line(why))),
            HandIn::Unusable(why) => return Self::unjudged(task, State::NotJudged(one_line(why))),
            _ => hand_in.versions(),
        };
        let times = |index: usize| versions[index].scaling.as_ref().map(|scaling| scaling.times);
        let merit = |index: usize| {
            let scaled =
                judgements[index].points().unwrap_or_default() * times(index).unwrap_or(1.0);
            (scaled, judgements[index].program.is_ok(), times(index).is_none())
        };
        let mut best = 0;
        let mut judged = Vec::new();
        for (index, (version, judgement)) in versions.iter().zip(judgements).enumerate() {
            if merit(index) > merit(best) {
                best = index;
            }
            judged.push(Version {
                name: version.path.clone(),
                earned: judgement.points().unwrap_or_default(),
                times: times(index),
                is_compile_error: judgement.program.as_ref().is_err_and(NotBuilt::is_compile_error),
                file: Saved::of(&version.source.file),
            });
        }
        let mut mark = Self::judged(&versions[best], judgements[best]);
        mark.scaling.clone_from(&versions[best].scaling);
        mark.likenesses.extend(versions.iter().filter_map(|version| likeness(&version.source)));
        let is_unsure =
            |other: &usize| *other != best && judgements[*other].count(Verdict::CheckerFailed) > 0;
        if let Some(other) = (0..versions.len()).find(is_unsure)
            && !judgements[best].has_full_marks()
        {
            mark.alert =
                Some(format!("the checker failed on the version {}", versions[other].path));
        }
        if judged.len() > 1 {
            judged[..=best].rotate_right(1);
            mark.versions = judged;
        }
        if let HandIn::OnlySource(only) = hand_in {
            mark.remarks.insert(0, format!("{} is taken, as the only source", escaped(&only.path)));
        }
        mark
    }

    fn unjudged(task: &Task, state: State) -> Self {
        let credits = vec![Credit::NONE; task.problem.cases.len()];
        let points = points_of(task);
        Self {
            state,
            earned: points.earned(&credits),
            by_group: points.by_group(&credits),
            ..Self::default()
        }
    }

    fn judged(version: &class::Version, judgement: &Judgement) -> Self {
        let points = points_of(&judgement.task);
        let mut results = Vec::new();
        for outcome in &judgement.outcomes {
            results.push(outcome.as_ref().map(|outcome| TestResult {
                verdict: outcome.verdict(),
                share: outcome.credit.share(),
                reason: explain::reason(judgement, outcome),
            }));
        }
        let about_it = |remark: String| format!("it {remark}");
        let alert = match &judgement.program {
            Err(NotBuilt::Unusable(reason)) => Some(reason.clone()),
            _ => rows::runtime_memory_remark(judgement).map(about_it),
        };
        let mut on_runs = Vec::from_iter(rows::files_remark(judgement));
        if judgement.task.problem.build.home.words.spacing == Spacing::Layout {
            on_runs.extend(rows::spacing_remark(judgement));
        }

        Self {
            state: state(judgement),
            earned: points.earned(&judgement.credits()),
            by_group: points.by_group(&judgement.credits()),
            results,
            sources: sources(version),
            usage: rows::usage(judgement),
            remarks: rows::remarks_on_source(judgement).into_iter().map(about_it).collect(),
            remarks_on_runs: on_runs.into_iter().map(about_it).collect(),
            alert,
            wanted_input: judgement.wanted_input.clone(),
            failure: failure(judgement),
            ..Self::default()
        }
    }
}

fn one_line(reason: &str) -> String {
    printable(Vec::from_iter(reason.lines()).join(" "), 400)
}

fn state(judgement: &Judgement) -> State {
    let Err(failure) = &judgement.program else { return State::Judged };
    let reason = explain::short_reason(failure).unwrap_or_default();
    if failure.is_compile_error() {
        State::CompileError { reason, errors: explain::compiler_errors(failure, ERROR_LINES) }
    } else {
        State::NotJudged(reason)
    }
}

fn failure(judgement: &Judgement) -> Option<Failure> {
    let (case, _, evidence) = judgement.explained()?;
    let shown = |start: &Start, file: Option<&Path>| Shown {
        start: start.clone(),
        file: file.map(Saved::of).unwrap_or_default(),
    };
    let mut failure = Failure {
        test: evidence.case,
        input: shown(&evidence.input, Some(case.text_input())),
        answer: evidence.answer.as_ref().map(|start| shown(start, case.answer.as_deref())),
        output: evidence.output.as_ref().map(|start| shown(start, evidence.output_file.as_deref())),
        clues: String::new(),
        warnings: details::warnings(judgement, WARNING_LINES),
    };
    let is_cut = failure.files()[1..].iter().any(|(_, file)| file.is_cut());
    if let Some(lines) = evidence.lines.as_ref().filter(|_| is_cut) {
        failure.clues = details::both_lines(lines);
    }
    failure.clues += &details::clues(judgement, WARNING_LINES);
    Some(failure)
}

/// The source, and those of the pupil's other files that it is built with.
fn sources(class::Version { path, source, .. }: &class::Version) -> Vec<SourceText> {
    let mut sources = Vec::new();
    for (name, file) in
        [(path.as_str(), &*source.file)].into_iter().chain(source.own_files_in_use())
    {
        // A source that cannot be read has that for its verdict.
        if file.is_file() {
            let text = SourceText::text_of(file);
            sources.push(SourceText { name: name.into(), text, file: Saved::of(file) });
        }
    }
    sources
}

/// Two pupils' sources have the same if they differ only in white space. Blank ones have none.
fn likeness(source: &Source) -> Option<String> {
    let mut letters = String::new();
    let files = source.own_files_in_use().into_iter().map(|(_, file)| file).chain([&*source.file]);
    for file in files.filter(|file| file.is_file()) {
        letters.extend(text::read_string(file).ok()?.split_whitespace());
    }
    let mut print = Fingerprint::default();
    print.add(&letters);
    (!letters.is_empty()).then(|| print.finish())
}

impl SourceText {
    /// As much of a file as the teacher's page shows.
    fn text_of(file: &Path) -> String {
        let text = file.is_file().then(|| text::read_string(file).ok());
        let mut text = text.flatten().unwrap_or_default();
        if text.len() > SOURCE_SHOWN {
            text.truncate(text.floor_char_boundary(SOURCE_SHOWN));
            text += "\n… and the rest is left out";
        }
        text
    }
}

impl Saved {
    fn of(file: &Path) -> Self {
        Self { saved_as: None, original: file.is_file().then(|| file.into()) }
    }
}
