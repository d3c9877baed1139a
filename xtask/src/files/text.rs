//! Text files as Windows and old editors save them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
const CTRL_Z: u8 = 0x1A;

/// The text that `file` holds: see [`decode`].
pub fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).map(decode).with_context(|| format!("cannot read {}", file.display()))
}

pub fn read_string(file: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(file)?).into())
}

/// Turns marked UTF-16 into UTF-8, and drops a byte order mark and a last Ctrl-Z.
pub fn decode(mut bytes: Vec<u8>) -> Vec<u8> {
    let byte_order: Option<fn([u8; 2]) -> u16> = match bytes[..] {
        [0xFF, 0xFE, ..] => Some(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => Some(u16::from_be_bytes),
        _ => None,
    };
    if let Some(byte_order) = byte_order {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(byte_order).collect();
        bytes = String::from_utf16_lossy(&units).into();
    }
    if bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    bytes.pop_if(|last| *last == CTRL_Z);
    bytes
}

/// The lines of a points or settings file that say something, numbered from 1.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_saved_form_gives_the_same_text() {
        for saved in [
            &b"\xC8\x99\n"[..],
            b"\xEF\xBB\xBF\xC8\x99\n\x1A",
            b"\xFF\xFE\x19\x02\n\0\x1A\0",
            b"\xFE\xFF\x02\x19\0\n",
        ] {
            assert_eq!(super::decode(saved.to_vec()), "ș\n".as_bytes());
        }
    }
}
