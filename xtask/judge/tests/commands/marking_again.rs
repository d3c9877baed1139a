//! The marks follow from what is on disk. Marking again runs only what no kept run covers.

use std::fs;

use fastrand::Rng;

use crate::reports::without_usage;
use crate::workshop::{Workshop, expect};

const GRADE: &str = "grade class --tests contest --out marks";
const CHECKER: &str = r#"#include <stdio.h>
#include "lib/slack.h"
int main(int count, char **files) {
    int got = -9, answer;
    if (fscanf(fopen(files[3], "r"), "%d", &answer) != 1) return 3;
    if (fscanf(fopen(files[2], "r"), "%d", &got) != 1) return 1;
    return got < answer || got > answer + SLACK;
}"#;
const SUM: &str = r#"#include <stdio.h>
#include "extra.h"
#ifndef MORE
#define MORE 0
#endif
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b + EXTRA + MORE); }"#;

/// Ana is right on `sum`, and Bob prints one too many.
fn contest() -> Workshop {
    let workshop = Workshop::new();
    workshop.write("contest/sum/1.in", "3 4");
    workshop.write("contest/sum/1.ok", "7");
    for (pupil, extra) in [("Ana", 0), ("Bob", 1)] {
        workshop.write(format!("class/{pupil}/sum.c"), SUM);
        workshop.write(format!("class/{pupil}/extra.h"), format!("#define EXTRA {extra}"));
    }
    workshop
}

fn sheet(workshop: &Workshop) -> String {
    workshop.read("marks/ranking.csv").replace('\u{FEFF}', "")
}

/// Marks again after a change, and holds all that it writes against a run that keeps nothing.
fn marks_as_fresh(workshop: &Workshop, flags: &str, told: &[&str]) {
    let pages = || {
        ["report.html", "Ana.txt", "ranking.csv"]
            .map(|name| without_usage(&workshop.read(format!("marks/{name}"))))
    };
    let grade = |more: &str| {
        let mut command = workshop.enter(
            crate::program(),
            &format!("{GRADE} {flags} {more}").split_whitespace().collect::<Vec<_>>().join(" "),
        );
        if workshop.path("cc").exists() {
            command.env("CC", workshop.path("cc"));
        }
        command
    };
    expect(&mut grade(""), 0, told);
    let again = pages();
    expect(&mut grade("--fresh"), 0, &["no mark changed"]);
    assert_eq!(again, pages());
}

#[test]
fn a_change_of_a_pupil_a_test_or_a_setting_is_judged() {
    let workshop = contest();
    workshop.expect(GRADE, 0, &[]);
    marks_as_fresh(&workshop, "", &["judged 0 of 2"]);
    workshop.write("class/Bob/extra.h", "#define EXTRA 0");
    // His files are now Ana's, whose runs serve him too.
    marks_as_fresh(&workshop, "", &["judged 0 of 2", "Bob, sum: 0 -> 100"]);
    workshop.write("contest/sum/1.ok", "8");
    marks_as_fresh(&workshop, "", &["judged 0 of 2", "Ana, sum: 100 -> 0"]);
    marks_as_fresh(&workshop, "--tolerance 0.5", &["Ana, sum: 0 -> 100"]);
    workshop.write("contest/sum.judge.toml", "[[group]]\npoints = 40\ntests = ['1']");
    marks_as_fresh(&workshop, "--tolerance 0.5", &["Ana, sum: 100 -> 40"]);
}

#[test]
fn a_change_of_the_checkers_header_or_of_the_compiler_is_judged() {
    let workshop = contest();
    workshop.write("check.c", CHECKER);
    workshop.write("lib/slack.h", "#define SLACK 0");
    let flags = "--checker check.c --protocol testlib";
    workshop.expect(&format!("{GRADE} {flags}"), 0, &[]);
    workshop.write("lib/slack.h", "#define SLACK 1");
    marks_as_fresh(&workshop, flags, &["Bob, sum: 0 -> 100"]);
    workshop.script("cc", r#"exec gcc -DMORE=1 "$@""#);
    marks_as_fresh(&workshop, flags, &["Bob, sum: 100 -> 0"]);
    workshop.script("cc", r#"exec gcc -DMORE=-1 "$@""#);
    marks_as_fresh(&workshop, flags, &["Ana, sum: 100 -> 0", "Bob, sum: 0 -> 100"]);
}

#[test]
fn a_change_of_a_file_that_the_checker_opens_is_judged() {
    let workshop = contest();
    workshop.script("tools/check", r#"grep -qxf "$2" "${0%/*}/allowed.txt""#);
    workshop.write("tools/allowed.txt", "7\n");
    let flags = "--checker tools/check --protocol testlib";
    workshop.expect(&format!("{GRADE} {flags}"), 0, &[]);
    marks_as_fresh(&workshop, flags, &["judged 0 of 2"]);
    workshop.write("tools/allowed.txt", "7\n8\n");
    marks_as_fresh(&workshop, flags, &["Bob, sum: 0 -> 100"]);
}

#[test]
#[ignore = "marks a class eight times"]
fn a_change_of_a_grader_an_interactor_or_the_judge_is_judged() {
    let workshop = contest();
    workshop.write("contest/sum.judge.toml", "grader = ['own/grader.c']");
    let grader = |more| {
        format!(
            "#include <stdio.h>\nint f(void);\nint main(void) {{ printf(\"%d\", f() + {more}); }}"
        )
    };
    workshop.write("contest/own/grader.c", grader(0));
    workshop.write("class/Ana/sum.c", "int f(void) { return 7; }");
    workshop.write("class/Bob/sum.c", "int f(void) { return 6; }");
    workshop.expect(GRADE, 0, &[]);
    workshop.write("contest/own/grader.c", grader(1));
    marks_as_fresh(&workshop, "", &["Ana, sum: 100 -> 0", "Bob, sum: 0 -> 100"]);

    let flags = "--interactor talk --protocol testlib";
    workshop.script("talk", "read got; [ $got = 7 ]");
    marks_as_fresh(&workshop, flags, &["judged 2 of 2", "no mark changed"]);
    workshop.script("talk", "read got; [ $got = 8 ]");
    marks_as_fresh(&workshop, flags, &["Ana, sum: 0 -> 100"]);

    // A copy that this process wrote could still be open in a child of another test.
    let copy = std::process::Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_judge"))
        .arg(workshop.path("judge"))
        .status();
    assert!(copy.unwrap().success());
    let other = std::process::Command::new(workshop.path("judge"));
    expect(&mut workshop.enter(other, &format!("{GRADE} {flags}")), 0, &["judged 2 of 2"]);
}

#[test]
fn a_run_that_names_a_problem_changes_no_other() {
    let workshop = contest();
    workshop.write("contest/max/1.in", "3 4");
    workshop.write("contest/max/1.ok", "4");
    workshop.expect(&GRADE.replace("class", "class sum --tolerance 0.5"), 0, &[]);
    let before = sheet(&workshop);
    let only_max = GRADE.replace("class", "class max");
    let told = ["does not name sum", "Bob, sum: 100 -> 0", "may belong in the problem's"];
    workshop.expect(&only_max, 2, &told);
    assert_eq!(sheet(&workshop), before);

    workshop.write("contest/sum.judge.toml", "tolerance = 0.5");
    workshop.write("class/Eva/sum.c", "int main(void) {}");
    workshop.write("class/Ana/max.c", "#include <stdio.h>\nint main(void) { puts(\"4\"); }");
    // Ana's new program is no part of her old one.
    workshop.expect(&only_max, 0, &["judged 2 of 6", "Eva is new, with 0 for max, 0 for sum"]);
    assert_eq!(
        sheet(&workshop),
        "rank,pupil,max,sum,total\n1,Ana,100,100,200\n2,Bob,0,100,100\n3,Eva,0,0,0\n"
    );
    workshop.expect(&format!("{only_max} --fresh"), 0, &["judged 1 of 6"]);
}

fn kept_files(workshop: &Workshop) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(workshop.path("marks/.judge-runs")).into_iter().flatten();
    entries.map(|entry| entry.into_path()).filter(|path| path.is_file()).collect()
}

#[test]
fn kept_runs_are_only_a_cache_of_what_is_in_use() {
    let workshop = contest();
    let printing = |text: &str| format!("#include <stdio.h>\nint main(void) {{ printf({text}); }}");
    workshop.write("class/Ana/sum.c", printing(r#""%100d", 7"#));
    workshop.write("class/Bob/sum.c", printing(r#""%2000000d", 8"#));
    workshop.write("class/Dan/sum.c", "int main(void) { return 1; }");
    workshop.write("class/Eva/sum.c", "oops");
    workshop.expect(GRADE, 0, &[]);
    let whole = sheet(&workshop);
    // Bob's output is too large to keep, and Dan crashes on every test.
    workshop.expect(GRADE, 0, &["judged 2 of 4 hand-ins again; no mark changed"]);
    assert_eq!(kept_files(&workshop).len(), 2);
    for file in kept_files(&workshop) {
        fs::write(&file, fs::read_to_string(&file).unwrap().replace('7', "9")).unwrap();
        workshop.expect(GRADE, 0, &["no mark changed"]);
        assert_eq!(sheet(&workshop), whole);
    }
    workshop.write("class/Ana/sum.c", printing(r#""%200d", 7"#));
    workshop.expect(GRADE, 0, &[]);
    assert_eq!(kept_files(&workshop).len(), 2);
}

#[test]
fn a_checker_is_asked_once_for_each_output_unless_it_names_the_source() {
    let workshop = contest();
    workshop.write("class/Bob/extra.h", "#define EXTRA (0)");
    workshop.write("class/Bob/sum.c", format!("{SUM} // long"));
    let grade = format!("{GRADE} --checker check --protocol cms");
    workshop.script("check", r#"echo >> "$0.log"; echo 1"#);
    workshop.expect(&grade, 0, &[]);
    assert_eq!(workshop.read("check.log").len(), 1);
    workshop.script("check", "grep -q long contestant.txt && echo 0.5 || echo 1");
    workshop.expect(&grade, 0, &["judged 0 of 2", "what changed:\n  Bob, sum: 100 -> 50\n"]);
}

/// Every program prints a number, and earns the share of the tests whose answer that is.
#[test]
fn any_earlier_results_give_the_marks_of_the_files_or_a_stop() {
    const PUPILS: [&str; 3] = ["Ana", "Bob", "Dan"];
    const PROBLEMS: [&str; 2] = ["max", "sum"];
    let mut random = Rng::with_seed(14);
    let workshop = Workshop::new();
    let mut answers = [[1, 2], [1, 1]];
    let mut printed = [[Some(1); 2]; 3];
    let mut is_halved = [[false; 2]; 3];
    let mut last_marks = [[0; 2]; 3];
    let mut stops = 0;
    for round in 0..25 {
        let pupil = random.usize(..3);
        let problem = random.usize(..2);
        match random.u8(..4) {
            0 => answers[problem][random.usize(..2)] = random.u32(1..3),
            1 => is_halved[pupil][problem] ^= true,
            _ => printed[pupil][problem] = Some(random.u32(..3)).filter(|&number| number > 0),
        }
        let mut settings = format!("pupils = '''\n{}'''\n", PUPILS.join("\n"));
        let mut marks = [[0; 2]; 3];
        for (problem, title) in PROBLEMS.iter().enumerate() {
            for (test, answer) in answers[problem].iter().enumerate() {
                workshop.write(format!("contest/{title}/{test}.in"), test.to_string());
                workshop.write(format!("contest/{title}/{test}.ok"), answer.to_string());
            }
            for (pupil, name) in PUPILS.iter().enumerate() {
                let file = format!("class/{name}/{title}.c");
                _ = fs::remove_file(workshop.path(&file));
                let Some(number) = printed[pupil][problem] else { continue };
                workshop.write(
                    file,
                    format!("#include <stdio.h>\nint main(void) {{ puts(\"{number}\"); }}"),
                );
                marks[pupil][problem] =
                    50 * answers[problem].iter().filter(|&&answer| answer == number).count();
                if is_halved[pupil][problem] {
                    settings += &format!(
                        "[[adjust]]\npupil = '{name}'\nproblem = '{title}'\ntimes = 0.5\n"
                    );
                    marks[pupil][problem] /= 2;
                }
            }
        }
        workshop.write("class.judge.toml", settings);

        let named = if round == 0 {
            "class"
        } else {
            ["class", "class max", "class sum"][random.usize(..3)]
        };
        let status = workshop
            .enter(crate::program(), &GRADE.replace("class", named))
            .output()
            .unwrap()
            .status;
        let holds = |marks: [[usize; 2]; 3]| {
            let mut rows = PUPILS.iter().zip(marks);
            rows.all(|(name, [max, sum])| {
                sheet(&workshop).contains(&format!("{name},{max},{sum},"))
            })
        };
        if !status.success() {
            assert!(status.code() == Some(2) && holds(last_marks), "round {round}");
            workshop.expect(&format!("{GRADE} --forget"), 0, &[]);
            stops += 1;
        }
        assert!(holds(marks), "round {round}: {}", sheet(&workshop));
        last_marks = marks;
    }
    assert!((2..15).contains(&stops), "{stops}");
}

#[test]
fn a_saved_file_that_is_gone_is_made_again() {
    let workshop = contest();
    workshop.expect(GRADE, 0, &[]);
    fs::remove_dir_all(workshop.path("marks/outputs")).unwrap();
    workshop.expect(GRADE, 0, &["judged 0 of 2"]);
    assert_eq!(workshop.read("marks/outputs/sum/Bob.got"), "8");
}
