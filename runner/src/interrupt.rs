//! Ctrl-C, SIGTERM and SIGHUP, counted: the first stops the work, the second stops the cleanup too.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

static RECEIVED: AtomicUsize = AtomicUsize::new(0);

/// Counts the signals from now on, instead of dying of them.
pub fn listen() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    std::thread::Builder::new().spawn(move || {
        for _ in signals.forever() {
            RECEIVED.fetch_add(1, Ordering::SeqCst);
        }
    })?;
    Ok(())
}

/// Whether the user has asked us to stop.
pub fn requested() -> bool {
    RECEIVED.load(Ordering::SeqCst) > 0
}

/// Whether the user has asked twice, and so will not wait for cleanup.
pub fn insisted() -> bool {
    RECEIVED.load(Ordering::SeqCst) > 1
}
