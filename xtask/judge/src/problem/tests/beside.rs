//! Which tests and which settings a solution gets, on each route.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;

use super::Package;
use crate::problem::{Location, Problem};

/// A folder with these files, where a name without an extension is a whole test.
fn folder(files: &str) -> Package {
    let package = Package::new(&[]);
    for name in files.split_whitespace() {
        if name.contains('.') {
            package.write(name, "");
        } else {
            package.write(&format!("{name}.in"), name);
            package.write(&format!("{name}.out"), name);
        }
    }
    package
}

impl Package {
    #[track_caller]
    fn beside(&self, solution: &str) -> Problem {
        self.load_at(&Location::with_tests_beside(&self.path(solution)).unwrap()).unwrap()
    }

    #[track_caller]
    fn advice(&self, solution: &str) -> String {
        Location::with_tests_beside(&self.path(solution)).unwrap_err().to_string()
    }
}

fn names(problem: &Problem) -> String {
    Vec::from_iter(problem.cases.iter().map(|case| &*case.name)).join(" ")
}

fn line_on_what_is_left_out(problem: &Problem) -> &str {
    problem.notes.iter().find(|note| note.starts_with("leaving out")).map_or("", |note| note)
}

#[test]
fn pairs_beside_a_solution_join_the_folder_that_was_found() {
    for (files, running, left_out) in [
        ("test/sample-1 2", "sample-1 2", ""),
        ("tests/1 1 a_big", "tests/1 1 a_big", ""),
        ("tests/a1 tests/b1 edge1", "a1", "edge1.in"),
        ("a/1 2 b1", "1 2", "b1.in"),
        ("a/1 2 b.py b1 3.in", "1", "2.in"),
        ("a/1 2 a_brute.py template.cpp", "1 2", ""),
        ("A/1", "1", ""),
        ("A/1 A.judge.toml a/2", "2", ""),
        ("a/1 tests/2", "1", "all of "),
        ("a/1 a/tests.txt 2", "1", "2.in"),
        ("a/1 a/grader.properties 2", "1", "2.in"),
        ("tests/a/1 tests/b/2", "1", ""),
    ] {
        let problem = folder(&format!("a.py {files}")).beside("a.py");
        assert_eq!(names(&problem), running, "{files}");
        let line = line_on_what_is_left_out(&problem);
        assert!(
            line.contains(left_out) && line.is_empty() == left_out.is_empty(),
            "{files}: {line}"
        );
    }
    assert_eq!(names(&folder("A_brute.py A/1 B/2").beside("A_brute.py")), "1");
}

#[test]
fn an_executable_is_no_answer() {
    let package = folder("a.cpp 1 a tests/b");
    package.write("a.out", b"\x7FELF");
    package.write("tests/b.out", b"\x7FELF");
    let cases = package.beside("a.cpp").cases;
    assert_eq!(Vec::from_iter(cases.iter().map(|case| case.answer.is_some())), [false, true]);
    std::fs::remove_dir_all(package.path("tests")).unwrap();
    let problem = package.beside("a.cpp");
    assert_eq!(names(&problem), "1");
    assert!(line_on_what_is_left_out(&problem).contains("a.in"));
}

#[test]
fn a_solution_without_tests_is_told_whose_they_are_and_where_others_lie() {
    assert!(folder("A.py B.py C.py A_1 B_1").advice("C.py").contains("belong to A, B"));
    let advice = folder("A.py B.py C.py tests/A/1 tests/B/1").advice("C.py");
    assert!(advice.contains("belong to A, B") && !advice.contains("lie nearby"), "{advice}");
    assert_eq!(names(&folder("sum.py brute.py tests/sum/1").beside("brute.py")), "sum/1");
    let advice = folder("a.py data/1 notes/a.txt tests/sum/1 tests/sum.judge.toml").advice("a.py");
    let offers = Vec::from_iter(advice.split("--tests ").skip(1));
    assert!(
        offers.len() == 2 && offers[0].contains("/data") && offers[1].contains("/tests/sum"),
        "{advice}"
    );
}

#[test]
fn a_settings_file_that_does_not_count_gets_a_note() {
    let package = folder("a.py tests/a/1 judge.toml a.judge.toml tests/a.judge.toml");
    let notes = package.beside("a.py").notes;
    assert_eq!(notes.iter().filter(|note| note.contains("does not count")).count(), 2, "{notes:?}");
}

/// A few tests and sources, in the places where people keep them.
fn random_folder(random: &mut Rng) -> (Package, BTreeSet<String>) {
    let place = random.choice(["", "tests/", "test/", "a/", "tests/a/"]).unwrap();
    let mut tests = BTreeSet::new();
    // No line names more than five.
    for _ in 0..random.usize(1..=5) {
        let name =
            random.choice(["1", "2", "a", "a1", "a_big", "ab1", "b1", "sample-3", "edge"]).unwrap();
        tests.insert(format!("{}{name}", random.choice(["", place]).unwrap()));
    }
    let others = random.choice(["", "b.py", "1.py", "ab.cpp b.py", "a_big.py"]).unwrap();
    (folder(&format!("a.py {others} {}", Vec::from_iter(tests.iter().cloned()).join(" "))), tests)
}

#[test]
fn every_test_in_sight_runs_or_is_named() {
    let mut random = Rng::with_seed(12);
    for _ in 0..150 {
        let (package, tests) = random_folder(&mut random);
        let problem = package.load_at(&Location::beside(&package.path("a.py")).unwrap()).unwrap();
        for test in &tests {
            let input = package.path(&format!("{test}.in"));
            let runs = problem.cases.iter().any(|case| case.input == input);
            let is_named =
                line_on_what_is_left_out(&problem).contains(&input.display().to_string());
            assert!(runs != is_named, "{test} of {tests:?}");
        }
    }
}

#[test]
fn every_route_to_a_test_finds_the_same_settings() {
    let mut random = Rng::with_seed(11);
    let mut times = BTreeSet::new();
    for _ in 0..100 {
        let (package, tests) = random_folder(&mut random);
        let files = ["judge.toml", "a.judge.toml", "tests.judge.toml", "test.judge.toml"];
        for (ms, name) in (1..).zip(files).filter(|_| random.bool()) {
            package.write(name, format!("time-limit-ms = {ms}00"));
        }
        let solution = package.path("a.py");
        // This is also the route of `stress`, and of `run` without an input.
        let whole = package.load_at(&Location::beside(&solution).unwrap()).unwrap();
        times.insert(whole.limits.time);
        for case in &whole.cases {
            let mut routes = vec![Location::named(&case.input, Some(&solution)).unwrap()];
            let folder = case.input.with_file_name("");
            if folder != package.path("") {
                routes.push(Location::named(&folder, Some(&solution)).unwrap());
            }
            for route in routes {
                let other = package.load_at(&route).unwrap();
                assert_eq!(other.limits.time, whole.limits.time, "{route:?} of {tests:?}");
                let is_asked_for = |own| other.part.as_ref().is_none_or(|part| part.holds(own));
                assert!(
                    other.cases.iter().any(|own| own.input == case.input && is_asked_for(own)),
                    "{route:?}"
                );
            }
        }
    }
    assert_eq!(times, [100, 200, 300, 400, 1000].map(Duration::from_millis).into());
}

#[test]
fn a_saved_failure_takes_the_settings_of_its_solution() {
    let package = folder("a.py a/1 judge-failures/seed-1");
    package.write("a.judge.toml", "time-limit-ms = 70");
    let route =
        Location::named(&package.path("judge-failures/seed-1.in"), Some(&package.path("a.py")));
    assert_eq!(package.load_at(&route.unwrap()).unwrap().limits.time.as_millis(), 70);
}
