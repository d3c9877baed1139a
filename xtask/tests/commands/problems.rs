//! The workspace's own problems, whichever they are.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::workshop::{expect, has, project_root, xtask};

fn problems() -> Vec<String> {
    let folders = project_root().join("fixtures").read_dir().unwrap().flatten();
    let folders = folders.filter(|folder| folder.path().is_dir());
    folders.map(|folder| folder.file_name().into_string().unwrap()).collect()
}

#[test]
fn the_fixtures_and_snapshots_pass() {
    let printed = expect(xtask().arg("check-fixtures"), 0, &[" passed, 0 failed"]);
    assert_eq!(printed.lines().count(), problems().len() + 1, "{printed}");
}

#[test]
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
fn bundles_are_proved_without_a_warning() {
    for problem in problems() {
        let printed = expect(xtask().args(["bundle", &problem]), 0, &["of 30000 bytes"]);
        assert!(!printed.contains("warning"), "{printed}");
    }
}

#[test]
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

/// Calls `check` with each problem that has a `mistakes.c`, that program without a mistake, and
/// that program with each of the mistakes that it lists.
fn with_mistakes(check: impl Fn(&str, PathBuf, Vec<PathBuf>)) {
    for problem in problems().iter().filter(|_| cfg!(unix) && has("gcc")) {
        let Ok(source) =
            fs::read_to_string(project_root().join(format!("fixtures/{problem}/mistakes.c")))
        else {
            continue;
        };
        let folder = TempDir::new().unwrap();
        let write = |mistake: &str| {
            let file = folder.path().join(format!("{mistake}.c"));
            fs::write(&file, format!("#define MISTAKE \"{mistake}\"\n{source}")).unwrap();
            file
        };
        let lists = source.lines().filter_map(|line| line.strip_prefix("// mistakes:"));
        check(problem, write("none"), lists.flat_map(str::split_whitespace).map(write).collect());
    }
}

#[test]
fn the_fixtures_catch_every_known_mistake() {
    with_mistakes(|problem, right, wrong| {
        let mut judge = xtask();
        let printed = expect(
            judge.args(["check-fixtures", problem, "--solution"]).arg(right).args(&wrong),
            1,
            &[],
        );
        let rows: Vec<_> = printed.lines().collect();
        let caught = rows.iter().filter(|row| row.contains("  WA ") || row.contains("  RE "));
        assert!(rows[0].contains("  AC  ") && caught.count() == wrong.len(), "{printed}");
    });
}

#[test]
fn stress_finds_every_known_mistake() {
    with_mistakes(|problem, _, wrong| {
        for file in wrong {
            println!("{}", file.display());
            expect(
                xtask().args(["stress", problem, "--seed=1", "--solution"]).arg(file),
                1,
                &["failed on input"],
            );
        }
    });
}
