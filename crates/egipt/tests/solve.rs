//! Property tests against the plain solution.

use io_util::reference::{Reference, Rng};
use io_util::testing;
use num_bigint::BigUint;

#[test]
fn matches_the_plain_solution() {
    testing::assert_matches_plain::<egipt::Solver>();
}

#[test]
fn the_plain_solution_matches_num_bigint() {
    let mut rng = Rng::with_seed(0);
    for (size, (_, generate)) in (1..=10_000).step_by(37).zip(egipt::Solver::SHAPES.iter().cycle())
    {
        let input = generate(&mut rng, size);
        let [_, texts @ .., year] = &Vec::from_iter(input.lines())[..] else { panic!("{input}") };
        // This also fails if a generated text has no letter.
        let number = |text: &&str| -> BigUint {
            let letters = text.bytes().filter(u8::is_ascii_lowercase);
            String::from_iter(letters.map(|code| code.to_string())).parse().unwrap()
        };
        let product = texts.iter().map(number).sum::<BigUint>() * year.parse::<u32>().unwrap();
        let product = product.to_string();
        // `max_by_key` keeps the last of equals, so search from the right.
        let password = product.rsplit(['0', '2', '4', '6', '8']).max_by_key(|run| run.len());
        assert_eq!(egipt::Solver::plain(&input), password.unwrap(), "{input}");
    }
}

#[test]
fn pieces_do_not_matter() {
    testing::assert_pieces_do_not_matter::<egipt::Solver>();
}

#[test]
fn stays_exact_far_past_the_statements_limits() {
    for (text, count, year) in [("c".repeat(3000), 3, u32::MAX), ("cz".into(), 70_000, 1)] {
        let input = format!("{count}\n{}{year}\n", format!("{text}\n").repeat(count));
        let outcome = testing::outcome::<egipt::Solver>(input.as_bytes(), usize::MAX);
        assert_eq!(outcome.lines().next().unwrap(), egipt::Solver::plain(&input));
    }
}

#[test]
fn a_texts_length_is_counted_in_characters_without_the_blanks_at_its_ends() {
    let input = format!("2\n  {}a  \nb\n11\n", "…".repeat(199));
    assert_eq!(testing::outcome::<egipt::Solver>(input.as_bytes(), usize::MAX), "1");
}

#[test]
fn explains_the_first_fifty_texts() {
    for (count, more) in [(50, None), (53, Some("and 3 more"))] {
        let explanation =
            testing::explanation::<egipt::Solver>(&format!("{count}\n{}11\n", "a\n".repeat(count)));
        assert_eq!(explanation.lines().filter(|line| line.starts_with("`a`")).count(), 50);
        assert_eq!(explanation.lines().map(str::trim).find(|line| line.starts_with("and")), more);
    }
}

#[test]
fn explains_numbers_wider_than_a_format_width_can_be() {
    let explanation =
        testing::explanation::<egipt::Solver>(&format!("2\n{}\n.\n10\n", "o".repeat(30_000)));
    assert!(explanation.ends_with(&format!("The password is {}.\n", "1".repeat(90_000))));
}

#[test]
fn generated_texts_grow_with_the_size_to_the_statements_limits() {
    let lengths = |shape: usize, size| -> Vec<usize> {
        let input = egipt::Solver::SHAPES[shape].1(&mut Rng::with_seed(0), size);
        input.lines().skip(1).map(str::len).take(input.lines().count() - 2).collect()
    };
    assert_eq!(lengths(0, egipt::Solver::LARGEST), [200; 50]);
    assert_eq!(lengths(3, 100), [20; 5]);
    assert_eq!(lengths(4, 400), [200; 2]);
    assert_eq!(lengths(5, 50), [1; 50]);
}
