//! Stepping into and rebuilding a collection or object, whichever of the five it is.

use tfcorner_proto::value::{Step, Value};

/// The direct members of a value, in order. Set elements go by position.
pub fn of(value: &Value) -> Vec<(Step, &Value)> {
    match value {
        Value::List(_, items) | Value::Set(_, items) | Value::Tuple(items) => {
            items.iter().enumerate().map(|(index, item)| (Step::Index(index), item)).collect()
        }
        Value::Map(_, entries) => entries.iter().map(|(key, item)| (Step::Key(key.clone()), item)).collect(),
        Value::Object(entries) => entries.iter().map(|(name, item)| (Step::Attribute(name.clone()), item)).collect(),
        _ => Vec::new(),
    }
}

/// A value of the same kind with each member replaced.
pub fn map(value: &Value, mut replace: impl FnMut(Step, &Value) -> Value) -> Value {
    let items = of(value).into_iter().map(|(step, item)| replace(step, item));
    match value {
        Value::List(ty, _) => Value::List(ty.clone(), items.collect()),
        Value::Set(ty, _) => Value::set(ty.clone(), items),
        Value::Tuple(_) => Value::Tuple(items.collect()),
        Value::Map(ty, entries) => Value::Map(ty.clone(), entries.keys().cloned().zip(items).collect()),
        Value::Object(entries) => Value::Object(entries.keys().cloned().zip(items).collect()),
        _ => value.clone(),
    }
}
