//! `NAME.judge.toml` and `judge.toml`.

use super::{Package, cms, loose};

const GROUPS: &str = "[[group]]\npoints = 30\ntests = ['*0', '*1']\n\
    [[group]]\npoints = 70\ntests = ['input/input2', '*3']\nneeds = [1]\neach = true\n";

#[test]
fn its_groups_replace_the_packages() {
    let package = cms("");
    package.write("p.judge.toml", GROUPS);
    package.pays(&[("", 100.0), ("3", 65.0), ("23", 30.0), ("0", 0.0)]);
    package.write("p.judge.toml", GROUPS.replace(", '*3'", ""));
    package.pays(&[("3", 100.0)]);
    package.notes("nothing is paid for, 1 test: input/input3");
}

#[test]
fn a_mistake_is_told_with_its_line_its_key_and_an_example() {
    let package = cms("");
    let in_ms = "For example: time-limit-ms = 1000";
    for (text, start, end) in [
        ("\ntime-limit-ms = 'two'", "2: time-limit-ms: text in quotes does not fit", in_ms),
        ("time-limit-ms = 2s", "1: `time-limit-ms = 2s` cannot be read", in_ms),
        ("time-limit-ms = 0", "1: time-limit-ms: a time limit must be", in_ms),
        ("[[group]", "1: `[[group]` cannot be read", ""),
        ("\ntime-limit = 5", "2: time-limit: there is no such key; there are", ""),
        ("\ninput-file = 'a/b'", "2: input-file: `a/b`", r#"input-file = "input.txt""#),
        (
            &GROUPS.replace("*3", "huge*"),
            "6: tests: `huge*` fits no test; they are called input/input0",
            "",
        ),
        (&GROUPS.replace("[1]", "[2]"), "7: needs: 2 is no other group", "needs = [1, 2]"),
        (&GROUPS.replace("[1]", "[0]"), "7: needs: 0 is no other group", ""),
        (&GROUPS.replace("30", "-30"), "2: points: it must be", "points = 40"),
        (&GROUPS.replace("points = 70", ""), "4: points: it is missing", "points = 40"),
        (
            &format!("{GROUPS}model = false"),
            "9: model: there is no such key",
            "above the first one.",
        ),
        ("[group]\npoints = 1", "1: group: this table does not fit", ""),
        ("model = true", "1: model: it must be", ""),
        ("grader = 'grader.c'", "1: grader: text in quotes", r#"["grader.cpp", "sum.h"]"#),
        ("grader = ['p/task.yaml']", "1: grader: it names no source", ""),
        ("flags = 'DEVAL'", "1: flags: a flag starts with `-`", ""),
        ("slow-language-factor = 0", "1: slow-language-factor: it must be from 1 to 100", ""),
        ("also-called = ['A, B']", "1: also-called: `A, B` is not one name", ""),
    ] {
        package.write("p.judge.toml", text);
        let error = package.error();
        assert!(
            error.starts_with(&format!("p.judge.toml:{start}")) && error.ends_with(end),
            "{error}"
        );
    }
}

#[test]
fn it_is_not_overlooked_under_a_wrong_name() {
    for name in [
        "p.judge.toml.txt",
        "P.judge.toml",
        "p.zip.judge.toml",
        "p/p.judge.toml",
        "judge.toml.txt",
        "p/judge.toml",
    ] {
        let package = loose();
        package.write(name, "");
        assert!(package.error().contains(&format!("{name} is not read")), "{name}");
    }
}

#[test]
fn a_folders_defaults_fill_the_gaps_and_flags_add_up() {
    let defaults = "time-limit-ms = 300\nmemory-limit-mb = 99\nflags = '-DA'\ntolerance = 0.5";
    let package = loose();
    package.write("judge.toml", defaults);
    assert_eq!(package.limits(), (300, 99));
    package.write("p.judge.toml", "time-limit-ms = 700\nflags = '-DB'\nignore-case = true");
    assert_eq!(package.limits(), (700, 99));
    assert_eq!(package.problem().build.flags, ["-DA", "-DB"]);
    assert!(package.accepts("1", "YES 1", "yes 1.2"));
    package.write("judge.toml", "\nfiles = 'sum'");
    assert!(package.error().starts_with("judge.toml:2: files: a folder's defaults may hold only"));

    let package = cms("");
    package.write("judge.toml", defaults);
    assert_eq!(package.limits(), (1000, 256));
    assert_eq!(package.problem().build.flags, ["-DA"]);
    assert!(!package.accepts("input/input0", "1", "1.2"));
}

#[test]
fn a_file_with_only_flags_counts_as_settings() {
    let package = loose();
    assert!(!package.problem().has_settings);
    package.write("p.judge.toml", "flags = '-DA'");
    assert!(package.problem().has_settings);
}

#[test]
fn the_tests_of_several_problems_are_not_one_problems() {
    let package = Package::new(&[("sum.judge.toml", "")]);
    package.add_tests("sum/#.in", "sum/#.out", [1]);
    package.add_tests("max/#.in", "max/#.out", [1]);
    let error = package.error();
    assert!(
        error.contains("several problems") && error.contains("p/max") && error.contains("p/sum"),
        "{error}"
    );
}
