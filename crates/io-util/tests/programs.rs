//! The command lines, tried on a real process.

mod desk;

use std::fs::{self, File};

use desk::{run, Desk};

#[test]
fn each_call_reads_and_writes_where_it_should() {
    for (call, printed, written) in [
        ("files", "0||", "1\n"),
        ("files -", "0|3\n|", "earlier"),
        ("files țară.txt", "0|2\n|", "earlier"),
        ("files toy.in", "0|1\n|", "earlier"),
        ("files --strict", "0|1\n|", "earlier"),
        ("files --explain", "0|They add up to 1.\n|", "earlier"),
        ("files țară.txt --explain --strict", "0|They add up to 2.\n|", "earlier"),
        ("streams", "0|3\n|", "earlier"),
        ("streams țară.txt", "0|2\n|", "earlier"),
        ("files --nope", "2||toy: error: unexpected argument `--nope`; try --help\n", "earlier"),
        ("files toy.in more", "2||toy: error: unexpected argument `more`; try --help\n", "earlier"),
        ("plain-files", "0||", "1\n"),
        ("plain-streams", "0|3\n|", "earlier"),
        ("plain-streams shapes", "0|3\nones\ntwos\n|", "earlier"),
        ("plain-streams twos 3 0 toy.out", "0||", "3\n2 2 2 \n"),
        ("slow", "0|3\n|", "earlier"),
        ("slow plain țară.txt toy.out", "0||", "2\n"),
        ("slow plain-up-to", "0|2\n|", "earlier"),
    ] {
        let desk = Desk::with(&[("toy.in", "1 1"), ("țară.txt", "1 2"), ("toy.out", "earlier")]);
        assert_eq!(run(&mut desk.command(call, "1 3")), printed, "{call}");
        assert_eq!(desk.read("toy.out"), written, "{call}");
    }
}

#[test]
fn messages_name_the_place_and_set_the_status() {
    let comma = "found a comma or semicolon where the statement has a space";
    let not_ascii = |what| format!("found a {what}; test files should be plain ASCII");
    let mark = not_ascii("byte order mark");
    for (call, stdin, printed) in [
        ("files", "1 3", "0|3\n|"),
        (
            "files",
            "\n",
            "1||<stdin>:1:1: error: there is no toy.in here, and standard input is empty\n",
        ),
        ("streams", "", "1||<stdin>:1:1: error: expected the count, but the input ends\n"),
        ("streams", "2,3,4", &format!("0|7\n|<stdin>:1:2: warning: {comma}\n")),
        ("streams --strict", "2,3,4", &format!("1||<stdin>:1:2: error: {comma}\n")),
        ("streams", "\u{FEFF}1 3", "0|3\n|"),
        ("streams --strict", " 1\n\n\t3", "0|3\n|"),
        (
            "streams --strict",
            "1\u{A0}3",
            &format!("1||<stdin>:1:2: error: {}\n", not_ascii("no-break space")),
        ),
        (
            "streams --strict",
            "1 3\x1A",
            &format!("1||<stdin>:1:4: error: {}\n", not_ascii("Ctrl-Z")),
        ),
        ("deep", " 5", "0|5\n|"),
        ("deep --strict --explain", "5 \r\n\n", "0|5\n|"),
        ("deep --strict", " 5", "1||<stdin>:1:1: error: the line starts with a space\n"),
        ("deep --strict", "\u{FEFF}\n5", &format!("1||<stdin>:1:1: error: {mark}\n")),
        ("streams --strict", "\u{FEFF}1 3", &format!("1||<stdin>:1:1: error: {mark}\n")),
        (
            "streams --strict",
            "\u{FEFF}1,3\u{A0}",
            &format!("1||<stdin>:1:1: error: {mark}\n<stdin>:1:2: error: {comma}\n"),
        ),
        (
            "streams --strict",
            "1\r\n3\r",
            "1||<stdin>:2:2: error: found CR without LF; end lines in LF or CRLF\n",
        ),
    ] {
        assert_eq!(run(&mut Desk::with(&[]).command(call, stdin)), printed, "{call} {stdin:?}");
    }
}

#[test]
fn a_problem_may_choose_its_files_and_its_stack() {
    let desk = Desk::with(&[("2deep.in", "100000")]);
    assert_eq!(run(&mut desk.command("deep", "")), "0||");
    assert_eq!(desk.read("2deep.out"), "100000\n");
    assert!(run(&mut desk.command("deep -h", "")).contains("a stack of 256 MB"));
    assert!(!run(&mut desk.command("files -h", "")).contains("stack"));
}

#[test]
fn a_refusal_keeps_the_earlier_answer() {
    let desk = Desk::with(&[("toy.in", "2\n5 -100"), ("toy.out", "earlier")]);
    let refusal =
        "toy.in:2:3: error: number 2 of 2 is `-100`; it must be a whole number from -99 to 99";
    assert_eq!(run(&mut desk.command("files", "")), format!("1||{refusal}\n"));
    assert_eq!(desk.read("toy.out"), "earlier");
}

#[test]
fn other_calls_say_what_is_wrong_or_how_to_call() {
    let desk = Desk::with(&[("toy.in", "1 1")]);
    fs::create_dir(desk.0.path().join("toy.out")).unwrap();
    for (call, start) in [
        ("files nowhere", "2||toy: error: cannot read nowhere: "),
        ("files toy.out", "2||toy: error: cannot read toy.out: "),
        ("files", "2||toy: error: cannot write toy.out: "),
        ("files -h", "0|Adds numbers.\n\nUsage: toy [--explain] [--strict] [FILE]\n"),
        ("plain-files nonsense", "1||Error: \"arguments: "),
    ] {
        let printed = run(&mut desk.command(call, ""));
        assert!(printed.starts_with(start), "{call}: {printed}");
    }
    assert!(run(&mut desk.command("files --help", "")).contains("toy.in"));
    assert!(!run(&mut desk.command("streams --help", "")).contains("toy.in"));
}

#[test]
#[cfg(target_os = "linux")]
fn unusable_files_and_streams_are_no_panic() {
    let desk = Desk::with(&[]);
    let full = || File::create("/dev/full").unwrap();
    let printed = run(desk.command("streams", "1 3").stdout(full()));
    assert!(printed.starts_with("2||toy: error: cannot write <stdout>: "), "{printed}");
    assert_eq!(run(desk.command("streams", "1,3").stderr(full())), "0|3\n|");

    // An input that is there but will not open must not be passed over for standard input.
    std::os::unix::fs::symlink("toy.in", desk.0.path().join("toy.in")).unwrap();
    let printed = run(&mut desk.command("files", "1 3"));
    assert!(printed.starts_with("2||toy: error: cannot read toy.in: "), "{printed}");
}

#[test]
#[cfg(unix)]
fn a_person_at_a_terminal_is_told_what_happens() {
    use std::io::{BufRead, BufReader, Write};

    let terminal = nix::pty::openpty(None, None).unwrap();
    let mut keyboard = File::from(terminal.master);
    let device = || terminal.slave.try_clone().unwrap();
    let desk = Desk::with(&[("toy.in", "1 1")]);
    assert_eq!(run(desk.command("files", "").stderr(device())), "0||");
    writeln!(File::from(device())).unwrap();
    let shown = BufReader::new(&keyboard).lines().next().unwrap().unwrap();
    assert_eq!(shown, "read toy.in, wrote 1 to toy.out");

    // One Ctrl-D is enough.
    keyboard.write_all(b"1 5\n\x04").unwrap();
    let notice = "reading from the terminal; end the input with Ctrl-D on a new line";
    assert_eq!(run(desk.command("streams", "").stdin(device())), format!("0|5\n|{notice}\n"));
}
