//! `grade`.

use crate::workshop::{Workshop, c_program, expect, xtask};

const GRADE: &str = "grade class --tests contest --out marks";

#[test]
fn a_class_gets_a_ranking_and_a_page_each() {
    let workshop = Workshop::new();
    let (seven, eight) = (c_program(r#"puts("7");"#), c_program(r#"puts("8");"#));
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
            &["not assigned to any problem: class/Bob/draft.c", "Dan, sum: none was judged"],
        );
    }
    assert_eq!(
        workshop.read("marks/ranking.csv").replace('\r', ""),
        "\u{FEFF}rank,pupil,sum,week,total\n1,Ștefan,60,100,160\n2,'=Ana,40,0,40\n2,Bob,40,0,40\n4,Dan,0,0,0\n"
    );
    for (pupil, part) in [
        ("Ștefan", "sum: 60 of 100 points, from SUM.c"),
        ("Ștefan", "First failure: WA 2: expected `8`, got `7`"),
        ("=Ana", "week.c:1:1: error"),
        ("Bob", "nothing was handed in"),
        ("Dan", "old/sum.c"),
    ] {
        let page = workshop.read(format!("marks/{pupil}.txt"));
        assert!(page.contains(part), "{page}");
    }
    assert_eq!(workshop.read("marks/inputs/sum/2.in"), "4 4");

    let mut without_compiler = workshop.enter(xtask(), &GRADE.replace("marks", "none"));
    expect(without_compiler.env("CC", "nowhere"), 2, &["cannot run `nowhere`"]);
    assert!(!workshop.path("none").exists());
}
