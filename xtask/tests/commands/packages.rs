//! Other judges' packages. All are for the problem whose answer is its input, a test's number.

use std::os::unix::fs::symlink;

use crate::workshop::Workshop;

const CHECK: &str = "check --tests p --solution echo";

/// A package in the folder `p`.
struct Package(Workshop);

impl Package {
    fn new(files: &[(&str, &str)]) -> Self {
        let package = Self(Workshop::new());
        package.add(files);
        package
    }

    fn add(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            self.0.write(format!("p/{name}"), text);
        }
    }

    /// In both patterns, `#` stands for the number.
    fn add_tests(&self, input: &str, answer: &str, numbers: impl IntoIterator<Item = u32>) {
        for number in numbers {
            let number = number.to_string();
            for pattern in [input, answer] {
                self.add(&[(&pattern.replace('#', &number), &format!("{number}\n"))]);
            }
        }
    }

    /// Judges a solution that says `no` on the tests with these digits, and `half` after a `/`.
    #[track_caller]
    fn expect(&self, fails: &str, status: i32, parts: &[&str]) -> String {
        let (wrong, half) = fails.split_once('/').unwrap_or((fails, ""));
        let files = "[ -f input.txt ] && exec <input.txt >output.txt";
        let answer =
            format!("case $n in [x{wrong}]) echo no;; [x{half}]) echo half;; *) echo $n; esac");
        self.0.script("echo", &format!("{files}; read n; {answer}"));
        self.0.expect(CHECK, status, parts)
    }

    #[track_caller]
    fn pays(&self, table: &[(&str, f64)]) {
        for (fails, points) in table {
            self.expect(fails, i32::from(!fails.is_empty()), &[&format!("  {points} points")]);
        }
    }

    #[track_caller]
    fn needs_files(&self) {
        self.0.script("echo", "cat");
        self.0.expect(CHECK, 1, &["reads input.txt and writes output.txt"]);
    }

    /// With this file added, the run is refused.
    #[track_caller]
    fn refuses(&self, name: &str, text: &str, part: &str) {
        let path = self.0.path(format!("p/{name}"));
        let before = std::fs::read(&path);
        self.add(&[(name, text)]);
        self.expect("", 2, &[part]);
        match before {
            Ok(text) => std::fs::write(path, text).unwrap(),
            Err(_) => std::fs::remove_file(path).unwrap(),
        }
    }
}

const CMS_CHECKER: &str = "import sys\n_, right, got = (open(name).read() for name in sys.argv[1:])\n\
    print(1 if got == right else 0.5 if got == 'half\\n' else 0)";

/// Test 1 is the sample, 2 and 3 are in the group `a`, and 4 and 5 in `b`.
fn kattis(files: &[(&str, &str)]) -> Package {
    let package = Package::new(files);
    package.add_tests("data/sample/#.in", "data/sample/#.ans", [1]);
    package.add_tests("data/secret/a/#.in", "data/secret/a/#.ans", [2, 3]);
    package.add_tests("data/secret/b/#.in", "data/secret/b/#.ans", [4, 5]);
    package
}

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
    package.refuses("include/cpp/main.cpp", "", "a grader to link with");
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
    for (file, rare) in [
        ("", "grader_flags: min"),
        ("", "grader_flags: avg"),
        ("b/", "grader_flags: avg\non_reject: break"),
    ] {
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
    package.0.expect("grade class p --tests . --out marks", 0, &[]);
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
fn a_packages_own_solutions_are_held_to_what_it_expects() {
    let package = kattis(&[
        ("problem.yaml", "type: scoring"),
        ("data/testdata.yaml", "grader_flags: always_accept"),
        ("submissions/accepted/right.py", "print(input())"),
        ("submissions/accepted/old.py", "#!/usr/bin/env python2\nprint 1"),
        ("submissions/accepted/right.hs", ""),
        ("submissions/accepted/two/main.py", ""),
        ("submissions/partially_accepted/one.py", "print(1)"),
        ("submissions/run_time_error-or-wrong_answer/crash.py", "raise ValueError"),
        ("submissions/rejected/zero.py", "print(0)"),
        ("submissions/slow/a.py", ""),
    ]);
    let parts = [
        "old.py is not judged: it is Python 2",
        "right.hs is not judged: its language",
        "two is not judged: it is a folder",
        "`slow` is no expectation",
        "4 passed, 0 failed",
    ];
    package.0.expect("check --tests p", 0, &parts);
    package.add(&[
        ("submissions/partially_accepted/all.py", "print(input())"),
        ("submissions/partially_accepted/none.py", "print(0)"),
        ("submissions/wrong_answer/crash.py", "raise ValueError"),
        ("submissions/rejected/broken.py", "("),
    ]);
    let parts =
        ["crash.py differs from what the package expects: wrong_answer", "4 passed, 4 failed"];
    package.0.expect("check --tests p", 1, &parts);
    package.0.expect("check --tests tests", 2, &["holds no solutions"]);
}

const POLYGON: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem><judging input-file="input.txt" output-file="output.txt"><testset name="tests">
<time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>6</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test group="a" points="10"/><test group="a" points="10"/><test group="b" points="4"/>
<test group="b" points="26"/><test group="c"/><test points="5" sample="true"/></tests>
<groups><group name="a" points-policy="each-test"/>
<group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>
<group name="c" points-policy="complete-group" points="45"><dependencies><dependency group="b"/></dependencies></group>
</groups></testset></judging>
<assets><checker><source path="files/check.py" type="python.3"/></checker>
<solutions><solution tag="main"><source path="old.py" type="python.2"/></solution></solutions></assets></problem>"#;

#[test]
fn polygon_gives_files_groups_and_a_checker_with_its_own_scale() {
    let checker = "import sys\n_, got, right = (open(name).read() for name in sys.argv[1:])\n\
        if got == 'half\\n':\n    print('points 2', file=sys.stderr)\n    sys.exit(7)\nsys.exit(got != right)";
    let package = Package::new(&[("problem.xml", POLYGON), ("files/check.py", checker)]);
    package.expect("", 2, &["a standard package"]);
    package.add_tests("tests/0#", "tests/0#.a", 1..=6);
    package.expect(
        "",
        0,
        &["100 points", "of 1500 ms", "of 64 MB", "the checker p/files/check.py"],
    );
    package.pays(&[("6", 95.0), ("5", 55.0), ("4", 25.0), ("/3", 25.0), ("1", 15.0), ("/1", 17.0)]);
    package.0.expect("check --tests p", 0, &["old.py is not judged: it is Python 2"]);
    assert!(
        package
            .expect("16", 1, &["input and output, points"])
            .contains("WA tests/06: the checker refuses it\n  input")
    );
    package.needs_files();
    let percent =
        POLYGON.replace("<judging", r#"<judging treat-points-from-checker-as-percent="true""#);
    package.add(&[("problem.xml", &percent)]);
    package.pays(&[("/6", 95.1)]);

    let interactor = r#"<assets><interactor><source path="ask.py"/></interactor>"#;
    let pass_or_fail = POLYGON.replace("points=", "weight=").replace("-file=", "-name=");
    package.add(&[("problem.xml", &pass_or_fail.replace("<assets>", interactor))]);
    package.add(&[("ask.py", "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nopen(sys.argv[2], 'w').write(input() + '\\n')")]);
    package.expect("2", 1, &["the interactor p/ask.py", "5/6  WA 1  at most"]);

    for (old, new, part) in [
        ("</groups>", "", "p/problem.xml:10: "),
        ("1500", "long", "p/problem.xml:3: <time-limit>: `long`"),
        (">6<", ">7<", "has 6 <test> elements"),
        (r#"dependency group="a""#, r#"dependency group="z""#, "p/problem.xml:8: <dependency>"),
        ("<judging", r#"<judging run-count="2""#, "several passes"),
        ("check.py", "gone.py", "lacks this file"),
    ] {
        package.refuses("problem.xml", &POLYGON.replace(old, new), part);
    }
}

#[test]
fn cms_gives_files_subtasks_and_a_checker() {
    let task = "timeout: 2\nmemlimit: 64\nn_input: 4\n";
    let package = Package::new(&[("task.yaml", &format!("{task}total_value: 200"))]);
    package.add_tests("input/input#.txt", "output/output#.txt", 0..4);
    package.expect("1", 1, &["150 points", "of 2000 ms", "of 64 MB", "add up to 200, not 100"]);
    package.needs_files();
    package.add(&[("output/output0.txt", "\n0")]);
    package.expect("", 1, &["line ends before word 1 differ"]);
    package.add(&[("output/output0.txt", "0\n")]);
    package.refuses("check/checker", "\x7FELF", "it has no source");
    package.add(&[("check/checker", "\x7FELF"), ("check/checker.py", CMS_CHECKER)]);
    package.add(&[(
        "gen/GEN",
        "# A remark\n#ST: 20\n1\n\n# ST: 80\n2 # more\n#COPY: a\n#STDEP: a\n3",
    )]);
    package.pays(&[("0", 80.0), ("3", 20.0), ("/12", 60.0)]);
    for (kind, parameters, points) in [
        ("Sum", "10", 30.0),
        ("GroupMin", "[[20, 1], [80, 3]]", 60.0),
        ("GroupMul", "[[20, '000'], [80, '00[1-3]']]", 40.0),
    ] {
        package.add(&[(
            "task.yaml",
            &format!("{task}score_type: {kind}\nscore_type_parameters: {parameters}"),
        )]);
        package.pays(&[("/12", points)]);
    }
    package.0.edit("p/task.yaml", "GroupMul", "GroupThreshold");
    package.expect("", 0, &["no points, since task.yaml has the score type GroupThreshold"]);

    package.add(&[("task.yaml", task)]);
    package.refuses("gen/GEN", "#ST: 20\n1\n#ST: x\n", "p/gen/GEN:3: `x` is not a whole number");
    package.refuses("gen/GEN", "#ST: 20\n1\n", "add up to 20");
    package.refuses("gen/GEN", "#ST: 20\n#ST: 80\n1\n", "subtask 1 has no tests");
    package.add(&[("gen/GEN", "#ST: 0\n#ST: 100\n1\n")]);
    package.expect("", 0, &["1/1  AC  100 points", "gen/GEN: points", "3 unused files"]);
    package.refuses("sol/grader.cpp", "", "a grader to link with");
    package.refuses("cor/manager.cpp", "", "a manager");
    package.refuses("task.yaml", "output_only: true", "output only");
}

#[test]
fn library_checker_has_its_header_in_the_repository() {
    let info = "timelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 2\n\
        [[solutions]]\nname = 'wa.py'\nexpect = 'WA'\n[[solutions]]\nname = 'f.cpp'\nfunction = true";
    let checker = "#include <cstdio>\n#include \"testlib.h\"\n\
        int main(int, char **files) { return FIRST(2) != FIRST(3); }";
    let package =
        Package::new(&[("info.toml", info), ("checker.cpp", checker), ("gen/example_00.in", "")]);
    package.add(&[("sol/wa.py", "print(0)")]);
    package.expect("", 2, &["generate.py"]);
    package.add_tests("in/example_0#.in", "out/example_0#.out", 0..2);
    package.expect("", 2, &["needs testlib.h"]);
    package.0.write("common/testlib.h", "#define FIRST(n) fgetc(fopen(files[n], \"r\"))");
    package.0.expect(
        "check --tests p",
        0,
        &["sol/wa.py  1/2  WA 1", "of 2048 MB", "needs a grader"],
    );
    package.expect("", 0, &["of 2000 ms", "input and output"]);
    // Its protocol is known, so the checker is trusted even if it accepts anything.
    package.0.write("common/testlib.h", "#define FIRST(n) 0");
    package.expect("1", 0, &["2/2  AC"]);
    package.refuses("info.toml", "\ntimelimit = 'a'", "p/info.toml:2: invalid type");
}

#[test]
fn kilonova_gives_a_checker_its_own_rounding_and_real_scores() {
    let properties = "task_type=batch\nscore_precision=0\n";
    let package =
        Package::new(&[("grader.properties", properties), ("attachments/example.in", "")]);
    package.add_tests("#-a.in", "#-a.ok", 1..=3);
    package.expect("3", 1, &["66 points", "may have a private one"]);
    package.add(&[("attachments/checker.py", CMS_CHECKER)]);
    package.expect("/1", 1, &["is not marked `exec`", "67 points"]);
    package.add(&[("attachments/checker.py.att_props", r#"{"private": true, "exec": true}"#)]);
    package.pays(&[("/12", 68.0)]);
    package.add(&[("submissions/7-33p.py3", "print(1)"), ("submissions/8-100p.py3", "print(2)")]);
    package.0.expect("check --tests p", 1, &["8-100p.py3 differs", "1 passed, 1 failed"]);

    package.add(&[("grader.properties", "scoring_strategy=acm-icpc\ndefault_score=10")]);
    package.pays(&[("", 100.0), ("/1", 10.0)]);
    package.expect("", 0, &["p/grader.properties: points"]);
    package.add(&[("grader.properties", "default_score=10")]);
    package.pays(&[("1", 70.0)]);
    package.add(&[("grader.properties", "time=1")]);
    package.expect("", 0, &["3/3  AC  at most"]);
    package.refuses("grader.properties", "task_type=communication", "the task type communication");
    package.add(&[("attachments/main.cpp", "")]);
    package.refuses("attachments/main.cpp.att_props", r#"{"exec": true}"#, "a grader to link with");
    package.refuses("attachments/main.cpp.att_props", "{", "main.cpp.att_props:1");
}

#[test]
fn a_checker_of_whole_points_is_told_the_rounded_worth_of_a_test() {
    let package = Package::new(&[("grader.properties", "score_precision=0")]);
    package.add_tests("#-a.in", "#-a.ok", 1..=3);
    package.0.script("echo", "cp a.in a.out");
    package.0.script("checker", "echo $2 Corect");
    let call = format!("{CHECK} --files a --checker checker --protocol olympiad");
    package.0.expect(&call, 0, &["3/3  AC  100 points"]);

    package.add(&[("grader.properties", "time=1"), ("tests.txt", "1 20\n2 30\n3 50")]);
    package.0.script("checker", "echo 20");
    package.0.expect(&call, 1, &["  60 points", "p/tests.txt: points"]);
}

#[test]
fn a_file_beside_the_tests_overrules_the_package_and_a_flag_overrules_both() {
    let package = kattis(&[("problem.yaml", "limits: {time_limit: 3, memory: 99}")]);
    package.0.write("mine/check.py", CMS_CHECKER);
    package.0.write("p.judge.toml", "time-limit-ms = 500\nchecker = 'mine/check.py'\n");
    package.expect("", 2, &["--protocol"]);
    package.0.edit("p.judge.toml", "\n", "\nprotocol = 'cms'\n");
    let parts =
        ["of 500 ms", "of 99 MB", "p.judge.toml: time, the checker mine/check.py", "earns 0.5"];
    package.expect("/2", 1, &parts);
    package.0.expect(
        &format!("{CHECK} --time-limit 700 --ignore-case"),
        1,
        &["of 700 ms", "got `half`"],
    );
    package.0.write("p.judge.toml", "\ntime-limit = 5");
    package.expect("", 2, &["p.judge.toml:2: unknown field `time-limit`"]);
    package.0.write("p.judge.toml", "\ninput-file = 'a/b'");
    package.expect("", 2, &["p.judge.toml:2: input-file: `a/b`"]);
}

#[test]
fn a_package_may_lie_in_a_folder_and_share_tests_by_links_but_must_be_alone() {
    let package = Package::new(&[("top/problem.yaml", "")]);
    package.add_tests("top/data/sample/#.in", "top/data/sample/#.ans", [1]);
    symlink("sample", package.0.path("p/top/data/secret")).unwrap();
    package.expect("1", 1, &["WA top/data/secret/1", "0/2"]);
    package.add_tests("other/#.in", "other/#.ans", [1]);
    package.expect("", 2, &["p/other/1.in is no test of the package p/top/"]);
}
