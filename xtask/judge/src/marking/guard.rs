//! Holds today's marks against the earlier ones: what would be lost, and what has changed. It only
//! compares values, and nothing here gives anyone a mark.

use std::collections::BTreeMap;

use super::store::{Record, RecordedMark, Row};
use crate::class::find_problem;

pub struct Guard<'a> {
    earlier: &'a Record,
    /// Today's name for each earlier row that is still there.
    followed: BTreeMap<&'a str, String>,
}

/// A pupil's earlier mark for a problem, by their earlier names.
pub struct Loss<'a> {
    pub pupil: &'a str,
    pub problem: &'a str,
    pub mark: &'a RecordedMark,
}

impl<'a> Guard<'a> {
    /// `today` needs no points yet. `renamed` gives today's spelling of a name, if there is one.
    pub fn new(
        earlier: &'a Record,
        today: &Record,
        renamed: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let mut new_rows = Vec::from_iter(&today.rows);
        new_rows
            .retain(|(name, _)| !earlier.rows.contains_key(*name) && earlier.class == today.class);
        let mut followed = BTreeMap::new();
        for (name, row) in &earlier.rows {
            let by_name =
                today.rows.contains_key(name).then(|| name.clone()).or_else(|| renamed(name));
            let by_sources = || {
                new_rows
                    .iter()
                    .find(|(_, new)| has_all_sources(new, row, today))
                    .map(|(name, _)| name.to_string())
            };
            followed.extend(by_name.or_else(by_sources).map(|todays| (name.as_str(), todays)));
        }
        Self { earlier, followed }
    }

    pub fn todays_name(&self, pupil: &str) -> Option<&String> {
        self.followed.get(pupil)
    }

    /// Today's mark in the place of an earlier one.
    fn successor<'t>(
        &self,
        today: &'t Record,
        pupil: &str,
        problem: &str,
    ) -> Option<&'t RecordedMark> {
        today.rows.get(self.followed.get(pupil)?)?.get(find_problem(&today.problems, problem)?)
    }

    fn earlier_marks(&self) -> impl Iterator<Item = (&'a String, &'a String, &'a RecordedMark)> {
        self.earlier
            .rows
            .iter()
            .flat_map(|(pupil, row)| row.iter().map(move |(problem, mark)| (pupil, problem, mark)))
    }

    pub fn lost_problems(&self, today: &Record) -> Vec<&'a String> {
        self.earlier
            .problems
            .iter()
            .filter(|name| find_problem(&today.problems, name).is_none())
            .collect()
    }

    /// The marks for today's problems that had a source, and now have none. Where only the points
    /// are known, `is_earned` tells whether they show that there was one.
    pub fn lost_sources(&self, today: &Record, is_earned: impl Fn(&Loss) -> bool) -> Vec<Loss<'a>> {
        let has_any = |sources: &Vec<String>| !sources.is_empty();
        let mut losses = Vec::new();
        for (pupil, problem, mark) in self.earlier_marks() {
            let loss = Loss { pupil, problem, mark };
            let now = self.successor(today, pupil, problem).and_then(|now| now.sources.as_ref());
            if find_problem(&today.problems, problem).is_some()
                && mark.sources.as_ref().map_or_else(|| is_earned(&loss), has_any)
                && !now.is_some_and(has_any)
            {
                losses.push(loss);
            }
        }
        losses
    }

    /// A line for each mark that is not what it was, with the name of its problem.
    pub fn changed_marks(&self, today: &Record) -> Vec<(&'a String, String)> {
        let mut changes = Vec::new();
        for (pupil, problem, mark) in self.earlier_marks() {
            let Some(now) =
                self.successor(today, pupil, problem).filter(|now| now.points != mark.points)
            else {
                continue;
            };
            let name = &self.followed[pupil.as_str()];
            let who = if name == pupil { name.clone() } else { format!("{name} (once {pupil})") };
            changes.push((problem, format!("{who}, {problem}: {} -> {}", mark.points, now.points)));
        }
        changes
    }

    /// A warning for each mark that `points` holds below the judged one, which has now risen.
    pub fn held_down(&self, today: &Record) -> Vec<String> {
        let mut warnings = Vec::new();
        for (pupil, problem, mark) in self.earlier_marks() {
            if let Some(RecordedMark { points, judged: Some(judged), .. }) =
                self.successor(today, pupil, problem)
                && judged > points
                && *judged > mark.judged.unwrap_or(mark.points)
            {
                warnings.push(format!("{pupil} now earns {judged} for {problem}, but an [[adjust]] holds the mark at {points}"));
            }
        }
        warnings
    }

    /// Those, and a line for each row or problem that came, went or was renamed.
    pub fn changes(&self, today: &Record) -> Vec<String> {
        let mut changes =
            Vec::from_iter(self.changed_marks(today).into_iter().map(|(_, line)| line));
        for (name, row) in &self.earlier.rows {
            match self.todays_name(name) {
                Some(same) if same == name => {}
                Some(other) => {
                    changes.push(format!("{name} is now {other}, and had {}", points_of(row)))
                }
                None => changes
                    .push(format!("{name} is no longer in the class, and had {}", points_of(row))),
            }
        }
        let mut new_rows = BTreeMap::from_iter(&today.rows);
        for name in self.followed.values() {
            new_rows.remove(name);
        }
        changes.extend(
            new_rows.iter().map(|(name, row)| format!("{name} is new, with {}", points_of(row))),
        );
        changes.extend(
            self.lost_problems(today)
                .iter()
                .map(|name| format!("{name} is no longer in the results")),
        );
        changes
    }
}

/// Whether a `new` row has all that a row which is `gone` had for today's problems, and that is something.
fn has_all_sources(new: &Row, gone: &Row, today: &Record) -> bool {
    let mut compared = Vec::new();
    for (problem, mark) in gone {
        let Some(problem) = find_problem(&today.problems, problem) else { continue };
        let now = new.get(problem).and_then(|now| now.sources.as_deref()).unwrap_or_default();
        compared.extend(mark.sources.iter().flatten().map(|hash| now.contains(hash)));
    }
    !compared.is_empty() && !compared.contains(&false)
}

fn points_of(row: &Row) -> String {
    let marks =
        Vec::from_iter(row.iter().map(|(problem, mark)| format!("{} for {problem}", mark.points)));
    if marks.is_empty() { "no mark".into() } else { marks.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is a name and its sources for `sum` and `max`, where `-` is none. A source earns 100.
    fn record(class: &str, rows: &str) -> Record {
        let problems = vec!["sum".to_string(), "max".into()];
        let mut record = Record { class: Some(class.into()), problems, ..Record::default() };
        for row in rows.split(", ") {
            let mut words = row.split(' ');
            let marks = record.rows.entry(words.next().unwrap().into()).or_default();
            for (problem, source) in record.problems.iter().zip(words) {
                let sources = Vec::from_iter((source != "-").then(|| source.to_string()));
                let points = 100.0 * sources.len() as f64;
                marks.insert(
                    problem.clone(),
                    RecordedMark { points, judged: None, sources: Some(sources) },
                );
            }
        }
        record
    }

    #[test]
    fn a_source_is_lost_unless_its_row_is_followed_and_has_one() {
        let earlier = record("9A", "Ana a b, Dan - -, Eva a -");
        for (class, rows, lost) in [
            ("9A", "Ana x y, Eva z -", ""),
            ("9A", "Ana a -, Eva a -", "Ana max"),
            ("9A", "Anna a b, Eva a -", ""),
            ("9B", "Anna a b, Eva a -", "Ana max, Ana sum"),
            ("9A", "Anna a c, Eva a -", "Ana max, Ana sum"),
            ("9A", "Dan a b, Eva a -", "Ana max, Ana sum"),
            ("9B", "Listed x y, Eva a -", ""),
        ] {
            let today = record(class, rows);
            let renamed =
                |name: &str| (name == "Ana" && rows.contains("Listed")).then(|| "Listed".into());
            let losses = Guard::new(&earlier, &today, renamed).lost_sources(&today, |_| true);
            let losses = Vec::from_iter(
                losses.iter().map(|loss| format!("{} {}", loss.pupil, loss.problem)),
            );
            assert_eq!(losses.join(", "), lost, "{rows}");
        }
    }

    #[test]
    fn a_merged_row_shows_the_marks_of_both() {
        let earlier = record("9A", "Ana a -, ann - b, Dan - -");
        let today = record("9A", "Ana a b, Eva c -");
        let guard = Guard::new(&earlier, &today, |name| (name == "ann").then(|| "Ana".into()));
        let expected = [
            "Ana, max: 0 -> 100",
            "Ana (once ann), sum: 0 -> 100",
            "Dan is no longer in the class, and had 0 for max, 0 for sum",
            "ann is now Ana, and had 100 for max, 0 for sum",
            "Eva is new, with 0 for max, 100 for sum",
        ];
        assert_eq!(guard.changes(&today), expected);
    }
}
