//! The folder of results: what it keeps from one run to the next, and how it is written.

mod migration;
mod record;
mod results;
mod writing;

pub use self::record::{Earlier, Record, RecordedMark, Row};
pub use self::results::{Results, require_apart, runs_folder, save_runs};
pub use self::writing::write;
