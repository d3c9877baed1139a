//! Writes the file of `--json`, whole or not at all.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use fs_err as fs;

use crate::commands::from_here;
use crate::files::{staging::Staging, text, written};

/// Fails if `file` cannot be written, or holds anything but an earlier report.
pub fn require_writable(file: &Path) -> Result<()> {
    stage(file, "").with_context(|| format!("cannot write {}", file.display()))?;
    if file.is_file() {
        let text = text::read(file)?;
        ensure!(
            text.is_empty() || written::is_json_report(&text),
            "--json would replace {}, which is no earlier report; name another file",
            file.display()
        );
    }
    Ok(())
}

pub fn write(file: &Path, json: &str) -> Result<()> {
    match stage(file, json)? {
        Some(staging) => staging.commit(),
        None => Ok(fs::write(file, json)?),
    }
}

/// Gives nothing for a pipe or a device such as `/dev/stdout`, which cannot be replaced.
fn stage(file: &Path, json: &str) -> Result<Option<Staging>> {
    ensure!(!file.is_dir(), "it is a folder");
    if file.exists() && !file.is_file() {
        return Ok(None);
    }
    let file = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
    let folder = file.with_file_name("");
    ensure!(folder.is_dir(), "there is no folder {}", from_here(&folder));
    let staging = Staging::new(&folder)?;
    staging.write(file.file_name().context("it has no name")?, json.as_bytes())?;
    Ok(Some(staging))
}
