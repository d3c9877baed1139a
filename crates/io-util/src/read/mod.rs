//! The reader: input as people really save it, and where in it each item stands.

mod buffer;
mod digits;
mod gaps;
mod lanes;
pub mod message;
pub mod number;
mod remarks;
mod text;
pub mod token;
pub mod typed;
mod utf16;

use std::io::{ErrorKind, Read};
use std::mem;

use buffer::Buffer;
use message::{quote, Error, Message, Position, Result};
use remarks::Remarks;
use token::{Item, Token};

/// Gives `task` a [`Reader`] of `source`, then refuses any input that it left unread.
pub fn read<T>(
    source: impl Read,
    task: impl FnOnce(&mut Reader) -> Result<T>,
) -> Result<Solved<T>> {
    let mut input = Reader::new(source);
    let answer = task(&mut input)?;
    #[cfg(not(judge_only))]
    if !input.upcoming()?.is_empty() {
        let last = input.last_item;
        let extra = input.word("the extra word")?;
        let found = quote(extra.text());
        return Err(extra
            .at
            .error(format!("expected the input to end after {last}, found {found}")));
    }
    Ok(Solved {
        answer,
        #[cfg(judge_only)]
        warnings: Vec::new(),
        #[cfg(not(judge_only))]
        warnings: input.warnings.messages,
        #[cfg(not(judge_only))]
        hazards: input.hazards.messages,
    })
}

/// An answer, and what was noticed on the way to it.
#[derive(Debug)]
pub struct Solved<T> {
    /// The answer.
    pub answer: T,
    /// Where the input oversteps the statement: the first place of each kind.
    pub warnings: Vec<Message>,
    /// What would trip an ordinary solution. Only `--strict` minds.
    #[cfg(not(judge_only))]
    pub(super) hazards: Vec<Message>,
}

/// Reads numbers, words and lines in time linear in their length, and knows where it is.
pub struct Reader<'a> {
    buffer: Buffer<'a>,
    at: Position,
    /// The last token's name and place.
    last_item: Item,
    last_at: Position,
    /// Whether nothing has been read yet, so that the encoding is not known.
    is_fresh: bool,
    /// The number of the line that `raw_line` last gave, or 0.
    pub(super) last_raw_line: usize,
    /// The most bytes in a word or a line.
    longest: usize,
    commas_split: bool,
    saw_comma: bool,
    #[cfg(not(judge_only))]
    warnings: Remarks,
    #[cfg(not(judge_only))]
    hazards: Remarks,
}

impl<'a> Reader<'a> {
    /// It reads nothing yet, since an interactive solution may have to speak first.
    pub(super) fn new(source: impl Read + 'a) -> Self {
        Self {
            buffer: Buffer::new(source),
            at: Position::START,
            last_item: "its start".into(),
            last_at: Position::START,
            is_fresh: true,
            last_raw_line: 0,
            longest: usize::MAX,
            commas_split: false,
            saw_comma: false,
            #[cfg(not(judge_only))]
            warnings: Remarks::default(),
            #[cfg(not(judge_only))]
            hazards: Remarks::default(),
        }
    }

    /// From here on, commas and semicolons separate words too, with a warning.
    pub fn tolerate_commas(&mut self) {
        self.commas_split = true;
    }

    /// From here on, a word or line over `kib` KiB is refused, which bounds the reader's memory.
    pub fn limit_length(&mut self, kib: usize) {
        self.longest = kib.saturating_mul(1024);
    }

    /// The unread bytes: at least `wanted`, unless the input ends first.
    #[inline(always)]
    fn fill(&mut self, wanted: usize) -> Result<&[u8]> {
        if self.buffer.unread().len() < wanted {
            self.refill(wanted)?;
        }
        Ok(self.buffer.unread())
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> Result<()> {
        // Only a byte order mark is worth waiting for: a first line of `5` may be all that comes.
        if mem::take(&mut self.is_fresh) && matches!(self.fill(1)?, [0xEF..=0xFF, ..]) {
            self.detect_encoding()?;
        }
        self.buffer.fill(wanted).map_err(|cause| match cause.kind() {
            ErrorKind::InvalidData => self.at.error(cause),
            _ => Error::Unreadable(cause),
        })
    }

    fn detect_encoding(&mut self) -> Result<()> {
        #[cfg(not(judge_only))]
        match self.fill(2)? {
            [0xFF, 0xFE, ..] => self.buffer.decode_utf16(u16::from_le_bytes),
            [0xFE, 0xFF, ..] => self.buffer.decode_utf16(u16::from_be_bytes),
            _ => {}
        }
        let mark = "\u{FEFF}".as_bytes();
        if self.fill(mark.len())?.starts_with(mark) {
            #[cfg(not(judge_only))]
            self.hazards.add_non_ascii(self.at, "a byte order mark");
            self.buffer.take(mark.len());
        }
        Ok(())
    }
}
