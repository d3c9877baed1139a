//! Kilonova's `grader.properties`: limits, file names and groups.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};

use crate::files::text;
use crate::problem::formats::points_file::{Numbering, amount, whole};
use crate::rules::points::Group;
use crate::settings::{self, Io, Settings};

#[derive(Default)]
pub struct Properties<'a> {
    file: &'a str,
    /// Each key's line and value.
    entries: HashMap<&'a str, (usize, &'a str)>,
}

impl<'a> Properties<'a> {
    pub fn parse(file: &'a str, text: &'a str) -> Result<Self> {
        let mut entries = HashMap::new();
        for (place, line) in text::statements(text) {
            for statement in split_after_source_size(line) {
                let Some((key, value)) = statement.split_once('=') else {
                    bail!("{file}:{place}: expected KEY=VALUE, found `{line}`");
                };
                let earlier = entries.insert(key.trim(), (place, value.trim()));
                ensure!(earlier.is_none(), "{file}:{place}: `{}` is set twice", key.trim());
            }
        }
        Ok(Self { file, entries })
    }

    /// The keys that neither this reader nor Kilonova's downloads know, as misspelt ones are.
    pub fn unknown_keys(&self) -> Vec<String> {
        const KNOWN: &str = "time memory console_input test_name problem_name groups weights \
            dependencies default_score tags editors source scoring_strategy score_precision \
            source_size task_type communication_processes merge_attachments";
        let keys: BTreeSet<_> = self.entries.keys().copied().collect();
        keys.difference(&KNOWN.split(' ').collect()).map(|key| key.to_string()).collect()
    }

    pub fn most_source_bytes(&self) -> Result<Option<u64>> {
        self.get("source_size", whole)
    }

    pub fn settings(&self) -> Result<Settings> {
        let io = |word: &str| {
            let is_console: bool = word.to_lowercase().parse()?;
            Ok(if is_console { Io::STREAMS } else { Io::ByStem })
        };
        Ok(Settings {
            time: self.get("time", |seconds| settings::time_limit_in_seconds(amount(seconds)?))?,
            memory: self.get("memory", |mb| settings::size_limit(amount(mb)?))?,
            io: self.get("console_input", io)?,
            stem: self.get("test_name", settings::stem)?,
            ..Settings::default()
        })
    }

    /// Kilonova writes these keys, and neither people nor `export` do.
    pub fn is_of_a_download(&self) -> bool {
        self.value("task_type").is_some() || self.value("scoring_strategy").is_some()
    }

    pub fn is_all_or_nothing(&self) -> Result<bool> {
        let read = |strategy| match strategy {
            "acm-icpc" => Ok(true),
            "max_submission" | "sum_subtasks" => Ok(false),
            _ => bail!("`{strategy}` is none of acm-icpc, max_submission and sum_subtasks"),
        };
        Ok(self.get("scoring_strategy", read)?.unwrap_or_default())
    }

    pub fn decimals(&self) -> Result<Option<i32>> {
        self.get("score_precision", |word| match whole(word)? {
            decimals @ 0..=6 => Ok(decimals as i32),
            _ => bail!("there can be 6 decimals at most"),
        })
    }

    pub fn free_points(&self) -> Result<f64> {
        Ok(self.get("default_score", amount)?.unwrap_or_default())
    }

    pub fn groups(&self, tests: &Numbering) -> Result<Option<Vec<Group>>> {
        let own = self.get("groups", |list| self.own_cases(list, tests))?.unwrap_or_default();
        let own_cases_of = |number: u64| {
            let found = own.get((number as usize).wrapping_sub(1));
            found.with_context(|| format!("there is no group {number}"))
        };
        let needed = self.get("dependencies", |list| {
            one_for_each(own.len(), list, |numbers| ranges(numbers, own_cases_of))
        })?;
        let weights = self.get("weights", |list| one_for_each(own.len(), list, amount))?;
        let Some(weights) = weights else { return Ok(None) };

        let mut groups = Vec::new();
        for (index, worth) in weights.into_iter().enumerate() {
            // A group also holds the own tests of those that it depends on.
            let mut cases: BTreeSet<usize> = own[index].iter().copied().collect();
            if let Some(needed) = &needed {
                cases.extend(needed[index].iter().copied().flatten());
            }
            let group = Group::new(format!("group {}", index + 1), worth, Vec::from_iter(cases));
            let own = BTreeSet::from_iter(own[index].iter().copied());
            groups.push(Group { own: Some(Vec::from_iter(own)), ..group });
        }
        Ok(Some(groups))
    }

    /// The cases that `list` gives to each group.
    fn own_cases(&self, list: &str, tests: &Numbering) -> Result<Vec<Vec<usize>>> {
        ensure!(self.value("weights").is_some(), "there are no `weights` for them");
        let mut groups = Vec::new();
        for numbers in list.split(',') {
            groups.push(ranges(numbers, |number| tests.case(number))?);
        }
        Ok(groups)
    }

    /// A key without a value counts as absent.
    pub fn value(&self, key: &str) -> Option<&'a str> {
        self.entries.get(key).map(|&(_, value)| value).filter(|value| !value.is_empty())
    }

    /// Reads a key's value. An error names the file, the line and the key.
    pub fn get<T>(&self, key: &str, read: impl FnOnce(&'a str) -> Result<T>) -> Result<Option<T>> {
        let Some(value) = self.value(key) else { return Ok(None) };
        let (line, _) = self.entries[key];
        read(value).map(Some).with_context(|| format!("{}:{line}: {key}", self.file))
    }
}

/// Kilonova forgets the line end after this key, and writes `source_size=50000console_input=false`.
fn split_after_source_size(line: &str) -> Vec<&str> {
    let Some(rest) = line.strip_prefix("source_size=") else { return vec![line] };
    let next = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
    if next.contains('=') { vec![&line[..line.len() - next.len()], next] } else { vec![line] }
}

/// Reads a list that has an entry for each of so many groups.
fn one_for_each<T>(groups: usize, list: &str, read: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let count = list.split(',').count();
    ensure!(count == groups, "there are {count} of them, for {groups} groups");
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
        let groups = properties.groups(&Numbering::new(vec!["0", "1", "2", "3"]))?;
        let groups = groups.into_iter().flatten().map(|group| (group.worth, group.cases));
        Ok((properties.settings()?, groups.collect()))
    }

    #[test]
    fn reads_settings_and_groups() {
        let text = "# A download\ntime=0.100000\nmemory = 1.5\nsource_size=500console_input=false\ntest_name=2sah\n\
            groups=0,1;3,2-3\nweights=10,20.5,60\ndependencies=,,1\ndefault_score=9.5\ntags=a\nTime=1";
        let (settings, groups) = read(text).unwrap();
        assert_eq!(settings.time, Some(Duration::from_millis(100)));
        assert_eq!(settings.memory, Some(3 << 19));
        assert_eq!(settings.used_stem(), Some("2sah"));
        assert_eq!(groups, [(10.0, vec![0]), (20.5, vec![1, 3]), (60.0, vec![0, 2, 3])]);
        let properties = Properties::parse("p", text).unwrap();
        assert_eq!(properties.free_points().unwrap(), 9.5);
        assert_eq!(properties.unknown_keys(), ["Time"]);
        let (_, groups) = read("groups=0-1,\nweights=60,40").unwrap();
        assert_eq!(groups, [(60.0, vec![0, 1]), (40.0, vec![])]);
        let (settings, groups) = read("time=\ngroups=").unwrap();
        assert!(settings.time.is_none() && groups.is_empty());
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
            ("groups=0-99999999999\nweights=100", "p:1: groups: there is no test 4"),
            ("groups=3-0\nweights=100", "p:1: groups: `3-0` runs backwards"),
            ("groups=0-3\nweights=100\ndependencies=0", "p:3: dependencies: there is no group 0"),
        ] {
            let got = format!("{:#}", read(text).err().unwrap());
            assert!(got.starts_with(error), "{got}");
        }
    }
}
