//! Joins a crate and its libraries into one file.

pub mod flatten;
#[cfg(test)]
mod memchr;
mod rewrite;
mod strip;
