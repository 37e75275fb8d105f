//! The action `corner_announce`.

use tfcorner_proto::value::{Type, Value};

use crate::schema::Node;
use crate::{Behaviour, Catalog, Diagnostic, Kind, Outcome, Request, Response, Schema};

pub fn add(catalog: &mut Catalog) {
    let schema = Schema::new([
        ("messages", Node::of(Type::list(Type::String)).required().describe("Each is sent as a progress event.")),
        ("fail", Node::bool().describe("`true` ends with the error `Announcement failed`.")),
    ]);
    catalog.add(Kind::Action, "corner_announce", schema.describe("Reports progress, and nothing else."), Announce);
}

struct Announce;

impl Behaviour for Announce {
    fn invoke(&self, request: &Request, response: &mut Response) -> Outcome {
        let messages = request.configured("messages").elements().unwrap_or_default();
        response.progress = messages.iter().filter_map(Value::as_str).map(Into::into).collect();
        if request.flag("fail") {
            return Err(Diagnostic::error("Announcement failed", "The configuration asked for that."));
        }
        Ok(())
    }
}
