//! `export`.

use crate::workshop::Workshop;

#[test]
fn an_export_holds_all_that_judging_needs_and_overwrites_nothing() {
    let workshop = Workshop::in_workspace();
    workshop.expect("new exported --files 2sah", 0, &[]);
    workshop.expect("export exported a", 0, &["wrote 5 tests to a"]);
    assert_eq!(workshop.read("a/1-exported.ok"), "9\n");
    assert!(workshop.read("a/2-exported.in").len() < workshop.read("a/3-exported.in").len());
    assert_eq!(
        workshop.read("a/grader.properties"),
        "problem_name=exported\ntime=1.000000\nmemory=256.000000\nconsole_input=false\n\
         test_name=2sah\ngroups=1,2,3,4,5\nweights=20,20,20,20,20\nmerge_attachments=true\n"
    );
    let statement = workshop.read("a/attachments/statement-en.md");
    assert!(statement.starts_with("Print the greatest") && !statement.contains("What to edit"));
    workshop.expect("export exported a --seed 2", 2, &["a is not empty"]);

    workshop.expect("export exported b", 0, &[]);
    workshop.expect("export exported c --seed 2", 0, &[]);
    assert_eq!(workshop.read("a/3-exported.in"), workshop.read("b/3-exported.in"));
    assert_ne!(workshop.read("a/3-exported.in"), workshop.read("c/3-exported.in"));

    workshop.expect("export exported d.zip", 0, &[]);
    workshop.script("nine", "echo 9 > 2sah.out");
    workshop.expect("check-fixtures --tests d.zip --solution nine", 1, &["1/5  WA 4  20 points"]);
    workshop.write("a/1-exported.in", "3\r4 9 2");
    workshop.expect(
        "check-fixtures exported --tests a",
        0,
        &["--strict refuses a/1-exported.in:1:2: error: found CR"],
    );
}

#[test]
fn an_export_keeps_to_kilonovas_memory() {
    let workshop = Workshop::with_problem("roomy");
    workshop.edit("crates/roomy/Cargo.toml", "= 256", "= 1024");
    workshop.expect("export roomy a", 0, &["lowered from 1024 MB to 640 MB"]);
    assert!(workshop.read("a/grader.properties").contains("\nmemory=640.000000\n"));
}
