//! Stands in for `sandbox.rs` where there is no Linux, and nothing confines a program.

pub fn gaps(is_sealed: bool) -> Vec<&'static str> {
    // Under `check` the solutions are the user's own, and the note would only be repeated.
    if is_sealed { vec!["do all that you can (only Linux confines them)"] } else { Vec::new() }
}

#[cfg(unix)]
pub fn binding(
    _confinement: Option<&super::Confinement>,
) -> anyhow::Result<impl FnMut() -> std::io::Result<()> + use<>> {
    Ok(|| Ok(()))
}
