//! Puts what the judge returned into words and into JSON.

pub mod details;
pub mod explain;
pub mod json;
pub mod rows;
pub mod summary;
pub mod terminal;
