//! Finds whose each file is, where there is a class list: that pupil's whose name stands in its path.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Result, bail};

use super::names::{Problems, bare_name, folder_name};
use super::roster::{Hit, Roster};
use super::rows::{File, Rows, Work};
use super::{Known, people, platforms};
use crate::files::{number_of, split};

/// A listed name in one part of a path.
struct Found<'a> {
    hit: Hit<'a>,
    /// The name of the folder or file that it stands in, without an extension.
    part: Range<usize>,
}

pub fn rows(files: &[File], roster: &Roster, known: Known) -> Result<Rows> {
    let mut rows = Rows::default();
    rows.by_pupil.extend(roster.pupils.iter().map(|pupil| (pupil.clone(), Vec::new())));
    let mut unplaced = Vec::new();
    for &file in files.iter().filter(|file| !file.is_folder()) {
        let searched = match known.pattern {
            Some(pattern) => pattern.place(file.path).unwrap_or_default(),
            None => 0..file.path.len(),
        };
        let found = find(file.path, searched, roster, known.problems);
        let pupils = BTreeSet::from_iter(found.iter().map(|found| found.hit.name.pupil));
        let names = Vec::from_iter(pupils.into_iter().map(|pupil| &*roster.pupils[pupil]));
        if let [pupil] = names[..] {
            rows.add(pupil, file, work(file, &found, known.problems));
            continue;
        }
        rows.add_stray(file);
        if file.may_be_work() && !known.settings.adjusts.iter().any(|own| own.pins(file.path)) {
            let whom = if names.is_empty() { "nobody".into() } else { names.join(" and ") };
            unplaced.push(format!("  {} fits {whom}", file.path));
        }
    }
    if !unplaced.is_empty() {
        bail!(
            "the list in {} gives no single pupil for {}:\n{}\nAdd the pupil to `pupils`, or another \
             name after an `=`. Or name the file as the `source` of an [[adjust]], or move it out of the class.",
            known.settings.file_name,
            number_of(unplaced.len(), "source"),
            unplaced.join("\n")
        );
    }
    let idle = rows.by_pupil.iter().filter(|(_, works)| works.is_empty());
    let idle = Vec::from_iter(idle.map(|(name, _)| name.as_str()).filter(|name| {
        let mut pinned = known.settings.adjusts.iter().filter(|own| own.source.is_some());
        !pinned.any(|own| roster.spelling(&own.pupil) == Some(name))
    }));
    if !idle.is_empty() {
        rows.notes.push(format!("nothing was handed in by {}", idle.join(", ")));
    }
    Ok(rows)
}

/// The names that count, in the `searched` part of `path`.
fn find<'a>(
    path: &str,
    searched: Range<usize>,
    roster: &'a Roster,
    problems: &Problems,
) -> Vec<Found<'a>> {
    let mut all = Vec::new();
    for part in parts(path) {
        let mut words = people::words(&path[part.clone()]);
        for (_, place) in &mut words {
            *place = part.start + place.start..part.start + place.end;
        }
        words.retain(|(_, place)| searched.start <= place.start && place.end <= searched.end);
        all.extend(roster.hits(&words).into_iter().map(|hit| Found { hit, part: part.clone() }));
    }
    let is_inner = |own: &Found| all.iter().any(|other| is_within(&own.hit, &other.hit));
    let mut is_inner = Vec::from_iter(all.iter().map(is_inner)).into_iter();
    all.retain(|_| is_inner.next() == Some(false));

    let sure = all.iter().filter(|found| !uses_a_problems_name(path, found, problems));
    let sure = BTreeSet::from_iter(sure.map(|found| found.hit.name.pupil));
    all.retain(|found| sure.is_empty() || sure.contains(&found.hit.name.pupil));
    all
}

/// The places of the names of a path's folders and of its file.
fn parts(path: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for folder in split(path).0.split_terminator('/') {
        parts.push(start..start + folder_name(folder).len());
        start += folder.len() + 1;
    }
    parts.push(start..start + bare_name(path).len());
    parts
}

/// Such as `Ana Pop` in `Ana Maria Pop`.
fn is_within(own: &Hit, other: &Hit) -> bool {
    let length = |hit: &Hit| hit.name.words.iter().map(String::len).sum::<usize>();
    length(own) < length(other)
        && (people::is_within(&own.name.words, &other.name.words)
            || own.places.iter().all(|place| other.places.contains(place)))
}

/// Such as the pupil `Max`, in `max/Dan.c`. In `Max Pop` the word is no problem's, since the rest
/// of the name stands right beside it and nothing else does.
fn uses_a_problems_name(path: &str, found: &Found, problems: &Problems) -> bool {
    let part = &path[found.part.clone()];
    let is_all_of_it = found.hit.places.len() == people::words(part).len();
    if is_all_of_it && problems.called(part).is_none() {
        return false;
    }
    let starts = Vec::from_iter(found.hit.places.iter().map(|own| own.start - found.part.start));
    let mut named = problems.occurrences(part).into_iter();
    named.any(|problem| starts.iter().any(|start| problem.place.contains(start)))
}

/// `found` are one pupil's names in the file's path, from the top down.
fn work(file: File, found: &[Found], problems: &Problems) -> Work {
    let path = file.path;
    let first = &found[0];
    let mut rest = path.to_string();
    let mut last_part = None;
    for Found { hit, part } in found {
        // For a pupil called Max, the second `max` in a path is the problem.
        let is_a_problem = last_part.is_some() && problems.called(&hit.name.text).is_some();
        if last_part != Some(part) && !is_a_problem {
            for place in &hit.places {
                rest.replace_range(place.clone(), &" ".repeat(place.len()));
            }
        }
        last_part = Some(part);
    }
    let (above, below) = rest.split_at(first.part.start);
    let mut work = Work::new(file.entry, path, above, below);
    let download = platforms::find(path).filter(|own| own.above.len() == first.part.start);
    if let Some(download) = download.or(platforms::find_teams(path)) {
        work.name = format!("{}{}", download.above, download.rest);
        work.is_downloaded = true;
    } else if let Some(inside) =
        below.trim_start_matches([' ', '_', '-', '.', ',']).strip_prefix('/')
    {
        work.name = format!("{above}{}", &path[path.len() - inside.len()..]);
    }
    work
}
