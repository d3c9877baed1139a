//! What the judge offers after a small slip, in a solution or on the command line.

use crate::program;
use crate::workshop::{JUDGE, Workshop, c_program, expect, has};

#[test]
fn a_failure_that_is_hard_to_see_gets_a_hint() {
    let workshop = Workshop::new();
    for (input, answer, output, hint) in [
        ("", "YES", "Yes", Some("add --ignore-case")),
        ("", "0.333333", "0.3333333333", Some("add --tolerance 1e-6")),
        (
            "",
            "1\n2\u{A0}3",
            "1\n2 3",
            Some("the right answer has a no-break space (U+00A0) on line 2"),
        ),
        ("2\u{A0}3", "5", "2", Some("the input has a no-break space")),
        ("à", "YES 1", "Yes 2", None),
        ("", "1000000007", "1000000008", None),
    ] {
        workshop.write("tests/1.in", input);
        workshop.write("tests/1.ok", answer);
        workshop.script("ana", &format!("echo '{output}'"));
        let printed = workshop.expect(&format!("{JUDGE} ana"), 1, &Vec::from_iter(hint));
        assert_eq!(printed.contains("; if "), hint.is_some(), "{printed}");
        assert_eq!(printed.contains("  > 2"), answer.contains('\n'), "{printed}");
    }
}

#[test]
fn limits_and_tolerances_are_understood_or_refused() {
    let workshop = Workshop::new();
    workshop.script("ana", "echo 7");
    for (flags, status, part) in [
        ("--time-limit 2.5s", 0, "of 2500 ms"),
        ("--time-limit 900ms", 0, "of 900 ms"),
        ("--time-limit 2h", 2, "it is no number"),
        ("--tolerance 1e6", 2, "such as 1e-6"),
    ] {
        workshop.expect(&format!("{JUDGE} ana {flags}"), status, &[part]);
    }
    workshop.judge("slow.c --time-limit 2", c_program("for (;;);"), 1, &["a time limit is in ms"]);
    workshop.write("tests.judge.toml", "tolerance = 1");
    workshop.expect(&format!("{JUDGE} ana"), 2, &["tests.judge.toml:1: tolerance"]);
}

#[test]
fn flags_are_split_as_a_shell_splits_words() {
    let workshop = Workshop::new();
    workshop.write("my lib/a.h", "#define A 3");
    workshop.write("home/lib/b.h", "#define B 4");
    let body = r#"printf(FORMAT, A + B);"#;
    workshop.write("ana.c", format!("#include <a.h>\n#include <b.h>\n{}", c_program(body)));
    let flags = r#"-I "my lib" -I~/lib -DFORMAT='"%d"' -fsanitize=address"#;
    let mut judge = workshop.enter(program(), &format!("{JUDGE} ana.c"));
    judge.args(["--flags", flags]);
    expect(judge.env("HOME", workshop.path("home")), 0, &["1/1  AC"]);
}

#[test]
fn a_misspelt_name_or_a_missing_file_costs_one_compile() {
    if !has("g++") {
        return;
    }
    let workshop = Workshop::new();
    workshop.script("cxx", r#"case "$*" in *ana.cpp*) echo >> "$0.log";; esac; exec g++ "$@""#);
    for (source, status, compiles) in [
        ("int main() { return totl; }", 1, 1),
        ("#include <absent>", 1, 1),
        (
            "#include <bit>\n#include <cstdio>\nint main() { printf(\"%d\", std::popcount(127u)); }",
            0,
            2,
        ),
    ] {
        workshop.write("cxx.log", "");
        workshop.write("ana.cpp", source);
        let mut judge = workshop.enter(program(), &format!("{JUDGE} ana.cpp"));
        judge.env("XDG_CACHE_HOME", workshop.path("cache"));
        expect(judge.env("CXX", workshop.path("cxx")), status, &[]);
        assert_eq!(workshop.read("cxx.log").len(), compiles, "{source}");
    }
}
