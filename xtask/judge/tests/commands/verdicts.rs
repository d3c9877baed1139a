//! Each verdict, and each fault that other judges have shipped.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use crate::program;
use crate::workshop::{JUDGE, Workshop, c_program, eventually, expect};

#[track_caller]
fn judge_c(workshop: &Workshop, flags: &str, body: &str, status: i32, parts: &[&str]) -> String {
    workshop.judge(format!("ana.c {flags}").trim_end(), c_program(body), status, parts)
}

fn add_tests(workshop: &Workshop, last: usize) {
    for case in 2..=last {
        workshop.write(format!("tests/{case}.in"), format!("{case} 4"));
        workshop.write(format!("tests/{case}.ok"), "7");
    }
}

#[test]
fn each_failure_gets_its_verdict_and_a_short_explanation() {
    let workshop = Workshop::new();
    let allocate =
        "volatile char *p = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 999) p[i] = 1;";
    for (body, parts) in [
        (r#"puts("8");"#, &["WA 1: expected `7`, got `8`\n", "    3 4\n"][..]),
        ("for (;;);", &["TLE 1: used more than 400 ms of CPU time", "right answer: 7"]),
        ("sleep(99);", &["TLE 1: was still running after 1.8 s"]),
        (&format!(r#"{allocate} puts("7");"#), &["MLE 1: used more than 16 MB"]),
        (&format!("{allocate} pause();"), &["MLE 1"]),
        (&format!("if (!fork()) {{ {allocate} }} pause();"), &["MLE 1"]),
        (r#"puts("7"); fflush(stdout); raise(SIGSEGV);"#, &["RE 1", "SIGSEGV"]),
        (
            r#"puts("7"); fputs("a\033[2J\n", stderr); return 3;"#,
            &["RE 1", "status: 3", r"a\u{1b}[2J"],
        ),
        (r#"int idle; puts("8");"#, &["compiler warnings", "unused variable"]),
        ("nonsense;", &["nonsense", "ana.c  0/1  CE"]),
    ] {
        let printed = judge_c(
            &workshop,
            "--time-limit 400 --memory-limit 16",
            body,
            1,
            &[parts, &["0 passed, 1 failed"]].concat(),
        );
        assert!(printed.len() < 1500 && !printed.contains('\x1B'), "{printed}");
    }
}

#[test]
fn memory_that_grows_slowly_is_always_mle() {
    let workshop = Workshop::new();
    add_tests(&workshop, 20);
    let body =
        "for (;;) { *(volatile char *)malloc(4000) = 1; for (volatile int i = 0; i < 9999; i++); }";
    judge_c(&workshop, "--memory-limit 8", body, 1, &["0/20  MLE 20"]);
}

#[test]
fn a_flood_is_cut_off_before_the_judge_could_hold_it() {
    let workshop = Workshop::new();
    workshop.write("tests.judge.toml", "output-limit-mb = 1");
    let check = |body, status, parts: &[&str]| {
        workshop.write("ana.c", c_program(body));
        workshop.expect("check --tests tests --solution ana.c", status, parts);
    };
    let counted = r#"static char block[4096]; long total = 0, n; signal(SIGXFSZ, SIG_IGN);
        while (total < 200 << 20 && (n = write(1, block, sizeof block)) > 0) total += n;
        fprintf(stderr, "wrote %ld", total);"#;
    check(counted, 1, &["OLE 1", "wrote 1048577\n"]);
    check(r#"for (;;) puts("7");"#, 1, &["OLE 1: wrote more than 1 MB to standard output"]);
    check(r#"FILE *f = fopen("log", "w"); for (;;) fputs("7", f);"#, 1, &["OLE 1", "MB to log"]);
    let many = r#"for (int i = 0;; i++) { char s[9]; sprintf(s, "%d", i); FILE *f = fopen(s, "w"); fprintf(f, "%99999s", s); fclose(f); }"#;
    check(many, 1, &["OLE 1: wrote more than 1 MB to its files together"]);
    // Neither debug output nor a long answer is a flood.
    check(r#"fprintf(stderr, "%3000000s", ""); puts("7");"#, 0, &["1/1  AC"]);
    workshop.write("tests/1.ok", "7\n".repeat(1 << 20));
    check(r#"for (int i = 0; i < 1 << 20; i++) puts("7");"#, 0, &["1/1  AC"]);
}

#[test]
fn the_system_too_limits_cpu_time() {
    let body =
        r#"struct rlimit cpu; getrlimit(RLIMIT_CPU, &cpu); puts(cpu.rlim_max < 5 ? "7" : "no");"#;
    judge_c(&Workshop::new(), "", body, 0, &["1/1  AC"]);
}

#[test]
#[ignore = "waits behind other programs"]
fn waiting_for_a_processor_is_no_time_out() {
    // At the lowest priority and beside a busy loop, 30 ms of work outlast the 1.2 s on the clock.
    let busy = "timeout 1.5 taskset -c 0 sh -c 'while :; do :; done'";
    let script = format!("{busy} & exec taskset -c 0 nice -n 19 \"$0\" \"$@\"");
    let workshop = Workshop::new();
    workshop.write("ana.c", c_program(r#"while (clock() < CLOCKS_PER_SEC / 30); puts("7");"#));
    expect(&mut workshop.enter(Command::new("gcc"), "ana.c -o ana"), 0, &[]);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).arg(program().get_program());
    expect(&mut workshop.enter(shell, &format!("{JUDGE} ana --time-limit 100")), 0, &["1/1  AC"]);
}

#[test]
fn right_solutions_pass_whatever_else_they_do() {
    let workshop = Workshop::new();
    workshop.write("tests/1.in", "3 4\n".repeat(500_000));
    for body in [
        // Leaves its input unread, with warnings that nobody needs to see.
        r#"int idle; puts("7");"#,
        // Would fill both pipes before reading.
        r#"printf("7%500000s", ""); fprintf(stderr, "%500000s", ""); while (getchar() != EOF);"#,
        // Needs a stack nearly as large as the memory limit.
        r#"volatile char deep[50 << 20]; for (int i = 50 << 20; i-- > 0; i -= 999) deep[i] = 7; printf("%d", deep[(50 << 20) - 1]);"#,
        // Must not see the judge's environment.
        r#"puts(getenv("XDG_CACHE_HOME") ? "no" : "7");"#,
        // Needs Kilonova's flags.
        r#"volatile double x = 49; printf("%.0f", ONLINE_JUDGE * pow(x, 0.5));"#,
    ] {
        let printed = judge_c(&workshop, "--memory-limit 64", body, 0, &["ana.c  1/1  AC"]);
        assert_eq!(
            printed.lines().filter(|line| !line.contains("Kilonova")).count(),
            2,
            "{printed}"
        );
    }
}

#[test]
fn the_judges_memory_is_not_the_solutions() {
    let workshop = Workshop::new();
    workshop.write("tests/1.ok", format!("7{}", " ".repeat(12 << 20)));
    judge_c(&workshop, "--memory-limit 8", r#"puts("7");"#, 0, &["1/1  AC"]);
}

#[test]
fn inherited_memory_is_never_mle() {
    let workshop = Workshop::new();
    add_tests(&workshop, 20);
    judge_c(
        &workshop,
        "--memory-limit 0.5",
        r#"puts("7");"#,
        0,
        &["the least that can be enforced"],
    );
}

#[test]
fn long_integers_are_not_compared_as_floats() {
    let workshop = Workshop::new();
    workshop.write("tests/1.ok", format!("1{:05119}", 0));
    let difference = "expected `…0000000000000`, got `…0000000000001` (character 5120 differs)";
    judge_c(&workshop, "", r#"printf("1%05119d", 1);"#, 1, &[difference]);
}

#[test]
fn three_time_outs_skip_the_rest_unless_points_are_at_stake() {
    let workshop = Workshop::new();
    add_tests(&workshop, 5);
    let body = r#"while (clock() < CLOCKS_PER_SEC / 20); puts("7");"#;
    let skipped = ["0/5  TLE 3  skipped 2", "0 passed, 3 failed, 2 skipped"];
    judge_c(&workshop, "--time-limit 10", body, 1, &skipped);
    workshop.write("tests/tests.txt", "1 20\n");
    judge_c(&workshop, "--time-limit 10", body, 1, &["0/5  TLE 5  0 points"]);
}

#[test]
fn a_file_problem_has_its_files_and_an_empty_standard_input() {
    let workshop = Workshop::new();
    let right = r#"int a, b; if (getchar() != EOF || fscanf(fopen("2a.in", "r"), "%d %d", &a, &b) != 2) abort();
        fprintf(fopen("2a.out", "wx"), "%d", a + b);"#;
    for (body, status, part) in [
        (right, 0, "1/1  AC"),
        (
            r#"puts("7");"#,
            1,
            "WA 1: printed its answer; this problem reads 2a.in and writes 2a.out",
        ),
        ("", 1, "WA 1: wrote nothing"),
        (r#"fopen("2a.out", "w");"#, 1, "WA 1: left 2a.out empty\n"),
        ("return 3;", 1, "RE 1: ended with exit status: 3; this problem reads 2a.in"),
    ] {
        judge_c(&workshop, "--files 2a", body, status, &[part]);
    }
}

/// A name for a process that no other test uses.
fn daemon_name(workshop: &Workshop) -> String {
    let folder = workshop.path("").file_name().unwrap().display().to_string();
    format!("daemon{}", folder.rsplit(' ').next().unwrap())
}

/// C that starts a daemon, in a session of its own, and waits until it has taken its name.
fn start_daemon(workshop: &Workshop) -> String {
    let name = daemon_name(workshop);
    format!(
        r#"if (!fork()) {{ setsid(); int prctl(int, ...); prctl(15, "{name}"); fopen("named", "w"); sleep(60); return 0; }}
        while (access("named", F_OK)) usleep(999);"#
    )
}

fn daemon_lives(workshop: &Workshop) -> bool {
    let name = format!("({})", daemon_name(workshop));
    let processes = Path::new("/proc").read_dir().unwrap().flatten();
    let mut stats = processes.flat_map(|process| fs::read_to_string(process.path().join("stat")));
    stats.any(|stat| stat.contains(&name) && !stat.contains(") Z "))
}

#[test]
fn no_child_outlives_its_run() {
    let workshop = Workshop::new();
    for (ending, status, verdict) in [(r#"puts("7");"#, 0, "1/1  AC"), ("pause();", 1, "TLE 1")] {
        judge_c(
            &workshop,
            "--time-limit 200",
            &(start_daemon(&workshop) + ending),
            status,
            &[verdict],
        );
        assert!(!daemon_lives(&workshop));
    }
}

#[test]
fn no_child_outlives_an_interrupted_or_killed_judge() {
    let workshop = Workshop::new();
    for signal in [Signal::SIGINT, Signal::SIGKILL] {
        workshop.write("ana.c", c_program(&(start_daemon(&workshop) + "sleep(60);")));
        let mut command = workshop.enter(program(), &format!("{JUDGE} ana.c --time-limit 60000"));
        let mut judge = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
        assert!(eventually(|| daemon_lives(&workshop)));
        killpg(Pid::from_raw(judge.id() as i32), signal).unwrap();
        judge.wait().unwrap();
        assert!(eventually(|| !daemon_lives(&workshop)), "after {signal}");
    }
}

#[test]
fn a_killed_supervisor_gives_no_verdict_and_leaves_no_survivor() {
    let workshop = Workshop::new();
    let body = start_daemon(&workshop) + "kill(getppid(), SIGKILL); sleep(60);";
    let printed = judge_c(&workshop, "", &body, 2, &["watches solutions ended with signal: 9"]);
    assert!(!printed.contains("RE"), "{printed}");
    assert!(!daemon_lives(&workshop));
}

#[test]
fn one_bad_file_costs_one_row_whatever_the_jobs() {
    let workshop = Workshop::new();
    workshop.write("a/ana.c", c_program(r#"puts("7");"#));
    workshop.write("a/bob.docx", "text");
    workshop.script("a/dan", "echo 8");
    workshop.script("a/eva", "exit 1");
    let rows = [
        "a/ana.c     1/1  AC",
        "a/bob.docx  0/1  not judged  it is no executable, and none of C (.c), C++",
        "a/dan       0/1  WA 1",
        "a/eva       0/1  RE 1",
        "a/ion.c     0/1  not judged  there is no file a/ion.c",
        "1 passed, 4 failed",
    ];
    let class = "a/ana.c a/bob.docx a/dan a/eva a/ion.c";
    let printed = workshop.expect(&format!("{JUDGE} {class} --jobs 3 --json all.json"), 1, &[]);
    assert!(
        printed.lines().count() == 6
            && printed.lines().zip(rows).all(|(line, row)| line.starts_with(row)),
        "{printed}"
    );
    assert_eq!(fs::read_dir(workshop.path("a")).unwrap().count(), 4);

    let json: serde_json::Value = serde_json::from_str(&workshop.read("all.json")).unwrap();
    let eva = &json["solutions"][3];
    let case = &json["solutions"][3]["cases"][0];
    assert_eq!([&eva["file"], &case["name"], &case["verdict"]], ["a/eva", "1", "RE"]);
    assert_eq!(case["reason"], "ended with exit status: 1");
}

#[test]
fn a_wrong_call_is_no_verdict() {
    let workshop = Workshop::new();
    workshop.write("ana.cpp", "int main() {}");
    workshop.judge("ana.kt", "fun main() {}", 2, &["ana.kt: it is no executable, and none of"]);
    workshop.expect(&format!("{JUDGE} nobody.c"), 2, &["there is no file nobody.c"]);
    for limit in ["--time-limit 0", "--memory-limit 1e9", "--files ../a", "--jobs 0"] {
        workshop.expect(&format!("{JUDGE} ana.cpp {limit}"), 2, &["invalid value"]);
    }
    workshop.expect("check", 2, &["`judge sol.cpp`"]);
    workshop.expect("check nope", 2, &["needs `cargo xtask`"]);
    let mut without_compilers = workshop.enter(program(), &format!("{JUDGE} ana.cpp"));
    expect(
        without_compilers.env("CXX", "nowhere++"),
        2,
        &["cannot run `nowhere++`; is it installed?"],
    );
}
