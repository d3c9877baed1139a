//! The one buffer that all output goes through.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Write};
use std::process;

use super::decimal::{write_decimal, MOST_DIGITS};
use crate::program::say;

const SIZE: usize = 64 << 10;
/// Past [`SIZE`] there is room for a space, a sign and an integer, so one check serves all three.
const SLACK: usize = 2 + MOST_DIGITS;

pub struct Output {
    pending: Box<[u8; SIZE + SLACK]>,
    length: usize,
    /// Whether a value stands on this line already.
    needs_space: bool,
    file_name: Option<String>,
    /// It is opened only when there is something to send, so a refusal leaves an earlier file alone.
    target: Option<Box<dyn Write>>,
}

impl Output {
    pub fn new(file_name: Option<String>) -> Self {
        let pending = Box::new([0; SIZE + SLACK]);
        Self { pending, length: 0, needs_space: false, file_name, target: None }
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Where the next bytes go. At least [`SLACK`] fit there.
    #[inline(always)]
    fn room(&mut self) -> usize {
        if self.length < SIZE {
            return self.length;
        }
        self.send();
        0
    }

    /// The space and the sign are always written, and only kept if they are due: that needs no branch.
    #[inline(always)]
    pub fn integer(&mut self, is_negative: bool, magnitude: u64) {
        let mut end = self.room();
        self.pending[end] = b' ';
        end += usize::from(self.needs_space);
        self.pending[end] = b'-';
        end += usize::from(is_negative);
        self.length = end + write_decimal(magnitude, &mut self.pending[end..][..MOST_DIGITS]);
        self.needs_space = true;
    }

    pub fn displayed(&mut self, value: &dyn Display) {
        let space = if self.needs_space { " " } else { "" };
        self.format(format_args!("{space}{value}"));
        self.needs_space = true;
    }

    #[inline(always)]
    pub fn end_line(&mut self) {
        let end = self.room();
        self.pending[end] = b'\n';
        self.length = end + 1;
        self.needs_space = false;
    }

    pub fn bytes(&mut self, mut rest: &[u8]) {
        while !rest.is_empty() {
            let start = self.room();
            let (piece, after) = rest.split_at(rest.len().min(SIZE - start));
            self.pending[start..][..piece.len()].copy_from_slice(piece);
            self.length = start + piece.len();
            rest = after;
        }
    }

    pub fn format(&mut self, arguments: fmt::Arguments) {
        if let Err(cause) = fmt::write(self, arguments) {
            self.give_up(cause);
        }
    }

    #[cold]
    pub fn send(&mut self) {
        if let Err(cause) = self.try_to_send() {
            self.give_up(cause);
        }
        self.length = 0;
    }

    fn try_to_send(&mut self) -> io::Result<()> {
        let target = match (&mut self.target, &self.file_name) {
            (Some(target), _) => target,
            (unopened, Some(name)) => unopened.insert(Box::new(File::create(name)?)),
            (unopened, None) => unopened.insert(Box::new(io::stdout())),
        };
        target.write_all(&self.pending[..self.length])?;
        target.flush()
    }

    /// `line` returns nothing, and a solution that writes in a loop would otherwise never end.
    fn give_up(&self, cause: impl Display) -> ! {
        let name = self.file_name.as_deref().unwrap_or("<stdout>");
        say(format_args!("error: cannot write {name}: {cause}"));
        process::exit(2)
    }
}

impl fmt::Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes(text.as_bytes());
        Ok(())
    }
}
