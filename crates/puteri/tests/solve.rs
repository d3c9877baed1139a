//! Property tests against the plain solution.

use io_util::reference::Reference;
use io_util::testing;

#[test]
fn matches_the_plain_solution() {
    testing::assert_matches_plain::<puteri::Solver>();
}

#[test]
fn pieces_do_not_matter() {
    testing::assert_pieces_do_not_matter::<puteri::Solver>();
}

#[test]
fn every_four_digit_string_is_judged_alike_by_the_scan_and_the_reader() {
    let crowd = "1100 ".repeat(40);
    let mut legal = 0;
    for id in (0..10_000).map(|id| format!("{id:04}")) {
        let input = format!("81\n{crowd}{id} {crowd}\n");
        let outcome = testing::outcome::<puteri::Solver>(input.as_bytes(), usize::MAX);
        if let [b'1'..=b'9', b'1'..=b'9', b'0'..=b'2', b'0'..=b'3'] = id.as_bytes() {
            assert_eq!(outcome, puteri::Solver::plain(&input));
            legal += 1;
        } else {
            assert!(
                outcome.starts_with(&format!("2:201: ID 41 of 81 is `{id}`; its ")),
                "{outcome}"
            );
        }
    }
    assert_eq!(legal, 972);
}

#[test]
fn the_count_decides_where_the_ids_end() {
    for (count, ids, outcome) in [
        (100, 99, "2:496: expected ID 100 of 100, but the input ends after 99"),
        (100, 200, "2:501: expected the input to end after ID 100 of 100, found `1100`"),
        (300_001, 300_001, "1100\n1:1: the count is 300001; the statement allows 1 to 300000"),
    ] {
        let input = format!("{count}\n{}", "1100 ".repeat(ids));
        assert_eq!(testing::outcome::<puteri::Solver>(input.as_bytes(), usize::MAX), outcome);
    }
}

#[test]
fn explains_the_first_twenty_players_and_the_winner() {
    let input = format!("100\n4521 {}5123 1100", "6200 ".repeat(97));
    let listed = format!("4521: 4 × 5 + 8 = 28\n{}", "6200: 6 × 2 = 12\n".repeat(19));
    assert_eq!(
        testing::explanation::<puteri::Solver>(&input),
        listed
            + "... and 80 more\n\nThe winner is 5123, at place 99 in the list.\n\
               Its power is (5 × 1 + 8)² = 169, and no earlier player's is as great.\n"
    );
}
