//! A package of Polygon: `problem.xml`.

mod element;
mod recipes;

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, anyhow, bail};
use roxmltree::{Document, Node};

use self::element::Element;
use super::{
    are_unmade, cannot_run, file_or_stream, how_to_make, named_io, not_generated, own_solution,
};
use crate::compile::Supplied;
use crate::problem::formats::points_file::{amount, whole};
use crate::problem::listing::{Listing, PYTHON_2};
use crate::problem::{Case, CaseKind, OwnSolution, Suite};
use crate::process::MB;
use crate::rules::condition::Condition;
use crate::rules::points::{Group, Points, Scoring, all_needed_by};
use crate::rules::protocol::{Scale, TESTLIB};
use crate::settings::{self, Calling, Comparison, Layer, Settings};

pub fn read(package: &Listing) -> Result<Suite> {
    let file = package.file("problem.xml")?;
    let document = Document::parse(&file.text)
        .map_err(|error| anyhow!("{}:{}: {error}", file.shown, error.pos().row))?;
    let problem = Element { node: document.root_element(), file: &file };
    let judging = problem.first("judging")?;
    refuse_what_cannot_run(problem, judging)?;
    let testset = judging.all("testset").into_iter().find(|set| set.attribute("name") == "tests");
    let testset = testset.with_context(|| format!("{} has no testset `tests`", judging.place()))?;

    let settings = settings(package, problem, judging, testset)?;
    let mut suite = Suite::of(cases(package, testset)?);
    let is_interactive = !problem.all("assets/interactor").is_empty();
    recipes::attach(package, problem, testset, &mut suite.cases)?;
    if are_unmade(&suite.cases, !is_interactive) {
        let advice = format!("{}, or take the full package, …$linux.zip", how_to_make(package));
        suite.unmade = Some(not_generated(package, &advice).to_string());
    }
    suite.notes = unknown_parts(problem, judging, testset);
    suite.scoring = scoring(testset, &suite.cases, is_percent(judging))?;
    suite.layers.push(Layer { has_points: suite.points().is_some(), ..file.gives(settings) });
    for solution in problem.all("assets/solutions/solution") {
        let tag = solution.attribute("tag");
        let read = own_solution(source(package, solution)?, tag);
        suite.solutions.push(OwnSolution { gives_the_answers: tag == "main", ..read });
    }
    Ok(suite)
}

fn is_percent(judging: Element) -> bool {
    judging.attribute("treat-points-from-checker-as-percent") == "true"
}

/// Each list has the attributes and children that are read, and then those with no bearing on a mark.
fn unknown_parts(problem: Element, judging: Element, testset: Element) -> Vec<String> {
    let mut notes = Vec::new();
    for (elements, known) in [
        (problem.all("assets"), "checker interactor solutions  validators validator programs"),
        (
            vec![judging],
            "input-file output-file run-count treat-points-from-checker-as-percent testset  cpu-name cpu-speed",
        ),
        (
            vec![testset],
            "name time-limit memory-limit test-count input-path-pattern answer-path-pattern tests groups  output-path-pattern",
        ),
        (testset.all("tests/test"), "group points sample  method cmd description from-file"),
        (testset.all("groups/group"), "name points points-policy dependencies  feedback-policy"),
    ] {
        for Element { node, file } in elements {
            let children =
                node.children().filter(Node::is_element).map(|child| child.tag_name().name());
            notes.extend(
                file.unknown_keys(node.attributes().map(|own| own.name()).chain(children), known),
            );
        }
    }
    notes
}

fn refuse_what_cannot_run(problem: Element, judging: Element) -> Result<()> {
    if let Some(scorer) = problem.all("assets/scorer").first() {
        return Err(cannot_run(&scorer.place(), "a scorer"));
    }
    for asset in problem.all("files/resources/file/assets/asset") {
        if asset.attribute("name") == "solution" {
            return Err(cannot_run(&asset.place(), "a grader to link with"));
        }
    }
    let runs = problem.all("assets/interactor/runs/run").len();
    if runs > 1 || !matches!(judging.attribute("run-count"), "" | "1") {
        return Err(cannot_run(&judging.place(), "several passes"));
    }
    Ok(())
}

fn settings(
    package: &Listing,
    problem: Element,
    judging: Element,
    testset: Element,
) -> Result<Settings> {
    let file = |attribute| {
        let name = judging.attribute(attribute);
        let is_stream = matches!(name, "stdin" | "stdout");
        file_or_stream(if is_stream { "" } else { name }).with_context(|| judging.place())
    };
    let program = |path| problem.all(path).first().map(|&asset| source(package, asset)).transpose();
    let has_points = |test: &Element| test.points().is_ok_and(|points| points > Some(0.0));
    let scale = if is_percent(judging) {
        Scale::Percent
    } else if testset.all("tests/test").iter().any(has_points) {
        Scale::TestPoints
    } else {
        Scale::Unknown
    };
    let comparison = Comparison::by_programs(
        program("assets/checker")?,
        program("assets/interactor")?,
        Calling { scale, ..Calling::by(TESTLIB) },
    );
    let time = |ms| settings::time_limit(amount(ms)?);
    let memory = |bytes| settings::size_limit(whole(bytes)? as f64 / MB as f64);
    Ok(Settings {
        time: Some(testset.first("time-limit")?.read(time)?),
        memory: Some(testset.first("memory-limit")?.read(memory)?),
        io: named_io(file("input-file")?, file("output-file")?),
        comparison: Some(comparison.unwrap_or_default()),
        ..Settings::default()
    })
}

fn source(package: &Listing, asset: Element) -> Result<Supplied> {
    let element = asset.first("source")?;
    let program = package.program(element.attribute("path"));
    if matches!(element.attribute("type"), "python.2" | "python.pypy2") {
        return Ok(Supplied::unusable(program.name(), PYTHON_2));
    }
    Ok(program)
}

fn cases(package: &Listing, testset: Element) -> Result<Vec<Case>> {
    let tests = testset.all("tests/test");
    let count = testset.first("test-count")?;
    if count.read(whole)? != tests.len() as u64 {
        bail!("{}: the testset has {} <test> elements", count.place(), tests.len());
    }
    let mut cases = Vec::new();
    for (number, test) in (1..).zip(tests) {
        let (input, answer) = file_names(testset, number)?;
        let mut case = package.case(&input, Some(&answer), CaseKind::Legal);
        case.is_marked_as_sample = test.attribute("sample") == "true";
        case.worth = Some(test.points()?.unwrap_or_default());
        cases.push(case);
    }
    Ok(cases)
}

/// Those of the input and the answer of the test with this number.
fn file_names(testset: Element, number: usize) -> Result<(String, String)> {
    let name = |tag| testset.first(tag)?.read(|pattern| with_number(pattern, number));
    Ok((name("input-path-pattern")?, name("answer-path-pattern")?))
}

/// Fills in the `%d` or `%02d` of a pattern.
fn with_number(pattern: &str, number: usize) -> Result<String> {
    let filled = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
        Some(format!("{before}{number:0width$}{after}"))
    };
    filled().with_context(|| format!("`{pattern}` is no pattern such as tests/%02d"))
}

fn scoring(testset: Element, cases: &[Case], is_percent: bool) -> Result<Scoring> {
    let tests = testset.all("tests/test");
    let declared = testset.all("groups/group");
    let mut by_group: HashMap<&str, Vec<usize>> = HashMap::new();
    for (case, test) in tests.iter().enumerate() {
        by_group.entry(test.attribute("group")).or_default().push(case);
    }
    let cases_of = |group: &str| by_group.get(group).cloned().unwrap_or_default();
    let worth = |case: usize| cases[case].worth.unwrap_or_default();
    let alone = |case: usize| Group::of_test(&cases[case].name, worth(case), case);

    let mut groups = Vec::new();
    let mut ungrouped: BTreeSet<usize> = (0..tests.len()).collect();
    let direct = dependencies(&declared)?;
    for (index, &group) in declared.iter().enumerate() {
        let name = group.attribute("name");
        let own = cases_of(name);
        for case in &own {
            ungrouped.remove(case);
        }
        let others = all_needed_by(index, &direct).into_iter().map(|other| declared[other]);
        let needed = Vec::from_iter(others.flat_map(|other| cases_of(other.attribute("name"))));
        let needs = Condition::all_pass(&needed);
        match group.attribute("points-policy") {
            "complete-group" => {
                let in_tests = own.iter().map(|&case| worth(case)).sum();
                let mut whole =
                    Group::new(format!("group {name}"), group.points()?.unwrap_or(in_tests), own);
                if is_percent {
                    // The lowest percentage decides, among its dependencies' tests too.
                    whole.cases.extend(needed);
                    groups.push(whole);
                } else {
                    groups.push(whole.all_or_nothing().needing(&needs));
                }
            }
            "each-test" | "" => {
                groups.extend(own.into_iter().map(|case| alone(case).needing(&needs)))
            }
            other => {
                return Ok(Scoring::Unknown(format!("{} has the policy {other}", group.place())));
            }
        }
    }
    groups.extend(ungrouped.into_iter().map(alone));
    groups.sort_by_key(|group| group.cases.first().copied());
    let points = Points::new(groups);
    Ok(if points.most() > 0.0 { Scoring::Points(points) } else { Scoring::PassOrFail })
}

/// For each group, the indices of those that it names.
fn dependencies(declared: &[Element]) -> Result<Vec<Vec<usize>>> {
    let index_of = |dependency: Element| {
        let name = dependency.attribute("group");
        let index = declared.iter().position(|other| other.attribute("name") == name);
        index.with_context(|| format!("{}: there is no group `{name}`", dependency.place()))
    };
    let named = declared.iter().map(|group| group.all("dependencies/dependency"));
    named.map(|all| all.into_iter().map(index_of).collect()).collect()
}
