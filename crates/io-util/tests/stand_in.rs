//! The short library of a light bundle does what the crate does.

#[allow(dead_code, reason = "these tests read no files")]
mod desk;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use desk::{run, Desk};
use io_util::reference::Rng;

const BOTH: [&str; 2] = ["script", "script-stand-in"];

fn outcome(toy: &str, input: &str) -> String {
    run(&mut Desk::with(&[]).command(toy, input))
}

/// An order for the toy, with its data, in any legal spacing.
fn order(rng: &mut Rng, line_end: &str) -> String {
    let mut signed = || rng.i64(..) >> rng.u32(..64);
    let [a, b, c] = [signed(), signed(), signed()];
    let word = ["a", "ș#", "-", "007", &"x".repeat(rng.usize(1..200))][rng.usize(..5)].to_string();
    let words = match rng.u8(..7) {
        0 | 1 => format!("i {a} +0{} {b} {c}12345678 {}", rng.u8(..), rng.u64(..) >> rng.u32(..64)),
        2 => format!("f {a}.5 +{}e-2", rng.u16(..)),
        3 => format!("n 2 {} {} 1 {}", rng.u32(1..), a as i32, b as i16),
        4 => format!("{} {word}", ["b", "s", "w"][rng.usize(..3)]),
        5 => return format!("l{line_end}{line_end} {word}  {a}\t {line_end}"),
        _ => return format!("r {line_end}{}{line_end}", ["", " ", "\ta b "][rng.usize(..3)]),
    };
    let gaps = [" ", " ", line_end, "\t", "   ", &format!(" {line_end}{line_end}")];
    words.split(' ').map(|word| format!("{word}{}", gaps[rng.usize(..gaps.len())])).collect()
}

#[test]
fn on_legal_input_both_write_the_same() {
    for (seed, line_end) in (0..).zip(["\n", "\r\n", "\n", "\r\n"]) {
        let mut rng = Rng::with_seed(seed);
        let input: String = (0..8000).map(|_| order(&mut rng, line_end)).collect();
        let input = input + "i -9223372036854775808 255 0 -1 18446744073709551615";
        let [real, stand_in] = BOTH.map(|toy| outcome(toy, &input));
        assert!(real.starts_with("0|") && real.lines().count() > 8000, "seed {seed}");
        assert!(real == stand_in, "seed {seed}");
    }
}

#[test]
fn plus_signs_rows_empty_lines_and_a_deep_recursion() {
    for toy in BOTH {
        let written = outcome(toy, "f +1.5 2 n 1 +3 +5 b A.# w ș e d 100000");
        assert_eq!(written, "0|(1.5, 2.0)\n2 5\nA.#\nș\n\n100000\n|");
    }
}

#[test]
fn both_refuse_a_bad_value() {
    let padding = " ".repeat(99);
    for bad in [
        "n 1 0 1",
        "n 1 1 2147483648",
        "n 1 1 +-5",
        "n 1 1 ++5",
        "n 1 1 5x",
        "n 1 1 -",
        "f nan 1",
        "n 1 1",
        "r x",
    ] {
        for toy in BOTH {
            assert!(outcome(toy, &format!("{bad}{padding}")).starts_with("1|"), "{toy}: {bad}");
        }
    }
}

#[test]
fn the_stand_in_answers_before_it_waits_and_gives_up_if_it_cannot_write() {
    let desk = Desk::with(&[]);
    let mut child = desk.command(BOTH[1], "").stdin(Stdio::piped()).spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    questions.write_all(b"w hello\n").unwrap();
    let mut answer = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "hello\n");
    // A child of another test may hold the pipe for a moment, so this asks until nobody does.
    while questions.write_all(b"w again\n").is_ok() {}
    assert_eq!(child.wait().unwrap().code(), Some(2));
}
