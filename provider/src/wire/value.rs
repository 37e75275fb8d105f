//! Reads the `DynamicValue` of a message.

use tfcorner_proto::tfplugin6::DynamicValue;
use tfcorner_proto::value::{Error, Type, Value, json, msgpack};

/// Reads a value in whichever encoding it came. One that was left out is null.
pub fn read_value(value: Option<&DynamicValue>, ty: &Type) -> Result<Value, Error> {
    match value {
        Some(value) if !value.msgpack.is_empty() => msgpack::decode(&value.msgpack, ty),
        Some(value) if !value.json.is_empty() => json::decode(&value.json, ty),
        _ => Ok(Value::Null(ty.clone())),
    }
}
