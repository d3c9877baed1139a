//! Graders, from each of their three sources.

use super::{cms, kattis, loose};
use crate::workshop::has;

/// For each compiler: the extension, the grader, and a solution to the task `queue`.
const PAIRS: [(&str, &str, &str, &str); 5] = [
    (
        "gcc",
        "c",
        "#include <stdio.h>\n#include \"queue.h\"\nint main(void) { putchar(same(getchar())); }",
        "#include \"queue.h\"\nint same(int n) { return n; }",
    ),
    ("python3", "py", "import queue\nprint(queue.same(input()))", "def same(n): return n"),
    (
        "rustc",
        "rs",
        "mod queue; fn main() { queue::copy() }",
        "pub fn copy() { _ = std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()) }",
    ),
    (
        "javac",
        "java",
        "public class grader { public static void main(String[] a) throws Exception { System.out.print((char) queue.same(System.in.read())); } }",
        "public class queue { static int same(int n) { return n; } }",
    ),
    (
        "fpc",
        "pas",
        "program grader; uses queue; var n: longint; begin read(n); write(same(n)) end.",
        "unit queue; interface function same(n: longint): longint; implementation function same(n: longint): longint; begin same := n end; end.",
    ),
];

#[test]
fn cms_starts_a_solution_from_the_grader_of_its_language() {
    let package = cms("");
    package.0.write("p.judge.toml", "time-limit-ms = 5000");
    package.add(&[("sol/queue.h", "int same(int);")]);
    let mut parts = vec!["Eva, p: the problem has no grader for C++, only for C".to_string()];
    for (_, extension, grader, solution) in PAIRS.iter().filter(|(compiler, ..)| has(compiler)) {
        package.add(&[(&format!("sol/grader.{extension}"), grader)]);
        package.0.write(format!("class/{extension:_<5}/p (1).{extension}"), solution);
        parts.push(format!("{extension:_<5}  100"));
    }
    let pupils = [("Eva/p.cpp", ""), ("Ion/p.py", "def same(n) return")];
    package.grade(&pupils, 0, &Vec::from_iter(parts.iter().map(String::as_str)));
    let page = package.0.read("marks/Ion.txt");
    assert!(page.contains("CE: it does not compile") && page.contains("File \"p.py\""), "{page}");
}

#[test]
fn a_settings_file_names_a_grader_and_the_solution_takes_the_problems_name() {
    let package = loose();
    package.0.write("own/starter.py", "import p\nprint(p.same(input()))");
    package.0.write("p.judge.toml", "grader = ['own/starter.py']");
    package.0.write("mine.py", "def same(n): return n");
    package.0.expect("check --tests p --solution mine.py", 0, &["4/4  AC", "the grader"]);
}

#[test]
fn the_files_of_a_grader_and_a_checker_among_the_tests_are_not_called_unused() {
    let package = loose();
    package.add(&[
        ("own/grader.c", "#include \"p.h\"\nint main(void) { return solve(); }"),
        ("own/p.h", "int solve(void);"),
        ("own/checker.c", "#include \"accept.h\"\nint main(void) { return ACCEPT; }"),
        ("own/accept.h", "#define ACCEPT 0"),
        ("own/notes.md", ""),
    ]);
    let settings = "grader = ['p/own/grader.c', 'p/own/p.h']\n\
                    checker = 'p/own/checker.c'\nprotocol = 'testlib'";
    package.0.write("p.judge.toml", settings);
    package.0.write("mine.c", "int solve(void) { return 0; }");
    package.0.expect("mine.c --tests p", 0, &["1 unused file: own/notes.md"]);
}

#[test]
fn kattis_gives_a_language_its_own_files_or_else_the_default_ones() {
    let package = kattis(&[
        ("problem.yaml", ""),
        ("include/default/data.txt", "0"),
        ("include/python3/__main__.py", "import mine\nprint(mine.same(input()))"),
    ]);
    package.0.write("mine.py", "def same(n): return n");
    let reads = "#include <stdio.h>\nint main(void) { putchar(getchar() + fgetc(fopen(\"data.txt\", \"r\")) - '0'); }";
    package.0.write("reads.c", reads);
    package.0.expect("check --tests p --solution mine.py reads.c", 0, &["10 passed"]);
}
