//! The judge's commands on a problem's crate, and with the settings of its manifest.

use crate::workshop::{JUDGE, Workshop};

#[test]
fn a_solution_gets_text_and_a_crate_the_bytes() {
    let workshop = Workshop::in_workspace();
    workshop.script("length", "wc -c");
    for (number, input, length) in [
        (1, &b"ab\r\nc\r"[..], "5"),
        (2, b"\xEF\xBB\xBFab\x1A", "2"),
        (3, b"\xFF\xFEa\0\r\0\n\0", "2"),
        (4, b"\0\r\n", "3"),
        (5, b"\xBA\n", "2"),
    ] {
        workshop.write(format!("tests/{number}.in"), input);
        workshop.write(format!("tests/{number}.ok"), length);
    }
    workshop.expect(&format!("{JUDGE} length"), 0, &["5/5  AC", "changes 3 inputs: 1, 2, 3"]);
    workshop.expect("new counting", 0, &[]);
    let counts = "fn main() { print!(\"{}\", std::io::Read::bytes(std::io::stdin()).count()) }";
    workshop.write("crates/counting/src/main.rs", counts);
    workshop.expect("check-fixtures counting --tests tests", 1, &["2/5  WA 3"]);
}

#[test]
#[ignore = "runs every command on a new crate"]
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
    workshop.expect("export checked a", 2, &["cannot carry a checker"]);
}

#[test]
fn either_program_replaces_a_crates_own() {
    let workshop = Workshop::with_problem("replaced");
    workshop.script("gen", "echo 2; echo $2 3");
    workshop.script("three", "echo 3");
    let call = "stress replaced --seed 1 --runs 20 --size 9";
    workshop.expect(
        &format!("{call} --generator gen --solution three"),
        1,
        &["4 3", "is from src/plain.rs", "--explain"],
    );
    workshop.expect(&format!("{call} --reference three"), 1, &["expected `3`", "is from three"]);
    workshop.script("four", "echo 4");
    assert!(
        !workshop
            .expect(&format!("{call} --reference three --solution four"), 1, &[])
            .contains("--explain")
    );
}

#[test]
fn a_wrong_name_lists_the_problems() {
    let workshop = Workshop::with_problem("listed");
    workshop.expect("check-fixtures nope", 2, &["no problem is called `nope`; there are listed"]);
}
