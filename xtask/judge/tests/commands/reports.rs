//! Whole reports, as snapshots: the text, the JSON, the sheet and a pupil's page.

use std::process::Command;

use insta::assert_snapshot;

use crate::workshop::{JUDGE, Workshop, c_program, expect, has};

const SUM: &str = r#"int a, b; if (scanf("%d %d", &a, &b) != 2) abort(); printf("%d\n", a + b);"#;
const FLAWED: &str = r#"int a, b; if (scanf("%d %d", &a, &b) != 2) abort();
    if (a == 5) { fputs("five is too many\n", stderr); return 3; }
    printf(a == 1 ? " %d\n" : "%d\n", a + b + (a > 2));"#;

/// Five tests in three groups, and three pupils: one right, one flawed, and one that is `CE`.
fn contest() -> Workshop {
    let workshop = Workshop::new();
    for (number, b) in (1..).zip([1000, 200, 300, 4, 50]) {
        workshop.write(format!("contest/sum/{number}.in"), format!("{number} {b}\n"));
        workshop.write(format!("contest/sum/{number}.ok"), format!("{}\n", number + b));
    }
    let properties = "time=2\nmemory=64\ngroups=1-2,3,4-5\nweights=25.5,24.5,50\n";
    workshop.write("contest/sum/grader.properties", properties);
    workshop.write("contest/sum/statement.pdf", "");
    workshop.write("class/Ana/sum.c", c_program(SUM));
    workshop.write("class/Ștefan/sum.c", c_program(FLAWED));
    workshop.write("class/Ștefan/draft.c", "");
    workshop.write("class/=Dan/sum.c", "#error unfinished\nint main(void) {}\n");
    workshop
}

/// Puts `#` for the time and memory used, which differ from run to run.
pub fn without_usage(text: &str) -> String {
    let mut text = text.to_string();
    for before in ["at most ", " ms, ", "\"time_ms\": ", "\"memory_mb\": "] {
        let mut pieces = text.split(before);
        let mut hidden = pieces.next().unwrap().to_string();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            let mark = if rest.len() < piece.len() { "#" } else { "" };
            hidden += &format!("{before}{mark}{rest}");
        }
        text = hidden;
    }
    text
}

#[test]
fn one_solution() {
    let call = "check --tests contest/sum --solution class/Ștefan/sum.c";
    assert_snapshot!(without_usage(&contest().expect(call, 1, &[])));
}

#[test]
fn several_solutions() {
    let workshop = contest();
    let files = "class/Ștefan/sum.c class/=Dan/sum.c gone.c";
    let call = format!("check --tests contest/sum --json all.json --solution {files}");
    assert_snapshot!("rows", without_usage(&workshop.expect(&call, 1, &[])));
    assert_snapshot!("json", without_usage(&workshop.read("all.json")));
}

#[test]
fn a_class() {
    let workshop = contest();
    assert_snapshot!("ranking", workshop.expect("grade class --tests contest --out marks", 0, &[]));
    assert_snapshot!("sheet", workshop.read("marks/ranking.csv"));
    assert_snapshot!("page", without_usage(&workshop.read("marks/Ștefan.txt")));
    assert_snapshot!("page_of_a_ce", workshop.read("marks/=Dan.txt"));
    let report = workshop.read("marks/report.html");
    let body = &report[report.find("<body>").unwrap()..];
    assert_snapshot!(
        "report",
        without_usage(&body.replace("<tr", "\n<tr").replace("<div class", "\n<div class"))
    );
}

#[test]
fn a_sample_is_explained_last_with_its_line_both_ways() {
    let workshop = Workshop::new();
    workshop.write("tests/z/Sample.in", "a longer input");
    workshop.write("tests/z/Sample.ok", "a 1\nb 2\nc 3\n");
    workshop.script("slips", r"printf 'a 1\nb 5\n'");
    assert_snapshot!(without_usage(&workshop.expect(&format!("{JUDGE} slips"), 1, &[])));
    assert_eq!(workshop.read("judge-failures/z-Sample.got"), "a 1\nb 5\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_only_a_few_other_failures() {
    let workshop = Workshop::new();
    for case in 10..50 {
        workshop.write(format!("tests/{case}.in"), format!("{case} is long"));
        workshop.write(format!("tests/{case}.ok"), "7");
    }
    workshop.script("eight", "echo 8");
    assert_eq!(
        workshop.expect(&format!("{JUDGE} eight"), 1, &[]).matches(": expected").count(),
        41
    );
    if has("script") {
        let mut terminal = workshop.enter(Command::new("script"), "/dev/null -qec");
        terminal.arg(format!("'{}' {JUDGE} eight", env!("CARGO_BIN_EXE_judge")));
        let printed = expect(&mut terminal, 1, &["… and 35 more"]);
        assert_eq!(printed.matches(": expected").count(), 6);
    }
}

#[test]
fn a_silent_solution_is_told_the_flags_for_its_files() {
    let workshop = Workshop::new();
    for (source, hint) in [
        ("open('sah.in')", "names sah.in; a problem with files needs --files sah"),
        ("open('sah' + '.out', 'w')", "wrote sah.out; a problem with files needs --files sah"),
        (
            "open('output.txt', 'w'); open('input.txt')",
            "needs --input-file input.txt --output-file output.txt",
        ),
    ] {
        workshop.judge("a.py", source, 1, &[hint]);
    }
    assert!(!workshop.judge("a.py", "print('sah.in')", 1, &[]).contains("--files"));
}
