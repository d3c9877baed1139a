//! Holds the first two steps to tables of cases, and to properties of random classes.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::settings::Keys;

const PROBLEMS: [&str; 5] = ["sum", "sum-of-digits", "max", "sah 2sah week1", "b"];

/// What a class is read with. The first few of the problems are marked.
#[derive(Clone, Copy)]
struct Setup<'a> {
    problems: &'a [&'a str],
    marked: usize,
    list: &'a str,
    pattern: Option<&'a str>,
}

const ALL: Setup = Setup { problems: &PROBLEMS, marked: 5, list: "", pattern: None };
const ONE: Setup = Setup { marked: 1, ..ALL };

fn below_the_top(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, rest)| rest)
}

impl Setup<'_> {
    fn read(self, paths: &[&str]) -> Result<Class> {
        let names = self.problems.iter().map(|names| names.split(' ').map(String::from).collect());
        let problems = Problems::new(&Vec::from_iter(names), self.marked);
        let text = format!("pupils = '''{}'''", self.list.replace('|', "\n"));
        let text = if self.list.is_empty() { "" } else { &text };
        let mut settings =
            ClassSettings::of_keys(Keys::of_text("settings".into(), text), Path::new(""))?;
        settings.class_name = "class".into();
        let pattern = self.pattern.map(|text| text.parse().unwrap());
        let entry =
            |path: &&str| Entry { name: path.to_string(), path: path.into(), trouble: None };
        let entries = Vec::from_iter(paths.iter().map(entry));
        let known = Known { problems: &problems, settings: &settings, pattern: pattern.as_ref() };
        into_class(&entries, rows_of(&entries, known)?, known)
    }

    /// Shows each row as `PUPIL:PROBLEM=FILE+FILE`, with `!` for an only source. A problem whose files
    /// are named instead has `=?`, an unassigned file `?FILE`, and nobody's file `??FILE`.
    fn show(self, paths: &str, with_files: bool) -> String {
        let class = match self.read(&Vec::from_iter(paths.split('|'))) {
            Ok(class) => class,
            Err(error) => return format!("stop: {error:#}"),
        };
        let mut shown = Vec::new();
        for Pupil { name, hand_ins, unassigned } in class.pupils {
            let mut parts = Vec::new();
            for (names, hand_in) in self.problems.iter().zip(&hand_ins) {
                let problem = names.split(' ').next().unwrap();
                let files = Vec::from_iter(
                    hand_in.versions().iter().map(|version| below_the_top(&version.path)),
                )
                .join("+");
                match hand_in {
                    HandIn::Absent(_) => {}
                    HandIn::Unusable(_) => parts.push(format!("{problem}=?")),
                    _ if !with_files => parts.push(problem.into()),
                    HandIn::OnlySource(_) => parts.push(format!("{problem}={files}!")),
                    HandIn::Versions(_) => parts.push(format!("{problem}={files}")),
                }
            }
            parts.extend(unassigned.iter().map(|file| format!("?{}", below_the_top(&file.path))));
            shown.push(format!("{name}:{}", parts.join(",")));
        }
        shown.extend(class.stray_work.iter().map(|path| format!("??{path}")));
        shown.extend(class.warnings.iter().map(|_| "warning".into()));
        shown.join("|")
    }

    /// An `expected` that starts with `stop: ` gives a part of the error.
    #[track_caller]
    fn check_rows(self, cases: &[(&str, &str)]) {
        for (paths, expected) in cases {
            let got = self.show(&paths.replace('#', "assignsubmission_"), false);
            match expected.strip_prefix("stop: ") {
                Some(part) => {
                    assert!(got.starts_with("stop") && got.contains(part), "{paths}: {got}")
                }
                None => assert_eq!(got, *expected, "{paths}"),
            }
        }
    }

    /// The files are those of one pupil, who has a classmate.
    #[track_caller]
    fn check_files(self, cases: &[(&str, &str)]) {
        for (files, expected) in cases {
            let got = self.show(&format!("A/{}|Z/sum.c", files.replace('|', "|A/")), true);
            assert_eq!(got, format!("A:{expected}|Z:sum=sum.c"), "{files}");
        }
    }
}

#[test]
fn without_a_list_the_form_gives_the_pupils() {
    ALL.check_rows(&[
        ("Ana_P/sum.c|Bob.zip/a/max.c|Dan/", "Ana_P:sum|Bob:max|Dan:"),
        ("Ana_Pop_sum.c|max - Ana Pop.py|2sah_Bob (1).c", "Ana Pop:sum,max|Bob:sah"),
        ("Ana-Maria_sum_of_digits.c", "Ana-Maria:sum-of-digits"),
        ("sum/Ana_Pop.c|sum/Max.c|max.zip/Bob/main.c|b/", "Ana Pop:sum|Bob:max|Max:sum"),
        ("sum/sum.c|sum/Ana/b.c|sum/Bob_sum.c", "Ana:sum|Bob:sum|??sum/sum.c"),
        ("Ana/sum.c|Ana_max.c|sum/Bob.c", "Ana:sum,max|Bob:sum"),
        ("sum.c|draft.c|Bob.rar|notes.pdf", "Bob:?Bob.rar|??sum.c|??draft.c"),
        ("9A/Ana/sum.c|9A/Bob.zip/max.c|Thumbs.db|photos/a.jpg", "Ana:sum|Bob:max"),
        ("2026/9A/Ana/sum.c|2026/9A/Bob/sum.c", "Ana:sum|Bob:sum"),
        ("9A/Ana_sum.c|9A/Bob_sum.c", "Ana:sum|Bob:sum"),
        ("Ana/sum/main.c|Ana/max/main.c|Ana/old/draft.c", "Ana:sum,max,?old/draft.c"),
        ("Ana/sum_v1.c|Ana/sum-2.c", "Ana:sum"),
    ]);
    ONE.check_rows(&[
        ("Ana_Pop.c|Bob.cpp.txt", "Ana Pop:sum|Bob:sum"),
        ("Ana/sum.c|checker.c", "Ana:sum|??checker.c"),
    ]);
}

#[test]
fn a_download_is_known_by_the_whole_class() {
    let teams = "W/|W/%|W/%Ana/T/Version 2/sum.c|W/%Ana/T/Version 10/b.c|W/%Dan/|W/Working files/Ana/T/max.c";
    ALL.check_rows(&[
        ("A_1_#file_/sum.c|A_1_#onlinetext_/a.html|C_2_#file/max.c", "A:sum|C:max"),
        ("A_1_#file_/sum.c|A_2_#file_/sum.c|A_3_#file_/", "A_1:sum|A_2:sum|A_3:"),
        ("all.zip/|all.zip/A_C_1_#file_sum.c", "A_C:sum"),
        ("sum/A_1_#file_/a.c|INFO9-max-411.zip/A_7_#file_/a.c", "A:sum,max"),
        ("Tema b 2-a.zip/Ana_1_#file/max.py", "Ana:max"),
        ("sum/X_1_#file/m.c|sum/X_2_#file/m.c|b/X_3_#file/m.c", "X_1:sum|X_2:sum|X_3:b|warning"),
        ("popana_LATE_48_9011_sum-1.py|popana_48_9012_max.py|Eva/b.c", "Eva:b|popana:sum,max"),
        ("1/pop_4_9011_sum.c|1/rus_5_9012_sum.c|2/pop_4_9013_b.c", "pop:sum,b|rus:sum"),
        ("Ana/lab_3_20261230_sum.c|Dan/lab_3_20261230_max.c", "Ana:sum|Dan:max"),
        ("Ana/lab_3_20261230_sum.c|Ana/tema_4_20261230_max.c|Dan/b.c", "Ana:sum,max|Dan:b"),
        ("pop_4_9011_sum.c|Screenshot_20261230_101500_Chrome.jpg", "pop:sum"),
        (&teams.replace('%', "Submitted files/"), "Ana:b|Dan:"),
    ]);
}

#[test]
fn a_pupil_has_one_row() {
    ALL.check_rows(&[
        ("Ana_Pop_sum.py|ana-pop_max.py|AnaPop_b.c", "Ana Pop:sum,max,b"),
        ("Ana/sum.c|ANA/sum.c", "ANA:sum|Ana:sum"),
        ("sum/Ștefan.c|max/S\u{326}tefan.c|sah/Ştefan.c", "S\u{326}tefan:sum,max,sah"),
        ("sum/Ștefan.c|b/Stefan.c", "stop: may be one pupil or two"),
        ("Ana Pop/sum.c|Pop Ana/b.c", "stop: may be one pupil or two"),
        ("Li Wei/sum.c|Wei Li/sum.c", "Li Wei:sum|Wei Li:sum"),
        (
            "pc1_12/sum.c|pc11_2/b.c|Văn Hùng/sum.c|Văn Hưng/b.c",
            "pc1_12:sum|pc11_2:b|Văn Hùng:sum|Văn Hưng:b",
        ),
        ("Ana.zip/sum.c|Ana (1).zip/sum.c|Ana (1).zip/b.c", "Ana:sum,b"),
        ("Dan_Rus_sum_v2.py|Dan_Rus_max.py", "Dan Rus:sum,max"),
        ("Dan_Rus_sum_fixed.py|Dan_Rus_max.py", "Dan Rus:max|Dan Rus fixed:sum|warning"),
        ("Ion_Max_max.py", "Ion Max:max"),
        ("Ana/sum.c|Max/sum (1).c|Max/draft.c", "Ana:sum|Max:sum,?draft.c"),
        ("Max/max.c", "Max:max"),
    ]);
}

#[test]
fn doubt_stops_the_run_with_a_list_to_start_from() {
    ALL.check_rows(&[
        ("d1/Ana/sum.c|d1/Bob/sum.c|d2/Ana/b.c|d2/Bob/b.c", "stop: \"\"\"\nAna\nBob\n\"\"\""),
        ("d1/Ana_sum.c|d1/Bob_sum.c|d2/Ana_b.c|d2/Bob_b.c", "stop: --pupil '*/{pupil}_*'"),
        ("Ana/sum.c|Dan/sum.c|late/Ana/max.c", "stop: among late's files"),
        ("Ana/sum.c|Dan/sum.c|late/Ana_max.c", "stop: \"\"\"\nAna\nDan\n\"\"\""),
        ("Ana/b.c|Dan/b.c|late/Eva/b.c|late/Ion/b.c", "Ana:b|Dan:b|late:b|warning"),
        ("Ion_Max_sum.py", "stop: names two problems"),
        ("sum/Max Pop.c|max/Max Pop.c", "stop: `Max Pop` may be"),
        ("Ana/sum.c|Max/tema sum.c", "stop: Max may be"),
        ("Tema 1_ana_attempt_2026-12-01-10-10-00_sum.c", "stop: has a date"),
        ("411-77 - Ana Pop - Dec 1, 2026 1015 AM/sum.c", "stop: has a date"),
    ]);
}

#[test]
fn a_pattern_says_where_the_name_stands() {
    let at = |pattern| Setup { pattern: Some(pattern), ..ALL };
    let days = "d1/Ana/sum.c|d1/Max/sum.c|d2/Ana.zip/b.c|d2/notes.txt";
    at("*/{pupil}").check_rows(&[(days, "Ana:sum,b|Max:sum")]);
    at("*/*/{pupil}").check_rows(&[("d1/sum/Max.c|d2/b/Max.cpp.txt", "Max:sum,b")]);
    at("{pupil}_*").check_rows(&[("max_9A_b.c|max_v2_sum.c|b.c", "max:sum,b|??b.c")]);
    Setup { list: "Ana|Dan", ..at("{pupil}") }.check_rows(&[("Ana/sum_Dan.c", "Ana:sum|Dan:")]);
}

#[test]
fn with_a_list_a_file_is_that_pupils_whose_name_stands_in_its_path() {
    let listed = |list| Setup { list, ..ALL };
    listed("Ana Pop|Ștefan Rus = steve09").check_rows(&[
        ("week1/Pop Ana/main.c|late/RUS Stefan/max.c|x.jpg", "Ana Pop:sah|Ștefan Rus:max"),
        ("week1/ana_pop_sum.c|week1/Ana Pop/b.c", "Ana Pop:sum,b|Ștefan Rus:"),
        ("popana_48_9011_sum.c|Tema_steve09_attempt_1_b.c", "Ana Pop:sum|Ștefan Rus:b"),
        ("sum/Ana Pop/b.c|max-russtefan/src/main.c", "Ana Pop:sum|Ștefan Rus:max"),
        (
            "dragon/sum.c|Ana/b.cs",
            "stop: Ana/b.cs fits nobody; if that is Ana Pop, write `Ana Pop = Ana`",
        ),
        ("w/Ana Pop/b.c|w/Stefan I Rus/b.c", "stop: write `Ștefan Rus = steve09, Stefan I Rus`"),
        ("Ana Pop/steve09_sum.c", "stop: fits Ana Pop and Ștefan Rus"),
    ]);
    listed("Ana Pop|Ana Maria Pop")
        .check_rows(&[("Pop Ana-Maria/b.c|Ana Pop/sum.c", "Ana Maria Pop:b|Ana Pop:sum")]);
    listed("Dan|Max").check_rows(&[
        ("max/Dan.c|Max/sum.c", "Dan:max|Max:sum"),
        ("Dan_max.c|Max_max.c|b/Max.c", "Dan:max|Max:max,b"),
        ("Max/max.c", "Dan:|Max:max"),
    ]);
    listed("elev 1|elev 12").check_rows(&[("elev1_2_9011_b.c", "elev 1:b|elev 12:")]);
    for list in ["Ana Pop|Dan = anapop", "Ana|ana"] {
        listed(list).check_rows(&[("x.jpg", "stop: cannot be told apart")]);
    }
}

#[test]
fn each_source_claims_one_problem_and_all_that_do_are_versions() {
    ALL.check_files(&[
        ("a/SUM_OF_DIGITS.CPP|2sah.cpp|sah.in", "sum-of-digits=a/SUM_OF_DIGITS.CPP,sah=2sah.cpp"),
        ("Sah/src/main.cpp|Sah/max.cpp", "max=Sah/max.cpp,sah=Sah/src/main.cpp"),
        (
            "sah/sah.cpp|sah/main.cpp|sah/max (1).c",
            "max=sah/max (1).c,sah=sah/sah.cpp+sah/main.cpp",
        ),
        ("sum old.c|sum.c|a.zip/sum.c", "sum=sum.c+sum old.c+a.zip/sum.c"),
        ("2sah_Pop.c|max.cpp.cpp|sum.cpp.txt", "sum=sum.cpp.txt,max=max.cpp.cpp,sah=2sah_Pop.c"),
        (
            "p1/main.c|p1/sum.cbp|max v2/a.c|max v2/sah 1.c",
            "sum=p1/main.c,max=max v2/a.c,sah=max v2/sah 1.c",
        ),
        ("a.c|summary.c|sum2.c|sum_max.c", "?a.c,?summary.c,?sum2.c,?sum_max.c"),
        ("p/main.c|p/sum.cbp|p/max.cbp", "?p/main.c"),
        ("sum.zip/a.c", "sum=sum.zip/a.c"),
        ("sum.cs|max.exe|sah.in|c.go|rest.7z", "sum=?,max=?,?c.go,?rest.7z"),
    ]);
    ONE.check_files(&[
        ("work.c|notes.txt", "sum=work.c!"),
        ("work.c|a.zip/more.c", "?work.c,?a.zip/more.c"),
        ("test.py|a.zip/sum.c", "sum=a.zip/sum.c,?test.py"),
        ("sum-of-digits.c|max.cs|sum/max.c", ""),
        ("notes.txt", "sum=?"),
    ]);
    Setup { problems: &["sum date", "max date"], marked: 2, ..ALL }.check_files(&[(
        "max/date.py|sum/date.py|date.c",
        "sum=sum/date.py,max=max/date.py,?date.c",
    )]);
    let many = Vec::from_iter((0..21).map(|number| format!("Ana/sum ({number}).c"))).join("|");
    ALL.check_rows(&[(&many, "stop: 21 versions of sum")]);
}

#[test]
fn what_tools_make_is_passed_over() {
    for tool in [
        "venv/pyvenv.cfg|sum/venv/Lib/a.py|sum/venv/Lib/site-packages/sum.py",
        "pyvenv.cfg|sum/Scripts/a.py",
        "cmake-build-debug/a.c|sum/CMakeFiles/a.c|sum/node_modules/a/a.js",
        "Cargo.toml|sum/target/a.rs",
    ] {
        ALL.check_files(&[(&format!("sum/a.py|sum/{tool}"), "sum=sum/a.py")]);
    }
    ALL.check_files(&[("pyvenv.cfg|scripts/sum.py", "sum=scripts/sum.py")]);
    ALL.check_files(&[("target/sum.c|lib/max.c", "sum=target/sum.c,max=lib/max.c")]);
}

/// Where each form puts a pupil's solution. `#` is a number that is the pupil's own, and `%` the file's.
const FORMS: [&str; 9] = [
    "{pupil}/{problem}.c",
    "{pupil}.zip/{problem}/main.c",
    "{pupil}_{problem}.c",
    "{problem} - {pupil}.c",
    "{problem}/{pupil}.c",
    "{problem}/{pupil}/main.c",
    "{pupil}_#_assignsubmission_file_/{problem}.c",
    "{pupil}_#_99%_{problem}.c",
    "Student PupilFile/Submitted files/{pupil}/Tema/Version 1/{problem}.c",
];

#[test]
fn a_class_has_the_same_rows_in_every_form_or_stops_without_a_list() {
    let mut random = Rng::with_seed(7);
    let mut without_list = 0;
    for _ in 0..20 {
        let mut problems = ["sum", "max", "a", "b", "sum-of-digits", "2sah"];
        random.shuffle(&mut problems);
        let problems = &problems[..random.usize(2..5)];
        let mut pupils = Vec::new();
        for surname in ["Rus", "Țurcanu", "Voicu", "山田"] {
            let mut words = [random.choice(["Max", "Ion", "A", "Eva", "Ana"]).unwrap(), surname];
            random.shuffle(&mut words);
            let mut solved = problems.to_vec();
            solved.retain(|&problem| problem == problems[0] || random.bool());
            pupils.push((words.join(" "), solved));
        }
        let list = Vec::from_iter(pupils.iter().map(|(name, _)| &**name)).join("|");
        let rows = pupils.iter().map(|(name, solved)| format!("{name}:{}", solved.join(",")));
        let expected = BTreeSet::from_iter(rows);
        for (form, top) in FORMS.iter().flat_map(|form| [(form, ""), (form, "9A/")]) {
            let mut paths = Vec::new();
            for (number, (pupil, solved)) in pupils.iter().enumerate() {
                for problem in solved {
                    let path = form.replace("{pupil}", pupil).replace("{problem}", problem);
                    let path = path.replace('%', &format!("{:03}", paths.len()));
                    paths.push(format!("{top}{}", path.replace('#', &number.to_string())));
                }
            }
            let paths = paths.join("|");
            let setup = Setup { problems, marked: problems.len(), list: &list, pattern: None };
            let rows = |shown: String| BTreeSet::from_iter(shown.split('|').map(String::from));
            assert_eq!(rows(setup.show(&paths, false)), expected, "{paths}");

            // A name may lose a word that is its only problem's, but no row may gain or lose a source.
            let shown = Setup { list: "", ..setup }.show(&paths, false);
            if !shown.starts_with("stop") {
                let solved = |rows: &BTreeSet<String>| {
                    let mut all = Vec::from_iter(
                        rows.iter().map(|row| row.split(':').nth(1).map(String::from)),
                    );
                    all.sort();
                    all
                };
                assert_eq!(solved(&rows(shown)), solved(&expected), "{paths}");
                without_list += 1;
            }
        }
    }
    assert!(without_list > 250, "{without_list}");
}

fn random_path(random: &mut Rng, stems: &[&str], extensions: &[&str]) -> String {
    let folders = [
        "Ana",
        "Max",
        "sum",
        "max.zip",
        "x.zip",
        "sah 2",
        "CMakeFiles",
        "A_1_assignsubmission_file_",
    ];
    let mut path = String::new();
    for _ in 0..random.usize(..4) {
        path += &format!("{}/", random.choice(folders).unwrap());
    }
    format!("{path}{}.{}", random.choice(stems).unwrap(), random.choice(extensions).unwrap())
}

const STEMS: [&str; 8] =
    ["sum", "main", "Ana_sum", "max (1)", "sum-of-digits", "sum_max", "a", "_"];

/// No message names more than five files.
fn random_class(random: &mut Rng, extensions: &[&str]) -> Vec<String> {
    let paths = (0..random.usize(1..=5)).map(|_| random_path(random, &STEMS, extensions));
    Vec::from_iter(BTreeSet::from_iter(paths))
}

#[test]
fn each_source_is_judged_or_named_or_a_tools_and_serves_one_problem() {
    let mut random = Rng::with_seed(18);
    for _ in 0..1000 {
        let paths = random_class(&mut random, &["c", "py", "cpp.txt", "cs", "cbp", "rar", "pdf"]);
        let Ok(class) = ALL.read(&Vec::from_iter(paths.iter().map(String::as_str))) else {
            continue;
        };
        let hand_ins = Vec::from_iter(class.pupils.iter().flat_map(|pupil| &pupil.hand_ins));
        for path in paths.iter().filter(|path| may_be_work(path)) {
            let mut unassigned = class.pupils.iter().flat_map(|pupil| &pupil.unassigned);
            let is_named = class.stray_work.contains(path)
                || unassigned.any(|file| file.path == *path)
                || hand_ins.iter().any(|hand_in| {
                    matches!(hand_in, HandIn::Unusable(why) if why.contains(files::split(path).1))
                });
            let sources = hand_ins.iter().flat_map(|hand_in| hand_in.versions());
            let judged = sources.filter(|version| version.source.file == Path::new(path)).count();
            assert!(judged <= 1, "{path} of {paths:?}");
            assert!(
                judged == 1 || is_named || path.contains("/CMakeFiles/"),
                "{path} of {paths:?}"
            );
        }
    }
}

/// Each pupil with each source that is judged for one of the first few `problems`, or none for a stop.
fn judged(setup: Setup, paths: &[String], problems: usize) -> Option<BTreeSet<String>> {
    let class = setup.read(&Vec::from_iter(paths.iter().map(String::as_str))).ok()?;
    let mut judged = BTreeSet::new();
    for pupil in class.pupils {
        for (problem, hand_in) in pupil.hand_ins.iter().enumerate().take(problems) {
            if let HandIn::Versions(sources) = hand_in {
                judged.extend(sources.iter().map(|own| {
                    format!(
                        "{} {problem} {:?}",
                        crate::rules::words::key(&pupil.name),
                        own.source.file
                    )
                }));
            }
        }
    }
    Some(judged)
}

#[test]
fn neither_other_files_nor_naming_the_problems_change_what_is_judged() {
    let mut random = Rng::with_seed(13);
    let mut with_sources = 0;
    for round in 0..1500 {
        let setup = if round % 3 == 0 { Setup { list: "Ana|Max|A", ..ALL } } else { ALL };
        let mut paths = random_class(&mut random, &["c", "py"]);
        let whole = judged(setup, &paths, 5);
        with_sources += usize::from(whole.as_ref().is_some_and(|own| !own.is_empty()));
        let marked = random.usize(2..5);
        let named = judged(Setup { marked, ..setup }, &paths, marked);
        assert_eq!(named, judged(setup, &paths, marked), "{marked} of {paths:?}");

        let stems = [&STEMS[..], &["Screenshot_20261230_101500_Chrome", "Ana_4_9011_sum"]].concat();
        let other = random_path(&mut random, &stems, &["jpg", "pdf", "docx"]);
        // A platform's own folder is evidence of a download, whatever it holds.
        paths.push(other.replace("_assignsubmission", ""));
        // Its folder may be a pupil's, and so raise a doubt.
        let with_other = judged(setup, &paths, 5);
        assert!(with_other == whole || with_other.is_none() && setup.list.is_empty(), "{paths:?}");
    }
    assert!(with_sources > 500, "{with_sources}");
}

#[test]
fn anything_less_than_a_whole_name_stops_the_run() {
    for (list, paths) in [
        ("Ana Pop", "Ana Maria Pop/sum.py"),
        ("Ana Pop", "Pop Ana - Maria/sum.py"),
        ("Ana Pop", "Ana Pop 2/sum.py"),
        ("Li Na", "Lina Wu/sum.py"),
        ("Ana Pop = ana", "ana.russ09_sum.py"),
        ("Max", "Eva Lup/max.py"),
        ("Max", "Eva Lup/max/max.py"),
        ("Max|Dan", "sum/Dan.c|sum/Eva Lup/max.py"),
        ("Ion|Ion Max", "Ion_max.py"),
        ("1|2|3", "4/sum (2).py"),
        ("1|2|3", "4/sum_2.py"),
        ("Ion Pop", "Ion Pop_11_#file_/sum.c|Ion Pop_12_#file_/b.c"),
        ("Văn Hùng|Văn Hưng", "Van Hung/sum.c"),
        ("Văn Hùng", "Văn Hưng/sum.c"),
        ("apop|drus", "homework-apop/sum.c"),
        ("apop|drus", "homework-apop/sum.c|tema-drus/sum.c"),
    ] {
        Setup { list, ..ALL }.check_rows(&[(paths, "stop: gives no single pupil")]);
    }
    Setup { list: "1. Ana Pop", ..ALL }
        .check_rows(&[("Ana Pop/b.c", "stop: numbering or second column")]);
}

#[test]
fn a_whole_name_may_have_these_beside_it() {
    for (list, paths, rows) in [
        (
            "A = Ion Pop 11|B = Ion Pop 12",
            "Ion Pop_11_#file_/sum.c|Ion Pop_12_#file_/max.c",
            "A:sum|B:max",
        ),
        ("Li Wei|Wei Li", "Li Wei/sum.c|WeiLi/b.c", "Li Wei:sum|Wei Li:b"),
        ("elev 1|elev 2", "elev_2_sum (1).py", "elev 1:|elev 2:sum"),
        ("Ana May|Ana Pop", "41-7 - Ana Pop - May 1, 2026 900 AM/b.c", "Ana May:|Ana Pop:b"),
        ("李雷|王明", "2024001王明/b.c|李雷sum.py", "李雷:sum|王明:b"),
        ("apop|drus", "homework-apop/sum.c|homework-drus/b.c", "apop:sum|drus:b"),
        ("Ana", "07 Ana v2/sum.c|Ana_2026_b.c", "Ana:sum,b"),
        (
            "Ana",
            "1/Submitted files/Ana/T/Version 2/sum.c|2/Submitted files/Ana/T/Version 1/b.c",
            "Ana:sum,b",
        ),
    ] {
        Setup { list, ..ALL }.check_rows(&[(paths, rows)]);
    }
    Setup { problems: &["lab1", "lab12"], marked: 2, ..ALL }
        .check_rows(&[("A/lab1 (2).py|Z/lab12.c", "A:lab1|Z:lab12")]);
}

/// The layouts that only a list can read. `$` is the name as a login.
const LISTED_FORMS: [&str; 3] = [
    "Tema 7_$_attempt_2026-12-01-10-15-00_{problem}.c",
    "#-77 - {pupil} - May 9, 2026 1015 AM/{problem}.c",
    "$_LATE_#_99%_{problem}-1.c",
];

#[test]
fn a_near_namesake_has_a_row_of_its_own_or_stops_the_run() {
    const WORDS: [&str; 9] = ["Ana", "Maria", "Pop", "Popa", "May", "Hùng", "Hưng", "Dan", "王"];
    let mut random = Rng::with_seed(43);
    for _ in 0..40 {
        // Each has a set of words that nobody else has, so no order can make one another.
        let mut sets = BTreeSet::new();
        while sets.len() < 6 {
            sets.insert(BTreeSet::from_iter(
                random.choose_multiple(WORDS, 3).into_iter().skip(random.usize(..3)),
            ));
        }
        let mut people = Vec::from_iter(sets.into_iter().map(Vec::from_iter));
        random.shuffle(&mut people);
        let listed = Vec::from_iter(people[1..].iter().map(|words| words.join(" ")));
        let setup =
            Setup { problems: &["sum", "max"], marked: 2, list: &listed.join("|"), pattern: None };
        for form in FORMS.iter().chain(&LISTED_FORMS) {
            let mut paths = Vec::new();
            for (number, words) in people.iter_mut().enumerate() {
                random.shuffle(words);
                let path = form
                    .replace("{pupil}", &words.join(" "))
                    .replace('$', &words.join(".").to_lowercase());
                let path = path.replace("{problem}", setup.problems[number % 2]);
                paths.push(format!("week/{}", path.replace(['#', '%'], &format!("40{number}"))));
            }
            let with_stranger = setup.show(&paths.join("|"), false);
            assert!(
                with_stranger.contains(&format!("{} fits nobody", paths[0])),
                "{listed:?}: {with_stranger}"
            );
            let rows = listed
                .iter()
                .zip(1..)
                .map(|(name, number)| format!("{name}:{}", setup.problems[number % 2]));
            let shown = setup.show(&paths[1..].join("|"), false);
            assert_eq!(
                BTreeSet::from_iter(shown.split('|').map(String::from)),
                rows.collect(),
                "{paths:?}"
            );
        }
    }
}
