//! `corner_legacy`, which breaks the rules of plan and apply as the old SDK does.

use tfcorner_proto::value::Value;

use crate::schema::Node;
use crate::{Behaviour, Catalog, Kind, Outcome, Request, Response, Schema};

pub fn add(catalog: &mut Catalog) {
    let schema = Schema::new([
        ("id", Node::id()),
        ("name", Node::string().describe("Planned in lower case, whatever was configured.")),
        ("note", Node::string().describe("Applied as `\"\"` where null was planned.")),
        ("strict", Node::bool().describe("`true` leaves `legacy_type_system` unset, so that the engine objects.")),
    ]);
    let schema = schema.describe("Breaks the rules of plan and apply, and asks the engine to overlook it.");
    catalog.add(Kind::Resource, "corner_legacy", schema.deprecated("Use corner_thing instead."), Legacy);
}

struct Legacy;

impl Behaviour for Legacy {
    fn plan(&self, request: &Request, response: &mut Response) -> Outcome {
        response.legacy_type_system = !request.flag("strict");
        if let Some(name) = request.configured("name").as_str() {
            response.set("name", name.to_lowercase());
        }
        if request.configured("note").is_null() && *request.before("note") == Value::from("") {
            response.set("note", "");
        }
        Ok(())
    }

    fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        response.legacy_type_system = !request.flag("strict");
        if response.get("note").is_null() {
            response.set("note", "");
        }
        Ok(())
    }
}
