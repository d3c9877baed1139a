//! Chooses the failure to explain, and gathers what its explanation needs.

use std::io::Read;

use anyhow::Result;
use fs_err as fs;

use super::case::Judged;
use super::evidence::{Evidence, Line, MOST_SAVED, SMALL, Start};
use super::report::{Fault, Outcome};
use super::tally::Rank;
use super::{Judge, Purpose, Task, hints};

use crate::problem::Case;
use crate::rules::Verdict;

impl Judge {
    /// A pupil's page explains the first failure. Anyone else is best served by a sample, which the
    /// statement explains too, or else by the shortest input.
    pub(super) fn rank(&self, case: &Case, index: usize, outcome: &Outcome) -> Rank {
        let has_verdict = outcome.verdict() != Verdict::CheckerFailed;
        if self.purpose == Purpose::Marking {
            return Rank { has_verdict, is_secret: false, input_bytes: 0, index };
        }
        let input_bytes = case.input.metadata().map_or(0, |file| file.len());
        Rank { has_verdict, is_secret: !case.looks_like_a_sample(), input_bytes, index }
    }

    /// `index` is that of the case in its task.
    pub(super) fn evidence(
        &self,
        judged: &mut Judged,
        task: &Task,

        index: usize,
    ) -> Result<Evidence> {
        let stderr_file = judged.run.take_stderr_file();
        let Judged { outcome, run, answer } = &*judged;
        let case = &task.problem.cases[index];
        let mut input = Vec::new();
        fs::File::open(case.text_input())?.take(SMALL as u64 + 1).read_to_end(&mut input)?;

        let mut lines = None;
        let texts = [answer.as_deref().unwrap_or_default(), run.output()];
        if let Some(Fault::Differs(difference)) = outcome.fault.as_deref()
            && texts.iter().any(|text| text.trim_ascii().contains(&b'\n'))
        {
            lines = Some([0, 1].map(|side| Line::around(difference.offsets[side], texts[side])));
        }
        let output = task.interactor.is_none().then(|| run.output());
        let most = if self.purpose == Purpose::Marking { MOST_SAVED as usize } else { usize::MAX };
        let mut output_file = None;
        if let Some(output) = output {
            output_file =
                Some(self.scratch.file(&output[..output.len().min(most)])?.into_temp_path());
        }
        let is_blank = outcome.lacks_file || run.output().trim_ascii().is_empty();
        let is_silent = is_blank && run.flooded.is_none();
        Ok(Evidence {
            case: index,
            input: Start::of(&input),
            answer: answer.as_deref().map(Start::of),
            output: output.map(Start::of),
            lines,
            output_file,
            files_made_in_silence: is_silent.then(|| run.written_files()),
            stderr: run.usage.stderr.clone(),
            stderr_file,
            dialogue: None,
            hints: hints::find(task, case, judged)?,
        })
    }
}
