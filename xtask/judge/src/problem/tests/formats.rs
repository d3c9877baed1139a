//! What is read from each format, and where a package is found. Kattis has a file of its own.

use super::{Package, cms, loose};
use crate::problem::{Location, Tests, load};
use crate::settings::Files;
use crate::settings::{Keys, Settings};

const POLYGON: &str = include_str!("problem.xml");

fn on_text_files() -> Files {
    Files { input: Some("input.txt".into()), output: Some("output.txt".into()) }
}

#[test]
fn polygon_gives_limits_files_and_groups() {
    let package = Package::new(&[("problem.xml", POLYGON), ("files/check.py", "")]);
    assert!(package.error().contains("not all generated"));
    package.add_tests("tests/0#", "tests/0#.a", 1..=6);
    assert_eq!((package.limits(), package.problem().files), ((1500, 64), on_text_files()));
    package.pays(&[("", 100.0), ("6", 95.0), ("5", 55.0), ("4", 25.0), ("/3", 25.0), ("1", 15.0)]);

    for (old, new, part) in [
        ("</groups>", "", "p/problem.xml:10: "),
        ("1500", "long", "p/problem.xml:3: <time-limit>: `long`"),
        (">6<", ">7<", "has 6 <test> elements"),
        (r#"dependency group="a""#, r#"dependency group="z""#, "p/problem.xml:8: <dependency>"),
        ("<judging", r#"<judging run-count="2""#, "several passes"),
    ] {
        package.refuses("problem.xml", &POLYGON.replace(old, new), part);
    }
}

#[test]
fn cms_gives_limits_files_and_subtasks() {
    let task = "timeout: 2\nmemlimit: 64\nn_input: 4\n";
    let package = Package::new(&[("task.yaml", &format!("{task}total_value: 200"))]);
    package.add_tests("input/input#.txt", "output/output#.txt", 0..4);
    assert_eq!((package.limits(), package.problem().files), ((2000, 64), on_text_files()));
    package.pays(&[("1", 150.0)]);
    package.notes("add up to 200, not 100");
    assert!(!package.accepts("input/input0", "\n0", "0"));
    package.add(&[("gen/GEN", "# A remark\n#ST: 20\n1\n\n# ST: 80\n2 # more\n#COPY: a\n3")]);
    package.pays(&[("0", 80.0), ("3", 20.0), ("/12", 60.0)]);
    let scored_by = |kind: &str, parameters: &str| {
        let text = format!("{task}score_type: {kind}\nscore_type_parameters: {parameters}");
        package.add(&[("task.yaml", &text)]);
    };
    for (kind, parameters, points) in [
        ("Sum", "10", 30.0),
        ("GroupMin", "[[20, 1], [80, 3]]", 60.0),
        ("GroupMin", "[[20, ['000']], {max_score: 80, testcases: ['001', '003']}]", 60.0),
        ("GroupMul", "[[20, '000'], [80, '00[1-3]']]", 40.0),
    ] {
        scored_by(kind, parameters);
        package.pays(&[("/12", points)]);
    }
    scored_by("GroupThreshold", "[]");
    package.has_no_points_since("task.yaml has the score type GroupThreshold");

    package.add(&[("task.yaml", task)]);
    package.refuses("gen/GEN", "#ST: 20\n1\n#ST: x\n", "p/gen/GEN:3: `x` is not a whole number");
    package.refuses("gen/GEN", "#ST: 20\n1\n", "add up to 20");
    package.refuses("gen/GEN", "#ST: 20\n#ST: 80\n1\n", "subtask 1 has no tests");
    package.add(&[("gen/GEN", "#ST: 0\n#ST: 100\n1\n")]);
    package.pays(&[("", 100.0)]);
    package.notes("3 unused files");
    package.refuses("sol/grader.cpp", "", "has no `name`");
    package.refuses("check/controller.py", "", "a controller");
    package.refuses("gen/GEN", "#ST: 100\n#STDEP: a\n1", "gen/GEN:2: no subtask is called `a`");
    package.refuses("gen/GEN", "1\n2\n3\n4\n5", "not all generated yet");
    package.refuses("cor/manager.cpp", "", "a manager");
    package.refuses("task.yaml", "output_only: true", "output only");
}

#[test]
fn cms_rounds_a_task_and_follows_the_dependencies_of_task_maker() {
    let package = cms("total_value: 10\nscore_type: GroupMin\ncolour: red");
    package.pays(&[("0", 8.0)]);
    package.notes("score_type is not used");
    package.notes("`colour` in");
    let package = cms("total_value: 10\nscore_precision: 1");
    package.pays(&[("0", 7.5)]);
    let subtasks = "#ST: 30\n#STDEP: b\n0\n#ST: 30\n#STNAME: b\n1\n#ST: 40\n#STDEP: *\n2\n3";
    package.add(&[("gen/GEN", subtasks)]);
    package.pays(&[("0", 30.0), ("1", 0.0), ("2", 60.0)]);

    std::fs::remove_file(package.path("p/task.yaml")).unwrap();
    package.add(&[("task.yaml.orig", "time_limit: 1")]);
    assert_eq!(package.problem().files, Files::default());
}

#[test]
fn kilonova_has_its_own_ways_of_scoring() {
    let package = Package::new(&[("attachments/example.in", "")]);
    package.add_tests("#-a.in", "#-a.ok", 1..=3);
    package.add(&[("grader.properties", "task_type=batch\nscore_precision=0\n")]);
    package.pays(&[("3", 66.0), ("/12", 68.0)]);

    package.add(&[("grader.properties", "scoring_strategy=acm-icpc\ndefault_score=10")]);
    package.pays(&[("", 100.0), ("/1", 10.0)]);
    package.add(&[("grader.properties", "default_score=10")]);
    package.pays(&[("1", 70.0)]);
    package.refuses("attachments/.output_only", "", "output only");
    package.refuses("grader.properties", "task_type=communication", "the task type communication");
    package.add(&[("attachments/main.cpp", "")]);
    package.refuses("attachments/main.cpp.att_props", r#"{"exec": true}"#, "a grader to link with");
    package.refuses("attachments/main.cpp.att_props", "{", "main.cpp.att_props:1");
}

#[test]
fn the_names_of_cocis_tests_give_its_groups() {
    let package = Package::new(&[]);
    package.add_tests("t.dummy.in.#", "t.dummy.out.#", [1]);
    for (name, number) in [("1a", 2), ("1b", 3), ("2", 4)] {
        package.add_tests(&format!("t.in.{name}"), &format!("t.out.{name}"), [number]);
    }
    package.pays(&[("1", 100.0), ("2", 50.0), ("34", 0.0)]);
}

#[test]
fn the_settings_of_another_judge_stop_the_run_until_ours_are_there() {
    for (name, text) in [
        ("init.yml", "archive: a.zip\ntest_cases: []"),
        ("config.yml", "scores:\n  1: 100"),
        ("testdata/config.yaml", "\u{FEFF}time: 1s\r\n"),
        ("problem.json", r#"{"name": "p", "time_limit": 1}"#),
        ("gen/cases.gen", ""),
        ("config.yml", "type: default\ntime: 2s"),
        ("task.yml", "timeLimit: 2"),
        ("meta.json", r#"{"checker":"mine"}"#),
        ("problem.conf", "n_tests 4"),
        ("a/b.toml", "[[subtask]]"),
        ("contest.xml", "<task><TimeLimit>1</TimeLimit></task>"),
        ("problem.yaml", "type: interactive"),
        (".timelimit", "2"),
        ("config", "# An example.\n[test01]\npoints=20"),
        ("limits.txt", "time: 2\nmemory: 64"),
        ("task.yaml", "time_limit: 1"),
        ("problem.xml", r#"<problem><judging input-file=""/></problem>"#),
    ] {
        let package = loose();
        package.add(&[(name, text)]);
        assert!(package.error().contains("Put them in p.judge.toml"), "{name}");
        package.write("p.judge.toml", "");
        package.notes(name);
    }
}

#[test]
fn a_file_that_sets_nothing_leaves_tests_loose() {
    let package = loose();
    package.add(&[
        ("about.json", r#"{"author": "A. Setter", "title": "A time limit, twice"}"#),
        ("_config.yml", "theme: dark\n# time: 1"),
        ("report.json", r#"{"solutions": [{"points": 1, "cases": []}], "faults": []}"#),
        (".vscode/launch.json", r#"{"timeout": 1}"#),
        ("checkerboard/sol.cpp", ""),
        ("checker/notes.txt", ""),
        ("statement.txt", "Add two numbers.\nTime limit: 1 second\nMemory: 64 MB"),
        ("Makefile", "tests: all"),
    ]);
    assert_eq!(package.problem().cases.len(), 4);
}

#[test]
fn a_program_in_a_checkers_folder_needs_settings_or_the_flag() {
    for (name, text) in [("checker/main.cpp", ""), ("output_validators/v/run", "#!/bin/sh")] {
        let package = loose();
        package.add(&[(name, text)]);
        assert!(package.error().starts_with(&format!("p/{name} may be a checker")));
        let flags = Keys::of_text("flags".into(), "checker = 'mine.cpp'");
        let flags = Settings::read(flags, "", "".as_ref()).unwrap();
        assert!(
            load(Tests::At(&Location::of(&package.path("p"))), &flags, None, &package.scratch)
                .is_ok()
        );
        package.write("p.judge.toml", "");
        assert_eq!(package.problem().cases.len(), 4);
    }
}

#[test]
#[cfg(unix)]
fn a_package_may_lie_in_a_folder_and_share_tests_by_links_but_must_be_alone() {
    let package = Package::new(&[("top/problem.yaml", "")]);
    package.add_tests("top/data/sample/#.in", "top/data/sample/#.ans", [1]);
    std::os::unix::fs::symlink("sample", package.path("p/top/data/secret")).unwrap();
    let names = Vec::from_iter(package.problem().cases.into_iter().map(|case| case.name));
    assert_eq!(names, ["top/data/sample/1", "top/data/secret/1"]);
    package.add_tests("other/#.in", "other/#.ans", [1]);
    assert!(package.error().starts_with("p/other/1.in is no test of the package p/top/"));
}
