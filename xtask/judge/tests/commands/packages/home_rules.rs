//! Each package is built, timed and rounded as its own judge does it.

use super::{CMS_CHECKER, ECHO, Package, cms, kattis, loose};
use crate::program;
use crate::workshop::{expect, has};

#[test]
fn each_judge_has_its_macros_its_pascal_and_its_time_for_python() {
    let kilonova = loose();
    kilonova.add(&[("grader.properties", "time=1")]);
    for (package, macros, has_short_integers, python_ms) in [
        (loose(), "1", false, 2000),
        (kilonova, "5", false, 1000),
        (cms(""), "2", true, 1000),
        (kattis(&[("problem.yaml", "limits: {time_limit: 1}")]), "0", true, 1000),
    ] {
        let condition = "defined ONLINE_JUDGE + 2 * defined EVAL + 4 * defined KNOVA";
        package.0.write("a.c", format!("#if {condition} == {macros}\n{ECHO}\n#endif"));
        package.0.write("a.py", "print(input())");
        let size = if has_short_integers { 2 } else { 4 };
        package.0.write(
            "a.pas",
            format!("var n: integer; begin read(n); write(n + sizeof(n) - {size}) end."),
        );
        let pascal = if has("fpc") { " a.pas" } else { "" };
        let printed =
            package.0.expect(&format!("check --tests p --solution a.c a.py{pascal}"), 0, &[]);
        let row = printed.lines().find(|row| row.starts_with("a.py")).unwrap();
        assert!(row.contains(&format!("of {python_ms} ms")), "{printed}");
    }
}

#[test]
fn pypy_runs_where_the_judge_the_source_or_the_user_asks_for_it() {
    if !has("pypy3") {
        return;
    }
    let source = "import sys\nprint(input() if 'PyPy' in sys.version else 'no')";
    let of_kattis = kattis(&[("problem.yaml", "limits: {time_limit: 9}")]);
    for (package, first_line, variable, status, part) in [
        (&of_kattis, "", "", 0, "ran under PyPy"),
        (&of_kattis, "", "python3", 1, "0/5"),
        (&loose(), "", "", 1, "0/4"),
        (&loose(), "#!/usr/bin/env pypy3\n", "", 0, "ran under PyPy"),
        (&loose(), "", "pypy3", 0, "4/4"),
    ] {
        package.0.write("a.py", format!("{first_line}{source}"));
        let mut judge = package.0.enter(program(), "check --tests p --solution a.py");
        expect(judge.env("PYTHON", variable), status, &[part]);
    }
    of_kattis.0.write("class/Ana/p.py", source);
    let mut grade = of_kattis.0.enter(program(), "grade class p --tests . --out marks");
    expect(grade.env_remove("PYTHON"), 0, &["Ana    100", "ran under PyPy"]);
}

#[test]
fn polygon_and_cms_tell_java_where_it_runs_and_polygons_strings_are_long() {
    if !has("javac") || !has("fpc") {
        return;
    }
    let xml = r#"<problem><judging><testset name="tests"><time-limit>9000</time-limit>
        <memory-limit>268435456</memory-limit><test-count>1</test-count><tests><test/></tests>
        <input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
        </testset></judging></problem>"#;
    let polygon = Package::new(&[("problem.xml", xml), ("tests/1", "1"), ("tests/1.a", "1")]);
    for (package, property) in [(&polygon, "ONLINE_JUDGE"), (&cms(""), "eval")] {
        let body = format!(
            "if (Boolean.getBoolean({property:?})) System.out.println(System.in.read() - 48);"
        );
        package.0.write(
            "A.java",
            format!(
                "class A {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
            ),
        );
        package.0.expect("check --tests p --solution A.java --time-limit 9000", 0, &[]);
    }
    polygon.0.write(
        "a.pas",
        "var s: string; begin s := stringofchar('a', 300); write(length(s) - 299) end.",
    );
    polygon.0.expect("check --tests p --solution a.pas", 0, &[]);
}

fn download(files: &[(&str, &str)]) -> Package {
    let package = loose();
    package.add(files);
    package
}

#[test]
fn kilonova_is_known_by_its_attachments_and_reads_any_file_of_points() {
    let checker = format!("#include testlib.h\n{CMS_CHECKER}\nsys.exit(5)");
    let package = download(&[
        ("attachments/checker.py", &checker),
        ("attachments/checker.py.att_props", r#"{"exec": true}"#),
        ("scores.txt", "1 70\n"),
        ("readme.txt", "Good luck"),
    ]);
    package.pays(&[("/1", 65.0), ("2", 90.0)]);
    package.add(&[("more.properties", "groups=1,2\nweights=40,60\ntest_name=two words")]);
    package.expect("3", 1, &["100 points", "2 tests: 3, 4"]);
    download(&[("scores.txt", "1 70\n")]).expect("", 0, &["1 unused file", "4/4  AC  at most"]);
}

#[test]
fn a_checker_of_kilonova_that_starts_through_testlib_may_print_its_score() {
    let checker = "import sys # registerTestlibCmd\ngot = open(sys.argv[2]).read()\n\
        if got == 'half\\n': print(0.2)\nsys.exit(got == 'no\\n')";
    let files = [
        ("attachments/checker.py", checker),
        ("attachments/checker.py.att_props", r#"{"exec": true}"#),
    ];
    download(&files).pays(&[("", 100.0), ("/1", 80.0), ("1", 75.0)]);
}

#[test]
fn a_download_from_kilonova_is_compared_as_there() {
    let package = download(&[("grader.properties", "task_type=batch"), ("1.ok", " 1\n")]);
    package.expect("", 1, &["3/4  WA 1  75 points", "here they count"]);
}
