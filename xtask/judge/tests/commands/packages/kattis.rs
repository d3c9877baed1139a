//! Packages of Kattis and DOMjudge.

use super::{CHECK, Package, kattis};

#[test]
fn kattis_gives_limits_and_a_way_of_comparing() {
    let package = kattis(&[("problem.yaml", "# Nothing.\n"), ("input_validators/a.in", "")]);
    package.expect("", 0, &["5/5  AC", "of 10000 ms", "of 2048 MB", "nothing gives a time limit"]);
    package.add(&[("domjudge-problem.ini", "name = a\ntimelimit = '4'\n")]);
    package.expect("", 0, &["of 4000 ms"]);
    package
        .add(&[(".timelimit", "2.5\r\n"), ("problem.yaml", "\u{FEFF}limits:\r\n  memory: 99\r\n")]);
    package.expect("", 0, &["of 2500 ms", "of 99 MB", "taking settings from p/.timelimit: time\n"]);

    package.add(&[("data/secret/a/2.ans", "2.01"), ("data/secret/b/4.ans", "NO")]);
    package.expect("4", 1, &["WA data/secret/a/2", "4/5"]);
    package.add(&[("data/secret/a/2.yaml", "output_validator_args: [float_tolerance, 1e-2]")]);
    package.expect("4", 0, &[]);
    package.add(&[("data/testdata.yaml", "output_validator_flags: case_sensitive")]);
    package.expect("4", 1, &["WA data/secret/b/4", "4/5"]);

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
    package.refuses("problem.yaml", "validation: custom", "the package has none");
    package.refuses(".timelimit", "soon", "p/.timelimit:1");
    package.refuses("domjudge-problem.ini", "special_compare = 'own'", "only its DOMjudge has");
    package.refuses(
        "generators/generators.yaml",
        "data: {secret: {data: [a: g, b: g, c: g, d: g, e: g]}}",
        "not all generated",
    );
    package.refuses("data/secret/a/2.yaml", "args: [a]", "arguments for the solution");
    package.refuses("output_validator/build", "", "the checker p/output_validator/build");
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
    package.expect("", 0, &["no points, since p/data/testdata.yaml:1", "unknown flag `Min`"]);

    package.add(&[("data/testdata.yaml", "grader_flags: always_accept no_errors")]);
    package.pays(&[("", 5.0), ("5", 0.0)]);
    package.add(&[("problem.yaml", "type: scoring\ngrading: {objective: min}")]);
    package.expect("", 0, &["no points, since problem.yaml asks for the lowest score"]);
}

#[test]
fn a_kattis_validator_is_built_from_its_folder_and_gets_its_flags() {
    let main =
        "int same(void); int main(int n, char **words) { return n == 6 && same() ? 42 : 43; }";
    let package = kattis(&[
        ("problem.yaml", "validation: custom\nvalidator_flags: one"),
        ("data/testdata.yaml", "output_validator_flags: two"),
        (
            "output_validators/v/a.c",
            "#include <stdio.h>\nint same(void) { return getchar() != 'n'; }",
        ),
        ("output_validators/v/b.c", main),
    ]);
    package.expect("3", 1, &["4/5  WA 1", "the checker p/output_validators/v/a.c"]);
    package.refuses("output_validators/v/build", "", "`build` or `run` script");
    package.refuses("output_validators/w.py", "", "several");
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
    for (file, rare) in [("", "grader_flags: min"), ("", "grader_flags: avg")] {
        let name = format!("data/secret/{file}testdata.yaml");
        let before = package.0.read(format!("p/{name}"));
        package.add(&[(&name, rare)]);
        package.expect("", 0, &["no points, since"]);
        package.add(&[(&name, &before)]);
    }
    for rare in ["grader_flags: max", "grading: custom", "reject_score: 1", "accept_score: -1"] {
        package.add(&[("data/secret/b/testdata.yaml", rare)]);
        let printed = package.expect("", 0, &["no points, since p/data/secret/b/testdata.yaml:1"]);
        assert!(printed.contains("5/5  AC  at most"), "{printed}");
    }
    package.0.write("class/Ana/p.c", "");
    package.0.expect("grade class p --tests . --out marks", 2, &["cannot be computed"]);
    package.refuses("data/secret/b/testdata.yaml", "\naccept_score: many", "testdata.yaml:2");
}

#[test]
fn a_kattis_group_without_tests_neither_pays_nor_counts_as_accepted() {
    let package = kattis(&[
        ("problem.yaml", "type: scoring"),
        ("data/secret/none/testdata.yaml", "accept_score: 10\ngrader_flags: min"),
    ]);
    package.expect("", 0, &["  5 points", "the YAML files under p/data: points"]);
    package.add(&[
        ("data/secret/testdata.yaml", "on_reject: continue\ngrader_flags: accept_if_any_accepted"),
        ("data/secret/a/testdata.yaml", "grader_flags: sum"),
        ("data/secret/b/testdata.yaml", "grader_flags: sum"),
    ]);
    package.pays(&[("3", 4.0), ("35", 0.0)]);
}

#[test]
fn an_older_kattis_validator_scores_only_if_the_problem_says_so() {
    let validator = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('3')\nsys.exit(42)";
    let package = kattis(&[
        ("problem.yaml", "type: scoring\nvalidation: custom"),
        ("output_validators/v.py", validator),
    ]);
    package.pays(&[("", 5.0)]);
    package.0.edit("p/problem.yaml", "custom", "custom score");
    package.pays(&[("", 15.0)]);
}

#[test]
fn kattis_limits_the_output() {
    let package = kattis(&[("problem.yaml", "limits: {output: 1}")]);
    package.0.script("echo", "cat; head -c 2000000 /dev/zero | tr '\\0' ' '");
    package.0.expect(CHECK, 1, &["0/5  OLE 5", "input and output"]);
}

#[test]
fn a_pupils_page_names_the_groups_of_kattis() {
    let package = kattis(&[
        ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring"),
        ("data/secret/a/test_group.yaml", "max_score: 40"),
        ("data/secret/b/test_group.yaml", "max_score: 60"),
    ]);
    package.0.write("class/Ana/p.py", "print(min(4, int(input())))");
    package.0.expect("grade class p --tests . --out marks --time-limit 5000", 0, &[]);
    let page = package.0.read("marks/Ana.txt");
    assert!(page.contains(" a   40 of 40 points  2/2 passed"), "{page}");
    assert!(page.contains(" b    0 of 60 points  1/2 passed"), "{page}");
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

    let validator = "import sys\nif input() == 'half':\n    \
        open(sys.argv[3] + 'score.txt', 'w').write('7.5')\nsys.exit(42)";
    package.add(&[
        ("output_validator/main.py", validator),
        ("output_validator/helper.py", ""),
        ("data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: min"),
    ]);
    package.expect("/4", 0, &["5/5  AC  47.5 points"]);
}

#[test]
#[ignore = "judges a package's solutions several times"]
fn a_packages_own_solutions_are_held_to_what_it_expects() {
    let package = kattis(&[
        ("problem.yaml", "type: scoring"),
        ("data/testdata.yaml", "grader_flags: always_accept"),
        ("submissions/accepted/right.py", "print(input())"),
        ("submissions/accepted/old.py", "#!/usr/bin/env python2\nprint 1"),
        ("submissions/accepted/right.hs", ""),
        ("submissions/accepted/two/main.py", "print(input())"),
        ("submissions/partially_accepted/one.py", "print(1)"),
        ("submissions/run_time_error-or-wrong_answer/crash.py", "raise ValueError"),
        ("submissions/rejected/zero.py", "print(0)"),
        ("submissions/slow/a.py", ""),
    ]);
    let parts = [
        "old.py is not judged: it is Python 2",
        "right.hs is not judged: its language",
        "two/main.py  ",
        "`slow` is no expectation",
        "5 passed, 0 failed",
    ];
    package.0.expect("check --tests p", 0, &parts);
    package.add(&[
        ("submissions/partially_accepted/all.py", "print(input())"),
        ("submissions/partially_accepted/none.py", "print(0)"),
        ("submissions/wrong_answer/crash.py", "raise ValueError"),
        ("submissions/rejected/broken.py", "("),
    ]);
    let parts =
        ["crash.py differs from what the package expects: wrong_answer", "5 passed, 4 failed"];
    package.0.expect("check --tests p", 1, &parts);
    package.0.expect("check --tests tests", 2, &["holds no solutions"]);
}

#[test]
#[ignore = "waits for time-outs"]
fn the_folders_of_kattis_forbid_verdicts_and_its_yaml_overrules_them() {
    let mixed = "n = input()\nassert n != '2'\nprint(0 if n == '3' else n)";
    let package = kattis(&[
        ("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}"),
        ("submissions/wrong_answer/mixed.py", mixed),
        ("submissions/brute_force/crashes.py", "raise ValueError"),
    ]);
    let check = |status, part| package.0.expect("check --tests p", status, &[part]);
    check(1, "mixed.py differs from what the package expects: wrong_answer\n1 passed");
    package.add(&[("submissions/submissions.yaml", "wrong_answer: {permitted: [AC, WA, RTE]}")]);
    check(0, "2 passed");
    package.add(&[(
        "submissions/submissions.yaml",
        "'*/{crashes,mixed}.py':\n  sample: {permitted: [AC]}",
    )]);
    check(1, "0 passed, 2 failed");
}

#[test]
fn a_scaled_score_is_accepted_also_for_the_groups_that_require_it() {
    let validator = "import sys\nif input() == 'half':\n    \
        open(sys.argv[3] + 'score_multiplier.txt', 'w').write('0.5')\nsys.exit(42)";
    let package = kattis(&[
        ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring"),
        ("output_validator/v.py", validator),
        ("data/secret/a/test_group.yaml", "max_score: 40\nscore_aggregation: min"),
        ("data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: secret/a"),
    ]);
    package.expect("/2", 0, &["5/5  AC  80 points"]);
}

#[test]
fn each_key_of_kattis_is_honoured_refused_or_named() {
    let problem = "type: scoring\ngrading: {accept_score: 20, on_reject: continue}\nlimits: {codes: 1}\nconstants: {n: 1}";
    let package =
        kattis(&[("problem.yaml", problem), ("data/secret/testdata.yaml", "acept_score: 1")]);
    package.expect("", 0, &["100 points", "`codes` in p/problem.yaml", "`acept_score` in p/data"]);
    package.add(&[("output_validators/v.py", "raise SystemExit(41 + {{n}})")]);
    package.add(&[("data/secret/testdata.yaml", "accept_score: {{n.value}}")]);
    package.expect("2", 0, &["5/5  AC  24 points"]);
    package.add(&[
        ("problem.yaml", "languages: [c]\nlimits: {code: 1}"),
        ("data/secret/testdata.yaml", ""),
    ]);
    package.0.write("a.py", "");
    package.0.write("b.c", " ".repeat(1025));
    let parts = ["does not allow Python", "1025 bytes, and the problem allows 1024"];
    package.0.expect("check --tests p --solution a.py b.c", 1, &parts);
}

#[test]
fn domjudge_uses_the_validator_that_its_export_holds() {
    let package = kattis(&[
        ("domjudge-problem.ini", "special_compare='v'"),
        ("output_validators/v/v.c", "int main(void) { return 42; }"),
        ("output_validators/v/build", "#!/bin/sh\ng++ -O2 v.c -o run\n"),
    ]);
    package.expect("2", 0, &["5/5  AC", "of 10000 ms"]);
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
    package.add(&[("data/secret/40/a.ans", "other")]);
    package.expect("", 1, &["49/50  WA 1  60 points"]);
}
