//! A term of homework: a class list, versions, marks changed by hand, and no mark lost.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use crate::program;
use crate::workshop::{Workshop, eventually, expect};

const GRADE: &str = "grade class --tests contest --out marks";
const RIGHT: &str = "print(input())";
const HALF: &str = "print(1)";

/// The problems `sum` and `max` each have two tests, whose answer is their input.
fn class(files: &[(&str, &str)]) -> Workshop {
    let workshop = Workshop::new();
    for problem in ["sum", "max"] {
        for (test, number) in [(1, "1"), (2, "90210")] {
            workshop.write(format!("contest/{problem}/{test}.in"), number);
            workshop.write(format!("contest/{problem}/{test}.ok"), number);
        }
    }
    for (name, text) in files {
        workshop.write(format!("class/{name}"), text);
    }
    workshop
}

/// The rows of the sheet, without their ranks.
fn rows(workshop: &Workshop) -> Vec<String> {
    let sheet = workshop.read("marks/ranking.csv");
    sheet.lines().skip(1).map(|row| row.split_once(',').unwrap().1.into()).collect()
}

fn adjust(pupil: &str, problem: &str, keys: &str) -> String {
    format!("[[adjust]]\npupil = '{pupil}'\nproblem = '{problem}'\n{keys}\n")
}

#[test]
fn the_best_version_counts_and_each_is_saved() {
    let workshop = class(&[
        ("Ana/sum.py", HALF),
        ("Ana/sum (1).py", "import tools\r\nprint(input())"),
        ("Ana/old/sum.py", HALF),
        ("Ana/tools.py", "# nothing"),
        ("Dan/sum.py", "print( 1 )"),
        ("Eva/sum.py", HALF),
    ]);
    let parts =
        ["versions counts for Ana\n", "the same source, but for white space: Ana, Dan, Eva"];
    assert!(!workshop.expect(GRADE, 0, &parts).contains("not assigned"));
    let versions = "counts:\n    Ana/sum (1).py: 100 points\n    Ana/sum.py: 50 points\n";
    assert!(workshop.read("marks/Ana.txt").ends_with(versions));
    assert!(!workshop.read("marks/Dan.txt").contains("Eva"));

    workshop.expect(GRADE, 0, &["judged 0 of 6"]);
    for file in ["sum.py", "sum (1).py", "tools.py"] {
        let saved = workshop.read(format!("marks/sources/sum/Ana/{file}"));
        assert_eq!(saved, workshop.read(format!("class/Ana/{file}")));
    }
}

#[test]
fn a_change_by_hand_lasts_shows_and_judges_nobody() {
    let workshop = class(&[("Ana/sum.py", RIGHT), ("Ana/max.py", HALF), ("x/1.py", RIGHT)]);
    let list = "pupils = '''\nAna\nDan Rus = dan\n'''\n";
    workshop.write("class.judge.toml", list);
    workshop.expect(GRADE, 2, &["x/1.py fits nobody"]);
    let pinned = list.to_string() + &adjust("dan", "sum", "source = 'x/1.py'");
    workshop.write("class.judge.toml", &pinned);
    workshop.expect(GRADE, 0, &[]);
    assert_eq!(rows(&workshop), ["Ana,50,100,150", "Dan Rus,0,100,100"]);

    let changes = adjust("ana", "sum", "times = 0.8\nwhy = 'A day <late>.'")
        + &adjust("Rus Dan", "max", "points = 5");
    workshop.write("class.judge.toml", pinned.clone() + &changes);
    workshop.expect(GRADE, 0, &["judged 0 of 4", "Ana, sum: 100 -> 80"]);
    assert!(workshop.read("marks/Ana.txt").contains("the judged 100 by 0.8: A day <late>."));
    assert!(workshop.read("marks/report.html").contains("A day &lt;late&gt;."));

    workshop.write("class.judge.toml", &pinned);
    workshop.expect(&GRADE.replace("class", "class max"), 2, &["Ana, sum: 80 -> 100"]);
    fs::remove_file(workshop.path("class.judge.toml")).unwrap();
    workshop.expect(GRADE, 2, &["had a settings file, and there is no class.judge.toml"]);
}

#[test]
fn a_second_problem_ends_the_rule_of_the_only_program() {
    let workshop = class(&[("week1/Ana/main.py", RIGHT)]);
    workshop.write("class.judge.toml", "pupils = 'Ana'");
    workshop.expect(&GRADE.replace("class", "class sum"), 0, &[]);
    workshop.expect(GRADE, 2, &["`also-called = [\"week1\"]` in sum.judge.toml"]);
    workshop.write("contest/sum.judge.toml", "also-called = ['week1']");
    workshop.expect(GRADE, 0, &["no mark changed"]);
}

#[test]
fn a_slip_in_the_settings_is_refused_by_name() {
    let workshop = class(&[("Ana/sum.py", RIGHT)]);
    for (settings, part) in [
        ("pupil = 'Ana'".into(), "class.judge.toml:1: pupil: there is no such key"),
        ("feedback = 'all'".into(), "`all` is neither"),
        (adjust("Anna", "sum", "points = 1"), "there is no pupil `Anna`"),
        (adjust("Ana", "suma", "points = 1"), "there is no problem `suma`"),
        (adjust("Ana", "sum", "source = 'sum.py'"), "the class has no file `sum.py`"),
        (adjust("Ana", "sum", "point = 1"), ":4: point: there is no such key"),
        (adjust("Ana", "sum", "points = -1"), "from 0 up"),
        (adjust("Ana", "sum", "points = 1\ntimes = 1"), "not both"),
        (adjust("Ana", "sum", "points = 1") + &adjust("ANA", "sum", "times = 1"), "twice"),
    ] {
        workshop.write("class.judge.toml", settings);
        workshop.expect(GRADE, 2, &[part]);
    }
    assert!(!workshop.path("marks").exists());
}

#[test]
fn no_run_takes_a_mark_away_unasked() {
    let workshop = class(&[("Ana/sum.py", RIGHT), ("Dan/sum.py", HALF), ("Eva/sum.py", "1")]);
    workshop.expect(&GRADE.replace("class", "class sum"), 0, &[]);
    let first = rows(&workshop);
    workshop.write("week2/Ana/max.py", HALF);
    workshop.write("week2/dan/max.py", RIGHT);
    let lost = ["Ana no longer has a source for sum (100 points)", "Eva no longer", "--forget"];
    workshop.expect(&GRADE.replace("class", "week2 --fresh"), 2, &lost);
    assert_eq!(rows(&workshop), first);
    workshop.expect(&GRADE.replace("class", "week2 max"), 2, &lost);

    fs::rename(workshop.path("contest/sum"), workshop.path("contest/add")).unwrap();
    workshop.expect(&GRADE.replace("class", "week2"), 2, &["sum, which is no longer among"]);
    workshop.expect(&GRADE.replace("class", "week2 --forget"), 0, &["sum is no longer in"]);
    assert_eq!(rows(&workshop), ["dan,0,100,100", "Ana,0,50,50"]);
}

#[test]
fn a_renamed_row_is_no_loss_but_another_class_at_the_same_path_is_refused() {
    let workshop = class(&[("Ana/sum.py", RIGHT), ("Bob/sum.py", HALF), ("ann/max.py", HALF)]);
    workshop.expect(GRADE, 0, &[]);
    fs::rename(workshop.path("class/Bob"), workshop.path("class/Robert")).unwrap();
    workshop.expect(GRADE, 0, &["Bob is now Robert, and had 0 for max, 50 for sum"]);
    workshop.write("class.judge.toml", "pupils = '''\nAna = ann\nRobert'''");
    workshop.expect(GRADE, 0, &["ann is now Ana", "Ana, max: 0 -> 50"]);
    assert_eq!(rows(&workshop), ["Ana,50,100,150", "Robert,0,50,50"]);
    workshop.write("class.judge.toml", "pupils = '''\nAna = ann\nRobert\nEva\nIon'''");

    // A classmate's like source was there before, so it is not Robert's.
    workshop.write("class/Eva/sum.py", HALF);
    workshop.expect(GRADE, 0, &[]);
    fs::remove_dir_all(workshop.path("class/Robert")).unwrap();
    workshop.expect(GRADE, 2, &["Robert no longer has a source"]);

    fs::remove_dir_all(workshop.path("class")).unwrap();
    workshop.write("class/Ion/sum.py", "print(2)");
    workshop.expect(GRADE, 2, &["Ana no longer has a source", "another class"]);
}

/// Starts to mark `sum` with a checker that waits for the file `go`.
fn start_slowly(workshop: &Workshop) -> std::process::Child {
    let here = workshop.path("").display().to_string();
    let wait = format!("cd '{here}'; touch begun; until [ -f go ]; do sleep 0.05; done");
    workshop.script("check", &format!("grep -q 90210 \"$2\" && {{ {wait}; }}; exit 0"));
    let call = GRADE.replace("class", "class sum --checker check --protocol testlib");
    let mut command = workshop.enter(program(), &call);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(eventually(|| workshop.path("begun").exists()));
    child
}

#[test]
fn a_run_does_not_undo_one_that_has_overtaken_it() {
    let workshop = class(&[("Ana/sum.py", RIGHT), ("Ana/max.py", RIGHT)]);
    let slow = start_slowly(&workshop);
    workshop.expect(&GRADE.replace("class", "class max"), 0, &[]);
    workshop.write("go", "");
    let output = slow.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("another run has written"));
    assert_eq!(rows(&workshop), ["Ana,100,100"]);
}

#[test]
fn a_test_that_changes_during_a_run_is_judged_again() {
    let workshop = class(&[("Ana/sum.py", RIGHT)]);
    let slow = start_slowly(&workshop);
    workshop.write("contest/sum/1.ok", "1");
    workshop.write("go", "");
    assert!(slow.wait_with_output().unwrap().status.success());
    let call = GRADE.replace("class", "class sum --checker check --protocol testlib");
    workshop.expect(&call, 0, &["judged 1 of 1"]);
}

#[test]
fn feedback_may_hold_nothing_of_the_tests() {
    let leaks =
        "import sys\nn = open('in').read()\nprint(n); print(n, file=sys.stderr); open(n, 'w')";
    let workshop = class(&[("Ana/sum.py", leaks)]);
    fs::remove_file(workshop.path("contest/sum/1.in")).unwrap();
    fs::remove_file(workshop.path("contest/sum/1.ok")).unwrap();
    workshop.write("contest/sum.judge.toml", "input-file = 'in'\noutput-file = 'out'");
    workshop.expect(GRADE, 0, &[]);
    assert!(workshop.read("marks/Ana.txt").contains("wrote 90210, but the answer must be in out"));
    workshop.write("class.judge.toml", "feedback = 'verdicts'");
    workshop.expect(GRADE, 0, &["judged 0 of 2"]);
    let page = workshop.read("marks/Ana.txt");
    assert!(page.contains("1 × WA") && !page.contains("90210"), "{page}");
    assert!(workshop.read("marks/report.html").contains("90210"));
}

#[test]
fn a_group_counts_its_own_tests_and_names_the_one_that_it_needed() {
    let workshop = class(&[("Ana/sum.py", "print(90210)"), ("Ana/max.py", "print(3)")]);
    let groups = "groups=1,2\nweights=30,60\ndependencies=,1\ndefault_score=10\nconsole_input=true";
    for problem in ["sum", "max"] {
        workshop.write(format!("contest/{problem}/grader.properties"), groups);
    }
    workshop.expect(GRADE, 0, &["everyone who compiled gets only the 10 free points on max"]);
    let line = "group 2    0 of 60 points  1/1 passed; it needs group 1, which failed\n";
    assert!(workshop.read("marks/Ana.txt").contains(line));
}

#[test]
fn results_that_lie_in_a_class_are_no_hand_in() {
    let workshop = class(&[("Ana/sum.py", RIGHT)]);
    workshop.expect("grade class --tests contest --out class/old", 0, &[]);
    workshop.expect(GRADE, 0, &["old holds results", "for 1 pupil"]);
}

/// What a release wrote, in that folder of the tests. Never edit those files.
fn released(folder: &str) -> Workshop {
    let workshop = Workshop::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    for entry in walkdir::WalkDir::new(&stored).into_iter().flatten() {
        if let Ok(bytes) = fs::read(entry.path()) {
            workshop.write(entry.path().strip_prefix(&stored).unwrap(), bytes);
        }
    }
    fs::remove_file(workshop.path("tests/1.in")).unwrap();
    fs::remove_file(workshop.path("tests/1.ok")).unwrap();
    workshop
}

#[test]
fn downloads_that_version_5_marked_one_by_one_are_joined() {
    for is_week_1_gone in [false, true] {
        let workshop = released("released-5");
        workshop.edit("marks/Dan.txt", "points", "points. See me.");
        let told = [
            "Ana no longer has a source for sum (50 points)",
            "one folder",
            "marks/sources/PROBLEM",
        ];
        workshop.expect("grade week2 max --tests tests --out marks", 2, &told);

        fs::create_dir(workshop.path("term")).unwrap();
        fs::rename(workshop.path("week2"), workshop.path("term/week2")).unwrap();
        if is_week_1_gone {
            let mut copy = std::process::Command::new("cp");
            expect(
                copy.args(["-r", "marks/sources/sum", "term"]).current_dir(workshop.path("")),
                0,
                &[],
            );
        } else {
            fs::rename(workshop.path("week1"), workshop.path("term/week1")).unwrap();
        }
        let joined = workshop.read("week1.judge.toml")
            + &workshop.read("week2.judge.toml").replace("Eva/", "week2/Eva/");
        workshop.write("term.judge.toml", format!("pupils = '''\nAna\nDan\nEva'''\n{joined}"));
        let told = ["no mark changed", "marks/Dan.txt has been edited"];
        workshop.expect("grade term max --tests tests --out marks", 0, &told);
        assert_eq!(rows(&workshop), ["Ana,100,50,150", "Eva,100,0,100", "Dan,0,50,50"]);
        assert!(workshop.read("marks/Dan.txt").contains("See me."));
        assert!(!workshop.path("marks/.judge-verdicts").exists());
    }
}

#[test]
fn the_results_of_version_4_open_whole() {
    let workshop = released("released-4");
    let told = ["judged 4 of 4 hand-ins again; no mark changed"];
    let printed = workshop.expect("grade class max --tests tests --out marks", 0, &told);
    assert!(!printed.contains("edited"), "{printed}");
    assert_eq!(rows(&workshop), ["Ana,100,100,200", "Dan,50,30,80"]);
    assert!(workshop.read("marks/Dan.txt").contains("expected `10`, got `7`"));
    assert_eq!(workshop.read("marks/outputs/sum/Dan.got"), "7\n");

    fs::remove_file(workshop.path("class/Dan/sum.py")).unwrap();
    workshop.expect("grade class --tests tests --out marks", 2, &["sum (30 points)"]);
}
