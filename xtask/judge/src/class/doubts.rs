//! Stops a run without a class list where a row may be no pupil, or a pupil may have two rows.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Error, Result, anyhow};

use super::names::{Problems, bare_name, folder_name};
use super::rows::{Rows, Work};
use super::{Known, people};
use crate::files::split;

pub struct Doubt {
    cause: String,
    /// A class list to start from.
    names: BTreeSet<String>,
    /// What `--pupil` could be, below the folders around the whole class.
    pattern: &'static str,
}

impl Doubt {
    /// A doubt about a few of these rows.
    pub fn among(rows: &Rows, cause: String) -> Self {
        Self { cause, names: rows.by_pupil.keys().cloned().collect(), pattern: "{pupil}_*" }
    }

    pub fn error(self, rows: &Rows, known: Known) -> Error {
        let Self { cause, names, pattern } = self;
        let above = "*/".repeat(rows.wrapper.matches('/').count());
        anyhow!(
            "{cause}, so it is not clear who the pupils are. List them in {}, beside the class; \
             correct these names to start with:\n\npupils = \"\"\"\n{}\n\"\"\"\n\n\
             Or say where the names stand, as in --pupil '{above}{pattern}'. \
             With --pupil '{above}{{pupil}}', each top folder is a pupil.",
            known.settings.file_name,
            Vec::from_iter(names).join("\n"),
        )
    }
}

/// `max/Max Pop.c` was read as Pop's, but there is a Max Pop. `cut` has each such name.
pub fn cut_too_much(cut: &BTreeMap<&str, String>, rows: &Rows) -> Option<String> {
    let pupils = BTreeSet::from_iter(rows.by_pupil.keys().map(|name| people::sorted_words(name)));
    let whole = cut.keys().find(|whole| pupils.contains(&people::sorted_words(whole)))?;
    Some(format!("`{whole}` may be a pupil's name, or hold a problem's"))
}

/// What is left of `Dan_Rus_sum_fixed` may be Dan Rus. `cut` are the pupils that were found so.
pub fn warn_of_longer_names(cut: BTreeSet<String>, rows: &mut Rows) {
    let all = Vec::from_iter(rows.by_pupil.keys().map(|name| (name, people::sorted_words(name))));
    for (longer, words) in all.iter().filter(|(name, _)| cut.contains(*name)) {
        for (shorter, own) in &all {
            if (1..words.len()).contains(&own.len()) && people::is_within(own, words) {
                rows.warnings.push(format!(
                    "{shorter} and {longer} have a row each; if they are one pupil, write a class list"
                ));
            }
        }
    }
}

/// The first of a path's folders that could be called after a person.
pub fn personal_folder(path: &str, problems: &Problems) -> Option<String> {
    let mut folders = split(path).0.split_terminator('/').map(folder_name);
    folders.find_map(|folder| people::personal_part(folder, problems))
}

pub fn require_pupils(rows: &mut Rows, known: Known) -> Result<()> {
    let doubt = groups_of_pupils(rows, known.problems)
        .or_else(|| pupil_within_a_row(rows, known.problems))
        .or_else(|| dated_row(rows));
    doubt.map_or(Ok(()), |doubt| Err(doubt.error(rows, known)))
}

/// Folders such as `day1` each hold several people's solutions to one problem. If only a few rows
/// look so, they get a warning.
fn groups_of_pupils(rows: &mut Rows, problems: &Problems) -> Option<Doubt> {
    let in_folder = |work: &Work| personal_folder(&work.below, problems);
    let in_file = |work: &Work| people::personal_part(bare_name(&work.below), problems);
    let by_folders = rivals(rows, &in_folder);
    for (groups, pattern) in [(&by_folders, "*/{pupil}"), (&rivals(rows, &in_file), "*/{pupil}_*")]
    {
        let with_work = rows.by_pupil.values().filter(|works| works.iter().any(is_source)).count();
        if 2 * groups.len() > with_work {
            let cause = format!(
                "folders such as {} hold several people's solutions to one problem",
                groups.keys().next()?
            );
            return Some(Doubt {
                cause,
                names: groups.values().flatten().cloned().collect(),
                pattern,
            });
        }
    }
    for (row, names) in by_folders {
        rows.warnings.push(format!(
            "{row} is taken for one pupil, with versions in {}; if those are pupils, write a class list",
            Vec::from_iter(names).join(", ")
        ));
    }
    None
}

fn is_source(work: &Work) -> bool {
    work.kind().is_source()
}

/// The rows in which all the sources for some problem bear people's names, and several, with those
/// names.
fn rivals(
    rows: &Rows,
    person: &dyn Fn(&Work) -> Option<String>,
) -> BTreeMap<String, BTreeSet<String>> {
    let mut rivals = BTreeMap::<String, BTreeSet<String>>::new();
    for (row, works) in &rows.by_pupil {
        let mut by_problem = BTreeMap::<usize, BTreeSet<Option<String>>>::new();
        for work in works.iter().filter(|work| is_source(work) && !work.is_downloaded) {
            if let Some(problem) = work.claim.and_then(|claim| claim.problem()) {
                by_problem.entry(problem).or_default().insert(person(work));
            }
        }
        for names in by_problem.into_values().filter(|all| all.len() > 1 && !all.contains(&None)) {
            rivals.entry(row.clone()).or_default().extend(names.into_iter().flatten());
        }
    }
    rivals
}

/// Such as `late/Ana/sum.c` or `late/Ana_sum.c`, beside `Ana/`.
fn pupil_within_a_row(rows: &Rows, problems: &Problems) -> Option<Doubt> {
    let pupils = BTreeSet::from_iter(rows.by_pupil.keys().map(|name| people::sorted_words(name)));
    for (row, works) in &rows.by_pupil {
        for work in works.iter().filter(|work| is_source(work) && !work.is_downloaded) {
            let stem =
                Some(bare_name(&work.below)).filter(|stem| problems.mentioned_in(stem).is_some());
            let folders = split(&work.below).0.split_terminator('/').map(folder_name);
            for name in folders.chain(stem).filter_map(|part| people::personal_part(part, problems))
            {
                let words = people::sorted_words(&name);
                if pupils.contains(&words) && words != people::sorted_words(row) {
                    let cause = format!("{} lies among {row}'s files, but names {name}", work.name);
                    let mut doubt = Doubt { pattern: "*/{pupil}", ..Doubt::among(rows, cause) };
                    doubt.names.remove(row);
                    return Some(doubt);
                }
            }
        }
    }
    None
}

/// Some platforms put the time of each attempt into its name.
fn dated_row(rows: &Rows) -> Option<Doubt> {
    let is_dated = |name: &str| {
        let numbers = name.split(|letter: char| !letter.is_ascii_digit());
        let numbers = Vec::from_iter(numbers.filter(|number| !number.is_empty()));
        numbers.len() >= 3 && numbers.iter().any(|own| own.len() == 4 && own.starts_with("20"))
    };
    let mut with_work = rows.by_pupil.iter().filter(|(_, works)| works.iter().any(is_source));
    let (row, _) = with_work.find(|(name, _)| is_dated(name))?;
    Some(Doubt::among(rows, format!("`{row}` has a date in it, as an attempt has")))
}
