//! `corner_private`, which shows what the engine does with private state.

use crate::schema::Node;
use crate::{Behaviour, Catalog, Kind, Outcome, Request, Response, Schema};

pub fn add(catalog: &mut Catalog) {
    let schema = Schema::new([
        ("id", Node::id()),
        ("name", Node::string().describe("Updated in place.")),
        ("trail", Node::string().computed().describe("The private state that the last apply was sent.")),
    ]);
    let about = "Adds `plan;`, `apply;` or `read;` to its private state in each of those calls.";
    catalog.add(Kind::Resource, "corner_private", schema.describe(about), Private);
}

struct Private;

fn append_private(word: &str, response: &mut Response) -> Outcome {
    response.private.extend(word.bytes().chain([b';']));
    Ok(())
}

impl Behaviour for Private {
    fn plan(&self, _: &Request, response: &mut Response) -> Outcome {
        append_private("plan", response)
    }

    fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        response.set("trail", &*String::from_utf8_lossy(&request.private));
        append_private("apply", response)
    }

    fn read(&self, _: &Request, response: &mut Response) -> Outcome {
        append_private("read", response)
    }
}
