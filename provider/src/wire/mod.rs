//! The edge at which protobuf messages become requests and answers. No generated type gets past it.
//!
//! Protocols 5 and 6 give the same bytes to every message but the schema and the metadata, so
//! protocol 6's types read and write both.

mod answer;
mod describe;
mod request;
mod schema;
mod service;
#[cfg(test)]
mod tests;

pub use answer::encode;
pub use describe::describe;
pub use request::decode;
pub use schema::Published;
pub use service::{LARGEST_MESSAGE, Verbatim, route};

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
