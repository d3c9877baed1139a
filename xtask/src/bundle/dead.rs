//! Asks rustc which items are never used.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::diagnostic::Diagnostic;
use fs_err as fs;
use proc_macro2::LineColumn;

use crate::workspace::build;

/// Where the names of dead items stand. A source that does not compile has none.
///
/// It asks the workspace's compiler, since a judge's older one finds much less dead code.
pub fn places(source: &str, externs: &[OsString], scratch: &Path) -> Result<HashSet<LineColumn>> {
    let file = scratch.join("whole.rs");
    fs::write(&file, source)?;
    let rustc = build::rustc();
    let mut command = Command::new(&rustc);
    command.args(externs).arg(&file).arg("--out-dir").arg(scratch);
    command.args([
        "--edition=2021",
        "--emit=metadata",
        "--error-format=json",
        "--force-warn=dead_code",
    ]);
    let output = command
        .output()
        .with_context(|| format!("cannot run `{}`; is it installed?", rustc.display()))?;

    let mut places = HashSet::new();
    for line in output.stderr.split(|&byte| byte == b'\n') {
        let Ok(lint) = serde_json::from_slice::<Diagnostic>(line) else { continue };
        if lint.code.is_some_and(|code| code.code == "dead_code") {
            for span in lint.spans.iter().filter(|span| span.is_primary) {
                places.insert(LineColumn { line: span.line_start, column: span.column_start - 1 });
            }
        }
    }
    Ok(places)
}
