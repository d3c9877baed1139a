//! What earlier releases wrote: version 1 in `tests/released`, and version 2 in `tests/released-2`.
//! Never edit those files.

use std::fs;
use std::process::Command;

use crate::workshop::{Workshop, expect};
use crate::workspace::{project_root, target, with_quick_builds};

fn copy(workshop: &Workshop, from: &str, to: &str) {
    let from = project_root().join(from);
    for file in
        walkdir::WalkDir::new(&from).into_iter().flatten().filter(|entry| entry.path().is_file())
    {
        let relative = file.path().strip_prefix(&from).unwrap().display().to_string();
        // Under its own name, Cargo would take the manifest for one of the project's.
        let name = relative.replace(".v1", "").replace(".v2", "");
        workshop.write(format!("{to}/{name}"), fs::read(file.path()).unwrap());
    }
}

#[test]
#[ignore = "builds criterion, and everything again for `bench`"]
fn every_command_works_on_a_released_problem_and_export() {
    let workshop = Workshop::in_workspace();
    // `bench` builds a program of `io-util`, which must then be a member.
    copy(&workshop, "crates/io-util", "crates/io-util");
    let outside = format!("{:?}", project_root().join("crates/io-util"));
    workshop.edit("Cargo.toml", &outside, "\"crates/io-util\"");
    copy(&workshop, "xtask/tests/released/crates", "crates/released");
    copy(&workshop, "xtask/tests/released/fixtures", "fixtures/released");
    copy(&workshop, "xtask/tests/released/export", "contest/released");
    workshop.expect("check-fixtures", 0, &["snapshots that match: 3", " 0 failed"]);
    workshop.expect("check-fixtures released --tests contest/released", 0, &["3/3  AC"]);
    workshop.expect("stress released --runs 20", 0, &["no difference on 20 inputs"]);
    workshop.expect("export released new.zip", 0, &["wrote 9 tests"]);
    workshop.expect("bundle released --plain", 2, &["--plain needs src/plain.rs"]);
    assert!(!workshop.expect("bundle released", 0, &["released.rs"]).contains("the flags"));
    workshop.write("class/Ana/released.rs", workshop.read(target().join("bundle/released.rs")));
    for tests in ["", " --tests contest"] {
        workshop.expect(&format!("grade class --out marks{tests}"), 0, &[]);
        assert!(workshop.read("marks/ranking.csv").contains("1,Ana,100,100"));
    }
    workshop.expect("bench released --runs 3", 0, &["| released | ", "| not timed |"]);
    workshop.expect("new beside --files 2b", 0, &[]);
    workshop.expect("bench beside --runs 3", 0, &["| beside | ", "| not solved |"]);
    for call in ["test -p released", "check -p released --all-targets"] {
        expect(&mut workshop.enter(with_quick_builds(Command::new(env!("CARGO"))), call), 0, &[]);
    }

    workshop.edit("crates/released/src/lib.rs", "score > winner", "score < winner");
    assert!(!workshop.expect("bench released", 1, &["WA random-"]).contains("µs"));
}

#[test]
fn a_problem_and_an_export_of_version_2_are_understood() {
    let workshop = Workshop::in_workspace();
    copy(&workshop, "xtask/tests/released-2/crates", "crates/second");
    copy(&workshop, "xtask/tests/released-2/fixtures", "fixtures/second");
    copy(&workshop, "xtask/tests/released-2/export", "contest/second");
    workshop.expect("check-fixtures second", 0, &["5/5  AC"]);
    workshop.expect("check-fixtures second --tests contest/second", 0, &["5/5  AC  100 points"]);
    workshop.expect("stress second --runs 10", 0, &["no difference on 10 inputs"]);
    workshop.expect("bundle second --plain", 0, &["5/5  AC"]);

    workshop.script("nine", "echo 9 > 2nd.out");
    let row = ["1/5  WA 4  20 points", "of 1000 ms", "of 256 MB"];
    workshop.expect("check-fixtures --tests contest/second --solution nine", 1, &row);

    workshop.edit("crates/second/Cargo.toml", "\"2nd\"", "\"other\"");
    workshop.expect("check-fixtures second", 1, &["says other.in, but the source says 2nd.in"]);
}

#[test]
fn the_results_of_version_2_guard_their_marks_and_all_their_files_stay() {
    let workshop = Workshop::in_workspace();
    copy(&workshop, "xtask/tests/released-2/export", "contest/second");
    copy(&workshop, "xtask/tests/released-2/marks", "marks");
    for mine in ["marks/Eva.txt", "marks/inputs/second/mine.in"] {
        workshop.write(mine, "Eva: good points");
    }
    fs::create_dir_all(workshop.path("class/Bob")).unwrap();
    workshop.expect("grade class --tests contest --out marks", 2, &["Ana no longer has a source"]);
    workshop.expect(
        "grade class --tests contest --out marks --forget",
        0,
        &["ranking (2).csv and"],
    );
    for file in ["Ana.txt", "Bob.txt", "ranking.csv", "inputs/second/random-10.in"] {
        let stored = fs::read(project_root().join("xtask/tests/released-2/marks").join(file));
        assert_eq!(fs::read(workshop.path("marks").join(file)).unwrap(), stored.unwrap(), "{file}");
    }
    assert!(workshop.read("marks/Bob (2).txt").starts_with("Bob: 0 points"));
    assert_eq!(workshop.read("marks/Eva.txt"), "Eva: good points");
}
