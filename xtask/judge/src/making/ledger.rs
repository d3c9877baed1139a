//! The list of the files that `make` has written in a folder. It touches no others.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::text;
use crate::files::written::Ledger;

pub const NAME: &str = ".judge-made";
pub const VERSION: u32 = 2;

#[derive(Default, Deserialize, Serialize)]
pub struct Nothing {}

pub fn read(folder: &Path) -> Result<Ledger<Nothing>> {
    let path = folder.join(NAME);
    if !path.exists() {
        return Ok(Ledger::default());
    }
    let ledger: Ledger<_> =
        serde_json::from_str(&text::read_string(&path)?).with_context(|| {
            format!("{} is damaged; delete it, with the tests that were made", path.display())
        })?;
    ensure!(ledger.version <= VERSION, "{} was written by a newer judge", path.display());
    Ok(ledger)
}
