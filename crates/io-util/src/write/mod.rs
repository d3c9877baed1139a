//! The writer: lines of values with spaces between, through one buffer.

mod decimal;
mod output;

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use output::Output;

use crate::Result;

/// Writes a solution's output, in bounded memory. If that fails, the program ends with status 2.
pub struct Writer(Rc<RefCell<Output>>);

impl Writer {
    /// It writes to the file with this name, or else to standard output.
    pub(super) fn to(file: Option<String>) -> Self {
        Self(Rc::new(RefCell::new(Output::new(file))))
    }

    /// Another handle on the same buffer.
    pub(super) fn share(&self) -> Self {
        Self(self.0.clone())
    }

    /// Sends the rest. Even an empty output gets its file.
    pub(super) fn finish(self) {
        self.0.borrow_mut().send();
    }

    /// Writes a number, a `char` or a text, or a tuple, array, slice or `Vec` of them with spaces
    /// between, and ends the line. `()` gives an empty line.
    #[inline(always)]
    pub fn line(&mut self, value: impl Writable) {
        let mut output = self.0.borrow_mut();
        value.write_to(&mut output);
        output.end_line();
    }

    /// Writes bytes as they are, such as a row of a grid, and ends the line.
    pub fn text(&mut self, bytes: impl AsRef<[u8]>) {
        let mut output = self.0.borrow_mut();
        output.bytes(bytes.as_ref());
        output.end_line();
    }

    /// What `write!` and `writeln!` call. It gives a `Result` so that `?` can follow them, as usual.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) -> Result<()> {
        self.0.borrow_mut().format(arguments);
        Ok(())
    }

    /// Sends what has been written. That happens by itself before the reader waits and at the end,
    /// so only a solution that calls `std::process::exit` needs this.
    pub fn flush(&mut self) {
        let mut output = self.0.borrow_mut();
        if !output.is_empty() {
            output.send();
        }
    }
}

/// What [`Writer::line`] can write. It is not for other types to implement.
pub trait Writable {
    #[doc(hidden)]
    fn write_to(&self, output: &mut Output);
}

macro_rules! writable_integers {
    ($($type:ty)*) => {$(
        impl Writable for $type {
            #[inline(always)]
            fn write_to(&self, output: &mut Output) {
                // For a type of up to 64 bits, the compiler knows that the first arm is taken.
                match i128::try_from(*self).map(|wide| (wide < 0, wide.unsigned_abs().try_into())) {
                    Ok((is_negative, Ok(magnitude))) => output.integer(is_negative, magnitude),
                    _ => output.displayed(self),
                }
            }
        }
    )*};
}

writable_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! writable_as_displayed {
    ($($type:ty)*) => {$(
        impl Writable for $type {
            fn write_to(&self, output: &mut Output) {
                output.displayed(&self);
            }
        }
    )*};
}

writable_as_displayed!(f32 f64 char str String Cow<'_, str>);

impl Writable for () {
    fn write_to(&self, _: &mut Output) {}
}

impl<T: Writable + ?Sized> Writable for &T {
    #[inline(always)]
    fn write_to(&self, output: &mut Output) {
        T::write_to(self, output);
    }
}

impl<T: Writable> Writable for [T] {
    fn write_to(&self, output: &mut Output) {
        for value in self {
            value.write_to(output);
        }
    }
}

impl<T: Writable> Writable for Vec<T> {
    fn write_to(&self, output: &mut Output) {
        self[..].write_to(output);
    }
}

impl<T: Writable, const N: usize> Writable for [T; N] {
    fn write_to(&self, output: &mut Output) {
        self[..].write_to(output);
    }
}

macro_rules! writable_tuples {
    ($(($($part:ident)*))*) => {$(
        impl<$($part: Writable),*> Writable for ($($part,)*) {
            #[inline(always)]
            #[allow(non_snake_case)]
            fn write_to(&self, output: &mut Output) {
                let ($($part,)*) = self;
                $($part.write_to(output);)*
            }
        }
    )*};
}

writable_tuples!((A)(A B)(A B C)(A B C D)(A B C D E)(A B C D E F));
