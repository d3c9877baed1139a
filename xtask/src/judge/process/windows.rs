//! On Windows only the wall clock limits a solution, and nothing else is measured.

use std::process::Command;

use anyhow::Result;

use super::{Stop, Usage};
use crate::project::Rules;

pub fn confine(_: &mut Command, _: Rules) -> Result<()> {
    Ok(())
}

pub fn must_stop(_judge: u32, _: Rules) -> Option<Stop> {
    None
}

pub fn finish(_solution: u32, _: &mut Usage) -> Result<()> {
    Ok(())
}
