//! Faults in words that a pupil can act on.

use std::io::Read;
use std::path::Path;

use anyhow::Result;

use super::terminal::{bad, excerpt, harmless, printable, shell_path};
use crate::compile::{COMPILER_LIMITS, NotBuilt, Program};
use crate::files::text;
use crate::judge::Task;
use crate::judge::compare::{CONTEXT, Difference};
use crate::judge::outcome::{Fault, Outcome};
use crate::process::{Ending, Limit, Limits};
use crate::suite::settings::MB;
use crate::suite::{self as cases, Case};

/// One line on what went wrong, or nothing.
pub fn reason(task: &Task, program: &Program, outcome: &Outcome) -> String {
    let name = task.files.as_deref().unwrap_or_default();
    let reason = match outcome.fault.as_deref() {
        None => return String::new(),
        Some(Fault::Flooded(file, most)) => {
            format!("wrote more than {} MB to {}", megabytes(*most), harmless(file))
        }
        Some(Fault::Ended(Ending::Exceeded(limit))) => {
            exceeded(*limit, program.limits(task.limits))
        }
        Some(Fault::Ended(Ending::Exited(status))) => format!("ended with exit status: {status}"),
        Some(Fault::Ended(Ending::Killed(cause) | Ending::NotStarted(cause))) => {
            format!("ended with {cause}")
        }
        Some(Fault::NotRefused) => "should refuse this input and write nothing".into(),
        Some(Fault::NoAnswer { printed }) => match (printed, outcome.lacks_file) {
            (true, true) => "printed its answer".into(),
            (false, true) => "wrote nothing".into(),
            (true, false) => format!("printed its answer, and left {name}.out empty"),
            (false, false) => format!("left {name}.out empty"),
        },
        Some(Fault::Differs(found)) => difference(found),
        Some(Fault::Rejected(rejection)) => {
            let words: Vec<_> = rejection.message.split_whitespace().collect();
            let said = if words.is_empty() {
                "the checker refuses it".into()
            } else {
                printable(words.join(" "), 250)
            };
            said + if rejection.is_partial { " (partial points count as WA)" } else { "" }
        }
    };
    if outcome.lacks_file {
        format!("{reason}; this problem reads {name}.in and writes {name}.out")
    } else {
        reason
    }
}

pub fn exceeded(limit: Limit, limits: Limits) -> String {
    match limit {
        Limit::Cpu => format!("used more than {} ms of CPU time", limits.time.as_millis()),
        Limit::Wall(wall) => format!("was still running after {:.1} s", wall.as_secs_f64()),
        Limit::Memory => format!("used more than {} MB", megabytes(limits.memory)),
    }
}

/// With one decimal at most.
pub fn megabytes(bytes: u64) -> f64 {
    (bytes as f64 / MB as f64 * 10.0).round() / 10.0
}

fn difference(Difference { word, alike, expected, got }: &Difference) -> String {
    let is_cut = *alike > CONTEXT;
    let show = |word: &Option<Vec<u8>>| match word {
        Some(word) => {
            format!("`{}{}`", if is_cut { "…" } else { "" }, printable(word, 2 * CONTEXT))
        }
        None => "the end of the output".to_string(),
    };
    let word = if *word > 1 { format!(" at word {word}") } else { String::new() };
    let character =
        if is_cut { format!(" (character {} differs)", alike + 1) } else { String::new() };
    format!("expected {}{word}, got {}{character}", show(expected), show(got))
}

/// A verdict, if it deserves one, and a short reason, if the compiler's words are not the reason.
pub fn not_built(failure: &NotBuilt) -> (&'static str, String) {
    match failure {
        NotBuilt::Refused { is_code_page: false, .. } => ("CE", String::new()),
        NotBuilt::Refused { .. } => {
            ("CE", "it is saved in a Windows code page; save it as UTF-8".into())
        }
        NotBuilt::CompilerExceeded(limit) => {
            ("CE", format!("the compiler {}", exceeded(*limit, COMPILER_LIMITS)))
        }
        NotBuilt::NoCompiler(name) => {
            ("not judged", format!("cannot run `{name}`; is it installed?"))
        }
        NotBuilt::Unusable(reason) => ("not judged", harmless(reason)),
    }
}

pub fn compiler_errors(failure: &NotBuilt) -> String {
    let NotBuilt::Refused { said, .. } = failure else { return String::new() };
    // Warnings may come first, and push the error out of sight.
    let lines: Vec<_> = said.lines().collect();
    let first = lines.iter().position(|line| line.to_lowercase().contains("error")).unwrap_or(0);
    excerpt(
        "the compiler says",
        lines.into_iter().skip(if first < 20 { 0 } else { first }).take(30),
    )
}

pub fn headline(task: &Task, program: &Program, case: &Case, outcome: &Outcome) -> String {
    let label = if case.is_unchecked() { " (no answer to compare)" } else { "" };
    let (verdict, reason) = (bad(outcome.verdict().code()), reason(task, program, outcome));
    format!("{verdict} {}{label}: {reason}\n", harmless(&case.name))
}

/// What helps to understand a failure, beyond its headline. `input` is where the reader finds it.
pub fn details(program: &Program, case: &Case, outcome: &Outcome, input: &Path) -> Result<String> {
    const SMALL: usize = 500;
    let (path, mut start) = (shell_path(input), Vec::new());
    cases::open(&case.input)?.take(SMALL as u64 + 1).read_to_end(&mut start)?;
    let shown = String::from_utf8_lossy(&start);
    let mut text = if (1..=SMALL).contains(&start.len()) && shown.lines().count() <= 25 {
        excerpt(&format!("input, from {path}"), shown.lines())
    } else {
        format!("  input: {path}\n")
    };
    if let Some(answer) = &case.answer
        && !matches!(outcome.fault.as_deref(), Some(Fault::Differs(_)))
    {
        text += &format!("  right answer: {}\n", printable(text::read(answer)?.trim_ascii(), 60));
    }
    text += &excerpt("end of standard error", last_words(&outcome.stderr));
    Ok(text + &excerpt("compiler warnings", program.warnings.lines().take(12)))
}

/// The last lines, unless they end a long crash report: then its start, and the solution's own calls.
fn last_words(stderr: &str) -> Vec<&str> {
    const SHOWN: usize = 5;
    let lines: Vec<_> = stderr.trim().lines().collect();
    let is_report = |line: &&str| {
        line.contains("ERROR: AddressSanitizer") || line.starts_with("Exception in thread")
    };
    let Some(start) = lines.iter().position(is_report) else {
        return lines[lines.len().saturating_sub(SHOWN)..].into();
    };
    let is_call = |line: &&str| line.trim().starts_with('#') || line.trim().starts_with("at ");
    let is_own = |line: &&str| {
        !["../", "/usr/", "/lib/", "java.base/", "+0x"].iter().any(|part| line.contains(part))
    };
    let calls =
        lines[start..].iter().copied().skip_while(|line| !is_call(line)).take_while(is_call);
    [lines[start]].into_iter().chain(calls.filter(is_own)).take(SHOWN).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::compare;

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
            let found = compare::difference(expected.as_bytes(), got.as_bytes(), None).unwrap();
            assert_eq!(difference(&found), words);
        }
    }

    #[test]
    fn a_crash_report_shows_its_cause_and_the_solutions_own_line() {
        assert_eq!(last_words("1\n2\n3\n4\n5\n6\n\n"), ["2", "3", "4", "5", "6"]);
        let report = "debug\n==1==ERROR: AddressSanitizer: overflow\nREAD\n  #0 f /usr/include/v.h:9\n  #1 main a.cpp:4\n\n  #0 b.cpp:1";
        assert_eq!(
            last_words(report),
            ["==1==ERROR: AddressSanitizer: overflow", "  #1 main a.cpp:4"]
        );
    }
}
