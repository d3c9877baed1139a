//! What the judge reads from a package, and where it finds one. Kattis has a file of its own.

use super::{CHECK, CMS_CHECKER, ECHO, Package};

const POLYGON: &str = include_str!("../../../src/problem/tests/problem.xml");

#[test]
#[ignore = "starts a Python checker for each test of many runs"]
fn polygon_gives_files_groups_and_a_checker_with_its_own_scale() {
    let checker = "import sys\n_, got, right = (open(name).read() for name in sys.argv[1:])\n\
        if got == 'half\\n':\n    print('points 2', file=sys.stderr)\n    sys.exit(7)\nsys.exit(got != right)";
    let package = Package::new(&[("problem.xml", POLYGON), ("files/check.py", checker)]);
    package.expect("", 2, &["`judge make p`, or take the full package"]);
    package.add_tests("tests/0#", "tests/0#.a", 1..=6);
    package.expect(
        "",
        0,
        &["100 points", "of 1500 ms", "of 64 MB", "the checker p/files/check.py"],
    );
    package.pays(&[("/3", 25.0), ("/1", 17.0)]);
    package.0.expect("check --tests p", 2, &["old.py is not judged: it is Python 2"]);
    assert!(
        package
            .expect("16", 1, &["input and output, points"])
            .contains("WA tests/06: the checker refuses it\n  input")
    );
    package.0.script("p/beside.sh", "cat input.txt > output.txt");
    package.0.expect("p/beside.sh", 0, &["100 points", "the checker p/files/check.py"]);
    package.needs_files();
    let percent =
        POLYGON.replace("<judging", r#"<judging treat-points-from-checker-as-percent="true""#);
    package.add(&[("problem.xml", &percent)]);
    package.pays(&[("/6", 95.1), ("/3", 26.5), ("/1", 16.7)]);

    let interactor = r#"<assets><interactor><source path="ask.py"/></interactor>"#;
    let pass_or_fail = POLYGON.replace("points=", "weight=").replace("-file=", "-name=");
    package.add(&[("problem.xml", &pass_or_fail.replace("<assets>", interactor))]);
    package.add(&[("ask.py", "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nopen(sys.argv[2], 'w').write(input() + '\\n')")]);
    package.expect("2", 1, &["the interactor p/ask.py", "5/6  WA 1  at most"]);
    package.refuses("problem.xml", &POLYGON.replace("check.py", "gone.py"), "lacks this file");
}

#[test]
fn cms_has_its_files_and_its_checker() {
    let package = Package::new(&[("task.yaml", "n_input: 4")]);
    package.add_tests("input/input#.txt", "output/output#.txt", 0..4);
    package.needs_files();
    package.refuses("check/checker", "\x7FELF", "it has no source");
    package.add(&[("check/checker", "\x7FELF"), ("check/checker.py", CMS_CHECKER)]);
    package.pays(&[("/12", 75.0)]);
}

#[test]
fn library_checker_has_its_header_in_the_repository() {
    let info = "timelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 2\n\
        [[solutions]]\nname = 'wa.py'\nexpect = 'WA'\n[[solutions]]\nname = 'f.cpp'\nfunction = true";
    let checker = "#include <cstdio>\n#include \"testlib.h\"\n\
        int main(int, char **files) { return FIRST(2) != FIRST(3); }";
    let package =
        Package::new(&[("info.toml", info), ("checker.cpp", checker), ("gen/example_00.in", "")]);
    package.add(&[
        ("sol/wa.py", "print(0)"),
        ("sol/correct.cpp", &format!("#include \"testlib.h\"\n{ECHO}")),
    ]);
    package.expect("", 2, &["generate.py"]);
    package.add_tests("in/example_0#.in", "out/example_0#.out", 0..2);
    package.expect("", 2, &["needs testlib.h"]);
    package.0.write("common/testlib.h", "#define FIRST(n) fgetc(fopen(files[n], \"r\"))");
    package.0.expect(
        "check --tests p",
        0,
        &["1/2  WA 1", "sol/correct.cpp  2/2", "of 2048 MB", "needs a grader"],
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
