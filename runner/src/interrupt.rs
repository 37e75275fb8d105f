//! Ctrl-C, SIGTERM and SIGHUP, counted: the first stops the work, the second stops the cleanup too.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// A wrapper such as `timeout` signals both its child and the group. So soon after another, a signal is the same one.
const ECHO: Duration = Duration::from_millis(20);

static RECEIVED: AtomicUsize = AtomicUsize::new(0);

/// Counts the signals from now on, instead of dying of them.
pub fn listen() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain((!ignores_hangups()).then_some(SIGHUP)))?;
    std::thread::Builder::new().spawn(move || {
        let mut last: Option<Instant> = None;
        for _ in signals.forever() {
            if last.replace(Instant::now()).is_none_or(|last| last.elapsed() > ECHO) {
                RECEIVED.fetch_add(1, Ordering::SeqCst);
            }
        }
    })?;
    Ok(())
}

/// Whether we were started under `nohup`, which a handler would undo. Only Linux tells.
fn ignores_hangups() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|mask| mask >> (SIGHUP - 1) & 1 == 1)
}

/// Whether the user has asked us to stop.
pub fn requested() -> bool {
    RECEIVED.load(Ordering::SeqCst) > 0
}

/// Whether the user has asked twice, and so will not wait for cleanup.
pub fn insisted() -> bool {
    RECEIVED.load(Ordering::SeqCst) > 1
}

/// Does work that may block for ever, such as reading a pipe, on a thread that Ctrl-C need not wait for.
pub fn patiently<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(work()))?;
    loop {
        match receiver.recv_timeout(crate::process::POLL) {
            Err(RecvTimeoutError::Timeout) if !requested() => {}
            outcome => return outcome.map_err(io::Error::other),
        }
    }
}
