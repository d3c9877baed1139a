//! What lies between the items: blanks and line ends.

use super::{Reader, Result};

/// Old editors end a file with this.
pub const CTRL_Z: u8 = 0x1A;

// A call costs as much as skipping a space, so the usual path is always inlined.
impl Reader<'_> {
    /// Whether only blanks and line ends are left. If not, a raw line still has all of its blanks.
    pub fn is_at_end(&mut self) -> Result<bool> {
        let mut ahead = 0;
        while ahead < self.longest {
            self.fill(ahead + 2)?;
            let rest = &self.buffer.unread()[ahead..];
            match gap_length(rest, self.commas_split) {
                0 if matches!(rest, [] | [CTRL_Z]) => break,
                0 => return Ok(false),
                length => ahead += length,
            }
        }
        Ok(self.upcoming()?.is_empty())
    }

    /// Skips blanks and line ends, then shows the buffered bytes to a fast scan. They may stop
    /// anywhere, even inside a word, but are empty only at the end of the input.
    #[inline(always)]
    pub fn upcoming(&mut self) -> Result<&[u8]> {
        while self.skip_gap()? {}
        Ok(self.buffer.unread())
    }

    /// Passes over `bytes` ASCII bytes of [`upcoming`](Self::upcoming) that a fast scan has checked:
    /// either `lines` whole lines or, if that is 0, a part of one.
    #[inline(always)]
    pub fn advance(&mut self, bytes: usize, lines: usize) {
        self.buffer.take(bytes);
        self.at.line += lines;
        self.at.column = if lines == 0 { self.at.column + bytes } else { 1 };
    }

    /// Skips a blank, a line end or a comma, and says whether there was one.
    #[inline(always)]
    pub(super) fn skip_gap(&mut self) -> Result<bool> {
        // Two bytes tell CRLF from CR, and a no-break space (C2 A0) from other characters.
        self.fill(2)?;
        match self.buffer.unread() {
            [b'-'..=b'9', ..] => return Ok(false),
            [b' ' | b'\t', ..] => self.advance(1, 0),
            [b'\n', ..] => self.advance(1, 1),
            [b'\r', b'\n', ..] => self.advance(2, 1),
            [b',' | b';', next, ..] if self.saw_comma => {
                self.advance(1 + usize::from(*next == b' '), 0)
            }
            [b'\r' | b',' | b';', ..] | [0xC2, 0xA0, ..] | [CTRL_Z] => {
                return Ok(self.skip_odd_gap())
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Skips a separator that deserves a remark.
    #[inline(never)]
    fn skip_odd_gap(&mut self) -> bool {
        let byte = self.buffer.unread()[0];
        if matches!(byte, b',' | b';') {
            if !self.commas_split {
                return false;
            }
            self.saw_comma = true;
        }
        #[cfg(not(judge_only))]
        self.remark_on_gap(byte);
        self.advance(1, usize::from(byte == b'\r'));
        // A no-break space is one column, but two bytes.
        self.buffer.take(usize::from(byte == 0xC2));
        true
    }
}

/// The bytes of the blank or line end that `bytes` starts with, or 0.
#[inline(always)]
pub fn gap_length(bytes: &[u8], commas_split: bool) -> usize {
    match bytes {
        [b' ' | b'\t' | b'\n' | b'\r', ..] => 1,
        [b',' | b';', ..] if commas_split => 1,
        [0xC2, 0xA0, ..] => 2,
        _ => 0,
    }
}
