//! The teacher's page, as a browser lays it out.

use std::process::Command;

use crate::workshop::{Workshop, expect, has};

/// Lists each name and total that is clipped or squeezed, or that lies beyond the right edge of the screen.
const MEASURE: &str = r#"<script>
const cut = [];
const cells = document.querySelectorAll("tbody .name, .total, tbody .points");
for (const cell of cells) {
    const text = document.createRange();
    text.selectNodeContents(cell);
    const edge = Math.min(cell.getBoundingClientRect().right, innerWidth);
    if (text.getBoundingClientRect().right > edge + 1) cut.push(cell.textContent);
    if (cell.matches(".name") && cell.offsetWidth < 100) cut.push("squeezed");
}
// A tap on a card shows its links back, and nothing may move when it does.
for (const mark of document.querySelectorAll('#pupil-1 .mark')) {
    const height = mark.offsetHeight;
    mark.focus();
    if (mark.offsetHeight != height) cut.push("a card moves");
}
if (document.documentElement.scrollWidth > innerWidth) cut.push("the page");
parent.postMessage(`${innerWidth} px, ${cells.length > 100}, cut: [${cut}]`, "*");
</script>"#;

#[test]
#[ignore = "starts a browser"]
fn no_name_or_total_is_cut_off_on_a_laptop_or_a_phone() {
    if !has("chromium") {
        return;
    }
    let workshop = Workshop::new();
    for problem in 1..=12 {
        for test in 1..=30 {
            workshop.write(format!("contest/a-long-name-{problem}/{test}.in"), test.to_string());
            workshop
                .write(format!("contest/a-long-name-{problem}/{test}.ok"), (test % 2).to_string());
        }
    }
    let long = "Maria-Alexandra Constantinescu-Brâncoveanu din clasa a IX-a";
    for pupil in [long, &long.replace([' ', '-'], "x"), "प्रिया शर्मा", "山田　太郎", "محمد عبد الله"]
    {
        workshop.write(format!("class/{pupil}/a-long-name-1.c"), "int main(void) { puts(\"1\"); }");
    }
    workshop.expect("grade class --tests contest --out marks", 0, &[]);
    let page = workshop.read("marks/report.html").replace("default-src 'none';", "");
    workshop.write("measured.html", page + MEASURE);

    // A window cannot be as narrow as a phone, and a frame can.
    for width in [1366, 390] {
        let listener = "<script>onmessage = event => document.body.append(event.data)</script>";
        let frame = format!("<iframe src=measured.html width={width} height=800></iframe>");
        workshop.write("frame.html", format!("<body>{listener}{frame}"));
        let flags = "--headless --no-sandbox --user-data-dir=profile --virtual-time-budget=20000 --dump-dom frame.html";
        let mut chromium = workshop.enter(Command::new("chromium"), flags);
        expect(chromium.env_remove("TMPDIR"), 0, &[&format!("{width} px, true, cut: []")]);
    }
}
