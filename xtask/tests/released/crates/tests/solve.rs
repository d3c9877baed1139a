//! Property tests against the plain solution.

use io_util::testing;

#[test]
fn matches_the_plain_solution() {
    testing::assert_matches_plain::<released::Solver>();
}

#[test]
fn pieces_do_not_matter() {
    testing::assert_pieces_do_not_matter::<released::Solver>();
}
