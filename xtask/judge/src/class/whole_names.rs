//! The one rule for whose a file is. A pupil's name is a run of neighbouring words in one part of its
//! path, with nothing beside it that could belong to a longer name.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use anyhow::{Result, ensure};

use super::names::{Problems, bare_name, folder_name};
use super::platforms::{self, Download};
use super::roster::Roster;
use super::rows::{File, PupilFile, Rows};
use super::{Known, people};
use crate::files::{number_of, split};
use crate::rules::words::{self, Word, key};

const MOST_LISTED: usize = 60;

/// Where a name may stand in one folder's or file's name: all of it, but for a platform's fields.
pub struct Field<'a> {
    /// The folders above it, and the same with the whole part.
    above: &'a str,
    pub up_to_it: &'a str,
    start: usize,
    pub text: &'a str,
    /// The number that a platform gives beside it.
    participant: &'a str,
    words: Vec<Word>,
}

/// A whole name in a path.
pub struct Hit {
    /// Two pupils may share a name.
    pub pupils: BTreeSet<usize>,
    /// The index of its field, and its words' place in the path.
    pub field: usize,
    place: Range<usize>,
    /// Whether its words are a problem's name too, and whether it ends with the participant's number.
    pub is_a_problems: bool,
    has_number: bool,
}

/// A file, with the names that are whole in its path.
pub struct Search<'a> {
    file: File<'a>,
    download: Option<Download<'a>>,
    pub fields: Vec<Field<'a>>,
    pub hits: Vec<Hit>,
}

impl<'a> Search<'a> {
    pub fn new(file: File<'a>, roster: &Roster, known: Known) -> Self {
        let path = file.path;
        let download = platforms::find(path);
        let taken = known.pattern.map(|pattern| pattern.place(path).unwrap_or_default());
        let mut search = Self { file, download: None, fields: Vec::new(), hits: Vec::new() };
        let mut start = 0;
        for part in path.split('/') {
            let end = start + part.len();
            let mut place = start
                ..start + if end == path.len() { bare_name(part) } else { folder_name(part) }.len();
            let mut participant = "";
            if let Some(download) =
                download.as_ref().filter(|download| (start..end).contains(&download.place.start))
            {
                place = download.place.clone();
                participant = download.number;
            }
            if let Some(taken) = &taken {
                place =
                    if (start..end).contains(&taken.start) { taken.clone() } else { start..start };
            }
            let text = &path[place.clone()];
            let up_to_it = &path[..path.len().min(end + 1)];
            search.fields.push(Field {
                above: &path[..start],
                up_to_it,
                start: place.start,
                text,
                participant,
                words: words::words(text),
            });
            start = end + 1;
        }
        for field in 0..search.fields.len() {
            search.hits.extend(search.hits_in(field, 0, roster, known));
        }
        Self { download, ..search }
    }

    /// The names in one field, where so many of its first words are known to be a `title`.
    fn hits_in(&self, field: usize, title: usize, roster: &Roster, known: Known) -> Vec<Hit> {
        let Field { start, text, participant, words, .. } = &self.fields[field];
        let is_taken_whole = known.pattern.is_some();
        let problems = if is_taken_whole { Vec::new() } else { known.problems.occurrences(text) };
        let in_problem = |word: &Word| {
            problems
                .iter()
                .find(|found| found.place.contains(&word.place.start))
                .map(|found| &found.place)
        };
        let is_long_number = |word: &Word| word.digits().is_some_and(|digits| digits >= 4);
        let is_version = |word: &Word| {
            word.key.strip_prefix("v#").is_some_and(|number| number.parse::<u32>().is_ok())
        };
        let may_start = |first: usize| match &words[..first] {
            _ if first == title => true,
            // What follows a problem's name in `sum_2` counts its versions.
            [.., before] if in_problem(before).is_some() => {
                in_problem(before) != in_problem(&words[first])
                    && (words[first].digits().is_none() || is_long_number(&words[first]))
            }
            [.., before] => before.digits().is_some() && !is_taken_whole,
            [] => true,
        };
        let may_end = |last: usize| match words.get(last + 1) {
            Some(after) if in_problem(after).is_some() => {
                in_problem(after) != in_problem(&words[last])
            }
            Some(after) => (is_version(after) || is_long_number(after)) && !is_taken_whole,
            None => true,
        };

        let mut hits = Vec::new();
        for first in (0..words.len()).filter(|&first| may_start(first)) {
            for last in (first..words.len()).filter(|&last| may_end(last)) {
                let run = words::joined(&words[first..=last]);
                let with_number = roster.called(&(run.clone() + &key(participant)));
                let has_number = !participant.is_empty() && !with_number.is_empty();
                let pupils = if has_number { with_number } else { roster.called(&run) };
                let place = start + words[first].place.start..start + words[last].place.end;
                let is_a_problems = in_problem(&words[first])
                    .is_some_and(|problem| problem.end >= words[last].place.end);
                hits.extend((!pupils.is_empty()).then_some(Hit {
                    pupils,
                    field,
                    place,
                    is_a_problems,
                    has_number,
                }));
            }
        }
        // The longer name wins, unless it takes the only words that name the file's problem.
        let is_disputed = field + 1 == self.fields.len()
            && problems.len() == 1
            && self.mentions(known.problems) == 1;
        let places = Vec::from_iter(hits.iter().map(|hit| hit.place.clone()));
        hits.retain(|Hit { place, .. }| {
            is_disputed
                || !places.iter().any(|outer| {
                    outer != place && outer.start <= place.start && place.end <= outer.end
                })
        });
        hits
    }

    /// How often its path names a problem.
    fn mentions(&self, problems: &Problems) -> usize {
        let rest =
            self.download.as_ref().map(|download| download.rest).filter(|rest| !rest.contains('/'));
        let texts = self.fields.iter().map(|field| field.text).chain(rest);
        texts.map(|text| problems.occurrences(text).len()).sum()
    }

    fn sure_hits(&self) -> impl Iterator<Item = &Hit> {
        self.hits.iter().filter(|hit| !hit.is_a_problems)
    }

    /// The file as its pupil's, who is named first by this `hit`.
    fn pupil_file(&self, first: &Hit) -> PupilFile {
        let above = self.fields[first.field].above.len();
        let download =
            self.download.as_ref().filter(|download| download.place.contains(&first.place.start));
        let mut rest = self.file.path.to_string();
        // In `Max Pop_max`, the words of `Pop_max` spell the name too.
        let mut names = Vec::from_iter([first].into_iter().chain(self.sure_hits()));
        names.dedup_by_key(|hit| hit.field);
        let names = names.into_iter().map(|hit| hit.place.clone());
        for place in names.chain(download.map(|download| download.fields.clone())) {
            let blanks =
                rest[place.clone()].bytes().map(|byte| if byte == b'/' { '/' } else { ' ' });
            rest.replace_range(place, &String::from_iter(blanks));
        }
        PupilFile {
            is_downloaded: download.is_some(),
            ..PupilFile::new(self.file, &rest[..above], &rest[above..])
        }
    }
}

/// Whose each file is, where there is a class list.
pub fn rows(files: &[File], roster: &Roster, known: Known) -> Result<Rows> {
    let files = files.iter().filter(|file| !file.is_folder());
    let mut searches = Vec::from_iter(files.map(|&file| Search::new(file, roster, known)));
    // Only work tells anything, so that no photo or document changes a mark.
    let mut above_pupils = HashSet::new();
    for search in searches.iter().filter(|search| search.file.may_be_work()) {
        let depth = search.sure_hits().next().map_or(0, |hit| hit.field);
        above_pupils.extend(search.fields[..depth].iter().map(|field| field.up_to_it));
    }
    add_titled_names(&mut searches, &above_pupils, roster, known);
    settle_problems_names(&mut searches, &above_pupils, known.problems);

    let mut rows = Rows::default();
    rows.by_pupil.extend(roster.pupils.iter().map(|names| (names[0].clone(), Vec::new())));
    let mut participants = BTreeMap::<_, BTreeMap<&str, &str>>::new();
    let mut unplaced = Vec::new();
    for search in &searches {
        let is_work = search.file.may_be_work();
        let hits =
            &search.hits[..if is_work { search.hits.len() } else { search.hits.len().min(1) }];
        let shared = hits.iter().map(|hit| hit.pupils.clone()).reduce(|a, b| &a & &b);
        let [pupil] = Vec::from_iter(shared.unwrap_or_default())[..] else {
            rows.add_stray(search.file);
            let is_pinned =
                known.settings.adjusts.iter().any(|adjust| adjust.pins(search.file.path));
            unplaced.extend((is_work && !is_pinned).then_some(search));
            continue;
        };
        rows.add(roster.name(pupil), search.file, search.pupil_file(&hits[0]));
        let Field { above, participant, .. } = search.fields[hits[0].field];
        if is_work && !participant.is_empty() && !hits[0].has_number {
            participants
                .entry((above, roster.name(pupil)))
                .or_default()
                .insert(participant, search.file.path);
        }
    }

    let mut doubts = Vec::from_iter(
        unplaced
            .iter()
            .take(MOST_LISTED)
            .map(|search| doubt(search, &above_pupils, roster, known.problems)),
    );
    doubts.extend(
        (unplaced.len() > MOST_LISTED)
            .then(|| format!("and {} more", number_of(unplaced.len() - MOST_LISTED, "source"))),
    );
    for ((_, name), numbered) in participants.iter().filter(|(_, numbered)| numbered.len() > 1) {
        for ((number, path), letter) in numbered.iter().zip('A'..) {
            doubts.push(format!("{path} is of one of {} participants called {name}; write `{name} {letter} = {name} {number}`", numbered.len()));
        }
    }
    ensure!(
        doubts.is_empty(),
        "the list in {} gives no single pupil for these sources:\n  {}\nAdd the pupil to `pupils`, or another name after an `=`. \
         Or name the file as the `source` of an [[adjust]], or leave it out with `ignore`.",
        known.settings.file_name,
        doubts.join("\n  ")
    );
    Ok(rows)
}

/// A title may stand before a name if every hand-in in a folder starts with it, and they are of two
/// or more pupils.
fn add_titled_names(
    searches: &mut [Search],
    above_pupils: &HashSet<&str>,
    roster: &Roster,
    known: Known,
) {
    if known.pattern.is_some() || searches.iter().all(|search| search.sure_hits().next().is_some())
    {
        return;
    }
    let mut hand_ins = HashMap::<&str, BTreeMap<&str, (&Search, usize)>>::new();
    for search in searches.iter().filter(|search| search.file.may_be_work()) {
        for (index, field) in search
            .fields
            .iter()
            .enumerate()
            .filter(|(_, field)| !above_pupils.contains(field.up_to_it))
        {
            hand_ins.entry(field.above).or_default().insert(field.up_to_it, (search, index));
        }
    }
    let mut titles = HashMap::new();
    for (folder, all) in hand_ins {
        let all = Vec::from_iter(all.into_values());
        let first = &all[0].0.fields[all[0].1].words;
        for length in 1..first.len() {
            let title = words::joined(&first[..length]);
            let hits = all
                .iter()
                .flat_map(|(search, field)| search.hits_in(*field, length, roster, known));
            if all.iter().all(|(search, field)| search.fields[*field].starts_with(length, &title))
                && HashSet::<_>::from_iter(hits.map(|hit| hit.pupils)).len() > 1
            {
                titles.insert(folder, (length, title));
                break;
            }
        }
    }
    for search in searches.iter_mut().filter(|search| search.sure_hits().next().is_none()) {
        for (index, field) in search
            .fields
            .iter()
            .enumerate()
            .filter(|(_, field)| !above_pupils.contains(field.up_to_it))
        {
            if let Some((length, title)) = titles.get(field.above)
                && field.starts_with(*length, title)
            {
                let hits = search.hits_in(index, *length, roster, known);
                search.hits.extend(hits);
            }
        }
    }
}

impl Field<'_> {
    fn starts_with(&self, length: usize, title: &str) -> bool {
        self.words.get(..length).is_some_and(|words| words::joined(words) == title)
    }
}

/// The words that name a file's problem are no pupil's. So `Max` is a pupil only in a place where
/// all the work names a problem once more, and nobody else.
fn settle_problems_names(
    searches: &mut [Search],
    above_pupils: &HashSet<&str>,
    problems: &Problems,
) {
    let mut is_pupils = HashMap::new();
    for search in searches.iter().filter(|search| search.file.may_be_work()) {
        for hit in search.hits.iter().filter(|hit| hit.is_a_problems) {
            let place = search.fields[hit.field].up_to_it;
            let names_nobody = |field: &Field| {
                field.up_to_it == place
                    || above_pupils.contains(field.up_to_it)
                    || people::personal_part(field.text, problems).is_none()
            };
            let is_alone =
                search.sure_hits().next().is_none() && search.fields.iter().all(names_nobody);
            *is_pupils.entry(place).or_insert(true) &= is_alone && search.mentions(problems) > 1;
        }
    }
    for Search { fields, hits, .. } in searches {
        hits.retain(|hit| {
            !hit.is_a_problems || is_pupils.get(fields[hit.field].up_to_it) == Some(&true)
        });
    }
}

/// Why a source is nobody's, with the line that mends it.
fn doubt(
    search: &Search,
    above_pupils: &HashSet<&str>,
    roster: &Roster,
    problems: &Problems,
) -> String {
    let path = search.file.path;
    let fitting = BTreeSet::from_iter(
        search.hits.iter().flat_map(|hit| &hit.pupils).map(|&pupil| roster.name(pupil)),
    );
    if !fitting.is_empty() {
        return format!("{path} fits {}", Vec::from_iter(fitting).join(" and "));
    }
    let fields = search.fields.iter().filter(|field| !above_pupils.contains(field.up_to_it));
    let mut names = Vec::from_iter(
        fields.clone().filter_map(|field| people::personal_part(field.text, problems)),
    );
    if names.is_empty() {
        names.extend(fields.map(|field| field.text.to_string()).find(|text| !text.is_empty()));
    }
    let mut nearest = (-1.0, split(path).1, &roster.pupils[0]);
    for name in &names {
        for listed in &roster.pupils {
            let likeness = strsim::sorensen_dice(&name.to_lowercase(), &listed[0].to_lowercase());
            if likeness > nearest.0 {
                nearest = (likeness, name, listed);
            }
        }
    }
    let (_, name, listed) = nearest;
    let others =
        [&listed[1..], &[name.into()]].concat().into_iter().map(|other| other.replace(',', " "));
    let is_longer = words::words(name).iter().all(|word| key(&listed[0]).contains(&word.key));
    let cause =
        if is_longer { ", or take any numbering or second column out of the list" } else { "" };
    format!(
        "{path} fits nobody; if that is {0}, write `{0} = {1}`{cause}",
        listed[0],
        Vec::from_iter(others).join(", ")
    )
}
