//! Makes cases with a problem's reference program: its generator and its plain solution.

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::compile::{COMPILER_LIMITS, Program};
use crate::process::{self, Ending, Limit, Limits};
use crate::suite::points::{FULL_MARKS, Points};
use crate::suite::{Case, Kind, Suite};

/// The seed of the generated fixtures.
pub const FIXTURE_SEED: u64 = 1;
/// With the hand-made cases these make five groups, so any fault costs a fifth of the points.
const TIERS: u32 = 4;
/// The stack is for a plain solution that recurses.
const LIMITS: Limits =
    Limits { time: Duration::from_secs(10), stack: Some(1 << 30), ..COMPILER_LIMITS };

pub struct Generator<'a> {
    pub largest: usize,
    /// The largest size that the plain solution is asked to answer.
    pub plain_up_to: usize,
    pub shapes: Vec<String>,
    reference: Program,
    scratch: &'a Path,
}

impl<'a> Generator<'a> {
    pub fn new(reference: Program, scratch: &'a Path) -> Result<Self> {
        let listing = ask(&reference, &["shapes".as_ref()], scratch)?;
        let (largest, shapes) = listing.split_once('\n').unwrap_or_default();
        let (largest, shapes) =
            (largest.trim().parse()?, shapes.lines().map(String::from).collect::<Vec<_>>());
        ensure!(
            largest > 0 && !shapes.is_empty(),
            "the generator needs a shape, and a largest size above 0"
        );
        let plain_up_to = ask(&reference, &["plain-up-to".as_ref()], scratch)?.trim().parse()?;
        Ok(Self { largest, plain_up_to, shapes, reference, scratch })
    }

    /// A case, and the folder that holds its files.
    pub fn case(&self, shape: &str, size: usize, seed: u64) -> Result<(Case, TempDir)> {
        let folder = TempDir::new_in(self.scratch)?;
        let [input, answer] = ["in", "out"].map(|name| folder.path().join(name));
        let (size_word, seed_word) = (size.to_string(), seed.to_string());
        let words = [
            shape.as_ref(),
            size_word.as_ref(),
            seed_word.as_ref(),
            input.as_ref(),
            answer.as_ref(),
        ];
        ask(&self.reference, &words, self.scratch).with_context(|| {
            // The input is written before the plain solution starts.
            let culprit = if input.exists() {
                "the plain solution (if it is just slow, set `plain_up_to`)"
            } else {
                "the generator"
            };
            format!("{culprit} failed on shape {shape}, size {size}, seed {seed}")
        })?;
        let answer = (size <= self.plain_up_to).then_some(answer);
        Ok((Case { name: format!("{shape}-{size}"), kind: Kind::Generated, input, answer }, folder))
    }

    /// Every shape in each tier, the smallest tier first.
    pub fn tiers(&self, seed: u64) -> Result<Vec<(usize, Vec<Case>)>> {
        let mut sizes = tier_sizes(self.largest.min(self.plain_up_to));
        sizes.extend((self.plain_up_to < self.largest).then_some(self.largest));
        let tier = |(below_top, &size): (usize, &usize)| {
            let cases = self.shapes.par_iter().map(|shape| {
                let (case, folder) = self.case(shape, size, seed.wrapping_add(below_top as u64))?;
                _ = folder.keep();
                Ok(case)
            });
            Ok((size, cases.collect::<Result<_>>()?))
        };
        sizes.iter().rev().enumerate().rev().map(tier).collect()
    }
}

/// Round sizes that grow by a steady factor up to `largest`.
fn tier_sizes(largest: usize) -> Vec<usize> {
    let smaller = (1..TIERS).map(|tier| {
        let size =
            ((largest as f64).powf(f64::from(tier) / f64::from(TIERS)).round() as usize).max(1);
        size - size % 10_usize.pow(size.ilog10())
    });
    let mut sizes: Vec<_> =
        smaller.chain([largest]).filter(|size| (1..=largest).contains(size)).collect();
    sizes.dedup();
    sizes
}

/// Keeps a problem's cases that apply to every solution, and shares full marks among them.
pub fn for_marking(mut suite: Suite, tiers: Vec<(usize, Vec<Case>)>) -> Suite {
    suite.cases.retain(Case::is_legal);
    let hand_made: Vec<usize> = (0..suite.cases.len()).collect();
    let mut groups = Vec::new();
    for (size, cases) in tiers {
        let indices = (suite.cases.len()..).take(cases.len()).collect();
        groups.extend(
            (!cases.iter().any(Case::is_unchecked)).then(|| (format!("size {size}"), indices)),
        );
        suite.cases.extend(cases);
    }
    // Without tiers, one group of all the tests would give everything or nothing.
    let each = if groups.is_empty() {
        hand_made.len().div_ceil(FULL_MARKS as usize)
    } else {
        hand_made.len()
    };
    let name = |cases: &[usize]| match cases {
        [case] => suite.cases[*case].name.clone(),
        _ => "hand-made".to_string(),
    };
    let hand_made = hand_made.chunks(each.max(1)).map(|cases| (name(cases), cases.into()));
    suite.points = Some(Points::evenly(hand_made.chain(groups).collect()));
    suite
}

fn ask(reference: &Program, words: &[&OsStr], scratch: &Path) -> Result<String> {
    let command = reference.command.iter().cloned().chain(words.iter().map(Into::into)).collect();
    match process::run_tool(command, LIMITS, scratch)? {
        (Ending::Exited(0), said) => Ok(said),
        (Ending::Exceeded(Limit::Memory), _) => {
            bail!("it was stopped at {} MB", LIMITS.memory >> 20)
        }
        (Ending::Exceeded(_), _) => {
            bail!("it was stopped, with no end after {} s", LIMITS.time.as_secs())
        }
        (Ending::Killed(cause) | Ending::NotStarted(cause), said) => {
            bail!("{cause} {}", said.trim())
        }
        (Ending::Exited(_), said) => bail!("{}", said.trim()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiers_grow_from_small_to_full_size() {
        assert_eq!(tier_sizes(300_000), [20, 500, 10_000, 300_000]);
        assert_eq!(tier_sizes(5120), [8, 70, 600, 5120]);
        assert_eq!(tier_sizes(3), [1, 2, 3]);
        assert!(tier_sizes(0).is_empty());
    }

    #[test]
    fn only_legal_cases_with_an_answer_carry_points() {
        let case = |kind, answer: Option<&str>| Case {
            name: "a".into(),
            kind,
            input: "".into(),
            answer: answer.map(Into::into),
        };
        let groups = |tiers| {
            let cases =
                [Kind::Legal, Kind::Untidy, Kind::Legal].map(|kind| case(kind, Some(""))).into();
            let points = for_marking(Suite { cases, ..Suite::default() }, tiers).points.unwrap();
            points
                .groups
                .into_iter()
                .map(|group| (group.name, group.worth, group.cases))
                .collect::<Vec<_>>()
        };
        let tiers = vec![
            (5, vec![case(Kind::Generated, Some(""))]),
            (9, vec![case(Kind::Generated, None)]),
        ];
        assert_eq!(
            groups(tiers),
            [("hand-made".into(), 50.0, vec![0, 1]), ("size 5".into(), 50.0, vec![2])]
        );
        assert_eq!(groups(Vec::new()), [("a".into(), 50.0, vec![0]), ("a".into(), 50.0, vec![1])]);
    }
}
