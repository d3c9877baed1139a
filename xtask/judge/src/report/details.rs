//! The lines under the one failure that is explained.

use super::explain::SavedPaths;
use crate::files::shown::{escaped, escaped_lines, excerpt, padding, printable, quoted, widest};
use crate::pipeline::evidence::{Evidence, Line, Start};
use crate::pipeline::{Fault, Hint, Judgement, Outcome};

/// A longer input is only named, and a longer answer or output is not shown whole.
const INPUT_LINES: usize = 25;
const OUTPUT_LINES: usize = 8;
const OUTPUT_COLUMNS: usize = 36;
const WARNING_LINES: usize = 12;
const DIALOGUE_LINES: usize = 8;
const STDERR_LINES: usize = 5;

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
    text.extend(evidence.hints.iter().map(hint));
    if let Some(command) = &saved.right_working {
        text += &format!("  right working: {command} {path}\n");
    }
    text
}

fn hint(hint: &Hint) -> String {
    match hint {
        Hint::IgnoreCase => {
            "  only letter case differs; if the problem allows that, add --ignore-case\n".into()
        }
        Hint::Tolerance(error) => {
            format!(
                "  the numbers are near; if the problem allows that, add --tolerance {error:e}\n"
            )
        }
        Hint::MoreDigits => "  the number is right as far as it goes; print more digits\n".into(),
        Hint::LookAlike { text, line, character } => {
            format!("  {text} has {character} on line {line}; if it was pasted, type that again\n")
        }
    }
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
    text + &warnings(judgement, warning_lines)
}

/// The first few `lines` of the compiler's warnings.
pub fn warnings(judgement: &Judgement, lines: usize) -> String {
    let Ok(program) = &judgement.program else { return String::new() };
    excerpt("compiler warnings", program.warnings.lines().take(lines))
}

/// Both whole if they are short, and else the lines that differ, or the start of each.
fn answer_and_output(outcome: &Outcome, evidence: &Evidence) -> String {
    let Some(answer) = &evidence.answer else { return String::new() };
    let output = evidence.output.as_ref().filter(|output| !output.is_blank());
    let differs = matches!(outcome.fault.as_deref(), Some(Fault::Differs(_)));
    let is_one_word =
        |start: &Start| start.is_whole && start.text.split_ascii_whitespace().count() <= 1;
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
    let lines = Vec::from_iter(
        start.text.trim_ascii_end().lines().map(|line| escaped_lines(line.trim_ascii_end())),
    );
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
        let sign = if left.split_ascii_whitespace().eq(right.split_ascii_whitespace()) {
            ' '
        } else {
            '>'
        };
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
