//! The one model of points, and `tests.txt`. A test with points of its own is a group of one.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail, ensure};

use super::layout;
use crate::files::text;

pub const FULL_MARKS: f64 = 100.0;

#[derive(Debug, Default)]
pub struct Points {
    pub groups: Vec<Group>,
    /// What everyone gets.
    pub free: f64,
}

#[derive(Debug)]
pub struct Group {
    pub name: String,
    pub worth: f64,
    /// Indices of the cases that must all pass.
    pub cases: Vec<usize>,
}

impl Group {
    pub fn earned(&self, passes: impl Fn(usize) -> bool) -> f64 {
        if self.cases.iter().all(|&case| passes(case)) { self.worth } else { 0.0 }
    }
}

impl Points {
    /// Rounded to hundredths, so that three thirds make a whole.
    pub fn earned(&self, passes: impl Fn(usize) -> bool) -> f64 {
        round(self.groups.iter().fold(self.free, |sum, group| sum + group.earned(&passes)))
    }

    /// Full marks, in whole points, for these named groups of cases.
    pub fn evenly(groups: Vec<(String, Vec<usize>)>) -> Self {
        let count = groups.len() as f64;
        let up_to = |place: usize| (FULL_MARKS * place as f64 / count).floor();
        let groups = groups.into_iter().enumerate();
        let groups = groups.map(|(at, (name, cases))| Group {
            name,
            worth: up_to(at + 1) - up_to(at),
            cases,
        });
        Self { groups: groups.collect(), free: 0.0 }
    }

    /// A group for each of the tests called `names`. Those not `listed` share what is left.
    pub fn by_test(names: &[&str], listed: &BTreeMap<usize, f64>, free: f64) -> Self {
        let left = (FULL_MARKS - free - listed.values().sum::<f64>()).max(0.0);
        let share = left / (names.len() - listed.len()) as f64;
        let groups = names.iter().enumerate().map(|(case, name)| Group {
            name: format!("test {name}"),
            worth: listed.get(&case).copied().unwrap_or(share),
            cases: vec![case],
        });
        Self { groups: groups.collect(), free }
    }
}

pub fn round(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

/// Finds tests by the numbers that points files know them by.
pub struct Numbering<'a> {
    pub names: &'a [&'a str],
    by_number: HashMap<u64, Vec<usize>>,
}

impl<'a> Numbering<'a> {
    pub fn new(names: &'a [&'a str]) -> Self {
        let mut by_number: HashMap<_, Vec<_>> = HashMap::new();
        for (case, name) in names.iter().enumerate() {
            number_in(name)
                .into_iter()
                .for_each(|key| by_number.entry(key).or_default().push(case));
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

/// The first that fits of `N-anything`, `grader_testN` and the name's last run of digits.
fn number_in(name: &str) -> Option<u64> {
    let name = layout::split(name).1.to_lowercase();
    let runs = || name.split(|other: char| !other.is_ascii_digit()).filter(|run| !run.is_empty());
    let first = runs().next()?;
    let leads = [format!("{first}-"), format!("grader_test{first}")];
    if leads.iter().any(|lead| name.starts_with(lead)) { first } else { runs().next_back()? }
        .parse()
        .ok()
}

/// Reads the `NUMBER POINTS` lines of `file`, and gives the points by case.
pub fn listed(file: &str, text: &str, tests: &Numbering) -> Result<BTreeMap<usize, f64>> {
    let mut listed = BTreeMap::new();
    for (place, line) in text::statements(text) {
        let mut read = || {
            let [number, worth] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                bail!("expected a test's number and its points, found `{line}`");
            };
            let earlier = listed.insert(tests.case(whole(number)?)?, amount(worth)?);
            ensure!(earlier.is_none(), "test {number} already has its points");
            Ok(())
        };
        read().with_context(|| format!("{file}:{place}"))?;
    }
    Ok(listed)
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

    const NAMES: [&str; 4] = ["d9/1-sum2", "Grader_test2_v7", "a1.in.03b", "extra"];

    fn worths(text: &str, free: f64) -> Result<Vec<f64>> {
        let listed = listed("tests.txt", text, &Numbering::new(&NAMES))?;
        Ok(Points::by_test(&NAMES, &listed, free).groups.iter().map(|group| group.worth).collect())
    }

    #[test]
    fn tests_without_a_line_share_what_is_left() {
        assert_eq!(
            worths("# by hand\r\n1 12.5\r\n\r\n3\t7.5", 10.0).unwrap(),
            [12.5, 35., 7.5, 35.]
        );
        assert_eq!(worths("#\r3 70\r", 0.0).unwrap(), [10., 10., 70., 10.]);
        assert_eq!(worths("2 150", 0.0).unwrap(), [0., 150., 0., 0.]);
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
            assert_eq!(format!("{:#}", worths(text, 0.0).unwrap_err()), error);
        }
        let twice = Numbering::new(&["a/1", "b/1"]).case(1).unwrap_err();
        assert_eq!(twice.to_string(), "both a/1 and b/1 are test 1");
    }

    #[test]
    fn a_group_scores_only_whole() {
        let groups = [vec![0, 1], vec![2], vec![3]].map(|cases| (String::new(), cases));
        let points = Points { free: 0.125, ..Points::evenly(groups.into()) };
        assert_eq!(
            [0, 2, 3, 4].map(|failed| points.earned(|case| case != failed)),
            [67.13, 67.13, 66.13, 100.13]
        );
    }
}
