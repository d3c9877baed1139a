//! No marks without proof.

use super::{ECHO, Package, cms, kattis, loose};
use crate::workshop::c_program;

const ANA: [(&str, &str); 1] = [("Ana/p.c", ECHO)];

#[test]
fn a_model_that_fails_stops_the_marking() {
    let package = cms("");
    package.grade(&ANA, 0, &["no model solution has proved this"]);
    package.add(&[("sol/solution.py", "print(1)"), ("sol/solution.hs", "")]);
    let parts = ["1/4  WA 3", "the model ./p/sol/solution.py does not earn full points", "`files`"];
    package.grade(&[], 2, &parts);
    package.0.write("p.judge.toml", "model = false");
    package.grade(&[], 0, &["Ana    100"]);
    package.0.write("p.judge.toml", "model = 'class/Ana/p.c'");
    package.grade(&[], 0, &["the model ./class/Ana/p.c earns full points"]);
    package.0.write("p.judge.toml", "");
    package.add(&[("sol/solution.c", ECHO)]);
    package.grade(&[], 0, &["the model ./p/sol/solution.c earns"]);
}

#[test]
fn a_coach_is_told_when_a_problem_has_no_settings() {
    let note = "it has no settings, so flags and defaults hold; p.judge.toml can give some";
    let package = loose();
    package.grade(&ANA, 0, &[]);
    assert!(package.0.read("marks/report.html").contains(note));
    package.0.write("p.judge.toml", "time-limit-ms = 2000");
    package.grade(&[], 0, &["2000 ms"]);
    assert!(!package.0.read("marks/report.html").contains(note));
}

#[test]
fn kattis_derives_its_limit_and_the_results_keep_it_until_the_package_changes() {
    let package = kattis(&[("problem.yaml", "limits: {time_multiplier: 10, time_resolution: 2}")]);
    package.grade(&ANA, 2, &["no accepted solution runs here", "--time-limit"]);
    let slow =
        "import time\nn = input()\nwhile n == '1' and time.process_time() < 0.21: pass\nprint(n)";
    package.add(&[("submissions/accepted/slow.py", slow)]);
    let printed = package.expect("", 0, &["from 10 times the", "slow.py; `time-limit-ms = "]);
    assert!(!printed.contains("of 2000 ms"), "{printed}");
    package.add(&[("submissions/accepted/quick.c", ECHO)]);
    package.grade(&[], 0, &["2000 ms (derived)", "quick.c"]);
    package.0.write("p.judge.toml", "memory-limit-mb = 99");
    package.grade(&[], 0, &[]);
    assert!(package.0.read("marks/report.html").contains("the time limit of 2000 ms is kept"));
    package.add(&[("problem.yaml", "")]);
    package.grade(&[], 0, &["1000 ms (derived)"]);
}

#[test]
fn a_package_without_its_tests_blames_no_solution() {
    let package = Package::new(&[("problem.yaml", ""), ("submissions/accepted/a.c", ECHO)]);
    package.add_tests("data/sample/#.in", "data/sample/#.ans", [1]);
    package.0.expect("check --tests p", 2, &["not all generated yet"]);
}

#[test]
fn an_unnamed_protocol_is_tried_on_well_formed_outputs() {
    let package = loose();
    let refuses = |flag: &str, program: &str, part: &str| {
        package.0.script("tool", program);
        package.0.expect(
            &format!("check --tests p --solution tool {flag} tool"),
            2,
            &[part, "--protocol"],
        );
    };
    refuses(
        "--checker",
        r#"grep -qx '[0-9]' "$2" || exit 9; echo 0.0"#,
        "the answer of another test",
    );
    refuses("--checker", r#"grep -qx '[12]' "$2" || exit 9; echo 0.0"#, "gives full marks to");
    refuses("--interactor", "echo 0.0 >&2", "does not reject a program that ends at once");
    refuses("--interactor", "read word || exit 9", "failed with status 9");
}

#[test]
fn a_lost_group_is_not_waited_for_whatever_the_jobs() {
    let package =
        Package::new(&[("grader.properties", "groups=1-7,8-9\nweights=60,40\ntime=0.05")]);
    package.add_tests("#.in", "#.ok", 1..=9);
    package.0.write("slow.c", "#include <stdio.h>\nint main(void) { int n = getchar(); for (volatile int k = n; k < '8';); putchar(n); }");
    for jobs in [1, 9] {
        let call = format!("check --tests p --solution slow.c --jobs {jobs}");
        package.0.expect(&call, 1, &["2/9  TLE 3  skipped 4  40 points"]);
    }
}

#[test]
fn a_source_that_looks_like_a_checker_stops_the_marking() {
    let package = loose();
    package.add(&[("config.yml", "theme: dark"), ("verif_p.cpp", "")]);
    package.expect("", 0, &["2 unused files"]);
    package.grade(&ANA, 2, &["verif_p.cpp looks like a checker"]);
}

const WRONG: &str = "#include <stdio.h>\nint main(void) { putchar('9'); }";

#[test]
fn a_checker_that_passes_the_wrong_solutions_marks_nobody() {
    let package = kattis(&[
        ("problem.yaml", "validation: custom"),
        (".timelimit", "2"),
        ("output_validators/lax/run", "#!/bin/sh\n. \"$(dirname \"$0\")/rule\""),
        ("output_validators/lax/rule", "exit 42"),
        ("submissions/accepted/right.c", ECHO),
        ("submissions/time_limit_exceeded/quick.c", ECHO),
    ]);
    package.grade(&ANA, 0, &["Ana    100"]);
    package.add(&[("submissions/wrong_answer/a.c", ECHO), ("submissions/wrong_answer/b.c", WRONG)]);
    package.grade(&[], 2, &["the checker is ./p/output_validators/lax/run, but", "b.c"]);
    package.0.write("p.judge.toml", "model = false");
    package.grade(&[], 0, &[]);
    package.0.write("p.judge.toml", "");
    package.add(&[("output_validators/lax/rule", "grep -q 9 && exit 43; exit 42")]);
    package.grade(&[], 0, &["Ana    100"]);
}

#[test]
fn the_proof_holds_for_each_language_that_a_pupil_uses() {
    let package = cms("");
    package.add(&[("sol/solution.c", ECHO), ("sol/solution.py", "print(9)")]);
    package.grade(&ANA, 0, &[]);
    let parts = ["a pupil uses Python", "solution.py", "$PYTHON"];
    package.grade(&[("Dan/p.py", "print(input())")], 2, &parts);
    package.add(&[("sol/solution.py", "print raw_input()")]);
    package.grade(&[("Eva/p.py", "print raw_input()")], 0, &["Dan    100"]);
    assert!(package.0.read("marks/Eva.txt").contains("is Python 2"));
}

#[test]
fn judging_nothing_is_no_pass() {
    let package = kattis(&[("problem.yaml", ""), ("submissions/accepted/a.go", "")]);
    package.0.expect("check --tests p", 2, &["no solution could be judged"]);
}

#[test]
fn a_derived_limit_may_be_below_a_second() {
    let limits = "problem_format_version: 2025-09\nlimits: {time_resolution: 0.75}";
    let package = kattis(&[("problem.yaml", limits), ("submissions/accepted/a.c", ECHO)]);
    package.0.expect("check --tests p", 0, &["of 750 ms"]);
}

#[test]
fn a_wrong_solution_that_may_not_time_out_sets_the_derived_limit() {
    let slow = c_program("if (getchar() == '1') while (clock() < CLOCKS_PER_SEC / 5) {}");
    let package = kattis(&[
        ("problem.yaml", "problem_format_version: 2025-09"),
        ("submissions/accepted/a.c", ECHO),
        ("submissions/wrong_answer/slow.c", &slow),
    ]);
    package.0.expect("check --tests p", 0, &["ms of p/submissions/wrong_answer/slow.c;"]);
}

#[test]
fn a_validators_failure_on_a_test_that_would_not_run_does_not_count() {
    let validator = "#!/bin/sh\nread got; [ $got = no ] || exit 42; grep -q 2 \"$1\" && exit 43";
    let package =
        kattis(&[("problem.yaml", "validation: custom"), ("output_validators/v", validator)]);
    package.expect("23", 1, &["3/5  WA 1  skipped 1"]);
    package.expect("3", 2, &["failed with status 1"]);
    package.add(&[("data/testdata.yaml", "on_reject: continue")]);
    package.expect("23", 2, &["failed with status 1"]);
}
