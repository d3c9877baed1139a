//! Kilonova's `grader.properties`: limits, file names and groups.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};

use super::points::{Group, Numbering, amount, whole};
use super::settings::{self, Settings};
use crate::files::text;

pub struct Properties<'a> {
    file: &'a str,
    /// Each key's line and value.
    entries: HashMap<&'a str, (usize, &'a str)>,
}

impl<'a> Properties<'a> {
    pub fn parse(file: &'a str, text: &'a str) -> Result<Self> {
        let mut entries = HashMap::new();
        for (place, line) in text::statements(text) {
            let Some((key, value)) = line.split_once('=') else {
                bail!("{file}:{place}: expected KEY=VALUE, found `{line}`");
            };
            let earlier = entries.insert(key.trim(), (place, value.trim()));
            ensure!(earlier.is_none(), "{file}:{place}: `{}` is set twice", key.trim());
        }
        Ok(Self { file, entries })
    }

    /// The keys that neither this reader nor Kilonova's downloads know, as misspelt ones are.
    pub fn unknown_keys(&self) -> Vec<String> {
        const KNOWN: &str = "time memory console_input test_name problem_name groups weights \
            dependencies default_score tags editors source scoring_strategy score_precision";
        let keys: BTreeSet<_> = self.entries.keys().copied().collect();
        keys.difference(&KNOWN.split(' ').collect()).map(|key| key.to_string()).collect()
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            time: self.get("time", |seconds| settings::time_limit(amount(seconds)? * 1000.0))?,
            memory: self.get("memory", |mb| settings::size_limit(amount(mb)?))?,
            uses_files: self
                .get("console_input", |word| Ok(!word.to_lowercase().parse::<bool>()?))?,
            stem: self.get("test_name", settings::stem)?,
        })
    }

    pub fn free_points(&self) -> Result<f64> {
        Ok(self.get("default_score", amount)?.unwrap_or_default())
    }

    pub fn groups(&self, tests: &Numbering) -> Result<Option<Vec<Group>>> {
        let own = self.get("groups", |list| {
            ensure!(self.get("weights", Ok)?.is_some(), "there are no `weights` for them");
            let own: Vec<_> = each(list, |group| ranges(group, |number| tests.case(number)))?;
            let held: BTreeSet<_> = own.iter().flatten().collect();
            match (0..tests.names.len()).find(|case| !held.contains(case)) {
                Some(case) => bail!("test {} is in no group", tests.names[case]),
                None if own.iter().any(Vec::is_empty) => bail!("a group is empty"),
                None => Ok(own),
            }
        })?;
        let own = own.unwrap_or_default();
        let one_each = |list: &'a str| {
            let count = list.split(',').count();
            ensure!(count == own.len(), "there are {count} of them, for {} groups", own.len());
            Ok(list)
        };
        let group = |number: u64| {
            let found = own.get((number as usize).wrapping_sub(1));
            found.with_context(|| format!("there is no group {number}"))
        };
        let needed =
            self.get("dependencies", |list| each(one_each(list)?, |needs| ranges(needs, group)))?;
        let weights = self.get("weights", |list| each(one_each(list)?, amount))?;
        let build = |(at, worth): (usize, f64)| {
            let lists = needed.iter().flat_map(|needed| &needed[at]).copied().chain([&own[at]]);
            let cases: BTreeSet<usize> = lists.flatten().copied().collect();
            Group { name: format!("group {}", at + 1), worth, cases: Vec::from_iter(cases) }
        };
        Ok(weights.map(|weights| weights.into_iter().enumerate().map(build).collect()))
    }

    /// A key without a value counts as absent.
    fn get<T>(&self, key: &str, read: impl FnOnce(&'a str) -> Result<T>) -> Result<Option<T>> {
        let entry = self.entries.get(key).filter(|(_, value)| !value.is_empty());
        let read = entry.map(|(place, value)| {
            read(value).with_context(|| format!("{}:{place}: {key}", self.file))
        });
        read.transpose()
    }
}

fn each<T>(list: &str, read: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    list.split(',').map(read).collect()
}

/// Finds each number of a list such as `1;3-5`.
fn ranges<T>(list: &str, find: impl Fn(u64) -> Result<T>) -> Result<Vec<T>> {
    let mut found = Vec::new();
    for range in list.split(';').filter(|range| !range.trim().is_empty()) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let numbers = whole(first)?..=whole(last)?;
        ensure!(!numbers.is_empty(), "`{range}` runs backwards");
        for number in numbers {
            found.push(find(number)?);
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    type Groups = Vec<(f64, Vec<usize>)>;

    fn read(text: &str) -> Result<(Settings, Groups)> {
        let properties = Properties::parse("p", text)?;
        let groups =
            properties.groups(&Numbering::new(&["0", "1", "2", "3"]))?.into_iter().flatten();
        Ok((properties.settings()?, groups.map(|group| (group.worth, group.cases)).collect()))
    }

    #[test]
    fn reads_settings_and_groups() {
        let text = "# A download\ntime=0.100000\nmemory = 1.5\nconsole_input=false\ntest_name=2sah\n\
            groups=0,1;3,2-3\nweights=10,20.5,60\ndependencies=,,1\ndefault_score=9.5\ntags=a\nTime=1";
        let (settings, groups) = read(text).unwrap();
        let (time, stem) = (Some(Duration::from_millis(100)), Some("2sah".to_string()));
        assert_eq!(
            settings,
            Settings { time, memory: Some(3 << 19), uses_files: Some(true), stem }
        );
        assert_eq!(groups, [(10.0, vec![0]), (20.5, vec![1, 3]), (60.0, vec![0, 2, 3])]);
        let properties = Properties::parse("p", text).unwrap();
        assert_eq!(properties.free_points().unwrap(), 9.5);
        assert_eq!(properties.unknown_keys(), ["Time"]);
        assert_eq!(read("time=\ngroups=").unwrap(), Default::default());
    }

    #[test]
    fn a_bad_line_is_named() {
        for (text, error) in [
            ("\ntime 1", "p:2: expected KEY=VALUE"),
            ("time=1\ntime=2", "p:2: `time` is set twice"),
            ("time=0", "p:1: time: a time limit must be"),
            ("time=1000", "p:1: time: a time limit must be"),
            ("memory=65536", "p:1: memory: a size limit must be"),
            ("console_input=da", "p:1: console_input: provided string was not `true` or `false`"),
            ("test_name=../x", "p:1: test_name: `../x` cannot be"),
            ("test_name=x.in", "p:1: test_name: `x.in` cannot be"),
            ("groups=0-3", "p:1: groups: there are no `weights`"),
            ("weights=100", "p:1: weights: there are 1 of them, for 0 groups"),
            ("groups=0-2\nweights=100", "p:1: groups: test 3 is in no group"),
            ("groups=0-3,\nweights=50,50", "p:1: groups: a group is empty"),
            ("groups=0-99999999999\nweights=100", "p:1: groups: there is no test 4"),
            ("groups=3-0\nweights=100", "p:1: groups: `3-0` runs backwards"),
            ("groups=0-3\nweights=100\ndependencies=0", "p:3: dependencies: there is no group 0"),
        ] {
            let got = format!("{:#}", read(text).unwrap_err());
            assert!(got.starts_with(error), "{got}");
        }
    }
}
