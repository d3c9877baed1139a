//! `[roster]`: the school's own CSV file of the class.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::roster::{Roster, spaced};
use crate::files::text;
use crate::rules::words::key;

pub struct Sheet {
    pub separator: u8,
    pub header: Vec<String>,
    /// The cells of each pupil, who has the same index in the roster.
    pub rows: Vec<Vec<String>>,
}

/// The columns called `name` give each pupil's name together, and each one in `also` another.
pub fn read(file: &Path, name: &[String], also: &[String]) -> Result<(Sheet, Roster)> {
    let text = String::from_utf8(text::read(file)?)
        .ok()
        .context("it is not in UTF-8; save it as \"CSV UTF-8\"")?;
    let wanted = [name, also].concat();
    let column_in =
        |header: &[String], title: &String| header.iter().position(|cell| key(cell) == key(title));
    let mut cause = format!("no row has all the columns `{}`", wanted.join("`, `"));
    for separator in *b",;\t" {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut rows: Vec<Vec<String>> = reader.deserialize().collect::<Result<_, _>>()?;
        let Some(start) =
            rows.iter().position(|row| wanted.iter().all(|title| column_in(row, title).is_some()))
        else {
            continue;
        };
        let header = rows[start].clone();
        rows.drain(..start);
        rows.retain(|row| *row != header && !row.concat().trim().is_empty());
        let is_too_long =
            |row: &&Vec<String>| row.iter().skip(header.len()).any(|cell| !cell.trim().is_empty());
        if let Some(row) = rows.iter().find(is_too_long) {
            cause = format!("the row `{}` has more cells than the header", row.join(" "));
            continue;
        }
        for row in &mut rows {
            row.resize(header.len(), String::new());
        }
        let columns = Vec::from_iter(wanted.iter().filter_map(|title| column_in(&header, title)));
        let roster = roster(&rows, &columns[..name.len()], &columns[name.len()..])?;
        return Ok((Sheet { separator, header, rows }, roster));
    }
    bail!(cause)
}

fn roster(rows: &[Vec<String>], name: &[usize], also: &[usize]) -> Result<Roster> {
    let mut roster = Roster::default();
    for (pupil, row) in rows.iter().enumerate() {
        let whole =
            spaced(&Vec::from_iter(name.iter().map(|&column| row[column].as_str())).join(" "));
        ensure!(!key(&whole).is_empty(), "the row `{}` has no name", spaced(&row.join(" ")));
        roster.add(pupil, &whole);
        for &column in also.iter().filter(|&&column| !key(&row[column]).is_empty()) {
            roster.add(pupil, &spaced(&row[column]));
        }
    }
    // The row of a namesake is called by both its names.
    for pupil in 0..rows.len() {
        let is_shared = |name: &String| roster.spelt(&key(name)).len() > 1;
        let names = &roster.pupils[pupil];
        if is_shared(&names[0]) {
            let other = names.iter().find(|name| !is_shared(name));
            let other = other.with_context(|| {
                format!(
                    "two rows are called {}; name a column in `also` that tells them apart",
                    names[0]
                )
            })?;
            roster.add(pupil, &format!("{} {other}", names[0]));
            roster.pupils[pupil].rotate_right(1);
        }
    }
    Ok(roster)
}
