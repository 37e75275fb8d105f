//! `corner_slow`, which takes its time, and gives up when the engine says stop.

use std::time::Duration;

use crate::schema::Node;
use crate::{Behaviour, Catalog, Diagnostic, Kind, Outcome, Request, Response, Rpc, Schema};

const HOUR: u64 = 3_600_000;

pub fn add(catalog: &mut Catalog) {
    let schema = Schema::new([
        ("id", Node::id()),
        ("milliseconds", Node::number().required().describe("How long a create or update takes, up to an hour.")),
    ]);
    let about = "Takes its time. After `StopProvider` it returns at once, with its object and the error `Stopped`.";
    catalog.add(Kind::Resource, "corner_slow", schema.describe(about), Slow);
}

struct Slow;

impl Behaviour for Slow {
    fn duration(&self, request: &Request) -> Option<Duration> {
        if request.rpc != Rpc::ApplyResourceChange {
            return None;
        }
        request.count("milliseconds", HOUR).ok()?.map(Duration::from_millis)
    }

    fn validate(&self, request: &Request, _: &mut Response) -> Outcome {
        request.count("milliseconds", HOUR).map(drop)
    }

    fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        if request.stopped {
            response.diagnostics.push(Diagnostic::error("Stopped", "The object exists, but was not finished."));
        }
        Ok(())
    }
}
