//! The judge. `README.md` beside this crate's manifest is its manual.
//!
//! This library serves only the programs `judge` and `cargo xtask`. It is no public API.
//!
//! Data flows one way, and `commands` wires it together:
//!
//! ```text
//! flags, a settings file, a package ──> settings ─┐
//! a folder or a zip ──────────────────> suite ────┼─> pipeline ──> report
//! sources, or a class's hand-ins ─────> compile ──┘
//! ```
//!
//! `class` finds the hand-ins, and `process` runs a program under limits. Start reading at `rules`,
//! which has the verdicts and the points, and imports no other module.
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
