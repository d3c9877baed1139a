//! The groups that the names of COCI's tests imply.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::problem::Case;
use crate::rules::points::{FULL_MARKS, Group, Points, Scoring};

/// `task.in.3a` and `task.in.3b` are one group, and `task.dummy.in.1` is a sample that pays nothing.
/// There are none unless all the tests have such names.
pub fn scoring(cases: &mut [Case]) -> Scoring {
    points(cases).map_or(Scoring::PassOrFail, Scoring::Points)
}

fn points(cases: &mut [Case]) -> Option<Points> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(.*?)(\.dummy)?\.in\.(\d+)[a-z]{0,2}$").expect("a valid pattern")
    });
    let mut samples = Vec::new();
    let mut keyed = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let parts = NAME.captures(&case.name)?;
        match parts.get(2) {
            Some(_) => samples.push(index),
            None => keyed.push(((parts[1].to_string(), parts[3].to_string()), index)),
        }
    }
    let groups = Vec::from_iter(keyed.chunk_by(|a, b| a.0 == b.0));
    let worth = FULL_MARKS / groups.len() as f64;
    let mut points = Points::default();
    for members in groups {
        let ((_, number), _) = &members[0];
        let own = members.iter().map(|&(_, case)| case).collect();
        points.groups.push(Group::new(format!("group {number}"), worth, own));
    }
    for sample in samples {
        cases[sample].is_marked_as_sample = true;
    }
    (!points.groups.is_empty()).then_some(points)
}
