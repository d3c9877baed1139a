//! Fast input and output.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::process::{exit, ExitCode};
use std::rc::Rc;

pub type Result<T> = std::result::Result<T, String>;
type Output = Rc<RefCell<BufWriter<Box<dyn Write>>>>;
const BUFFER: usize = 1 << 16;

pub fn solve(f: impl FnOnce(&mut Reader, &mut Writer) -> Result<()>) -> ExitCode {
    run(Box::new(io::stdin()), Box::new(io::stdout()), f)
}

pub fn solve_files(stem: &str, f: impl FnOnce(&mut Reader, &mut Writer) -> Result<()>) -> ExitCode {
    let source = or_exit(File::open(format!("{stem}.in")));
    let target = or_exit(File::create(format!("{stem}.out")));
    run(Box::new(source), Box::new(target), f)
}

pub fn with_stack<T: Send>(mb: usize, f: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(mb << 20);
    std::thread::scope(|scope| or_exit(thread.spawn_scoped(scope, f)).join().unwrap())
}

fn run(
    source: Box<dyn Read>,
    target: Box<dyn Write>,
    f: impl FnOnce(&mut Reader, &mut Writer) -> Result<()>,
) -> ExitCode {
    let output = Rc::new(RefCell::new(BufWriter::with_capacity(BUFFER, target)));
    let mut out = Writer { output: output.clone(), in_line: false };
    let mut input = Reader { source, output, bytes: Vec::new(), at: 0, in_line: false };
    f(&mut input, &mut out).unwrap_or_else(|cause| fail(cause, 1));
    out.flush();
    ExitCode::SUCCESS
}

fn or_exit<T>(result: io::Result<T>) -> T {
    result.unwrap_or_else(|cause| fail(cause.to_string(), 2))
}

fn fail(cause: String, status: i32) -> ! {
    eprintln!("error: {cause}");
    exit(status)
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

pub struct Reader<'a> {
    source: Box<dyn Read + 'a>,
    output: Output,
    /// Unread from `at` on.
    bytes: Vec<u8>,
    at: usize,
    in_line: bool,
}

pub struct Token<'a> {
    pub bytes: &'a [u8],
}

impl<'a> Token<'a> {
    pub fn text(&self) -> &'a str {
        std::str::from_utf8(self.bytes).unwrap_or_default()
    }
}

impl Reader<'_> {
    pub fn get<T: Readable>(&mut self) -> Result<T::Value> {
        T::read(self)
    }

    pub fn list<T: Readable>(&mut self, count: usize) -> Result<Vec<T::Value>> {
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(T::read(self)?);
        }
        Ok(values)
    }

    pub fn word(&mut self, item: &str) -> Result<Token<'_>> {
        self.skip(is_blank);
        self.token(item, |byte| !is_blank(byte))
    }

    /// The next line that is not blank, trimmed.
    pub fn line(&mut self, item: &str) -> Result<Token<'_>> {
        self.skip(is_blank);
        self.in_line = false;
        let text = self.raw_line(item)?.text();
        Ok(Token { bytes: text.trim_end_matches([' ', '\t']).as_bytes() })
    }

    pub fn raw_line(&mut self, item: &str) -> Result<Token<'_>> {
        if self.in_line {
            self.skip(|byte| is_blank(byte) && byte != b'\n');
            self.peek(0).filter(|&byte| byte == b'\n').ok_or("no line end")?;
            self.at += 1;
        }
        self.token(item, |byte| byte != b'\r' && byte != b'\n')
    }

    pub fn is_at_end(&mut self) -> Result<bool> {
        let blanks = self.count(is_blank);
        Ok(self.peek(blanks).is_none())
    }

    fn token(&mut self, item: &str, fits: fn(u8) -> bool) -> Result<Token<'_>> {
        self.peek(0).ok_or_else(|| format!("expected {item}"))?;
        let length = self.skip(fits);
        self.in_line = true;
        let bytes = &self.bytes[self.at - length..self.at];
        std::str::from_utf8(bytes).or(Err("not UTF-8"))?;
        Ok(Token { bytes })
    }

    fn skip(&mut self, fits: impl Fn(u8) -> bool) -> usize {
        let count = self.count(fits);
        self.at += count;
        count
    }

    fn count(&mut self, fits: impl Fn(u8) -> bool) -> usize {
        (0..).take_while(|&ahead| self.peek(ahead).is_some_and(&fits)).count()
    }

    fn peek(&mut self, ahead: usize) -> Option<u8> {
        if self.at + ahead == self.bytes.len() {
            self.read_more();
        }
        self.bytes.get(self.at + ahead).copied()
    }

    /// An interactor may be waiting, so the output goes first.
    #[cold]
    fn read_more(&mut self) {
        or_exit(self.output.borrow_mut().flush());
        self.bytes.drain(..self.at);
        self.at = 0;
        let mut more = [0; BUFFER];
        let length = or_exit(self.source.read(&mut more));
        self.bytes.extend(&more[..length]);
    }

    fn parse<T: std::str::FromStr>(&mut self) -> Result<T> {
        let word = self.word("a value")?.text();
        word.parse().map_err(|_| format!("bad value `{word}`"))
    }

    /// What this leaves goes to `parse`.
    #[inline(always)]
    fn integer<T: TryFrom<i64>>(&mut self) -> Option<T> {
        let window: &[u8; 40] = self.bytes[self.at..].first_chunk()?;
        let gap = window[..2].iter().take_while(|&&b| is_blank(b)).count();
        let start = gap + usize::from(window[gap] == b'-');
        let (mut value, mut count) = leading(window[start..].first_chunk()?);
        if count == 16 {
            let (low, more) = leading(window[start + 16..].first_chunk()?);
            value = value.checked_mul(10_i64.pow(more))?.checked_add(low)?;
            count += more;
        }
        let end = start + count as usize;
        let value = T::try_from(if start > gap { -value } else { value }).ok();
        let value = value.filter(|_| end > start && is_blank(window[end]))?;
        self.at += end;
        self.in_line = true;
        Some(value)
    }
}

/// The number that `text` starts with, and its length.
#[inline(always)]
fn leading(text: &[u8; 16]) -> (i64, u32) {
    const ONES: u128 = u128::MAX / 255;
    let bytes = u128::from_le_bytes(*text) ^ (0x30 * ONES);
    // A byte above 9 gets its top bit set.
    let others = (bytes.wrapping_add(0x76 * ONES) | bytes) & (0x80 * ONES);
    let count = others.trailing_zeros() / 8;
    let digits = bytes.checked_shl(128 - 8 * count).unwrap_or(0);
    // Digits join into pairs, fours and one number.
    let join = |ones: u64| {
        let pairs = (ones * 10 + (ones >> 8)) & 0xFF_00FF_00FF_00FF;
        let fours = (pairs * 100 + (pairs >> 16)) & 0xFFFF_0000_FFFF;
        (fours * 10000 + (fours >> 32)) as u32 as i64
    };
    (join(digits as u64) * 100000000 + join((digits >> 64) as u64), count)
}

pub struct Writer {
    output: Output,
    in_line: bool,
}

impl Writer {
    pub fn line(&mut self, value: impl Writable) {
        value.write(self);
        self.put(b"\n");
        self.in_line = false;
    }

    pub fn text(&mut self, bytes: impl AsRef<[u8]>) {
        self.put(bytes.as_ref());
        self.line(());
    }

    pub fn write_fmt(&mut self, text: std::fmt::Arguments) -> Result<()> {
        or_exit(self.output.borrow_mut().write_fmt(text));
        Ok(())
    }

    pub fn flush(&mut self) {
        or_exit(self.output.borrow_mut().flush());
    }

    fn put(&mut self, bytes: &[u8]) {
        or_exit(self.output.borrow_mut().write_all(bytes));
    }

    fn value(&mut self, text: &[u8]) {
        if self.in_line {
            self.put(b" ");
        }
        self.put(text);
        self.in_line = true;
    }

    /// Splits eight digits into fours, pairs and ones.
    fn integer(&mut self, value: i64) {
        let mut text = [0; 24];
        let mut rest = value.unsigned_abs();
        let start = 23 - (rest | 1).ilog10() as usize;
        for eight in text[start & !7..].rchunks_exact_mut(8) {
            let fours = (rest % 100000000 / 10000) | (rest % 10000) << 32;
            let high = (fours * 10486) >> 20 & 0x7F_0000_007F;
            let pairs = high | (fours - high * 100) << 16;
            let tens = (pairs * 103) >> 10 & 0xF_000F_000F_000F;
            let ones = tens | (pairs - tens * 10) << 8;
            eight.copy_from_slice(&(ones | 0x3030_3030_3030_3030).to_le_bytes());
            rest /= 100000000;
        }
        text[start - 1] = b'-';
        self.value(&text[start - usize::from(value < 0)..]);
    }
}

pub trait Readable {
    type Value;
    fn read(input: &mut Reader) -> Result<Self::Value>;
}

pub trait Writable {
    fn write(&self, out: &mut Writer);
}

/// A word, as a `Vec<u8>`.
pub enum Bytes {}
/// Counted from 1, and read as from 0.
pub enum Index {}

macro_rules! reads {
    ([$($generics:tt)*] $type:ty => $value:ty, |$input:ident| $body:expr) => {
        impl<$($generics)*> Readable for $type {
            type Value = $value;
            #[inline(always)]
            fn read($input: &mut Reader) -> Result<$value> { $body }
        }
    };
}

macro_rules! writes {
    ([$($generics:tt)*] $type:ty, |$value:pat_param, $out:ident| $body:expr) => {
        impl<$($generics)*> Writable for $type {
            fn write(&self, $out: &mut Writer) { let $value = self; $body }
        }
    };
}

macro_rules! integers {
    ($($T:ty)*) => {$(
        reads!([] $T => $T, |input| input.integer().map_or_else(|| input.parse(), Ok));
        writes!([] $T, |&n, out| match i64::try_from(n) {
            Ok(n) => out.integer(n),
            _ => n.to_string().write(out),
        });
    )*};
}

macro_rules! others {
    ($($T:ty: $is_good:expr),*) => {$(
        reads!([] $T => $T, |input| Ok(Some(input.parse()?).filter($is_good).ok_or("bad value")?));
        writes!([] $T, |value, out| value.to_string()[..].write(out));
    )*};
}

macro_rules! tuples {
    ($(($($T:ident)*))*) => {$(
        reads!([$($T: Readable),*] ($($T,)*) => ($($T::Value,)*), |input| Ok(($($T::read(input)?,)*)));
        writes!([$($T: Writable),*] ($($T,)*), |($($T,)*), out| { $($T.write(out);)* });
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
others!(f32: |x: &f32| x.is_finite(), f64: |x: &f64| x.is_finite(), char: |_| true, String: |_| true);
tuples!(()(A)(A B)(A B C)(A B C D)(A B C D E)(A B C D E F));
reads!([] Bytes => Vec<u8>, |input| Ok(input.word("a word")?.bytes.into()));
reads!([] Index => usize, |input| Ok(input.get::<usize>()?.checked_sub(1).ok_or("bad index")?));
reads!([T: Readable, const N: usize] [T; N] => [T::Value; N], |input| {
    Ok(input.list::<T>(N)?.try_into().ok().unwrap())
});
writes!([] str, |text, out| out.value(text.as_bytes()));
writes!([] std::borrow::Cow<'_, str>, |text, out| text[..].write(out));
writes!([T: Writable + ?Sized] &T, |value, out| T::write(value, out));
writes!([T: Writable] [T], |all, out| all.iter().for_each(|one| one.write(out)));
writes!([T: Writable] Vec<T>, |all, out| all[..].write(out));
writes!([T: Writable, const N: usize] [T; N], |all, out| all[..].write(out));
