//! The one buffer that all input streams through.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::mem;

use super::utf16::Utf16;

const MOST_MIB: usize = 64;
/// Touching a page of fresh memory costs more than a read, so the buffer starts small.
const FIRST_SIZE: usize = 12 << 10;
const FULL_SIZE: usize = 48 << 10;
const ALIGNMENT: usize = 64;

pub struct Buffer<'a> {
    source: Box<dyn Read + 'a>,
    bytes: Vec<u8>,
    start: usize,
    end: usize,
}

impl<'a> Buffer<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        #[cfg(not(judge_only))]
        let source = Capped { source, left: MOST_MIB << 20 };
        Self { source: Box::new(source), bytes: vec![0; FIRST_SIZE], start: 0, end: 0 }
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    /// The unread bytes after the `behind` bytes before them, or nothing if those are gone.
    #[inline]
    pub fn with_behind(&self, behind: usize) -> Option<&[u8]> {
        self.bytes.get(self.start.wrapping_sub(behind)..self.end)
    }

    /// Marks `length` bytes as read, and returns them.
    #[inline]
    pub fn take(&mut self, length: usize) -> &[u8] {
        self.start += length;
        &self.bytes[self.start - length..self.start]
    }

    /// Reads until `wanted` bytes are unread, or the input ends.
    pub fn fill(&mut self, wanted: usize) -> io::Result<()> {
        // The unread bytes move to the front, such that the next read is aligned, and so faster.
        // Once there they stay, or a long line would be moved again for each piece of it.
        if self.start >= ALIGNMENT {
            let kept = self.end - self.start;
            let end = kept.next_multiple_of(ALIGNMENT);
            self.bytes.copy_within(self.start..self.end, end - kept);
            self.start = end - kept;
            self.end = end;
        }
        // Only a long line outgrows the buffer.
        self.bytes.resize(self.bytes.len().max(self.end + self.end.min(FULL_SIZE)), 0);
        while self.end - self.start < wanted {
            match self.source.read(&mut self.bytes[self.end..]) {
                Ok(0) => {
                    // A terminal would wait for more input if it were asked again.
                    self.source = Box::new(io::empty());
                    break;
                }
                Ok(length) => self.end += length,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        if self.end == FIRST_SIZE {
            self.bytes.resize(self.bytes.len().max(FULL_SIZE), 0);
        }
        Ok(())
    }

    /// Passes the unread bytes, and all that follow, through a UTF-16 decoder.
    pub fn decode_utf16(&mut self, byte_order: fn([u8; 2]) -> u16) {
        let unread = Cursor::new(self.unread().to_vec());
        let rest = mem::replace(&mut self.source, Box::new(io::empty()));
        let bytes = BufReader::new(unread.chain(rest)).bytes();
        self.source = Box::new(Utf16 { bytes, byte_order });
        self.start = self.end;
    }
}

/// Fails with `InvalidData` once too much has been read, so that endless input ends too.
struct Capped<R> {
    source: R,
    left: usize,
}

impl<R: Read> Read for Capped<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let room = out.len().min(self.left.max(1));
        let length = self.source.read(&mut out[..room])?;
        let cause = || format!("the input is longer than {MOST_MIB} MiB");
        self.left = self
            .left
            .checked_sub(length)
            .ok_or_else(|| io::Error::new(ErrorKind::InvalidData, cause()))?;
        Ok(length)
    }
}
