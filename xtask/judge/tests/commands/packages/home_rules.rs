//! Each package is built, timed and rounded as its own judge does it.

use super::{CMS_CHECKER, ECHO, Package, cms, kattis, loose};
use crate::workshop::has;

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
