//! Stands in for `sandbox.rs` where there is no Linux, and nothing confines a program.

use anyhow::{Result, bail};

use super::views::{Layer, View};

pub fn gaps(is_sealed: bool, _can_hide: bool) -> Vec<&'static str> {
    // Under `check` the solutions are the user's own, and the note would only be repeated.
    if is_sealed { vec!["do all that you can (only Linux confines them)"] } else { Vec::new() }
}

pub fn cover(_layers: &[Layer]) -> Result<View> {
    bail!("only Linux has mount namespaces")
}

#[cfg(unix)]
pub fn binding(_launch: &super::Launch) -> Result<impl FnMut() -> std::io::Result<()> + use<>> {
    Ok(|| Ok(()))
}
