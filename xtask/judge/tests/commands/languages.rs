//! Each language, with its real compiler.

use crate::program;
use crate::workshop::{JUDGE, Workshop, c_program, expect, has};

/// Judges a right solution, the same with a wrong sign, and the same cut in half.
fn check(compiler: &str, file: &str, source: &str, limit: &str) -> Option<Workshop> {
    let workshop = has(compiler).then(Workshop::new)?;
    workshop.write(format!("right/{file}"), source);
    workshop.write(format!("wrong/{file}"), source.replace("a + b", "a - b"));
    workshop.write(format!("cut/{file}"), &source[..source.find("a + b").unwrap()]);
    let call = format!("{JUDGE} right/{file} wrong/{file} cut/{file} --time-limit 2000");
    let printed = workshop.expect(&call, 1, &[limit]);
    let mut rows = printed.lines().zip(["1/1  AC", "0/1  WA 1", "0/1  CE", "1 passed, 2 failed"]);
    assert!(rows.all(|(row, part)| row.contains(part)), "{printed}");
    assert_eq!(workshop.path("right").read_dir().unwrap().count(), 1);
    Some(workshop)
}

#[test]
fn c() {
    let source = c_program(r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#);
    let Some(workshop) = check("gcc", "ana.c", &source, "of 2000 ms") else { return };
    let utf16 = format!("\u{FEFF}#include \"own.h\"\n{source}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    workshop.write("own.h", "");
    workshop.judge("wide.c", utf16, 0, &["1/1  AC"]);
    let past_the_end = "#include <stdio.h>\nint v[3];\nint main() { int a; scanf(\"%d\", &a);\nv[a] = 7; puts(\"7\"); }";
    workshop.judge("past.c", past_the_end, 0, &["1/1  AC"]);
    workshop.judge("past.c --sanitize", past_the_end, 1, &["RE 1", "past.c:4"]);
}

#[test]
fn cpp() {
    let source = "#include <cstdio>\nint main() { int a, b; std::scanf(\"%d %d\", &a, &b); std::printf(\"%d\", a + b); }";
    let Some(workshop) = check("g++", "bob.CPP", source, "of 2000 ms") else { return };
    let newer = format!("template <class T> concept Any = true;\n{source}");
    workshop.judge("new.C", &newer, 0, &["1/1  AC", "needs C++20"]);
    let in_code_page = |code: &str| [b"// \xBAtiu\n", code.as_bytes()].concat();
    workshop.judge("paged.cpp", in_code_page(source), 0, &["1/1  AC"]);
    let slip = in_code_page("int main() { return 0 }");
    workshop.judge("slip.cpp", slip, 1, &["CE", "slip.cpp:2:22: error: expected"]);
    workshop.judge("new.cpp17", &newer, 1, &["CE"]);
    let older =
        "#include <iostream>\nchar s[9];\nint main() { std::cin >> (s + 1); std::cout << 7; }";
    workshop.judge("old.cpp", older, 0, &["1/1  AC"]);
}

#[test]
fn a_source_that_works_at_home_is_judged_with_a_remark() {
    let workshop = Workshop::new();
    let global = "#include <cstdio>\n#include <array>\nusing namespace std;\nint size = 7;\nint main() { printf(\"%d\", size); }";
    for (compiler, file, source, remark) in [
        (
            "g++",
            "a.cpp",
            "#include <cstdio>\nint main() { char s[9]; gets(s); puts(\"7\"); }",
            "needs C++11",
        ),
        ("g++", "b.cpp", global, "needs C++11"),
        ("g++", "SUM.C", &c_program(r#"int *new = malloc(4); puts("7");"#), "is C, and"),
        ("fpc", "a.pas", "var try: integer; begin try := 7; writeln(try) end.", "default mode"),
    ] {
        if has(compiler) {
            workshop.judge(file, source, 0, &["1/1  AC", remark]);
        }
    }
    workshop.judge(
        "wide.c",
        c_program(r#"printf("%I64d", 7LL << 32);"#),
        1,
        &["wide.c uses `%I64d`"],
    );
    workshop.judge("dos.c", "#include <conio.h>", 1, &["dos.c includes conio.h"]);
}

#[test]
#[ignore = "waits for the compiler's limit"]
fn a_compiler_that_never_ends_is_stopped() {
    Workshop::new().judge(
        "ana.c",
        "#include \"/dev/zero\"",
        1,
        &["CE  the compiler used more than"],
    );
}

#[test]
fn rust() {
    let source =
        r#"#[cfg(ONLINE_JUDGE)] fn main() { let a = 3; let b = 4; println!("{}", a + b) }"#;
    let Some(workshop) = check("rustc", "ana.v2.rs", source, "of 2000 ms") else { return };
    workshop.write("wraps.rs", r#"fn main() { println!("{}", std::hint::black_box(255_u8) + 8) }"#);
    let mut judge = workshop.enter(program(), &format!("{JUDGE} wraps.rs --sanitize"));
    let printed = expect(judge.env("RUST_BACKTRACE", "1"), 1, &["RE 1", "wraps.rs:1", "overflow"]);
    assert!(!printed.contains("stack backtrace"), "{printed}");

    workshop.write("own/mod.rs", "pub const SEVEN: u8 = 7;");
    let marked = b"\xEF\xBB\xBFmod own; // \xBAtiu\nfn main() { println!(\"{}\", own::SEVEN) }";
    workshop.judge("marked.rs", marked, 0, &["1/1  AC"]);
}

#[test]
fn python() {
    let source = "a, b = map(int, input().split())\nprint(a + b)";
    let Some(workshop) = check("python3", "dan.py", source, "of 4000 ms") else { return };
    workshop.write("random.py", "raise SystemExit(3)");
    workshop.write("own.py", "SEVEN = 7");
    workshop.judge("dan.py", "import random, own\nprint(own.SEVEN)", 0, &["1/1  AC"]);
    workshop.judge("dan.py", b"print('\xBA' and 7)", 1, &["CE", "'utf-8' codec can't decode"]);
}

#[test]
#[ignore = "starts Java for each solution"]
fn java() {
    let source = "public class Sum { public static void main(String[] x) { int a = 3, b = 4; System.out.println(a + b); } }";
    let Some(workshop) = check("javac", "eva.java", source, "of 4000 ms") else { return };
    workshop.judge("eva.java --memory-limit 8", source, 1, &["MLE 1", "MB for Java itself"]);

    let large = source.replace("int a = 3,", "int[] v = new int[45_000_000]; int a = 3 + v[9],");
    workshop.judge("eva.java --time-limit 9000", large, 0, &["1/1  AC"]);
    workshop.judge("eva.java", source.replace("Sum", &"S".repeat(300)), 1, &["CE", "too long"]);

    let helper = "\u{FEFF}package school; class Helper { static int seven() { return 7; } }";
    let main = b"package school; // \xBAtiu\nclass Other { void main() {} }
        class Sum { public static void main(String[] x) { System.out.println(Helper.seven()); } }";
    workshop.write("work/Helper.java", helper);
    workshop.judge("work/sum.java", main, 0, &["1/1  AC"]);
    let printed = workshop.judge("work/sum.java", "public class Main { oops }", 1, &["CE"]);
    assert!(printed.contains("    work/sum.java:1") && !printed.contains("scratch"), "{printed}");
}

#[test]
fn pascal() {
    check(
        "fpc",
        "ION.PAS",
        "var a, b: longint; begin read(a, b); writeln(a + b) end.",
        "of 2000 ms",
    );
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "precompiles a large header three times"]
fn a_precompiled_header_changes_no_verdict() {
    let workshop = Workshop::new();
    let judge = |file: &str, status, part: &str| {
        let mut command = workshop.enter(program(), &format!("{JUDGE} {file}"));
        expect(command.env("XDG_CACHE_HOME", workshop.path("cache")), status, &[part]);
    };
    let header = "#include <bits/stdc++.h>\n";
    let main = "int main() { std::vector<int> v; v.reserve(1); v[0] = 7; std::cout << v[0]; }";
    workshop.write("twice.cpp", format!("{header}{header}{main}"));
    workshop.write("debug.cpp", format!("#define _GLIBCXX_DEBUG\n{header}{main}"));
    workshop.write("broken.cpp", format!("{header}oops"));
    std::thread::scope(|threads| {
        threads.spawn(|| judge("twice.cpp", 0, "1/1  AC"));
        judge("twice.cpp", 0, "1/1  AC");
    });
    // The broken source adds a folder for each dialect that is tried.
    let folder = workshop
        .path("cache/judge/headers")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
        .join("built");
    judge("debug.cpp", 1, "0/1  RE 1");
    judge("broken.cpp", 1, "broken.cpp:2:1: error");

    let compiled = folder.join("bits/stdc++.h.gch");
    let mut bytes = std::fs::read(&compiled).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle..].fill(0x55);
    for (file, damage) in
        [(&compiled, &bytes[..]), (&folder.join("bits/stdc++.h"), b"#define main no")]
    {
        std::fs::write(file, damage).unwrap();
        judge("twice.cpp", 0, "1/1  AC");
        assert!(std::fs::read(file).unwrap() != damage);
    }
}
