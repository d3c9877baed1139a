//! `make`, and the check of a problem that is one's own.

use std::collections::BTreeMap;
use std::fs;

use crate::workshop::{Workshop, c_program, has};

pub const SETTINGS: &str = r#"model = "model"
validator = "valid 99"
[generate]
"a{1..2}" = "gen {}"
"#;

/// The answer is twice the input. The test `typed` has no answer yet.
pub fn problem() -> Workshop {
    let workshop = Workshop::new();
    workshop.script("gen", "echo $1");
    workshop.script("model", "read n; echo debugging >&2; echo $((2 * n))");
    workshop.script("valid", r#"read n; [ "$n" -le "$1" ] && exit 42; echo too large >&2; exit 1"#);
    workshop.write("p/typed.in", "7\r\n");
    workshop.write("p.judge.toml", SETTINGS);
    workshop
}

fn contents(workshop: &Workshop, folder: &str) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    for entry in fs::read_dir(workshop.path(folder)).unwrap().flatten() {
        texts.insert(entry.file_name().display().to_string(), workshop.read(entry.path()));
    }
    texts
}

/// Each file that is not hidden, as `NAME=TEXT`.
pub fn tests_in(workshop: &Workshop, folder: &str) -> String {
    let shown = contents(workshop, folder).into_iter().filter(|(name, _)| !name.starts_with('.'));
    Vec::from_iter(shown.map(|(name, text)| format!("{name}={}", text.trim()))).join(" ")
}

#[test]
fn tests_follow_their_recipes() {
    let workshop = problem();
    workshop.expect("check --tests p --solution model", 2, &["a1, a2", "run `judge make p`"]);
    workshop.expect(
        "make p",
        0,
        &["made 2 inputs and 3 answers", "new: a1, a2, typed", "1 passed"],
    );
    assert_eq!(
        tests_in(&workshop, "p"),
        "a1.in=1 a1.out=2 a2.in=2 a2.out=4 typed.in=7 typed.out=14"
    );
    workshop.edit("p.judge.toml", r#"{1..2}" = "gen {}"#, r#"{2..2}" = "gen 1{}"#);
    workshop.write("p/typed.in", "8");
    workshop.expect("make p", 0, &["changed: a2, typed\n  gone: a1\n"]);
    assert_eq!(tests_in(&workshop, "p"), "a2.in=12 a2.out=24 typed.in=8 typed.out=16");
    fs::remove_dir_all(workshop.path("p")).unwrap();
    fs::remove_dir_all(workshop.path("tests")).unwrap();
    workshop.write("p.c", "");
    for call in ["check --tests p", "p.c"] {
        workshop.expect(call, 2, &["run `judge make p`"]);
    }
    workshop.expect("make p", 0, &["made 1 input and 1 answer"]);
}

#[test]
fn a_failure_leaves_the_folder_as_it_was() {
    let workshop = problem();
    workshop.expect("make p", 0, &[]);
    let before = contents(&workshop, "p");
    for (file, body, parts) in [
        ("gen", "echo oops >&2; exit 3", &["`gen 1` failed on test a1", "oops"][..]),
        ("gen", "true", &["`gen 1` failed on test a1", "an empty input"]),
        ("gen", "echo 10$1", &["test a1 is illegal", "`valid 99`", "too large", "`gen 1`"]),
        ("model", "echo lost >&2; exit 4", &["the model model failed on test a1", "lost"]),
    ] {
        let original = workshop.read(file);
        workshop.script(file, body);
        workshop.expect("make p", 2, parts);
        assert_eq!(contents(&workshop, "p"), before);
        workshop.script(file, &original);
    }
    let settings = SETTINGS.replace("{1..2}", "{1..3}") + "[expect]\n'gone.c' = 'WA'";
    workshop.write("p.judge.toml", settings);
    workshop.expect("make p", 2, &["gone.c cannot be judged"]);
    assert_eq!(contents(&workshop, "p"), before);
}

#[test]
fn only_its_own_untouched_files_are_replaced() {
    let workshop = problem();
    workshop.write("p/a2.out", "4");
    workshop.expect("make p", 2, &["p/a2.out"]);
    fs::remove_file(workshop.path("p/a2.out")).unwrap();
    workshop.expect("make p", 0, &[]);
    workshop.write("p/typed.out", "15");
    workshop.expect("make p", 2, &["does not agree with p/typed.out", "expected `15`"]);
    workshop.write("p/typed.out", "14 ");
    workshop.expect("make p", 0, &["2 answers"]);
    assert_eq!(workshop.read("p/typed.out"), "14 ");
    workshop.write("p/a2.in", "5");
    workshop.expect("make p", 2, &["p/a2.in"]);
    workshop.edit("p.judge.toml", "{1..2}", "{1..1}");
    workshop.expect("make p", 2, &["p/a2.in"]);
    assert_eq!(workshop.read("p/a2.in"), "5");
}

#[test]
fn the_first_version_of_the_list_opens() {
    let workshop = problem();
    let list = r#"{"version": 1, "files": {"old.in": "99aa06d3014798d86001c324468d497f",
        "../tests/empty": "99aa06d3014798d86001c324468d497f"}}"#;
    for file in ["p/old.in", "tests/empty"] {
        workshop.write(file, "");
    }
    workshop.write("p/.judge-made", list);
    workshop.expect("make p", 0, &["gone: old"]);
    assert!(workshop.path("tests/empty").exists());
    workshop.write("p/.judge-made", r#"{"version": 3}"#);
    workshop.expect("make p", 2, &["newer judge"]);
}

#[test]
fn the_models_one_run_is_held_to_the_limit_and_the_checker() {
    let workshop = problem();
    // No second run would print the same.
    let body = r#"struct timespec now; clock_gettime(CLOCK_REALTIME, &now); printf("%ld", now.tv_nsec);
        if (getchar() == '7') while (clock() < CLOCKS_PER_SEC / 5) {}"#;
    workshop.write("model.c", c_program(body));
    workshop.edit("p.judge.toml", r#""model""#, r#""model.c""#);
    workshop.expect("make p", 0, &["3/3  AC"]);
    workshop.expect("make p --time-limit 100", 1, &["2/3  TLE 1"]);
    workshop.script("never", "exit 1");
    workshop.expect("make p --checker never --protocol testlib", 1, &["0/3  WA 3"]);
}

#[test]
fn check_and_grade_run_the_validators_and_the_expected_solutions() {
    let workshop = problem();
    let groups = "[[group]]\npoints = 30\ntests = ['a*']\nvalidator = 'valid 2'
        [[group]]\npoints = 70\ntests = ['typed']\n[expect]\n'small.c' = 30\n";
    workshop.write("p.judge.toml", format!("{SETTINGS}{groups}"));
    workshop.write("small.c", c_program(r#"printf("%d", (getchar() - '0') * 2 % 10);"#));
    workshop.write("class/Ana/p.c", workshop.read("small.c"));
    workshop.expect("make p", 0, &["group 1: 30 of 30, group 2: 0 of 70", "2 passed"]);
    workshop.edit("p.judge.toml", "'small.c' = 30", "'small.c' = 'TLE'");
    workshop.expect("check --tests p", 1, &["small.c differs from what the settings expect: TLE"]);
    workshop.edit("p.judge.toml", "'TLE'", "'WA'");
    let grade = "grade class p --tests . --out marks";
    workshop.script("lax", "exit 0");
    workshop.expect(&format!("{grade} --checker lax --protocol testlib"), 2, &["small.c"]);
    workshop.expect(grade, 0, &[]);
    workshop.edit("p.judge.toml", "valid 2", "valid 1");
    workshop.expect("check --tests p", 1, &["test a2 is illegal"]);
    workshop.expect(grade, 2, &["test a2 is illegal"]);
}

#[test]
fn only_an_interactive_problem_needs_no_model() {
    let workshop = problem();
    workshop.edit("p.judge.toml", "model = \"model\"\n", "");
    workshop.expect("make p", 2, &["`model = "]);
    workshop.expect("make p --interactor gen --protocol testlib", 0, &[]);
    assert_eq!(tests_in(&workshop, "p"), "a1.in=1 a2.in=2 typed.in=7");
}

#[test]
fn a_package_gets_the_tests_that_it_lacks() {
    let workshop = Workshop::new();
    let twice = c_program(r#"printf("%d", 2 * (getchar() - '0'));"#);
    let xml = r#"<problem><judging><testset name="tests"><time-limit>1000</time-limit>
        <memory-limit>268435456</memory-limit><test-count>4</test-count>
        <input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests><test group="g"/><test cmd="gen 2" group="g"/><test cmd="gen" from-file="x" group="g"/>
        <test cmd="gen" from-file="4" group="g"/></tests></testset></judging>
        <files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
        <assets><validators><validator><source path="files/valid.sh"/></validator></validators>
        <solutions><solution tag="main"><source path="main.c"/></solution></solutions></assets></problem>"#;
    workshop.write("polygon/problem.xml", xml);
    workshop.write("polygon/tests/1", "1\r\n");
    workshop.write("polygon/main.c", &twice);
    workshop.write("polygon/files/gen.sh", "#!/bin/sh\necho $1; echo 3 > x; echo 4 > 04");
    workshop.write(
        "polygon/files/valid.sh",
        "#!/bin/sh\n[ \"$*\" = '--testset tests --group g' ] && grep -qx '[1-4]'",
    );
    workshop.expect("check --tests polygon", 2, &["run `judge make polygon`"]);
    workshop.expect("make polygon", 0, &["4/4  AC"]);
    assert_eq!(tests_in(&workshop, "polygon/tests"), "1=1 1.a=2 2=2 2.a=4 3=3 3.a=6 4=4 4.a=8");

    workshop.write("cms/task.yaml.orig", "time_limit: 1");
    workshop.write("cms/gen/GEN", "#ST: 30\n#COPY: att/a.in\n#ST: 70\n2 # two\n");
    workshop.write("cms/att/a.in", "1");
    workshop.write("cms/att/a.out", "2");
    workshop.write("cms/gen/generator", "#!/bin/sh\ngrep $1 gen/words.txt");
    workshop.write("cms/gen/words.txt", "2\n3\n");
    workshop.write(
        "cms/gen/valida.sh",
        "#!/bin/sh\ngrep -q $2 \"$1\" && [ $TM_SUBTASK = $(($2 - 1)) ]",
    );
    workshop.write("cms/sol/solution.c", &twice);
    workshop.expect("make cms", 0, &["subtask 1: 30 of 30, subtask 2: 70 of 70"]);
    assert_eq!(tests_in(&workshop, "cms/output"), "output0.txt=2 output1.txt=4");
    workshop.edit("cms/gen/GEN", "2 # two", "3");
    workshop.expect("check --tests cms", 2, &["the recipe of input/input1.txt has changed"]);
    workshop.expect("make cms", 2, &["test input/input1 is illegal"]);
    fs::remove_file(workshop.path("cms/gen/valida.sh")).unwrap();
    std::os::unix::fs::symlink("/usr/bin/true", workshop.path("cms/gen/valida.py")).unwrap();
    workshop.expect("make cms", 0, &["changed: input/input1"]);
}

/// A block after "as `NAME`:" is a file. In any other, the lines after a `$` command are what it prints.
#[test]
#[ignore = "starts Python some hundred times"]
fn the_manuals_page_runs_as_written() {
    if !has("python3") {
        return;
    }
    let workshop = Workshop::new();
    let page = Vec::from_iter(include_str!("../../docs/making.md").split("```"));
    let mut commands = 0;
    for pair in page.chunks_exact(2) {
        let block = pair[1].split_once('\n').unwrap().1;
        if let Some(before) = pair[0].trim_end().strip_suffix("`:") {
            workshop.write(before.rsplit('`').next().unwrap(), block);
            continue;
        }
        let (command, printed) = block.strip_prefix("$ judge ").unwrap().split_once('\n').unwrap();
        workshop.expect(command, 0, &Vec::from_iter(printed.split(['\n', '…'])));
        commands += 1;
    }
    assert_eq!(commands, 5);
}
