//! Property tests against the plain solution.

use io_util::testing;

#[test]
fn matches_the_plain_solution() {
    testing::assert_matches_plain::<pixel_digits::Solver>();
}

#[test]
fn pieces_do_not_matter() {
    testing::assert_pieces_do_not_matter::<pixel_digits::Solver>();
}

/// The digits 9 down to 0, as the statement draws them.
const EVERY_DIGIT: &str = include_str!("../../../fixtures/pixel-digits/legal/every-digit.in");

fn input(digits: &[usize]) -> String {
    let rows: Vec<_> = EVERY_DIGIT.split_inclusive('\n').skip(1).collect();
    let pictures = digits.iter().map(|digit| rows[8 * (9 - digit)..][..8].concat());
    format!("{}\n{}", digits.len(), pictures.collect::<String>())
}

fn outcome(input: &str) -> String {
    testing::outcome::<pixel_digits::Solver>(input.as_bytes(), usize::MAX)
}

#[test]
fn every_one_pixel_change_of_every_picture_is_refused_in_place() {
    for (digit, y, x) in (0..720).map(|pixel| (pixel / 72, pixel / 9 % 8, pixel % 9)) {
        let mut lines: Vec<_> = input(&[1, 1, digit, 1]).lines().map(String::from).collect();
        let row = &mut lines[17 + y];
        row.replace_range(x..=x, if &row[x..=x] == "#" { "." } else { "#" });
        let line = 18 + y;
        let column = 1 + x;
        let refusal = format!(
            "{line}:{column}: digit 3 of 4 matches no picture; it is 1 pixel away from {digit}"
        );
        assert_eq!(outcome(&lines.join("\n")), refusal);
        assert_eq!(outcome(&lines.join("\r\n")), refusal);
        assert_eq!(outcome(&lines.join(" \n")), refusal);
    }
}

#[test]
fn the_count_decides_where_the_pictures_end() {
    let extra = input(&[1; 9]).replacen('9', "5", 1);
    assert_eq!(
        outcome(&extra),
        "42:1: expected the input to end after digit 5 of 5, found `....##...`"
    );
    let warning = "\n1:1: the count is 5121; the statement allows 1 to 5120";
    assert_eq!(outcome(&input(&[1; 5121])), "1".repeat(5121) + warning);
}

#[test]
fn explains_the_first_seven_pictures() {
    let labels = "    9          8          7          6          5          4          3\n";
    for (digits, ending) in [
        (&[9, 8, 7, 6, 5, 4, 3][..], "\nThe number is 9876543.\n"),
        (&[9, 8, 7, 6, 5, 4, 3, 2, 1], "... and 2 more\n\nThe number is 987654321.\n"),
    ] {
        let explanation = testing::explanation::<pixel_digits::Solver>(&input(digits));
        assert!(explanation.ends_with(&format!("{labels}{ending}")), "{explanation}");
    }
}
