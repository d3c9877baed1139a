//! Reading by type: `get` and `list`.

use super::number::Number;
use super::{Item, Reader, Result};

/// A solution takes its input on trust, so it reads `+5`, which a check of a test would refuse.
const TAKES_PLUS: bool = true;

impl Reader<'_> {
    /// The next `T`: a number, a `char`, a `String`, [`Bytes`], an [`Index`], or a tuple or an
    /// array of these. Each single value is one word, on this line or a later one.
    #[inline(always)]
    pub fn get<T: Readable>(&mut self) -> Result<T::Value> {
        T::read_one(self, "the next value".into())
    }

    /// The next `count` of them. Memory grows only as they are read.
    pub fn list<T: Readable>(&mut self, count: usize) -> Result<Vec<T::Value>> {
        T::read_many(self, count)
    }
}

/// What [`Reader::get`] can read. It is not for other types to implement.
pub trait Readable {
    /// What reading it gives, which for most types is the type itself.
    type Value;

    #[doc(hidden)]
    fn read_one(input: &mut Reader, item: Item) -> Result<Self::Value>;

    #[doc(hidden)]
    fn read_many(input: &mut Reader, count: usize) -> Result<Vec<Self::Value>> {
        let mut values = Vec::new();
        for place in 0..count {
            values.push(Self::read_one(input, Item::nth("value", place + 1, count))?);
        }
        Ok(values)
    }
}

/// Reads a word as a `Vec<u8>`, which can be indexed, as the rows of a grid are.
pub enum Bytes {}

/// Reads a place that is counted from 1, as a `usize` that is counted from 0.
pub enum Index {}

impl<T: Number> Readable for T {
    type Value = T;

    #[inline(always)]
    fn read_one(input: &mut Reader, item: Item) -> Result<T> {
        input.number_in(item, &.., TAKES_PLUS)
    }

    fn read_many(input: &mut Reader, count: usize) -> Result<Vec<T>> {
        input.numbers_in("value", count, &.., TAKES_PLUS)
    }
}

impl Readable for Index {
    type Value = usize;

    #[inline(always)]
    fn read_one(input: &mut Reader, item: Item) -> Result<usize> {
        Ok(input.number_in::<usize>(item, &(1..), TAKES_PLUS)? - 1)
    }
}

impl Readable for Bytes {
    type Value = Vec<u8>;

    fn read_one(input: &mut Reader, item: Item) -> Result<Vec<u8>> {
        Ok(input.word(item)?.bytes.into())
    }
}

impl Readable for String {
    type Value = Self;

    fn read_one(input: &mut Reader, item: Item) -> Result<Self> {
        Ok(input.word(item)?.text().into())
    }
}

impl Readable for char {
    type Value = Self;

    fn read_one(input: &mut Reader, item: Item) -> Result<Self> {
        let word = input.word(item)?;
        word.text().parse().map_err(|_| word.error("it must be one character"))
    }
}

impl<T: Readable, const N: usize> Readable for [T; N] {
    type Value = [T::Value; N];

    #[inline(always)]
    fn read_one(input: &mut Reader, item: Item) -> Result<Self::Value> {
        let mut values = [(); N].map(|()| None);
        for value in &mut values {
            *value = Some(T::read_one(input, item)?);
        }
        Ok(values.map(Option::unwrap))
    }
}

macro_rules! readable_tuples {
    ($(($($part:ident)*))*) => {$(
        impl<$($part: Readable),*> Readable for ($($part,)*) {
            type Value = ($($part::Value,)*);

            #[inline(always)]
            fn read_one(input: &mut Reader, item: Item) -> Result<Self::Value> {
                Ok(($($part::read_one(input, item)?,)*))
            }
        }
    )*};
}

readable_tuples!((A)(A B)(A B C)(A B C D)(A B C D E)(A B C D E F));
