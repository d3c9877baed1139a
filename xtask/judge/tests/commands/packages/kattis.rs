//! Packages of Kattis and DOMjudge.

use super::{CHECK, kattis};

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
    package.refuses("output_validators/v/build", "true", "its `build` script made no `run`");
    package.refuses(
        "output_validators/v/build",
        "echo lost; exit 3",
        "lost\nits `build` script ended",
    );
    package.add(&[("output_validators/v/build", "#!/bin/sh\ncc -c a.c\ncc a.o b.c -o run")]);
    package.expect("3", 1, &["4/5  WA 1"]);
    package.refuses("output_validators/w.py", "", "several");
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
        ["crash.py differs from what the package expects: wrong_answer", "6 passed, 3 failed"];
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
    let problem = "type: scoring\nvalidation: custom\nconstants: {n: 1}";
    package.add(&[
        ("problem.yaml", problem),
        ("data/secret/testdata.yaml", "accept_score: {{n.value}}"),
    ]);
    package.expect("2", 0, &["5/5  AC  5 points"]);
    package.add(&[
        ("problem.yaml", "validation: default\nlanguages: [c]\nlimits: {code: 1}"),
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
fn a_validator_gives_a_test_its_own_points() {
    let validator = "import sys\nif input() == 'half':\n    \
        open(sys.argv[3] + 'score.txt', 'w').write('7.5')\nsys.exit(42)";
    let package = kattis(&[
        ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring"),
        ("output_validator/main.py", validator),
        ("output_validator/helper.py", ""),
        ("data/secret/a/test_group.yaml", "max_score: 40"),
        ("data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: min"),
    ]);
    package.expect("/4", 0, &["5/5  AC  47.5 points"]);
}

#[test]
fn a_validator_that_is_asked_for_must_be_there() {
    let package = kattis(&[("problem.yaml", "")]);
    package.expect("", 0, &["5/5  AC", "of 10000 ms", "nothing gives a time limit"]);
    package.refuses("problem.yaml", "validation: custom", "the package has none");
    package.refuses("output_validator/build", "", "the checker p/output_validator/build");
}

#[test]
fn a_checker_that_fails_on_one_solution_leaves_the_other_rows() {
    let package = kattis(&[
        ("problem.yaml", "validation: custom"),
        ("output_validators/v.py", "int(input())\nraise SystemExit(42)"),
        ("submissions/accepted/right.py", "print(input())"),
        ("submissions/wrong_answer/word.py", "print('no')"),
        (".timelimit", "5"),
    ]);
    package.0.expect("check --tests p", 2, &["5/5  AC", "word.py: the checker", "ValueError"]);
}

#[test]
fn a_source_that_pypy_refuses_is_told_which_python_read_it() {
    if !crate::workshop::has("pypy3") {
        return;
    }
    let package = kattis(&[(".timelimit", "5")]);
    package.0.write("new.py", "syntax of tomorrow");
    let mut judge = package.0.enter(crate::program(), "new.py --tests p");
    crate::workshop::expect(judge.env_remove("PYTHON"), 1, &["CE", "read by PyPy", "$PYTHON"]);
}
