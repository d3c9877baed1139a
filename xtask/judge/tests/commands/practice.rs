//! The short calls, `run`, and what a failure leaves behind.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

use crate::workshop::{Workshop, c_program};

const ECHO: &str = "print(input())";

fn with_tests(names: &[&str]) -> Workshop {
    let workshop = Workshop::new();
    std::fs::remove_dir_all(workshop.path("tests")).unwrap();
    for name in names {
        workshop.write(format!("{name}.in"), format!("{name}\n"));
        workshop.write(format!("{name}.out"), format!("{name}\n"));
    }
    workshop
}

#[test]
fn the_tests_are_the_first_that_lie_beside_the_solution() {
    let places = ["a", "tests/a", "tests", "test"];
    let workshop = with_tests(&["1"]);
    workshop.write("a.py", "print()");
    workshop.expect("a.py", 1, &["input, from 1.in"]);
    for place in places.iter().rev() {
        workshop.write(format!("{place}/1.in"), "1");
        workshop.write(format!("{place}/1.ok"), "1");
        workshop.expect("a.py", 1, &[&format!("input, from {place}/1.in")]);
    }
}

#[test]
fn each_solution_gets_the_loose_tests_of_its_name() {
    let workshop = with_tests(&["a1", "a-2", "ab1", "b", "deeper/a3"]);
    for solution in ["a.py", "b.py", "c.py"] {
        workshop.write(solution, ECHO);
    }
    let rows = ["a.py  2/2", "b.py  1/1", "c.py  1/1", "leaving out 2 tests: ab1.in, b.in"];
    workshop.expect("a.py b.py c.py", 0, &rows);
    workshop.expect("a.py --only a*1", 0, &["1/1"]);
    workshop.expect("a.py --only z", 2, &["`z` fits no test", "a-2, a1"]);
    workshop.expect("check c.py --tests b.in", 0, &["1/1"]);
}

#[test]
fn every_command_gives_one_verdict() {
    let workshop = with_tests(&["1"]);
    workshop.script("near", "read n; echo $n.1 >near.out");
    workshop.script("exact", "cat >near.out");
    workshop.script("gen", "echo $1");
    workshop.write("near.judge.toml", "tolerance = 0.5\noutput-file = 'near.out'");
    for call in [
        "near",
        "near --tests 1.in",
        "stress --solution near --reference exact --generator gen --runs 2",
    ] {
        workshop.expect(call, 0, &["taking settings from near.judge.toml"]);
    }
    workshop.expect("run near 1.in", 0, &["1.1\n"]);
}

#[test]
fn several_solutions_get_a_row_each_and_stop_no_other() {
    let workshop = with_tests(&["1"]);
    workshop.write("wrong.py", "print(2)");
    workshop.write("a.xyz", "");
    workshop.write("b.py", ECHO);
    let rows = ["wrong.py  0/1  WA 1", "a.xyz     0/1  not judged", "b.py      1/1  AC"];
    let text = workshop.expect("wrong.py a.xyz b.py", 1, &rows);
    assert!(!text.contains("judge-failures"), "{text}");
}

#[test]
fn what_a_solution_wrote_beside_itself_is_no_answer() {
    let workshop = with_tests(&["1", "sum"]);
    workshop.write("sum.py", r#"open("sum.out", "w").write(open("sum.in").read())"#);
    workshop.write("sum.judge.toml", "files = 'sum'");
    workshop.write("sum.out", "stale");
    workshop.expect("sum.py", 0, &["1/1"]);
    workshop.expect("run sum.py 1.in", 0, &["1\n"]);
}

#[test]
fn a_wrong_call_shows_the_right_one() {
    let workshop = with_tests(&[]);
    workshop.write("a.py", ECHO);
    workshop.expect("a.py", 2, &["1.in", "1.out", "judge run a.py"]);
    workshop.write("cases/1.in", "1");
    workshop.expect("a.py cases", 2, &["`judge a.py --tests cases`"]);
    workshop.expect("a.py cases/1.in", 2, &["`judge run a.py cases/1.in`"]);
    workshop.expect(
        "stress a.py",
        2,
        &["give --generator", "`judge stress sol.cpp brute.cpp gen.py`"],
    );
    workshop.expect("chekc", 2, &["there is no command `chekc`"]);
}

#[test]
fn run_passes_both_streams_through_and_then_says_how_it_ended() {
    let workshop = Workshop::new();
    workshop.write(
        "a.py",
        "import sys\nprint('x' * 99999, file=sys.stderr)\nsys.exit(int(input('?')))",
    );
    let mut command = workshop.enter(crate::program(), "run a.py");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"3\n").unwrap();
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(1), &b"?"[..]));
    assert!(said.starts_with(&format!("{}\nRE: ended with exit status: 3\n", "x".repeat(99999))));

    workshop.write("loop.c", c_program("for (;;);"));
    workshop.write("input", "");
    workshop.expect("run loop.c input --time-limit 50", 1, &["TLE", "of 50 ms"]);
    workshop.expect("run a.py missing", 2, &["there is no file missing"]);
}

#[test]
fn the_saved_output_and_standard_error_are_those_of_the_latest_run() {
    let workshop = with_tests(&["1"]);
    workshop.script("a", "seq 20000 >&2; echo 7");
    workshop.expect("a", 1, &["standard error: judge-failures/1.err"]);
    assert_eq!(workshop.read("judge-failures/1.err").lines().count(), 20000);
    workshop.script("a", "echo 8");
    workshop.expect("a", 1, &["output: judge-failures/1.got"]);
    assert_eq!(workshop.read("judge-failures/1.got"), "8\n");
    assert!(!workshop.path("judge-failures/1.err").exists());
    workshop.script("a", "cat");
    workshop.expect("a", 0, &[]);
    assert!(!workshop.path("judge-failures/1.got").exists());
}

#[test]
fn a_compile_error_shows_the_first_and_saves_the_rest() {
    let workshop = with_tests(&["1"]);
    workshop.write("a.c", "int main(void) {\n first++;\n second++;\n}");
    for call in ["a.c", "run a.c 1.in"] {
        let text = workshop.expect(call, 1, &["first++;", "judge-failures/a.c.log"]);
        assert!(!text.contains("second"), "{text}");
    }
    assert!(workshop.read("judge-failures/a.c.log").contains("second++"));
}

#[test]
fn an_interactive_failure_shows_its_dialogue() {
    let workshop = with_tests(&["1"]);
    workshop.script("asks", "echo 12; read got; [ $got = 24 ]");
    workshop.script("a", "read n; echo $((3 * n))");
    workshop.expect(
        "a --interactor asks --protocol testlib",
        1,
        &["interactor: 12\n", "solution:   36\n"],
    );
    assert_eq!(workshop.read("judge-failures/1.dialogue"), "interactor: 12\nsolution:   36\n");
}

#[test]
fn ctrl_c_during_stress_explains_the_failure_that_was_found() {
    let workshop = Workshop::new();
    workshop.script("gen", "sleep 0.1; echo $1");
    workshop.script("right", "echo 1");
    workshop.script("wrong", "echo 2");
    let line = "stress --solution wrong --reference right --generator gen --seed 4 --runs 100000";
    let mut child = workshop.enter(crate::program(), line).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stdout.take().unwrap());
    let mut text = String::new();
    said.read_line(&mut text).unwrap();
    assert!(text.starts_with("a failure with --seed 4"), "{text}");
    assert!(workshop.path(text.trim_end().rsplit(' ').next().unwrap()).is_file());
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    said.read_to_string(&mut text).unwrap();
    assert!(text.contains("expected `1`, got `2`") && text.contains(".in tests/seed-"), "{text}");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn stress_warns_if_fewer_than_half_of_the_inputs_are_distinct() {
    let workshop = Workshop::new();
    workshop.script("gen", "echo $(($1 % 2))");
    workshop.script("same", "cat");
    let line = "stress --solution same --reference same --generator gen --seed 1 --runs";
    workshop.expect(&format!("{line} 5"), 0, &["warning: only 2 of the 5 inputs"]);
    assert!(
        !workshop.expect(&format!("{line} 4"), 0, &["distinct inputs: 2 of 4"]).contains("warning")
    );
}
