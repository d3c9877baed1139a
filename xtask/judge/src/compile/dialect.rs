//! The dialects of each language, and which of them may take a source that the first refuses.

use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub flags: &'static str,
    /// What is said about a source that only this dialect takes.
    pub remark: Option<&'static str>,
    /// A compile takes seconds, so a dialect is tried only if it can make a difference.
    pub may_take: fn(&Refusal) -> bool,
}

/// Why the first dialect did not take a source.
pub struct Refusal<'a> {
    pub first_error: &'a str,
    pub source: &'a str,
}

impl Dialect {
    pub const fn new(flags: &'static str) -> Self {
        Self { flags, remark: None, may_take: |_| true }
    }

    const fn remarked(
        flags: &'static str,
        remark: &'static str,
        may_take: fn(&Refusal) -> bool,
    ) -> Self {
        Self { flags, remark: Some(remark), may_take }
    }
}

pub const OF_C: &[Dialect] = &[
    Dialect::new("-xc -std=gnu17"),
    Dialect::remarked("-xc -std=gnu2x", "needs C23", |_| true),
    // GCC takes the first of these flags, and Clang the others.
    Dialect::remarked(
        "-fpermissive -Wno-error=implicit-int -Wno-error=implicit-function-declaration -xc -std=gnu17",
        "is old C, which GCC 14 and later refuse; declare each type and function, as its warnings say",
        |refusal| refusal.first_error.contains("[-W"),
    ),
];

/// C++17 comes before the newer ones, since C++20 dropped `cin >> (s + 1)`.
pub const OF_CPP: &[Dialect] = &[
    Dialect::new("-xc++ -std=gnu++17"),
    Dialect::remarked("-xc++ -std=gnu++20", "needs C++20", may_be_newer),
    Dialect::remarked("-xc++ -std=gnu++2b", "needs C++23", may_be_newer),
    Dialect::remarked(
        "-xc++ -std=gnu++11",
        "needs C++11, and does not compile as C++17",
        may_be_older,
    ),
    Dialect::remarked(
        "-xc++ -std=gnu++14",
        "needs C++14, and does not compile as C++17",
        may_be_older,
    ),
];

/// `.C` means C++ to GCC, but on Windows it is the same as `.c`.
pub const C_IN_CAPITALS: Dialect =
    Dialect::remarked("-xc -std=gnu17", "is C, and does not compile as C++", has_only_headers_of_c);

pub const OBJECT_PASCAL: Dialect = Dialect::new("-Mobjfpc");
pub const DELPHI: Dialect = Dialect::new("-Mdelphi");
pub const DEFAULT_PASCAL: Dialect = Dialect::new("-Mfpc");
pub const OF_PASCAL: &[Dialect] = &[
    OBJECT_PASCAL,
    Dialect {
        remark: Some("needs Free Pascal's default mode, where `integer` has 16 bits"),
        ..DEFAULT_PASCAL
    },
];

/// A `Scanner.java` beside the source must not replace Java's own, so its helpers come second.
pub const OF_JAVA: &[Dialect] = &[Dialect::new(""), Dialect::new("-sourcepath {helpers}")];

/// The extensions that name a standard, as Kilonova's do, and the only flags that such a file gets.
pub const NAMED_STANDARDS: [(&str, &str); 5] = [
    ("cpp11", "-xc++ -std=c++11"),
    ("cpp14", "-xc++ -std=c++14"),
    ("cpp17", "-xc++ -std=c++17"),
    ("cpp20", "-xc++ -std=c++20"),
    ("cpp23", "-xc++ -std=c++2b"),
];

/// Each standard's name, and what an older GCC is asked for if it does not know that.
const OLDER: [(&str, &str); 4] =
    [("gnu17", "gnu11"), ("gnu++20", "gnu++2a"), ("gnu++17", "gnu++14"), ("gnu++14", "gnu++11")];

pub fn is_unknown_standard(said: &str) -> bool {
    said.lines()
        .next()
        .is_some_and(|line| line.contains("unrecognized command") && line.contains("-std="))
}

/// The same flags with the standard before theirs, if there is one to try.
pub fn with_older_standard(flags: &str) -> Option<String> {
    let (new, old) = OLDER.iter().find(|(new, _)| flags.ends_with(new))?;
    Some(flags.replace(new, old))
}

impl Refusal<'_> {
    /// Whether a `;` or a closing bracket is missing.
    fn is_of_punctuation(&self) -> bool {
        static MISSING: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"error: expected (.,. or )?['‘][;)}]['’]").expect("a valid pattern")
        });
        MISSING.is_match(self.first_error)
    }
}

fn may_be_newer(refusal: &Refusal) -> bool {
    // To C++17 these are plain names, after which it may expect punctuation.
    const NEW_SYNTAX: [&str; 8] =
        ["concept", "requires", "consteval", "constinit", "co_", "char8_t", "<=>", "__cplusplus"];
    !refusal.is_of_punctuation() || NEW_SYNTAX.iter().any(|word| refusal.source.contains(word))
}

/// Older standards declare fewer names, and of those that they alone have, pupils use only `gets`.
fn may_be_older(refusal: &Refusal) -> bool {
    let is_undeclared = refusal.first_error.contains("was not declared");
    !refusal.is_of_punctuation() && (!is_undeclared || refusal.first_error.contains("gets"))
}

fn has_only_headers_of_c(refusal: &Refusal) -> bool {
    let mut includes = refusal.source.lines().filter(|line| line.contains("include"));
    includes.all(|line| line.to_lowercase().contains(".h") && !line.contains("++"))
}
