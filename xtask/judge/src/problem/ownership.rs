//! Tells whose each test is, where several problems share a folder. It looks at names alone.

use crate::rules::words::{self, NUMBER};

/// The words that say nothing of a test's problem.
const PLAIN_WORDS: [&str; 12] = [
    "sample", "samples", "example", "ex", "test", "tests", "testcase", "case", "in", "inp",
    "input", "txt",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    /// It is named after the solution.
    Solution,
    /// Nothing says that it is another problem's.
    Anyone,
    /// It is named after this other source.
    Source(String),
    /// The solution has tests under its own name, and this one has another.
    Stranger,
}

impl Owner {
    pub fn lets_it_run(&self) -> bool {
        matches!(self, Self::Solution | Self::Anyone)
    }
}

/// The owner of each of the `tests`. `solution` and the `sources` beside it are stems.
pub fn owners(solution: &str, sources: &[&str], tests: &[&str]) -> Vec<Owner> {
    let has_tests = |name: &str| tests.iter().any(|test| is_named_after(test, name));
    let own_name = if has_tests(solution) { solution } else { first_word(solution) };
    let has_own = tests.iter().any(|test| !is_nameless(test) && is_named_after(test, own_name));

    let mut owners = Vec::new();
    for test in tests {
        let is_own = is_named_after(test, own_name);
        let namesakes = sources.iter().filter(|source| is_named_after(test, source));
        owners.push(match namesakes.max_by_key(|source| source.len()) {
            Some(source) if !is_own || source.len() > own_name.len() => {
                Owner::Source(source.to_string())
            }
            _ if is_own => Owner::Solution,
            _ if has_own && !is_nameless(test) => Owner::Stranger,
            _ => Owner::Anyone,
        });
    }
    // Then there is one problem, which has several solutions.
    if owners.iter().all(|owner| matches!(owner, Owner::Source(_)) && *owner == owners[0]) {
        owners.fill(Owner::Anyone);
    }
    owners
}

/// `A_brute` solves `A`.
pub fn first_word(stem: &str) -> &str {
    words::words(stem).first().map_or(stem, |word| &stem[word.place.clone()])
}

/// Such as `7`, `sample-2` or `in3`.
fn is_nameless(test: &str) -> bool {
    let words = words::words(test);
    let mut pieces =
        words.iter().flat_map(|word| word.key.split(|letter: char| !letter.is_alphabetic()));
    words::joined(&words).matches(NUMBER).count() <= 1
        && pieces.all(|piece| piece.is_empty() || PLAIN_WORDS.contains(&piece))
}

/// `a1`, `a_big` and `test_a_2` are named after `a`, but neither is `ab1`, nor `p10` after `p1`.
fn is_named_after(test: &str, stem: &str) -> bool {
    if is_nameless(test) {
        return test.eq_ignore_ascii_case(stem);
    }
    let words = words::words(test);
    let stem = words::key(stem);
    let starts_at = |first: usize| {
        let mut runs = (first + 1..=words.len()).map(|end| words::joined(&words[first..end]));
        runs.any(|run| {
            run.strip_prefix(&stem).is_some_and(|rest| rest.is_empty() || rest.starts_with(NUMBER))
        })
    };
    !stem.is_empty() && (starts_at(0) || PLAIN_WORDS.contains(&&*words[0].key) && starts_at(1))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_test_runs_unless_it_is_another_problems() {
        for (solution, sources, tests, running) in [
            ("a", "", "1 2 a_big", "1 2 a_big"),
            ("1", "", "1 2 3", "1 2 3"),
            ("1001", "1002", "1001 1002", "1001"),
            ("1001_slow", "1001 1002", "1001 1002", "1001"),
            ("1001", "", "1001_1 1002_1", "1001_1"),
            ("a", "", "a1 b1 ab1 edge1", "a1"),
            ("p1", "", "p1_1 p10_1", "p1_1"),
            ("A_brute", "A B", "A_1 B_1", "A_1"),
            ("C", "A B", "A_1 B_1", ""),
            ("brute", "sum", "sum1 sum2", "sum1 sum2"),
            ("sum_max", "sum", "sum1 sum_max1", "sum_max1"),
            ("sum", "sum_max", "sum1 sum_max1", "sum1"),
            ("a", "test", "test1 sample-2 in3 edge", "test1 sample-2 in3 edge"),
            ("a", "b", "test_a_1 test_b_1", "test_a_1"),
        ] {
            let tests = Vec::from_iter(tests.split(' '));
            let owners =
                super::owners(solution, &Vec::from_iter(sources.split_whitespace()), &tests);
            let got = tests.iter().zip(owners).filter(|(_, owner)| owner.lets_it_run());
            assert_eq!(Vec::from_iter(got.map(|(test, _)| *test)).join(" "), running, "{solution}");
        }
    }
}
