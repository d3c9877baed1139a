//! What a file's name says: its kind, and the problem that it is for.

use std::ops::Range;

use anyhow::{Context, Result};

use crate::compile::language::Language;
use crate::files::{some_of, split};
use crate::rules::words::{self, key};

const ARCHIVES: &str = "zip rar 7z tar gz tgz xz bz2";
/// The extensions of languages that pupils use and this judge does not have.
const OTHER_LANGUAGES: &str =
    "bas cs d dart dpr f90 go hs ipynb jl js kt lua ml php pl pyw r rb sb3 scala swift ts vb";
/// What lies beside a solution, and is never meant to be one.
const BY_PRODUCTS: &str = "in out ok ans o obj class cbp layout depend cscope_file_list";

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Source,
    /// A source that Notepad has called `sum.cpp.txt`.
    Notepad,
    OtherLanguage,
    /// One that was not opened. The files in any other are listed in its place.
    Archive,
    ByProduct,
    Other,
}

impl FileKind {
    pub fn of(name: &str) -> Self {
        let (stem, extension) = split_extension(split(name).1);
        let is_in = |list: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(extension));
        if Language::of(name).is_some() {
            Self::Source
        } else if is_in("txt") && Language::of(stem).is_some() {
            Self::Notepad
        } else if is_in(OTHER_LANGUAGES) {
            Self::OtherLanguage
        } else if is_in(ARCHIVES) {
            Self::Archive
        } else if is_in(BY_PRODUCTS) {
            Self::ByProduct
        } else {
            Self::Other
        }
    }

    pub fn is_source(self) -> bool {
        matches!(self, Self::Source | Self::Notepad)
    }

    /// Whether a source may include or import it.
    pub fn may_be_needed(self) -> bool {
        !matches!(self, Self::ByProduct | Self::Archive)
    }

    /// Whether a pupil may have meant it as a solution, so that it must be judged or named.
    pub fn may_be_work(self) -> bool {
        !matches!(self, Self::ByProduct | Self::Other)
    }
}

pub fn language_of(name: &str) -> Option<&'static Language> {
    Language::of(name).or_else(|| Language::of(split_extension(name).0))
}

pub fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

/// A file's name without its folders and extensions, of which `sum.cpp.txt` has two.
pub fn bare_name(path: &str) -> &str {
    let mut name = split_extension(split(path).1).0;
    while FileKind::of(name) == FileKind::Source || name.ends_with(".tar") {
        name = split_extension(name).0;
    }
    name
}

pub fn is_zip(name: &str) -> bool {
    split_extension(name).1.eq_ignore_ascii_case("zip")
}

/// An opened zip is a folder that is called as the zip's stem.
pub fn folder_name(part: &str) -> &str {
    if is_zip(part) { split_extension(part).0 } else { part }
}

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

/// The one of the problems' `names` that `name` means. `a+b` and `a-b` differ only as they are spelt.
pub fn find_problem<'a>(names: &'a [String], name: &str) -> Option<&'a String> {
    names
        .iter()
        .find(|known| *known == name)
        .or_else(|| names.iter().find(|known| key(known) == key(name)))
}

/// The known problems, each with the names that it goes by.
pub struct Problems {
    titles: Vec<String>,
    /// The key of each name, with the index of its problem.
    names: Vec<(String, usize)>,
    /// The indices of those whose solutions have no `main`, since a grader calls them.
    pub with_grader: Vec<usize>,
    /// So many of them, from the first, are to be marked.
    pub marked: usize,
}

/// What a text says of the problem that it is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mention {
    Of(usize),
    /// The longest names in it are of two problems.
    Unclear,
}

impl Mention {
    pub fn problem(self) -> Option<usize> {
        match self {
            Self::Of(problem) => Some(problem),
            Self::Unclear => None,
        }
    }
}

/// A problem's name among the words of a text.
pub struct Occurrence {
    pub problem: usize,
    pub place: Range<usize>,
    /// The length of the name.
    pub letters: usize,
}

impl Problems {
    /// Each of `all` is a problem's title, and then its other names. Such a name is dropped if
    /// another problem has it too.
    pub fn new(all: &[Vec<String>], marked: usize) -> Self {
        let mut names = Vec::new();
        for (problem, its_names) in all.iter().enumerate() {
            let is_shared = |name: &String| {
                all.iter().filter(|any| find_problem(any, name).is_some()).count() > 1
            };
            let others = its_names[1..].iter().filter(|name| !is_shared(name));
            names.extend(others.chain(&its_names[..1]).map(|name| (key(name), problem)));
        }
        names.retain(|(name, _)| !name.is_empty());
        Self {
            titles: all.iter().map(|names| names[0].clone()).collect(),
            names,
            with_grader: Vec::new(),
            marked,
        }
    }

    pub fn title(&self, problem: usize) -> &str {
        &self.titles[problem]
    }

    pub fn with_title(&self, title: &str) -> Option<usize> {
        self.called(title).filter(|&problem| key(self.title(problem)) == key(title))
    }

    pub fn require(&self, name: &str) -> Result<usize> {
        self.called(name).with_context(|| {
            format!("there is no problem `{name}`; there are {}", some_of(&self.titles))
        })
    }

    pub fn has_grader(&self, problem: usize) -> bool {
        self.with_grader.contains(&problem)
    }

    /// The problem that has this very name.
    pub fn called(&self, name: &str) -> Option<usize> {
        let wanted = key(name);
        let by_key =
            || self.names.iter().find(|(known, _)| *known == wanted).map(|&(_, problem)| problem);
        self.titles.iter().position(|title| title.eq_ignore_ascii_case(name)).or_else(by_key)
    }

    /// The problem of the longest name that is one or more whole words of `text`.
    pub fn mentioned_in(&self, text: &str) -> Option<Mention> {
        let all = self.occurrences(text);
        let longest = all.iter().max_by_key(|found| found.letters)?;
        let is_rival = |other: &Occurrence| {
            other.letters == longest.letters && other.problem != longest.problem
        };
        Some(if all.iter().any(is_rival) { Mention::Unclear } else { Mention::Of(longest.problem) })
    }

    /// Each name that is one or more whole words of `text`, and no part of a longer one there.
    pub fn occurrences(&self, text: &str) -> Vec<Occurrence> {
        let words = words::words(text);
        let mut found = Vec::new();
        for first in 0..words.len() {
            let mut run = String::new();
            for word in &words[first..] {
                run += &word.key;
                for &(_, problem) in self.names.iter().filter(|(name, _)| *name == run) {
                    found.push(Occurrence {
                        problem,
                        place: words[first].place.start..word.place.end,
                        letters: run.len(),
                    });
                }
            }
        }
        let places = Vec::from_iter(found.iter().map(|own| own.place.clone()));
        found.retain(|Occurrence { place, .. }| {
            !places
                .iter()
                .any(|outer| outer != place && outer.start <= place.start && place.end <= outer.end)
        });
        found
    }
}
