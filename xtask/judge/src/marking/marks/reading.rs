//! What the pages read off the marks.

use super::{
    Failure, Mark, MarkedProblem, MarkedPupil, Marks, Saved, Shown, State, TestResult, Version,
};
use crate::class::{Adjust, Change, Scaling};
use crate::files::number_of;
use crate::rules::points::round;

impl Marks {
    /// Each pupil's rank and index, the best first. Equal totals share a rank.
    pub fn ranking(&self) -> Vec<(usize, usize)> {
        let totals = Vec::from_iter(self.pupils.iter().map(MarkedPupil::total));
        let mut order = Vec::from_iter(0..totals.len());
        order.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        let rank = |pupil: usize| 1 + order.partition_point(|&other| totals[other] > totals[pupil]);
        order.iter().map(|&pupil| (rank(pupil), pupil)).collect()
    }

    /// Everyone's marks for one problem.
    pub fn column(&self, problem: usize) -> impl Iterator<Item = &Mark> {
        self.pupils.iter().map(move |pupil| &pupil.marks[problem])
    }
}

impl MarkedProblem {
    /// Its tests, limits, files, comparison and proof.
    pub fn line(&self) -> String {
        let streams = "standard input and output";
        let files = self.convention.as_deref().unwrap_or(streams);
        let parts = [&*self.limits, files, &self.comparison, &self.proof];
        let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
        format!("{}: {}, {}", self.name, number_of(self.tests.len(), "test"), parts.join("; "))
    }
}

impl MarkedPupil {
    /// The sum of the exact marks, rounded once.
    pub fn total(&self) -> f64 {
        round(self.marks.iter().map(Mark::worth).sum())
    }
}

impl Mark {
    /// The exact mark, after any change by hand.
    pub fn worth(&self) -> f64 {
        match self.change() {
            Some(Change::Points(points)) => points,
            Some(Change::Times(factor)) => factor * self.scaled(),
            None => self.scaled(),
        }
    }

    /// What was judged, times what its folder says.
    pub fn scaled(&self) -> f64 {
        self.earned * self.scaling.as_ref().map_or(1.0, |scaling| scaling.times)
    }

    pub fn change(&self) -> Option<Change> {
        self.adjustment.as_ref()?.change
    }

    /// As they are shown.
    pub fn points(&self) -> f64 {
        round(self.worth())
    }

    /// One line on what the teacher has changed, with the judged mark and the reason.
    pub fn by_hand(&self) -> Option<String> {
        let sentence = |deeds: Vec<String>, why: &Option<String>| {
            let why = why.as_ref().map(|why| Vec::from_iter(why.split_whitespace()).join(" "));
            format!(
                "The teacher {}{}",
                deeds.join(", and "),
                why.map_or(".".into(), |why| format!(": {why}"))
            )
        };
        let mut sentences = Vec::new();
        let mut before = format!("the judged {}", round(self.earned));
        if let Some(Scaling { folder, times, why, .. }) = &self.scaling {
            sentences.push(sentence(
                vec![format!("multiplied {before} by {times}, as all work in {folder}")],
                why,
            ));
            before = format!("that {}", round(self.scaled()));
        }
        if let Some(Adjust { change, source, why, .. }) = &self.adjustment {
            let mut deeds = Vec::from_iter(source.as_ref().map(|source| format!("chose {source}")));
            deeds.extend(change.map(|change| match change {
                Change::Points(_) => format!("changed {before} to {}", self.points()),
                Change::Times(factor) => format!("multiplied {before} by {factor}"),
            }));
            sentences.push(sentence(deeds, why));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// The pupil's files that are saved, each with its name.
    pub fn source_files(&mut self) -> impl Iterator<Item = (&String, &mut Saved)> {
        let sources = self.sources.iter_mut().map(|own| (&own.name, &mut own.file));
        sources.chain(self.versions.iter_mut().map(|own| (&own.name, &mut own.file)))
    }

    /// One line on why no test was run, if none was.
    pub fn why_not_run(&self) -> Option<String> {
        match &self.state {
            State::Judged => None,

            State::Absent(reason) | State::NotJudged(reason) => Some(reason.clone()),
            State::CompileError { reason, .. } => {
                Some(format!("CE: it does not compile. {reason}").trim_end().into())
            }
        }
    }

    pub fn result(&self, test: usize) -> Option<&TestResult> {
        self.results.get(test)?.as_ref()
    }
}

impl Failure {
    /// Its files, each with what the pages call it.
    pub fn files(&self) -> Vec<(&'static str, &Shown)> {
        let mut files = vec![("input", &self.input)];
        files.extend(self.answer.iter().map(|answer| ("right answer", answer)));
        files.extend(self.output.iter().map(|output| ("output", output)));
        files
    }
}

impl Version {
    /// Such as `33.33 points`.
    pub fn outcome(&self) -> String {
        let reason = if self.is_compile_error { ", CE" } else { "" };
        let times = self.times.map(|times| format!(", times {times}")).unwrap_or_default();
        format!("{} points{times}{reason}", round(self.earned))
    }
}

impl Shown {
    const MOST_LINES: usize = 8;

    /// Whether a page shows only its start.
    pub fn is_cut(&self) -> bool {
        self.start.text.trim_end().lines().count() > Self::MOST_LINES || !self.start.is_whole
    }

    /// The lines that a page shows. The last is `…` if there is more.
    pub fn lines(&self) -> Vec<&str> {
        let mut lines = Vec::from_iter(self.start.text.trim_end().lines().take(Self::MOST_LINES));
        if self.is_cut() {
            lines.push("…");
        }
        lines
    }
}
