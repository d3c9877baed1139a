//! `export`: what each format carries and refuses, and that the points stay the same.

use std::fs;
use std::process::Command;

use fastrand::Rng;

use crate::workshop::{Workshop, c_program, expect, has};

const TWICE: &str = r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#;
const PLAIN: &str = "model = 'model.c'\nvalidator = 'valid.py 99'\n";

/// The answer is twice the input. `small.c` is right only below 10.
fn problem(keys: &str) -> Workshop {
    let workshop = Workshop::new();
    for (name, number) in [("sample", 1), ("small-1", 2), ("big-1", 30), ("counterexample", 41)] {
        workshop.write(format!("p/{name}.in"), format!("{number}\r\n"));
        workshop.write(format!("p/{name}.out"), format!("{}\r\n", 2 * number));
    }
    workshop.write("model.c", c_program(TWICE));
    workshop.write("small.c", c_program(&TWICE.replace("2 * n", "2 * (n % 10)")));
    workshop.write("valid.py", "import sys\nassert int(input()) <= int(sys.argv[1])");
    workshop.write("p.judge.toml", keys);
    workshop
}

/// The outside check. It is skipped where problemtools is not installed.
fn verify(workshop: &Workshop, parts: &[&str]) {
    if has("verifyproblem") {
        let call = "out -p config data graders validators submissions";
        expect(
            &mut workshop.enter(Command::new("verifyproblem"), call),
            0,
            &[parts, &[" 0 errors"]].concat(),
        );
    }
}

struct Subtask {
    points: u32,
    tests: Vec<usize>,
    needs: Vec<usize>,
    each: bool,
}

/// The points by the manual's words, for a solution that fails these tests.
fn plain_points(subtasks: &[Subtask], fails: &[usize]) -> f64 {
    let mut total = 0.0;
    for subtask in subtasks {
        let mut needed = subtask.needs.clone();
        for _ in subtasks {
            needed.extend(Vec::from_iter(
                needed.iter().flat_map(|&other| subtasks[other].needs.clone()),
            ));
            needed.sort();
            needed.dedup();
        }
        let passed = subtask.tests.iter().filter(|test| !fails.contains(test)).count();
        let is_reached = needed
            .iter()
            .all(|&other| subtasks[other].tests.iter().all(|test| !fails.contains(test)));
        if is_reached && (subtask.each || passed == subtask.tests.len()) {
            total += f64::from(subtask.points) * passed as f64 / subtask.tests.len() as f64;
        }
    }
    total
}

#[test]
fn an_export_gives_each_solution_the_same_points() {
    const TESTS: usize = 7;
    for seed in 0..6 {
        let mut random = Rng::with_seed(seed);
        let workshop = Workshop::new();
        let name = |test: usize| {
            if test == 0 { "sample".into() } else { format!("{}-1", char::from(b'a' + test as u8)) }
        };
        for test in 0..TESTS {
            workshop.write(format!("p/{}.in", name(test)), format!("{test}\n"));
            workshop.write(format!("p/{}.out", name(test)), "yes\n");
        }
        let count = random.usize(1..=4);
        let mut subtasks = Vec::new();
        let mut settings = String::new();
        for index in 0..count {
            let size = random.usize(1..=3);
            let subtask = Subtask {
                points: random.u32(u32::from(index == 0)..5) * 7,
                tests: random.choose_multiple(0..TESTS, size),
                needs: (0..count).filter(|&other| other != index && random.u8(..4) == 0).collect(),
                each: random.bool(),
            };
            let tests = Vec::from_iter(subtask.tests.iter().map(|&test| name(test)));
            let needs = Vec::from_iter(subtask.needs.iter().map(|other| other + 1));
            settings += &format!(
                "[[group]]\npoints = {}\ntests = {tests:?}\nneeds = {needs:?}\neach = {}\n",
                subtask.points, subtask.each
            );
            subtasks.push(subtask);
        }
        workshop.write("p.judge.toml", settings);
        let failures = [0, 1, 1, 2, 3].map(|size| random.choose_multiple(0..TESTS, size));
        for (index, fails) in failures.iter().enumerate() {
            let digits = String::from_iter(fails.iter().map(usize::to_string));
            workshop.script(
                &format!("s{index}"),
                &format!("read n; case $n in [x{digits}]) echo no;; *) echo yes; esac"),
            );
        }

        for format in ["kattis", "kilonova"] {
            workshop.expect(&format!("export p {format}.zip --to {format}"), 0, &[]);
            workshop.expect(&format!("s0 s1 s2 s3 s4 --tests {format}.zip --json report"), 1, &[]);
            let report: serde_json::Value = serde_json::from_str(&workshop.read("report")).unwrap();
            for (solution, fails) in report["solutions"].as_array().unwrap().iter().zip(&failures) {
                let points = solution["points"].as_f64().unwrap();
                assert!(
                    (points - plain_points(&subtasks, fails)).abs() < 0.006,
                    "seed {seed}, {format}, {fails:?}: {points}"
                );
                let mut cases = solution["cases"].as_array().unwrap().iter();
                assert_eq!(
                    cases.all(|case| case["verdict"] == "AC"),
                    fails.is_empty(),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
#[ignore = "runs problemtools"]
fn problemtools_takes_subtasks_with_their_validators() {
    let groups = "[[group]]\npoints = 40\ntests = ['s*']\nvalidator = 'valid.py 9'
        [[group]]\npoints = 60\ntests = ['big*', 'c*']\nneeds = [1]\neach = true
        [expect]\n'small.c' = 40\n'crash.c' = 'RE'";
    let workshop = problem(&format!("{PLAIN}{groups}"));
    workshop.write("crash.c", c_program("abort();"));
    workshop.expect("export p out --to kattis", 0, &["wrote 4 tests", "the same for 3 solutions"]);
    assert!(
        workshop
            .read("out/data/secret/group1/testdata.yaml")
            .ends_with("input_validator_flags: call1 call2\n")
    );
    verify(&workshop, &["small.c (C) OK: AC (40)", "crash.c (C) OK: RTE"]);
    workshop.expect("check --tests out", 0, &["3 passed"]);

    workshop.write("out/data/secret/group1/4-small-1.in", "10\n");
    if has("verifyproblem") {
        expect(
            &mut workshop.enter(Command::new("verifyproblem"), "out -p data"),
            1,
            &["did not accept"],
        );
    }
}

#[test]
#[ignore = "runs problemtools"]
fn problemtools_runs_a_checker_with_its_header_and_an_interactor() {
    let checker = "#include <fstream>\n#include \"../lib/near.h\"\nint main(int, char **v) { long got = -9, right;
        std::ifstream(v[2]) >> got; std::ifstream(v[3]) >> right; return !near(got, right); }";
    let interactor = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)
assert sys.stdin.readline().strip() in (str(2 * n), str(2 * n + 1))";
    for key in ["checker = 'tools/check.cpp'", "interactor = 'asks.py'"] {
        let workshop = problem(&format!(
            "{PLAIN}{key}\nprotocol = 'testlib'\n[expect]\n'near.c' = 'AC'\n'small.c' = 'WA'"
        ));
        workshop.write("tools/check.cpp", checker);
        workshop.write("lib/near.h", "bool near(long a, long b) { return a == b || a == b + 1; }");
        workshop.write("asks.py", interactor);
        workshop.write("near.c", c_program(&TWICE.replace("2 * n", "2 * n + 1")));
        workshop.expect("export p out --to kattis", 0, &[]);
        verify(&workshop, &["near.c (C) OK: AC", "small.c (C) OK: WA"]);
        workshop.expect("export p out.zip --to kattis", 0, &[]);
        workshop.expect("check --tests out.zip", 0, &["3 passed"]);
    }
}

#[test]
fn the_comparison_and_the_limits_reach_kattis() {
    let workshop = problem("time-limit-ms = 1500\nmemory-limit-mb = 100\ntolerance = 0.01");
    workshop.write("p/sample.out", "YES 2");
    workshop.expect(
        "export p out --to kattis",
        0,
        &["no input validator", "only the title", "no solution to try"],
    );
    for (output, status) in [("YES 2.001", 0), ("yes 2", 1), ("YES 2.1", 1)] {
        workshop.script("a", &format!("echo {output}"));
        workshop.expect("a --tests out/data/sample", status, &["of 1500 ms", "of 100 MB"]);
    }
    assert_eq!(workshop.read("out/data/secret/1-big-1.in"), "30\n");
}

#[test]
fn what_a_format_cannot_carry_is_refused_by_name() {
    let points = "#!/bin/sh\necho 'points 0.5' >&2; exit 7";
    for (keys, formats, part) in [
        ("files = 'p'", "kattis", "`files`"),
        ("input-file = 'input.txt'", "kilonova", "other files than NAME.in"),
        ("grader = ['model.c']", "kattis kilonova", "a grader"),
        ("flags = '-DA'", "kattis kilonova", "`flags`"),
        ("spacing = 'lines'", "kattis kilonova", "`spacing`"),
        (
            "tolerance = 1e-6\nignore-case = true",
            "kilonova",
            "`tolerance`, which a checker can replace, nor `ignore-case`",
        ),
        ("checker = 'valid.py'\nprotocol = 'cms'", "kattis", "the `cms` protocol"),
        ("checker = 'valid.py'\nprotocol = 'testlib'", "kilonova", "does not include testlib.h"),
        ("checker = 'half'\nprotocol = 'testlib'", "kattis", "partial scores"),
        ("checker = 'lax'\nprotocol = 'testlib'", "kattis kilonova", "not in C, C++ or Python"),
        (
            "interactor = 'lax'\nchecker = 'lax'\nprotocol = 'testlib'",
            "kattis kilonova",
            "an interactor",
        ),
        ("checker = 'valid.py'\nprotocol = 'testlib'", "samples", "--with-checker"),
        ("validator = 'valid.py 9'", "kattis kilonova samples", "is illegal"),
        ("model = 'small.c'", "kattis", "small.c differs from what the settings expect"),
        ("model = 'gone.c'", "samples", "gone.c cannot be judged"),
    ] {
        let workshop = problem(keys);
        workshop.write("half", points);
        workshop.script("lax", "exit 0");
        for format in formats.split(' ') {
            workshop.expect(&format!("export p out --to {format}"), 2, &[part]);
            assert!(!workshop.path("out").exists(), "{keys}");
        }
    }
    let workshop = problem("");
    workshop.write("p/grader.properties", "default_score=10");
    workshop.expect("export p out --to kattis", 2, &["free points"]);
    workshop.expect("export p p.zip", 0, &["p.judge.toml would count for the export too"]);
    workshop.expect("export p tests --to kilonova", 2, &["tests is not empty"]);
    workshop.expect("export tests out --to samples", 2, &["no test is a sample"]);
}

#[test]
fn a_solution_that_would_fare_otherwise_stops_the_export() {
    let workshop = problem("model = 'model.c'");
    workshop.write("model.c", c_program(&format!("\n#ifdef ONLINE_JUDGE\n{TWICE}\n#endif\n")));
    workshop.expect("export p out --to kattis", 2, &["model.c gets AC here but WA on the export"]);
    assert!(!workshop.path("out").exists());
}

#[test]
fn kilonova_gets_a_checker_with_its_shares() {
    let workshop =
        problem("checker = 'half.py'\nprotocol = 'cms'\n[[group]]\npoints = 25\ntests = ['*']");
    workshop.write(
        "half.py",
        "import sys\nprint(1 if open(sys.argv[2]).read() == open(sys.argv[3]).read() else 0.5)",
    );
    workshop.expect("export p out.zip", 0, &[]);
    workshop.expect("small.c --tests out.zip", 1, &["2/4", "12.5 points"]);
    let groups = "[[group]]\npoints = 5\ntests = ['sample']\nneeds = [1]";
    workshop.write("p.judge.toml", format!("{}\n{groups}", workshop.read("p.judge.toml")));
    workshop.expect("export p other.zip", 2, &["partial scores together with subtasks"]);
}

#[test]
fn pupils_get_the_samples_and_the_rules_and_nothing_else() {
    let keys = "time-limit-ms = 700\nfiles = 'p'\nspacing = 'exact'\nflags = '-DTWO=2'\ngrader = ['main.c']\n";
    let workshop = problem(&format!("{keys}{PLAIN}"));
    let main = r#"int twice(int), n; fscanf(fopen("p.in", "r"), "%d", &n); fprintf(fopen("p.out", "w"), "%d", twice(n));"#;
    workshop.write("main.c", c_program(main));
    workshop.write("model.c", "int twice(int n) { return TWO * n; }");
    workshop.expect("export p pupils --to samples", 0, &["wrote 1 test "]);
    let files =
        walkdir::WalkDir::new(workshop.path("pupils")).sort_by_file_name().into_iter().flatten();
    let names = Vec::from_iter(
        files.filter(|file| file.path().is_file()).map(|file| file.file_name().to_owned()),
    );
    assert_eq!(names, ["sample-1.in", "sample-1.out", "main.c", "p.judge.toml"]);
    assert!(workshop.read("pupils/p.judge.toml").contains("spacing = \"exact\""));
    fs::copy(workshop.path("model.c"), workshop.path("pupils/p.c")).unwrap();
    workshop.expect("pupils/p.c", 0, &["1/1  AC", "of 700 ms"]);

    workshop.write("any.py", "");
    workshop.write("p.judge.toml", "checker = 'any.py'\nprotocol = 'testlib'");
    workshop.expect("export p more --to samples --with-checker", 0, &[]);
    workshop.write("more/p.c", c_program(""));
    workshop.expect("more/p.c", 0, &["the checker more/p.files/checker/any.py"]);
}
