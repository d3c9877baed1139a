//! `--tests` and `export`.

use std::fs;

use crate::workshop::Workshop;

const INPUT: &str = "Cup\n1\nana 5\n";

#[test]
fn pairs_files_as_archives_name_them_and_runs_them_in_natural_order() {
    let workshop = Workshop::new();
    for (file, text) in [
        ("10.in", INPUT),
        ("10.ok", "ten"),
        ("10.out", "Cup: ana"),
        ("2.IN", INPUT),
        ("2.Sol", "two"),
        ("deep/Test.in", "Cup\r1\rana 5\r"),
        ("deep/test.ANS", "\u{FEFF}Cup:\r\nana"),
        ("deep/test.sol", "no"),
        ("__MACOSX/._2.in", "junk"),
    ] {
        workshop.write(format!("tests/{file}"), text);
    }
    let parts = ["--strict refuses tests/deep/Test.in:1:4: error: found CR", "demo  1/3  WA 2"];
    let printed = workshop.expect("check-fixtures demo --tests tests", 1, &parts);
    let failures: Vec<_> = printed.lines().filter(|line| line.starts_with("WA")).collect();
    assert_eq!(failures, ["WA 2: expected `two`, got `Cup:`", "WA 10: expected `ten`, got `Cup:`"]);
    assert_eq!(walkdir::WalkDir::new(workshop.path("tests")).into_iter().count(), 12);
}

#[test]
fn nothing_passes_without_an_answer() {
    let workshop = Workshop::new();
    let judge = "check-fixtures demo --tests tests";
    workshop.expect(judge, 2, &["there is no folder tests"]);
    workshop.write("tests/1.ok", "Cup: ana");
    workshop.expect(judge, 1, &["found no case"]);
    for file in ["1.in", "2.in", "3.in"] {
        workshop.write(format!("tests/{file}"), INPUT);
    }
    workshop.write("tests/3.ok", " \n");
    workshop.expect(
        judge,
        1,
        &["tests/2.in has no answer", "tests/3.in has no answer", "1 passed, 2 failed"],
    );
}

#[test]
fn export_writes_the_legal_cases_smallest_first_and_overwrites_nothing() {
    let workshop = Workshop::new();
    workshop.expect("export demo a", 0, &["wrote 3 tests to a"]);
    assert_eq!(fs::read_dir(workshop.path("a")).unwrap().count(), 6);
    assert_eq!(workshop.read("a/1-demo.ok"), "Spring Cup: ana\n");
    assert!(workshop.read("a/2-demo.in").len() < workshop.read("a/3-demo.in").len());
    workshop.expect("export demo a --seed 2", 2, &["a is not empty"]);

    workshop.expect("export demo b", 0, &[]);
    workshop.expect("export demo c --seed 2", 0, &[]);
    assert_eq!(workshop.read("a/3-demo.in"), workshop.read("b/3-demo.in"));
    assert_ne!(workshop.read("a/3-demo.in"), workshop.read("c/3-demo.in"));
}
