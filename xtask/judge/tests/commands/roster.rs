//! The school's own list, work that is left out or late, and programs that a platform has renamed.

use crate::workshop::Workshop;

const GRADE: &str = "grade class --tests contest --out marks";
const ROSTER: &str = "[roster]\nfile = '9a.csv'\nname = ['First', 'Last']\nalso = ['Login']\n";
const RIGHT: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n); }";
const THIRD: &str = "#include <stdio.h>\nint main(void) { puts(\"1\"); }";

fn class(settings: &str, files: &[(&str, &str)]) -> Workshop {
    let workshop = Workshop::new();
    for test in ["1", "2", "3"] {
        workshop.write(format!("contest/sum/{test}.in"), test);
        workshop.write(format!("contest/sum/{test}.ok"), test);
    }
    workshop.write("class.judge.toml", settings);
    for (name, text) in files {
        workshop.write(format!("class/{name}"), text);
    }
    workshop
}

#[test]
fn the_gradebook_is_the_roster_with_its_marks_however_that_is_saved() {
    let workshop = class(ROSTER, &[("srus/sum.c", THIRD), ("Pop Ana/sum.c", RIGHT)]);
    let clean = "First,Last,Login,ID\nȘtefan,Rus,srus,007\nAna,Pop,,=1\n";
    let marked = "\u{FEFF}First,Last,Login,ID,sum,total\nȘtefan,Rus,srus,007,33.33,33.33\nAna,Pop,,'=1,100,100\n";
    let as_utf16 = |text: &str| {
        Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    for (saved, expected) in [
        (clean.as_bytes().to_vec(), marked.to_string()),
        (format!("9A,,,\r\n\r\n{clean},,,\n").into(), marked.into()),
        (
            format!("\u{FEFF}sep=;\n{}", clean.replace(',', ";")).into(),
            marked.replace(',', ";").replace('.', ","),
        ),
        (as_utf16(&clean.replace(',', "\t")), marked.replace(',', "\t")),
    ] {
        workshop.write("9a.csv", saved);
        workshop.expect(GRADE, 0, &["gradebook.csv"]);
        assert_eq!(workshop.read("marks/gradebook.csv"), expected);
    }
    for (saved, cause) in [
        (&b"First,Last,Login\n\xAAtefan,Rus,srus"[..], "not in UTF-8"),
        (b"First,Last,User\n", "no row has all the columns `First`, `Last`, `Login`"),
        (b"First,Last,Login\nAna,Pop,a,b", "`Ana Pop a b` has more cells"),
        (b"First,Last,Login\n,,srus", "`srus` has no name"),
        (b"First,Last,Login\nAna,Pop,\nAna,Pop,", "two rows are called Ana Pop"),
    ] {
        workshop.write("9a.csv", saved);
        workshop.expect(GRADE, 2, &["9a.csv", cause]);
    }
}

#[test]
fn namesakes_in_a_roster_are_told_apart_by_their_other_names() {
    let workshop = class(ROSTER, &[("ip1/sum.c", THIRD), ("Ion Pop/sum.c", RIGHT)]);
    workshop.write("9a.csv", "First,Last,Login\nIon,Pop,ip1\nIon,Pop,ip2\n");
    workshop.expect(GRADE, 2, &["Ion Pop/sum.c fits Ion Pop ip1 and Ion Pop ip2"]);
    std::fs::rename(workshop.path("class/Ion Pop"), workshop.path("class/Nelu")).unwrap();
    workshop.write("class.judge.toml", format!("pupils = '''\nip2 = Nelu\nEva'''\n{ROSTER}"));
    workshop.expect(GRADE, 0, &["the gradebook, lacks 1 pupil: Eva"]);
    assert!(
        workshop
            .read("marks/gradebook.csv")
            .ends_with("Ion,Pop,ip1,33.33,33.33\nIon,Pop,ip2,100,100\n")
    );
}

#[test]
fn each_late_version_is_scaled_before_the_best_counts() {
    let entries = [
        "folder = 'late'\ntimes = 0.8\nwhy = 'After the bell.'",
        "folder = 'late/very'\ntimes = 0.5",
        "pupil = 'Ana'\nproblem = 'sum'\ntimes = 0.5",
        "pupil = 'Ion'\nproblem = 'sum'\npoints = 40",
    ];
    let settings = format!(
        "pupils = '''\nAna\nDan\nEva\nIon'''\n[[adjust]]\n{}",
        entries.join("\n[[adjust]]\n")
    );
    let files = [
        ("week 1/Ana/sum.c", THIRD),
        ("late/Ana/sum.c", RIGHT),
        ("week 1/Dan/sum.c", THIRD),
        ("late/Dan/sum.c", THIRD),
        ("late/very/Eva/sum.c", RIGHT),
    ];
    let workshop = class(&settings, &files);
    workshop.expect(GRADE, 0, &["the same source, but for white space: Ana, Dan"]);
    assert!(
        workshop
            .read("marks/ranking.csv")
            .ends_with("1,Eva,50,50\n2,Ana,40,40\n2,Ion,40,40\n4,Dan,33.33,33.33\n")
    );
    let page = workshop.read("marks/Ana.txt");
    assert!(
        page.contains("from late/Ana/sum.c")
            && page.contains("After the bell. The teacher multiplied that 80"),
        "{page}"
    );

    workshop.write("class/late/Ion/sum.c", RIGHT);
    workshop.expect(
        GRADE,
        0,
        &["warning: Ion now earns 80 for sum, but an [[adjust]] holds the mark at 40"],
    );
    assert!(!workshop.expect(GRADE, 0, &[]).contains("warning"));
    workshop.edit("class.judge.toml", "late/very", "very");
    workshop.expect(GRADE, 2, &["the class has no folder or zip `very`"]);
}

#[test]
fn what_is_ignored_is_listed_and_a_pattern_must_fit() {
    let files =
        [("w1/Ana/sum.c", RIGHT), ("w1/Eva Lup_1/sum.c", RIGHT), ("w2/template/sum.c", THIRD)];
    let workshop = class("pupils = 'Ana'\nignore = ['w1/Eva Lup*', '*/template']", &files);
    workshop.expect(GRADE, 0, &["1000 ms (2000 ms for Python and Java)"]);
    assert!(
        workshop
            .read("marks/report.html")
            .contains("leaves out w1/Eva Lup_1/sum.c, w2/template/sum.c")
    );
    workshop.edit("class.judge.toml", "*/template", "template");
    workshop.expect(GRADE, 2, &["`template` in `ignore` fits nothing"]);
}

#[test]
fn the_files_of_a_program_get_their_own_names_back() {
    let main = "#include <stdio.h>\n#include \"of.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", of(n)); }";
    let helper = "int of(int n) { return n; } // called from main()";
    let workshop = class(
        "pupils = '''\nAna Pop\nDan Rus'''",
        &[
            ("T_ana.pop_attempt_2026-12-01-10-15-00_sum.c", main),
            ("T_ana.pop_attempt_2026-12-01-10-15-00_of.h", helper),
            ("rusdan_7_9001_sum-1.c", main),
            ("rusdan_7_9002_of-1.h", "int of(int);"),
            ("rusdan_7_9003_of-1.c", helper),
        ],
    );
    workshop.expect(GRADE, 0, &[]);
    assert!(workshop.read("marks/ranking.csv").ends_with("1,Ana Pop,100,100\n1,Dan Rus,100,100\n"));
}

#[test]
fn folders_that_link_to_each_other_are_refused() {
    let workshop = class("", &[]);
    for from in 0..20 {
        workshop.write(format!("class/Ana/{from}/notes.txt"), "");
        for to in 0..20 {
            std::os::unix::fs::symlink(
                format!("../{to}"),
                workshop.path(format!("class/Ana/{from}/{to}")),
            )
            .unwrap();
        }
    }
    workshop.expect(GRADE, 2, &["too many links"]);
}
