//! The record of calls. It keeps the bytes that crossed the wire, and decodes them when asked.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use parking_lot::Mutex;

use crate::{Call, Catalog, Rpc, wire};

#[derive(Default)]
pub struct Journal {
    recording: AtomicBool,
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    records: Vec<Arc<Record>>,
    in_flight: BTreeMap<&'static str, usize>,
}

struct Record {
    rpc: Rpc,
    arrival: u64,
    connection: u64,
    catalog: Arc<Catalog>,
    request: Bytes,
    response: OnceLock<Vec<Bytes>>,
}

/// A call that is in flight for as long as this lives.
pub struct InFlight<'a> {
    journal: &'a Journal,
    record: Arc<Record>,
}

impl Journal {
    pub fn record(&self) {
        self.recording.store(true, Ordering::Relaxed);
    }

    /// Notes a call's arrival, if the journal is on. `catalog` is what decodes it.
    pub fn begin(&self, rpc: Rpc, connection: u64, catalog: &Arc<Catalog>, request: &Bytes) -> Option<InFlight<'_>> {
        if !self.recording.load(Ordering::Relaxed) {
            return None;
        }
        let (catalog, request) = (catalog.clone(), request.clone());
        static ARRIVALS: AtomicU64 = AtomicU64::new(0);
        let arrival = ARRIVALS.fetch_add(1, Ordering::Relaxed);
        let record = Arc::new(Record { rpc, arrival, connection, catalog, request, response: OnceLock::new() });
        let mut log = self.log.lock();
        log.records.push(record.clone());
        *log.in_flight.entry(rpc.name()).or_default() += 1;
        Some(InFlight { journal: self, record })
    }

    pub fn in_flight(&self, rpc: &str) -> bool {
        self.log.lock().in_flight.get(rpc).is_some_and(|count| *count > 0)
    }

    pub fn take(&self) -> Vec<Call> {
        let records = std::mem::take(&mut self.log.lock().records);
        let describe = |record: Arc<Record>| {
            let response = record.response.get().map(Vec::as_slice);
            let call = wire::describe(record.rpc, record.connection, &record.catalog, &record.request, response);
            Call { arrival: record.arrival, ..call }
        };
        records.into_iter().map(describe).collect()
    }
}

impl InFlight<'_> {
    pub fn finish(self, response: &[Bytes]) {
        self.record.response.get_or_init(|| response.to_vec());
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.journal.log.lock().in_flight.entry(self.record.rpc.name()).and_modify(|count| *count -= 1);
    }
}
