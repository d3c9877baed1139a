//! Sets the stack of a Windows program, which is a number in its header and no limit of the system.
//!
//! Each linker has its own flag for that number, and `rustc` may use either of two linkers. Writing
//! the number afterwards serves them all.

use std::path::Path;

use anyhow::{Context, Result};
use fs_err as fs;

use crate::process::MB;

/// Where the header's place stands in the file, and where these two stand in the header.
const HEADER_AT: usize = 0x3C;
const KIND: usize = 24;
const STACK: usize = 96;
const KIND_64: [u8; 2] = [0x0B, 0x02];
/// A program of 32 bits has only 2 GB of addresses.
const MOST_IN_32: u64 = 512 * MB;

pub fn reserve(executable: &Path, bytes: u64) -> Result<()> {
    let mut image = fs::read(executable)?;
    set(&mut image, bytes)
        .with_context(|| format!("{} is no Windows program", executable.display()))?;
    Ok(fs::write(executable, image)?)
}

fn set(image: &mut [u8], bytes: u64) -> Option<()> {
    let start = u32::from_le_bytes(*image.get(HEADER_AT..)?.first_chunk()?) as usize;
    let header = image
        .get_mut(start..)?
        .get_mut(..STACK + 8)
        .filter(|header| header.starts_with(b"PE\0\0"))?;
    if header[KIND..].starts_with(&KIND_64) {
        header[STACK..].copy_from_slice(&bytes.to_le_bytes());
    } else {
        header[STACK..][..4].copy_from_slice(&(bytes.min(MOST_IN_32) as u32).to_le_bytes());
    }
    Some(())
}
