//! Tries the Windows build under Wine, with a GCC and a Python that were built for Windows.
//!
//! `.ci/wine` sets those up, and names `judge.exe` in `JUDGE_EXE`. GCC lies where Code::Blocks has it.
#![cfg(unix)]

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const TWICE: &str = r#"int n; scanf("%d", &n); printf("%d\n", 2 * n);"#;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("tests/twice/1.in", "21\r\n");
        folder.write("tests/twice/1.ok", "42\r\n");
        folder
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let file = self.0.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    /// Wine's server outlives the call and keeps its streams open, so they go to a file.
    fn expect(&self, line: &str, status: i32, parts: &[&str]) -> String {
        let log = tempfile::NamedTempFile::new().unwrap();
        let said = File::create(log.path()).unwrap();
        let mut wine = Command::new("wine");
        wine.arg(std::env::var_os("JUDGE_EXE").expect("run .ci/wine")).args(line.split(' '));
        wine.current_dir(&self.0).stdin(Stdio::null());
        let ended = wine.stdout(said.try_clone().unwrap()).stderr(said).status().unwrap();
        let text = String::from_utf8_lossy(&fs::read(log.path()).unwrap()).replace('\r', "");
        assert_eq!(ended.code(), Some(status), "{text}");
        for part in parts {
            assert!(text.contains(part), "no {part:?} in:\n{text}");
        }
        text
    }
}

fn c(body: &str) -> String {
    let down =
        "int down(int n) { volatile int a[8]; a[0] = n; return n ? down(n - 1) + a[0] - n : 0; }";
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <windows.h>\n{down}\nint main(void) {{ {body} }}"
    )
}

#[test]
fn each_limit_and_a_crash_get_their_verdicts() {
    let folder = Folder::new();
    let fill = "volatile char *p = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 4096) p[i] = 1; Sleep(9000);";
    for (body, status, words) in [
        (&*format!("if (!down(900000)) {{ {TWICE} }}"), 0, "1/1  AC"),
        (fill, 1, "MLE 1: used more than 128 MB"),
        ("static char a[1 << 20]; for (;;) fwrite(a, 1, sizeof a, stdout);", 1, "OLE 1"),
        ("*(volatile int *)0 = 1;", 1, "RE 1: ended with an access violation"),
    ] {
        folder.write("twice.c", c(body));
        folder.expect("twice.c --memory-limit 128 --time-limit 20000", status, &[words]);
    }
    folder.write("twice.c", c("for (;;) Sleep(9);"));
    folder.expect("twice.c --time-limit 100", 1, &["TLE 1"]);
    folder.write("twice.cpp", "int main() { return 0 }");
    folder.expect("twice.cpp", 1, &["twice.cpp:1:", "CE"]);
}

#[test]
fn nothing_that_a_solution_starts_survives_it() {
    let folder = Folder::new();
    let starts = "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', 'while 1: pass'])\nprint(42)";
    folder.write("twice.py", starts);
    // The child holds standard error, so the judge would wait for it for ever.
    folder.expect("twice.py --time-limit 20000", 0, &["1/1  AC"]);
}

#[test]
fn run_stress_a_checker_and_an_interactor_work() {
    let folder = Folder::new();
    let patience = "--time-limit 20000";
    folder.write("twice.c", c(TWICE));
    folder.expect(&format!("run twice.c tests/twice/1.in {patience}"), 0, &["42\n"]);

    folder.write("check.py", "import sys\nsys.exit(open(sys.argv[2]).read().split() != ['42'])");
    folder.expect(&format!("twice.c --checker check.py --protocol testlib {patience}"), 0, &["AC"]);
    folder.write("asks.py", "import sys\nprint(5, flush=True)\nsys.exit(input() != '11')");
    let talk = format!("twice.c --interactor asks.py --protocol testlib {patience}");
    folder.expect(&talk, 1, &["WA 1", "solution:   10"]);

    folder.write("gen.py", "print(3)");
    folder.write("thrice.py", "print(3 * int(input()))");
    let stress = format!(
        "stress --solution twice.c --reference thrice.py --generator gen.py --runs 2 {patience}"
    );
    folder.expect(&stress, 1, &["expected `9`, got `6`"]);
}

#[test]
fn a_zipped_class_is_marked_and_marked_again_whatever_its_names() {
    let folder = Folder::new();
    let pack = |last: &str| {
        let mut zip = zip::ZipWriter::new(File::create(folder.0.path().join("class.zip")).unwrap());
        for (pupil, body) in [("CON", TWICE), ("a:b", TWICE), ("Ana.", TWICE), ("Ștefan", last)] {
            zip.start_file(format!("{pupil}/twice.c"), zip::write::SimpleFileOptions::default())
                .unwrap();
            zip.write_all(c(body).as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    };
    let grade = "grade class.zip --tests tests --out marks --time-limit 20000";
    pack("puts(\"0\");");
    let said = folder.expect(grade, 0, &["for 4 pupils"]);
    assert_eq!(said.matches("only Linux confines them").count(), 1);
    // A copy of a classmate's source would not even be run.
    pack(&format!("{TWICE} return 0;"));
    folder.expect(grade, 0, &["judged 1 of 4", "Ștefan, twice: 0 -> 100"]);
    let read = |name: &str| fs::read_to_string(folder.0.path().join("marks").join(name)).unwrap();
    assert_eq!(read("ranking.csv").matches(",100,100").count(), 4);
    for page in ["CON_.txt", "a_b.txt", "Ana._.txt", "Ștefan.txt"] {
        assert!(read(page).contains("100 points"));
    }
}
