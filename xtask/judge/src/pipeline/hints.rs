//! Looks for causes of a failure that are hard to see in it.

use std::io::Read;

use anyhow::Result;
use fs_err as fs;
use memchr::memmem;

use super::case::Judged;
use super::evidence::Hint;
use super::{Fault, Task};
use crate::problem::Case;
use crate::process::MB;
use crate::rules::compare::Words;
use crate::settings::Comparison;

/// What a web page or a word processor puts in place of plain text.
const LOOK_ALIKES: [(&str, &str); 5] = [
    ("\u{A0}", "a no-break space (U+00A0)"),
    ("\u{202F}", "a narrow no-break space (U+202F)"),
    ("\u{2009}", "a thin space (U+2009)"),
    ("\u{200B}", "a zero-width space (U+200B)"),
    ("\u{2212}", "a typographic minus (U+2212)"),
];
/// The usual ones, the strictest first.
const TOLERANCES: [f64; 5] = [1e-9, 1e-6, 1e-5, 1e-4, 1e-3];

pub fn find(task: &Task, case: &Case, judged: &Judged) -> Result<Vec<Hint>> {
    let answer = judged.answer.as_deref().unwrap_or_default();
    let output = judged.run.output();
    // A pasted input is short, and a long one is never held in memory.
    let mut input = Vec::new();
    fs::File::open(case.text_input())?.take(MB).read_to_end(&mut input)?;
    let mut hints = Vec::from_iter(look_alike("the input", &input));
    if let Some(Fault::Differs(difference)) = judged.outcome.fault.as_deref() {
        hints.extend(look_alike("the right answer", answer));
        hints.extend(look_alike("the output", output));
        if matches!(&task.problem.comparison, Comparison::Words { words, .. } if words.has_tolerance())
        {
            let (expected, got) =
                word_pairs(answer, output).nth(difference.word - 1).unwrap_or_default();
            hints.extend(
                (!difference.is_in_spacing && is_cut_short(expected, got))
                    .then_some(Hint::MoreDigits),
            );
        }
        if let Some(words) = task.problem.words_of_ones_choice() {
            let passes = |looser: Words| looser.difference(answer, output).is_none();
            if passes(Words { ignores_case: true, ..words }) {
                hints.push(Hint::IgnoreCase);
            } else if !words.has_tolerance() && differ_only_in_fractions(answer, output) {
                let allows = |&error: &f64| {
                    passes(Words { absolute: Some(error), relative: Some(error), ..words })
                };
                hints.extend(TOLERANCES.into_iter().find(allows).map(Hint::Tolerance));
            }
        }
    }
    Ok(hints)
}

fn look_alike(text: &'static str, bytes: &[u8]) -> Option<Hint> {
    let found = LOOK_ALIKES
        .iter()
        .filter_map(|(own, name)| Some((memmem::find(bytes, own.as_bytes())?, *name)));
    let (offset, character) = found.min()?;
    let line = 1 + memchr::memchr_iter(b'\n', &bytes[..offset]).count();
    Some(Hint::LookAlike { text, line, character })
}

fn word_pairs<'a>(
    answer: &'a [u8],
    output: &'a [u8],
) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
    let words =
        |text: &'a [u8]| text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words(answer).zip(words(output))
}

/// Where the answer is a whole number, one that is only near it is plainly wrong.
fn differ_only_in_fractions(answer: &[u8], output: &[u8]) -> bool {
    word_pairs(answer, output)
        .all(|(expected, got)| expected.eq_ignore_ascii_case(got) || expected.contains(&b'.'))
}

/// Whether `got` is the number that is `expected`, rounded to the digits that it has.
fn is_cut_short(expected: &[u8], got: &[u8]) -> bool {
    let got = String::from_utf8_lossy(got).to_lowercase();
    let (Ok(expected), Ok(number)) =
        (String::from_utf8_lossy(expected).parse::<f64>(), got.parse::<f64>())
    else {
        return false;
    };
    let (digits, exponent) = got.split_once('e').unwrap_or((&got, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let last_digit = 10_f64.powf(exponent.parse::<f64>().unwrap_or_default() - decimals as f64);
    // `2` for `2.4` comes from a division of whole numbers, but C++ prints `123457` for `123456.7`.
    let is_meant_as_a_fraction = decimals > 0 || digits.len() >= 6;
    is_meant_as_a_fraction && (expected - number).abs() <= 0.51 * last_digit
}
