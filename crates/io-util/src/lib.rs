#![doc = include_str!("../README.md")]

mod program;
mod read;
#[cfg(feature = "reference")]
pub mod reference;
#[cfg(feature = "testing")]
pub mod testing;

pub use program::layout::{Layout, Line};
pub use program::{run, Answer, Problem};
pub use read::message::{quote, Error, Message, Position, Result};
pub use read::number::Number;
pub use read::token::{Item, Token};
pub use read::{read, Reader, Solved};
