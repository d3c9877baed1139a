//! Finds the mark that each `[[adjust]]` is for.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use crate::class::{Adjust, Class, ClassSettings, Problems};

/// By the names of the pupil and the problem.
pub struct Adjustments(HashMap<(String, String), Adjust>);

impl Adjustments {
    pub fn resolve(settings: &ClassSettings, class: &Class, problems: &Problems) -> Result<Self> {
        let mut by_mark = HashMap::new();
        for adjust in &settings.adjusts {
            let place = || adjust.place.clone();
            let pupil = class.roster.require(&adjust.pupil).with_context(place)?;
            let problem = problems.title(problems.require(&adjust.problem).with_context(place)?);
            ensure!(
                by_mark.insert((pupil.into(), problem.into()), adjust.clone()).is_none(),
                "{}: {pupil}'s mark for {problem} is adjusted twice; put all of it into one entry",
                adjust.place
            );
        }
        Ok(Self(by_mark))
    }

    pub fn of(&self, pupil: &str, problem: &str) -> Option<&Adjust> {
        self.0.get(&(pupil.into(), problem.into()))
    }
}
