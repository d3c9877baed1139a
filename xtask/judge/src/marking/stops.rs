//! What stops a marking before it loses or changes a mark unasked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};

use super::Plan;
use super::guard::{Guard, Loss};
use super::store::Record;
use crate::class::find_problem;
use crate::files::some_of;
use crate::settings::SUFFIX;

impl Plan<'_> {
    pub(super) fn guard(&self) -> Guard<'_> {
        Guard::new(&self.earlier.record, &self.today, |name| {
            let spelling = self.class.roster.spelling(name)?;
            // Without a list, two spellings that each had a row were two pupils.
            let was_another =
                self.settings.roster.is_none() && self.earlier.record.rows.contains_key(spelling);
            (!was_another).then(|| spelling.into())
        })
    }

    /// A line for all that would be taken away.
    pub fn losses(&self) -> Vec<String> {
        let guard = self.guard();
        let mut lines = Vec::new();
        for problem in guard.lost_problems(&self.today) {
            lines.push(format!(
                "everyone's marks for {problem}, which is no longer among the tests"
            ));
        }
        if self.earlier.record.has_settings && !self.today.has_settings {
            lines.push(format!(
                "the class had a settings file, and there is no {}",
                self.settings.file_name
            ));
        }
        let is_earned = |loss: &Loss| {
            let Some(assignment) = self.contest.assignment(loss.problem) else { return false };
            let adjustment = guard
                .todays_name(loss.pupil)
                .and_then(|name| self.adjustments.of(name, &assignment.name));
            loss.mark.points > assignment.free_points() && adjustment.is_none()
        };
        let losses = guard.lost_sources(&self.today, is_earned);
        let mut by_pupil = BTreeMap::<&str, Vec<String>>::new();
        for Loss { pupil, problem, mark } in &losses {
            by_pupil.entry(pupil).or_default().push(format!("{problem} ({} points)", mark.points));
        }
        for (pupil, lost) in by_pupil {
            lines.push(format!("{pupil} no longer has a source for {}", lost.join(", ")));
        }
        lines.extend(self.names_that_keep(&guard, &losses));
        lines
    }

    /// A sole problem claims a pupil's only program. Once there is a second one, a name must.
    fn names_that_keep(&self, guard: &Guard, losses: &[Loss]) -> Option<String> {
        let ([problem], [_, _, ..]) = (&self.earlier.record.problems[..], &self.today.problems[..])
        else {
            return None;
        };
        let losers =
            BTreeSet::from_iter(losses.iter().filter_map(|loss| guard.todays_name(loss.pupil)));
        let pupils = self.class.pupils.iter().filter(|pupil| losers.contains(&pupil.name));
        let names =
            BTreeSet::from_iter(pupils.filter_map(|pupil| Some(&pupil.unassigned.first()?.called)));
        (!names.is_empty()).then(|| {
            format!(
                "a program without its problem's name counts only while there is one problem; \
             `also-called = {}` in {problem}{SUFFIX} keeps those",
                serde_json::json!(names)
            )
        })
    }

    pub(super) fn require_nothing_lost(&self, out: &Path) -> Result<()> {
        let losses = self.losses();
        ensure!(
            losses.is_empty() || self.request.may_forget,
            "this run would take marks away from {}:\n  {}\n\
             Every problem is marked from today's class, so a term lies in one folder. Put all its downloads \
             there, and join their settings files into one, with each `source` from the new top. For a download \
             that is gone, copy {} into the class.\n\
             For another class, give another --out. To drop the marks, add --forget.",
            out.display(),
            losses.join("\n  "),
            out.join("sources").join("PROBLEM").display()
        );
        Ok(())
    }

    /// An interactive problem is run again whole, so its marks may change by chance.
    pub(super) fn require_unnamed_unchanged(&self, today: &Record) -> Result<()> {
        let mut changes = self.guard().changed_marks(today);
        changes.retain(|(problem, _)| {
            self.contest
                .assignment(problem)
                .is_some_and(|assignment| !assignment.is_named && !assignment.is_interactive())
        });
        let problems = BTreeSet::from_iter(
            changes.iter().filter_map(|(name, _)| find_problem(&today.problems, name)),
        );
        let problems = some_of(&Vec::from_iter(problems));
        ensure!(
            changes.is_empty(),
            "this run does not name {problems}, but would change these marks:{}\n\
             Name {problems} too, or no problem. A flag for limits or comparison holds only for the problems \
             that are named, so one that an earlier run had may belong in the problem's NAME{SUFFIX}.",
            String::from_iter(changes.iter().map(|(_, line)| format!("\n  {line}")))
        );
        Ok(())
    }
}
