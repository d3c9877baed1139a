//! Notes what looks odd in a set of tests.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::Result;

use super::Suite;
use crate::files::{self, some_of, text};
use crate::settings::Comparison;

/// No larger answer is read just to see whether it is blank.
const LARGEST_BLANK: u64 = 64 << 10;

pub fn note_unused(suite: &mut Suite, unused: &[&str]) {
    if !unused.is_empty() {
        let files = if unused.len() == 1 { "file" } else { "files" };
        suite.notes.push(format!("{} unused {files}: {}", unused.len(), some_of(unused)));
    }
}

pub fn note_blank_answers(suite: &mut Suite) {
    let mut blank = Vec::new();
    let mut answers = 0;
    for case in &suite.cases {
        let Some(answer) = &case.answer else { continue };
        answers += 1;
        if is_blank(answer) {
            blank.push(&case.name);
        }
    }
    let has_checker = suite.settings.comparison.as_ref().is_some_and(Comparison::has_program);
    if !blank.is_empty() && !has_checker {
        suite.are_all_answers_blank = blank.len() == answers;
        let answers = if blank.len() == 1 { "answer" } else { "answers" };
        suite.notes.push(format!("{} blank {answers}: {}", blank.len(), some_of(&blank)));
    }
}

fn is_blank(file: &Path) -> bool {
    let is_small = file.metadata().is_ok_and(|file| file.is_file() && file.len() < LARGEST_BLANK);
    is_small && text::read(file).is_ok_and(|text| text.trim_ascii().is_empty())
}

pub fn note_repeats(suite: &mut Suite) -> Result<()> {
    let mut first_by_hash = HashMap::new();
    let mut repeats = Vec::new();
    for (index, case) in suite.cases.iter().enumerate() {
        if !case.input.is_file() {
            continue;
        }
        let first = *first_by_hash.entry(hash(&case.input)?).or_insert(index);
        if first != index {
            repeats.push(format!("{} repeats {}", case.name, suite.cases[first].name));
        }
    }
    if !repeats.is_empty() {
        suite.notes.push(format!("the same input occurs twice: {}", some_of(&repeats)));
    }
    Ok(())
}

pub fn hash(file: &Path) -> Result<u64> {
    let mut input = BufReader::new(files::open(file)?);
    let mut hasher = DefaultHasher::new();
    while !input.fill_buf()?.is_empty() {
        hasher.write(input.buffer());
        input.consume(input.buffer().len());
    }
    Ok(hasher.finish())
}
