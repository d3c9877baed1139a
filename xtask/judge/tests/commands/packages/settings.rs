//! `NAME.judge.toml`.

use super::{CHECK, CMS_CHECKER, ECHO, Package, kattis, loose};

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
    package.add(&[("output_validator/accepts.py", "raise SystemExit(42)")]);
    package.0.write("p.judge.toml", "ignore-case = false");
    package.0.expect(CHECK, 0, &["the checker p/output_validator/accepts.py", "5/5  AC"]);
}

#[test]
fn some_tests_of_a_package_keep_the_settings_of_the_whole() {
    let package = kattis(&[("problem.yaml", "validator_flags: float_tolerance 0.5")]);
    package.0.script("near", "read n; echo $n.1");
    for (tests, row) in
        [("p/data", "5/5"), ("p/data/secret/a", "2/2"), ("p/data/secret/b/4.in", "1/1")]
    {
        package.0.expect(
            &format!("check --solution near --tests {tests}"),
            0,
            &[row, "p/problem.yaml"],
        );
    }
    // These are the user's own, and no tests of the package.
    package.add_tests("mine/#.in", "mine/#.ans", [1]);
    package.0.expect("check --solution near --tests p/mine", 1, &["WA 1"]);
}

#[test]
fn some_tests_of_a_folder_keep_its_settings_file() {
    let package = Package::new(&[]);
    package.add_tests("in/#.in", "out/#.out", 1..=2);
    package.0.write("p.judge.toml", "tolerance = 0.5");
    package.0.script("near", "read n; echo $n.1");
    package.0.expect("check --solution near --tests p/in/2.in", 0, &["1/1"]);
    package.0.expect("check --solution near --tests p/out", 2, &["`p/out` fits no test"]);
}

#[test]
fn flags_and_other_names_serve_a_class() {
    let package = loose();
    package.0.write(".headers/own.h", ECHO);
    package
        .0
        .write("p.judge.toml", "also-called = ['A']\nflags = '-I .headers -DOWN -UONLINE_JUDGE'");
    let source = "#if defined OWN && !defined ONLINE_JUDGE\n#include <own.h>\n#endif";
    package.grade(&[("Ana/A.c", source), ("Ana/B.c", "")], 0, &["Ana    100"]);
    package.0.write("p.judge.toml", "also-called = ['A']\nflags = '-fno-such-flag'");
    package.grade(&[], 2, &["are the flags right?"]);
}
