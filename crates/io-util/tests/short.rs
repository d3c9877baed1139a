//! `solve`, `get`, `list` and `line`, tried on a real process.

mod desk;

use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use desk::{run, Desk};
use io_util::reference::Rng;

fn outcome(input: &str) -> String {
    run(&mut Desk::with(&[]).command("short", input))
}

#[test]
fn values_are_read_by_their_types_and_written_with_spaces() {
    let input = "\u{FEFF}mixed ab -3\r\n4 2.5 pair 2 1 ș 7 # end \0 what is left is never read";
    assert_eq!(outcome(input), "0|ready\nb 97 4 -3 2.5 0.5\n\n2.50|1 2 3 4 5 six\n0 ș 6 #\n|");
}

#[test]
fn bad_input_gets_its_place_and_cause() {
    for (input, message) in [
        ("pair 2 1 a\n0 b", "2:1: error: value 2 of 2 is `0`; it must be at least 1"),
        ("pair 1 1 ab", "1:10: error: value 1 of 1 is `ab`; it must be one character"),
        ("double x", "1:8: error: the next value is `x`; it must be a whole number"),
        ("mixed ab 1", "1:11: error: expected the next value, but the input ends"),
        (
            "i64 4000000000 1",
            "1:17: error: expected value 2 of 4000000000, but the input ends after 1",
        ),
    ] {
        assert_eq!(outcome(input), format!("1|ready\n|<stdin>:{message}\n"));
    }
}

/// The toy writes the `values` twice, and `to_string` says how.
fn check_integers<T: Display>(kind: &str, values: impl Iterator<Item = T>) {
    let words: Vec<String> = values.map(|value| value.to_string()).collect();
    let line = words.join(" ");
    let written = outcome(&format!("{kind} {} {line} end", words.len()));
    assert!(written == format!("0|ready\n{line}\n{}\n|", words.join("\n")), "{kind}");
}

#[test]
fn integers_are_written_as_to_string_writes_them() {
    let mut rng = Rng::with_seed(0);
    let mut wide = vec![i128::MIN, i128::MAX];
    for base in [2_i128, 10] {
        for power in (0..128).map_while(|exponent| base.checked_pow(exponent)) {
            wide.extend([power - 1, power, power + 1, 1 - power, -power, -1 - power]);
        }
    }
    wide.extend(0..20_000);
    // Every length is as likely, and there are enough to fill the buffer many times.
    wide.extend((0..60_000).map(|_| rng.i128(..) >> rng.u32(50..128)));
    let all = || wide.iter().copied();
    check_integers("i64", all().filter_map(|value| i64::try_from(value).ok()));
    check_integers("u64", all().filter_map(|value| u64::try_from(value).ok()));
    check_integers("i128", all());
    check_integers("u128", all().map(|value| value as u128));
}

#[test]
fn a_text_may_be_longer_than_the_buffer() {
    assert!(
        outcome("long 100000 double 4 end") == format!("0|ready\n{}\n8\n|", "ș".repeat(100_000))
    );
}

#[test]
fn files_are_named_after_the_stem() {
    let desk =
        Desk::with(&[("2short.in", "double 2 end"), ("2short.out", "an earlier, longer one")]);
    assert_eq!(run(&mut desk.command("short-files", "end")), "0||");
    assert_eq!(desk.read("2short.out"), "ready\n4\n");
    let missing = run(&mut Desk::with(&[]).command("short-files", "end"));
    assert!(missing.starts_with("2||error: cannot read 2short.in: "), "{missing}");
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_ends_even_an_endless_solution() {
    let desk = Desk::with(&[]);
    let mut toy = desk.command("short", "forever").spawn().unwrap();
    BufReader::new(toy.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = toy.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(output.stderr.starts_with(b"error: cannot write <stdout>: "));
}

#[test]
fn a_dialogue_needs_no_flush_and_no_more_input_than_its_items() {
    let desk = Desk::with(&[]);
    let mut toy = desk.command("short", "").stdin(Stdio::piped()).spawn().unwrap();
    let mut questions = toy.stdin.take().unwrap();
    let stdout = BufReader::new(toy.stdout.take().unwrap());
    let (sender, replies) = mpsc::channel();
    thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
    for (question, reply) in [
        ("", "ready"),
        ("double\n5\n", "10"),
        ("double 6\r", "12"),
        ("\npair 1 2 x ", "1 x"),
        ("u64 7 1 2 3 4 5 6 7\n", "1 2 3 4 5 6 7"),
    ] {
        questions.write_all(question.as_bytes()).unwrap();
        assert_eq!(replies.recv_timeout(Duration::from_secs(60)).unwrap(), reply);
    }
    questions.write_all(b"e\n").unwrap();
    assert!(toy.wait().unwrap().success());
}

#[test]
fn a_first_line_of_one_digit_is_enough() {
    /// Gives `5` and a line end, and fails where a pipe would wait.
    struct OneLine(bool);

    impl std::io::Read for OneLine {
        fn read(&mut self, mut out: &mut [u8]) -> std::io::Result<usize> {
            if std::mem::replace(&mut self.0, true) {
                return Err(std::io::ErrorKind::WouldBlock.into());
            }
            out.write(b"5\n")
        }
    }

    let mut first = None;
    _ = io_util::read(OneLine(false), |input| input.get::<u8>().map(|value| first = Some(value)));
    assert_eq!(first, Some(5));
}
