//! `grade`.

use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::program;
use crate::workshop::{Workshop, c_program, expect};
use crate::zips::zipped;

const GRADE: &str = "grade class --tests contest --out marks";

#[test]
fn a_class_gets_a_ranking_and_a_page_each() {
    let workshop = Workshop::new();
    let seven = c_program(r#"puts("7");"#);
    let eight = c_program(r#"puts("8");"#);
    for (file, text) in [
        ("contest/sum/1.in", "3 4"),
        ("contest/sum/1.ok", "7"),
        ("contest/sum/2.in", "4 4"),
        ("contest/sum/2.ok", "8"),
        ("contest/sum/tests.txt", "1 60\n2 40"),
        ("contest/week/1.in", "days"),
        ("contest/week/1.ok", "7"),
        ("class/Ștefan/SUM.c", &seven),
        ("class/Ștefan/Projects/Week/main.c", &seven),
        ("class/=Ana/sum.c", &eight),
        ("class/=Ana/week.c", "nonsense"),
        ("class/Bob/sum.c", &eight),
        ("class/Bob/draft.c", &seven),
        ("class/Dan/sum.c", &seven),
        ("class/Dan/old/sum.c", &eight),
    ] {
        workshop.write(file, text);
    }
    for _again in 0..2 {
        workshop.expect(
            GRADE,
            0,
            &["not assigned to any problem: class/Bob/draft.c", "versions counts for Dan"],
        );
    }
    assert_eq!(
        workshop.read("marks/ranking.csv").replace('\r', ""),
        "\u{FEFF}rank,pupil,sum,week,total\n1,Ștefan,60,100,160\n2,Dan,60,0,60\n3,'=Ana,40,0,40\n3,Bob,40,0,40\n"
    );
    for (pupil, part) in [
        ("Ștefan", "sum: 60 of 100 points, from Ștefan/SUM.c"),
        ("Ștefan", "First failure: WA on test 2: expected `8`, got `7`"),
        ("=Ana", "week.c:1:1: error"),
        ("Bob", "no source for it was found"),
        ("Dan", "old/sum.c"),
    ] {
        let page = workshop.read(format!("marks/{pupil}.txt"));
        assert!(page.contains(part), "{page}");
    }
    assert_eq!(workshop.read("marks/inputs/sum/2.in"), "4 4");

    let mut without_compiler = workshop.enter(program(), &GRADE.replace("marks", "none"));
    expect(without_compiler.env("CC", "nowhere"), 2, &["cannot run `nowhere`"]);
    assert!(!workshop.path("none").exists());
}

const ECHO: &str = "print(input())";
const ONE: &str = "print(1)";

/// Each problem has so many tests, whose answer is their input and their number.
fn contest(problems: &[&str], tests: u32) -> Workshop {
    let workshop = Workshop::new();
    for problem in problems {
        for test in 1..=tests {
            workshop.write(format!("contest/{problem}/{test}.in"), test.to_string());
            workshop.write(format!("contest/{problem}/{test}.ok"), test.to_string());
        }
    }
    workshop
}

fn files_in(folder: &Path) -> String {
    let walk = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    Vec::from_iter(walk.map(|entry| entry.unwrap().file_name().display().to_string())).join("|")
}

#[test]
fn zips_are_opened_two_deep_and_any_other_is_named_to_both() {
    let workshop = contest(&["a"], 1);
    let inner = zipped(&[("a.py", ECHO)]);
    let twice = zipped(&[("in.zip", &inner)]);
    workshop.zip(
        "all.zip",
        &[
            ("9B/Ana.zip", &twice),
            ("9B/Bob/work.zip", &zipped(&[("b.zip", &twice)])),
            ("9B/Dan.zip", &b"broken".to_vec()),
            ("9B/Eva/a.cs", &Vec::new()),
        ],
    );
    let parts = [
        "1  Ana    100",
        "too many other zips",
        "Dan.zip (it cannot be opened",
        "a.cs (its language",
    ];
    workshop.expect(&GRADE.replace("class", "all.zip"), 0, &parts);
    for (pupil, file) in [("Bob", "in.zip"), ("Dan", "Dan.zip"), ("Eva", "a.cs")] {
        let page = workshop.read(format!("marks/{pupil}.txt"));
        assert!(page.contains(file) && !page.contains("nothing was handed in"), "{page}");
    }
}

#[test]
fn a_dry_run_shows_the_matches_and_writes_nothing() {
    let workshop = contest(&["sum", "max"], 1);
    workshop.write("class/Ana/sum (1).c", "");
    workshop.write("class/Ana/max.c", "");
    fs::create_dir(workshop.path("class/Bob")).unwrap();
    let shown = "Ana\n  sum  Ana/sum (1).c\nBob\n  sum  (nothing was handed in)\n";
    assert!(
        !workshop.expect("grade class sum --tests contest --dry-run", 0, &[shown]).contains("max")
    );
    workshop.expect(&format!("{GRADE} --dry-run"), 0, &["max.c"]);
    assert!(!workshop.path("marks").exists());
}

#[test]
fn a_project_is_linked_with_its_helpers_but_not_with_its_drafts() {
    let workshop = contest(&["a"], 1);
    workshop.write("class/Ana/a/main.c", c_program(r#"int one(void); printf("%d", one());"#));
    workshop.write("class/Ana/a/one.c", "int one(void) { return 1; }");
    workshop.write("class/Ana/a/brute.c", c_program(""));
    workshop.write("class/Bob/a.py.txt", ECHO);
    let versions = "    Ana/a/main.c: 100 points\n    Ana/a/brute.c: 0 points\n";
    workshop.expect(GRADE, 0, &["1  Ana    100", "1  Bob    100"]);
    assert!(workshop.read("marks/Ana.txt").ends_with(versions));
}

#[test]
fn a_helper_with_the_problems_name_is_not_taken_for_the_solution() {
    let workshop = contest(&["a"], 1);
    workshop.write("class/Ana/a/main.c", c_program(r#"int one(void); printf("%d", one());"#));
    workshop.write("class/Ana/a/a.c", "int one(void) { return 1; }");
    workshop.write("class/Bob/main.py", "from a import one\nprint(one)");
    workshop.write("class/Bob/a.py", "one = 1");
    workshop.write("class/Dan/main.py", "from math import cos as a");
    workshop.write("class/Dan/a.py", ONE);
    workshop.write("class/Eva/a/main.c", c_program(""));
    workshop.write("class/Eva/a/a.c", c_program(r#"puts("1");"#));
    workshop.expect(GRADE, 0, &["Ana    100", "Bob    100", "Dan    100", "Eva    100"]);
}

#[test]
fn a_zip_with_names_in_a_code_page_keeps_its_marks() {
    let workshop = contest(&["a"], 1);
    let mut zip = zipped(&[("Xtefan/a.py", ECHO), ("Ana/a.py", ECHO)]);
    for start in Vec::from_iter(memchr::memmem::find_iter(&zip, b"Xtefan")) {
        zip[start] = 0xB8;
    }
    workshop.write("9A.zip", zip);
    workshop.expect(
        &GRADE.replace("class", "9A.zip"),
        0,
        &["tefan  100", "9A.zip are in a code page"],
    );
}

#[test]
fn totals_are_exact_and_a_class_on_zero_brings_a_warning() {
    let workshop = contest(&["a", "b", "c", "d"], 3);
    workshop.write("class/Whole/a.py", ECHO);
    workshop.write("class/Whole/d.py", "open('dd.out', 'w').write(open('dd.in').read())");
    for problem in ["a", "b", "c"] {
        workshop.write(format!("class/Thirds/{problem}.py"), ONE);
    }
    let warning = "\nwarning: everyone who compiled gets 0 on d, so its settings may be wrong; \
        a source names dd.in, so try `files = \"dd\"` in d.judge.toml\n";
    assert_eq!(workshop.expect(GRADE, 0, &[warning]).matches("warning").count(), 1);
    assert!(
        workshop
            .read("marks/ranking.csv")
            .ends_with("1,Thirds,33.33,33.33,33.33,0,100\n1,Whole,100,0,0,0,100\n")
    );

    workshop.write("contest/d.judge.toml", "files = 'dd'\nchecker = 'tools/same'");
    workshop.script("contest/tools/same", r#"cmp "$2" "$3""#);
    assert!(!workshop.expect(GRADE, 0, &["100    200"]).contains("warning"));
    workshop.write("contest/e.judge.toml", "");
    workshop.expect(GRADE, 2, &["e.judge.toml lies beside no folder or zip"]);
}

#[test]
fn marking_again_leaves_nothing_stale_and_touches_no_other_file() {
    let workshop = contest(&["a"], 2);
    workshop.write("class/Ana/a.py", ONE);
    workshop.write("marks/Bob.txt", "mine");
    workshop.write("marks/ranking.xlsx", "mine");
    workshop.expect(GRADE, 0, &["ranking (2).xlsx"]);
    const HIDDEN: &str = ".judge-results|.judge-runs|a96faf705af16834e6c632b61e964e1f|runs";
    let rest = "ranking (2).xlsx|ranking.csv|ranking.xlsx|report.html";
    assert_eq!(
        files_in(&workshop.path("marks")),
        format!(
            "{HIDDEN}|Ana.txt|Bob.txt|inputs|a|2.in|2.out|outputs|a|Ana.got|{rest}|sources|a|Ana|a.py"
        )
    );

    fs::rename(workshop.path("class/Ana"), workshop.path("class/Bob")).unwrap();
    workshop.write("contest/a/2.ok", "1");
    workshop.expect(GRADE, 0, &[]);
    assert_eq!(
        files_in(&workshop.path("marks")),
        format!("{HIDDEN}|Bob (2).txt|Bob.txt|{rest}|sources|a|Bob|a.py")
    );
    assert_eq!(workshop.read("marks/Bob.txt") + &workshop.read("marks/ranking.xlsx"), "minemine");
}

#[test]
fn the_tests_and_the_results_may_lie_in_the_class_but_not_with_a_pupil() {
    let workshop = contest(&["a"], 1);
    workshop.write("class/Ana/a.py", ECHO);
    fs::rename(workshop.path("contest"), workshop.path("class/contest")).unwrap();
    let grade = "grade class --tests class/contest --out";
    for out in ["class/marks", "class/marks"] {
        workshop.expect(&format!("{grade} {out}"), 0, &["for 1 pupil to"]);
    }
    for (out, part) in
        [("class/.", "the class's own"), ("class/Ana", "pupil's"), ("class/Ana/new", "pupil's")]
    {
        workshop.expect(&format!("{grade} {out}"), 2, &[part]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn every_name_gets_a_row_and_a_page() {
    let workshop = contest(&["a"], 1);
    let long = "ș".repeat(127);
    for name in [
        b"\xBAtefan",
        b"\xAAtefan",
        &b"ana"[..],
        b"Bob",
        long.as_bytes(),
        format!("{long}s").as_bytes(),
    ] {
        fs::create_dir_all(workshop.path("class").join(OsStr::from_bytes(name))).unwrap();
    }
    workshop.expect(GRADE, 0, &["%BAtefan", "for 6 pupils"]);
    assert_eq!(files_in(&workshop.path("marks")).matches(".txt").count(), 6);
}

#[test]
fn a_page_folds_like_tests() {
    let workshop = contest(&["a"], 25);
    workshop.write("class/Ana/a.c", c_program(r#"int n; scanf("%d", &n); printf("%d", n % 20);"#));
    workshop.write("class/Bob/a.c", c_program(r#"int n; scanf("%d", &n); printf("%d", n | 1);"#));
    workshop.expect(GRADE, 0, &[]);
    for (pupil, line) in [
        (
            "Ana",
            "  tests 1 to 19    76 of 76 points  19/19 passed\n  tests 20 to 25    0 of 24 points  0/6 passed, 6 × WA\n",
        ),
        ("Bob", "  tests 2, 4, 6, 8, …    0 of 48 points  0/12 passed, 12 × WA\n  at most "),
    ] {
        let page = workshop.read(format!("marks/{pupil}.txt"));
        assert!(page.contains(line) && page.lines().count() <= 25, "{page}");
    }
}

#[test]
fn what_a_pupil_wrote_stays_text_in_the_report_and_the_workbook() {
    let workshop = contest(&["a"], 1);
    workshop.write("class/<b>\"Ana/a.py", "print('<script>\"x')");
    workshop.write("class/=1+1/a.py", ECHO);
    workshop.write("class/Dan/a.c", "</pre><i>");
    workshop.expect(GRADE, 0, &[]);
    let page = workshop.read("marks/report.html");
    for text in ["&lt;b&gt;&quot;Ana", "got `&lt;script&gt;&quot;x`", "&lt;/pre&gt;&lt;i&gt;"] {
        assert!(page.contains(text), "{text}");
    }
    assert!(!page.contains("<script") && !page.contains("<i>"));

    let mut workbook =
        zip::ZipArchive::new(fs::File::open(workshop.path("marks/ranking.xlsx")).unwrap()).unwrap();
    let mut cells = String::new();
    for part in ["xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"] {
        workbook.by_name(part).unwrap().read_to_string(&mut cells).unwrap();
    }
    for cell in ["<t>=1+1</t>", "<v>100</v>", "<t>a: CE: it does not compile</t>"] {
        assert!(cells.contains(cell) && !cells.contains("<f>"), "{cell} in {cells}");
    }
}
