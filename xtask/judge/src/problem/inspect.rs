//! Looks inside the tests: notes what is odd, and cleans what was saved oddly.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::Result;
use fs_err as fs;

use super::{Suite, layout};
use crate::compile::{self, language::Language};
use crate::files::{self, counted, scratch::Scratch, some_of, text};

/// No larger answer is read just to see whether it is blank.
const LARGEST_BLANK: u64 = 64 << 10;

/// A solution may lie among its tests, with what this judge saved for it.
pub fn note_unused(suite: &mut Suite, unused: &[&str]) {
    for &name in unused {
        let is_solution = Language::of(name).is_some() && !layout::may_be_a_tool(name);
        if !is_solution
            && !name.starts_with(".judge-")
            && !name.split('/').any(|part| part == layout::FAILURES)
        {
            suite.unused.push(name.into());
        }
    }
}

/// A compiler calls its program `a.out`, which is no answer to `a.in`.
pub fn is_compilers_output(file: &Path) -> bool {
    files::has_extension(file, "out") && compile::is_machine_code(file)
}

pub fn find_blank_answers(suite: &mut Suite) {
    for case in &suite.cases {
        if case.answer.as_deref().is_some_and(is_blank) {
            suite.blank_answers.push(case.name.clone());
        }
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
        let first = *first_by_hash.entry(files::hash(&case.input)?).or_insert(index);
        if first != index {
            repeats.push(format!("{} repeats {}", case.name, suite.cases[first].name));
        }
    }
    if !repeats.is_empty() {
        suite.notes.push(format!("the same input occurs twice: {}", some_of(&repeats)));
    }
    Ok(())
}

/// Gives each input that was saved in another way a copy with LF line ends, in plain UTF-8.
pub fn clean_inputs(suite: &mut Suite, scratch: &Scratch) -> Result<()> {
    let mut cleaned = Vec::new();
    for case in &mut suite.cases {
        if !case.input.is_file() || is_surely_clean(&case.input)? {
            continue;
        }
        let clean = text::with_lf(text::read(&case.input)?);
        // A file with a zero byte is no text, and every byte of it counts.
        if clean.contains(&0) || clean == fs::read(&case.input)? {
            continue;
        }
        case.cleaned_input = Some(scratch.file(&clean)?.into_temp_path().keep()?);
        cleaned.push(&case.name);
    }
    if !cleaned.is_empty() {
        let inputs = counted(&cleaned, "input");
        suite
            .notes
            .push(format!("solutions get LF line ends and plain UTF-8, which changes {inputs}"));
    }
    Ok(())
}

/// Such a file needs no cleaning, and so is never held in memory.
fn is_surely_clean(file: &Path) -> Result<bool> {
    let mut input = BufReader::with_capacity(64 << 10, fs::File::open(file)?);
    // No byte order mark starts with an ASCII byte.
    if input.fill_buf()?.first().is_some_and(|first| !first.is_ascii()) {
        return Ok(false);
    }
    while !input.fill_buf()?.is_empty() {
        let piece = input.buffer();
        if piece.contains(&b'\r') || piece.contains(&text::CTRL_Z) {
            return Ok(false);
        }
        input.consume(piece.len());
    }
    Ok(true)
}
