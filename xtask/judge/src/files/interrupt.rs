//! Keeps Ctrl-C waiting while something must not be left half done.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// While this lives, Ctrl-C and `kill` are only noted. They end the process when it is dropped.
pub struct PostponedInterrupt(());

struct Signals {
    end_at_once: Arc<AtomicBool>,
    /// The latest signal, or 0.
    noted: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { end_at_once: Arc::new(AtomicBool::new(true)), noted: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, signals.end_at_once.clone())
            .and(flag::register_usize(signal, signals.noted.clone(), signal as usize))
            .expect("these two signals can be handled");
    }
    signals
});

impl PostponedInterrupt {
    pub fn start() -> Self {
        SIGNALS.end_at_once.store(false, Ordering::SeqCst);
        Self(())
    }

    pub fn has_come(&self) -> bool {
        SIGNALS.noted.load(Ordering::SeqCst) != 0
    }

    /// Ends the wait, and lets the process go on even if a signal has come.
    pub fn dismiss(self) {
        SIGNALS.noted.store(0, Ordering::SeqCst);
    }
}

impl Drop for PostponedInterrupt {
    fn drop(&mut self) {
        SIGNALS.end_at_once.store(true, Ordering::SeqCst);
        if self.has_come() {
            _ = low_level::emulate_default_handler(SIGNALS.noted.load(Ordering::SeqCst) as i32);
        }
    }
}
