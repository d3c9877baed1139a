//! The folder of results: what it keeps from one run to the next, and how it is written.

mod kept;
mod migration;
mod record;
mod results;
mod writing;

pub use self::kept::Kept;
pub use self::record::Record;
pub use self::results::{Results, require_apart};
pub use self::writing::write;
