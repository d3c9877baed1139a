//! Finds the mark that each `[[adjust]]` is for.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::marks::Adjustment;
use crate::class::{Class, ClassSettings, Problems, fold};

/// By the pupil's name and the problem's folded one.
pub struct Adjustments(HashMap<(String, String), Adjustment>);

impl Adjustments {
    pub fn resolve(settings: &ClassSettings, class: &Class, problems: &Problems) -> Result<Self> {
        let pupils = Vec::from_iter(class.pupils.iter().map(|pupil| pupil.name.as_str()));
        let mut by_mark = HashMap::new();
        for adjust in &settings.adjusts {
            let place = || adjust.place.clone();
            let pupil =
                pupils[settings.require_pupil(&adjust.pupil, &pupils).with_context(place)?];
            let problem = problems.title(problems.require(&adjust.problem).with_context(place)?);
            let adjustment = Adjustment {
                change: adjust.change,
                source: adjust.source.clone(),
                why: adjust.why.clone(),
            };
            ensure!(
                by_mark.insert((pupil.into(), fold(problem)), adjustment).is_none(),
                "{}: {pupil}'s mark for {problem} is adjusted twice; put all of it into one entry",
                adjust.place
            );
        }
        Ok(Self(by_mark))
    }

    pub fn of(&self, pupil: &str, problem: &str) -> Option<&Adjustment> {
        self.0.get(&(pupil.into(), fold(problem)))
    }
}
