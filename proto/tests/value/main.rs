//! The value model, tested through its public interface.

mod convert;
mod generate;
mod limits;
mod malformed;
mod mutation;
mod notation;
mod round_trip;
mod vectors;
mod wire_paths;

use tfcorner_proto::value::{Type, Value, json};

fn ty(text: &str) -> Type {
    Type::from_json(text.as_bytes()).unwrap()
}

/// The value that `jsondecode` would make of `text`.
fn literal(text: &str) -> Value {
    json::untyped(&json::parse(text.as_bytes()).unwrap()).unwrap()
}
