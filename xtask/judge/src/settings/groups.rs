//! The `[[group]]` tables of a settings file, and the points that they give.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Invocation, Keys, values};
use crate::rules::condition::Condition;
use crate::rules::pattern::Pattern;
use crate::rules::points::{Group, Points, Pooling, all_needed_by};

#[derive(Clone, Debug)]
struct GroupTable {
    points: f64,
    tests: Vec<String>,
    /// Where `tests` stands, for an error.
    place: String,
    /// The indices of the groups that must pass in full.
    needs: Vec<usize>,
    /// Whether its tests share the points. Otherwise the lowest share decides.
    each: bool,
    validator: Option<Arc<Invocation>>,
}

#[derive(Clone, Debug)]
pub struct Groups(Vec<GroupTable>);

impl Groups {
    pub(super) fn read(keys: &mut Keys, folder: &Path) -> Result<Option<Self>> {
        let Some(all) = keys.take_tables("group")? else { return Ok(None) };
        ensure!(!all.is_empty(), "{}: there is no group", keys.place_of("group"));
        let count = all.len();
        let mut tables = Vec::new();
        for (index, keys) in all.into_iter().enumerate() {
            tables.push(GroupTable::read(keys, index, count, folder)?);
        }
        Ok(Some(Self(tables)))
    }

    pub(super) fn validators(&self) -> impl Iterator<Item = &Arc<Invocation>> {
        self.0.iter().flat_map(|table| &table.validator)
    }

    /// That of the group at this index.
    pub fn validator(&self, group: usize) -> Option<&Arc<Invocation>> {
        self.0[group].validator.as_ref()
    }

    /// The points of the tests with these names.
    pub fn points(&self, names: &[&str]) -> Result<Points> {
        let mut members = Vec::new();
        for table in &self.0 {
            members.push(table.members(names).with_context(|| table.place.clone())?);
        }
        let passing = Vec::from_iter(members.iter().map(|cases| Condition::all_pass(cases)));
        let direct = Vec::from_iter(self.0.iter().map(|table| table.needs.clone()));
        let mut groups = Vec::new();
        for (index, (table, cases)) in self.0.iter().zip(members).enumerate() {
            groups.push(Group {
                pooling: if table.each { Pooling::Average } else { Pooling::Lowest },
                needs: Condition::all(
                    all_needed_by(index, &direct).into_iter().map(|other| passing[other].clone()),
                ),
                ..Group::new(format!("group {}", index + 1), table.points, cases)
            });
        }
        Ok(Points::new(groups))
    }
}

impl GroupTable {
    /// It has this `index` among `count` groups.
    fn read(mut keys: Keys, index: usize, count: usize, folder: &Path) -> Result<Self> {
        let needs = keys.take_checked("needs", "[1, 2]", |numbers: Vec<usize>| {
            for &number in &numbers {
                ensure!(
                    (1..=count).contains(&number) && number != index + 1,
                    "{number} is no other group; they count from 1"
                );
            }
            Ok(numbers.iter().map(|number| number - 1).collect())
        })?;
        let table = Self {
            points: keys.require("points", "40", values::points)?,
            tests: keys.require("tests", r#"["small-*", "sample"]"#, |tests: Vec<String>| {
                ensure!(!tests.is_empty(), "it is empty");
                Ok(tests)
            })?,
            place: keys.place_of("tests"),
            needs: needs.unwrap_or_default(),
            each: keys.take("each", "true")?.unwrap_or_default(),
            validator: super::read::validator(&mut keys, folder)?,
        };
        keys.finish()?;
        Ok(table)
    }

    fn members(&self, names: &[&str]) -> Result<Vec<usize>> {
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
