//! A verdict or a hint points at the thing that is wrong.

use std::process::Command;

use crate::workshop::{JUDGE, Workshop, c_program, expect};

#[test]
#[ignore = "waits for the clock"]
fn an_interactor_is_not_blamed_for_a_partner_that_is_gone() {
    let workshop = Workshop::new();
    workshop.write("asks.py", "assert int(input()) == 7\nprint('=', flush=True)");
    workshop.write("dies.py", "import no_such_module");
    let flags = "--protocol testlib --time-limit 100 --interactor";
    workshop.judge(
        &format!("crash.c {flags} asks.py"),
        c_program(r#"fputs("lost", stderr); abort();"#),
        1,
        &["RE 1", "lost"],
    );
    let waits = c_program(r#"puts("7"); getchar();"#);
    workshop.judge(&format!("waits.c {flags} asks.py"), &waits, 1, &["TLE 1", "does it flush"]);
    workshop.judge(
        "waits.c --time-limit 20s --protocol testlib --interactor dies.py",
        &waits,
        2,
        &["the interactor dies.py"],
    );
}

#[test]
fn no_hint_loosens_whole_numbers_or_a_tolerance() {
    let workshop = Workshop::new();
    for (answer, output, flags, hint) in [
        ("5", "5.0", "", ""),
        ("0.5 1000000000", "0.50001 1000000001", "", ""),
        ("0.5 7", "0.50 7", "", "add --tolerance 1e-9"),
        ("12.566370614359", "12.5664", " --tolerance 1e-6", "print more digits"),
        ("1234567.89", "1.23457e+06", " --tolerance 1e-9", "print more digits"),
        ("12.566370614359", "12.5669", " --tolerance 1e-6", ""),
        ("2.4", "2", " --tolerance 1e-6", ""),
    ] {
        workshop.write("tests/1.ok", answer);
        workshop.script("a", &format!("echo {output}"));
        let printed = workshop.expect(&format!("{JUDGE} a{flags}"), 1, &[hint]);
        let hints = ["add --tolerance", "more digits"].map(|words| printed.contains(words));
        assert_eq!(
            hints.iter().filter(|&&is_there| is_there).count(),
            usize::from(!hint.is_empty()),
            "{printed}"
        );
    }
}

#[test]
fn a_file_that_is_opened_only_at_home_is_no_clue() {
    let workshop = Workshop::new();
    let opens = r#"freopen("sum.in", "r", stdin);"#;
    workshop.judge("a.c", c_program(opens), 1, &["needs --files sum"]);
    let printed =
        workshop.judge("a.c", c_program(&format!("\n#ifdef LOCAL\n{opens}\n#endif\n")), 1, &[]);
    assert!(!printed.contains("--files"), "{printed}");

    workshop.write("tests/2.in", "1 1");
    workshop.write("tests/2.ok", "2");
    let printed = workshop.judge(
        "a.c",
        c_program(&format!(r#"if (0) {opens} if (getchar() == '3') puts("7");"#)),
        1,
        &["1/2"],
    );
    assert!(!printed.contains("--files"), "{printed}");
}

#[test]
fn a_failure_without_an_answer_can_be_kept_among_tests_with_answers() {
    let workshop = Workshop::new();
    workshop.script("same", r#"cmp -s "$1" "$2""#);
    workshop.script("gen", "echo 11");
    workshop.script("a", "echo 3 4");
    workshop.write("tests.judge.toml", "checker = 'same'\nprotocol = 'testlib'");
    let printed = workshop.expect("stress ./a ./gen --runs 2", 1, &[]);
    let command = printed.split_once("to keep it as a test: ").unwrap().1;
    expect(workshop.enter(Command::new("sh"), "-c").arg(command), 0, &[]);
    workshop.script("a", "cat");
    workshop.expect("./a", 0, &["2/2"]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn an_array_of_gigabytes_is_named() {
    let source = format!(
        "char a[1L << 32], b[1L << 32];\n{}",
        c_program("a[getchar()] = b[getchar()]; puts(a);")
    );
    Workshop::new().judge("a.c", source, 1, &["CE", "a global array that is too large"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_sandbox_lets_files_be_copied_and_names_what_it_refuses() {
    let workshop = Workshop::new();
    let copies = "import shutil\nopen('a', 'w').write('7')\nshutil.copy('a', 'b')\nshutil.copy2('b', 'c')\nprint(open('c').read())";
    let of_rust = r#"fn main() { std::fs::write("a", "7").unwrap(); std::fs::copy("a", "b").unwrap(); print!("{}", std::fs::read_to_string("b").unwrap()); }"#;
    let temporary = c_program(r#"fputs("7", tmpfile()); puts("7");"#);
    let pupils = [
        ("Ana", "py", copies, "100 of 100"),
        ("Bob", "rs", of_rust, "100 of 100"),
        ("Dan", "c", &temporary, "calls `tmpfile()`"),
        ("Eva", "py", "import mmap\nmmap.mmap(-1, 9)", "maps shared memory"),
        ("Ion", "py", "from multiprocessing.dummy import Pool\nPool(2)", "ThreadPoolExecutor"),
    ];
    for (pupil, extension, source, _) in pupils {
        workshop.write(format!("class/{pupil}/tests.{extension}"), source);
    }
    workshop.expect("grade class tests --tests . --out marks --time-limit 5s", 0, &[]);
    for (pupil, _, _, part) in pupils {
        let feedback = workshop.read(format!("marks/{pupil}.txt"));
        assert!(feedback.contains(part) && !feedback.contains("second process"), "{feedback}");
    }
}
