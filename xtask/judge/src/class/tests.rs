//! Holds the matching to a table of cases, and to a property of random classes.

use fastrand::Rng;

use super::*;

/// The files are `paths`. The problems `sum`, `sum-of-digits` and so on are known, and the first
/// few are `marked`.
fn class(paths: &[&str], marked: usize) -> Class {
    let names = ["sum", "sum-of-digits", "max", "sah 2sah", "c"];
    let names = names.map(|names| names.split(' ').map(String::from).collect()).into();
    let problems = Problems { names, marked, ..Problems::default() };
    let setting = Setting { problems: &problems, class_name: "class", pattern: None };
    // A class that is refused, or looked into, has its own tests.
    let mut hand_ins = forms::sort_out(paths, setting);
    let tools = tools::ToolFolders::among(paths);
    for works in hand_ins.by_pupil.values_mut() {
        works.retain(|work| !tools.hold(paths[work.path]));
    }
    match_up(&entries(paths), hand_ins, &problems)
}

pub fn entries(paths: &[&str]) -> Vec<Entry> {
    paths
        .iter()
        .map(|path| Entry { name: path.to_string(), path: path.into(), trouble: None })
        .collect()
}

/// Shows what is judged as `PUPIL:PROBLEM=FILE`, with `!` if that is remarked on. A problem whose
/// files are named instead has `=?`, an unassigned file `?FILE`, and nobody's file `??FILE`.
#[track_caller]
fn check(marked: usize, paths: &str, expected: &str) {
    let class = class(&Vec::from_iter(paths.split('|')), marked);
    let mut shown = Vec::new();
    for Pupil { name, hand_ins, unassigned } in class.pupils {
        let mut parts = Vec::new();
        for (problem, hand_in) in hand_ins.iter().enumerate() {
            match hand_in {
                HandIn::Source { source, remark: None } => {
                    parts.push(format!("{problem}={}", source.name))
                }
                HandIn::Source { source, .. } => parts.push(format!("{problem}={}!", source.name)),
                HandIn::Unusable(_) => parts.push(format!("{problem}=?")),
                HandIn::Absent(_) => {}
            }
        }
        parts.extend(unassigned.iter().map(|file| format!("?{}", file.name)));
        shown.push(format!("{name}:{}", parts.join(",")));
    }
    shown.extend(class.stray_work.iter().map(|path| format!("??{path}")));
    assert_eq!(shown.join("|"), expected, "{paths}");
}

#[test]
fn knows_the_four_forms() {
    for (paths, expected) in [
        ("Ana_P/sum.c|Bob.zip/a/max.c|Dan/", "Ana_P:0=sum.c|Bob:2=a/max.c|Dan:"),
        (
            "Ana_Pop_sum.c|max - Ana Pop.py|2sah_Bob (1).c",
            "Ana Pop:0=Ana_Pop_sum.c,2=max - Ana Pop.py|Bob:3=2sah_Bob (1).c",
        ),
        ("Ana-Maria_sum_of_digits.c", "Ana-Maria:1=Ana-Maria_sum_of_digits.c"),
        (
            "sum/Ana_Pop.c|sum/Max.c|max.zip/Bob/main.c",
            "Ana Pop:0=sum/Ana_Pop.c|Bob:2=max.zip/Bob/main.c|Max:0=sum/Max.c",
        ),
        (
            "sum/sum.c|sum/Ana/sum.c|sum/Ana/draft.c|sum/Bob_sum.c",
            "Ana:0=sum/Ana/sum.c,?sum/Ana/draft.c|Bob:0=sum/Bob_sum.c|??sum/sum.c",
        ),
        ("Ana/sum.c|Max/sum.c|Max/draft.c", "Ana:0=sum.c|Max:0=sum.c,?draft.c"),
        ("Max/max.c", "Max:2=max.c"),
        ("Ana/sum.c|Ana_sum.c|Ana_max.c", "Ana:0=sum.c,2=Ana_max.c,?Ana_sum.c"),
        (
            "sum.c|Max_Pop_sum.c|draft.c|Bob.rar|notes.pdf",
            "Bob:?Bob.rar|??sum.c|??Max_Pop_sum.c|??draft.c",
        ),
    ] {
        check(5, paths, expected);
    }
    check(1, "Ana_Pop.c|Bob.cpp.txt", "Ana Pop:0=Ana_Pop.c!|Bob:0=Bob.cpp.txt!");
    check(1, "Ana/sum.c|checker.c", "Ana:0=sum.c|??checker.c");
}

#[test]
fn knows_moodles_downloads() {
    for (paths, expected) in [
        ("A_1_#file_/sum.c|A_1_#onlinetext_/a.html|B_2_#file/max.c", "A:0=sum.c|B:2=max.c"),
        ("A_1_#file_/sum.c|A_2_#file_/sum.c|A_3_#file_/", "A_1:0=sum.c|A_2:0=sum.c|A_3:"),
        ("all.zip/|all.zip/A_B_1_#file_sum.c", "A_B:0=sum.c"),
        ("sum/A_1_#file_/a.c|max.zip/A_7_#file_/a.c", "A:0=a.c,2=a.c"),
    ] {
        check(5, &paths.replace('#', "assignsubmission_"), expected);
    }
}

/// The same for one pupil.
#[track_caller]
fn check_pupil(marked: usize, files: &str, expected: &str) {
    check(marked, &format!("A/{}", files.replace('|', "|A/")), &format!("A:{expected}"));
}

#[test]
fn the_first_rule_that_finds_anything_decides() {
    for (files, expected) in [
        ("a/SUM_OF_DIGITS.CPP|2sah.cpp|sah.in", "1=a/SUM_OF_DIGITS.CPP,3=2sah.cpp"),
        ("Sah/src/main.cpp|Sah/max.cpp", "2=Sah/max.cpp,3=Sah/src/main.cpp"),
        ("sah/sah.cpp|sah/main.cpp", "3=sah/sah.cpp,?sah/main.cpp"),
        ("sum.c|sum old.c|sum.cpp.txt", "0=sum.c,?sum old.c,?sum.cpp.txt"),
        ("sum (1).c|2sah_Pop.c|max.cpp.cpp", "0=sum (1).c!,2=max.cpp.cpp!,3=2sah_Pop.c!"),
        ("sum.cpp.txt|sum-of-digits-2.c", "0=sum.cpp.txt!,1=sum-of-digits-2.c!"),
        (
            "p1/main.c|p1/sum.cbp|max v2/a.c|max v2/sah 1.c",
            "0=p1/main.c!,2=max v2/a.c!,3=max v2/sah 1.c!",
        ),
        ("a.c|b.c.txt|summary.c|sum2.c|sum_max.c", "?a.c,?b.c.txt,?summary.c,?sum2.c,?sum_max.c"),
        ("p/main.c|p/sum.cbp|p/max.cbp", "?p/main.c"),
        (
            "sum-2.c|a.zip/sum.c|a.zip/max.c|a.zip/b.zip/max.c",
            "0=sum-2.c!,2=a.zip/max.c,?a.zip/sum.c,?a.zip/b.zip/max.c",
        ),
        ("sum.zip/a.c", "0=sum.zip/a.c"),
    ] {
        check_pupil(5, files, expected);
    }
    check_pupil(1, "work.c|notes.txt", "0=work.c!");
    check_pupil(1, "work.c|more.c", "?work.c,?more.c");
    check_pupil(1, "max-2.c", "");
    check_pupil(1, "sum-of-digits.c|max.cs", "");
}

#[test]
fn nothing_is_guessed_or_dropped_in_silence() {
    for (files, expected) in [
        ("sum/Main.c|sum/brute.c", "0=sum/Main.c!"),
        ("sum/main.c|sum/main.py", "0=?"),
        ("sum/main.c|sum/old/a.c", "0=?"),
        ("sum.c|sum/main.c", "0=?"),
        ("sum-1.c|sum-2.c", "0=?"),
        ("sum.cs|max.exe|sah.in|b.go|rest.7z", "0=?,2=?,?b.go,?rest.7z"),
        ("notes.txt", "0=?,1=?,2=?,3=?,4=?"),
    ] {
        check_pupil(5, files, expected);
    }
}

#[test]
fn what_tools_make_is_passed_over() {
    for tool in [
        "venv/pyvenv.cfg|sum/venv/Lib/a.py|sum/venv/bin/sum.py",
        "pyvenv.cfg|sum/Scripts/a.py",
        "cmake-build-debug/a.c|sum/CMakeFiles/a.c|sum/node_modules/a/a.js",
        "Cargo.toml|sum/target/a.rs",
    ] {
        check_pupil(5, &format!("sum/a.py|sum/{tool}"), "0=sum/a.py");
    }
    check_pupil(5, "target/sum.c|lib/max.c", "0=target/sum.c,2=lib/max.c");
}

fn random_path(random: &mut Rng) -> String {
    let folders = [
        "Ana",
        "Max",
        "sum",
        "max.zip",
        "b.zip",
        "sah 2",
        "CMakeFiles",
        "A_1_assignsubmission_file_",
    ];
    let stems = ["sum", "main", "Ana_sum", "max (1)", "sum-of-digits", "sum_max", "a", "_"];
    let mut path = String::new();
    for _ in 0..random.usize(..4) {
        path += &format!("{}/", random.choice(folders).unwrap());
    }
    let extension = random.choice(["c", "py", "cpp.txt", "cs", "cbp", "rar", "pdf"]).unwrap();
    format!("{path}{}.{extension}", random.choice(stems).unwrap())
}

#[test]
fn each_source_is_matched_or_named_or_a_tools_and_serves_one_problem() {
    let mut random = Rng::with_seed(18);
    for _ in 0..1000 {
        // No message names more than five files.
        let mut paths = Vec::from_iter((0..random.usize(1..=5)).map(|_| random_path(&mut random)));
        paths.sort();
        paths.dedup();
        let class = class(&Vec::from_iter(paths.iter().map(String::as_str)), 5);
        let hand_ins = Vec::from_iter(class.pupils.iter().flat_map(|pupil| &pupil.hand_ins));
        for path in paths.iter().filter(|path| FileKind::of(path).may_be_work()) {
            let mut judged = 0;
            let mut is_named = class.stray_work.contains(path)
                || class
                    .pupils
                    .iter()
                    .flat_map(|pupil| &pupil.unassigned)
                    .any(|file| file.path == *path);
            for hand_in in &hand_ins {
                match hand_in {
                    HandIn::Source { source, .. } => {
                        judged += usize::from(source.file == Path::new(path));
                        is_named |= source.helpers.contains(&path.into());
                    }
                    HandIn::Unusable(reason) => is_named |= reason.contains(files::split(path).1),
                    HandIn::Absent(_) => {}
                }
            }
            assert!(judged <= 1, "{path} of {paths:?}");
            assert!(
                judged == 1 || is_named || path.contains("/CMakeFiles/"),
                "{path} of {paths:?}"
            );
        }
    }
}
