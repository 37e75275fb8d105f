//! The payload of a refined unknown: a map from small numbers to the parts of its refinement.

use std::collections::BTreeMap;

use rmp_serde::decode::Error as DecodeError;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::number::WireNumber;
use crate::value::{Bound, Error, Refinement, Type, Value};

/// The MessagePack extension that holds this payload. Any extension of under two bytes is a plain unknown.
pub const EXTENSION: i8 = 12;

const IS_NULL: u64 = 1;
const PREFIX: u64 = 2;
const MIN: u64 = 3;
const MAX: u64 = 4;
const MIN_LENGTH: u64 = 5;
const MAX_LENGTH: u64 = 6;

/// Known fields nest two levels deep. The rest is room for those of a newer engine.
const MAX_NESTING: usize = 32;

type Payload = BTreeMap<u64, Field>;

/// One value of the map. Anything reads as some variant, so that we word each mismatch ourselves: serde's messages
/// would quote the data, which may be sensitive.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Field {
    Bool(bool),
    Length(u64),
    String(String),
    /// A number, and whether it is inclusive.
    Bound(WireNumber, bool),
    #[serde(skip_serializing)]
    Other(IgnoredAny),
}

pub fn encode(refinement: &Refinement) -> Vec<u8> {
    let bound = |bound: &Bound| Field::Bound((&bound.value).into(), bound.inclusive);
    let fields = [
        (IS_NULL, refinement.not_null.then_some(Field::Bool(false))),
        (PREFIX, refinement.prefix.as_ref().map(|prefix| Field::String(prefix.to_string()))),
        (MIN, refinement.min.as_ref().map(bound)),
        (MAX, refinement.max.as_ref().map(bound)),
        (MIN_LENGTH, refinement.min_length.map(Field::Length)),
        (MAX_LENGTH, refinement.max_length.map(Field::Length)),
    ];
    let payload: Payload = fields.into_iter().filter_map(|(key, field)| Some((key, field?))).collect();
    rmp_serde::to_vec(&payload).expect("a refinement holds only plain data")
}

/// The unknown of type `ty` that the payload describes, or null if it says that the value is certain to be null.
pub fn decode(bytes: &[u8], ty: Type) -> Result<Value, Error> {
    let mut refinement = Refinement::default();
    for entry in read(bytes)? {
        match entry {
            (IS_NULL, Field::Bool(true)) => return Ok(Value::Null(ty)),
            (IS_NULL, Field::Bool(false)) => refinement.not_null = true,
            (IS_NULL, field) => return Err(field.unexpected("a bool")),
            (PREFIX, Field::String(prefix)) => refinement.prefix = Some(prefix.into()),
            (PREFIX, field) => return Err(field.unexpected("a string")),
            (MIN, field) => refinement.min = Some(field.into_bound()?),
            (MAX, field) => refinement.max = Some(field.into_bound()?),
            (MIN_LENGTH, field) => refinement.min_length = Some(field.into_length()?),
            (MAX_LENGTH, field) => refinement.max_length = Some(field.into_length()?),
            // A newer engine may send more kinds of refinement. Ignoring one is always safe.
            _ => {}
        }
    }
    // The engines also accept any refinement of an untyped unknown.
    if ty != Type::Dynamic {
        refinement.suits(&ty)?;
    }
    Ok(Value::refined(ty, refinement))
}

fn read(bytes: &[u8]) -> Result<Payload, Error> {
    let mut deserializer = rmp_serde::Deserializer::from_read_ref(bytes);
    deserializer.set_max_depth(MAX_NESTING);
    Payload::deserialize(&mut deserializer).map_err(|error| match error {
        DecodeError::InvalidMarkerRead(_) | DecodeError::InvalidDataRead(_) => Error::truncated(),
        DecodeError::DepthLimitExceeded => Error::new("a refinement is nested too deeply"),
        _ => Error::new("expected a map of refinements, keyed by whole numbers"),
    })
}

impl Field {
    fn into_bound(self) -> Result<Bound, Error> {
        match self {
            Self::Bound(number, inclusive) => Ok(Bound { value: number.try_into()?, inclusive }),
            other => Err(other.unexpected("a bound: a number, and whether it is inclusive")),
        }
    }

    fn into_length(self) -> Result<u64, Error> {
        match self {
            Self::Length(length) => Ok(length),
            other => Err(other.unexpected("a whole number, zero or more")),
        }
    }

    fn unexpected(&self, expected: &str) -> Error {
        let found = match self {
            Self::Bool(_) => "a bool",
            Self::Length(_) => "a number",
            Self::String(_) => "a string",
            Self::Bound(..) => "an array",
            Self::Other(_) => "something else",
        };
        Error::mismatch(expected, found)
    }
}
