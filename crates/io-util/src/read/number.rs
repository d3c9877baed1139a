//! Numbers and lists of them.

use std::fmt::Display;
use std::ops::{Bound, RangeBounds};
use std::str::FromStr;

#[cfg(not(slow_numbers))]
use super::digits::one;
#[cfg(slow_numbers)]
use super::digits::one_by_bytes as one;
use super::digits::{self, BEHIND};
use super::{Item, Position, Reader, Result};

/// The integer types, `f32` and `f64`. It is not for other types to implement.
pub trait Number: Copy + FromStr + PartialOrd + Display {
    #[doc(hidden)]
    const ENDS: [Self; 2];
    #[doc(hidden)]
    const IS_WHOLE: bool;
    #[doc(hidden)]
    fn from_whole(value: i64) -> Option<Self>;
}

macro_rules! implement {
    ($is_whole:literal, $convert:expr, $($type:ty)*) => {$(
        impl Number for $type {
            const ENDS: [Self; 2] = [Self::MIN, Self::MAX];
            const IS_WHOLE: bool = $is_whole;

            #[inline(always)]
            fn from_whole(value: i64) -> Option<Self> {
                $convert(value)
            }
        }
    )*};
}

implement!(true, narrow, u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
implement!(false, |value| Some(value as Self), f32 f64);

fn narrow<T: TryFrom<i64>>(value: i64) -> Option<T> {
    value.try_into().ok()
}

impl Reader<'_> {
    /// The next word as a number in `range`, spelt as `str::parse` takes it. `+5`, `nan` and `inf`
    /// are refused.
    #[inline(always)]
    pub fn number<T: Number>(
        &mut self,
        item: impl Into<Item>,
        range: impl RangeBounds<T>,
    ) -> Result<T> {
        self.number_in(item.into(), &range, false)
    }

    /// The next `count` numbers, each in `range` and called `NAME 17 of COUNT`. Memory grows only
    /// as they are read.
    pub fn numbers<T: Number>(
        &mut self,
        name: &'static str,
        count: usize,
        range: impl RangeBounds<T>,
    ) -> Result<Vec<T>> {
        self.numbers_in(name, count, &range, false)
    }

    #[inline(always)]
    pub(super) fn numbers_in<T: Number>(
        &mut self,
        name: &'static str,
        count: usize,
        range: &impl RangeBounds<T>,
        takes_plus: bool,
    ) -> Result<Vec<T>> {
        let mut values = Vec::new();
        while values.len() < count {
            values.push(self.number_in(
                Item::nth(name, values.len() + 1, count),
                range,
                takes_plus,
            )?);
            // Looking at a whole block does not pay for a few numbers.
            #[cfg(not(slow_numbers))]
            if T::IS_WHOLE && count - values.len() > 4 {
                let bytes = self.buffer.with_behind(BEHIND).unwrap_or_default();
                // The last number goes the usual way, which notes its place for later messages.
                let length = digits::each(bytes, |value| match T::from_whole(value) {
                    Some(value) if range.contains(&value) && values.len() + 1 < count => {
                        values.push(value);
                        true
                    }
                    _ => false,
                });
                self.pass(length);
            }
        }
        Ok(values)
    }

    #[inline(always)]
    pub(super) fn number_in<T: Number>(
        &mut self,
        item: Item,
        range: &impl RangeBounds<T>,
        takes_plus: bool,
    ) -> Result<T> {
        self.last_item = item;
        let window: Option<&digits::Window> =
            self.buffer.with_behind(BEHIND).and_then(<[u8]>::first_chunk);
        if let Some(window) = window {
            // The usual gap is passed together with the number, so that the buffer moves only once.
            let next_line = Position { line: self.at.line + 1, column: 1 };
            let (gap, at) = match window[BEHIND..] {
                [b' ', b'\n', ..] | [b'\r', b'\n', ..] => (2, next_line),
                [b' ', ..] => (1, self.at.right(1)),
                [b'\n', ..] => (1, next_line),
                _ => (0, self.at),
            };
            if let Some((value, end)) = one(window, gap) {
                if let Some(value) = T::from_whole(value).filter(|value| range.contains(value)) {
                    self.last_at = at;
                    self.at = at.right(end - gap);
                    self.buffer.take(end);
                    return Ok(value);
                }
            }
        }
        // Copies, so that the usual path need not keep the range in memory.
        self.any_number((range.start_bound().cloned(), range.end_bound().cloned()), takes_plus)
    }

    /// The general path, which alone refuses.
    #[inline(never)]
    fn any_number<T: Number>(
        &mut self,
        range: (Bound<T>, Bound<T>),
        takes_plus: bool,
    ) -> Result<T> {
        let word = self.word(self.last_item)?;
        let mut text = word.text();
        if takes_plus && !text.starts_with("+-") {
            text = text.strip_prefix('+').unwrap_or(text);
        }
        let [least, most] = T::ENDS;
        // This leaves out `nan` and `inf`.
        let value = text.parse().ok().filter(|value| (least..=most).contains(value));
        let legal = value.filter(|value| range.contains(value) && !text.starts_with('+'));
        legal.ok_or_else(|| word.error(broken_rule(text, value.is_some(), range)))
    }

    /// Passes over `length` ASCII bytes whose lines all end in LF.
    fn pass(&mut self, length: usize) {
        let bytes = &self.buffer.unread()[..length];
        // Counting in bytes lets the compiler count many at a time.
        let count =
            |block: &[u8]| block.iter().fold(0, |lines, &byte| lines + u8::from(byte == b'\n'));
        let lines = bytes.chunks(128).map(|block| usize::from(count(block))).sum();
        let mut in_whole_lines = 0;
        if lines > 0 {
            in_whole_lines = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        }
        self.advance(in_whole_lines, lines);
        self.advance(length - in_whole_lines, 0);
    }
}

/// Why `text` was refused, given whether it `fits` the type.
#[cfg(not(judge_only))]
fn broken_rule<T: Number>(text: &str, fits: bool, (start, end): (Bound<T>, Bound<T>)) -> String {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let rule = match fits {
        true if text.starts_with('+') => "written without `+`".into(),
        false if !T::IS_WHOLE => "a finite number, such as 2.5".into(),
        false if !is_whole => "a whole number".into(),
        _ => {
            let describe = |bound, type_end, at, past| match bound {
                Bound::Included(limit) => Some(format!("at {at} {limit}")),
                Bound::Excluded(limit) => Some(format!("{past} {limit}")),
                // An open end is named only if the type's own end was passed.
                Bound::Unbounded => (!fits).then(|| format!("at {at} {type_end}")),
            };
            let [least, most] = T::ENDS;
            let limits =
                [describe(start, least, "least", "above"), describe(end, most, "most", "below")];
            Vec::from_iter(limits.into_iter().flatten()).join(" and ")
        }
    };
    format!("it must be {rule}")
}

#[cfg(judge_only)]
fn broken_rule<R>(_: &str, _: bool, _: R) -> &'static str {
    "it must be a number in its range"
}
