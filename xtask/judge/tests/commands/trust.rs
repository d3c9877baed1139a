//! The judge in any folder, runs that cannot touch each other, and trouble that is nobody's verdict.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::program;
use crate::workshop::{JUDGE, Workshop, c_program, expect, has, is_available};

const GRADE: &str = "grade class --tests contest --out marks --jobs 1";

/// The problem `sum` has one test, and each pupil hands in some C that ends by answering it.
fn class(pupils: &[(&str, &str)]) -> Workshop {
    let workshop = Workshop::new();
    workshop.write("contest/sum/1.in", "3 4");
    workshop.write("contest/sum/1.ok", "7");
    for (pupil, body) in pupils {
        workshop.write(format!("class/{pupil}/sum.c"), c_program(&format!(r#"{body} puts("7");"#)));
    }
    workshop
}

#[test]
fn judge_needs_no_workspace_and_leaves_nothing_behind() {
    let workshop = class(&[("Ana", "")]);
    workshop.write("Cargo.toml", "[broken");
    let temporary = TempDir::new().unwrap();
    let judge = |line: &str, status, parts: &[&str]| {
        let mut judge = workshop.enter(Command::new(env!("CARGO_BIN_EXE_judge")), line);
        judge.env("CARGO", "/none").env("TMPDIR", temporary.path());
        expect(&mut judge, status, parts);
    };
    let before = workshop.path("").read_dir().unwrap().count();
    judge("check --tests tests --solution class/Ana/sum.c", 0, &["1/1  AC"]);
    assert_eq!(workshop.path("").read_dir().unwrap().count(), before);
    judge(GRADE, 0, &["Ana    100"]);
    judge("bundle puteri", 2, &["cargo xtask bundle"]);
    judge("--version", 0, &["judge 0."]);
    judge("grade --help", 0, &["Usage: judge grade"]);

    workshop.zip("a.zip", &[("1.in", "4 4"), ("1.ok", "8")]);
    judge("check --tests a.zip --solution class/Ana/sum.c", 1, &["judge-failures/1.in"]);
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_solution_has_its_own_copy_of_standard_input() {
    let workshop = Workshop::new();
    workshop.judge("ana.c", c_program(r#"fopen("/dev/stdin", "w"); puts("7");"#), 0, &[]);
    assert_eq!(workshop.read("tests/1.in"), "3 4\n");
}

#[test]
fn the_folder_above_a_run_is_its_own() {
    let workshop = class(&[
        ("Ana", r#"if (!fopen("../input.txt", "w")) abort();"#),
        ("Bob", r#"if (fopen("../input.txt", "r")) abort();"#),
    ]);
    workshop.expect(GRADE, 0, &["Ana    100", "Bob    100"]);
}

#[test]
fn a_pupil_can_write_only_to_its_own_folders_and_streams() {
    let workshop = class(&[]);
    let answer = workshop.path("contest/sum/1.ok");
    let body = format!(
        r#"remove({answer:?}); fopen({answer:?}, "w");
        if (!fopen("/dev/null", "w") || !fopen("/dev/stderr", "w") || !fopen("log", "w")) abort();
        fputs("7", fopen("/dev/stdout", "w"));"#
    );
    workshop.write("class/Ana/sum.c", c_program(&body));
    let printed = workshop.expect(GRADE, 0, &["Ana    100"]);
    if is_available("Landlock", !printed.contains("no Landlock")) {
        assert_eq!(workshop.read(answer), "7");
    }
}

#[test]
fn a_broken_compiler_or_runtime_is_nobodys_verdict() {
    let workshop = class(&[("Ana", "")]);
    let with_stubs = |line: &str, parts: &[&str]| {
        let path = format!("{}:{}", workshop.path("bin").display(), env!("PATH"));
        expect(workshop.enter(program(), line).env("PATH", path), 2, parts);
    };
    workshop.write("class/Bob/sum.py", "print(7)");
    for stub in ["echo Install it from the Store; exit 1", "exit 0"] {
        workshop.script("bin/python3", stub);
        with_stubs(GRADE, &["`python3` fails even on a trivial program"]);
        assert!(!workshop.path("marks").exists());
    }
    let both = format!("{JUDGE} class/Ana/sum.c class/Bob/sum.py");
    with_stubs(&both, &["sum.c   1/1  AC", "sum.py  0/1  not judged"]);

    if has("javac") {
        workshop.script("bin/java", "echo UnsupportedClassVersionError >&2; exit 1");
        workshop.write("A.java", "class A { public static void main(String[] words) {} }");
        with_stubs(&format!("{JUDGE} A.java"), &["UnsupportedClassVersionError"]);
    }
}

#[test]
fn a_traceback_that_a_checker_repeats_is_one_pupils_wrong_answer() {
    let workshop = class(&[("Ana", ""), ("Bob", r#"puts("Traceback (most recent call last):");"#)]);
    for stream in ["1", "2"] {
        workshop.script("checker", &format!(r#"cat "$2" >&{stream}; [ "$(cat "$2")" = 7 ]"#));
        workshop.expect(&format!("{GRADE} --checker checker"), 0, &["Ana    100", "Bob      0"]);
    }
    workshop.write("checker.py", "1 / 0");
    let call = format!("{JUDGE} class/Ana/sum.c --checker checker.py");
    workshop.expect(&call, 2, &["the checker checker.py failed", "ZeroDivisionError"]);
}

#[test]
fn what_cannot_be_written_is_found_before_the_judging() {
    let workshop = class(&[("Ana", "")]);
    // The checker leaves a mark whenever it is asked.
    workshop.script("marker", &format!("touch {:?}; exit 1", workshop.path("ran")));
    let check = format!("{JUDGE} class/Ana/sum.c --checker marker --json");
    let grade = "grade class --tests contest --checker marker --out";
    workshop.expect(&format!("{check} no/all.json"), 2, &["cannot write no/all.json"]);
    workshop.expect(&format!("{grade} marker/marks"), 2, &["marker/marks"]);
    assert!(!workshop.path("ran").exists());
    workshop.expect(&format!("{grade} marks"), 0, &[]);
    assert!(workshop.path("ran").exists());
    workshop.expect(&format!("{check} /dev/stdout"), 1, &[r#""verdict": "WA""#]);
}

#[test]
fn a_script_needs_no_execute_bit() {
    Workshop::new().judge("plain.sh", "#!/bin/sh\necho 7", 0, &["1/1  AC"]);
}

#[test]
fn names_and_messages_cannot_steer_the_terminal() {
    let workshop = Workshop::new();
    workshop.script("seven", "echo 7");
    workshop.script("checker", r"printf '\033[2J\r' >&2; exit 3");
    workshop.write("tests/\x1B[2J\r.in", "");
    let printed = workshop.expect(&format!("{JUDGE} seven --checker checker"), 2, &[r"\u{1b}[2J"]);
    assert!(!printed.contains(['\x1B', '\r']), "{printed}");
}

/// Only root, or a user with namespaces, can have a disk of its own.
#[test]
fn a_full_disk_is_nobodys_verdict() {
    let workshop = Workshop::new();
    fs::create_dir(workshop.path("disk")).unwrap();
    let on_disk = |size: &str, program: &str, line: &str| {
        let script = r#"mount -t tmpfs -o size=$0 none disk && TMPDIR=disk exec "$@""#;
        let mut unshare = Command::new("unshare");
        unshare.args(["-rm", "sh", "-c", script, size, program]);
        workshop.enter(unshare, line)
    };
    let trial = on_disk("600k", "ls", "disk").output();
    if !is_available("a way to mount a disk", trial.is_ok_and(|output| output.status.success())) {
        return;
    }
    workshop.script("padded", "head -c 900000 /dev/zero | tr '\\0' ' '; echo 7");
    workshop.write("ana.c", c_program(r#"static char big[2 << 20] = "7"; puts(big);"#));
    // The assembler's file fills even a disk that has room for any usual program.
    workshop.write("huge.c", c_program(r#"static char big[60 << 20] = "7"; puts(big);"#));
    let on_small_disk =
        |size, solution| on_disk(size, env!("CARGO_BIN_EXE_judge"), &format!("{JUDGE} {solution}"));
    expect(&mut on_small_disk("40m", "huge.c"), 2, &["too little room"]);
    // Here the linker is the one that fails, and a real mistake is still told from that.
    expect(&mut on_small_disk("100m", "huge.c"), 2, &["too little room"]);
    workshop.write("wrong.c", "#error no space left");
    expect(&mut on_small_disk("40m", "wrong.c"), 1, &["CE"]);
    for (solution, words) in [("padded", "No space left"), ("ana.c", "too little room")] {
        workshop.expect(&format!("{JUDGE} {solution}"), 0, &["1/1  AC"]);
        expect(&mut on_small_disk("600k", solution), 2, &[words]);
    }
}
