//! The workspace's own problems, whichever they are.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::workshop::{expect, has};
use crate::workspace::{project_root, xtask};

fn problems() -> Vec<String> {
    let folders = project_root().join("fixtures").read_dir().unwrap().flatten();
    let folders = folders.filter(|folder| folder.path().is_dir());
    folders.map(|folder| folder.file_name().into_string().unwrap()).collect()
}

/// Whether a problem has the full shape. Less is asked of one that is as `new` wrote it.
fn is_full(problem: &str) -> bool {
    let has = |part| project_root().join(format!("crates/{problem}/{part}")).exists();
    has("benches") && has("src/plain.rs")
}

#[test]
fn the_fixtures_and_snapshots_pass() {
    let printed = expect(xtask().arg("check-fixtures"), 0, &[" passed, 0 failed"]);
    let rows = printed.lines().filter(|line| line.contains("  AC"));
    assert!(
        rows.count() == problems().len() && printed.contains("snapshots that match"),
        "{printed}"
    );
}

#[test]
#[ignore = "exports and judges all three problems"]
fn exported_tests_pass_and_are_strictly_legal() {
    for problem in problems() {
        let folder = TempDir::new().unwrap();
        expect(xtask().args(["export", &problem, "--seed=7"]).arg(folder.path()), 0, &[]);
        let printed = expect(
            xtask().args(["check-fixtures", &problem, "--tests"]).arg(folder.path()),
            0,
            &[],
        );
        assert!(!printed.contains("--strict"), "{printed}");
    }
}

#[test]
#[ignore = "compiles each bundle"]
fn bundles_are_proved_without_a_warning() {
    for problem in problems() {
        let printed = expect(xtask().args(["bundle", &problem]), 0, &["of 30000 bytes"]);
        assert!(!printed.contains("warning:"), "{printed}");
        if is_full(&problem) {
            expect(xtask().args(["bundle", &problem, "--plain", "--most-bytes=3000"]), 0, &[]);
        }
    }
}

#[test]
#[ignore = "compiles C++"]
fn the_cpp_baselines_pass() {
    for problem in problems() {
        let source = project_root().join(format!("crates/{problem}/benches/usual.cpp"));
        if source.exists() && has("g++") {
            expect(
                xtask().args(["check-fixtures", &problem, "--solution"]).arg(source),
                0,
                &["AC"],
            );
        }
    }
}

/// Makes the name of its file the `MISTAKE` of a `mistakes.c`, so that one compilation serves all.
const BY_NAME: &str = r#"#include <string.h>
static const char *MISTAKE;
int solve(void);
int main(int count, char **words) { MISTAKE = strrchr(words[0], '/') + 1; solve(); }
#define main solve
"#;

/// Calls `check` with each problem, and its `mistakes.c` without a mistake and then with each that it
/// lists. Each program comes with the most points that it may get.
fn with_mistakes(check: impl Fn(&str, &[(PathBuf, f64)])) {
    for problem in problems().iter().filter(|_| has("gcc")) {
        let file = project_root().join(format!("fixtures/{problem}/mistakes.c"));
        let Ok(source) = fs::read_to_string(&file) else {
            assert!(!is_full(problem), "{} is missing", file.display());
            continue;
        };
        let folder = TempDir::new().unwrap();
        let [wrapped, right] = ["all.c", "none"].map(|name| folder.path().join(name));
        fs::write(&wrapped, BY_NAME.to_string() + &source).unwrap();
        expect(Command::new("gcc").args(["-O2", "-o"]).args([&right, &wrapped]), 0, &[]);
        let mut programs = vec![(right.clone(), 100.0)];
        for list in source.lines().filter_map(|line| line.strip_prefix("// mistakes")) {
            let (worth, mistakes) = list.split_once(':').unwrap();
            let most =
                worth.strip_prefix(" worth at most ").map_or(80.0, |most| most.parse().unwrap());
            for mistake in mistakes.split_whitespace().map(|name| folder.path().join(name)) {
                fs::hard_link(&right, &mistake).unwrap();
                programs.push((mistake, most));
            }
        }
        assert!(programs.len() > 1, "{} lists no mistake", file.display());
        check(problem, &programs);
    }
}

#[test]
#[ignore = "compiles and judges each mistake"]
fn every_known_mistake_loses_its_points() {
    with_mistakes(|problem, programs| {
        let mut judge = xtask();
        judge.args(["check-fixtures", problem, "--solution"]);
        let printed = expect(judge.args(programs.iter().map(|(file, _)| file)), 1, &[]);
        println!("{printed}");
        let cells = printed.lines().flat_map(|row| row.split("  "));
        let points: Vec<f64> =
            cells.filter_map(|cell| cell.strip_suffix(" points")?.parse().ok()).collect();
        assert_eq!((points.len(), points[0]), (programs.len(), 100.0));
        for ((file, most), points) in programs.iter().zip(points) {
            assert!(points <= *most, "{} gets {points}", file.display());
        }
    });
}

#[test]
#[ignore = "runs `stress` some sixty times"]
fn stress_finds_every_known_mistake() {
    with_mistakes(|problem, programs| {
        for (file, _) in &programs[1..] {
            println!("{}", file.display());
            let mut stress = xtask();
            expect(
                stress.args(["stress", problem, "--seed=1", "--solution"]).arg(file),
                1,
                &["failed on input"],
            );
        }
    });
}
