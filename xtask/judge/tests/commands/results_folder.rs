//! Nothing of the user's is lost.

use std::fs;

use crate::workshop::{JUDGE, Workshop};

const GRADE: &str = "grade class --tests contest --out marks";

fn class(pupils: &[&str]) -> Workshop {
    let workshop = Workshop::new();
    workshop.write("contest/sum/1.in", "3 4");
    workshop.write("contest/sum/1.ok", "7");
    for pupil in pupils {
        fs::create_dir_all(workshop.path(format!("class/{pupil}"))).unwrap();
    }
    workshop
}

#[test]
fn json_replaces_only_an_empty_file_or_a_report() {
    let workshop = Workshop::new();
    workshop.script("seven", "echo 7");
    for text in ["7\n", "{}", r#"{"solutions": ["mine"]}"#, r#"{"solutions": [], "mine": 1}"#] {
        workshop.write("mine", text);
        workshop.expect(&format!("{JUDGE} seven --json mine"), 2, &["would replace mine"]);
        assert_eq!(workshop.read("mine"), text);
    }
    workshop.write("mine", "");
    for _again in 0..2 {
        workshop.expect(&format!("{JUDGE} seven --json mine"), 0, &[]);
    }
}

#[test]
fn an_edited_file_is_the_teachers_from_then_on() {
    let workshop = class(&["Ana", "Bob"]);
    workshop.expect(GRADE, 0, &[]);
    for page in ["marks/Ana.txt", "marks/Bob.txt"] {
        workshop.edit(page, "points", "points. See me.");
    }
    fs::remove_dir(workshop.path("class/Bob")).unwrap();
    workshop.expect(GRADE, 0, &["marks/Ana.txt has been edited, so it is kept"]);
    workshop.expect(GRADE, 0, &[]);
    assert!(workshop.read("marks/Ana.txt").contains("See me."));
    assert!(workshop.read("marks/Bob.txt").contains("See me."));
    assert!(workshop.read("marks/Ana (2).txt").starts_with("Ana: 0 points\n"));
    assert!(!workshop.path("marks/Ana (3).txt").exists());
}

#[test]
fn without_the_record_any_file_may_be_edited_and_stays() {
    for is_deleted in [false, true] {
        let workshop = class(&["Ana"]);
        workshop.expect(GRADE, 0, &[]);
        let page = workshop.read("marks/Ana.txt") + "See me.";
        workshop.write("marks/Ana.txt", &page);
        workshop.write("marks/.judge-results", "{");
        if is_deleted {
            fs::remove_file(workshop.path("marks/.judge-results")).unwrap();
        }
        workshop.expect(GRADE, 0, &["is missing or damaged", "no mark changed", "ranking (2).csv"]);
        assert!(!workshop.expect(GRADE, 0, &["ranking (2).csv"]).contains("damaged"));
        assert_eq!(workshop.read("marks/Ana.txt"), page);
    }
}

#[test]
fn the_marks_of_another_class_are_not_replaced() {
    let workshop = class(&[]);
    workshop.write("class/Ana/sum.c", "oops");
    workshop.expect(GRADE, 0, &[]);
    let sheet = workshop.read("marks/ranking.csv");
    workshop.write("9B/Bob/sum.c", "oops");
    workshop.expect(
        &GRADE.replace("class", "9B"),
        2,
        &["Ana no longer has a source", "another --out"],
    );
    assert_eq!(workshop.read("marks/ranking.csv"), sheet);
}

#[test]
fn a_folder_of_version_3_is_replaced_by_its_list_and_known_by_its_sheet() {
    let workshop = class(&["Eva"]);
    workshop.write("marks/.judge-results", r#"["Ana.txt", "ranking.csv"]"#);
    workshop.write("marks/ranking.csv", "\u{FEFF}rank,pupil,sum,total\n1,Ana,100,100\n");
    workshop.write("marks/Ana.txt", "anything");
    workshop.expect(GRADE, 2, &["another class"]);
    workshop.write("class/Ana/notes.txt", "");
    workshop.expect(GRADE, 2, &["Ana no longer has a source for sum"]);
    workshop.expect(&format!("{GRADE} --forget"), 0, &[]);
    assert!(workshop.read("marks/Ana.txt").starts_with("Ana: 0 points"));
}

#[test]
fn what_a_killed_run_left_is_cleared_and_is_not_taken_for_an_edit() {
    let workshop = class(&["Ana"]);
    workshop.expect(GRADE, 0, &[]);
    let old_page = workshop.read("marks/Ana.txt");
    workshop.write("class/Ana/notes.txt", "");
    workshop.expect(GRADE, 0, &[]);
    // The run is killed when it has moved its list into place, and not yet the page.
    let hash = format!("{:032x}", xxhash_rust::xxh3::xxh3_128(old_page.as_bytes()));
    let mut record: serde_json::Value =
        serde_json::from_str(&workshop.read("marks/.judge-results")).unwrap();
    record["files"]["Ana.txt"] = serde_json::json!([record["files"]["Ana.txt"], hash]);
    workshop.write("marks/.judge-results", record.to_string());
    workshop.write("marks/Ana.txt", old_page);
    workshop.write("marks/.judge-staging-1/Ana.txt", "half");
    assert!(!workshop.expect(GRADE, 0, &[]).contains("edited"));
    assert!(workshop.read("marks/Ana.txt").contains("notes.txt"));
    assert!(!workshop.path("marks/.judge-staging-1").exists());
}
