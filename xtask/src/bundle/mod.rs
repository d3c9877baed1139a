//! Joins a crate and its libraries into one file that means the same.

mod compact;
mod diagnostics;
mod flatten;
mod items;
pub mod light;
mod load;
mod macros;
mod manifest;
#[cfg(test)]
mod memchr;
mod mentions;
mod prune;
mod refuse;
mod rewrite;
mod strip;
mod tokens;

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use self::load::Loader;
use crate::workspace::Problem;

pub struct Bundle {
    pub source: String,
    /// What was left out to make it fit, beyond what is never needed.
    pub left_out: Vec<&'static str>,
    /// Whether it does only what a judge asks for.
    pub is_judge_only: bool,
}

/// The judge that a bundle is for.
pub struct Destination<'a> {
    pub most_bytes: usize,
    /// The names of the crates that it has.
    pub provided: &'a [String],
    /// The arguments that offer those crates to a compiler.
    pub externs: &'a [OsString],
}

/// How much of the libraries a bundle keeps. Each but the first sets one more `cfg`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Content {
    Everything,
    JudgeOnly,
    SlowNumbers,
}

/// Which part loses its spaces and line ends.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Squeezed {
    Nothing,
    Libraries,
    Everything,
}

/// The forms, from the fullest to the smallest.
const FORMS: [(Content, &[Squeezed]); 3] = [
    (Content::Everything, &[Squeezed::Nothing, Squeezed::Libraries, Squeezed::Everything]),
    (Content::JudgeOnly, &[Squeezed::Libraries, Squeezed::Everything]),
    (Content::SlowNumbers, &[Squeezed::Everything]),
];

/// The fullest form that fits, or else the smallest.
pub fn fit(
    problem: &Problem,
    has_flags: bool,
    destination: &Destination,
    scratch: &Path,
) -> Result<Bundle> {
    let mut bundle = Bundle { source: String::new(), left_out: Vec::new(), is_judge_only: false };
    for (content, mut spacings) in FORMS {
        // Only the flags are worth more than readable code.
        if content == Content::Everything && !has_flags {
            spacings = &[Squeezed::Nothing, Squeezed::Libraries];
        }
        let mut loader = Loader::new(content, problem.workspace.root());
        let whole = flatten::program(problem, destination.provided, None, &mut loader)?;
        let (source, squeezed) =
            smallest_needed(problem, &whole, &loader, spacings, destination, scratch)?;
        let left_out = squeezed.left_out().into_iter().chain(content.left_out()).collect();
        bundle = Bundle { source, left_out, is_judge_only: content >= Content::JudgeOnly };
        if bundle.source.len() <= destination.most_bytes {
            break;
        }
    }
    Ok(bundle)
}

/// The code that the program reaches, in the first of the `spacings` that fits, or else the last.
fn smallest_needed(
    problem: &Problem,
    whole: &syn::File,
    loader: &Loader,
    spacings: &[Squeezed],
    destination: &Destination,
    scratch: &Path,
) -> Result<(String, Squeezed)> {
    let own_library = manifest::library_of(problem.package).map(|library| library.name.as_str());
    let reached = prune::unreached(whole, destination.externs, scratch)?;
    refuse::what_would_change(&reached, whole, loader)?;
    let formatted = compact::reindent(&prettyplease::unparse(&reached))?;
    let mut chosen = (String::new(), Squeezed::Nothing);
    for &squeezed in spacings {
        let source = match squeezed {
            Squeezed::Nothing => formatted.clone(),
            Squeezed::Libraries => compact::squeeze_libraries(&formatted, own_library)?,
            Squeezed::Everything => compact::squeeze(&formatted)?,
        };
        let fits = source.len() <= destination.most_bytes;
        chosen = (source, squeezed);
        if fits {
            break;
        }
    }
    Ok(chosen)
}

impl Squeezed {
    fn left_out(self) -> Option<&'static str> {
        match self {
            Self::Nothing => None,
            Self::Libraries => Some("the spaces in the libraries"),
            Self::Everything => Some("the indentation and the spaces between tokens"),
        }
    }
}

impl Content {
    fn left_out(self) -> Vec<&'static str> {
        const UNUSED: &str = "what a judge never uses (the flags, remarks on the input, UTF-16)";
        match self {
            Self::Everything => Vec::new(),
            Self::JudgeOnly => vec![UNUSED],
            Self::SlowNumbers => vec![UNUSED, "the fastest reading of numbers"],
        }
    }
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
