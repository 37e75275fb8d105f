//! Exact decimal numbers and the two infinities.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;
use std::str::FromStr;

use bigdecimal::{BigDecimal, FromPrimitive, ToPrimitive};

use super::Error;

/// The most digits, and the largest exponent, that a number may have. Numbers are written
/// without exponent on the wire, so `1e999999999` would otherwise take a gigabyte.
const MAX_DIGITS: u64 = 10_000;

/// A number that never passes through a float unless it arrived as one.
#[derive(Clone)]
pub struct Number {
    extent: Extent,
    /// The engine tells a float from the same digits as text, so a float is sent back as one.
    was_float: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    NegativeInfinity,
    Finite(BigDecimal),
    Infinity,
}

impl Number {
    fn finite(decimal: BigDecimal) -> Self {
        Self { extent: Extent::Finite(decimal), was_float: false }
    }

    /// Reads a float as the engines do: a whole one exactly, a fraction by its shortest digits. `None` for NaN.
    pub fn from_f64(float: f64) -> Option<Self> {
        let extent = match float {
            f64::INFINITY => Extent::Infinity,
            f64::NEG_INFINITY => Extent::NegativeInfinity,
            _ if float.fract() == 0.0 => Extent::Finite(BigDecimal::from_f64(float)?),
            _ => Extent::Finite(float.to_string().parse().ok()?),
        };
        Some(Self { extent, was_float: true })
    }

    /// The digits, unless the number is infinite.
    fn as_decimal(&self) -> Option<&BigDecimal> {
        match &self.extent {
            Extent::Finite(decimal) => Some(decimal),
            _ => None,
        }
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.as_decimal().filter(|decimal| decimal.is_integer())?.to_i64()
    }

    /// The float to send for this number, if sending one loses nothing.
    pub(super) fn to_wire_float(&self) -> Option<f64> {
        let float = self.to_string().parse().ok()?;
        let decimal = match self.as_decimal() {
            Some(decimal) if !self.was_float => decimal,
            _ => return Some(float),
        };
        let exact = !decimal.is_integer() && BigDecimal::from_f64(float)? == *decimal;
        (exact && Self::from_f64(float)? == *self).then_some(float)
    }
}

impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let invalid = || Error::new("expected a decimal number");
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        if matches!(unsigned, "Inf" | "inf" | "Infinity") {
            let infinity = Self { extent: Extent::Infinity, was_float: false };
            return Ok(if text.starts_with('-') { -infinity } else { infinity });
        }
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        // The decimal parser alone would also take `1_000` and `.-1`.
        if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return Err(invalid());
        }
        let exponent = i128::from_str(exponent).map_err(|_| invalid())?;
        let written = (whole.len().max(1) + fraction.len()) as u128;
        if written + exponent.unsigned_abs() > MAX_DIGITS.into() {
            return Err(Error::new(format!("a number may have at most {MAX_DIGITS} digits")));
        }
        text.parse().map(Self::finite).map_err(|_| invalid())
    }
}

impl From<i64> for Number {
    fn from(number: i64) -> Self {
        Self::finite(number.into())
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        let extent = match self.extent {
            Extent::NegativeInfinity => Extent::Infinity,
            Extent::Finite(decimal) => Extent::Finite(-decimal),
            Extent::Infinity => Extent::NegativeInfinity,
        };
        Self { extent, ..self }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.extent == other.extent
    }
}

impl Eq for Number {}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        self.extent.cmp(&other.extent)
    }
}

/// All the digits, with no exponent and no trailing zeros in a fraction.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.extent {
            Extent::NegativeInfinity => f.write_str("-Infinity"),
            Extent::Finite(decimal) => decimal.normalized().write_plain_string(f),
            Extent::Infinity => f.write_str("Infinity"),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
