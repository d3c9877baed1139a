//! The rules of judging, as plain values and functions. Nothing here touches a file or a process,
//! or imports another part of the judge.

pub mod compare;
pub mod condition;
pub mod expectation;
pub mod home;
pub mod pattern;
pub mod points;
pub mod protocol;
mod verdict;
pub mod words;

pub use self::verdict::Verdict;
