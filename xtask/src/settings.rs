//! Limits and file names. A flag, an archive and a manifest all pass the same checks.

use std::time::Duration;

use anyhow::{Result, ensure};

pub const MB: u64 = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub uses_files: Option<bool>,
    /// The `NAME` of `NAME.in` and `NAME.out`.
    pub stem: Option<String>,
}

impl Settings {
    /// These settings, with their gaps filled from `weaker`.
    pub fn or(self, weaker: Self) -> Self {
        Self {
            time: self.time.or(weaker.time),
            memory: self.memory.or(weaker.memory),
            uses_files: self.uses_files.or(weaker.uses_files),
            stem: self.stem.or(weaker.stem),
        }
    }
}

pub fn time_limit(ms: f64) -> Result<Duration> {
    ensure!((1.0..=600_000.0).contains(&ms), "a time limit must be from 1 ms to 10 minutes");
    Ok(Duration::from_millis(ms.round() as u64))
}

/// A limit on memory or output, in bytes.
pub fn size_limit(mb: f64) -> Result<u64> {
    ensure!((0.1..=16_384.0).contains(&mb), "a size limit must be from 0.1 MB to 16384 MB");
    Ok((mb * MB as f64) as u64)
}

pub fn stem(name: &str) -> Result<String> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
    ensure!(
        is_plain && (1..=100).contains(&name.len()) && !name.ends_with(".in"),
        "`{name}` cannot be the NAME of NAME.in; use letters, digits, `-` and `_`"
    );
    Ok(name.to_string())
}

pub fn tolerance(error: f64) -> Result<f64> {
    ensure!(error.is_finite() && error >= 0.0, "a tolerance must be a number from 0 up");
    Ok(error)
}
