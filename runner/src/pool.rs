//! Work spread over threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use parking_lot::Mutex;

use crate::interrupt;

/// Values nest up to a stated limit and are walked by recursion. Only the pages that are used cost anything.
pub const STACK_SIZE: usize = 64 << 20;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// How many cases run at once by default. An engine spends a tenth of an apply waiting for the disk, so a few more than
/// there are cores keep them all busy.
pub fn default_jobs() -> usize {
    cores() + cores().min(4)
}

/// Does `work` on each item, `jobs` at a time and starting in order. Items not begun before a Ctrl-C give `None`.
pub fn map<T: Sync, R: Send>(items: &[T], jobs: usize, work: impl Fn(&T) -> R + Sync) -> Vec<Option<R>> {
    let next = AtomicUsize::new(0);
    let results = Mutex::new(items.iter().map(|_| None).collect::<Vec<_>>());
    let worker = || {
        while !interrupt::requested() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            let result = work(item);
            results.lock()[index] = Some(result);
        }
    };
    thread::scope(|scope| {
        // The calling thread is one of the workers, so the work is done even if no other can be had.
        for _ in 1..jobs.min(items.len()) {
            let _ = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, worker);
        }
        worker();
    });
    results.into_inner()
}
