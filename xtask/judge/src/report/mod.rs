//! Text, JSON, pages and sheets. Each is a pure function of what the judge returned.

mod details;
pub mod explain;
pub mod feedback;
pub mod html;
pub mod json;
pub mod marks;
pub mod ranking;
pub mod rows;
pub mod summary;
pub mod terminal;
