//! Turns a tree of Kattis's groups into the flat groups of [`Points`].

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::data::{Aggregation, Child, Folder, Grading, OnReject, SAMPLE, SECRET, WordList};
use crate::problem::Case;
use crate::problem::formats::points_file::amount;
use crate::rules::condition::Condition;
use crate::rules::points::{FULL_MARKS, Group, Points, Pooling, Scoring};

/// The `grader_flags` that choose how scores are joined. The first is the default.
const SCORE_FLAGS: &[&str] = &["sum", "min", "avg", "max"];
/// Those that choose a group's verdict. The first is the default.
const VERDICT_FLAGS: &[&str] = &["worst_error", "no_errors", "first_error", "always_accept"];
const OTHER_FLAGS: &[&str] = &["accept_if_any_accepted", "ignore_sample"];

/// A way of scoring that is legal, but that flat groups cannot express.
#[derive(Debug)]
struct Unsupported(String);

impl Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn unsupported<T>(folder: &Folder, key: &str, what: &str) -> Result<T> {
    bail!(Unsupported(format!("{} asks for {what}", folder.place_of(key))))
}

/// `top` has the keys that `problem.yaml` gives to all the groups.
pub fn read(top: &Folder, data: &Folder, cases: &mut [Case], is_legacy: bool) -> Result<Scoring> {
    match points(top, data, cases, is_legacy) {
        Ok(points) => Ok(Scoring::Points(points)),
        Err(error) => Ok(Scoring::Unknown(error.downcast::<Unsupported>()?.0)),
    }
}

/// Drafts of the newer format still use the older files, so the files decide.
fn points(top: &Folder, data: &Folder, cases: &mut [Case], mut is_legacy: bool) -> Result<Points> {
    for folder in data.folders() {
        if folder.keys.scoring.is_some() {
            return unsupported(folder, "scoring", "the scoring of a draft of the format");
        }
        if folder.keys.static_validation_score.is_some() {
            return unsupported(folder, "static_validation_score", "a static validator");
        }
        if let Some(file) = &folder.file {
            let has_legacy_keys =
                folder.keys.grader_flags.is_some() || folder.keys.accept_score.is_some();
            is_legacy = file.shown.ends_with("testdata.yaml") || has_legacy_keys;
        }
    }
    if is_legacy {
        return legacy_points(top, data, cases);
    }
    let points = newer_points(data, cases)?;
    // Here a validator may give a test no more than it is worth.
    for case in cases.iter_mut() {
        case.worth = Some(0.0);
    }
    for group in &points.groups {
        for &case in &group.cases {
            cases[case].worth = Some(group.worth);
        }
    }
    Ok(points)
}

/// Marks the tests of each group that stops at its first failure, which is the default.
pub fn mark_unrun_after_failure(top: &Folder, data: &Folder, cases: &mut [Case]) {
    let mut pending = vec![(data, OnReject::Break)];
    while let Some((folder, inherited)) = pending.pop() {
        let own = top.keys.on_reject.or(folder.keys.on_reject).unwrap_or(inherited);
        for child in &folder.children {
            match child {
                Child::Test(test) => cases[test.case].may_go_unrun = own == OnReject::Break,
                Child::Folder(inner) => pending.push((inner, own)),
            }
        }
    }
}

fn number(folder: &Folder, key: &str, words: &WordList) -> Result<f64> {
    let word = words.0.join(" ");
    if word == "unbounded" || word.parse().is_ok_and(|number: f64| number < 0.0) {
        return unsupported(folder, key, &format!("a score that is {word}"));
    }
    amount(&word).with_context(|| folder.place_of(key))
}

fn group_name(folder: &Folder) -> &str {
    folder.name.trim_start_matches(SECRET).trim_start_matches("data/").trim_end_matches('/')
}

fn whole_group(folder: &Folder, worth: f64) -> Group {
    let name = if folder.name == SECRET { "secret" } else { group_name(folder) };
    Group::new(name, worth, folder.cases())
}

/// The keys of `testdata.yaml` that pass down to subfolders.
#[derive(Clone)]
struct Rules {
    accept_score: f64,
    on_reject: OnReject,
    grader_flags: WordList,
}

impl Rules {
    fn within(&self, folder: &Folder) -> Result<Self> {
        let keys = &folder.keys;
        if keys.grading == Some(Grading::Custom) {
            return unsupported(folder, "grading", "a custom grader");
        }
        if let Some(score) = &keys.reject_score
            && number(folder, "reject_score", score)? != 0.0
        {
            return unsupported(folder, "reject_score", "points for a failed test");
        }
        let known = [SCORE_FLAGS, VERDICT_FLAGS, OTHER_FLAGS].concat();
        if let Some(flags) = &keys.grader_flags
            && let Some(flag) = flags.first_unknown(&known)
        {
            return unsupported(folder, "grader_flags", &format!("the unknown flag `{flag}`"));
        }
        let mut rules = self.clone();
        if let Some(score) = &keys.accept_score {
            rules.accept_score = number(folder, "accept_score", score)?;
        }
        rules.on_reject = keys.on_reject.unwrap_or(self.on_reject);
        rules.grader_flags = keys.grader_flags.clone().unwrap_or(rules.grader_flags);
        Ok(rules)
    }

    /// The last of the flags that is among `choices`, or else the first choice.
    fn choice<'a>(&'a self, choices: &[&'a str]) -> &'a str {
        let mut flags = self.grader_flags.0.iter().map(String::as_str);
        flags.rfind(|flag| choices.contains(flag)).unwrap_or(choices[0])
    }
}

/// What a test or a folder pays, and when its verdict is "accepted".
struct Payout {
    groups: Vec<Group>,
    accepted: Condition,
}

fn legacy_points(top: &Folder, data: &Folder, cases: &[Case]) -> Result<Points> {
    let defaults =
        Rules { accept_score: 1.0, on_reject: OnReject::Break, grader_flags: WordList::default() };
    let Payout { groups, accepted } = legacy_part(data, top, &defaults, cases)?;
    // A submission that is rejected as a whole has no score.
    let mut points =
        Points::new(groups.into_iter().map(|group| group.needing(&accepted)).collect());
    let outer =
        data.folders().into_iter().filter(|folder| matches!(&*folder.name, "data/" | SECRET));
    let mut highest = [top]
        .into_iter()
        .chain(outer)
        .filter_map(|folder| amount(folder.keys.range.as_ref()?.0.get(1)?).ok());
    points.most = highest.next();
    points.accepted = Some(accepted);
    Ok(points)
}

/// As in problemtools, the old keys of `top` win over those of any folder.
fn legacy_part(folder: &Folder, top: &Folder, inherited: &Rules, cases: &[Case]) -> Result<Payout> {
    let rules = inherited.within(folder)?.within(top)?;
    let breaks = rules.on_reject == OnReject::Break;
    let ignores_sample = folder.name == "data/" && rules.grader_flags.has("ignore_sample");

    let mut parts = Vec::new();
    let mut is_counted = Vec::new();
    for child in &folder.children {
        parts.push(match child {
            Child::Folder(inner) if inner.tests().is_empty() => continue,
            Child::Folder(inner) => legacy_part(inner, top, &rules, cases)?,
            Child::Test(test) => Payout {
                groups: vec![Group::of_test(&cases[test.case].name, rules.accept_score, test.case)],
                accepted: Condition::Passes(test.case),
            },
        });
        is_counted
            .push(!matches!(child, Child::Folder(inner) if ignores_sample && inner.name == SAMPLE));
    }
    let own_verdicts: Arc<[Condition]> = parts.iter().map(|part| part.accepted.clone()).collect();
    let mut groups = Vec::new();
    let mut verdicts = Vec::new();
    for (place, part) in parts.into_iter().enumerate().filter(|(place, _)| is_counted[*place]) {
        let is_reached = Condition::First(own_verdicts.clone(), if breaks { place } else { 0 });
        verdicts.push(is_reached.and(&part.accepted));
        groups.extend(part.groups.into_iter().map(|group| group.needing(&is_reached)));
    }

    let has_only_tests = folder.children.iter().all(|child| matches!(child, Child::Test(_)));
    let whole = |pooling| vec![Group { pooling, ..whole_group(folder, rules.accept_score) }];
    match rules.choice(SCORE_FLAGS) {
        "min" if has_only_tests => groups = whole(Pooling::Lowest),
        "avg" if has_only_tests && breaks => groups = whole(Pooling::AverageUntilFailure),
        "avg" if has_only_tests => groups = whole(Pooling::Average),
        "sum" => {}
        _ if verdicts.len() == 1 => {}
        rare => {
            return unsupported(folder, "grader_flags", &format!("`{rare}` in {}", folder.name));
        }
    }
    let accepted = match rules.choice(VERDICT_FLAGS) {
        "always_accept" => Condition::Always,
        _ if rules.grader_flags.has("accept_if_any_accepted") => Condition::Any(verdicts.into()),
        _ => Condition::all(verdicts),
    };
    Ok(Payout { groups, accepted })
}

fn newer_points(data: &Folder, cases: &[Case]) -> Result<Points> {
    let folders = data.folders();
    let Some(secret) = folders.iter().find(|folder| folder.name == SECRET) else {
        bail!(Unsupported(format!("the package has no {SECRET}")));
    };
    let most = max_score(secret)?.unwrap_or(FULL_MARKS);
    let aggregation = secret.keys.score_aggregation.unwrap_or(Aggregation::Sum);
    let mut subtasks = secret.folders();
    subtasks.retain(|folder| folder.name != SECRET && folder.file.is_some());

    let requirements = requirements(&folders)?;
    let mut groups = Vec::new();
    if subtasks.is_empty() || aggregation == Aggregation::PassFail {
        groups = aggregate(secret, aggregation, most, cases);
    } else if aggregation == Aggregation::Min {
        return unsupported(secret, "score_aggregation", "the lowest of several groups");
    } else {
        for subtask in subtasks {
            let Some(worth) = max_score(subtask)? else {
                return unsupported(subtask, "max_score", "a score that is unbounded");
            };
            let aggregation = subtask.keys.score_aggregation.unwrap_or(Aggregation::PassFail);
            let needs = &requirements[&*subtask.name];
            let own = aggregate(subtask, aggregation, worth, cases);
            groups.extend(own.into_iter().map(|group| group.needing(needs)));
        }
    }
    Ok(Points::new(groups.into_iter().map(|group| group.needing(&requirements[SECRET])).collect()))
}

fn max_score(folder: &Folder) -> Result<Option<f64>> {
    folder.keys.max_score.as_ref().map(|score| number(folder, "max_score", score)).transpose()
}

fn aggregate(folder: &Folder, aggregation: Aggregation, worth: f64, cases: &[Case]) -> Vec<Group> {
    let whole = whole_group(folder, worth);
    match aggregation {
        Aggregation::PassFail => vec![whole.all_or_nothing()],
        Aggregation::Min => vec![whole],
        Aggregation::Sum => {
            let share = worth / whole.cases.len() as f64;
            whole.cases.iter().map(|&case| Group::of_test(&cases[case].name, share, case)).collect()
        }
    }
}

/// What each folder requires, by its name. A group that is not run counts as failed, so what that
/// one requires is required too.
fn requirements<'a>(folders: &[&'a Folder]) -> Result<HashMap<&'a str, Condition>> {
    let mut requirements = HashMap::new();
    let mut passes: HashMap<&str, Condition> = HashMap::new();
    for folder in folders {
        let mut needed = Vec::new();
        for name in folder.keys.require_pass.iter().flat_map(|names| &names.0) {
            let Some(required) = passes.get(&*format!("data/{name}/")) else {
                bail!("{}: `{name}` is no earlier group", folder.place_of("require_pass"));
            };
            needed.push(required.clone());
        }
        let needs = Condition::all(needed);
        passes.insert(&folder.name, needs.and(&Condition::all_pass(&folder.cases())));
        requirements.insert(&*folder.name, needs);
    }
    Ok(requirements)
}
