//! `corner_private`, which shows what the engine does with private state.

use crate::schema::Node;
use crate::{Answer, Behaviour, Catalog, Kind, Outcome, Request, Schema};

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

fn note(word: &str, answer: &mut Answer) -> Outcome {
    answer.private.extend(word.bytes().chain([b';']));
    Ok(())
}

impl Behaviour for Private {
    fn plan(&self, _: &Request, answer: &mut Answer) -> Outcome {
        note("plan", answer)
    }

    fn apply(&self, request: &Request, answer: &mut Answer) -> Outcome {
        answer.set("trail", &*String::from_utf8_lossy(&request.private));
        note("apply", answer)
    }

    fn read(&self, _: &Request, answer: &mut Answer) -> Outcome {
        note("read", answer)
    }
}
