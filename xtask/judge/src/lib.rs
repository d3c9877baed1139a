//! The judge. `README.md` beside this crate's manifest is its manual.
//!
//! This library serves only the programs `judge` and `cargo xtask`. It is no public API.
#![doc(hidden)]
#![allow(missing_docs)]

mod class;
pub mod commands;
pub mod compile;
pub mod files;
pub mod pipeline;
pub mod process;
pub mod progress;
pub mod report;
pub mod rules;
pub mod settings;
pub mod suite;
