//! Marking again judges only what changed, and a kept verdict never outlives its cause.

use std::fs;

use crate::reports::without_usage;
use crate::workshop::{Workshop, expect};

const GRADE: &str = "grade class --tests contest --out marks";
const CHECKER: &str = r#"#include <stdio.h>
#include "lib/slack.h"
int main(int count, char **files) {
    int got = -9, answer;
    if (fscanf(fopen(files[3], "r"), "%d", &answer) != 1) return 3;
    if (fscanf(fopen(files[2], "r"), "%d", &got) != 1) return 1;
    return got < answer || got > answer + SLACK;
}"#;
const SUM: &str = r#"#include <stdio.h>
#include "extra.h"
#ifndef MORE
#define MORE 0
#endif
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b + EXTRA + MORE); }"#;

/// Ana is right on `sum`, and Bob prints one too many.
fn contest() -> Workshop {
    let workshop = Workshop::new();
    workshop.write("contest/sum/1.in", "3 4");
    workshop.write("contest/sum/1.ok", "7");
    for (pupil, extra) in [("Ana", 0), ("Bob", 1)] {
        workshop.write(format!("class/{pupil}/sum.c"), SUM);
        workshop.write(format!("class/{pupil}/extra.h"), format!("#define EXTRA {extra}"));
    }
    workshop
}

fn sheet(workshop: &Workshop) -> String {
    workshop.read("marks/ranking.csv").replace('\u{FEFF}', "")
}

/// Marks again after a change, and holds all that it writes against a run that keeps nothing.
fn marks_as_fresh(workshop: &Workshop, flags: &str, told: &[&str]) {
    let pages = || {
        ["report.html", "Ana.txt", "ranking.csv"]
            .map(|name| without_usage(&workshop.read(format!("marks/{name}"))))
    };
    let grade = |more: &str| {
        let mut command = workshop.enter(
            crate::program(),
            &format!("{GRADE} {flags} {more}").split_whitespace().collect::<Vec<_>>().join(" "),
        );
        if workshop.path("cc").exists() {
            command.env("CC", workshop.path("cc"));
        }
        command
    };
    expect(&mut grade(""), 0, told);
    let again = pages();
    expect(&mut grade("--fresh"), 0, &["no mark changed"]);
    assert_eq!(again, pages());
}

#[test]
fn a_change_of_a_pupil_a_test_or_a_setting_is_judged() {
    let workshop = contest();
    workshop.expect(GRADE, 0, &[]);
    marks_as_fresh(&workshop, "", &["judged 0 of 2"]);
    workshop.write("class/Bob/extra.h", "#define EXTRA 0");
    marks_as_fresh(&workshop, "", &["judged 1 of 2", "Bob, sum: 0 -> 100"]);
    workshop.write("contest/sum/1.ok", "8");
    marks_as_fresh(&workshop, "", &["Ana, sum: 100 -> 0"]);
    marks_as_fresh(&workshop, "--tolerance 0.5", &["Ana, sum: 0 -> 100"]);
    workshop.write("contest/sum.judge.toml", "[[group]]\npoints = 40\ntests = ['1']");
    marks_as_fresh(&workshop, "--tolerance 0.5", &["Ana, sum: 100 -> 40"]);
}

#[test]
fn a_change_of_the_checkers_header_or_of_the_compiler_is_judged() {
    let workshop = contest();
    workshop.write("check.c", CHECKER);
    workshop.write("lib/slack.h", "#define SLACK 0");
    let flags = "--checker check.c --protocol testlib";
    workshop.expect(&format!("{GRADE} {flags}"), 0, &[]);
    workshop.write("lib/slack.h", "#define SLACK 1");
    marks_as_fresh(&workshop, flags, &["Bob, sum: 0 -> 100"]);
    workshop.script("cc", r#"exec gcc -DMORE=1 "$@""#);
    marks_as_fresh(&workshop, flags, &["Bob, sum: 100 -> 0"]);
    workshop.script("cc", r#"exec gcc -DMORE=-1 "$@""#);
    marks_as_fresh(&workshop, flags, &["Ana, sum: 100 -> 0", "Bob, sum: 0 -> 100"]);
}

#[test]
fn a_change_of_a_file_that_the_checker_opens_is_judged() {
    let workshop = contest();
    workshop.script("tools/check", r#"grep -qxf "$2" "${0%/*}/allowed.txt""#);
    workshop.write("tools/allowed.txt", "7\n");
    let flags = "--checker tools/check --protocol testlib";
    workshop.expect(&format!("{GRADE} {flags}"), 0, &[]);
    marks_as_fresh(&workshop, flags, &["judged 0 of 2"]);
    workshop.write("tools/allowed.txt", "7\n8\n");
    marks_as_fresh(&workshop, flags, &["Bob, sum: 0 -> 100"]);
}

#[test]
#[ignore = "marks a class eight times"]
fn a_change_of_a_grader_an_interactor_or_the_judge_is_judged() {
    let workshop = contest();
    workshop.write("contest/sum.judge.toml", "grader = ['own/grader.c']");
    let grader = |more| {
        format!(
            "#include <stdio.h>\nint f(void);\nint main(void) {{ printf(\"%d\", f() + {more}); }}"
        )
    };
    workshop.write("contest/own/grader.c", grader(0));
    workshop.write("class/Ana/sum.c", "int f(void) { return 7; }");
    workshop.write("class/Bob/sum.c", "int f(void) { return 6; }");
    workshop.expect(GRADE, 0, &[]);
    workshop.write("contest/own/grader.c", grader(1));
    marks_as_fresh(&workshop, "", &["Ana, sum: 100 -> 0", "Bob, sum: 0 -> 100"]);

    let flags = "--interactor talk --protocol testlib";
    workshop.script("talk", "read got; [ $got = 7 ]");
    marks_as_fresh(&workshop, flags, &["judged 2 of 2", "no mark changed"]);
    workshop.script("talk", "read got; [ $got = 8 ]");
    marks_as_fresh(&workshop, flags, &["Ana, sum: 0 -> 100"]);

    // A copy that this process wrote could still be open in a child of another test.
    let copy = std::process::Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_judge"))
        .arg(workshop.path("judge"))
        .status();
    assert!(copy.unwrap().success());
    let other = std::process::Command::new(workshop.path("judge"));
    expect(&mut workshop.enter(other, &format!("{GRADE} {flags}")), 0, &["judged 2 of 2"]);
}

#[test]
fn a_problem_that_is_not_named_keeps_its_marks() {
    let workshop = contest();
    workshop.write("contest/max/1.in", "3 4");
    workshop.write("contest/max/1.ok", "4");
    workshop.expect(GRADE, 0, &[]);
    let only_max = GRADE.replace("class", "class max");
    fs::rename(workshop.path("class/Bob"), workshop.path("class/Eva")).unwrap();
    workshop.write("class/Ana/sum.c", "broken");
    workshop.expect(&only_max, 0, &["not yet marked on sum: Eva", "Eva is new"]);
    assert_eq!(
        sheet(&workshop),
        "rank,pupil,max,sum,total\n1,Ana,0,100,100\n2,Bob,0,0,0\n2,Eva,0,,0\n"
    );
    assert_eq!(workshop.read("marks/outputs/sum/Bob.got"), "8");
    let before = sheet(&workshop);
    workshop.expect(&format!("{only_max} --fresh"), 0, &["no mark changed"]);
    assert_eq!(sheet(&workshop), before);
}

#[test]
fn without_sound_verdicts_every_problem_of_the_sheet_is_judged() {
    let workshop = contest();
    workshop.write("contest/max/1.in", "3 4");
    workshop.write("contest/max/1.ok", "4");
    workshop.expect(GRADE, 0, &[]);
    let whole = sheet(&workshop);
    let only_max = GRADE.replace("class", "class max");
    let judges_all = || {
        workshop.expect(&only_max, 0, &["judged 4 of 4 hand-ins again; no mark changed"]);
        assert_eq!(sheet(&workshop), whole);
    };
    workshop.edit("marks/.judge-verdicts", "\"earned\":100.0", "\"earned\":10.0");
    judges_all();
    workshop.write("marks/.judge-results", "{");
    judges_all();
    assert!(!workshop.path("marks/report (2).html").exists());
    // This is a folder of version 3.
    fs::remove_file(workshop.path("marks/.judge-verdicts")).unwrap();
    workshop.write("marks/.judge-results", r#"["ranking.csv"]"#);
    judges_all();

    fs::remove_file(workshop.path("marks/.judge-verdicts")).unwrap();
    fs::remove_dir_all(workshop.path("contest/sum")).unwrap();
    workshop.expect(&only_max, 2, &["marks for sum", "--forget"]);
}

#[test]
fn a_saved_file_that_is_gone_is_made_again() {
    let workshop = contest();
    workshop.expect(GRADE, 0, &[]);
    fs::remove_dir_all(workshop.path("marks/outputs")).unwrap();
    workshop.expect(GRADE, 0, &["judged 1 of 2"]);
    assert_eq!(workshop.read("marks/outputs/sum/Bob.got"), "8");
}
