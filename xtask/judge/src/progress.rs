//! Shows that long work goes on. Nothing shows unless standard error is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of so many steps, which shows until it is dropped.
pub fn bar(doing: &str, steps: usize) -> ProgressBar {
    start(doing, steps, "{msg} {wide_bar} {pos}/{len}")
}

pub fn spinner(doing: &str) -> ProgressBar {
    start(doing, 0, "{spinner} {msg}")
}

fn start(doing: &str, steps: usize, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("a valid template");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(doing.to_string());
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar.with_finish(ProgressFinish::AndClear)
}
