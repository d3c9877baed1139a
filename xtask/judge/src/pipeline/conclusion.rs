//! Turns the outcomes of a submission's cases into its judgement.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{Code, Fault, InProgress, Judge, Judgement, Outcome, Purpose, Submission, Task};
use crate::compile::{NotBuilt, Program, Source, habits};
use crate::process::Ending;
use crate::rules::Verdict;

impl Judge {
    /// Only a solution that `is_alone` has its failure explained at length.
    pub(super) fn conclude(
        &self,
        task: &Arc<Task>,
        entry: InProgress,
        is_alone: bool,
    ) -> Result<Judgement> {
        let tally = entry.tally.into_inner().expect("no thread panics while it counts");
        let (mut outcomes, mut evidence) = tally.finish();
        let mut program = entry.program;
        let is_from_kept_runs = entry.is_from_kept_runs;
        if let Ok(ran) = &program
            && !is_from_kept_runs
            && let Some(failure) = self.never_really_ran(task, entry.submission, ran, &outcomes)?
        {
            program = Err(failure);
            outcomes.fill_with(|| None);
            evidence = None;
        }
        if let (Some(kept), Some(hash)) = (&task.kept, &entry.submission.hash) {
            // The cause of a crash on every test may be a module that is then installed.
            let always_crashes = program.is_ok()
                && outcomes
                    .iter()
                    .flatten()
                    .all(|outcome| outcome.verdict() == Verdict::RuntimeError);
            let is_unusable = program.as_ref().is_err_and(|failure| !failure.is_compile_error());
            if always_crashes || is_unusable {
                kept.forget(hash);
            }
        }
        if let Ok(ran) = &mut program {
            if let Some(evidence) = &mut evidence
                && is_alone
                && self.purpose == Purpose::Checking
            {
                evidence.dialogue =
                    self.recorded_dialogue(task, ran, &task.problem.cases[evidence.case])?;
            }
            ran.folder = None;
        }
        let mut judgement = Judgement {
            task: task.clone(),
            name: entry.submission.name.clone(),
            program,
            is_from_kept_runs,
            outcomes,
            evidence,
            wanted_input: None,
            habits: Vec::new(),
        };
        if judgement.evidence.is_some() || judgement.program.is_err() {
            add_hints(&mut judgement, &entry.submission.code);
        }
        Ok(judgement)
    }

    /// Why these outcomes are no verdicts on the program, if they are not.
    fn never_really_ran(
        &self,
        task: &Task,
        submission: &Submission,
        program: &Program,
        outcomes: &[Option<Outcome>],
    ) -> Result<Option<NotBuilt>> {
        let ran: Vec<&Outcome> = outcomes.iter().flatten().collect();
        let crashed = ran.iter().filter(|outcome| outcome.verdict() == Verdict::RuntimeError);
        // A `java` that is missing, or older than `javac`, looks like this.
        if crashed.count() == ran.len()
            && let Code::Source(source) = &submission.code
            && let Some(defect) = self.compiler.defect(&task.problem.solution(source.clone()))?
        {
            return Ok(Some(NotBuilt::NoCompiler(defect)));
        }
        let file = Path::new(&program.command[0]);
        if file.is_absolute() && !file.exists() {
            return Ok(Some(NotBuilt::Unusable("it deleted itself".into())));
        }
        for outcome in ran {
            if let Some(Fault::Ended(Ending::NotStarted(cause))) = outcome.fault.as_deref() {
                return Ok(Some(NotBuilt::Unusable(format!("it cannot be started: {cause}"))));
            }
        }
        Ok(None)
    }
}

/// Adds what the source shows about why it may have failed.
fn add_hints(judgement: &mut Judgement, code: &Code) {
    let source = match (code, &judgement.program) {
        (Code::Source(source), _) => source.clone(),
        (_, Ok(program)) => Source { language: program.language, ..Source::new(&program.origin) },
        (_, Err(_)) => Source::default(),
    };
    let said = match &judgement.program {
        Ok(program) => program.warnings.clone(),
        Err(failure) => failure.words(),
    };
    let files = &judgement.task.problem.files;
    let names = Vec::from_iter(files.input.iter().chain(&files.output));
    judgement.habits =
        habits::remarks(&source.text(), &said, &names, judgement.task.problem.build.home.macros);
    if judgement.program.is_ok() && cfg!(target_os = "linux") {
        judgement.habits.extend(habits::on_the_sandbox(&source.text(), source.own_files.is_some()));
    }
    if judgement.program.is_err() {
        judgement
            .habits
            .extend(judgement.task.problem.solution(source.clone()).remark_on_refusal());
    }
    if source.is_python_2() {
        judgement.habits.push(
            "is Python 2, and only Python 3 is supported; write `print(…)`, `input()` and `range`"
                .into(),
        );
    }
    judgement.wanted_input = source.named_input().filter(|name| files.input.as_ref() != Some(name));
}
