//! Tells whose each test is, where several problems share a folder. It looks at names alone.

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
    stem.split(|letter: char| !letter.is_alphanumeric())
        .find(|word| !word.is_empty())
        .unwrap_or(stem)
}

/// Such as `7`, `sample-2` or `in3`.
fn is_nameless(test: &str) -> bool {
    let test = test.to_lowercase();
    let numbers = test.split(|letter: char| !letter.is_numeric()).filter(|run| !run.is_empty());
    let mut words =
        test.split(|letter: char| !letter.is_alphabetic()).filter(|run| !run.is_empty());
    numbers.count() <= 1 && words.all(|word| PLAIN_WORDS.contains(&word))
}

/// `a1`, `a_big` and `test_a_2` are named after `a`, but neither is `ab1`, nor `p10` after `p1`.
fn is_named_after(test: &str, stem: &str) -> bool {
    if is_nameless(test) {
        return test.eq_ignore_ascii_case(stem);
    }
    let test = test.to_lowercase();
    let stem = stem.to_lowercase();
    let starts_so = |name: &str| {
        name.strip_prefix(&stem).is_some_and(|rest| {
            let goes_on_counting =
                stem.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric);
            !rest.starts_with(char::is_alphabetic) && !goes_on_counting
        })
    };
    match test.split_once(['-', '_', '.', ' ']) {
        Some((word, rest)) if PLAIN_WORDS.contains(&word) => starts_so(&test) || starts_so(rest),
        _ => starts_so(&test),
    }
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
