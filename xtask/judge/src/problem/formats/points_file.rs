//! `tests.txt`, and the numbers that it and `grader.properties` know tests by.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use crate::files::{self, text};
use crate::problem::layout::POINTS_FILES;
use crate::rules::points::FULL_MARKS;

/// Finds a test's index by its number.
pub struct Numbering<'a> {
    pub names: Vec<&'a str>,
    by_number: HashMap<u64, Vec<usize>>,
}

impl<'a> Numbering<'a> {
    pub fn new(names: Vec<&'a str>) -> Self {
        let mut by_number: HashMap<_, Vec<_>> = HashMap::new();
        for (case, name) in names.iter().enumerate() {
            if let Some(number) = number_in(name) {
                by_number.entry(number).or_default().push(case);
            }
        }
        Self { names, by_number }
    }

    pub fn case(&self, number: u64) -> Result<usize> {
        match self.by_number.get(&number).map_or(&[][..], Vec::as_slice) {
            [] => bail!("there is no test {number}"),
            [case] => Ok(*case),
            [a, b, ..] => bail!("both {} and {} are test {number}", self.names[*a], self.names[*b]),
        }
    }
}

/// The first that fits of `N-anything`, `grader_testN` and the last run of digits, in the name of
/// a test's file or else of its folder.
pub fn number_in(path: &str) -> Option<u64> {
    path.rsplit('/').take(2).find_map(number_in_part)
}

fn number_in_part(name: &str) -> Option<u64> {
    let name = name.to_lowercase();
    let runs: Vec<&str> =
        name.split(|other: char| !other.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let first = runs.first()?;
    let leads =
        name.starts_with(&format!("{first}-")) || name.starts_with(&format!("grader_test{first}"));
    let run = if leads { first } else { runs.last()? };
    run.parse().ok()
}

pub fn has_usual_name(name: &str) -> bool {
    POINTS_FILES.contains(&&*files::split(name).1.to_lowercase())
}

/// Reads the `NUMBER POINTS` lines of `file`, and gives each test's points if it has a line.
pub fn listed(file: &str, text: &str, tests: &Numbering) -> Result<Vec<Option<f64>>> {
    let mut listed = vec![None; tests.names.len()];
    for (place, line) in text::statements(text) {
        read_line(line, tests, &mut listed).with_context(|| format!("{file}:{place}"))?;
    }
    Ok(listed)
}

fn read_line(line: &str, tests: &Numbering, listed: &mut [Option<f64>]) -> Result<()> {
    let [number, worth] = Vec::from_iter(line.split_whitespace())[..] else {
        bail!("expected a test's number and its points, found `{line}`");
    };
    let earlier = listed[tests.case(whole(number)?)?].replace(amount(worth)?);
    ensure!(earlier.is_none(), "test {number} already has its points");
    Ok(())
}

/// Each test's worth. Those that are not `listed` share equally what the others and the `free`
/// points leave of full marks.
pub fn worths(listed: &[Option<f64>], free: f64) -> Vec<f64> {
    let left = (FULL_MARKS - free - listed.iter().flatten().sum::<f64>()).max(0.0);
    let unlisted = listed.iter().filter(|worth| worth.is_none()).count();
    listed.iter().map(|worth| worth.unwrap_or(left / unlisted as f64)).collect()
}

/// The same as Kilonova has it: in shares of so many `decimals`, the smaller ones first.
pub fn rounded_worths(listed: &[Option<f64>], decimals: i32) -> Vec<f64> {
    let scale = 10_f64.powi(decimals);
    let left = (FULL_MARKS - listed.iter().flatten().sum::<f64>()).max(0.0);
    let mut units_left = (left * scale).round();
    let mut unlisted = listed.iter().filter(|worth| worth.is_none()).count();
    let mut worths = Vec::new();
    for &worth in listed {
        worths.push(worth.unwrap_or_else(|| {
            let units = (units_left / unlisted as f64).floor();
            units_left -= units;
            unlisted -= 1;
            units / scale
        }));
    }
    worths
}

pub fn whole(word: &str) -> Result<u64> {
    word.trim().parse().ok().with_context(|| format!("`{word}` is not a whole number"))
}

pub fn amount(word: &str) -> Result<f64> {
    let amount = word.trim().parse().ok().filter(|amount| (0.0..1e9).contains(amount));
    amount.with_context(|| format!("`{word}` is not a number such as 10 or 2.5"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, free: f64) -> Result<Vec<f64>> {
        let tests = Numbering::new(vec!["d9/1-sum2", "Grader_test2_v7", "a1.in.03b", "extra"]);
        Ok(worths(&listed("tests.txt", text, &tests)?, free))
    }

    #[test]
    fn tests_without_a_line_share_what_is_left() {
        assert_eq!(read("# by hand\n1 12.5\n\n3\t7.5", 10.0).unwrap(), [12.5, 35., 7.5, 35.]);
        assert_eq!(read("#\n3 70\n", 0.0).unwrap(), [10., 10., 70., 10.]);
        assert_eq!(read("2 150", 0.0).unwrap(), [0., 150., 0., 0.]);
    }

    #[test]
    fn kilonova_rounds_the_shares_and_puts_the_smaller_first() {
        assert_eq!(rounded_worths(&[None; 3], 0), [33., 33., 34.]);
        assert_eq!(rounded_worths(&[None, Some(50.), None, None], 1), [16.6, 50., 16.7, 16.7]);
    }

    #[test]
    fn a_bad_line_is_named() {
        for (text, error) in [
            ("\n1 5 5", "tests.txt:2: expected a test's number and its points, found `1 5 5`"),
            ("one 5", "tests.txt:1: `one` is not a whole number"),
            ("1 2,5", "tests.txt:1: `2,5` is not a number such as 10 or 2.5"),
            ("1 -5", "tests.txt:1: `-5` is not a number such as 10 or 2.5"),
            ("9 5", "tests.txt:1: there is no test 9"),
            ("1 5\n1 5", "tests.txt:2: test 1 already has its points"),
        ] {
            assert_eq!(format!("{:#}", read(text, 0.0).unwrap_err()), error);
        }
        let twice = Numbering::new(vec!["a/1", "b/1"]).case(1).unwrap_err();
        assert_eq!(twice.to_string(), "both a/1 and b/1 are test 1");
    }
}
