//! Each verdict, and each fault that other judges have shipped.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use crate::workshop::{Workshop, expect, has, xtask};

const JUDGE: &str = "check-fixtures demo --tests tests --solution";

/// A workshop with one test, whose answer is 7.
fn workshop() -> Workshop {
    let workshop = Workshop::new();
    workshop.write("tests/1.in", "3 4\n");
    workshop.write("tests/1.ok", "7\n");
    workshop
}

fn c_program(body: &str) -> String {
    let headers = ["math", "signal", "stdio", "stdlib", "string", "time", "unistd"];
    let includes = headers.map(|header| format!("#include <{header}.h>\n")).concat();
    format!("{includes}int main(void) {{ {body} }}\n")
}

#[track_caller]
fn judge_c(workshop: &Workshop, body: &str, status: i32, parts: &[&str]) -> String {
    workshop.write("ana.c", c_program(body));
    workshop.expect(&format!("{JUDGE} ana.c"), status, parts)
}

#[test]
fn each_failure_gets_its_verdict_and_a_short_explanation() {
    let workshop = workshop();
    let allocate =
        "volatile char *p = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 999) p[i] = 1;";
    for (body, parts) in [
        (
            r#"puts("8");"#,
            &["WA 1: expected `7`, got `8`\n", "    3 4\n", "-- --explain tests/1.in"][..],
        ),
        ("for (;;);", &["TLE 1: used more than 1000 ms of CPU time", "right answer: 7"]),
        ("sleep(99);", &["TLE 1: was still running after 3."]),
        (&format!(r#"{allocate} puts("7");"#), &["MLE 1: used more than 64 MB"]),
        (&format!("if (!fork()) {{ {allocate} }} pause();"), &["MLE 1"]),
        (r#"for (;;) puts("7");"#, &["OLE 1: wrote more than 1 MB to standard output"]),
        (r#"for (;;) fputs("debugging a loop", stderr);"#, &["OLE 1", "to standard error"]),
        (r#"FILE *f = fopen("log", "w"); for (;;) fputs("7", f);"#, &["OLE 1", "MB to log"]),
        (r#"puts("7"); fflush(stdout); raise(SIGSEGV);"#, &["RE 1", "SIGSEGV"]),
        (
            r#"puts("7"); fputs("a\033[2J\n", stderr); return 3;"#,
            &["RE 1", "status: 3", r"a\u{1b}[2J"],
        ),
        (r#"int idle; puts("8");"#, &["compiler warnings", "unused variable"]),
        ("nonsense;", &["nonsense", "ana.c  0/1  CE"]),
    ] {
        let printed = judge_c(&workshop, body, 1, &[parts, &["0 passed, 1 failed"]].concat());
        assert!(printed.len() < 1500 && !printed.contains('\x1B'), "{printed}");
    }
}

#[test]
fn memory_that_grows_slowly_is_always_mle() {
    let workshop = workshop();
    workshop.edit("crates/demo/Cargo.toml", "memory-limit-mb = 64", "memory-limit-mb = 8");
    for case in 2..=20 {
        workshop.write(format!("tests/{case}.in"), "3 4");
        workshop.write(format!("tests/{case}.ok"), "7");
    }
    let body =
        "for (;;) { *(volatile char *)malloc(4000) = 1; for (volatile int i = 0; i < 9999; i++); }";
    judge_c(&workshop, body, 1, &["0/20  MLE 20"]);
}

#[test]
fn a_flood_is_cut_off_before_the_judge_could_hold_it() {
    let body = r#"static char block[4096]; long total = 0, n; signal(SIGXFSZ, SIG_IGN);
        while (total < 200 << 20 && (n = write(1, block, sizeof block)) > 0) total += n;
        fprintf(stderr, "wrote %ld", total);"#;
    judge_c(&workshop(), body, 1, &["OLE 1", "wrote 1048577\n"]);
}

#[test]
fn right_solutions_pass_whatever_else_they_do() {
    let workshop = workshop();
    workshop.write("tests/1.in", "3 4\n".repeat(500_000));
    for body in [
        // Leaves its input unread, with warnings that nobody needs to see.
        r#"int idle; puts("7");"#,
        // Would fill both pipes before reading.
        r#"printf("%500000s", ""); fprintf(stderr, "%500000s", ""); while (getchar() != EOF); puts("7");"#,
        // Needs a stack nearly as large as the memory limit.
        r#"volatile char deep[50 << 20]; for (int i = 50 << 20; i-- > 0; i -= 999) deep[i] = 7; printf("%d", deep[(50 << 20) - 1]);"#,
        // Needs Kilonova's flags.
        r#"volatile double x = 49; printf("%.0f", ONLINE_JUDGE * pow(x, 0.5));"#,
    ] {
        assert_eq!(judge_c(&workshop, body, 0, &["ana.c  1/1  AC"]).lines().count(), 2);
    }
}

#[test]
fn the_judges_memory_is_not_the_solutions() {
    let workshop = workshop();
    workshop.edit("crates/demo/Cargo.toml", "memory-limit-mb = 64", "memory-limit-mb = 8");
    workshop.write("tests/1.ok", format!("7{}", " ".repeat(12 << 20)));
    judge_c(&workshop, r#"puts("7");"#, 0, &["1/1  AC"]);
}

#[test]
fn long_integers_are_not_compared_as_floats() {
    let workshop = workshop();
    workshop.write("tests/1.ok", format!("1{:05119}", 0));
    let difference = "expected `…0000000000000`, got `…0000000000001` (character 5120 differs)";
    judge_c(&workshop, r#"printf("1%05119d", 1);"#, 1, &[difference]);
}

#[test]
fn three_time_outs_skip_the_rest() {
    let workshop = workshop();
    workshop.edit("crates/demo/Cargo.toml", "time-limit-ms = 1000", "time-limit-ms = 10");
    for file in ["2.in", "2.ok", "3.in", "3.ok", "4.in", "4.ok", "5.in", "5.ok"] {
        workshop.write(format!("tests/{file}"), "7");
    }
    let body = r#"while (clock() < CLOCKS_PER_SEC / 20); puts("7");"#;
    judge_c(&workshop, body, 1, &["0/5  TLE 3  skipped 2", "0 passed, 3 failed, 2 skipped"]);
}

#[test]
fn a_file_problem_has_its_files_and_an_empty_standard_input() {
    let workshop = workshop();
    workshop.edit("crates/demo/Cargo.toml", "uses-files = false", "uses-files = true");
    let body = r#"int a, b; if (getchar() != EOF || fscanf(fopen("demo.in", "r"), "%d %d", &a, &b) != 2) abort();
        fprintf(fopen("demo.out", "wx"), "%d", a + b);"#;
    judge_c(&workshop, body, 0, &["1/1  AC"]);
    judge_c(
        &workshop,
        r#"puts("7");"#,
        1,
        &["WA 1: printed its answer; this problem reads demo.in and writes demo.out"],
    );
    judge_c(&workshop, "", 1, &["WA 1: wrote nothing"]);
}

/// C that starts a daemon, in a session of its own, and waits until it has noted its ID.
fn start_daemon(workshop: &Workshop) -> String {
    let [draft, note] = ["draft", "pid"].map(|name| workshop.path(name));
    let _ = fs::remove_file(&note);
    format!(
        r#"if (!fork()) {{ setsid(); FILE *f = fopen({draft:?}, "w"); fprintf(f, "%d", getpid()); fclose(f);
        rename({draft:?}, {note:?}); sleep(60); return 0; }} while (access({note:?}, F_OK)) usleep(999);"#
    )
}

fn daemon_lives(workshop: &Workshop) -> bool {
    Path::new("/proc").join(workshop.read("pid")).exists()
}

#[test]
fn no_child_outlives_its_run() {
    let workshop = workshop();
    for (ending, status, verdict) in [(r#"puts("7");"#, 0, "1/1  AC"), ("pause();", 1, "TLE 1")] {
        judge_c(&workshop, &(start_daemon(&workshop) + ending), status, &[verdict]);
        assert!(!daemon_lives(&workshop));
    }
}

#[test]
fn no_child_outlives_an_interrupted_or_killed_judge() {
    let eventually = |condition: &dyn Fn() -> bool| {
        (0..3000).any(|_| {
            thread::sleep(Duration::from_millis(10));
            condition()
        })
    };
    let workshop = workshop();
    workshop.edit("crates/demo/Cargo.toml", "time-limit-ms = 1000", "time-limit-ms = 60000");
    for signal in [Signal::SIGINT, Signal::SIGKILL] {
        workshop.write("ana.c", c_program(&(start_daemon(&workshop) + "sleep(60);")));
        let mut command = workshop.enter(xtask(), &format!("{JUDGE} ana.c"));
        let mut judge = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
        assert!(eventually(&|| workshop.path("pid").exists()));
        killpg(Pid::from_raw(judge.id() as i32), signal).unwrap();
        judge.wait().unwrap();
        assert!(eventually(&|| !daemon_lives(&workshop)), "after {signal}");
    }
}

#[test]
fn a_class_gets_a_row_each_in_any_language() {
    if !has("g++") || !has("python3") {
        return;
    }
    let workshop = workshop();
    workshop.write("a/ana.v2.rs", r#"fn main() { println!("7") }"#);
    workshop.write(
        "a/bob.CPP",
        "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a * b; }",
    );
    workshop.write("a/dan.py", "print(sum(map(int, input().split())))");
    workshop.write("a/ion.py", "print(");
    fs::copy("/bin/false", workshop.path("a/eva")).unwrap();
    let rows = [
        "a/ana.v2.rs  1/1  AC",
        "a/bob.CPP    0/1  WA 1",
        "a/dan.py     1/1  AC",
        "a/ion.py     0/1  CE",
        "a/eva        0/1  RE 1",
    ];
    let printed = workshop.expect(
        &format!("{JUDGE} a/ana.v2.rs a/bob.CPP a/dan.py a/ion.py a/eva"),
        1,
        &rows,
    );
    assert_eq!(printed.lines().skip(5).collect::<Vec<_>>(), ["2 passed, 3 failed"]);
    assert_eq!(fs::read_dir(workshop.path("a")).unwrap().count(), 5);
}

#[test]
fn a_wrong_call_is_no_verdict() {
    let workshop = workshop();
    workshop.write("ana.java", "class Ana {}");
    workshop.write("ana.cpp", "int main() {}");
    workshop.expect(&format!("{JUDGE} ana.java"), 2, &["ana.java is no .rs, .cpp, .c or .py file"]);
    workshop.expect(&format!("{JUDGE} nobody.c"), 2, &["there is no file nobody.c"]);
    workshop.expect("check-fixtures --solution ana.cpp", 2, &["exactly one problem"]);
    workshop.expect("check-fixtures nope", 2, &["no problem is called `nope`; there are demo"]);
    let mut without_compilers = workshop.enter(xtask(), &format!("{JUDGE} ana.cpp"));
    expect(without_compilers.env("PATH", ""), 2, &["cannot run `g++`; is it installed?"]);
}
