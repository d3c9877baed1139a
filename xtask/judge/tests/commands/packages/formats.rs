//! What the judge reads from a package, and where it finds one. Kattis has a file of its own.

use std::os::unix::fs::symlink;

use super::{CHECK, CMS_CHECKER, ECHO, Package};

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
#[ignore = "starts a Python checker for each test of many runs"]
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
    package.add(&[("gen/GEN", "# A remark\n#ST: 20\n1\n\n# ST: 80\n2 # more\n#COPY: a\n3")]);
    package.pays(&[("0", 80.0), ("3", 20.0), ("/12", 60.0)]);
    for (kind, parameters, points) in [
        ("Sum", "10", 30.0),
        ("GroupMin", "[[20, 1], [80, 3]]", 60.0),
        ("GroupMin", "[[20, ['000']], {max_score: 80, testcases: ['001', '003']}]", 60.0),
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
    package.refuses("sol/grader.cpp", "", "has no `name`");
    package.refuses("check/controller.py", "", "a controller");
    package.refuses("gen/GEN", "#ST: 100\n#STDEP: a\n1", "gen/GEN:2: no subtask is called `a`");
    package.refuses("gen/GEN", "1\n2\n3\n4\n5", "not all generated yet");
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

    package.add(&[("grader.properties", "scoring_strategy=acm-icpc\ndefault_score=10")]);
    package.pays(&[("", 100.0), ("/1", 10.0)]);
    package.expect("", 0, &["p/grader.properties: points"]);
    package.add(&[("grader.properties", "default_score=10")]);
    package.pays(&[("1", 77.0)]);
    package.refuses("attachments/.output_only", "", "output only");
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
fn a_package_may_lie_in_a_folder_and_share_tests_by_links_but_must_be_alone() {
    let package = Package::new(&[("top/problem.yaml", "")]);
    package.add_tests("top/data/sample/#.in", "top/data/sample/#.ans", [1]);
    symlink("sample", package.0.path("p/top/data/secret")).unwrap();
    package.expect("1", 1, &["WA top/data/secret/1", "0/2"]);
    package.add_tests("other/#.in", "other/#.ans", [1]);
    package.expect("", 2, &["p/other/1.in is no test of the package p/top/"]);
}
