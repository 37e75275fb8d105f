//! Writing a value by its schema's type, in the same bytes as the engines choose.

use rmpv::ValueRef;

use super::number::WireNumber;
use super::refinement;
use crate::value::{Error, Type, Value};

/// Writes `value`, with a type wrapper wherever `ty` is dynamic.
///
/// Refinements are written as given, even those that an engine would refuse: sending them is how
/// its refusal is tested.
pub fn encode(value: &Value, ty: &Type) -> Result<Vec<u8>, Error> {
    value.conforms(ty)?;
    let mut out = Writer::default();
    out.value(value, ty)?;
    Ok(out.0)
}

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn value(&mut self, value: &Value, ty: &Type) -> Result<(), Error> {
        if *ty == Type::Dynamic {
            let own = value.ty();
            if own != Type::Dynamic {
                self.array(2)?;
                self.scalar(ValueRef::Binary(own.to_json().as_bytes()))?;
                return self.value(value, &own);
            }
        }
        if let Some(elements) = value.elements() {
            self.array(elements.len())?;
            for (index, element) in elements.iter().enumerate() {
                self.value(element, ty.at_index(index))?;
            }
        } else if let Some(entries) = value.entries() {
            self.map(entries.len())?;
            for (key, entry) in entries {
                self.scalar(key.as_str().into())?;
                self.value(entry, ty.at_key(key)?)?;
            }
        } else {
            self.leaf(value)?;
        }
        Ok(())
    }

    fn leaf(&mut self, value: &Value) -> Result<(), Error> {
        match value {
            Value::Bool(flag) => self.scalar(ValueRef::Boolean(*flag)),
            Value::Number(number) => {
                rmp_serde::encode::write(&mut self.0, &WireNumber::from(number)).map_err(unwritable)
            }
            Value::String(text) => self.scalar((**text).into()),
            Value::Unknown(_, refinement) if refinement.is_empty() => self.scalar(ValueRef::Ext(0, &[0])),
            Value::Unknown(_, refinement) => {
                self.scalar(ValueRef::Ext(refinement::EXTENSION, &refinement::encode(refinement)))
            }
            _ => self.scalar(ValueRef::Nil),
        }
    }

    fn scalar(&mut self, scalar: ValueRef<'_>) -> Result<(), Error> {
        rmpv::encode::write_value_ref(&mut self.0, &scalar).map_err(unwritable)
    }

    fn array(&mut self, length: usize) -> Result<(), Error> {
        let length = length.try_into().map_err(unwritable)?;
        rmp::encode::write_array_len(&mut self.0, length).map(drop).map_err(unwritable)
    }

    fn map(&mut self, length: usize) -> Result<(), Error> {
        let length = length.try_into().map_err(unwritable)?;
        rmp::encode::write_map_len(&mut self.0, length).map(drop).map_err(unwritable)
    }
}

fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot be written as MessagePack: {error}"))
}
