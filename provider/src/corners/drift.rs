//! `corner_drift`, which changes other remote objects outside the engine.

use tfcorner_proto::value::{Path, Type, Value};

use crate::schema::Node;
use crate::{Behaviour, Catalog, Diagnostic, Kind, Outcome, Request, Response, Schema, members};

pub fn add(catalog: &mut Catalog) {
    let schema = Schema::new([
        ("type", Node::string().required().describe("The resource type of the object to change.")),
        ("target", Node::string().required().describe("Its `id`.")),
        ("set", Node::dynamic().describe("New values by path, such as `{ \"object.spec.replicas\" = 5 }`.")),
        ("delete", Node::bool().describe("Deletes the object instead.")),
    ]);
    let schema = schema.describe(
        "Changes another object when it is applied, for the next refresh to find. The provider must outlive the apply, as it does under `tfcorner`.",
    );
    catalog.add(Kind::Resource, "corner_drift", schema, Drift);
}

struct Drift;

impl Behaviour for Drift {
    fn apply(&self, request: &Request, _: &mut Response) -> Outcome {
        let (type_name, id) = (request.configured("type").as_str().unwrap_or_default(), request.configured("target"));
        let absent =
            || Diagnostic::error("No such object", format!("There is no {type_name} with the id {id}.")).on("target");
        let mut object = request.objects.get(type_name, id).filter(|object| !object.is_null()).ok_or_else(absent)?;
        for (path, value) in request.configured("set").entries().into_iter().flatten() {
            let invalid = |reason: &str| Diagnostic::error("Invalid drift", format!("{path}: {reason}.")).on("set");
            let parsed: Path = path.parse().map_err(|_| invalid("this is not a path"))?;
            let place = object.at_mut(&parsed).ok_or_else(|| invalid("the object has nothing there"))?;
            *place = value.convert(&place.ty()).map_err(|error| invalid(&error.to_string()))?;
        }
        object = with_sorted_sets(&object);
        if request.flag("delete") {
            object = Value::Null(Type::Dynamic);
        }
        request.objects.change(type_name, |held| {
            if held.attr("id") == Some(id) {
                *held = object.clone();
            }
        });
        Ok(())
    }
}

/// A change to an element can put its set out of order.
fn with_sorted_sets(value: &Value) -> Value {
    members::map(value, |_, member| with_sorted_sets(member))
}
