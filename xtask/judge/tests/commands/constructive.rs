//! Problems whose checker alone knows what is right, and checkers that are compiled once.

use std::process::Command;

use crate::program;
use crate::workshop::{Workshop, expect, has};

const CHECKER: &str = "import sys
given, got, answer = (open(name).read() for name in sys.argv[1:])
assert answer == ''
assert len(got.split()) == 2
assert sum(map(int, got.split())) == int(given), 'the sum is off'";

/// Any two numbers with the given sum are right.
fn problem() -> Workshop {
    let workshop = Workshop::new();
    workshop.write("check.py", CHECKER);
    workshop.write("two.judge.toml", "checker = 'check.py'\nprotocol = 'testlib'");
    workshop.write("two/1.in", "10");
    workshop.write("two/2.in", "4");
    workshop
}

#[test]
fn a_checker_needs_no_answers_and_may_reject_by_assert() {
    if !has("python3") {
        return;
    }
    let workshop = problem();
    for (source, status, part) in [
        ("print(0, input())", 0, "2/2  AC"),
        ("print(1, 9)", 1, "WA 2: the sum is off"),
        ("print(1)", 1, "`assert len(got.split()) == 2` fails"),
        ("print('AssertionError', 1)", 2, "ValueError"),
    ] {
        workshop.write("two.py", source);
        workshop.expect("two.py", status, &[part]);
    }
    workshop.write("class/Ana/two.py", "print(0, input())");
    let grade = "grade class two --tests . --out marks";
    workshop.expect(grade, 2, &["have no answers", "`model`"]);
    workshop.edit("two.judge.toml", "checker", "model = 'class/Ana/two.py'\nchecker");
    workshop.expect(grade, 0, &["Ana    100"]);
    workshop.write("two/1.out", "");
    workshop.expect("class/Ana/two.py --tests two", 1, &["2.in has no answer"]);
}

#[test]
fn stress_needs_no_reference_and_its_last_command_keeps_the_failure() {
    if !has("python3") {
        return;
    }
    let workshop = problem();
    workshop.write("two.py", "n = int(input())\nprint(0, n % 11)");
    workshop.script("gen.sh", "echo 12");
    let printed = workshop.expect("stress two.py gen.sh --runs 2", 1, &["the sum is off"]);
    let (_, command) = printed.split_once("to keep it as a test: ").unwrap();
    expect(Command::new("sh").args(["-c", command]).current_dir(workshop.path("")), 0, &[]);
    workshop.expect("two.py", 1, &["2/3  WA 1"]);
}

#[test]
fn a_checker_is_compiled_again_only_when_what_it_is_built_from_changes() {
    let workshop = Workshop::new();
    workshop.script(
        "cc",
        r#"case "$*" in *" -M "*) ;; *check.c*) echo >> "$0.log";; esac; exec gcc "$@""#,
    );
    workshop.write("check.c", "#include <verdict.h>\nint main(void) { return VERDICT; }");
    workshop.script("ana", "echo 7");
    let judge = |verdict: i32, compiles: usize| {
        workshop.write("far/verdict.h", format!("#define VERDICT {verdict}"));
        let mut judge = workshop.enter(program(), "ana --checker check.c --protocol testlib");
        judge.env("CC", workshop.path("cc")).env("CPATH", workshop.path("far"));
        expect(judge.env("XDG_CACHE_HOME", workshop.path("cache")), verdict, &[]);
        assert_eq!(workshop.read("cc.log").len(), compiles);
    };
    judge(0, 1);
    judge(0, 1);
    judge(1, 2);
    for entry in workshop.path("cache/judge/programs").read_dir().unwrap().flatten() {
        workshop.write(entry.path().join("built/solution"), "damaged");
    }
    judge(1, 3);
}
