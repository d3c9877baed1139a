//! The class list, and the one rule that finds a listed name in a text.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, bail, ensure};

use super::people::{self, Word};

/// A name that is run together is sought in so many neighbouring words.
const MOST_WORDS: usize = 6;

#[derive(Default)]
pub struct Roster {
    /// As they are spelt in the list.
    pub pupils: Vec<String>,
    pub names: Vec<Name>,
    /// These two find the few names that may stand in a text, however long the list is.
    by_rarest_word: HashMap<String, Vec<usize>>,
    by_letters: HashMap<Vec<char>, Vec<usize>>,
}

/// One of the names that a pupil goes by.
pub struct Name {
    pub pupil: usize,
    pub text: String,
    /// In sorted order.
    pub words: Vec<String>,
}

/// A name that stands in a text, and the places of its words there.
pub struct Hit<'a> {
    pub name: &'a Name,
    pub places: Vec<Range<usize>>,
}

impl Roster {
    /// Each line is a pupil, whose other names follow an `=`.
    pub fn parse(list: &str) -> Result<Self> {
        let mut roster = Self::default();
        for line in list.lines().filter(|line| !line.trim().is_empty()) {
            let (own, others) = line.split_once('=').unwrap_or((line, ""));
            let others = others.split(',').filter(|other| !other.trim().is_empty());
            let first = roster.names.len();
            for text in [own].into_iter().chain(others) {
                // A spreadsheet puts a tab between two columns.
                let text = Vec::from_iter(text.split_whitespace()).join(" ");
                let words = people::sorted_words(&text);
                ensure!(!words.is_empty(), "a name in `{}` has no letter or digit", line.trim());
                roster.names.push(Name { pupil: roster.pupils.len(), text, words });
            }
            roster.pupils.push(roster.names[first].text.clone());
        }
        ensure!(!roster.pupils.is_empty(), "it lists nobody");
        roster.make_indices();
        for name in &roster.names {
            if let Some(other) = roster.whole_names(&name.text).find(|own| own.pupil != name.pupil)
            {
                bail!(
                    "`{}` and `{}` cannot be told apart; add a word that only one of them has in the files",
                    name.text,
                    other.text
                );
            }
        }
        Ok(roster)
    }

    fn make_indices(&mut self) {
        let mut counts = HashMap::<&str, usize>::new();
        for word in self.names.iter().flat_map(|name| &name.words) {
            *counts.entry(word).or_default() += 1;
        }
        for (index, name) in self.names.iter().enumerate() {
            if let Some(rarest) = name.words.iter().min_by_key(|word| counts[word.as_str()]) {
                self.by_rarest_word.entry(rarest.clone()).or_default().push(index);
            }
            self.by_letters.entry(sorted_letters(&name.words.concat())).or_default().push(index);
        }
    }

    /// The listed spelling of the pupil who goes by this name.
    pub fn spelling(&self, name: &str) -> Option<&str> {
        Some(&self.pupils[self.whole_names(name).next()?.pupil])
    }

    /// The names that are all of `text`.
    fn whole_names(&self, text: &str) -> impl Iterator<Item = &Name> {
        let words = people::words(text);
        let hits = self.hits(&words);
        hits.into_iter().filter(move |hit| hit.places.len() == words.len()).map(|hit| hit.name)
    }

    /// Each name whose words all stand among `words`, in any order, apart or run together.
    pub fn hits(&self, words: &[Word]) -> Vec<Hit<'_>> {
        let mut hits = Vec::new();
        for first in 0..words.len() {
            hits.extend(self.run_together(&words[first..]));
        }
        for (word, _) in words {
            for &index in self.by_rarest_word.get(word).into_iter().flatten() {
                let name = &self.names[index];
                hits.extend(places_of(&name.words, words).map(|places| Hit { name, places }));
            }
        }
        hits
    }

    /// The names that the first few `words` spell.
    fn run_together(&self, words: &[Word]) -> Vec<Hit<'_>> {
        let mut hits = Vec::new();
        let mut run = String::new();
        let mut places = Vec::new();
        for (word, place) in words.iter().take(MOST_WORDS) {
            // `elev1_2` is not `elev12`.
            if run.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
                break;
            }
            run += word;
            places.push(place.clone());
            for &index in self.by_letters.get(&sorted_letters(&run)).into_iter().flatten() {
                let name = &self.names[index];
                if is_spelt_by(&run, &name.words) {
                    hits.push(Hit { name, places: places.clone() });
                }
            }
        }
        hits
    }
}

fn sorted_letters(text: &str) -> Vec<char> {
    let mut letters = Vec::from_iter(text.chars());
    letters.sort_unstable();
    letters
}

/// Whether `run` is all of `words`, one after another in some order.
fn is_spelt_by(run: &str, words: &[String]) -> bool {
    for (index, word) in words.iter().enumerate() {
        let is_repeat = words[..index].contains(word);
        if let Some(rest) = run.strip_prefix(word).filter(|_| !is_repeat)
            && is_spelt_by(rest, &[&words[..index], &words[index + 1..]].concat())
        {
            return true;
        }
    }
    run.is_empty() && words.is_empty()
}

/// Where each of `wanted` stands among `words`, if all do.
fn places_of(wanted: &[String], words: &[Word]) -> Option<Vec<Range<usize>>> {
    let mut places = Vec::new();
    for own in wanted {
        let (_, place) =
            words.iter().find(|(word, place)| word == own && !places.contains(place))?;
        places.push(place.clone());
    }
    Some(places)
}
