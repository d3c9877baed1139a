//! What the teacher and the pupils read. Each is a pure function of the marks.

pub mod feedback;
pub mod html;
pub mod ranking;
