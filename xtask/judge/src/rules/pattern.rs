//! Names with `*` in them.

use anyhow::{Context, Result};
use glob::MatchOptions;

#[derive(Clone, Debug)]
pub struct Pattern {
    choices: Vec<glob::Pattern>,
    is_of_paths: bool,
}

impl Pattern {
    /// `*` stands for anything, and every other character for itself.
    pub fn of_names(pattern: &str) -> Result<Self> {
        Ok(Self { choices: vec![with_only_stars(pattern)?], is_of_paths: false })
    }

    /// `*` stays within one name of a path, `{a,b}` is a choice, and a folder stands for all that
    /// lies in it.
    pub fn of_paths(pattern: &str) -> Result<Self> {
        let mut choices = Vec::new();
        let mut pending = vec![pattern.to_string()];
        while let Some(pattern) = pending.pop() {
            let Some((before, rest)) = pattern.rsplit_once('{') else {
                choices.push(with_only_stars(&pattern)?);
                continue;
            };
            let (inside, after) = rest.split_once('}').context("a `{` is not closed")?;
            pending.extend(inside.split(',').map(|choice| [before, choice.trim(), after].concat()));
        }
        Ok(Self { choices, is_of_paths: true })
    }

    pub fn fits(&self, name: &str) -> bool {
        let options =
            MatchOptions { require_literal_separator: self.is_of_paths, ..MatchOptions::new() };
        let folders =
            name.match_indices('/').filter(|_| self.is_of_paths).map(|(end, _)| &name[..end]);
        let is_chosen = |name| self.choices.iter().any(|choice| choice.matches_with(name, options));
        folders.chain([name]).any(is_chosen)
    }
}

/// `glob` gives a meaning to `?`, `[` and `**` too, which names may hold.
fn with_only_stars(pattern: &str) -> Result<glob::Pattern> {
    let mut letters = Vec::from_iter(glob::Pattern::escape(pattern).replace("[*]", "*").chars());
    letters.dedup_by(|a, b| *a == '*' && *b == '*');
    Ok(String::from_iter(letters).parse()?)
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
