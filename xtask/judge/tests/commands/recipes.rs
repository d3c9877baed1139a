//! The tests are what the settings say: stale ones are refused, and `make` repeats.

use std::fs;

use crate::making::{SETTINGS, problem, tests_in};
use crate::workshop::{c_program, has};

const CHECK: &str = "check --tests p --solution right";
const TWICE: &str = "read n; echo $((2 * n))";

#[test]
fn whatever_a_test_was_made_from_makes_it_stale() {
    for (file, old, new, cause) in [
        ("p.judge.toml", "gen {}", "gen 1{}", "the recipe of a1.in has changed"),
        ("p.judge.toml", "{1..2}", "{1..1}", "nothing makes a2.in any more"),
        (
            "p.judge.toml",
            "[generate]",
            "[generate]\ntyped = 'gen 7'",
            "typed.in was not made by its command",
        ),
        ("p.judge.toml", "[generate]", "flags = '-DA'\n[generate]", "`flags` has changed"),
        (
            "p.judge.toml",
            "[generate]",
            "grader = ['right.c']\n[generate]",
            "the grader has changed",
        ),
        ("gen", "echo", "echo ", "gen has changed"),
        ("model", "2 *", "3 *", "model has changed"),
        ("p/typed.in", "7", "8", "typed.in has changed"),
        ("p/.judge-made", "false", "true", "half made"),
    ] {
        let workshop = problem();
        workshop.script("right", TWICE);
        workshop.write("right.c", "");
        workshop.expect("make p", 0, &[]);
        workshop.edit(file, old, new);
        workshop.write("class/Ana/p.c", "");
        for call in [CHECK, "run right p/a1.in", "grade class p --tests . --out marks"] {
            workshop.expect(call, 2, &[cause, "run `judge make p`"]);
        }
    }
}

#[test]
fn line_ends_absent_programs_and_an_old_ledger_are_no_objection() {
    let workshop = problem();
    workshop.script("right", TWICE);
    workshop.expect("make p", 0, &[]);
    for file in ["gen", "p/typed.in"] {
        workshop.write(file, workshop.read(file).replace('\r', "").replace('\n', "\r\n"));
    }
    workshop.expect(&format!("{CHECK} --flags=-DLOCAL"), 0, &["3/3"]);

    let ledger = workshop.read("p/.judge-made");
    workshop.write("p/.judge-made", r#"{"version": 1, "files": {}}"#);
    workshop.script("gen", "echo 9");
    workshop.expect(CHECK, 0, &["3/3"]);

    workshop.write("p/.judge-made", ledger);
    for file in ["gen", "model", "valid"] {
        fs::remove_file(workshop.path(file)).unwrap();
    }
    workshop.expect(CHECK, 0, &["3/3"]);
    workshop.expect("make p", 2, &["there is no such file"]);
}

#[test]
fn a_header_is_found_by_the_flags_and_is_part_of_its_program() {
    let workshop = problem();
    workshop.script("right", TWICE);
    workshop.write("lib/size.h", "#define SIZE \"5\"");
    workshop.write("tools/size.c", format!("#include <size.h>\n{}", c_program("puts(SIZE);")));
    workshop.write("p.judge.toml", format!("flags = '-Ilib'\n{SETTINGS}b = 'tools/size.c'"));
    workshop.expect("make p", 0, &[]);
    workshop.edit("lib/size.h", "5", "6");
    workshop.expect(CHECK, 2, &["../lib/size.h, which tools/size.c uses, has changed"]);
    let printed = workshop.expect("make p", 0, &["changed: b\n"]);
    assert!(!printed.contains("warning"), "{printed}");
}

#[test]
fn python_repeats_and_its_modules_count() {
    if !has("python3") {
        return;
    }
    let workshop = problem();
    workshop.script("model", "cat");
    workshop.write("size.py", "N = 50");
    workshop.write(
        "set.py",
        "import sys, size\nprint(*sys.argv[1:], *{str(n) for n in range(size.N)})",
    );
    workshop.write("p.judge.toml", "model = 'model'\n[generate]\na = 'python3 set.py 3 # .'");
    workshop.expect("make p", 2, &["write `set.py 3 # .`"]);
    workshop.edit("p.judge.toml", "python3 ", "");
    workshop.expect("make p", 0, &[]);
    assert!(workshop.read("p/a.in").starts_with("3 # . "));
    assert!(!workshop.expect("make p", 0, &[]).contains("changed"));
    workshop.write("size.py", "N = 5");
    workshop.expect("check --tests p", 2, &["size.py, which set.py uses"]);
}

#[test]
fn a_program_that_does_not_repeat_is_named() {
    let workshop = problem();
    workshop.script("gen", "echo >> count; wc -l < count");
    workshop.expect("make p", 0, &[]);
    workshop.expect(
        "make p",
        0,
        &["changed: a1, a2", "warning: the generator gen gave other files"],
    );
}

#[test]
fn an_input_that_is_saved_meanwhile_gets_no_old_answer() {
    let workshop = problem();
    workshop.script("gen", "echo 8 > p/typed.in; echo $1");
    workshop.expect("make p", 2, &["typed.in was saved meanwhile"]);
    assert_eq!(tests_in(&workshop, "p"), "typed.in=8");
}

#[test]
fn with_a_checker_the_answer_is_the_interactors_log() {
    let workshop = problem();
    workshop.script("relay", r#"cat "$1"; read reply; echo "log $reply" > "$2""#);
    workshop.script("same", r#"cmp -s "$2" "$3""#);
    workshop.script("right", TWICE);
    let keys = "interactor = 'relay'\nchecker = 'same'\nprotocol = 'testlib'\n";
    workshop.write("p.judge.toml", format!("{keys}{SETTINGS}"));
    workshop.expect("make p", 0, &["3/3  AC"]);
    assert_eq!(workshop.read("p/a2.out"), "log 4\n");
    workshop.edit("relay", "log", "said");
    workshop.expect(CHECK, 2, &["relay has changed"]);
}

#[test]
fn a_source_that_does_not_compile_is_not_the_zero_that_is_expected() {
    let workshop = problem();
    workshop.write("zero.c", "oops");
    let keys = "[[group]]\npoints = 100\ntests = ['*']\n[expect]\n'zero.c' = 0";
    workshop.write("p.judge.toml", format!("{SETTINGS}{keys}"));
    workshop.expect("make p", 1, &["zero.c differs from what the settings expect"]);
    workshop.write("zero.c", c_program(""));
    workshop.expect("make p", 0, &[]);
}

#[test]
#[ignore = "waits for the clock"]
fn a_model_that_sleeps_past_the_clock_times_out() {
    let workshop = problem();
    workshop.script("model", "sleep 2; cat");
    workshop.expect("make p --time-limit 100", 1, &["0/3  TLE 3"]);
}

#[test]
fn a_validators_words_keep_their_lines() {
    let workshop = problem();
    workshop.expect("make p", 0, &[]);
    workshop.script("valid", "echo one; echo two; exit 1");
    workshop.expect("check --tests p", 1, &["status: 1\n    one\n    two\n"]);
}
