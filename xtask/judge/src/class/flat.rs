//! Takes a name such as `Ion_Max_sum` apart into a pupil and a problem.
//!
//! A pupil's name may hold a problem's, so a name can have several readings. The class's other files
//! decide: a word that stands in all of a pupil's files is part of that pupil's name.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::names::{Problems, letters};

/// What a browser adds to the name of a second download.
static COPY_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\(\d+\)").expect("a valid pattern"));

#[derive(Clone)]
pub struct Reading {
    pub pupil: String,
    pub problem: usize,
    /// The pupil's name, however it is spelt.
    key: String,
    /// Whether the problem's name stood first or last, and how long it is.
    ends: [bool; 2],
    letters: usize,
    /// It holds only if the pupil has a file for another problem too.
    needs_support: bool,
}

impl Reading {
    fn new(pupil: &str, problem: usize) -> Option<Self> {
        let pupil = tidied(pupil)?;
        let key = letters(&pupil);
        Some(Self { pupil, problem, key, ends: [false; 2], letters: 0, needs_support: false })
    }
}

/// The readings of a name. If it lies in a folder for one problem, that is its `problem`.
pub fn readings(name: &str, problem: Option<usize>, problems: &Problems) -> Vec<Reading> {
    let mut readings = Vec::new();
    let mut is_only_the_problem = false;
    for found in problems.occurrences(name) {
        if problem.is_some_and(|problem| problem != found.problem) {
            continue;
        }
        let sides = [&name[..found.place.start], &name[found.place.end..]];
        let Some(reading) = Reading::new(&sides.map(trimmed).join(" "), found.problem) else {
            is_only_the_problem = true;
            continue;
        };
        let ends = sides.map(|side| tidied(side).is_none());
        readings.push(Reading { ends, letters: found.letters, ..reading });
    }
    if let Some(whole) = problem.and_then(|problem| Reading::new(name, problem)) {
        readings.push(Reading { needs_support: is_only_the_problem, ..whole });
    }
    readings
}

/// What all the names of a class say together.
pub struct Evidence {
    /// For each pupil, the problems that some reading gives them.
    problems_of: HashMap<String, HashSet<usize>>,
    /// The pupils and problems of the names that have only one reading.
    certain: HashSet<(String, usize)>,
    /// How many of those have the problem's name first, and how many last.
    at_ends: [usize; 2],
}

impl Evidence {
    pub fn of<'a>(names: impl Iterator<Item = &'a Vec<Reading>>) -> Self {
        let mut evidence =
            Self { problems_of: HashMap::new(), certain: HashSet::new(), at_ends: [0; 2] };
        for readings in names {
            for reading in readings {
                evidence
                    .problems_of
                    .entry(reading.key.clone())
                    .or_default()
                    .insert(reading.problem);
            }
            if let [only] = &readings[..] {
                evidence.certain.insert((only.key.clone(), only.problem));
                for (count, is_there) in evidence.at_ends.iter_mut().zip(only.ends) {
                    *count += usize::from(is_there);
                }
            }
        }
        evidence
    }

    /// The best of one name's readings, unless two are as good.
    pub fn choose<'a>(&self, readings: &'a [Reading]) -> Option<&'a Reading> {
        let support = |reading: &Reading| self.problems_of[&reading.key].len();
        let merit = |reading: &Reading| {
            let is_taken = support(reading) > 1
                && self.certain.contains(&(reading.key.clone(), reading.problem));
            let like_others =
                (0..2).filter(|&end| reading.ends[end]).map(|end| self.at_ends[end]).max();
            (support(reading), !is_taken, like_others, reading.letters)
        };
        let best = readings.iter().max_by_key(|reading| merit(reading))?;
        let is_rival = |other: &Reading| {
            merit(other) == merit(best) && (&other.key, other.problem) != (&best.key, best.problem)
        };
        let is_supported = !best.needs_support || support(best) > 1;
        (is_supported && !readings.iter().any(is_rival)).then_some(best)
    }
}

fn trimmed(text: &str) -> &str {
    text.trim_matches([' ', '_', '-', '.', ','])
}

/// A pupil's name with spaces for `_`, unless nothing is left of it.
pub fn tidied(name: &str) -> Option<String> {
    let name = COPY_MARK.replace_all(name, " ").replace('_', " ").replace("()", " ");
    let name = Vec::from_iter(trimmed(&name).split(' ').filter(|word| !word.is_empty())).join(" ");
    name.contains(char::is_alphanumeric).then_some(name)
}
