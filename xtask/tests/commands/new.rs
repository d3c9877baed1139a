//! `new`, and what happens as a problem is edited.

use crate::workshop::{Workshop, expect, xtask};

#[test]
fn every_command_and_the_tests_pass_on_a_new_problem() {
    let workshop = Workshop::new();
    workshop.expect("new two-words", 0, &[]);
    let mut from_a_subfolder = workshop.enter(xtask(), "check-fixtures");
    expect(
        from_a_subfolder.current_dir(workshop.path("fixtures")),
        0,
        &["two-words  5/5  AC", "16 passed, 0 failed"],
    );
    workshop.expect(
        "stress two-words --runs 20 --seed 5",
        0,
        &["no difference on 20 inputs, with --seed 5"],
    );
    workshop.expect("bundle two-words", 0, &["two-words.rs"]);
    workshop.expect("bench two-words --runs 3", 0, &["| two-words | ", "| not timed |"]);
    workshop.cargo("test -p two-words", &["2 passed"]);
}

#[test]
fn refuses_names_that_are_taken_or_invalid() {
    let workshop = Workshop::new();
    for (names, cause) in [
        (&["demo", "io_util", "xtask", "memchr"][..], "is taken"),
        (&["2fast", "Big", "../up", "țară"], "is no crate name"),
        (&["fn", "self", "std", "build", "demo-reference"], "is reserved"),
    ] {
        names.iter().for_each(|name| drop(workshop.expect(&format!("new {name}"), 2, &[cause])));
    }
    assert_eq!(workshop.path("crates").read_dir().unwrap().count(), 2);
}

#[test]
fn a_changed_answer_or_message_fails_the_check() {
    let workshop = Workshop::new();
    workshop.edit("crates/demo/src/lib.rs", r#"nth("name""#, r#"nth("player""#);
    workshop.expect(
        "check-fixtures",
        1,
        &["expected player 2 of 2", "`refused` snapshot differs", "7 passed, 1 failed"],
    );
    let accept = || {
        let mut command = workshop.enter(xtask(), "check-fixtures");
        command.env("INSTA_UPDATE", "always").env_remove("CI");
        command
    };
    expect(&mut accept(), 0, &["8 passed, 0 failed"]);

    // Accepting snapshots overrules neither a `.out` file nor the folder that a case is in.
    workshop.edit("fixtures/demo/legal/example.out", "ana", "ion");
    workshop.edit("fixtures/demo/refused/too-few-players.in", "2", "1");
    let failures = [
        "WA legal/example: expected `ion` at word 3, got `ana`",
        "WA refused/too-few-players: should refuse",
    ];
    expect(&mut accept(), 1, &failures);
}

#[test]
fn a_broken_crate_does_not_stop_the_others() {
    let workshop = Workshop::new();
    workshop.expect("new broken", 0, &[]);
    workshop.edit("crates/broken/src/lib.rs", "Ok(winner)", "Ok(nonsense)");
    workshop.expect("check-fixtures", 1, &["nonsense", "broken  CE", "demo    5/5  AC"]);
}

#[test]
fn stress_saves_a_small_failing_pair_that_bench_would_not_time() {
    let workshop = Workshop::new();
    workshop.edit("crates/demo/src/lib.rs", "score > winner", "score >= winner");
    let parts = ["WA ties-2: expected", "    Spring Cup\n    2\n", "--seed 1 --runs 600"];
    let printed = workshop.expect("stress demo --seed 1", 1, &parts);
    assert_eq!(workshop.expect("stress demo --seed 1", 1, &[]), printed);
    workshop.expect("check-fixtures demo --tests target/failures/demo", 1, &["WA ties-2"]);
    assert!(!workshop.expect("bench demo", 1, &["WA random-"]).contains("µs"));
}
