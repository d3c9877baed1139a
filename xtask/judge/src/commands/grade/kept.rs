//! The marks that a folder of results holds from earlier runs.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::record::{Condition, Record, VERDICTS};
use super::released;
use crate::class::{fold, letters};
use crate::files::text;
use crate::report::marks::{Mark, MarkedProblem, MarkedPupil, Marks};

const VERSION: u32 = 1;

/// The file of verdicts. It has a copy of the record, for when that is damaged.
#[derive(Deserialize, Serialize)]
struct Stored<Marks> {
    version: u32,
    record: Record,
    marks: Marks,
}

pub fn to_bytes(record: &Record, marks: &Marks) -> Result<Vec<u8>> {
    Ok(serde_json::to_vec(&Stored { version: VERSION, record: record.clone(), marks })?)
}

#[derive(Default)]
pub struct Kept {
    /// Nothing, unless the verdicts are exactly as they were written.
    pub marks: Marks,
    /// The problems that the folder holds, with or without their verdicts.
    pub problems: Vec<String>,
    /// Each earlier mark, by the names of the pupil and of the problem.
    points: HashMap<(String, String), f64>,
    pub pupils: Vec<String>,
}

impl Kept {
    pub fn read(folder: &Path, record: &Record) -> Result<Self> {
        let Some(mut marks) = read_marks(folder, record)? else {
            let sheet = released::sheet(folder, record.files.keys());
            let pupils = Vec::from_iter(sheet.pupils);
            return Ok(Self {
                problems: sheet.problems,
                points: sheet.points,
                pupils,
                ..Self::default()
            });
        };
        let mut kept = Self::default();
        kept.problems.extend(marks.problems.iter().map(|problem| problem.name.clone()));
        let mut is_unedited = HashMap::new();
        for pupil in &mut marks.pupils {
            kept.pupils.push(pupil.name.clone());
            for (problem, mark) in kept.problems.iter().zip(&mut pupil.marks) {
                let key = (pupil.name.clone(), problem.clone());
                kept.points.extend(mark.points().map(|points| (key, points)));
                for file in mark.failure.iter_mut().flat_map(|failure| failure.files_mut()) {
                    let Some(name) = file.saved_as.take() else { continue };
                    let check = |name: &String| record.is_unedited(folder, name);
                    if *is_unedited.entry(name.clone()).or_insert_with_key(check) {
                        file.original = Some(folder.join(name));
                    } else {
                        mark.fingerprint = None;
                    }
                }
            }
        }
        Ok(Self { marks, ..kept })
    }

    /// The problem's place among the kept marks.
    pub fn problem(&self, name: &str) -> Option<(usize, &MarkedProblem)> {
        self.marks
            .problems
            .iter()
            .enumerate()
            .find(|(_, problem)| fold(&problem.name) == fold(name))
    }

    /// For each of today's pupils, the name that they had, which may have been spelt in another way.
    pub fn earlier_names(&self, today: &[&str]) -> HashMap<String, String> {
        let mut by_letters = HashMap::<String, Vec<&String>>::new();
        for name in self.pupils.iter().filter(|name| !today.contains(&name.as_str())) {
            by_letters.entry(letters(name)).or_default().push(name);
        }
        let mut names = HashMap::new();
        for &name in today {
            if self.pupils.iter().any(|earlier| earlier == name) {
                names.insert(name.into(), name.into());
            } else if let Some([only]) = by_letters.remove(&letters(name)).as_deref() {
                names.insert(name.into(), only.to_string());
            }
        }
        names
    }

    pub fn pupil(&self, name: &str) -> Option<&MarkedPupil> {
        self.marks.pupils.iter().find(|pupil| pupil.name == name)
    }

    pub fn mark(&self, pupil: &str, problem: &str) -> Option<&Mark> {
        Some(&self.pupil(pupil)?.marks[self.problem(problem)?.0])
    }

    /// A line for each mark that is not what it was, and for each pupil who came or went.
    pub fn changes(&self, marks: &Marks) -> Vec<String> {
        let today = Vec::from_iter(marks.pupils.iter().map(|pupil| pupil.name.as_str()));
        let earlier_names = self.earlier_names(&today);
        let mut changes = Vec::new();
        for MarkedPupil { name, marks: own, .. } in &marks.pupils {
            let Some(earlier) = earlier_names.get(name) else {
                changes.push(format!("{name} is new"));
                continue;
            };
            for (problem, mark) in marks.problems.iter().zip(own) {
                let Some(held) =
                    self.problems.iter().find(|held| fold(held) == fold(&problem.name))
                else {
                    continue;
                };
                let old = self.points.get(&(earlier.clone(), held.clone())).copied();
                if let Some(new) = mark.points().filter(|&new| Some(new) != old) {
                    let old = old.map_or("not yet marked".into(), |old| old.to_string());
                    changes.push(format!("{name}, {}: {old} -> {new}", problem.name));
                }
            }
        }
        for name in &self.pupils {
            if !earlier_names.values().any(|earlier| earlier == name) {
                changes.push(format!("{name} is no longer in the class"));
            }
        }
        changes
    }
}

fn read_marks(folder: &Path, record: &Record) -> Result<Option<Marks>> {
    if record.condition != Condition::Whole || !record.is_unedited(folder, VERDICTS) {
        return Ok(None);
    }
    let file = folder.join(VERDICTS);
    let text = text::read(&file)?;
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_slice::<Stored<Marks>>(&text) {
        Ok(stored) if stored.version == VERSION => Ok(Some(stored.marks)),
        _ => {
            let version = serde_json::from_slice(&text).map_or(0, |Versioned { version }| version);
            ensure!(version <= VERSION, "{} is of a newer judge", file.display());
            Ok(None)
        }
    }
}
