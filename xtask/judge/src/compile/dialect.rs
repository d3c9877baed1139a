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
    /// False only for a name that is nowhere in the headers of the newest standard.
    pub newest_headers_may_hold: &'a dyn Fn(&str) -> bool,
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

pub const NEWEST_CPP: &str = "-xc++ -std=gnu++2b";

/// C++17 comes before the newer ones, since C++20 dropped `cin >> (s + 1)`.
pub const OF_CPP: &[Dialect] = &[
    Dialect::new("-xc++ -std=gnu++17"),
    Dialect::remarked("-xc++ -std=gnu++20", "needs C++20", may_be_newer),
    Dialect::remarked(NEWEST_CPP, "needs C++23", may_be_newer),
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

    /// Whether a header is not found. No other dialect would find it.
    pub fn is_of_a_missing_file(&self) -> bool {
        self.first_error.contains("No such file") || self.first_error.contains("file not found")
    }

    /// The name that GCC or Clang does not know, without its namespace.
    fn unknown_name(&self) -> Option<&str> {
        static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
            let before =
                "no member named|no template named|undeclared identifier|unknown type name";
            let after = "was not declared|has not been declared|is not a member|in namespace|does not name a";
            let name = r"['‘](?:\w+::)*(\w+)['’]";
            Regex::new(&format!("(?:{before}) {name}|error: {name} (?:{after})"))
                .expect("a valid pattern")
        });
        let found = UNKNOWN.captures(self.first_error)?;
        Some(found.get(1).or(found.get(2))?.as_str())
    }
}

fn may_be_newer(refusal: &Refusal) -> bool {
    // To C++17 these are plain names, after which it may expect punctuation.
    const NEW_SYNTAX: [&str; 9] = [
        "concept",
        "requires",
        "consteval",
        "constinit",
        "co_",
        "char8_t",
        "<=>",
        "__cplusplus",
        "__cpp_",
    ];
    if NEW_SYNTAX.iter().any(|word| refusal.source.contains(word)) {
        return true;
    }
    // A header of the user's own may declare anything for a newer standard.
    let has_own_header =
        refusal.source.lines().any(|line| line.contains("include") && line.contains('"'));
    match refusal.unknown_name() {
        Some(name) => has_own_header || (refusal.newest_headers_may_hold)(name),
        None => !refusal.is_of_punctuation(),
    }
}

fn may_be_older(refusal: &Refusal) -> bool {
    /// What only older standards declare.
    const REMOVED: [&str; 9] = [
        "gets",
        "random_shuffle",
        "auto_ptr",
        "bind1st",
        "bind2nd",
        "ptr_fun",
        "mem_fun",
        "unary_function",
        "binary_function",
    ];
    match refusal.unknown_name() {
        Some(name) => REMOVED.contains(&name),
        None => !refusal.is_of_punctuation(),
    }
}

fn has_only_headers_of_c(refusal: &Refusal) -> bool {
    let mut includes = refusal.source.lines().filter(|line| line.contains("include"));
    includes.all(|line| line.to_lowercase().contains(".h") && !line.contains("++"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_standard_is_tried_only_for_a_name_that_it_may_have() {
        for (error, is_newer, is_older) in [
            ("‘totl’ was not declared in this scope; did you mean ‘ranges’?", false, false),
            ("‘class std::vector<int>’ has no member named ‘pushback’", false, false),
            ("‘vectr’ does not name a type", false, false),
            ("use of undeclared identifier 'totl'", false, false),
            ("‘std::ranges’ has not been declared", true, false),
            ("‘gets’ was not declared in this scope", false, true),
            ("expected ‘;’ before ‘cout’", false, false),
            ("reference to ‘data’ is ambiguous", true, true),
        ] {
            let first_error = &format!("a.cpp:1:1: error: {error}");
            let refusal = Refusal {
                first_error,
                source: "",
                newest_headers_may_hold: &|name| name == "ranges",
            };
            assert_eq!(
                [may_be_newer(&refusal), may_be_older(&refusal)],
                [is_newer, is_older],
                "{error}"
            );
        }
    }
}
