//! Faults in words that a pupil can act on.

use std::ptr;

use super::details::details;
use super::terminal::{bad, cut_to_screen};
use crate::compile::NotBuilt;
use crate::files::shown::{escaped, excerpt, printable, quoted, revealed};
use crate::pipeline::{Fault, Judgement, Outcome, Task};
use crate::problem::Case;
use crate::process::{Ending, Limit, Limits, megabytes};
use crate::rules::Verdict;
use crate::rules::compare::{CONTEXT, Difference, Spacing};
use crate::rules::points::round_to;
use crate::settings::{Comparison, Files};

const OTHERS_ON_SCREEN: usize = 5;

/// What the reader can go on with after the run.
#[derive(Default)]
pub struct SavedPaths {
    /// Where the input of the explained failure lies.
    pub input: String,
    /// Where the solution's output on it lies.
    pub output: Option<String>,
    pub stderr: Option<String>,
    pub dialogue: Option<String>,
    /// Where all that the compiler said lies.
    pub errors: Option<String>,
    /// A command that shows the right working, once the input is added to it.
    pub right_working: Option<String>,
}

/// A line for each failure, and last the one that is explained. Or else the compiler's errors.
/// Only a few are listed if the text `must_fit_screen`.
pub fn failures(judgement: &Judgement, saved: &SavedPaths, must_fit_screen: bool) -> String {
    if let Err(failure) = &judgement.program {
        let NotBuilt::Refused(_) = failure else { return String::new() };
        let rest = saved
            .errors
            .as_ref()
            .map(|file| format!("  the compiler's messages: {}\n", quoted(file)));
        return rest.unwrap_or_default()
            + &excerpt("the compiler says", failure.first_error().lines());
    }
    let Some((explained, its_outcome, _)) = judgement.explained() else { return String::new() };
    let is_other =
        |(case, outcome): &(&Case, &Outcome)| outcome.fault.is_some() && !ptr::eq(*case, explained);
    let others = Vec::from_iter(judgement.results().filter(is_other));
    let listed = if must_fit_screen { others.len().min(OTHERS_ON_SCREEN) } else { others.len() };

    let mut text = String::new();
    for (case, outcome) in &others[..listed] {
        let line = headline(judgement, case, outcome);
        text += &if must_fit_screen { cut_to_screen(&line) } else { line };
    }
    if listed < others.len() {
        text += &format!("… and {} more\n", others.len() - listed);
    }
    text + &headline(judgement, explained, its_outcome) + &details(judgement, saved)
}

pub fn headline(judgement: &Judgement, case: &Case, outcome: &Outcome) -> String {
    let verdict = bad(outcome.verdict().code());
    let label = if case.is_unchecked() { " (no answer to compare)" } else { "" };
    format!("{verdict} {}{label}: {}\n", escaped(&case.name), reason(judgement, outcome))
}

/// One line on what went wrong, or nothing.
pub fn reason(judgement: &Judgement, outcome: &Outcome) -> String {
    let (Ok(program), Some(fault)) = (&judgement.program, outcome.fault.as_deref()) else {
        return String::new();
    };
    let files = &judgement.task.problem.files;
    let output_file = files.output.as_deref().unwrap_or_default();
    let reason = match fault {
        Fault::Ended(ending @ Ending::Exceeded(Limit::Wall(_)))
            if judgement.task.interactor.is_some() =>
        {
            let ending = ending.describe(program.limits(judgement.task.limits));
            format!("{ending}; does it flush its output before it reads?")
        }
        Fault::Flooded { .. } | Fault::Ended(_) => {
            ending(fault, program.limits(judgement.task.limits))
        }
        Fault::NotRefused => "should refuse this input and write nothing".into(),
        Fault::NoAnswer { printed } => match (printed, outcome.lacks_file) {
            (true, true) => "printed its answer".into(),
            (false, true) => "wrote nothing".into(),
            (true, false) => format!("printed its answer, and left {output_file} empty"),
            (false, false) => format!("left {output_file} empty"),
        },
        Fault::Differs(found) => difference(found),
        Fault::CheckerFailed(failure) => printable(failure.lines().next().unwrap_or_default(), 250),
        Fault::Rejected(message) => match outcome.credit.share() {
            0.0 => rejection(&judgement.task, message),
            share => format!(
                "{} (earns {} of its points)",
                rejection(&judgement.task, message),
                round_to(share, 4)
            ),
        },
    };
    let reason = reason + unit_hint(fault, judgement.task.limits);
    if outcome.lacks_file { format!("{reason}; {}", convention(files)) } else { reason }
}

/// One line on a run that crashed or passed one of its `limits`.
pub fn ending(fault: &Fault, limits: Limits) -> String {
    match fault {
        Fault::Flooded { name, limit } => {
            format!("wrote more than {} MB to {}", megabytes(*limit), escaped(name))
        }
        Fault::Ended(ending) => ending.describe(limits),
        _ => String::new(),
    }
}

/// What to add to a time-out under a problem's `limits`, if they look meant in seconds.
pub fn unit_hint(fault: &Fault, limits: Limits) -> &'static str {
    if fault.verdict() == Verdict::TimeLimit && limits.time.as_millis() < 10 {
        "; a time limit is in ms, and for seconds write --time-limit 2s"
    } else {
        ""
    }
}

/// The keys of a settings file that could mend the failure of a right solution.
pub fn keys_that_may_help(model: &Judgement) -> &'static str {
    let Some((_, outcome, _)) = model.explained() else {
        return if model.program.is_err() {
            "`flags`, `grader`, `model`"
        } else {
            "`[[group]]`, `model`"
        };
    };
    match outcome.verdict() {
        Verdict::TimeLimit => "`time-limit-ms`, `slow-language-factor`, `files`, `flags`",
        Verdict::MemoryLimit => "`memory-limit-mb`",
        Verdict::OutputLimit => "`output-limit-mb`, `files`",
        _ => "`files`, `input-file`, `output-file`, `flags`, `checker`, `protocol`, `tolerance`",
    }
}

pub fn convention(files: &Files) -> String {
    let input = files.input.as_deref().unwrap_or("standard input");
    let output = files.output.as_deref().unwrap_or("standard output");
    format!("this problem reads {input} and writes {output}")
}

/// What decides whether an output is right.
pub fn comparison(task: &Task) -> String {
    match &task.problem.comparison {
        Comparison::Words { words, .. } => match words.spacing {
            Spacing::Exact | Spacing::Everything => {
                "outputs are compared with their spacing".into()
            }
            Spacing::Lines => "outputs are compared word by word, on each line".into(),
            Spacing::Nothing | Spacing::Layout => "outputs are compared word by word".into(),
        },
        Comparison::Checker { checker, .. } => format!("the checker is {}", checker.name()),
        Comparison::Interactive { interactor, .. } => {
            format!("the interactor is {}", interactor.name())
        }
    }
}

fn rejection(task: &Task, message: &str) -> String {
    let words: Vec<&str> = message.split_whitespace().collect();
    if !words.is_empty() {
        return printable(words.join(" "), 250);
    }
    let who = match (&task.interactor, &task.checker) {
        (None, _) => "the checker",
        (Some(_), None) => "the interactor",
        (Some(_), Some(_)) => "the interactor or the checker",
    };
    format!("{who} refuses it")
}

fn difference(difference: &Difference) -> String {
    if difference.is_in_spacing {
        let place = match difference.expected {
            Some(_) => format!("before word {}", difference.word),
            None => "after the last word".into(),
        };
        return format!(
            "the spaces or line ends {place} differ from the answer's, and here they count"
        );
    }
    let is_cut = difference.alike > CONTEXT;
    let show = |word: &Option<Vec<u8>>| match word {
        Some(word) if is_cut => format!("`…{}`", revealed(&printable(word, 2 * CONTEXT))),
        Some(word) => format!("`{}`", revealed(&printable(word, 2 * CONTEXT))),
        None => "the end of the output".to_string(),
    };
    let mut text = format!("expected {}", show(&difference.expected));
    if difference.word > 1 {
        text += &format!(" at word {}", difference.word);
    }
    text += &format!(", got {}", show(&difference.got));
    if is_cut {
        text += &format!(" (character {} differs)", difference.alike + 1);
    }
    text
}

pub fn verdict_without_program(failure: &NotBuilt) -> &'static str {
    if failure.is_compile_error() { "CE" } else { "not judged" }
}

/// One line on why there is no program, unless the compiler's errors are the reason.
pub fn short_reason(failure: &NotBuilt) -> Option<String> {
    match failure {
        NotBuilt::Refused(_) => None,
        _ => Some(printable(Vec::from_iter(failure.words().lines()).join(" "), 400)),
    }
}

pub fn compiler_errors(failure: &NotBuilt, most_lines: usize) -> String {
    match failure {
        NotBuilt::Refused(_) => {
            excerpt("the compiler says", failure.first_errors().lines().take(most_lines))
        }
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::compare::Words;

    #[test]
    fn a_difference_is_shown_where_it_is() {
        for (expected, got, words) in [
            ("7", "7\0", r"expected `7`, got `7\0`"),
            ("7", "", "expected `7`, got the end of the output"),
            ("7", "7 7", "expected the end of the output at word 2, got `7`"),
            ("1234567890121", "1234567890122", "expected `1234567890121`, got `1234567890122`"),
            (
                "123456789012345678901",
                "1234567890123456789029999999999999",
                "expected `…9012345678901`, got `…901234567890299999999999…` (character 21 differs)",
            ),
        ] {
            let found = Words::default().difference(expected.as_bytes(), got.as_bytes()).unwrap();
            assert_eq!(difference(&found), words);
        }
    }
}
