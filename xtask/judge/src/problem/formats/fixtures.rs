//! The fixtures of a problem that the host knows.

use std::path::Path;

use anyhow::Result;

use crate::problem::listing::Listing;
use crate::problem::{CaseKind, Suite, inspect, layout};

/// The cases in a problem's fixtures, each of the kind that its folder names.
pub fn read(folder: &Path) -> Result<Suite> {
    if !folder.exists() {
        return Ok(Suite::default());
    }
    let listing = Listing::of_folder(folder)?;
    let kind_of = |input: &str| match input.split_once('/') {
        Some(("untidy", _)) => CaseKind::Untidy,
        Some(("refused", _)) => CaseKind::Refused,
        _ => CaseKind::Legal,
    };
    let pairing = layout::pair(&listing.names());
    let cases = listing.cases(&pairing, kind_of);
    let mut suite = Suite::of(cases);
    inspect::find_blank_answers(&mut suite);
    inspect::note_unused(&mut suite, &pairing.unused);
    Ok(suite)
}
