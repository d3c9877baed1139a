//! Words and lines. Each may be as long as the input.

use std::str;

use super::gaps::{gap_length, CTRL_Z};
use super::{quote, Item, Reader, Result, Token};

// A call that returns a token costs as much as finding it, so the usual path is always inlined.
impl Reader<'_> {
    /// The next word, on this line or a later one.
    #[inline(always)]
    pub fn word(&mut self, item: impl Into<Item>) -> Result<Token<'_>> {
        let commas_split = self.commas_split;
        self.upcoming()?;
        self.token(item.into(), |bytes| {
            // Most words are numbers or letters, and those take one test instead of seven.
            let plain = bytes
                .iter()
                .take_while(|&&byte| (b'-'..0x80).contains(&byte) && byte != b';')
                .count();
            (plain..bytes.len()).find(|&index| gap_length(&bytes[index..], commas_split) > 0)
        })
    }

    /// The rest of this line or, if that is blank, the next line that is not.
    #[inline(always)]
    pub fn line(&mut self, item: impl Into<Item>) -> Result<Token<'_>> {
        self.upcoming()?;
        let mut line = self.token(item.into(), line_end)?;
        while let [rest @ .., b' ' | b'\t'] | [rest @ .., 0xC2, 0xA0] = line.bytes {
            line.bytes = rest;
        }
        Ok(line)
    }

    /// The next whole line, with its blanks; it may be empty. If this line has been read from, the
    /// rest of it must be blank.
    pub fn raw_line(&mut self, item: impl Into<Item>) -> Result<Token<'_>> {
        let item = item.into();
        while (self.at.column > 1 || self.at.line == self.last_raw_line)
            && !self.fill(1)?.is_empty()
        {
            if !self.skip_gap()? {
                let extra = self.line(item)?;
                let found = quote(extra.text());
                return Err(extra
                    .at
                    .error(format!("expected {item} on a line of its own, found {found}")));
            }
        }
        if self.fill(2)? == [CTRL_Z] {
            self.skip_gap()?;
        }
        self.last_raw_line = self.at.line;
        self.token(item, line_end)
    }

    /// Takes the bytes from here to where `end_in` finds their end.
    #[inline(always)]
    fn token(&mut self, item: Item, end_in: impl Fn(&[u8]) -> Option<usize>) -> Result<Token<'_>> {
        let at = self.at;
        self.last_item = item;
        self.last_at = at;
        let length = match end_in(self.buffer.unread()) {
            Some(length) if length <= self.longest => length,
            _ => self.refill_token(&end_in)?,
        };
        let is_ascii = self.buffer.unread()[..length].is_ascii();
        self.at.column += if is_ascii { length } else { self.count_characters(length)? };
        Ok(Token { bytes: self.buffer.take(length), at, item })
    }

    /// Also checks the encoding of the next `length` bytes.
    #[cold]
    fn count_characters(&mut self, length: usize) -> Result<usize> {
        let bytes = &self.buffer.unread()[..length];
        let text = str::from_utf8(bytes).map_err(|broken| {
            let valid = String::from_utf8_lossy(&bytes[..broken.valid_up_to()]);
            let place = self.at.right(valid.chars().count());
            place.error("found bytes that are neither UTF-8 nor marked UTF-16; save as UTF-8")
        })?;
        #[cfg(not(judge_only))]
        self.hazards.add_non_ascii(
            self.at.right(text.bytes().take_while(u8::is_ascii).count()),
            "a special character",
        );
        Ok(text.chars().count())
    }

    /// Reads on until the token ends, and gives its length.
    #[cold]
    fn refill_token(&mut self, end_in: &dyn Fn(&[u8]) -> Option<usize>) -> Result<usize> {
        let Self { last_item: item, last_at: at, .. } = *self;
        let mut searched = 0;
        let length = loop {
            let bytes = self.buffer.unread();
            let buffered = bytes.len();
            let ends_in_ctrl_z = bytes.ends_with(&[CTRL_Z]);
            if let Some(end) = end_in(&bytes[searched..]) {
                break searched + end;
            }
            // The last byte may be the first half of a no-break space.
            searched = buffered.checked_sub(1).ok_or_else(|| item.missing(at))?;
            if searched > self.longest || self.fill(buffered + 1)?.len() == buffered {
                break buffered - usize::from(ends_in_ctrl_z);
            }
        };
        if length > self.longest {
            return Err(at.error(format_args!("{item} is longer than {} KiB", self.longest >> 10)));
        }
        Ok(length)
    }
}

/// This searches eight bytes at a time. `memchr2` would use vectors, but first asks the processor
/// for its features, which adds 5% to a short run.
#[inline(always)]
fn line_end(bytes: &[u8]) -> Option<usize> {
    memchr::arch::all::memchr::Two::new(b'\n', b'\r').find(bytes)
}
