//! Work spread over threads.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, thread};

use parking_lot::Mutex;
use rustix::process::{Resource, getrlimit};
use tokio::runtime::{Builder, Runtime};

use crate::context::Cancellation;

/// Values nest up to a stated limit and are walked by recursion. Only the pages that are used cost anything.
pub const STACK_SIZE: usize = 64 << 20;

/// How many cores this process may use.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// How many cases run at once by default. An engine spends a tenth of an apply waiting for the disk, so a few more than
/// there are cores keep them all busy.
pub fn default_jobs() -> usize {
    cores() + cores().min(4)
}

/// How many jobs the limit on open files leaves room for. A case holds a few files, and a socket for each provider
/// instance of its engine.
fn most_jobs() -> usize {
    const FOR_EACH: u64 = 24;
    getrlimit(Resource::Nofile)
        .current
        .map_or(usize::MAX, |limit| usize::try_from(limit / FOR_EACH).unwrap_or(usize::MAX))
}

/// Does `work` on each item, `jobs` at a time and starting in order. Items not begun before a cancellation give `None`.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    cancellation: &Cancellation,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<Option<R>> {
    let next = AtomicUsize::new(0);
    let results = Mutex::new(items.iter().map(|_| None).collect::<Vec<_>>());
    let worker = || {
        while !cancellation.is_cancelled() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            let result = work(item);
            results.lock()[index] = Some(result);
        }
    };
    thread::scope(|scope| {
        // The calling thread is one of the workers, so the work is done even if no other can be had.
        for _ in 1..jobs.min(items.len()).min(most_jobs()) {
            let _ = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, worker);
        }
        worker();
    });
    results.into_inner()
}

/// The one runtime on which every case's providers are served, and its children waited for.
pub fn runtime() -> io::Result<&'static Runtime> {
    static RUNTIME: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
        // Serving is a few percent of the work, and more threads would spend as much again on waking one another.
        Builder::new_multi_thread()
            .worker_threads(cores().div_ceil(4))
            // Each live child holds one.
            .max_blocking_threads(1 << 16)
            .thread_stack_size(tfcorner_proto::value::STACK_SIZE)
            .enable_all()
            .build()
    });
    RUNTIME.as_ref().map_err(|error| io::Error::new(error.kind(), format!("cannot start threads: {error}")))
}
