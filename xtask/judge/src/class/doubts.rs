//! Stops a run without a class list where a row may be no pupil, or a pupil may have two rows.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Error, Result, anyhow};

use super::names::{Problems, bare_name, folder_name};
use super::roster::Roster;
use super::rows::{File, PupilFile, Rows};
use super::whole_names::Search;
use super::{Known, people};
use crate::files::split;
use crate::rules::words::key;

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
pub fn cut_too_much(cut: &BTreeSet<&str>, rows: &Rows) -> Option<String> {
    let pupils = Roster::of(rows.by_pupil.keys());
    let whole = cut.iter().find(|whole| !pupils.called(&key(whole)).is_empty())?;
    Some(format!("`{whole}` may be a pupil's name, or hold a problem's"))
}

/// The first of a path's folders that could be called after a person.
pub fn personal_folder(path: &str, problems: &Problems) -> Option<String> {
    let mut folders = split(path).0.split_terminator('/').map(folder_name);
    folders.find_map(|folder| people::personal_part(folder, problems))
}

/// `paths` are those of the class's entries, and the `roster` has the names of the rows.
pub fn require_pupils(
    rows: &mut Rows,
    paths: &[&str],
    roster: &Roster,
    known: Known,
) -> Result<()> {
    let mut doubt = rows.near_namesakes(roster).map(|[one, other]| {
        Doubt::among(rows, format!("{one} and {other} may be one pupil or two"))
    });
    if known.pattern.is_none() {
        doubt = doubt
            .or_else(|| groups_of_pupils(rows, known.problems))
            .or_else(|| pupil_within_a_row(rows, paths, roster, known))
            .or_else(|| dated_row(rows));
    }
    doubt.map_or(Ok(()), |doubt| Err(doubt.error(rows, known)))
}

/// Folders such as `day1` each hold several people's solutions to one problem. If only a few rows
/// look so, they get a warning.
fn groups_of_pupils(rows: &mut Rows, problems: &Problems) -> Option<Doubt> {
    let in_folder = |work: &PupilFile| personal_folder(&work.below, problems);
    let in_file = |work: &PupilFile| people::personal_part(bare_name(&work.below), problems);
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

fn is_source(work: &PupilFile) -> bool {
    work.kind.is_source()
}

/// The rows in which all the sources for some problem bear people's names, and several, with those
/// names.
fn rivals(
    rows: &Rows,
    person: &dyn Fn(&PupilFile) -> Option<String>,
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

/// A file stays with the name that was proposed for it, so no other may be whole in its path, as in
/// `late/Ana/sum.c` beside `Ana/`. A shorter one in the same words, as `Dan_Rus_sum_fixed` has, gets a warning.
fn pupil_within_a_row(
    rows: &mut Rows,
    paths: &[&str],
    roster: &Roster,
    known: Known,
) -> Option<Doubt> {
    let mut warnings = BTreeSet::new();
    for (row, works) in &rows.by_pupil {
        for work in works.iter().filter(|work| is_source(work) && !work.is_downloaded) {
            let path = &paths[work.entry][rows.wrapper.len()..];
            let search = Search::new(File { entry: work.entry, path }, roster, known);
            for hit in search.hits.iter().filter(|hit| !hit.is_a_problems) {
                let name = roster.name(*hit.pupils.first()?);
                if hit.pupils.iter().any(|&pupil| roster.name(pupil) == row)
                    || people::personal_part(name, known.problems).is_none()
                {
                    continue;
                } else if hit.field == work.above.matches('/').count() {
                    warnings.insert(format!("{name} and {row} have a row each; if they are one pupil, write a class list"));
                    continue;
                }
                let cause = format!("{path} lies among {row}'s files, but names {name}");
                let mut doubt = Doubt { pattern: "*/{pupil}", ..Doubt::among(rows, cause) };
                doubt.names.remove(row);
                return Some(doubt);
            }
        }
    }
    rows.warnings.extend(warnings);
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
