//! Packages of Kattis and DOMjudge.

use super::{Package, kattis};

#[test]
fn kattis_gives_limits_and_a_way_of_comparing() {
    let package = kattis(&[("problem.yaml", "# Nothing.\n"), ("input_validators/a.in", "")]);
    assert_eq!((package.problem().cases.len(), package.limits()), (5, (10_000, 2048)));
    package.add(&[("domjudge-problem.ini", "name = a\ntimelimit = '4'\n")]);
    assert_eq!(package.limits(), (4000, 2048));
    package
        .add(&[(".timelimit", "2.5\r\n"), ("problem.yaml", "\u{FEFF}limits:\r\n  memory: 99\r\n")]);
    assert_eq!(package.limits(), (2500, 99));

    assert!(!package.accepts("data/secret/a/2", "2.01", "2"));
    assert!(package.accepts("data/secret/b/4", "NO", "no"));
    package.add(&[("data/secret/a/2.yaml", "output_validator_args: [float_tolerance, 1e-2]")]);
    package.add(&[("data/testdata.yaml", "output_validator_flags: case_sensitive")]);
    assert!(package.accepts("data/secret/a/2", "2.01", "2"));
    assert!(!package.accepts("data/secret/b/4", "NO", "no"));
    assert!(!package.accepts("a generated test", "NO", "no"));

    package.refuses(
        "problem.yaml",
        "name: a\nlimits:\n  memory: much",
        "p/problem.yaml:3: limits.memory",
    );
    package.refuses(
        "problem.yaml",
        "\nlimits:\n  time_limit: 0",
        "p/problem.yaml:3: time_limit: a time",
    );
    package.refuses("problem.yaml", "\nvalidator_flags: fast", "p/problem.yaml:2: validator_flags");
    package.refuses("problem.yaml", "type: [pass-fail, multi-pass]", "several passes");
    package.refuses(".timelimit", "soon", "p/.timelimit:1");
    package.refuses("domjudge-problem.ini", "special_compare = 'own'", "only its DOMjudge has");
    package.refuses(
        "generators/generators.yaml",
        "data: {secret: {data: [a: g, b: g, c: g, d: g, e: g]}}",
        "not all generated",
    );
    package.refuses("data/secret/a/2.yaml", "args: [a]", "arguments for the solution");
}

#[test]
fn a_misspelt_word_of_kattis_never_changes_the_marks_in_silence() {
    let package = kattis(&[("problem.yaml", "type: scoring")]);
    for (text, error) in [
        ("\ntype: Scoring", "p/problem.yaml:2: type: `Scoring` is none of pass-fail, scoring"),
        ("validation: custom interactiv", "validation: `interactiv` is none of"),
        ("problem_format_version: Legacy", "problem_format_version: `Legacy` is none of"),
        ("grading:\n  objective: minimum", "p/problem.yaml:2: objective: `minimum` is none of"),
    ] {
        package.refuses("problem.yaml", text, error);
    }
    package.refuses("data/testdata.yaml", "grading: Custom", "unknown variant `Custom`");
    package.add(&[("data/testdata.yaml", "grader_flags: sum Min")]);
    package.has_no_points_since("testdata.yaml:1: grader_flags asks for the unknown flag `Min`");

    package.add(&[("data/testdata.yaml", "grader_flags: always_accept no_errors")]);
    package.pays(&[("", 5.0), ("5", 0.0)]);
    package.add(&[("problem.yaml", "type: scoring\ngrading: {objective: min}")]);
    package.has_no_points_since("problem.yaml asks for the lowest score");
}

#[test]
fn kattis_scores_by_its_older_files() {
    let package = kattis(&[("problem.yaml", "type: scoring")]);
    package.pays(&[("", 5.0), ("5", 0.0)]);
    let subtask = |points| format!("on_reject: break\naccept_score: {points}\ngrader_flags: min");
    package.add(&[
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        ("data/secret/a/testdata.yaml", &subtask(30)),
        ("data/secret/b/testdata.yaml", &subtask(70)),
    ]);
    package.pays(&[("", 100.0), ("1", 100.0), ("3", 70.0), ("4", 30.0), ("25", 0.0)]);
    package.add(&[
        ("data/secret/testdata.yaml", "accept_score: 25\ngrader_flags: always_accept"),
        ("data/secret/a/testdata.yaml", "on_reject: break"),
        ("data/secret/b/testdata.yaml", "accept_score: 50\ngrader_flags: avg"),
    ]);
    package.pays(&[("3", 75.0), ("2", 50.0), ("24", 25.0)]);

    package.add(&[
        ("data/secret/b/testdata.yaml", "accept_score: 50\ngrader_flags: min"),
        ("data/secret/a/testdata.yaml", "on_reject: break\ngrader_flags: sum"),
        ("data/secret/a-none/testdata.yaml", ""),
        ("data/secret/testdata.yaml", "accept_score: 25\ngrader_flags: accept_if_any_accepted"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: max ignore_sample"),
        ("data/sample/testdata.yaml", "accept_score: 0\nreject_score: 0"),
    ]);
    package.pays(&[("3", 75.0), ("34", 0.0)]);
    package.add(&[(
        "data/secret/b/testdata.yaml",
        "accept_score: 50\ngrader_flags: avg\non_reject: break",
    )]);
    package.pays(&[("5", 75.0), ("4", 50.0)]);
    for rare in ["grader_flags: max", "grading: custom", "reject_score: 1", "accept_score: -1"] {
        package.add(&[("data/secret/b/testdata.yaml", rare)]);
        package.has_no_points_since("p/data/secret/b/testdata.yaml:1");
        assert!(package.problem().prepare_for_marking().is_err());
    }
    package.refuses("data/secret/b/testdata.yaml", "\naccept_score: many", "testdata.yaml:2");
    package.add(&[("data/secret/b/testdata.yaml", "grader_flags: sum")]);
    for rare in ["grader_flags: min", "grader_flags: avg"] {
        package.add(&[("data/secret/testdata.yaml", rare)]);
        package.has_no_points_since("p/data/secret/testdata.yaml:1");
    }
}

#[test]
fn a_kattis_group_without_tests_neither_pays_nor_counts_as_accepted() {
    let package = kattis(&[
        ("problem.yaml", "type: scoring"),
        ("data/secret/none/testdata.yaml", "accept_score: 10\ngrader_flags: min"),
    ]);
    package.pays(&[("", 5.0)]);
    package.add(&[
        ("data/secret/testdata.yaml", "on_reject: continue\ngrader_flags: accept_if_any_accepted"),
        ("data/secret/a/testdata.yaml", "grader_flags: sum"),
        ("data/secret/b/testdata.yaml", "grader_flags: sum"),
    ]);
    package.pays(&[("3", 4.0), ("35", 0.0)]);
}

#[test]
fn kattis_scores_by_its_newer_files() {
    let package = kattis(&[("problem.yaml", "problem_format_version: 2025-09\ntype: scoring")]);
    package.pays(&[("1", 100.0), ("25", 50.0)]);
    package.add(&[("data/secret/test_group.yaml", "accept_score: 7")]);
    package.pays(&[("", 29.0)]);
    package.add(&[("data/secret/test_group.yaml", "")]);
    package.add(&[
        ("data/secret/a/test_group.yaml", "max_score: 40\nrequire_pass: sample"),
        ("data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum"),
    ]);
    package.pays(&[("2", 60.0), ("1", 60.0), ("4", 70.0)]);
    package.add(&[("data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: [secret/a]")]);
    package.pays(&[("2", 0.0), ("1", 0.0), ("4", 40.0)]);
    package.refuses(
        "data/secret/a/test_group.yaml",
        "max_score: 4\nrequire_pass: secret/b",
        "no earlier group",
    );
}

#[test]
fn a_long_chain_of_required_groups_is_scored() {
    let package =
        Package::new(&[("problem.yaml", "problem_format_version: 2025-09\ntype: scoring")]);
    for group in 10..60 {
        let earlier = Vec::from_iter((10..group).map(|other| format!("secret/{other}"))).join(",");
        let keys = format!("max_score: 2\nrequire_pass: [{earlier}]");
        package.add(&[(&format!("data/secret/{group}/test_group.yaml"), &keys)]);
        package.add_tests("data/secret/#/a.in", "data/secret/#/a.ans", [group]);
    }
    package.pays(&[("40", 60.0)]);
}
