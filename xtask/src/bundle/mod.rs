//! Joins a crate and its libraries into one file that means the same.

mod compact;
mod flatten;
mod items;
mod macros;
#[cfg(test)]
mod memchr;
mod mentions;
mod prune;
mod refuse;
mod rewrite;
mod strip;
mod tokens;

use std::ffi::OsStr;
use std::path::Path;

use anyhow::Result;

use crate::workspace::Problem;

pub struct Bundle {
    pub source: String,
    /// What was left out to make it fit, beyond what is never needed.
    pub left_out: Vec<&'static str>,
    /// Whether it does only what a judge asks for.
    pub is_judge_only: bool,
}

const SAVINGS: [&str; 3] = [
    "the indentation",
    "the spaces between tokens",
    "what a judge never uses (the flags, warnings, UTF-16), and the fastest reading of numbers",
];

/// The fullest form within `most_bytes`, or else the smallest.
pub fn fit(problem: &Problem, most_bytes: usize, rustc: &OsStr, scratch: &Path) -> Result<Bundle> {
    let formatted = |is_judge_only| {
        let file = prune::unreached(&flatten::program(problem, is_judge_only)?, rustc, scratch)?;
        refuse::what_would_change(&file)?;
        anyhow::Ok(prettyplease::unparse(&file))
    };
    let full = formatted(false)?;
    let forms =
        [compact::reindent(&full, "\t")?, compact::reindent(&full, "")?, compact::squeeze(&full)?];
    let (savings, source) =
        match forms.into_iter().enumerate().find(|(_, form)| form.len() <= most_bytes) {
            Some(form) => form,
            None => (SAVINGS.len(), compact::squeeze(&formatted(true)?)?),
        };
    Ok(Bundle {
        source,
        left_out: SAVINGS[..savings].into(),
        is_judge_only: savings == SAVINGS.len(),
    })
}

/// The plain solution, comments and all, with a `main` that suits every edition.
pub fn plain(solution: &str, files: Option<&str>, stack_mb: u64) -> Bundle {
    let answer = match stack_mb {
        mb @ 1.. => format!(
            "// A thread of its own gives the recursion a deep stack.\n    \
             let thread = std::thread::Builder::new().stack_size({mb} << 20);\n    \
             let answer = thread.spawn(move || solve(&input)).unwrap().join().unwrap();"
        ),
        0 => "let answer = solve(&input);".into(),
    };
    let (read, write) = match files {
        Some(name) => (
            format!("let input = std::fs::read_to_string(\"{name}.in\").unwrap();"),
            format!("std::fs::write(\"{name}.out\", answer + \"\\n\").unwrap();"),
        ),
        None => (
            "let mut input = String::new();\n    \
             std::io::Read::read_to_string(&mut std::io::stdin(), &mut input).unwrap();"
                .into(),
            "println!(\"{}\", answer);".into(),
        ),
    };
    let source = format!("{solution}\nfn main() {{\n    {read}\n    {answer}\n    {write}\n}}\n");
    Bundle { source, left_out: Vec::new(), is_judge_only: true }
}

/// Names the functions that a bundle has of `memchr`, if the compiler missed one.
pub fn missing_from_memchr(said: &str) -> Option<String> {
    let mut errors = said.lines().filter(|line| line.starts_with("error"));
    let error = errors.find(|line| line.contains("memchr") || line.contains("`memmem`"))?;
    let names = flatten::MEMCHR
        .lines()
        .filter_map(|line| line.strip_prefix("pub fn ")?.split(['(', '<']).next());
    Some(format!("a bundle's `memchr` has only {} ({error})", names.collect::<Vec<_>>().join(", ")))
}
