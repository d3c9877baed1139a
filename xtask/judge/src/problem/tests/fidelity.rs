//! The rules in which the judges differ from what one might expect.

use super::{Package, kattis, loose};
use crate::problem::{OwnSolution, Timed};
use crate::rules::Verdict::{self, Accepted, TimeLimit, WrongAnswer};
use crate::rules::expectation::Achieved;
use crate::rules::protocol::Scale;

const NEWER: &str = "problem_format_version: 2025-09-draft\n";

impl Package {
    /// The file's name of the checker, why it cannot be used, or `default`.
    fn decider(&self) -> String {
        let problem = self.problem();
        let Some(checker) = problem.comparison.checker() else { return "default".into() };
        match checker.source() {
            Ok(source) => source.file.file_name().unwrap().display().to_string(),
            Err(reason) => reason.into(),
        }
    }

    fn solution(&self, end: &str) -> OwnSolution {
        let mut all = self.problem().solutions.into_iter();
        all.find(|own| own.program.name().ends_with(end)).unwrap()
    }
}

fn allows(solution: &OwnSolution, verdict: Verdict) -> bool {
    let verdicts = vec![("data/sample/1", verdict)];
    let passes_all = verdict == Accepted;
    solution.expectation.holds(&Achieved {
        verdicts,
        passes_all,
        is_accepted: passes_all,
        points: None,
        most_points: None,
    })
}

#[test]
fn a_validator_decides_only_where_it_is_asked_for() {
    let package = kattis(&[("output_validators/format.py", "")]);
    for (yaml, decider) in [
        ("validation: default", "default"),
        ("validation: custom", "format.py"),
        (NEWER, "format.py"),
        ("", "problem.yaml has no `validation`"),
    ] {
        package.add(&[("problem.yaml", yaml)]);
        assert!(package.decider().starts_with(decider), "{yaml}");
    }
    package.write("p.judge.toml", "ignore-case = true");
    assert_eq!(package.decider(), "default");
    package.write("p.judge.toml", "");
    package.add(&[("domjudge-problem.ini", "special_compare = format")]);
    assert_eq!(package.decider(), "format.py");
}

#[test]
fn only_a_program_is_a_validator() {
    let package = kattis(&[("problem.yaml", ""), ("output_validators/validate.ctd.template", "")]);
    assert_eq!(package.decider(), "default");
    package
        .add(&[("problem.yaml", "validation: custom"), ("output_validators/v/run", "#!/bin/sh")]);
    assert_eq!(package.decider(), "run");
    package.add(&[("output_validators/w.py", "")]);
    assert!(package.decider().ends_with("several: output_validators/v/, output_validators/w.py"));
}

#[test]
fn the_newer_format_bounds_a_validators_score() {
    let package = kattis(&[
        ("problem.yaml", &format!("{NEWER}type: scoring")),
        ("output_validator/v.py", ""),
        ("data/secret/a/test_group.yaml", "{max_score: 40, score_aggregation: sum}"),
        ("data/secret/b/test_group.yaml", "{max_score: 60, score_aggregation: min}"),
    ]);
    let problem = package.problem();
    assert_eq!(problem.comparison.calling().unwrap().scale, Scale::TestPoints);
    let worths = Vec::from_iter(problem.cases.iter().flat_map(|case| case.worth));
    assert_eq!(worths, [0.0, 20.0, 20.0, 60.0, 60.0]);
}

#[test]
fn each_solution_that_may_not_time_out_bounds_the_limit() {
    let rules = "time_limit_exceeded/sample.c: {sample: {permitted: [AC]}}
mixed/*: {use_for_time_limit: lower}
accepted/{out, other}.c: {use_for_time_limit: false}";
    let package = kattis(&[("problem.yaml", NEWER), ("submissions/submissions.yaml", rules)]);
    let timed = |name: &str| {
        package.add(&[(&format!("submissions/{name}"), "")]);
        match package.solution(name).timed {
            Timed::OnAll => "all",
            Timed::On(patterns) if patterns.is_empty() => "none",
            Timed::On(_) => "some",
        }
    };
    for name in ["accepted/a.c", "wrong_answer/a.c", "run_time_error/a.c", "mixed/a.c"] {
        assert_eq!(timed(name), "all", "{name}");
    }
    for name in ["accepted/other.c", "time_limit_exceeded/a.c", "rejected/a.c"] {
        assert_eq!(timed(name), "none", "{name}");
    }
    assert_eq!(timed("time_limit_exceeded/sample.c"), "some");
    package.add(&[("problem.yaml", "")]);
    assert_eq!([timed("accepted/a.c"), timed("wrong_answer/a.c")], ["all", "none"]);
}

#[test]
fn a_submission_may_name_its_start_and_its_verdicts() {
    let annotated = "// @EXPECTED_RESULTS@: CORRECT, TIMELIMIT";
    let package = kattis(&[
        ("problem.yaml", NEWER),
        ("submissions/submissions.yaml", "accepted/two: {entrypoint: start.py}"),
        ("submissions/accepted/two/main.py", ""),
        ("submissions/accepted/two/start.py", ""),
        ("submissions/mixed/a.c", annotated),
        ("submissions/accepted/b.c", annotated),
    ]);
    assert!(allows(&package.solution("two/start.py"), Accepted));
    let allowed =
        |name| [Accepted, TimeLimit, WrongAnswer].map(|own| allows(&package.solution(name), own));
    assert_eq!(allowed("a.c"), [true, true, false]);
    assert_eq!(allowed("b.c"), [true, false, false]);
}

#[test]
fn a_languages_files_are_added_to_the_default_ones() {
    let files =
        ["default/words.txt", "default/own.h", "c/own.h"].map(|name| format!("include/{name}"));
    let package =
        kattis(&[("problem.yaml", ""), (&files[0], ""), (&files[1], ""), (&files[2], "")]);
    let grader = package.problem().build.grader.clone().unwrap();
    let paths = Vec::from_iter(grader.by_language["C"].iter().map(|(_, path)| path.clone()));
    assert_eq!(paths, [&files[2], &files[0]].map(|name| package.path("p").join(name)));
}

#[test]
fn the_old_grading_keys_win() {
    let package = kattis(&[
        ("problem.yaml", "type: scoring\ngrading: {accept_score: 20, on_reject: grade}"),
        ("data/testdata.yaml", "{accept_score: 1, on_reject: break, grader_flags: always_accept}"),
    ]);
    package.pays(&[("", 100.0), ("2", 80.0)]);
    assert!(package.problem().cases.iter().all(|case| !case.may_go_unrun));
}

#[test]
fn task_maker_sums_or_takes_the_lowest() {
    let package = Package::new(&[]);
    package.add_tests("input/input#.txt", "output/output#.txt", 0..4);
    for (keys, subtasks, points) in [
        ("", "#ST: 100\n0\n1\n2\n3", 75.0),
        ("", "#ST: 40\n0\n1\n#ST: 60\n2\n3", 40.0),
        ("score_type: sum", "#ST: 40\n0\n1\n#ST: 60\n2\n3", 70.0),
        ("score_type: min", "#ST: 100\n0\n1\n2\n3", 0.0),
        ("score_type: min", "0\n1\n2\n3", 0.0),
    ] {
        package
            .add(&[("task.yaml.orig", &format!("time_limit: 1\n{keys}")), ("gen/GEN", subtasks)]);
        package.pays(&[("2", points)]);
    }
    let written =
        "score_type: sum\nscore_type_parameters:\n- - 100.0\n  - 000|001|002|003\nn_input: 4";
    package.add(&[("task.yaml", written)]);
    package.pays(&[("2", 75.0)]);
}

#[test]
fn polygons_points_have_no_scale_where_no_test_is_worth_any() {
    let xml = include_str!("problem.xml");
    let package = Package::new(&[("files/check.py", "")]);
    package.add_tests("tests/0#", "tests/0#.a", 1..=6);
    let worthless = xml.replace(r#" points=""#, r#" points="0" was=""#);
    for (xml, scale) in [(xml, Scale::TestPoints), (&worthless, Scale::Unknown)] {
        package.add(&[("problem.xml", xml)]);
        assert_eq!(package.problem().comparison.calling().unwrap().scale, scale);
    }
}

#[test]
fn kilonova_calls_java_a_jar() {
    let package = loose();
    package.add(&[("grader.properties", ""), ("submissions/7-100p.jar", "class Main {}")]);
    let solution = package.solution("p.jar");
    assert_eq!(solution.program.source().unwrap().language.unwrap().name, "Java");
}

#[test]
fn a_group_needs_what_its_needs_need() {
    let package = loose();
    let group =
        |test, needs| format!("[[group]]\npoints = 25\ntests = ['{test}']\nneeds = {needs}\n");
    let groups = [group(1, "[]"), group(2, "[1]"), group(3, "[2, 4]"), group(4, "[3]")];
    package.write("p.judge.toml", groups.concat());
    package.pays(&[("", 100.0), ("1", 0.0), ("4", 50.0)]);
}

#[test]
fn gen_gives_only_the_recipes_beside_score_parameters() {
    let package =
        super::cms("n_input: 4\nscore_type: GroupMin\nscore_type_parameters: [[20, 1], [30, 3]]");
    package.add(&[("gen/GEN", "0\n#ST: 12.5\n1\n2\n3\n")]);
    package.pays(&[("", 50.0), ("3", 20.0)]);
}

#[test]
fn gen_may_have_comments_and_a_star_for_all_other_subtasks() {
    let package = super::cms("");
    let lines = "#ST: 10 # tiny\n#STNAME: a # first\n0\n#ST: 20\n#STDEP: *\n1\n#ST: 70\n2\n3\n";
    package.add(&[("gen/GEN", lines), ("gen/valida.py", "")]);
    package.pays(&[("", 100.0), ("3", 10.0), ("0", 70.0)]);
    let problem = package.problem();
    let told = |case: usize| {
        let validator = &problem.cases[case].recipe.as_ref().unwrap().validators[0];
        Vec::from_iter(validator.variables.iter().map(|(name, value)| format!("{name}={value}")))
            .join(" ")
    };
    assert_eq!(told(0), "TM_SUBTASK=0 TM_TESTCASE=0 TM_SUBTASK_NAME=a");
    assert_eq!(told(3), "TM_SUBTASK=2 TM_TESTCASE=3");
}

#[test]
fn the_tree_of_kattis_is_a_package_without_its_yaml() {
    let package = kattis(&[]);
    assert!(package.problem().is_package && package.accepts("data/sample/1", "YES", "yes"));
    package.add(&[("output_validators/v.py", "")]);
    assert!(package.decider().starts_with("problem.yaml has no `validation`"));
}

#[test]
fn a_build_script_of_comments_builds_nothing() {
    let package = kattis(&[
        ("problem.yaml", "validation: custom"),
        ("output_validators/v/build", "#!/bin/sh\n# Nothing to do.\n"),
        ("output_validators/v/run", "#!/bin/sh"),
    ]);
    assert_eq!(package.decider(), "run");
}

#[test]
fn a_constant_loses_its_underscores_only_if_it_is_a_number() {
    let package = kattis(&[
        ("problem.yaml", &format!("{NEWER}constants: {{n: 100_000, name: a_1}}")),
        ("output_validator/v.c", "{{n}} {{name}}"),
    ]);
    assert_eq!(
        package.problem().comparison.checker().unwrap().source().unwrap().text(),
        "100000 a_1"
    );
}

#[test]
fn what_kattis_would_not_run_is_left_out_with_a_note() {
    let package = kattis(&[("problem.yaml", "")]);
    package.add_tests("data/big/#.in", "data/big/#.ans", [6]);
    package.add_tests("data/secret/a/# copy.in", "data/secret/a/# copy.ans", [2]);
    assert_eq!(package.problem().cases.len(), 6);
    package.notes("data/big/6.in");
    package.add(&[("problem.yaml", "problem_format_version: draft")]);
    assert_eq!(package.problem().cases.len(), 5);
    package.notes("2 copy.in");
}

#[test]
fn domjudges_settings_may_have_comments() {
    for (line, ms) in [("timelimit = 3 ; seconds", 3000), ("timelimit='2.5';\nname = 'a;b'", 2500)]
    {
        assert_eq!(kattis(&[("domjudge-problem.ini", line)]).limits().0, ms);
    }
}

#[test]
fn polygons_commands_are_split_at_spaces_alone() {
    let xml = include_str!("problem.xml").replacen("<test ", r#"<test cmd="gen a\b # 'c" "#, 1);
    let package = Package::new(&[("problem.xml", &xml)]);
    package.add_tests("tests/0#", "tests/0#.a", 1..=6);
    let problem = package.problem();
    let generator = problem.cases[0].recipe.as_ref().unwrap().origin.generator().unwrap();
    assert_eq!(generator.arguments, [r"a\b", "#", "'c"]);
}
