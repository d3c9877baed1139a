//! `--interactor`.

use crate::workshop::{JUDGE, Workshop};

/// Its interactor asks for a sum, and ends with one of these statuses. The test has no answer.
fn workshop(right: u8, wrong: u8) -> Workshop {
    let workshop = Workshop::new();
    std::fs::remove_file(workshop.path("tests/1.ok")).unwrap();
    let decide = format!(r#"[ "$sum" = 7 ] && exit {right}; echo not $sum >&2; exit {wrong}"#);
    workshop.script("asker", &format!(r#"cat "$1"; read sum; {decide}"#));
    workshop
}

#[test]
#[ignore = "waits for the clock"]
fn the_verdict_follows_the_order_of_the_endings() {
    for (protocol, right, wrong) in [("testlib", 0, 1), ("kattis", 42, 43)] {
        let workshop = workshop(right, wrong);
        let call =
            format!("{JUDGE} talker --interactor asker --protocol {protocol} --time-limit 200");
        for (solution, status, part) in [
            ("read a b; echo $((a + b))", 0, "1/1  AC"),
            ("echo 8; while :; do :; done", 1, "WA 1: not 8"),
            ("echo 8; read a b; read more; exit 3", 1, "WA 1: not 8"),
            ("read a b", 1, "WA 1: not"),
            ("exit 3", 1, "RE 1"),
            ("echo 7; cat >/dev/null; exit 3", 1, "RE 1"),
            ("echo 7; while :; do :; done", 1, "TLE 1: used more"),
            ("read a b; read more", 1, "does it flush its output"),
        ] {
            workshop.script("talker", solution);
            workshop.expect(&call, status, &[part]);
        }
    }
}

#[test]
fn an_interactor_that_fails_blames_nobody() {
    let workshop = workshop(0, 3);
    workshop.script("talker", "echo 8");
    let call = format!("{JUDGE} talker --interactor asker");
    workshop.expect(&call, 2, &["the interactor asker failed with status 3 on test 1"]);
    workshop.expect(&format!("{call} --protocol cms"), 2, &["testlib or kattis"]);
    workshop.expect(&format!("{call} --files sum"), 2, &["not files"]);
}

#[test]
fn an_interactor_that_rejects_without_a_word_is_named() {
    let workshop = Workshop::new();
    workshop.script("asker", "read sum; exit 1");
    workshop.script("talker", "echo 8");
    let call = format!("{JUDGE} talker --interactor asker");
    workshop.expect(&call, 1, &["WA 1: the interactor refuses it"]);
}

#[test]
fn a_checker_reads_the_interactors_log() {
    let workshop = Workshop::new();
    workshop.script("asker", r#"cat "$1"; read sum; echo "$sum" > "$2""#);
    workshop.script("checker", r#"cmp "$2" "$3""#);
    for (solution, status) in [("echo 7", 0), ("echo 8", 1)] {
        workshop.script("talker", solution);
        workshop.expect(
            &format!("{JUDGE} talker --interactor asker --checker checker"),
            status,
            &[],
        );
    }
}

#[test]
fn a_solution_sees_the_end_of_an_interactors_output() {
    let workshop = Workshop::new();
    workshop.script("asker", r#"cat "$1"; exec >&-; read words; [ "$words" = 2 ]"#);
    let call = format!("{JUDGE} talker --interactor asker");
    for (solution, status, part) in [("wc -w", 0, "1/1  AC"), ("cat >/dev/null; exit 3", 1, "WA 1")]
    {
        workshop.script("talker", solution);
        workshop.expect(&call, status, &[part]);
    }
}
