//! The values that a starting state marks. An engine can print one before any plan has shown the mark.

use serde_json::Value as Json;
use tfcorner_proto::value::{Value, json};

pub(super) fn marked_values(text: &str) -> Vec<Value> {
    let state: Json = json::parse(text.as_bytes()).unwrap_or_default();
    let outputs = state["outputs"].as_object().into_iter().flat_map(|outputs| outputs.values());
    let mut marked: Vec<_> =
        outputs.filter(|output| output["sensitive"] == true).map(|output| &output["value"]).collect();
    for instance in elements(&state["resources"]).flat_map(|resource| elements(&resource["instances"])) {
        for path in elements(&instance["sensitive_attributes"]) {
            marked.push(elements(path).fold(&instance["attributes"], member));
        }
    }
    marked.into_iter().filter_map(|value| json::untyped(without_type(value)).ok()).collect()
}

fn elements(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn member<'a>(value: &'a Json, step: &Json) -> &'a Json {
    let (value, key) = (without_type(value), without_type(&step["value"]));
    match key.as_u64() {
        Some(index) => &value[index as usize],
        None => &value[key.as_str().unwrap_or_default()],
    }
}

/// A value of a dynamic type is stored together with that type.
fn without_type(value: &Json) -> &Json {
    let is_typed = value.as_object().is_some_and(|object| object.len() == 2 && object.contains_key("type"));
    if is_typed { value.get("value").unwrap_or(value) } else { value }
}
