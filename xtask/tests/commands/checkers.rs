//! `--tolerance` and `--checker`, as flags and as manifest keys.

use crate::workshop::{JUDGE, Workshop};

#[test]
fn a_checker_decides_and_its_own_failure_blames_nobody() {
    let workshop = Workshop::new();
    workshop.script("eight", "echo 8.01");
    for (checker, status, part) in [
        (r#"[ "$(cat "$1" "$2" "$3" | xargs)" = "3 4 8.01 7" ]"#, 0, "1/1  AC"),
        ("echo too large >&2; exit 1", 1, "WA 1: too large"),
        ("echo points 0.5 >&2; exit 7", 1, "partial points count as WA"),
        ("echo bad answer file >&2; exit 3", 2, "failed with status 3 on test 1\nbad answer file"),
    ] {
        workshop.script("checker", checker);
        workshop.expect(&format!("{JUDGE} eight --checker checker"), status, &[part]);
    }
    workshop.write("checker.c", "nonsense");
    workshop.expect(&format!("{JUDGE} eight --checker checker.c"), 2, &["the checker checker.c"]);
    workshop.expect(&format!("{JUDGE} eight --tolerance 0.15"), 0, &["1/1  AC"]);
    workshop.expect(&format!("{JUDGE} eight --tolerance 0.14"), 1, &["WA 1"]);
}

#[test]
fn the_manifest_names_them_for_every_command() {
    let workshop = Workshop::with_problem("checked");
    workshop.edit("crates/checked/src/main.rs", "u32::max)", "u32::max) + 1");
    workshop.script("crates/checked/near", r#"[ $(($(cat "$2") - $(cat "$3"))) = 1 ]"#);
    let manifest = workshop.read("crates/checked/Cargo.toml");
    workshop.expect("check-fixtures checked", 1, &["0/5  WA 5"]);
    for key in ["tolerance = 0.2", "checker = \"near\""] {
        workshop.write(
            "crates/checked/Cargo.toml",
            manifest.replace("time-", &format!("{key}\ntime-")),
        );
        workshop.expect("check-fixtures checked", 0, &["5/5  AC"]);
        workshop.expect("stress checked --runs 5 --seed 1", 0, &["no difference"]);
    }
    workshop.expect("bundle checked", 0, &["5/5  AC"]);
    workshop.expect("export checked a", 0, &["does not carry the checker"]);
}

#[test]
fn a_checker_that_accepts_nonsense_marks_nobody() {
    let workshop = Workshop::with_problem("gullible");
    workshop.script("seven", "echo 7");
    for case in 2..=8 {
        workshop.write(format!("tests/0{case}.in"), case.to_string());
        workshop.write(format!("tests/0{case}.ok"), "0");
    }
    let call = format!("{JUDGE} seven --checker checker");
    for checker in ["echo 0.0", "exit 43", r#"grep -q '[0-9]' "$2""#, r#"! grep -q '[0-9]' "$2""#] {
        workshop.script("checker", checker);
        workshop.expect(&call, 2, &["--protocol"]);
        workshop.expect("stress gullible --checker checker", 2, &["--protocol"]);
    }
    // One takes a word for 0, which most answers are. The other crashes on it.
    for checker in
        [r#"[ $(($(cat "$2"))) = $(cat "$3") ]"#, r#"grep -q 7$ "$2" || kill -9 $$; cmp "$2" "$3""#]
    {
        workshop.script("checker", checker);
        workshop.expect(&call, 1, &["1/8  WA 7"]);
    }
}
