//! What a file's name says: its kind, and the problem that it is for.

use std::ops::Range;

use anyhow::{Context, Result};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::compile::language::Language;
use crate::files::{some_of, split};

const ARCHIVES: &str = "zip rar 7z tar gz tgz xz bz2";
/// The extensions of languages that pupils use and this judge does not have.
const OTHER_LANGUAGES: &str =
    "bas cs d dart dpr f90 go hs ipynb jl js kt lua ml php pl pyw r rb sb3 scala swift ts vb";
/// What lies beside a solution, and is never meant to be one.
const BY_PRODUCTS: &str = "in out ok ans o obj class cbp layout depend cscope_file_list";

#[derive(Clone, Copy, Debug, PartialEq)]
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

/// `Pixel Digits`, `pixel_digits` and `pixel-digits` are one name.
pub fn fold(name: &str) -> String {
    lowercase(name).replace(['-', '_', ' '], "")
}

/// The one of the problems' `names` that `name` means. `a+b` and `a-b` differ only as they are spelt.
pub fn find_problem<'a>(names: &'a [String], name: &str) -> Option<&'a String> {
    names
        .iter()
        .find(|known| *known == name)
        .or_else(|| names.iter().find(|known| fold(known) == fold(name)))
}

/// What stays of a name whatever its letter case, separators and Unicode form.
fn letters(text: &str) -> String {
    lowercase(text).replace(|letter| !is_in_word(letter), "")
}

/// macOS writes `ș` as a letter and an accent, and older Romanian keyboards give it a cedilla.
fn lowercase(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    String::from_iter(text.nfd()).to_lowercase().replace('\u{327}', "\u{326}")
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || !letter.is_ascii() && is_combining_mark(letter)
}

/// The known problems, each with the names that it goes by.
pub struct Problems {
    /// The first of a problem's names is its title.
    names: Vec<Vec<String>>,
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
        for own in all {
            let is_shared = |name: &String| {
                let owners =
                    all.iter().filter(|any| any.iter().any(|known| fold(known) == fold(name)));
                owners.count() > 1
            };
            let others = own[1..].iter().filter(|name| !is_shared(name));
            names.push([&own[0]].into_iter().chain(others).cloned().collect());
        }
        Self { names, with_grader: Vec::new(), marked }
    }

    pub fn title(&self, problem: usize) -> &str {
        &self.names[problem][0]
    }

    pub fn with_title(&self, title: &str) -> Option<usize> {
        self.called(title).filter(|&problem| fold(self.title(problem)) == fold(title))
    }

    pub fn require(&self, name: &str) -> Result<usize> {
        let titles = Vec::from_iter(self.names.iter().map(|names| &names[0]));
        self.called(name).with_context(|| {
            format!("there is no problem `{name}`; there are {}", some_of(&titles))
        })
    }

    pub fn has_grader(&self, problem: usize) -> bool {
        self.with_grader.contains(&problem)
    }

    /// The problem that has this very name.
    pub fn called(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        self.names.iter().position(|names| names.iter().any(|known| fold(known) == name))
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
        let words = Vec::from_iter(
            words(text).into_iter().map(|word| (letters(&text[word.clone()]), word)),
        );
        let mut found = Vec::new();
        for (problem, names) in self.names.iter().enumerate() {
            for name in names.iter().map(|name| letters(name)) {
                for place in (0..words.len()).filter_map(|first| spelling(&name, &words[first..])) {
                    found.push(Occurrence { problem, place, letters: name.len() });
                }
            }
        }
        let places = Vec::from_iter(found.iter().map(|own| own.place.clone()));
        found.retain(|Occurrence { place, .. }| {
            !places
                .iter()
                .any(|outer| outer != place && outer.start <= place.start && place.end <= outer.end)
        });
        found.sort_by_key(|own| own.place.start);
        found
    }
}

/// The places of the runs of letters and digits.
pub fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (start, letter) in text.char_indices().filter(|&(_, letter)| is_in_word(letter)) {
        let end = start + letter.len_utf8();
        match words.last_mut() {
            Some(word) if word.end == start => word.end = end,
            _ => words.push(start..end),
        }
    }
    words
}

/// The place of the first few `words`, if together they spell `name`.
fn spelling(mut name: &str, words: &[(String, Range<usize>)]) -> Option<Range<usize>> {
    for (word, place) in words {
        name = name.strip_prefix(word)?;
        if name.is_empty() {
            return Some(words[0].1.start..place.end);
        }
    }
    None
}
