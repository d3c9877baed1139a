//! Faults in words that a pupil can act on.

use std::ptr;

use super::terminal::{
    bad, cut_to_screen, escaped, escaped_lines, excerpt, padding, printable, quoted, revealed,
    widest,
};
use crate::compile::NotBuilt;
use crate::pipeline::evidence::{Evidence, Line, Start};
use crate::pipeline::{Fault, Judgement, Outcome};
use crate::process::{Ending, Limit, Limits, megabytes};
use crate::rules::Verdict;
use crate::rules::compare::{CONTEXT, Difference};
use crate::rules::points::round_to;
use crate::settings::Files;
use crate::suite::Case;

const STDERR_LINES: usize = 5;
const OTHERS_ON_SCREEN: usize = 5;

/// A longer input is only named, and a longer answer or output is not shown whole.
const INPUT_LINES: usize = 25;
const OUTPUT_LINES: usize = 8;
const OUTPUT_COLUMNS: usize = 36;
const WARNING_LINES: usize = 12;
const DIALOGUE_LINES: usize = 8;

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
    let files = &judgement.task.files;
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
            0.0 => rejection(message),
            share => format!("{} (earns {} of its points)", rejection(message), round_to(share, 4)),
        },
    };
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

fn rejection(message: &str) -> String {
    let words: Vec<&str> = message.split_whitespace().collect();
    if words.is_empty() { "the checker refuses it".into() } else { printable(words.join(" "), 250) }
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

/// What helps to understand the explained failure, beyond its headline.
pub fn details(judgement: &Judgement, saved: &SavedPaths) -> String {
    let Some((_, outcome, evidence)) = judgement.explained() else { return String::new() };
    let path = quoted(&saved.input);
    let input = &evidence.input;
    let mut text = if input.is_whole && (1..=INPUT_LINES).contains(&input.text.lines().count()) {
        excerpt(&format!("input, from {path}"), input.text.lines())
    } else {
        format!("  input: {path}\n")
    };
    text += &answer_and_output(outcome, evidence);
    if let Some(dialogue) = &evidence.dialogue {
        let lines = Vec::from_iter(dialogue.end.lines());
        text += &excerpt("end of the dialogue, when run again", last(&lines, DIALOGUE_LINES));
    }
    for (what, file) in [
        ("output", &saved.output),
        ("dialogue", &saved.dialogue),
        ("standard error", &saved.stderr),
    ] {
        text.extend(file.as_ref().map(|file| format!("  {what}: {}\n", quoted(file))));
    }
    text += &clues(judgement, WARNING_LINES);
    if let Some(command) = &saved.right_working {
        text += &format!("  right working: {command} {path}\n");
    }
    text
}

/// What there is to say about the explained failure besides its input, answer and output.
pub fn clues(judgement: &Judgement, warning_lines: usize) -> String {
    let (Ok(program), Some((case, _, evidence))) = (&judgement.program, judgement.explained())
    else {
        return String::new();
    };
    let mut text = String::new();
    if let Some(program) = &case.answered_by {
        text += &format!("  the expected answer is from {}\n", escaped(program));
    }
    let report_starts = program.phrases(|phrases| phrases.crash_report);
    text += &excerpt("end of standard error", telling_lines(&evidence.stderr, &report_starts));
    text + &excerpt("compiler warnings", program.warnings.lines().take(warning_lines))
}

/// Both whole if they are short, and else the lines that differ, or the start of each.
fn answer_and_output(outcome: &Outcome, evidence: &Evidence) -> String {
    let Some(answer) = &evidence.answer else { return String::new() };
    let output = evidence.output.as_ref().filter(|output| !output.is_blank());
    let differs = matches!(outcome.fault.as_deref(), Some(Fault::Differs(_)));
    let is_one_word = |start: &Start| start.is_whole && start.text.split_whitespace().count() <= 1;
    if differs && is_one_word(answer) && output.is_none_or(is_one_word) {
        return String::new();
    }
    if let (Some(expected), Some(got)) = (short_lines(answer), output.and_then(short_lines)) {
        return side_by_side(&expected, &got);
    }
    if let Some(lines) = &evidence.lines {
        return both_lines(lines);
    }
    let mut text = start_of("right answer", answer);
    text.extend(output.map(|output| start_of("got", output)));
    text
}

fn short_lines(start: &Start) -> Option<Vec<String>> {
    let lines =
        Vec::from_iter(start.text.trim_end().lines().map(|line| escaped_lines(line.trim_end())));
    let is_short = lines.len() <= OUTPUT_LINES && widest(&lines) <= OUTPUT_COLUMNS;
    (start.is_whole && is_short).then_some(lines)
}

/// A `>` marks each line whose words differ.
fn side_by_side(expected: &[String], got: &[String]) -> String {
    const TITLE: &str = "right answer:";
    let width = widest(expected).max(TITLE.len());
    let mut text = format!("    {TITLE}{}  got:\n", padding(TITLE, width));
    for number in 0..expected.len().max(got.len()) {
        let left = expected.get(number).map_or("", String::as_str);
        let right = got.get(number).map_or("", String::as_str);
        let sign = if left.split_whitespace().eq(right.split_whitespace()) { ' ' } else { '>' };
        text += format!("  {sign} {left}{}  {right}", padding(left, width)).trim_end();
        text += "\n";
    }
    text
}

fn start_of(title: &str, start: &Start) -> String {
    const LINES: usize = 3;
    let mut lines = Vec::from_iter(
        start.text.trim().lines().map(|line| printable(line.replace('\t', " "), 60)),
    );
    if lines.len() > LINES {
        lines.truncate(LINES);
        lines.push("…".into());
    }
    match &lines[..] {
        [only] => format!("  {title}: {only}\n"),
        _ => excerpt(title, lines.iter().map(String::as_str)),
    }
}

/// One above the other, so that the eye finds the difference.
pub fn both_lines([expected, got]: &[Line; 2]) -> String {
    let labels =
        [format!("line {}, expected:", expected.number), format!("line {}, got:", got.number)];
    let width = labels[0].len().max(labels[1].len());
    let mut text = String::new();
    for (label, line) in labels.iter().zip([expected, got]) {
        let words = line.text.as_deref().unwrap_or("(the end of the output)");
        text += &format!("  {label:width$} {}\n", escaped(&words.replace('\t', " ")));
    }
    text
}

fn last<'a>(lines: &[&'a str], count: usize) -> Vec<&'a str> {
    lines[lines.len().saturating_sub(count)..].into()
}

/// The last lines of standard error. If it holds a long crash report, which has one of
/// `report_starts` in its first line, then that line and the solution's own calls.
fn telling_lines<'a>(stderr: &'a str, report_starts: &[&str]) -> Vec<&'a str> {
    const IN_LIBRARY_CALLS: [&str; 6] = [" in __", "../", "/usr/", "/lib/", "java.base/", "+0x"];
    let lines: Vec<&str> = stderr.trim().lines().collect();
    let starts_report = |line: &&str| report_starts.iter().any(|phrase| line.contains(phrase));
    let Some(start) = lines.iter().position(starts_report) else {
        return last(&lines, STDERR_LINES);
    };
    let is_call = |line: &&&str| line.trim().starts_with('#') || line.trim().starts_with("at ");
    let mut telling = Vec::new();
    // Where the program aborted itself, it has said why just before the report.
    if lines[start].contains("ABRT") {
        let is_its_own =
            |line: &&&str| !line.starts_with("==") && !line.starts_with("AddressSanitizer");
        let cause = lines[..start].iter().rfind(is_its_own);
        telling.extend(cause.map(|line| &line[line.rfind("Assertion").unwrap_or(0)..]));
    }
    telling.push(lines[start]);
    for call in lines[start..].iter().skip_while(|line| !is_call(line)).take_while(is_call) {
        if !IN_LIBRARY_CALLS.iter().any(|part| call.contains(part)) {
            telling.push(call);
        }
    }
    telling.truncate(STDERR_LINES);
    telling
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

    #[test]
    fn a_crash_report_shows_its_cause_and_the_solutions_own_line() {
        assert_eq!(telling_lines("1\n2\n3\n4\n5\n6\n\n", &[]), ["2", "3", "4", "5", "6"]);
        let report = "debug\n==1==ERROR: AddressSanitizer: overflow\nREAD\n  #0 f /usr/include/v.h:9\n  #1 main a.cpp:4\n\n  #0 b.cpp:1";
        assert_eq!(
            telling_lines(report, &["AddressSanitizer"]),
            ["==1==ERROR: AddressSanitizer: overflow", "  #1 main a.cpp:4"]
        );
    }
}
