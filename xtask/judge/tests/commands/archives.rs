//! `--tests` and `export`.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;

use crate::workshop::{JUDGE, Workshop};
use crate::zips::zipped;

/// It comes with a solution that always says 7.
fn workshop() -> Workshop {
    let workshop = Workshop::new();
    workshop.script("seven", "echo 7");
    workshop
}

#[test]
fn pairs_files_as_archives_name_them_and_runs_them_in_natural_order() {
    let workshop = workshop();
    for (file, text) in [
        ("10.in", &b"10"[..]),
        ("10.ok", b"ten"),
        ("10.out", b"7"),
        ("2.IN", b"2"),
        ("2.Sol", b"two"),
        ("deep/Test.in", b"3"),
        ("deep/test.ANS", b"\xFF\xFE7\0\r\0\n\0\x1A\0"),
        ("deep/test.sol", b"no"),
        ("__MACOSX/._2.in", b"junk"),
    ] {
        workshop.write(format!("tests/{file}"), text);
    }
    let parts =
        ["WA 2: expected `two`", "WA 10: expected `ten`", "seven  2/4  WA 2", "unused files"];
    workshop.expect(&format!("{JUDGE} seven --json all"), 1, &parts);
    let json = workshop.read("all");
    assert!(json.find("`two`").unwrap() < json.find("`ten`").unwrap());
    assert_eq!(walkdir::WalkDir::new(workshop.path("tests")).into_iter().count(), 14);
}

#[test]
fn links_are_followed_and_a_broken_one_matters_only_as_a_test() {
    let workshop = workshop();
    workshop.write("elsewhere/2.in", "2");
    for (link, to) in [
        ("elsewhere/2.ok", "../tests/1.ok"),
        ("tests/more", "../elsewhere"),
        ("tests/notes", "gone"),
    ] {
        symlink(to, workshop.path(link)).unwrap();
    }
    workshop.expect(&format!("{JUDGE} seven"), 0, &["2/2  AC"]);
    symlink("gone", workshop.path("tests/3.in")).unwrap();
    workshop.expect(&format!("{JUDGE} seven"), 1, &["3.in is a link that cannot be followed"]);
}

#[test]
fn nothing_is_dropped_in_silence() {
    let workshop = workshop();
    let judge = &format!("{JUDGE} seven");
    workshop.expect("check --tests none --solution seven", 2, &["there is no folder none"]);
    for (file, text) in
        [("2.in", "2"), ("3.ok", "7"), ("4.in", "3 4\n"), ("4.ok", " \n"), ("task.yaml", "")]
    {
        workshop.write(format!("tests/{file}"), text);
    }
    let parts = [
        "tests/2.in has no answer",
        "tests/3.ok is an answer without its input",
        "1 blank answer: 4",
        "4 repeats 1",
        "1 unused file: task.yaml",
        "1/4  WA 1  incomplete 2",
    ];
    workshop.expect(judge, 1, &parts);
    workshop.write("tests/1.ok", "");
    workshop.expect(judge, 1, &["every answer is blank"]);
    fs::create_dir(workshop.path("empty")).unwrap();
    workshop.expect("check --tests empty --solution seven", 1, &["found no case"]);
}

#[test]
fn a_zip_brings_its_points_and_settings_and_a_flag_overrules_them() {
    let workshop = workshop();
    let judge = "check --tests a.zip --solution seven";
    let tests = [
        ("1-a.in", "1"),
        ("1-a.ok", "7"),
        ("2-a.in", "2"),
        ("2-a.ok", "7"),
        ("3-a.in", "3"),
        ("3-a.ok", "8"),
    ];
    let with = |file| workshop.zip("a.zip", &[&tests[..], &[file]].concat());
    with(("tests.txt", "1 10\n2 25\n3 65\n"));
    workshop.expect(judge, 1, &["2/3  WA 1  35 points"]);
    with(("grader.properties", "time=2.5\nmemory=32\ngroups=1,2-3\nweights=30,70\n"));
    workshop.expect(judge, 1, &["taking settings from", "30 points", "of 2500 ms", "of 32 MB"]);
    workshop.expect(&format!("{judge} --time-limit 700"), 1, &["of 700 ms", "of 32 MB"]);
    with(("grader.properties", ""));
    workshop.expect(judge, 1, &["grader.properties is empty"]);
    with(("grader.properties", "\ntime=soon\n"));
    workshop.expect(judge, 2, &["grader.properties:2"]);
    with(("../outside.txt", ""));
    workshop.expect(judge, 2, &["outside.txt"]);
}

#[test]
fn a_zip_may_have_a_root_entry_and_links_that_stay_inside() {
    let workshop = workshop();
    let with_link = |target: &str| {
        let mut zip = zip::ZipWriter::new(fs::File::create(workshop.path("a.zip")).unwrap());
        let options = zip::write::SimpleFileOptions::default();
        zip.add_directory("/", options).unwrap();
        for name in ["1.in", "1.ok", "more/2.in"] {
            zip.start_file(name, options).unwrap();
            zip.write_all(b"7").unwrap();
        }
        zip.add_symlink("more/2.ok", target, options).unwrap();
        zip.finish().unwrap();
    };
    let judge = "check --tests a.zip --solution seven";
    with_link("../1.ok");
    workshop.expect(judge, 0, &["2/2  AC"]);
    with_link(workshop.path("tests/1.ok").to_str().unwrap());
    workshop.expect(judge, 1, &["more/2.ok is a link that cannot be followed"]);

    let mut twice = zipped(&[("1.in", "1"), ("1.ok", "7"), ("2.ok", "8")]);
    for start in Vec::from_iter(memchr::memmem::find_iter(&twice, b"2.ok")) {
        twice[start] = b'1';
    }
    workshop.write("a.zip", twice);
    workshop.expect(judge, 2, &["the same name"]);
}
