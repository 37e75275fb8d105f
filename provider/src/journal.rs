//! The record of calls. It keeps the bytes that crossed the wire, and decodes them when asked.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use parking_lot::Mutex;
use tfcorner_proto::value::Marked;

use crate::{Catalog, Rpc, wire};

/// One call. Its messages are objects keyed by field name, with values decoded, and marked where
/// the schema says sensitive or write-only.
#[derive(Clone, Debug)]
pub struct Call {
    /// The name in protocol 6.
    pub rpc: &'static str,
    /// Calls with one number came from one provider instance.
    pub connection: u64,
    /// Orders the calls of all providers in this process.
    pub arrival: u64,
    /// The type or function that the call is about.
    pub type_name: Option<String>,
    pub request: Marked,
    /// Null if the call was never answered. A stream is `{ events = [...] }`.
    pub response: Marked,
}

#[derive(Default)]
pub struct Journal {
    recording: AtomicBool,
    pages: Mutex<Pages>,
}

#[derive(Default)]
struct Pages {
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
pub struct Entry<'a> {
    journal: &'a Journal,
    record: Arc<Record>,
}

impl Journal {
    pub fn record(&self) {
        self.recording.store(true, Ordering::Relaxed);
    }

    /// Notes a call's arrival, if the journal is on. `catalog` is what decodes it.
    pub fn begin(&self, rpc: Rpc, connection: u64, catalog: &Arc<Catalog>, request: &Bytes) -> Option<Entry<'_>> {
        if !self.recording.load(Ordering::Relaxed) {
            return None;
        }
        let (catalog, request) = (catalog.clone(), request.clone());
        static ARRIVALS: AtomicU64 = AtomicU64::new(0);
        let arrival = ARRIVALS.fetch_add(1, Ordering::Relaxed);
        let record = Arc::new(Record { rpc, arrival, connection, catalog, request, response: OnceLock::new() });
        let mut pages = self.pages.lock();
        pages.records.push(record.clone());
        *pages.in_flight.entry(rpc.name()).or_default() += 1;
        Some(Entry { journal: self, record })
    }

    pub fn in_flight(&self, rpc: &str) -> bool {
        self.pages.lock().in_flight.get(rpc).is_some_and(|count| *count > 0)
    }

    pub fn take(&self) -> Vec<Call> {
        let records = std::mem::take(&mut self.pages.lock().records);
        let describe = |record: Arc<Record>| {
            let response = record.response.get().map(Vec::as_slice);
            let call = wire::describe(record.rpc, record.connection, &record.catalog, &record.request, response);
            Call { arrival: record.arrival, ..call }
        };
        records.into_iter().map(describe).collect()
    }
}

impl Entry<'_> {
    pub fn finish(self, response: &[Bytes]) {
        self.record.response.get_or_init(|| response.to_vec());
    }
}

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        self.journal.pages.lock().in_flight.entry(self.record.rpc.name()).and_modify(|count| *count -= 1);
    }
}
