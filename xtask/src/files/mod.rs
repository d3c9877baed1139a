//! Reading and writing files, with errors that name them.

pub mod scratch;
pub mod text;
pub mod zip;
