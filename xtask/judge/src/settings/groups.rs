//! The `[[group]]` tables of a settings file, and the points that they give.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::rules::condition::Condition;
use crate::rules::pattern::Pattern;
use crate::rules::points::{Group, Points, Pooling};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    points: f64,
    tests: Vec<String>,
    /// The numbers of the groups that must pass in full, counted from 1.
    #[serde(default)]
    needs: Vec<usize>,
    /// Whether its tests share the points. Otherwise the lowest share decides.
    #[serde(default)]
    each: bool,
}

#[derive(Clone, Debug)]
pub struct Groups {
    /// Where they stand, for an error.
    pub place: String,
    pub tables: Vec<GroupTable>,
}

impl Groups {
    /// The points of the tests with these names.
    pub fn points(&self, names: &[&str]) -> Result<Points> {
        let place = |index: usize| format!("{} {}", self.place, index + 1);
        let mut members = Vec::new();
        for (index, table) in self.tables.iter().enumerate() {
            members.push(table.members(names).with_context(|| place(index))?);
        }
        let passing = Vec::from_iter(members.iter().map(|cases| Condition::all_pass(cases)));
        let mut groups = Vec::new();
        for (index, (table, cases)) in self.tables.iter().zip(members).enumerate() {
            let mut needed = Vec::new();
            for &number in &table.needs {
                let other = passing.get(number.wrapping_sub(1)).filter(|_| number != index + 1);
                let other = other.with_context(|| {
                    format!(
                        "{}: `needs` has {number}, which is no other group; they count from 1",
                        place(index)
                    )
                })?;
                needed.push(other.clone());
            }
            groups.push(Group {
                pooling: if table.each { Pooling::Average } else { Pooling::Lowest },
                needs: Condition::all(needed),
                ..Group::new(format!("group {}", index + 1), table.points, cases)
            });
        }
        Ok(Points::new(groups))
    }
}

impl GroupTable {
    fn members(&self, names: &[&str]) -> Result<Vec<usize>> {
        ensure!((0.0..1e9).contains(&self.points), "`points` must be a number from 0 up");
        ensure!(!self.tests.is_empty(), "`tests` is empty");
        let mut members = Vec::new();
        for text in &self.tests {
            let pattern = Pattern::of_names(text)?;
            let before = members.len();
            members.extend((0..names.len()).filter(|&case| pattern.fits(names[case])));
            ensure!(
                members.len() > before,
                "`{text}` fits no test; they are called {}",
                crate::files::some_of(names)
            );
        }
        members.sort();
        members.dedup();
        Ok(members)
    }
}
