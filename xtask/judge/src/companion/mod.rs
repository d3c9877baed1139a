//! Takes problems from the browser extension Competitive Companion, and saves them as loose tests.

mod message;
mod names;
mod saving;
mod server;

pub use self::saving::save;
pub use self::server::Server;
