//! An adapter that turns UTF-16 into UTF-8, so that the rest of the crate knows one encoding.

use std::io::{self, Read};

/// No UTF-8 text holds this byte. It stands in for broken UTF-16, which is then refused in place.
const BROKEN: u8 = 0xFF;

pub struct Utf16<R> {
    pub bytes: R,
    pub byte_order: fn([u8; 2]) -> u16,
}

impl<R: Iterator<Item = io::Result<u8>>> Utf16<R> {
    /// The next code unit. A last odd byte becomes half a surrogate pair, which cannot decode.
    fn unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.bytes.next().transpose()? else { return Ok(None) };
        let second = self.bytes.next().transpose()?;
        Ok(Some(second.map_or(0xD800, |second| (self.byte_order)([first, second]))))
    }
}

impl<R: Iterator<Item = io::Result<u8>>> Read for Utf16<R> {
    /// `out` must have room for the longest character, four bytes.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut written = 0;
        while let Some(room) = out.get_mut(written..written + 4) {
            let Some(unit) = self.unit()? else { break };
            let partner = if (0xD800..0xDC00).contains(&unit) { self.unit()? } else { None };
            room[0] = BROKEN;
            written += match char::decode_utf16([unit].into_iter().chain(partner)).next() {
                Some(Ok(character)) => character.encode_utf8(room).len(),
                _ => 1,
            };
        }
        Ok(written)
    }
}
