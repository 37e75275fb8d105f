//! The forms that a number takes in MessagePack.

use serde::{Deserialize, Serialize};

use crate::value::{Error, Number};

/// A number as it is sent. Reading tries the variants in this order.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum WireNumber {
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Digits(String),
}

impl From<&Number> for WireNumber {
    /// The form that the engines choose: the first that loses nothing.
    fn from(number: &Number) -> Self {
        if let Some(integer) = number.to_i64() {
            Self::Signed(integer)
        } else if let Some(float) = number.to_wire_float() {
            Self::Float(float)
        } else {
            Self::Digits(number.to_string())
        }
    }
}

impl TryFrom<WireNumber> for Number {
    type Error = Error;

    fn try_from(number: WireNumber) -> Result<Self, Error> {
        match number {
            WireNumber::Signed(integer) => Ok(integer.into()),
            WireNumber::Unsigned(integer) => integer.to_string().parse(),
            WireNumber::Float(float) => Self::from_f64(float).ok_or_else(|| Error::new("NaN is not a number")),
            WireNumber::Digits(digits) => digits.parse(),
        }
    }
}
