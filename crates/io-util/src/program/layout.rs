//! Checks a statement's layout for `--strict`, on the bytes as they go by. Solving pays nothing for it.

use std::io::{self, Read};

use crate::{Message, Position};

/// What a line must be, given its number (from 1) and the count that the input starts with.
///
/// With a layout, `--strict` also refuses a tab. Blank lines at the very end always pass.
///
/// ```
/// use io_util::{Layout, Line};
///
/// let count_then_list: Layout = |line, count| Line::Words(if line == 1 { 1 } else { count });
/// ```
pub type Layout = fn(usize, usize) -> Line;

/// One line of a [`Layout`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Line {
    /// So many words. Spaces may be repeated and may end the line, but may not start it.
    Words(usize),
    /// One word, with no space before or after it.
    Row,
    /// From 1 to so many characters, spaces included.
    Text(usize),
}

/// Passes its source on unchanged.
pub(super) struct Inspector<R> {
    pub source: R,
    pub layout: Option<Layout>,
    pub seen: Seen,
}

#[derive(Default)]
pub(super) struct Seen {
    /// The number that the input starts with, and the lines that have ended.
    count: usize,
    lines: usize,
    /// The bytes and words of this line, and where its last word ends.
    length: usize,
    words: usize,
    end: usize,
    /// A fault in a blank line counts only if an item follows.
    pending: Option<Message>,
    fault: Option<Message>,
}

impl<R> Inspector<R> {
    pub fn first_fault(mut self) -> Option<Message> {
        self.seen.add(b'\n', self.layout?);
        self.seen.fault
    }
}

impl<R: Read> Read for Inspector<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(out)?;
        if let Some(layout) = self.layout {
            for &byte in &out[..length] {
                self.seen.add(byte, layout);
            }
        }
        Ok(length)
    }
}

impl Seen {
    fn add(&mut self, byte: u8, layout: Layout) {
        let rule = layout(self.lines + 1, self.count);
        match byte {
            b'\r' => {}
            b' ' => self.length += 1,
            b'\t' => self.note(self.length, "found a tab; use spaces", true),
            b'\n' => self.end_line(rule),
            _ => {
                if self.words == 0 && self.length > 0 && !matches!(rule, Line::Text(_)) {
                    self.note(0, "the line starts with a space", true);
                }
                self.words += usize::from(self.words == 0 || self.end < self.length);
                self.length += 1;
                self.end = self.length;
                if self.lines == 0 && self.words == 1 {
                    self.count = self.count.wrapping_mul(10).wrapping_add(usize::from(byte % 16));
                }
            }
        }
    }

    fn end_line(&mut self, rule: Line) {
        let Self { length, words, end, .. } = *self;
        let fault = match rule {
            Line::Text(most) if length == 0 || length > most => {
                format!(
                    "the text has {length} characters, spaces included; it must have 1 to {most}"
                )
            }
            Line::Words(1..) | Line::Row if words == 0 => {
                "found a blank line before the last item".into()
            }
            Line::Words(wanted) if words != wanted => {
                format!("the items on this line must number {wanted}, not {words}")
            }
            Line::Row if words > 1 || end < length => "found a space in or after the row".into(),
            _ => String::new(),
        };
        self.note(if let Line::Row = rule { end } else { 0 }, &fault, words > 0);
        self.lines += 1;
        self.length = 0;
        self.words = 0;
        self.end = 0;
    }

    /// Keeps the first fault, which has `before` bytes before it on its line. `text` is empty for
    /// none. A fault that does not yet count waits for a later call in which one would.
    fn note(&mut self, before: usize, text: &str, counts: bool) {
        if self.pending.is_none() && !text.is_empty() {
            let at = Position { line: self.lines + 1, column: before + 1 };
            self.pending = Some(Message { at, text: text.into() });
        }
        if counts && self.fault.is_none() {
            self.fault = self.pending.take();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_first_line_that_breaks_its_rule() {
        let layout: Layout = |line, count| match line {
            1 => Line::Words(2),
            2 => Line::Words(count),
            3 => Line::Text(3),
            _ => Line::Row,
        };
        for (input, fault) in [
            ("02 9 \r\n1  2 \r\n a \r\n#.\r\n \n\n", ""),
            ("0 9\n\n   \n#", ""),
            ("10 9\n1 2", "2:1: the items on this line must number 10, not 2"),
            ("\n1 9\n", "1:1: found a blank line before the last item"),
            ("1 9\n 5\n", "2:1: the line starts with a space"),
            ("1 9\n5\n\n#", "3:1: the text has 0 characters, spaces included; it must have 1 to 3"),
            (
                "1 9\n5\nabc \n\t#",
                "3:1: the text has 4 characters, spaces included; it must have 1 to 3",
            ),
            ("1 9\n5\na\n#. ", "4:3: found a space in or after the row"),
            ("1 9\n5\na\n# .", "4:4: found a space in or after the row"),
            ("1 9\n5\na\n#\n \n\n#", "5:1: found a blank line before the last item"),
            ("1 9\n5\n \t\t", "3:2: found a tab; use spaces"),
        ] {
            let mut inspector =
                Inspector { source: input.as_bytes(), layout: Some(layout), seen: Seen::default() };
            assert_eq!(io::read_to_string(&mut inspector).unwrap(), input);
            let found = inspector.first_fault().map(|fault| fault.to_string());
            assert_eq!(found.unwrap_or_default(), fault, "{input:?}");
        }
    }
}
