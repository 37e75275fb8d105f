//! `corner_echo`, which reports the exact type that reached the provider.

use tfcorner_proto::value::{Refinement, Type, Value};

use crate::schema::Node;
use crate::{Behaviour, Catalog, Kind, Outcome, Request, Response, Schema};

pub fn add(catalog: &mut Catalog) {
    let schema = Schema::new([
        ("value", Node::dynamic().describe("Anything.")),
        (
            "type",
            Node::string().computed().describe(
                "The type of `value`, such as `list(string)`. It is known at plan unless an unknown has an open type.",
            ),
        ),
    ])
    .describe("Reports the exact type of the value that it was sent.");
    catalog.add(Kind::Resource, "corner_echo", schema.clone(), Echo);
    catalog.add(Kind::Data, "corner_echo", schema, Echo);
}

struct Echo;

impl Behaviour for Echo {
    fn plan(&self, _: &Request, response: &mut Response) -> Outcome {
        report(response)
    }

    fn apply(&self, _: &Request, response: &mut Response) -> Outcome {
        report(response)
    }

    fn read(&self, _: &Request, response: &mut Response) -> Outcome {
        report(response)
    }
}

fn report(response: &mut Response) -> Outcome {
    let value = response.get("value");
    let name = if type_may_change(value) {
        Value::refined(Type::String, Refinement { not_null: true, ..Refinement::default() })
    } else {
        value.ty().to_string().into()
    };
    response.set("type", name);
    Ok(())
}

fn type_may_change(value: &Value) -> bool {
    match value {
        Value::Unknown(ty, _) => ty.has_dynamic(),
        _ => crate::members::of(value).into_iter().any(|(_, member)| type_may_change(member)),
    }
}
