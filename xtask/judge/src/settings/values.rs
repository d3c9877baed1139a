//! The checks that a value must pass, whether it comes from the user or from a package.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process::MB;

pub fn time_limit(ms: f64) -> Result<Duration> {
    ensure!((1.0..=600_000.0).contains(&ms), "a time limit must be from 1 ms to 10 minutes");
    Ok(Duration::from_millis(ms.round() as u64))
}

pub fn time_limit_in_seconds(seconds: f64) -> Result<Duration> {
    time_limit(seconds * 1000.0)
}

/// A limit on memory or output, in bytes.
pub fn size_limit(mb: f64) -> Result<u64> {
    ensure!((0.1..=16_384.0).contains(&mb), "a size limit must be from 0.1 MB to 16384 MB");
    Ok((mb * MB as f64) as u64)
}

pub fn tolerance(error: f64) -> Result<f64> {
    ensure!(
        (0.0..1.0).contains(&error),
        "a tolerance must be from 0 to below 1, such as 1e-6; with 1 or more, 0 would pass for any answer"
    );
    Ok(error)
}

/// Splits a command into words as a shell does, and puts the home folder for a leading `~/`. A `#`
/// starts no comment.
pub fn words(command: &str) -> Result<Vec<String>> {
    // On Windows a backslash parts the folders of a path.
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.into() };
    let home = std::env::home_dir().unwrap_or_else(|| "~".into());
    // No argument can hold a zero, so one can hide the `#` from `shlex`.
    let mut words = shlex::split(&command.replace('#', "\0")).context("a quote is not closed")?;
    for word in &mut words {
        *word = word.replace('\0', "#");
        for flag in ["", "-I", "-L"] {
            if let Some(rest) = word.strip_prefix(flag).and_then(|path| path.strip_prefix("~/")) {
                *word = format!("{flag}{}", home.join(rest).display());
            }
        }
    }
    Ok(words)
}

pub fn points(points: f64) -> Result<f64> {
    ensure!((0.0..1e9).contains(&points), "it must be a number from 0 up");
    Ok(points)
}

pub fn stem(name: &str) -> Result<String> {
    ensure!(
        is_plain_name(name) && !name.ends_with(".in"),
        "`{name}` cannot be the NAME of NAME.in; use letters, digits, `-` and `_`"
    );
    Ok(name.to_string())
}

pub fn file_name(name: &str) -> Result<String> {
    ensure!(
        is_plain_name(name) && !name.starts_with('.'),
        "`{name}` cannot be the name of a solution's file; use letters, digits, `.`, `-` and `_`"
    );
    Ok(name.to_string())
}

pub fn test_name(name: &str) -> Result<()> {
    ensure!(
        is_plain_name(name) && !name.starts_with('.') && !name.ends_with(".in"),
        "`{name}` cannot be the name of a test; use letters, digits, `-` and `_`, and one range"
    );
    Ok(())
}

fn is_plain_name(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && name.trim() == name
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_. ".contains(letter))
}
