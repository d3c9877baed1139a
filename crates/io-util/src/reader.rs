//! Words and lines, with their positions, from input as people really save it.

use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::ops::RangeInclusive;
use std::str;

use crate::buffer::Buffer;
use crate::message::Remarks;
use crate::{quote, Error, Item, Message, Position, Result, Token};

const LONGEST_KIB: usize = 64;

/// Gives `solve` a [`Reader`] of `source`, then refuses any input that it left unread.
pub fn read<T>(
    source: impl Read,
    solve: impl FnOnce(&mut Reader) -> Result<T>,
) -> Result<Solved<T>> {
    let mut input = Reader {
        buffer: Buffer::new(source),
        at: Position::START,
        last: ("its start".into(), Position::START),
        commas_separate: false,
        warnings: Remarks::default(),
        hazards: Remarks::default(),
    };
    input.skip_byte_order_mark()?;
    let answer = solve(&mut input)?;
    if !input.is_at_end()? {
        let (last, _) = input.last;
        let extra = input.word("the extra word")?;
        let found = quote(extra.text());
        let text = format!("expected the input to end after {last}, found {found}");
        return Err(extra.at.error(text));
    }
    Ok(Solved { answer, warnings: input.warnings.messages, hazards: input.hazards.messages })
}

/// An answer, and what was noticed on the way to it.
#[derive(Debug)]
pub struct Solved<T> {
    /// The answer.
    pub answer: T,
    /// Where the input oversteps the statement: the first place of each kind.
    pub warnings: Vec<Message>,
    /// What would trip an ordinary solution. Only `--strict` minds.
    pub(crate) hazards: Vec<Message>,
}

/// Reads words and lines in time linear in their length, and knows where it is.
pub struct Reader<'a> {
    buffer: Buffer<'a>,
    at: Position,
    /// The last token's name and place.
    last: (Item, Position),
    commas_separate: bool,
    warnings: Remarks,
    hazards: Remarks,
}

// A call that returns a token costs as much as finding it, so the usual path is always inlined.
impl Reader<'_> {
    /// The next word, on this line or a later one.
    #[inline(always)]
    pub fn word(&mut self, item: impl Into<Item>) -> Result<Token<'_>> {
        let commas_separate = self.commas_separate;
        self.token(item.into(), |bytes| {
            let is_gap = |rest: &[u8]| match rest {
                [b' ' | b'\t' | b'\n' | b'\r', ..] | [0xC2, 0xA0, ..] => true,
                [b',' | b';', ..] => commas_separate,
                _ => false,
            };
            // Most words are numbers, and digits take one test instead of seven.
            let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
            (digits..bytes.len()).find(|&index| is_gap(&bytes[index..]))
        })
    }

    /// The rest of this line or, if that is blank, the next line that is not.
    #[inline(always)]
    pub fn line(&mut self, item: impl Into<Item>) -> Result<Token<'_>> {
        // Unlike `memchr2`, this does not ask the processor for its features, which takes longer
        // than searching every line of a small input.
        let line_ends = memchr::arch::all::memchr::Two::new(b'\n', b'\r');
        let mut line = self.token(item.into(), |bytes| line_ends.find(bytes))?;
        while let [rest @ .., b' ' | b'\t'] | [rest @ .., 0xC2, 0xA0] = line.bytes {
            line.bytes = rest;
        }
        Ok(line)
    }

    /// Skips blanks and line ends, and says whether the input ends there.
    #[inline(always)]
    pub fn is_at_end(&mut self) -> Result<bool> {
        Ok(self.upcoming()?.is_empty())
    }

    /// From here on, commas and semicolons separate words too, with a warning.
    pub fn tolerate_commas(&mut self) {
        self.commas_separate = true;
    }

    /// Warns about the input, unless a warning of this `kind` has been given.
    pub fn warn(&mut self, kind: &'static str, at: Position, text: impl Display) {
        self.warnings.add(kind, at, text);
    }

    /// Warns, at the last token, if `value` is outside the statement's `limits` for `name`.
    pub fn check_limits<T>(&mut self, name: &'static str, value: T, limits: RangeInclusive<T>)
    where
        T: PartialOrd + Display,
    {
        if !limits.contains(&value) {
            let ((_, at), (least, most)) = (self.last, limits.into_inner());
            self.warn(
                name,
                at,
                format_args!("{name} is {value}; the statement allows {least} to {most}"),
            );
        }
    }

    /// Skips blanks and line ends, then shows the buffered bytes to a fast scan. They may stop
    /// anywhere, even inside a word, but are empty only at the end of the input.
    #[inline(always)]
    pub fn upcoming(&mut self) -> Result<&[u8]> {
        loop {
            let commas_separate = self.commas_separate;
            // Two bytes tell CRLF from CR, and a no-break space (C2 A0) from other characters.
            match self.fill(2)? {
                [b' ' | b'\t', ..] => self.advance(1, 0),
                [b'\n', ..] => self.advance(1, 1),
                [b'\r', b'\n', ..] => self.advance(2, 1),
                [b'\r', ..] | [0xC2, 0xA0, ..] => self.skip_odd_gap(),
                [b',' | b';', ..] if commas_separate => self.skip_odd_gap(),
                _ => return Ok(self.buffer.unread()),
            }
        }
    }

    /// Passes over `bytes` ASCII bytes of [`upcoming`](Self::upcoming) that a fast scan has checked:
    /// either `lines` whole lines or, if that is 0, a part of one.
    #[inline(always)]
    pub fn advance(&mut self, bytes: usize, lines: usize) {
        self.buffer.take(bytes);
        self.at.line += lines;
        self.at.column = if lines == 0 { self.at.column + bytes } else { 1 };
    }

    /// Skips a separator that deserves a remark.
    #[inline(never)]
    fn skip_odd_gap(&mut self) {
        match self.buffer.unread()[0] {
            b'\r' => {
                self.hazards.add("CR", self.at, "found CR without LF; end lines in LF or CRLF");
                self.advance(1, 1);
            }
            b',' | b';' => {
                let text = "found a comma or semicolon where the statement has a space";
                self.warn("comma", self.at, text);
                self.advance(1, 0);
            }
            _ => {
                self.hazards.add_non_ascii(self.at, "a no-break space");
                self.buffer.take(2);
                self.at.column += 1;
            }
        }
    }

    #[inline(always)]
    fn token(&mut self, item: Item, end_in: impl Fn(&[u8]) -> Option<usize>) -> Result<Token<'_>> {
        let is_missing = self.is_at_end()?;
        let at = self.at;
        self.last = (item, at);
        if is_missing {
            return Err(self.last.0.missing(at));
        }
        let mut searched = 0;
        let length = loop {
            let buffered = self.buffer.unread().len();
            if let Some(end) = end_in(&self.buffer.unread()[searched..]) {
                break searched + end;
            }
            // The last byte may be the first half of a no-break space.
            searched = buffered - 1;
            if searched > LONGEST_KIB << 10 || self.fill(buffered + 1)?.len() == buffered {
                break buffered;
            }
        };
        if length > LONGEST_KIB << 10 {
            return Err(at.error(format_args!("{} is longer than {LONGEST_KIB} KiB", self.last.0)));
        }
        let bytes = self.buffer.take(length);
        self.at.column +=
            if bytes.is_ascii() { length } else { decode(bytes, at, &mut self.hazards)? };
        Ok(Token { bytes, at, item })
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
        self.buffer.fill(wanted).map_err(|cause| match cause.kind() {
            ErrorKind::InvalidData => self.at.error(cause),
            _ => Error::Unreadable(cause),
        })
    }

    fn skip_byte_order_mark(&mut self) -> Result<()> {
        match self.fill(2)? {
            [0xFF, 0xFE, ..] => self.buffer.decode_utf16(u16::from_le_bytes),
            [0xFE, 0xFF, ..] => self.buffer.decode_utf16(u16::from_be_bytes),
            _ => {}
        }
        let mark = "\u{FEFF}".as_bytes();
        if self.fill(mark.len())?.starts_with(mark) {
            self.hazards.add_non_ascii(self.at, "a byte order mark");
            self.buffer.take(mark.len());
        }
        Ok(())
    }
}

/// Checks a token that goes beyond ASCII, and counts its characters.
#[cold]
fn decode(bytes: &[u8], at: Position, hazards: &mut Remarks) -> Result<usize> {
    let text = str::from_utf8(bytes).map_err(|broken| {
        let valid = String::from_utf8_lossy(&bytes[..broken.valid_up_to()]);
        let place = at.right(valid.chars().count());
        place.error("found bytes that are neither UTF-8 nor marked UTF-16; save as UTF-8")
    })?;
    let ascii = text.bytes().take_while(u8::is_ascii).count();
    hazards.add_non_ascii(at.right(ascii), "a special character");
    Ok(text.chars().count())
}
