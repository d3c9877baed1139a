//! What goes wrong with a problem's own programs, or with the judge's, is no solution's verdict.

use crate::isolation::{GRADE, class, totals};
use crate::program;
use crate::workshop::{JUDGE, Workshop, c_program, expect, has};

#[test]
fn a_grader_without_its_header_marks_nobody() {
    let workshop = class();
    let grader = "#include \"sum.h\"\n".to_string() + &c_program(r#"printf("%d", sum());"#);
    workshop.write("contest/grader.c", grader);
    workshop.write("contest/sum.h", "int sum(void);");
    workshop.write("class/Ana/sum.c", "int sum(void) { return 7; }");
    workshop.write("class/Bob/sum.c", "#include \"absent.h\"");
    workshop.write("contest/sum.judge.toml", r#"grader = ["grader.c"]"#);
    workshop.expect(GRADE, 2, &["grader cannot be compiled with any solution", "sum.h"]);
    workshop.write("contest/sum.judge.toml", r#"grader = ["grader.c", "sum.h"]"#);
    workshop.expect(GRADE, 0, &[]);
    assert_eq!(totals(&workshop), "Ana 100, Bob 0");
}

#[test]
fn a_pupils_modules_are_found_under_a_grader() {
    if !has("python3") {
        return;
    }
    let workshop = Workshop::new();
    workshop.write("contest/sum/1.in", "3 4");
    workshop.write("contest/sum/1.ok", "7");
    workshop.write("contest/grader.py", "import sum\nprint(sum.SEVEN)");
    workshop.write("contest/grader.rs", r#"mod sum; fn main() { print!("{}", sum::SEVEN) }"#);
    workshop.write("contest/sum.judge.toml", r#"grader = ["grader.py", "grader.rs"]"#);
    workshop.write("class/Ana/sum.py", "from util import SEVEN");
    workshop.write("class/Ana/util.py", "SEVEN = 7");
    workshop.write("class/Bob/sum.rs", "#[path = \"util.rs\"] mod util; pub use util::SEVEN;");
    workshop.write("class/Bob/util.rs", "pub const SEVEN: u8 = 7;");
    workshop.expect(GRADE, 0, &[]);
    assert_eq!(totals(&workshop), "Ana 100, Bob 100");
}

#[test]
fn a_python_checker_finds_the_files_beside_it() {
    if !has("python3") {
        return;
    }
    let workshop = Workshop::new();
    workshop.write("own/right.txt", "7");
    let checker = "import pathlib, sys
right = pathlib.Path(__file__).with_name('right.txt').read_text()
sys.exit(open(sys.argv[2]).read().strip() != right)";
    workshop.write("own/check.py", checker);
    workshop.judge("ana.py --checker own/check.py", "print(7)", 0, &["1/1  AC"]);
}

#[test]
fn an_interactors_sleep_is_not_the_solutions() {
    let workshop = Workshop::new();
    let flags = "--interactor talk --protocol testlib --time-limit 50";
    workshop.script("talk", r#"sleep 1.5; echo 7; read reply; [ "$reply" = 7 ]"#);
    let echo = c_program("putchar(getchar()); puts(\"\"); fflush(stdout);");
    workshop.judge(&format!("echo.c {flags}"), echo, 0, &["1/1  AC"]);
}

#[test]
fn a_header_of_ones_own_is_precompiled_again_when_it_changes() {
    if !has("g++") {
        return;
    }
    let workshop = Workshop::new();
    let header = |number| format!("#include <stdio.h>\nconst int NUMBER = {number};");
    workshop.write("a.cpp", "#include <bits/stdc++.h>\nint main() { printf(\"%d\", NUMBER); }");
    for (number, status) in [(7, 0), (10, 1)] {
        workshop.write("own/bits/stdc++.h", header(number));
        let mut judge = workshop.enter(program(), &format!("{JUDGE} a.cpp"));
        judge.env("CPATH", workshop.path("own")).env("XDG_CACHE_HOME", workshop.path("cache"));
        expect(&mut judge, status, &[]);
    }
}

#[test]
fn old_c_is_judged_with_a_remark_where_the_compiler_refuses_it() {
    let workshop = Workshop::new();
    // Any GCC then refuses what GCC 14 does, and takes it with the same flag.
    let strict =
        r#"case "$*" in *-fpermissive*) exec gcc "$@";; esac; exec gcc -Werror=implicit-int "$@""#;
    workshop.script("strict", strict);
    workshop.write("a.c", "#include <stdio.h>\nmain() { puts(\"7\"); }");
    let mut judge = workshop.enter(program(), &format!("{JUDGE} a.c"));
    expect(judge.env("CC", workshop.path("strict")), 0, &["1/1  AC", "is old C"]);
}
