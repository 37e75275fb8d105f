//! How tfcoremock writes a value in JSON: under the name of its kind, and with nulls left out.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;
use tfcorner_proto::value::{Type, Value};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TaggedValue {
    boolean: Option<bool>,
    number: Option<String>,
    string: Option<String>,
    list: Option<Vec<TaggedValue>>,
    set: Option<Vec<TaggedValue>>,
    map: Option<BTreeMap<String, TaggedValue>>,
    object: Option<BTreeMap<String, TaggedValue>>,
}

/// The file of one object.
#[derive(Deserialize)]
pub struct Object {
    pub resource_type: Option<String>,
    pub values: BTreeMap<String, TaggedValue>,
}

/// An object of untyped values.
pub fn object(entries: &BTreeMap<String, TaggedValue>) -> Result<Value, String> {
    let entries = entries.iter().map(|(name, entry)| Ok((name, entry.value()?)));
    entries.collect::<Result<Vec<_>, String>>().map(Value::object)
}

impl TaggedValue {
    /// The value with no type but its own.
    pub fn value(&self) -> Result<Value, String> {
        if let Some(items) = self.list.as_ref().or(self.set.as_ref()) {
            items.iter().map(Self::value).collect::<Result<_, _>>().map(Value::Tuple)
        } else if let Some(entries) = self.map.as_ref().or(self.object.as_ref()) {
            object(entries)
        } else if let Some(digits) = &self.number {
            digits.parse().map(Value::Number).map_err(|error| error.to_string())
        } else {
            let scalar = self.boolean.map(Value::from).or(self.string.as_deref().map(Value::from));
            Ok(scalar.unwrap_or(Value::Null(Type::Dynamic)))
        }
    }
}

/// The text of an object's file.
pub fn file(type_name: &str, object: &Value) -> String {
    format!("{:#}", json!({ "resource_type": type_name, "values": tagged(object)["object"] }))
}

fn tagged(value: &Value) -> serde_json::Value {
    let items = || value.elements().into_iter().flatten().map(tagged).collect::<Vec<_>>();
    let entries = |keep_null: bool| {
        let kept = value.entries().into_iter().flatten().filter(|(_, entry)| keep_null || !entry.is_null());
        kept.map(|(name, entry)| (name, tagged(entry))).collect::<BTreeMap<_, _>>()
    };
    match value {
        Value::Bool(flag) => json!({ "boolean": flag }),
        Value::Number(number) => json!({ "number": number }),
        Value::String(text) => json!({ "string": text }),
        Value::List(..) | Value::Tuple(_) => json!({ "list": items() }),
        Value::Set(..) => json!({ "set": items() }),
        Value::Map(..) => json!({ "map": entries(true) }),
        Value::Object(_) => json!({ "object": entries(false) }),
        Value::Null(_) | Value::Unknown(..) => json!({}),
    }
}
