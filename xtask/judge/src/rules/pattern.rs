//! Names with `*` in them.

use anyhow::Result;
use regex_lite::{Regex, escape};

#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl Pattern {
    /// `*` stands for anything, and every other character for itself.
    pub fn of_names(pattern: &str) -> Result<Self> {
        Ok(Self(Regex::new(&format!("^{}$", escape(pattern).replace(r"\*", ".*")))?))
    }

    /// As Kattis has them: `*` stays within one name of a path, `{a,b}` is a choice, and a folder
    /// stands for all that lies in it.
    pub fn of_paths(pattern: &str) -> Result<Self> {
        let pattern = Regex::new(r" *([{,}]) *")?.replace_all(pattern, "$1");
        let choices = escape(&pattern).replace(r"\{", "(?:").replace(',', "|").replace(r"\}", ")");
        Ok(Self(Regex::new(&format!("^(?:{})(/|$)", choices.replace(r"\*", "[^/]*")))?))
    }

    pub fn fits(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn only_a_star_is_special_in_a_name() {
        let pattern = Pattern::of_names("a.[1]*").unwrap();
        assert_eq!(
            ["a.[1]", "a.[1]/x", "ab[1]", "a.1", "xa.[1]"].map(|name| pattern.fits(name)),
            [true, true, false, false, false]
        );
        let pattern = Pattern::of_paths("*/{a, b }").unwrap();
        assert_eq!(
            ["x/a", "x/b/c", "x/ab", "x/y/a"].map(|name| pattern.fits(name)),
            [true, true, false, false]
        );
    }
}
