//! `new`, and what happens as a problem is edited.

use std::fs;

use crate::program;
use crate::workshop::{Workshop, expect};
use crate::workspace::target;

#[test]
fn every_command_passes_on_a_new_problem() {
    let workshop = Workshop::with_problem("two-words");
    let mut from_a_subfolder = workshop.enter(program(), "check-fixtures");
    let rows = ["two-words  5/5  AC", "5 passed, 0 failed"];
    expect(from_a_subfolder.current_dir(workshop.path("fixtures")), 0, &rows);
    let no_difference = ["no difference on 20 inputs, with --seed 5"];
    workshop.expect("stress two-words --runs 20 --seed 5", 0, &no_difference);
    workshop.expect("bundle two-words --most-bytes 14000", 0, &["two-words.rs"]);
    workshop.expect("bundle two-words --plain", 0, &["5/5  AC"]);
    let plain = workshop.read(target().join("bundle/two-words-plain.rs"));
    assert!(plain.starts_with(&workshop.read("crates/two-words/src/plain.rs")));
}

#[test]
fn refuses_names_that_are_taken_or_invalid_and_leaves_no_half() {
    let workshop = Workshop::with_problem("taken");
    for (names, cause) in [
        (&["taken", "idle", "io_util", "xtask", "memchr"][..], "is taken"),
        (&["2fast", "Big", "../up", "țară"], "is no crate name"),
        (&["fn", "self", "std", "build", "demo-reference"], "is reserved"),
        (&["fine --files a/b"], "cannot be the NAME"),
    ] {
        for name in names {
            workshop.expect(&format!("new {name}"), 2, &[cause]);
        }
    }
    fs::remove_dir_all(workshop.path("fixtures")).unwrap();
    workshop.write("fixtures", "a file in the way");
    workshop.expect("new fine", 2, &["cannot write"]);
    assert_eq!(workshop.path("crates").read_dir().unwrap().count(), 2);
}

#[test]
fn a_changed_answer_or_message_fails_the_check() {
    let workshop = Workshop::with_problem("snapped");
    workshop.write("fixtures/snapped/refused/too-few.in", "2\n5");
    workshop.expect("check-fixtures", 0, &["6 passed"]);
    fs::create_dir(workshop.path("crates/snapped/snapshots")).unwrap();
    let advice = "`INSTA_UPDATE=always cargo xtask check-fixtures snapped`";
    workshop.expect(
        "check-fixtures",
        1,
        &["expected value 2 of 2", "`refused` snapshot of snapped differs", advice, "2 failed"],
    );
    let accept = || {
        let mut command = workshop.enter(program(), "check-fixtures snapped");
        command.envs([("INSTA_UPDATE", "always"), ("CI", "true")]);
        command
    };
    expect(&mut accept(), 0, &["snapshots that match: 2"]);
    workshop.edit("crates/snapped/src/main.rs", r#""value""#, r#""score""#);
    workshop.expect("check-fixtures", 1, &["expected score 2 of 2", "snapshots that match: 1"]);

    // Accepting snapshots overrules neither a `.out` file nor the folder that a case is in.
    workshop.write("fixtures/snapped/legal/example.out", "8");
    workshop.write("fixtures/snapped/refused/legal.in", "1\n5");
    workshop.edit(
        "crates/snapped/src/main.rs",
        "let values",
        "if n == 2 { println!(\"7\") }\nlet values",
    );
    let failures = [
        "WA legal/example: expected `8`, got `9`",
        "WA refused/legal: should refuse",
        "WA refused/too-few: should refuse this input and write nothing",
    ];
    let recorded = workshop.read("crates/snapped/snapshots/refused.snap");
    assert!(!expect(&mut accept(), 1, &failures).contains("INSTA_UPDATE"));
    assert_eq!(workshop.read("crates/snapped/snapshots/refused.snap"), recorded);
}

#[test]
fn a_broken_part_stops_only_what_needs_it() {
    let workshop = Workshop::with_problem("sound");
    workshop.expect("new broken", 0, &[]);
    workshop.edit("crates/broken/src/main.rs", "Ok(values", "Ok(nonsense");
    workshop.expect("check-fixtures", 1, &["nonsense", "broken  0/1  CE", "sound   5/5  AC"]);

    workshop.write("crates/sound/src/plain.rs", "stale");
    workshop.write("tests/1.in", "1\n7\n");
    workshop.expect("check-fixtures sound --tests tests", 0, &["1/1  AC"]);
    workshop.expect("check-fixtures sound", 1, &["without its generated cases", "1/1  AC"]);
    fs::remove_file(workshop.path("crates/sound/src/generate.rs")).unwrap();
    workshop.expect("check-fixtures sound", 0, &["1/1  AC"]);
    workshop.expect("stress sound", 2, &["add src/plain.rs, src/generate.rs"]);

    workshop.edit("crates/sound/Cargo.toml", "uses-files = false", "uses-files = true");
    workshop.expect(
        "check-fixtures sound",
        1,
        &["Cargo.toml says sound.in, but the source says the standard"],
    );
}

#[test]
fn a_slow_plain_solution_is_spared_the_large_cases() {
    let workshop = Workshop::with_problem("slow");
    workshop.edit("crates/slow/src/generate.rs", "solve).run", "solve).plain_up_to(16).run");
    workshop.edit(
        "crates/slow/src/plain.rs",
        "values.sort",
        "assert!(values.len() <= 16);\nvalues.sort",
    );
    workshop.expect(
        "check-fixtures",
        0,
        &["only for time, memory and crashes: random-100000", "6/6  AC"],
    );
    workshop.expect("export slow a", 0, &["wrote 5 tests"]);
}

#[test]
#[ignore = "waits for the generator's limit"]
fn a_generator_that_hangs_is_named() {
    let workshop = Workshop::with_problem("hanging");
    workshop.edit("crates/hanging/src/generate.rs", "let values", "while n > 0 {}\nlet values");
    workshop.expect(
        "stress hanging",
        2,
        &["the generator failed on shape random", "no end after 10 s"],
    );
}

#[test]
#[ignore = "runs a crate some two thousand times"]
fn stress_saves_a_small_failing_pair_beside_the_earlier_ones() {
    let workshop = Workshop::with_problem("stressed");
    workshop.edit("crates/stressed/src/main.rs", "into_iter()", "into_iter().take(2)");
    let parts = ["WA random-3: expected", "    3\n", "--seed 1 --runs 600"];
    let printed = workshop.expect("stress stressed --seed 1", 1, &parts);
    assert_eq!(workshop.expect("stress stressed --seed 1 --jobs 1", 1, &[]), printed);
    workshop.expect("stress stressed --seed 2", 1, &["WA random-3"]);
    // One of the two searches also saved the longer failure that it found first.
    let mut replay = workshop.enter(program(), "check-fixtures stressed --tests");
    expect(replay.arg(target().join("failures/stressed")), 1, &["0/3  WA 3"]);
}

#[test]
fn a_light_problem_has_four_files_and_no_warning() {
    let workshop = Workshop::in_workspace();
    workshop.expect("new quick --light --files 2q", 0, &["src/main.rs is the solution"]);
    let files =
        ["crates", "fixtures"].map(|top| walkdir::WalkDir::new(workshop.path(top).join("quick")));
    assert_eq!(
        files.into_iter().flatten().flatten().filter(|entry| entry.path().is_file()).count(),
        4
    );
    for command in ["check-fixtures", "bundle"] {
        let printed = workshop.expect(&format!("{command} quick"), 0, &["1/1  AC"]);
        assert!(!printed.contains("warning") && !printed.contains("stack"), "{printed}");
    }
    workshop.expect("stress quick", 2, &["or give --generator FILE"]);
    workshop.script("gen", "echo 2 $2 5");
    workshop.script("brute", "tr ' ' '\\n' < 2q.in | tail -n 2 | sort -n | tail -n 1 > 2q.out");
    workshop.expect(
        "stress quick --generator gen --reference brute --runs 9",
        0,
        &["no difference"],
    );
}

#[test]
fn a_pair_of_no_problem_fails_the_check_of_all() {
    let workshop = Workshop::with_problem("stray-pairs");
    for stray in ["stray-pairs-5", "stray_pairs/legal/mine", "other/1"] {
        workshop.write(format!("fixtures/{stray}.in"), "1\n5");
        workshop.write(format!("fixtures/{stray}.out"), "9");
    }
    let told = [
        "fixtures/stray-pairs-5 belongs to no problem, so it was not run; move it to fixtures/stray-pairs/legal",
        "fixtures/stray_pairs/legal/mine belongs",
        "NAME is one of stray-pairs",
        "5 passed, 3 failed",
    ];
    workshop.expect("check-fixtures", 1, &told);
    workshop.expect("check-fixtures stray-pairs", 0, &["5 passed, 0 failed"]);
}
