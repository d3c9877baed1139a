//! The pupils, and the names that each goes by.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};

use crate::files::some_of;

use crate::rules::words::{self, key, sorted_letters};

#[derive(Clone, Default)]
pub struct Roster {
    /// Each pupil's names as they are spelt, that of the row first.
    pub pupils: Vec<Vec<String>>,
    /// The keys of each name's words, and its pupil. Few names have the same letters, however long
    /// the list is.
    by_letters: HashMap<Vec<char>, Vec<(Vec<String>, usize)>>,
}

impl Roster {
    /// Each of the `rows` is a pupil with that one name.
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a String>) -> Self {
        let mut roster = Self::default();
        for name in rows {
            roster.add(roster.pupils.len(), name);
        }
        roster
    }

    /// Gives a name to a pupil, who is a new one if the index is past the last.
    pub fn add(&mut self, pupil: usize, name: &str) {
        self.pupils.resize(self.pupils.len().max(pupil + 1), Vec::new());
        self.pupils[pupil].push(name.into());
        let keys = Vec::from_iter(words::words(name).into_iter().map(|word| word.key));
        self.by_letters.entry(sorted_letters(&keys.concat())).or_default().push((keys, pupil));
    }

    /// Adds a class list. Each line is a pupil, whose other names follow an `=`. It may be one who
    /// is here already.
    pub fn add_list(&mut self, list: &str) -> Result<()> {
        let earlier = self.pupils.len();
        for line in list.lines().filter(|line| !line.trim().is_empty()) {
            let (first, others) = line.split_once('=').unwrap_or((line, ""));
            let known = self.spelt(&key(first)).into_iter().find(|&pupil| pupil < earlier);
            let pupil = known.unwrap_or(self.pupils.len());
            for name in [first]
                .into_iter()
                .chain(others.split(',').filter(|other| !other.trim().is_empty()))
            {
                let name = spaced(name);
                ensure!(
                    !key(&name).is_empty(),
                    "a name in `{}` has no letter or digit",
                    line.trim()
                );
                let owners = self.spelt(&key(&name));
                let rival = owners.iter().find(|&&other| other != pupil);
                let rival = rival.map(|&other| self.name(other));
                ensure!(
                    rival.is_none(),
                    "`{name}` cannot be told apart from a name of {}; add a word that only one of them has in the files",
                    rival.unwrap_or_default()
                );
                if owners.is_empty() {
                    self.add(pupil, &name);
                }
            }
        }
        Ok(())
    }

    pub fn name(&self, pupil: usize) -> &str {
        &self.pupils[pupil][0]
    }

    fn having(&self, key: &str, fits: impl Fn(&[String]) -> bool) -> BTreeSet<usize> {
        let names = self.by_letters.get(&sorted_letters(key)).into_iter().flatten();
        names.filter(|(words, _)| !key.is_empty() && fits(words)).map(|&(_, pupil)| pupil).collect()
    }

    /// Those with a name of this very key.
    pub fn spelt(&self, key: &str) -> BTreeSet<usize> {
        self.having(key, |words| words.concat() == key)
    }

    /// Those with such a name but for its order and for missing accents.
    pub fn spelt_loosely(&self, key: &str) -> BTreeSet<usize> {
        self.having(key, |name| {
            words::is_loosely(key, &Vec::from_iter(name.iter().map(String::as_str)))
        })
    }

    /// Those whom words with this key may mean. The listed order and accents win.
    pub fn called(&self, key: &str) -> BTreeSet<usize> {
        let exact = self.spelt(key);
        if exact.is_empty() { self.spelt_loosely(key) } else { exact }
    }

    /// The name of the row of the one pupil who goes by `name`.
    pub fn spelling(&self, name: &str) -> Option<&str> {
        match Vec::from_iter(self.called(&key(name)))[..] {
            [pupil] => Some(self.name(pupil)),
            _ => self.pupils.iter().map(|names| names[0].as_str()).find(|row| *row == name),
        }
    }

    pub fn require(&self, name: &str) -> Result<&str> {
        let rows = || some_of(&Vec::from_iter(self.pupils.iter().map(|names| &names[0])));
        self.spelling(name).with_context(|| {
            format!("there is no pupil `{name}`, or more than one; there are {}", rows())
        })
    }
}

/// A spreadsheet may put tabs and other spaces between words.
pub fn spaced(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ")
}
