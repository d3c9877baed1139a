//! `--tolerance` and `--checker`, as flags and as manifest keys.

use crate::workshop::{JUDGE, Workshop};

#[test]
fn a_checker_decides_and_its_own_failure_blames_nobody() {
    let workshop = Workshop::new();
    workshop.script("eight", "echo 8.01");
    for (checker, status, part) in [
        (r#"[ "$(cat "$1" "$2" "$3" | xargs)" = "3 4 8.01 7" ]"#, 0, "1/1  AC"),
        ("echo too large >&2; exit 1", 1, "WA 1: too large"),
        ("echo points 0.5 >&2; exit 7", 1, "WA 1: points 0.5 (earns 0.5 of its points)"),
        ("echo points 50 >&2; exit 7", 1, "partial points count as WA"),
        ("echo bad answer file >&2; exit 3", 2, "failed with status 3 on test 1\nbad answer file"),
    ] {
        workshop.script("checker", checker);
        workshop.expect(&format!("{JUDGE} eight --checker checker"), status, &[part]);
    }
    workshop.write("checker.c", "nonsense");
    workshop.expect(&format!("{JUDGE} eight --checker checker.c"), 2, &["the checker checker.c"]);
    workshop.expect(&format!("{JUDGE} eight --tolerance 0.15"), 0, &["1/1  AC"]);
    workshop.expect(&format!("{JUDGE} eight --tolerance 0.14"), 1, &["WA 1"]);
}

#[test]
fn a_checker_that_accepts_nonsense_marks_nobody() {
    let workshop = Workshop::new();
    workshop.script("gen", "echo $1");
    workshop.script("seven", "echo 7");
    for case in 2..=8 {
        workshop.write(format!("tests/0{case}.in"), case.to_string());
        workshop.write(format!("tests/0{case}.ok"), "0");
    }
    let call = format!("{JUDGE} seven --checker checker");
    for checker in ["echo 0.0", "exit 43", r#"grep -q '[0-9]' "$2""#, r#"! grep -q '[0-9]' "$2""#] {
        workshop.script("checker", checker);
        workshop.expect(&call, 2, &["--protocol: testlib, cms, kattis"]);
        let stress = "stress --solution seven --reference seven --generator gen --checker checker";
        workshop.expect(stress, 2, &["--protocol"]);
    }
    // One takes a word for 0, which most answers are. The other crashes on it.
    for checker in
        [r#"[ $(($(cat "$2"))) = $(cat "$3") ]"#, r#"grep -q 7$ "$2" || kill -9 $$; cmp "$2" "$3""#]
    {
        workshop.script("checker", checker);
        workshop.expect(&call, 1, &["1/8  WA 7"]);
    }
}

/// Two tests of 20 and 80 points, and a solution on files whose second answer is off by one.
fn half_right() -> Workshop {
    let workshop = Workshop::new();
    workshop.write("tests/2.in", "4 4\n");
    workshop.write("tests/2.ok", "8\n");
    workshop.write("tests/tests.txt", "1 20\n2 80\n");
    workshop.script("seven", "echo 7 > sum.out");
    workshop
}

#[test]
fn each_protocol_gets_its_files_and_gives_a_share() {
    let workshop = half_right();
    // Each checker finds the input, the output and the answer, and then reports.
    for (protocol, files, right, half) in [
        ("testlib", "$1 $2 $3", "exit 0", "echo points 0.5 >&2; exit 7"),
        ("cms", "$1 $3 $2", "grep -q sum.out contestant.txt && echo 1", "echo 0.5"),
        ("kattis", "$1 - $2", "exit 42", "echo 0.5 > \"$3\"score_multiplier.txt; exit 42"),
        ("olympiad", "sum.in sum.out sum.ok", "echo $(($1 * $2))", "echo $(($2 / $1)) half"),
        ("infoarena", "sum.in sum.out sum.ok", "echo 20", "echo 40"),
        (
            "kilonova-legacy",
            "$3 $1 $2",
            "[ -s contestant.txt ] && echo 100",
            "echo 50 half; exit 9",
        ),
    ] {
        let files = files.replace(' ', "\" \"");
        let cases = format!("'3 4 7 7') {right};; '4 4 7 8') {half};;");
        workshop.script("checker", &format!("case $(cat \"{files}\" | xargs) in {cases} esac"));
        let call =
            format!("{JUDGE} seven --files sum --checker checker --protocol {protocol} --json a");
        match protocol {
            "kattis" => workshop.expect(&call, 0, &["2/2  AC  60 points"]),
            _ => workshop.expect(&call, 1, &["1/2  WA 1  60 points", "(earns 0.5 of its points)"]),
        };
        assert!(workshop.read("a").contains(r#""share": 0.5"#));
    }
}

#[test]
fn a_checker_of_whole_points_needs_whole_worths_and_files() {
    let workshop = half_right();
    workshop.script("checker", "echo $2 Corect");
    let call = format!("{JUDGE} seven --checker checker --protocol olympiad");
    workshop.expect(&call, 2, &["give --files NAME"]);
    let call = format!("{call} --files sum");
    workshop.write("tests/tests.txt", "1 0\n2 100\n");
    workshop.expect(&call, 0, &["2/2  AC  100 points"]);
    workshop.expect(&call, 0, &["tests.txt: points"]);
    workshop.write("tests/tests.txt", "1 12.5\n");
    workshop.expect(&call, 2, &["test 1 is worth 12.50"]);

    workshop.write("tests/tests.txt", "1 20\n");
    workshop.script("checker", "echo 21");
    workshop.expect(&call, 2, &["a score of 21, which is not from 0 to 20"]);
    workshop.script("checker", "true");
    workshop.expect(&call, 2, &["gave no score on test"]);
    workshop.expect(&format!("{JUDGE} seven --protocol cms"), 2, &["no checker"]);
}

#[test]
fn flags_name_whole_files_and_forgive_letter_case() {
    let workshop = Workshop::new();
    workshop.write("tests/1.ok", "Yes");
    workshop.script("reads", "grep -q 3 input.txt && echo YES");
    workshop.expect(&format!("{JUDGE} reads --input-file input.txt"), 1, &["WA 1"]);
    workshop.expect(&format!("{JUDGE} reads --input-file input.txt --ignore-case"), 0, &[]);
    workshop.script("writes", "grep -q 3 && echo Yes > output.txt");
    workshop.expect(&format!("{JUDGE} writes --output-file output.txt"), 0, &[]);
    workshop.expect(&format!("{JUDGE} writes --output-file ../output.txt"), 2, &["invalid value"]);
}

#[test]
fn a_missing_testlib_is_named_and_one_among_the_tests_is_found() {
    let workshop = Workshop::new();
    workshop.script("seven", "echo 7");
    workshop.write("checker.c", "#include <testlib.h>\nint main(void) { return WRONG; }");
    let call = format!("{JUDGE} seven --checker checker.c");
    workshop.expect(&call, 2, &["needs testlib.h", "put a copy beside it"]);
    workshop.write("tests/files/testlib.h", "#define WRONG 1");
    workshop.expect(&call, 1, &["WA 1: the checker refuses it"]);
}
