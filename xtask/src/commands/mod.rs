//! One file for each command.

pub mod bench;
pub mod bundle;
pub mod check;
pub mod export;
pub mod new;
pub mod stress;
