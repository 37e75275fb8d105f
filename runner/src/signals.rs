//! Ctrl-C, SIGTERM and SIGHUP, counted: the first stops the work, the second stops the cleanup too.

use std::io;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tfcorner_exec::Cancellation;

/// A wrapper such as `timeout` signals both its child and the group. So soon after another, a signal is the same one.
const ECHO: Duration = Duration::from_millis(20);

/// From now on, each signal cancels the work instead of killing the program.
pub fn listen(cancellation: Cancellation) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain((!ignores_hangups()).then_some(SIGHUP)))?;
    std::thread::Builder::new().spawn(move || {
        let mut last: Option<Instant> = None;
        for _ in signals.forever() {
            if last.replace(Instant::now()).is_none_or(|last| last.elapsed() > ECHO) {
                cancellation.cancel();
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
