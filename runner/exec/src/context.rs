//! What a caller hands in: the way to stop the work, and the way to hear how it goes.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use tfcorner_model::engine::Release;
use tokio_util::sync::CancellationToken;

/// How often a wait looks up to see whether it should give up.
pub const POLL: Duration = Duration::from_millis(20);

/// The token and the sink of one piece of work. By default nothing cancels it and nobody listens.
#[derive(Clone, Default)]
pub struct Context {
    /// Stops the work.
    pub cancellation: Cancellation,
    listeners: Vec<Listener>,
}

type Listener = Arc<dyn Fn(&Event) + Send + Sync>;

/// A word on how the work goes.
#[derive(Clone, Debug)]
pub enum Event {
    /// A case has begun; this is its label.
    CaseStarted(String),
    /// An engine is being fetched.
    Fetching {
        /// Which.
        release: Release,
        /// The name of its source.
        source: String,
    },
    /// More of an archive has come.
    Downloading {
        /// The bytes so far.
        done: u64,
        /// All its bytes, if the server has said.
        total: Option<u64>,
    },
    /// The download has ended, well or not.
    Downloaded,
    /// The official source cannot be reached, so conda-forge takes over.
    FellBack {
        /// What did not answer.
        url: String,
        /// How it failed.
        reason: String,
    },
    /// Another run is filling the cache.
    WaitingForCache,
}

impl Context {
    /// One to which nobody listens.
    pub(crate) fn cancelled_by(cancellation: &Cancellation) -> Self {
        Self { cancellation: cancellation.clone(), listeners: Vec::new() }
    }

    /// The same, with one more listener.
    pub fn with_listener(&self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        let mut context = self.clone();
        context.listeners.push(Arc::new(listener));
        context
    }

    pub(crate) fn emit(&self, event: &Event) {
        for listener in &self.listeners {
            listener(event);
        }
    }
}

/// Cancelled once, the work stops and cleans up. Cancelled again, it does not wait for the cleanup either.
#[derive(Clone, Debug, Default)]
pub struct Cancellation {
    work: CancellationToken,
    cleanup: CancellationToken,
}

impl Cancellation {
    /// Stops the work, or the cleanup if the work has been stopped already.
    pub fn cancel(&self) {
        if self.work.is_cancelled() { self.cleanup.cancel() } else { self.work.cancel() }
    }

    /// Whether the work is to stop.
    pub fn is_cancelled(&self) -> bool {
        self.work.is_cancelled()
    }

    pub(crate) fn work(&self) -> &CancellationToken {
        &self.work
    }

    pub(crate) fn cleanup(&self) -> &CancellationToken {
        &self.cleanup
    }

    /// Lets this much time pass. `false` if the work was cancelled first.
    pub(crate) fn sleep(&self, time: Duration) -> bool {
        let started = Instant::now();
        while started.elapsed() < time {
            if self.is_cancelled() {
                return false;
            }
            std::thread::sleep(POLL);
        }
        true
    }

    /// Does work that may block for ever, such as reading a pipe, on a thread that nobody need wait for.
    pub fn interruptible<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || sender.send(work()))?;
        loop {
            match receiver.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) if !self.is_cancelled() => {}
                outcome => return outcome.map_err(io::Error::other),
            }
        }
    }
}
