//! The one table of how each judge builds, times and rounds. A package is judged by the rules of
//! its home judge.

use super::compare::{Spacing, Words};
use super::points::Rounding;

#[derive(Debug)]
pub struct HomeRules {
    /// They are defined in C, C++, Rust and Pascal.
    pub macros: &'static [&'static str],
    pub java_property: Option<&'static str>,
    pub runs_pypy: bool,
    /// Python and Java get so many times the time limit.
    pub slow_language_factor: f64,
    pub pascal: PascalMode,
    /// A package may ask for other decimals.
    pub rounding: Rounding,
    /// How it compares outputs where a problem does not say.
    pub words: Words,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PascalMode {
    /// `integer` has 16 bits.
    Default,
    Object,
    /// Object Pascal, or else the default mode.
    Either,
    /// A `string` may be long. A source that does not compile so is tried as with `Either`.
    Delphi,
}

const fn rules(
    macros: &'static [&'static str],
    pascal: PascalMode,
    rounding: Rounding,
) -> HomeRules {
    HomeRules {
        macros,
        java_property: None,
        runs_pypy: false,
        slow_language_factor: 1.0,
        pascal,
        rounding,
        words: Words::PLAIN,
    }
}

pub const CMS: &HomeRules = &HomeRules {
    java_property: Some("eval=true"),
    words: Words { spacing: Spacing::Lines, ..Words::PLAIN },
    ..rules(&["EVAL"], PascalMode::Default, Rounding::OfTotal(0))
};
/// DOMjudge's defaults are the same.
pub const KATTIS: &HomeRules = &HomeRules {
    runs_pypy: true,
    words: Words { ignores_case: true, ..Words::PLAIN },
    ..rules(&[], PascalMode::Default, Rounding::None)
};
pub const KILONOVA: &HomeRules = &HomeRules {
    words: Words { spacing: Spacing::Layout, ..Words::PLAIN },
    ..rules(&["ONLINE_JUDGE", "KNOVA"], PascalMode::Object, Rounding::OfEachGroup(0))
};
pub const LIBRARY_CHECKER: &HomeRules =
    &rules(&["ONLINE_JUDGE"], PascalMode::Either, Rounding::None);
pub const POLYGON: &HomeRules = &HomeRules {
    java_property: Some("ONLINE_JUDGE=true"),
    ..rules(&["ONLINE_JUDGE"], PascalMode::Delphi, Rounding::None)
};
/// For tests that come from no judge.
pub const LOOSE: &HomeRules = &HomeRules {
    slow_language_factor: 2.0,
    ..rules(&["ONLINE_JUDGE"], PascalMode::Either, Rounding::None)
};

impl Default for &'static HomeRules {
    fn default() -> Self {
        LOOSE
    }
}
