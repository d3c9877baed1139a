//! The key `spacing`, and how the keys of a comparison add up.

use crate::workshop::{JUDGE, Workshop};

fn printing(workshop: &Workshop, format: &str) {
    workshop.script("a", &format!("printf '{format}'"));
}

#[test]
fn each_rule_is_stricter_than_the_last() {
    let workshop = Workshop::new();
    workshop.write("tests/1.ok", " *\r\n* *\r\n");
    for (output, rules_passed) in [
        (" *\\n* * *", 0),
        ("* * *", 1),
        ("\\n *\\n* *", 1),
        (" *\\n\\n* *", 1),
        ("*\\n* *", 2),
        (" *\\n*  *", 2),
        ("\\t*\\n* *", 2),
        (" * \\t\\r\\n* * \\n\\n", 3),
        (" *\\r* *\\r", 3),
    ] {
        printing(&workshop, output);
        for (place, rule) in ["words", "lines", "exact"].into_iter().enumerate() {
            workshop.expect(
                &format!("{JUDGE} a --spacing {rule}"),
                i32::from(place >= rules_passed),
                &[],
            );
        }
    }
    workshop.expect(&format!("{JUDGE} a --spacing all"), 2, &["--spacing: `all` is none of"]);
}

#[test]
fn each_key_comes_from_the_strongest_source_that_has_it() {
    let workshop = Workshop::new();
    workshop.write("tests/1.ok", "YES\n0.5\n");
    workshop.write("tests.judge.toml", "tolerance = 1e-2");
    workshop.write("judge.toml", "spacing = 'lines'");
    printing(&workshop, "yes\\n0.501");
    workshop.expect(&format!("{JUDGE} a"), 1, &["add --ignore-case"]);
    workshop.expect(&format!("{JUDGE} a --ignore-case"), 0, &[]);
    printing(&workshop, "YES 0.501");
    workshop.expect(&format!("{JUDGE} a --ignore-case"), 1, &["here they count"]);
    workshop.expect(&format!("{JUDGE} a --spacing words"), 0, &[]);

    workshop.script("lax", "exit 0");
    workshop.write("tests.judge.toml", "checker = 'lax'\nprotocol = 'testlib'");
    workshop.expect(&format!("{JUDGE} a"), 0, &[]);
    workshop.expect(&format!("{JUDGE} a --spacing lines"), 2, &["`spacing` cannot count"]);
    workshop.expect(&format!("{JUDGE} a --tolerance 0.01"), 1, &["here they count"]);
}

#[test]
fn the_teacher_is_told_once_until_a_setting_chooses() {
    let workshop = Workshop::new();
    workshop.write("tests/1.ok", "*\n* *\n");
    for pupil in ["Ana", "Dan"] {
        let body = format!("/* {pupil} */ puts(\"* * *\");");
        workshop.write(format!("class/{pupil}/tests.c"), crate::workshop::c_program(&body));
    }
    let grade = "grade class tests --tests . --out marks";
    assert_eq!(workshop.expect(grade, 0, &["Ana      100"]).matches("line breaks").count(), 1);
    for (rule, row) in [("words", "Ana      100"), ("lines", "Ana        0")] {
        workshop.write("tests.judge.toml", format!("spacing = '{rule}'"));
        assert!(!workshop.expect(grade, 0, &[row]).contains("line breaks"));
    }
}
