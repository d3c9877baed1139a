//! The points that `score_type` and `score_type_parameters` give.

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use serde::Deserialize;
use serde_yaml_ng::{Value, from_value};

use crate::problem::Case;
use crate::problem::formats::points_file::amount;
use crate::rules::points::{Group, Points, Pooling, Scoring};

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a subtask must be [POINTS, TESTS], or a map with `max_score` and `testcases`"
)]
enum Subtask {
    List(f64, Tests),
    Map { max_score: f64, testcases: Tests },
}

/// CMS calls its tests `000`, `001` and so on.
#[derive(Deserialize)]
#[serde(untagged)]
enum Tests {
    Next(u16),
    Matching(String),
    Named(Vec<String>),
}

pub fn worth(points: f64) -> Result<f64> {
    amount(&points.to_string())
}

pub fn each_worth(worth: f64, cases: &[Case]) -> Scoring {
    Scoring::Points(Points::by_test(cases.iter().map(|case| (&*case.name, worth))))
}

/// How task-maker joins the tests of each of so many subtasks.
pub fn task_makers_pooling(kind: Option<&str>, subtasks: usize) -> Result<Pooling> {
    match kind {
        Some("sum" | "Sum") => Ok(Pooling::Average),
        None if subtasks <= 1 => Ok(Pooling::Average),
        Some("min" | "GroupMin") | None => Ok(Pooling::Lowest),
        Some(other) => bail!("`{other}` is neither sum nor min"),
    }
}

pub fn read(kind: &str, parameters: &Value, cases: &[Case]) -> Result<Scoring> {
    let pooling = match kind {
        // task-maker writes its subtasks even here.
        "Sum" | "sum" if parameters.is_sequence() => Pooling::Average,
        "Sum" | "sum" => return Ok(each_worth(worth(from_value(parameters.clone())?)?, cases)),
        "GroupMin" | "min" => Pooling::Lowest,
        "GroupMul" => Pooling::Product,
        _ => return Ok(Scoring::Unknown(format!("task.yaml has the score type {kind}"))),
    };
    let names = Vec::from_iter((0..cases.len()).map(|number| format!("{number:03}")));
    let mut groups = Vec::new();
    let mut next = 0;
    for subtask in from_value::<Vec<Subtask>>(parameters.clone())? {
        let (Subtask::List(points, tests) | Subtask::Map { max_score: points, testcases: tests }) =
            subtask;
        let name = format!("subtask {}", groups.len() + 1);
        let mut own = Vec::new();
        match tests {
            Tests::Next(count) => {
                own.extend(next..next + usize::from(count));
                next += usize::from(count);
                ensure!(
                    next <= cases.len(),
                    "{name} goes past the last of the {} tests",
                    cases.len()
                );
            }
            Tests::Matching(pattern) => {
                let pattern = Regex::new(&format!("^(?:{pattern})"))?;
                own.extend((0..cases.len()).filter(|&case| pattern.is_match(&names[case])));
            }
            Tests::Named(tests) => {
                for test in tests {
                    let case = names.iter().position(|known| *known == test);
                    own.push(case.with_context(|| format!("{name}: there is no test `{test}`"))?);
                }
            }
        }
        ensure!(!own.is_empty(), "{name} has no tests");
        groups.push(Group { pooling, ..Group::new(name, worth(points)?, own) });
    }
    Ok(Scoring::Points(Points::new(groups)))
}
