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
    source: R,
    layout: Option<Layout>,
    count: usize,
    number: usize,
    line: Seen,
    /// A blank line's fault counts only if an item follows.
    pending: Option<Message>,
    fault: Option<Message>,
}

/// What a line has held so far.
#[derive(Default)]
struct Seen {
    length: usize,
    words: usize,
    /// The characters before the first word, and up to the end of the last.
    indent: usize,
    end: usize,
}

impl<R> Inspector<R> {
    pub(super) fn new(source: R, layout: Option<Layout>) -> Self {
        Self {
            source,
            layout,
            count: 0,
            number: 1,
            line: Seen::default(),
            pending: None,
            fault: None,
        }
    }

    pub(super) fn first_fault(mut self) -> Option<Message> {
        self.see(b'\n', self.layout?);
        self.fault
    }

    fn see(&mut self, byte: u8, layout: Layout) {
        let line = &mut self.line;
        match byte {
            b'\n' => self.end_line(layout(self.number, self.count)),
            b'\r' => {}
            b'\t' if self.fault.is_none() => {
                self.fault = self.message(self.line.length, "found a tab; use spaces".into())
            }
            b' ' => line.length += 1,
            _ => {
                if line.words == 0 {
                    line.indent = line.length;
                }
                line.words += usize::from(line.words == 0 || line.end < line.length);
                line.length += 1;
                line.end = line.length;
                if (self.number, line.words) == (1, 1) && byte.is_ascii_digit() {
                    self.count =
                        self.count.saturating_mul(10).saturating_add(usize::from(byte - b'0'));
                }
            }
        }
    }

    fn end_line(&mut self, rule: Line) {
        let Seen { length, words, indent, end } = std::mem::take(&mut self.line);
        let fault = match rule {
            Line::Text(most) if (1..=most).contains(&length) => None,
            Line::Text(most) => self.message(
                0,
                format!(
                    "the text has {length} characters, spaces included; it must have 1 to {most}"
                ),
            ),
            Line::Words(0) if words == 0 => None,
            _ if words == 0 => self.message(0, "found a blank line before the last item".into()),
            _ if indent > 0 => self.message(0, "the line starts with a space".into()),
            Line::Words(wanted) if words != wanted => {
                self.message(0, format!("the items on this line must number {wanted}, not {words}"))
            }
            Line::Row if words > 1 || end < length => {
                self.message(end, "found a space in or after the row".into())
            }
            _ => None,
        };
        self.pending = self.pending.take().or(fault);
        if words > 0 {
            self.fault = self.fault.take().or(self.pending.take());
        }
        self.number += 1;
    }

    fn message(&self, before: usize, text: String) -> Option<Message> {
        Some(Message { at: Position { line: self.number, column: before + 1 }, text })
    }
}

impl<R: Read> Read for Inspector<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(out)?;
        if let Some(layout) = self.layout {
            out[..length].iter().for_each(|&byte| self.see(byte, layout));
        }
        Ok(length)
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
            let mut inspector = Inspector::new(input.as_bytes(), Some(layout));
            assert_eq!(io::read_to_string(&mut inspector).unwrap(), input);
            let found = inspector.first_fault().map(|fault| fault.to_string());
            assert_eq!(found.unwrap_or_default(), fault, "{input:?}");
        }
    }
}
