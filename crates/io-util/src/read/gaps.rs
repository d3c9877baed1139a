//! What lies between the items: blanks and line ends.

use super::Reader;
use crate::Result;

/// Old editors end a file with this.
pub const CTRL_Z: u8 = 0x1A;

// A call costs as much as skipping a space, so the usual path is always inlined.
impl Reader<'_> {
    /// Whether only blanks and line ends are left. If not, a raw line still has all of its blanks.
    pub fn is_at_end(&mut self) -> Result<bool> {
        let (commas_separate, mut ahead) = (self.commas_separate, 0);
        while ahead < self.longest {
            match &self.fill(ahead + 2)?[ahead..] {
                [] | [CTRL_Z] => break,
                rest => match gap_length(rest, commas_separate) {
                    0 => return Ok(false),
                    length => ahead += length,
                },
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

    /// Skips one blank or line end, and says whether there was one.
    #[inline(always)]
    pub(super) fn skip_gap(&mut self) -> Result<bool> {
        // Two bytes tell CRLF from CR, and a no-break space (C2 A0) from other characters.
        match self.fill(2)? {
            [b'-'..=b'9', ..] => return Ok(false),
            [b' ' | b'\t', ..] => self.advance(1, 0),
            [b'\n', ..] => self.advance(1, 1),
            [b'\r', b'\n', ..] => self.advance(2, 1),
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
        match self.buffer.unread()[0] {
            b',' | b';' if !self.commas_separate => return false,
            b',' | b';' => {
                let text = "found a comma or semicolon where the statement has a space";
                self.warn("comma", self.at, text);
                self.advance(1, 0);
            }
            b'\r' => {
                self.hazards.add("CR", self.at, "found CR without LF; end lines in LF or CRLF");
                self.advance(1, 1);
            }
            CTRL_Z => {
                self.hazards.add_non_ascii(self.at, "a Ctrl-Z");
                self.advance(1, 0);
            }
            _ => {
                self.hazards.add_non_ascii(self.at, "a no-break space");
                self.buffer.take(2);
                self.at.column += 1;
            }
        }
        true
    }
}

/// The bytes of the blank or line end that `bytes` starts with, or 0.
#[inline(always)]
pub fn gap_length(bytes: &[u8], commas_separate: bool) -> usize {
    match bytes {
        [b' ' | b'\t' | b'\n' | b'\r', ..] => 1,
        [b',' | b';', ..] if commas_separate => 1,
        [0xC2, 0xA0, ..] => 2,
        _ => 0,
    }
}
