//! Whole reports, as snapshots: the text, the JSON, the sheet and a pupil's page.

use insta::assert_snapshot;

use crate::workshop::{Workshop, c_program};

const SUM: &str = r#"int a, b; if (scanf("%d %d", &a, &b) != 2) abort(); printf("%d\n", a + b);"#;
const FLAWED: &str = r#"int a, b; if (scanf("%d %d", &a, &b) != 2) abort();
    if (a == 5) { fputs("five is too many\n", stderr); return 3; }
    printf(a == 1 ? " %d\n" : "%d\n", a + b + (a > 2));"#;

/// Five tests in three groups, and three pupils: one right, one flawed, and one that is `CE`.
fn contest() -> Workshop {
    let workshop = Workshop::new();
    for (number, b) in (1..).zip([1000, 200, 300, 4, 50]) {
        workshop.write(format!("contest/sum/{number}.in"), format!("{number} {b}\n"));
        workshop.write(format!("contest/sum/{number}.ok"), format!("{}\n", number + b));
    }
    let properties = "time=2\nmemory=64\ngroups=1-2,3,4-5\nweights=25.5,24.5,50\n";
    workshop.write("contest/sum/grader.properties", properties);
    workshop.write("contest/sum/statement.pdf", "");
    workshop.write("class/Ana/sum.c", c_program(SUM));
    workshop.write("class/Ștefan/sum.c", c_program(FLAWED));
    workshop.write("class/Ștefan/draft.c", "");
    workshop.write("class/=Dan/sum.c", "#error unfinished\nint main(void) {}\n");
    workshop
}

/// Puts `#` for the time and memory used, which differ from run to run.
pub fn without_usage(text: &str) -> String {
    let mut text = text.to_string();
    for before in ["at most ", " ms, ", "\"time_ms\": ", "\"memory_mb\": "] {
        let mut pieces = text.split(before);
        let mut hidden = pieces.next().unwrap().to_string();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            let mark = if rest.len() < piece.len() { "#" } else { "" };
            hidden += &format!("{before}{mark}{rest}");
        }
        text = hidden;
    }
    text
}

#[test]
fn one_solution() {
    let call = "check-fixtures --tests contest/sum --solution class/Ștefan/sum.c";
    assert_snapshot!(without_usage(&contest().expect(call, 1, &[])));
}

#[test]
fn several_solutions() {
    let workshop = contest();
    let files = "class/Ștefan/sum.c class/=Dan/sum.c gone.c";
    let call = format!("check-fixtures --tests contest/sum --json all.json --solution {files}");
    assert_snapshot!("rows", without_usage(&workshop.expect(&call, 1, &[])));
    assert_snapshot!("json", without_usage(&workshop.read("all.json")));
}

#[test]
fn a_class() {
    let workshop = contest();
    assert_snapshot!("ranking", workshop.expect("grade class --tests contest --out marks", 0, &[]));
    assert_snapshot!("sheet", workshop.read("marks/ranking.csv"));
    assert_snapshot!("page", without_usage(&workshop.read("marks/Ștefan.txt")));
    assert_snapshot!("page_of_a_ce", workshop.read("marks/=Dan.txt"));
    let report = workshop.read("marks/report.html");
    let body = &report[report.find("<body>").unwrap()..];
    assert_snapshot!(
        "report",
        without_usage(&body.replace("<tr", "\n<tr").replace("<div class", "\n<div class"))
    );
}
