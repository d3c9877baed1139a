//! Asks rustc what it finds in a source: its first error, or the items that are never used.
//!
//! It asks the workspace's compiler, so that a bundle is the same whichever compiler proves it.
//! A judge's older one would also find much less dead code.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use fs_err as fs;
use proc_macro2::LineColumn;

use crate::workspace::build;

pub struct Diagnostics {
    compiles: bool,
    all: Vec<Diagnostic>,
}

impl Diagnostics {
    pub fn of(source: &str, externs: &[OsString], scratch: &Path) -> Result<Self> {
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
        let lines = output.stderr.split(|&byte| byte == b'\n');
        let all = lines.flat_map(serde_json::from_slice).collect();
        Ok(Self { compiles: output.status.success(), all })
    }

    pub fn first_error(&self) -> Option<String> {
        if self.compiles {
            return None;
        }
        let error = self.all.iter().find(|found| found.level == DiagnosticLevel::Error);
        Some(error.map_or("it does not compile", |error| &error.message).into())
    }

    /// Where the names of dead items stand. A source that does not compile has none.
    pub fn dead_places(&self) -> HashSet<LineColumn> {
        let mut places = HashSet::new();
        for lint in &self.all {
            if lint.code.as_ref().is_some_and(|code| code.code == "dead_code") {
                for span in lint.spans.iter().filter(|span| span.is_primary) {
                    places.insert(LineColumn {
                        line: span.line_start,
                        column: span.column_start - 1,
                    });
                }
            }
        }
        places
    }
}
