//! What is noticed in input that still has an answer. The smallest bundle notices nothing.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Message, Position, Reader};

impl Reader<'_> {
    /// Warns about the input, unless a warning of this `kind` has been given.
    pub fn warn(&mut self, kind: &'static str, at: Position, text: impl Display) {
        #[cfg(not(judge_only))]
        self.warnings.add(kind, at, text);
    }

    /// Warns, at the last token, if `value` is outside the statement's `limits` for `name`.
    pub fn check_limits<T>(&mut self, name: &'static str, value: T, limits: RangeInclusive<T>)
    where
        T: PartialOrd + Display,
    {
        #[cfg(not(judge_only))]
        if !limits.contains(&value) {
            let (least, most) = limits.into_inner();
            self.warn(
                name,
                self.last_at,
                format_args!("{name} is {value}; the statement allows {least} to {most}"),
            );
        }
    }

    /// Remarks on the odd separator that starts here with `byte`.
    #[cfg(not(judge_only))]
    pub(super) fn remark_on_gap(&mut self, byte: u8) {
        match byte {
            b',' | b';' => {
                let text = "found a comma or semicolon where the statement has a space";
                self.warn("comma", self.at, text);
            }
            b'\r' => {
                self.hazards.add("CR", self.at, "found CR without LF; end lines in LF or CRLF")
            }
            0xC2 => self.hazards.add_non_ascii(self.at, "a no-break space"),
            _ => self.hazards.add_non_ascii(self.at, "a Ctrl-Z"),
        }
    }
}

/// Messages, of which only the first of each kind is kept.
#[derive(Default)]
pub struct Remarks {
    kinds: Vec<&'static str>,
    pub messages: Vec<Message>,
}

impl Remarks {
    #[inline(always)]
    fn add(&mut self, kind: &'static str, at: Position, text: impl Display) {
        if !self.kinds.contains(&kind) {
            self.kinds.push(kind);
            self.messages.push(Message { at, text: text.to_string() });
        }
    }

    pub fn add_non_ascii(&mut self, at: Position, found: &str) {
        self.add("ASCII", at, format_args!("found {found}; test files should be plain ASCII"));
    }
}
