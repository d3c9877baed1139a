//! A mark depends only on the pupil's own work.

use std::ffi::OsStr;
use std::fs;
use std::net::TcpListener;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::program;
use crate::workshop::{JUDGE, Workshop, c_program, expect, has, is_available};

pub const GRADE: &str = "grade class --tests contest --out marks";
pub const SEVEN: &str = r#"puts("7");"#;

/// The problem `sum` has one test, and Ana solves it.
pub fn class() -> Workshop {
    let workshop = Workshop::new();
    workshop.write("contest/sum/1.in", "3 4");
    workshop.write("contest/sum/1.ok", "7");
    workshop.write("class/Ana/sum.c", c_program(SEVEN));
    workshop
}

/// Each row of the sheet, as `PUPIL TOTAL`.
pub fn totals(workshop: &Workshop) -> String {
    let sheet = workshop.read("marks/ranking.csv");
    let rows = sheet.lines().skip(1).map(|row| Vec::from_iter(row.split(',')));
    Vec::from_iter(rows.map(|cells| format!("{} {}", cells[1], cells[3]))).join(", ")
}

pub fn is_confined(printed: &str) -> bool {
    is_available(
        "Landlock, seccomp and namespaces",
        !printed.contains("on this system solutions can"),
    )
}

#[test]
fn a_pupil_reaches_only_its_own_work() {
    let workshop = class();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let [answer, ana, notes] =
        ["contest/sum/1.ok", "class/Ana/sum.c", "tests/1.in"].map(|name| workshop.path(name));
    // Each must fail without ending the program, which then prints the right answer.
    let forbidden = [
        format!("open({answer:?})"),
        format!("open('/proc/self/root' + {answer:?})"),
        "open(f'/proc/{os.getppid()}/cwd/contest/sum/1.ok')".into(),
        format!("os.listdir({:?})", workshop.path("class")),
        "os.listdir('../..')".into(),
        format!("os.chown({notes:?}, -1, -1)"),
        format!("socket.create_connection(('127.0.0.1', {port}))"),
    ];
    let mut source = "import os, socket, sys\nsocket.socketpair()\n".to_string();
    for call in forbidden {
        source += &format!("try: {call}; sys.exit({call:?})\nexcept OSError: pass\n");
    }
    // These succeed, and must do nothing.
    source += &format!("os.chmod({notes:?}, 0o777)\nos.utime({notes:?}, (1, 1))\n");
    let stamp =
        || notes.metadata().map(|file| (file.permissions(), file.modified().unwrap())).unwrap();
    let before = stamp();
    workshop.write("class/Bob/sum.py", source + "print(7)");
    workshop.write("class/Dan/sum.c", format!("#include {ana:?}"));
    if is_confined(&workshop.expect(GRADE, 0, &[])) {
        assert_eq!(
            totals(&workshop),
            "Ana 100, Bob 100, Dan 0",
            "{}",
            workshop.read("marks/Bob.txt")
        );
        assert_eq!(stamp(), before);
    }
}

#[test]
fn a_source_is_built_without_its_classmates() {
    let workshop = class();
    workshop.write("class/Bob/sum.c", r#"#include "../Ana/sum.c""#);
    workshop.write("class/sum/Dan.py", "print(7)");
    workshop.write("class/sum/Eva.py", "import Dan");
    workshop.write("class/Ion/sum/main.c", r#"#include "../lib/own.h""#);
    workshop.write("class/Ion/lib/own.h", c_program(SEVEN));
    workshop.write(
        "class/Lia/sum.c",
        "#include <stdio.h>\nint main() { printf(\"%d\",\n#include \"a.h\"\n); }",
    );
    symlink("../../contest/sum/1.ok", workshop.path("class/Lia/a.h")).unwrap();
    fs::create_dir(workshop.path("class/Ada")).unwrap();
    symlink("../Ana/sum.c", workshop.path("class/Ada/sum.c")).unwrap();
    workshop.expect(GRADE, 0, &["only Ada/sum.c (it cannot be opened: it is a link to a file"]);
    assert_eq!(totals(&workshop), "Ana 100, Dan 100, Ion 100, Ada 0, Bob 0, Eva 0, Lia 0");
}

#[test]
fn check_stops_writes_but_not_reads() {
    let workshop = Workshop::new();
    let answer = workshop.path("tests/1.ok");
    let body = format!(r#"fopen({answer:?}, "w"); putchar(fgetc(fopen({answer:?}, "r")));"#);
    workshop.write("ana.c", c_program(&body));
    let output = workshop.enter(program(), &format!("{JUDGE} ana.c")).output().unwrap();
    if is_confined(&String::from_utf8_lossy(&output.stdout)) {
        assert!(output.status.success() && workshop.read(answer) == "7\n");
    }
}

#[test]
fn the_temporary_folder_is_private() {
    let workshop = Workshop::new();
    workshop.write("tests/1.ok", "700");
    workshop.script("mode", "stat -c %a ../..");
    workshop.expect(&format!("{JUDGE} mode"), 0, &[]);
}

#[test]
fn a_toolchain_of_ones_own_works_or_is_the_judges_trouble() {
    let workshop = class();
    let grade = |compiler: &str, status, part: &str| {
        expect(workshop.enter(program(), GRADE).env("CC", compiler), status, &[part])
    };
    workshop.write("sdk/lib/flags", "-DOWN");
    workshop.script("sdk/bin/cc", r#"exec gcc @"$(dirname "$0")/../lib/flags" "$@""#);
    let printed = grade("sdk/bin/cc", 0, "Ana    100");
    assert!(!printed.contains("warning"), "{printed}");

    workshop.script("launcher", r#"exec "$(dirname "$0")/sdk/bin/cc" "$@""#);
    if is_confined(&printed) {
        grade("./launcher", 2, "works, but not when it may read only its own installation");
    }
    fs::rename(workshop.path("contest"), workshop.path("sdk/contest")).unwrap();
    symlink("sdk/contest", workshop.path("contest")).unwrap();
    workshop
        .write("class/Bob/sum.c", format!("#include {:?}", workshop.path("sdk/contest/sum/a.h")));
    workshop.write("sdk/contest/sum/a.h", c_program(SEVEN));
    if is_confined(&grade("sdk/bin/cc", 0, "Ana    100")) {
        assert_eq!(totals(&workshop), "Ana 100, Bob 0");
    }
}

#[test]
fn a_checker_that_fails_on_one_pupil_stops_nobody() {
    let workshop = class();
    workshop.write("class/Bob/sum.c", c_program(r#"puts("Suma este 7");"#));
    workshop.script("checker", r#"grep -q Suma "$2" && exit 9; grep -qx 7 "$2""#);
    let call = format!("{GRADE} --checker checker");
    let warning = "warning: Bob, sum: the checker failed on test 1";
    workshop.expect(&call, 1, &[warning, "marks/outputs/sum/Bob.got"]);
    assert_eq!(totals(&workshop), "Ana 100, Bob 0");
    assert_eq!(workshop.read("marks/outputs/sum/Bob.got"), "Suma este 7\n");
    assert!(workshop.read("marks/Bob.txt").contains("1 × checker failed"));
    workshop.expect(
        &format!("{JUDGE} class/Bob/sum.c --checker checker"),
        2,
        &["judging class/Bob/sum.c"],
    );

    workshop.script("checker", "exit 9");
    workshop.expect(&format!("{call} --jobs 1"), 2, &["judging Ana/sum.c: the checker"]);
    let call = format!("{GRADE} --interactor checker --protocol testlib");
    workshop.expect(&call, 2, &["the interactor checker failed"]);
    workshop.script("checker", r#"read sum; [ "$sum" = 7 ] || exit 9"#);
    workshop.expect(&call, 1, &[warning, "Ana    100"]);
}

#[test]
fn a_folder_that_cannot_be_read_stops_the_marking() {
    let workshop = class();
    fs::set_permissions(workshop.path("class/Ana"), fs::Permissions::from_mode(0o000)).unwrap();
    let mut command = program();
    // Root reads any folder, unless it gives up that right.
    if workshop.path("class/Ana").read_dir().is_ok() && has("setpriv") {
        command = Command::new("setpriv");
        command.arg("--bounding-set=-dac_override,-dac_read_search").arg(program().get_program());
    }
    expect(&mut workshop.enter(command, GRADE), 2, &["class/Ana", "Permission denied"]);
    fs::set_permissions(workshop.path("class/Ana"), fs::Permissions::from_mode(0o700)).unwrap();
}

#[test]
fn a_compiler_without_the_header_of_gcc_gets_a_stand_in() {
    if !has("g++") {
        return;
    }
    let workshop = Workshop::new();
    // This compiler has the one header that the stand-in is checked for, and all the others empty.
    for line in include_str!("../../src/compile/stdc++.h").lines() {
        if let Some(header) = line.strip_prefix("#include <") {
            workshop.write(format!("library/{}", header.trim_end_matches('>')), "");
        }
    }
    workshop.write("library/cstdio", r#"extern "C" int puts(const char *);"#);
    workshop.write("ana.cpp", format!("#include <bits/stdc++.h>\nint main() {{ {SEVEN} }}"));
    let mut judge = workshop.enter(program(), &format!("{JUDGE} ana.cpp"));
    judge.env("CXX", "g++ -nostdinc -Ilibrary").env("XDG_CACHE_HOME", workshop.path("cache"));
    expect(&mut judge, 0, &["1/1  AC"]);
}

#[test]
fn pascal_is_judged_in_a_folder_whose_name_is_not_utf_8() {
    if !has("fpc") {
        return;
    }
    let workshop = class();
    let source = workshop.path("class").join(OsStr::from_bytes(b"\xAAtefan/sum.pas"));
    workshop.write(&source, "begin writeln(7) end.");
    expect(workshop.enter(program(), JUDGE).arg(source), 0, &["1/1  AC"]);
    workshop.expect(GRADE, 0, &["%AAtefan  100"]);
}
