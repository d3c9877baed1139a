//! Brings any points into the one form that other judges share: subtasks that each pay all or
//! nothing, and that hold every test which they need.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use crate::rules::condition::Evaluation;
use crate::rules::points::{Credit, Points, Pooling, Rounding, round_to};

pub struct Subtask {
    pub worth: f64,
    /// Indices into the problem's cases: its own, and all that it holds.
    pub own: Vec<usize>,
    pub cases: Vec<usize>,
    /// Whether it pays its lowest share, where a checker gives a part of a test's points.
    pub takes_lowest_share: bool,
}

/// There are `count` cases. Each worth gets so many `decimals`, in a way that keeps their sum.
pub fn of(points: &Points, count: usize, decimals: i32) -> Result<Vec<Subtask>> {
    let mut subtasks = Vec::new();
    let mut total = 0.0;
    for group in points.groups.iter().filter(|group| !group.cases.is_empty()) {
        let parts = match group.pooling {
            Pooling::Lowest | Pooling::Product => vec![&group.cases[..]],
            Pooling::Average => group.cases.chunks(1).collect(),
            Pooling::AverageUntilFailure => bail!(
                "{} averages its tests only up to the first failure, which no export can",
                group.name
            ),
        };
        let worth = match points.rounding {
            Rounding::OfEachGroup(decimals) => round_to(group.worth, decimals),
            _ => group.worth,
        };
        let needed = group.needs.needed_cases();
        for &part in &parts {
            let cases = BTreeSet::from_iter(part.iter().chain(&needed).copied());
            let mut credits = vec![Credit::NONE; count];
            for &case in &cases {
                credits[case] = Credit::FULL;
            }
            ensure!(
                Evaluation::new(&credits).holds(&group.needs),
                "{} needs any one of several groups, which no export can say",
                group.name
            );
            let before = round_to(total, decimals);
            total += worth / parts.len() as f64;
            subtasks.push(Subtask {
                worth: round_to(round_to(total, decimals) - before, decimals),
                own: if parts.len() == 1 { group.own_cases() } else { part }.into(),
                cases: Vec::from_iter(cases),
                takes_lowest_share: needed.is_empty() && !matches!(group.pooling, Pooling::Product),
            });
        }
    }
    Ok(subtasks)
}
