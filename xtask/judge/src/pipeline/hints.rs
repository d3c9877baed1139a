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
use crate::rules::compare::{Difference, Words};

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
        if let Some(words) = task.problem.words_of_ones_choice() {
            hints.extend(looser_comparison(words, difference, answer, output));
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

fn looser_comparison(
    words: Words,
    difference: &Difference,
    answer: &[u8],
    output: &[u8],
) -> Option<Hint> {
    let passes = |looser: Words| looser.difference(answer, output).is_none();
    if passes(Words { ignores_case: true, ..words }) {
        return Some(Hint::IgnoreCase);
    }
    // Two large whole numbers may be near each other, and one of them is still plainly wrong.
    let has_point = |offset: usize, text: &[u8]| {
        let is_in_word = |byte: &&u8| !byte.is_ascii_whitespace();
        let before = text[..offset].iter().rev().take_while(is_in_word);
        before.chain(text[offset..].iter().take_while(is_in_word)).any(|&byte| byte == b'.')
    };
    if !has_point(difference.offsets[0], answer) && !has_point(difference.offsets[1], output) {
        return None;
    }
    let allows =
        |&error: &f64| passes(Words { absolute: Some(error), relative: Some(error), ..words });
    TOLERANCES.into_iter().find(allows).map(Hint::Tolerance)
}
