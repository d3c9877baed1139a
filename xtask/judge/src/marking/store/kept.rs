//! The marks that a folder of results holds from earlier runs.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::migration::{self, Sheet};
use super::record::{self, Condition, Record, VERDICTS};
use crate::class::fold;
use crate::files::{staging, text};
use crate::marking::marks::{Mark, MarkedProblem, Marks};

/// A release that knows only version 1 would drop the marks that are changed by hand.
const VERSION: u32 = 2;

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
    pub record: Record,
    /// The hashes of the two hidden files, to tell whether another run has written since.
    pub state: [Option<String>; 2],
    /// Nothing, unless the verdicts are exactly as they were written.
    marks: Marks,
    /// The problems and the pupils that the folder holds, with or without their verdicts.
    pub problems: Vec<String>,
    pub pupils: Vec<String>,
    /// Each earlier mark, by the pupil's name and the problem's folded one.
    points: HashMap<(String, String), f64>,
    /// The place of each pupil among the marks.
    places: HashMap<String, usize>,
}

impl Kept {
    pub fn read(folder: &Path) -> Result<Self> {
        // Another run may be moving its files into place.
        let _lock = staging::lock(folder);
        let state = record::state(folder);
        let record = Record::read(folder)?;
        let Some(mut marks) = read_marks(folder, &record)? else {
            let Sheet { pupils, problems, points } = migration::sheet(folder, record.files.keys());
            let pupils = pupils.union(&record.pupils).cloned().collect();
            return Ok(Self { record, state, problems, pupils, points, ..Self::default() });
        };
        let mut kept = Self::default();
        kept.problems.extend(marks.problems.iter().map(|problem| problem.name.clone()));
        let mut is_unedited = HashMap::new();
        for (place, pupil) in marks.pupils.iter_mut().enumerate() {
            kept.pupils.push(pupil.name.clone());
            kept.places.insert(pupil.name.clone(), place);
            for (problem, mark) in kept.problems.iter().zip(&mut pupil.marks) {
                let key = (pupil.name.clone(), fold(problem));
                kept.points.extend(mark.points().map(|points| (key, points)));
                let mut is_whole = true;
                for file in mark.saved_files() {
                    let Some(name) = file.saved_as.take() else { continue };
                    let check = |name: &String| record.is_unedited(folder, name);
                    if *is_unedited.entry(name.clone()).or_insert_with_key(check) {
                        file.original = Some(folder.join(name));
                    } else {
                        is_whole = false;
                    }
                }
                mark.fingerprint.take_if(|_| !is_whole);
            }
        }
        Ok(Self { record, state, marks, ..kept })
    }

    fn place_of(&self, problem: &str) -> Option<usize> {
        self.marks.problems.iter().position(|own| fold(&own.name) == fold(problem))
    }

    pub fn problem(&self, name: &str) -> Option<&MarkedProblem> {
        Some(&self.marks.problems[self.place_of(name)?])
    }

    pub fn mark(&self, pupil: &str, problem: &str) -> Option<&Mark> {
        self.marks.pupils[*self.places.get(pupil)?].marks.get(self.place_of(problem)?)
    }

    pub fn points(&self, pupil: &str, problem: &str) -> Option<f64> {
        self.points.get(&(pupil.into(), fold(problem))).copied()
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
        Ok(stored) if stored.version <= VERSION => Ok(Some(stored.marks)),
        _ => {
            let version = serde_json::from_slice(&text).map_or(0, |Versioned { version }| version);
            ensure!(version <= VERSION, "{} is of a newer judge", file.display());
            Ok(None)
        }
    }
}
