//! A mark depends only on the pupil's own work.
