//! Reads the marks of a folder whose record has none: one of an earlier release, or a damaged one.

use std::path::Path;

use serde_json::Value;

use super::record::{Record, RecordedMark, Row};
use crate::class::RESULTS_FILES;
use crate::files::written::Ledger;
use crate::files::{self, text};
use crate::rules::points::round;

pub fn add_marks(folder: &Path, ledger: &mut Ledger<Record>) {
    if from_verdicts(folder, ledger).is_none() {
        from_sheet(folder, ledger);
    }
}

/// Versions 4 and 5 of the folder keep whole marks in a file of their own.
fn from_verdicts(folder: &Path, ledger: &mut Ledger<Record>) -> Option<()> {
    let stored: Value =
        serde_json::from_slice(&text::read(&folder.join(RESULTS_FILES[1])).ok()?).ok()?;
    if ledger.version == 0 {
        // It has a copy of the record that is lost.
        *ledger = serde_json::from_value(stored["record"].clone()).ok()?;
    }
    let name = |named: &Value| named["name"].as_str().map(String::from);
    let problems: Vec<String> =
        stored["marks"]["problems"].as_array()?.iter().map(name).collect::<Option<_>>()?;
    let hash = |file: &Value| {
        let saved = file["saved_as"].as_str().and_then(|name| ledger.files.hashes_of(name).first());
        saved.cloned().or(file["text"].as_str().map(|text| files::hash_of(text.as_bytes())))
    };
    for pupil in stored["marks"]["pupils"].as_array()? {
        let mut row = Row::new();
        for (problem, mark) in problems.iter().zip(pupil["marks"].as_array()?) {
            let change = &mark["adjustment"]["change"];
            let earned = mark["earned"].as_f64()?;
            let set = change["Points"].as_f64();
            if mark["state"] == "NotYetMarked" && set.is_none() {
                continue;
            }
            let versions =
                mark["versions"].as_array().into_iter().flatten().map(|version| &version["file"]);
            row.insert(
                problem.clone(),
                RecordedMark {
                    points: round(set.unwrap_or(earned * change["Times"].as_f64().unwrap_or(1.0))),
                    judged: set.map(|_| round(earned)),
                    sources: Some(
                        mark["sources"]
                            .as_array()?
                            .iter()
                            .chain(versions)
                            .filter_map(hash)
                            .collect(),
                    ),
                },
            );
            ledger.about.has_settings |= !mark["adjustment"].is_null();
        }
        ledger.about.rows.insert(name(pupil)?, row);
    }
    ledger.about.problems = problems;
    Some(())
}

/// A sheet that cannot be read lists nothing.
fn from_sheet(folder: &Path, ledger: &mut Ledger<Record>) {
    const FIRST_PROBLEM: usize = 2;
    let listed =
        ledger.files.names().find(|name| name.starts_with("ranking") && name.ends_with(".csv"));
    let text =
        text::read(&folder.join(listed.map_or("ranking.csv", String::as_str))).unwrap_or_default();
    if !text.starts_with(b"rank") {
        return;
    }
    // A spreadsheet may have saved it with semicolons.
    let delimiter = if text.starts_with(b"rank;") { b';' } else { b',' };
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(&text[..]);
    // An apostrophe stands before a name that would be a formula.
    let plain = |name: &str| name.strip_prefix('\'').unwrap_or(name).to_string();
    let Record { problems, rows, .. } = &mut ledger.about;
    problems.extend(reader.headers().into_iter().flatten().skip(FIRST_PROBLEM).map(plain));
    problems.truncate(problems.iter().rposition(|name| name == "total").unwrap_or(0));
    for cells in reader.into_records().flatten() {
        let Some(pupil) = cells.get(1).map(plain) else { continue };
        let row = rows.entry(pupil).or_default();
        for (problem, points) in problems.iter().zip(cells.iter().skip(FIRST_PROBLEM)) {
            if let Ok(points) = points.replace(',', ".").parse() {
                row.insert(problem.clone(), RecordedMark { points, ..RecordedMark::default() });
            }
        }
    }
}
