//! Tests that are known by their names alone, and the files that are left over.

use anyhow::{Result, bail};

use super::formats::file::PackageFile;
use super::listing::Listing;
use super::{CaseKind, Suite, inspect, layout};
use crate::files::text;

pub struct Paired<'a> {
    listing: &'a Listing,
    suite: Suite,
    unused: Vec<&'a str>,
}

impl<'a> Paired<'a> {
    /// Pairs the files with these `names`.
    pub fn new(listing: &'a Listing, names: &[&'a str]) -> Self {
        let mut names = names.to_vec();
        names.retain(|name| !listing.path(name).is_some_and(inspect::is_compilers_output));
        let pairing = layout::pair(&names);
        let mut suite = Suite::of(listing.cases(&pairing, |_| CaseKind::Legal));
        for input in &pairing.doubtful {
            suite.notes.push(format!(
                "{input} counts as a test, but its answer may be a program's own output"
            ));
        }
        Self { listing, suite, unused: pairing.unused }
    }

    /// Takes the one wanted file, at any depth, from among those that are left over.
    pub fn take_file(&mut self, is_wanted: impl Fn(&str) -> bool) -> Result<Option<PackageFile>> {
        let wanted =
            self.unused.extract_if(.., |name| !layout::is_clutter(name) && is_wanted(name));
        let file = match Vec::from_iter(wanted)[..] {
            [] => return Ok(None),
            [name] => self.listing.file(name)?,
            [a, b, ..] => bail!("there are both {} and {b}; keep one", self.listing.show(a)),
        };
        if text::statements(&file.text).next().is_none() {
            self.suite.notes.push(format!("{} is empty", file.shown));
        }
        Ok(Some(file))
    }

    pub fn into_suite(self) -> Suite {
        let Self { listing, mut suite, unused } = self;
        let tools = unused.iter().filter(|name| layout::may_be_a_tool(name));
        suite.possible_tools.extend(tools.map(|name| listing.show(name)));
        inspect::note_unused(&mut suite, &unused);
        suite
    }
}
