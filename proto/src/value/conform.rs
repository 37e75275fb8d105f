//! Whether a value has a given type, and the rules that pair a container's parts with their types.

use std::collections::BTreeMap;

use super::error::descend;
use super::{Error, Step, Type, Value};

impl Value {
    /// Checks that the value has type `ty`, where dynamic stands for any type. An untyped null or
    /// unknown has every type.
    pub fn conforms(&self, ty: &Type) -> Result<(), Error> {
        check(self, ty, 0)
    }
}

fn check(value: &Value, ty: &Type, depth: usize) -> Result<(), Error> {
    match (value, ty) {
        (_, Type::Dynamic) => check_own_type(value, depth),
        (Value::Null(own) | Value::Unknown(own, _), _) => check_compatible(own, ty),
        (Value::Bool(_), Type::Bool) | (Value::Number(_), Type::Number) | (Value::String(_), Type::String) => Ok(()),
        (Value::List(_, elements), Type::List(_))
        | (Value::Set(_, elements), Type::Set(_))
        | (Value::Tuple(elements), Type::Tuple(_)) => {
            ty.check_length(elements.len())?;
            let depth = descend(depth)?;
            for (index, element) in elements.iter().enumerate() {
                check(element, ty.at_index(index), depth).map_err(|e| e.within(Step::Index(index)))?;
            }
            Ok(())
        }
        (Value::Map(_, entries), Type::Map(_)) | (Value::Object(entries), Type::Object(_)) => {
            let depth = descend(depth)?;
            for (key, entry) in entries {
                check(entry, ty.at_key(key)?, depth).map_err(|e| e.within(ty.step(key)))?;
            }
            ty.check_keys(entries)
        }
        _ => Err(Error::mismatch(ty.kind(), value.ty().kind())),
    }
}

/// Under a dynamic type, a collection's elements must still have its element type.
fn check_own_type(value: &Value, depth: usize) -> Result<(), Error> {
    match value.ty() {
        Type::Dynamic => Ok(()),
        own => check(value, &own, depth),
    }
}

fn check_compatible(own: &Type, wanted: &Type) -> Result<(), Error> {
    if compatible(own, wanted) { Ok(()) } else { Err(Error::mismatch(&wanted.to_string(), &own.to_string())) }
}

fn compatible(a: &Type, b: &Type) -> bool {
    match (a, b) {
        _ if a == b => true,
        (Type::Dynamic, _) | (_, Type::Dynamic) => true,
        (Type::List(a), Type::List(b)) | (Type::Set(a), Type::Set(b)) | (Type::Map(a), Type::Map(b)) => {
            compatible(a, b)
        }
        (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| compatible(a, b)),
        (Type::Object(a), Type::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| compatible(a, b))
        }
        _ => false,
    }
}

/// Every walk over a typed container uses these. On any other type they describe a tuple or an
/// object of dynamic parts, which is how data without a schema is read.
impl Type {
    pub(super) fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Tuple(_))
    }

    pub(super) fn is_mapping(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(_))
    }

    pub(super) fn check_length(&self, length: usize) -> Result<(), Error> {
        match self {
            Self::Tuple(types) if types.len() != length => {
                Err(Error::new(format!("expected {} elements, found {length}", types.len())))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_keys(&self, entries: &BTreeMap<String, Value>) -> Result<(), Error> {
        let Self::Object(types) = self else {
            return Ok(());
        };
        match types.keys().find(|name| !entries.contains_key(*name)) {
            Some(name) => Err(Error::new("this attribute is missing").within(self.step(name))),
            None => Ok(()),
        }
    }

    pub(super) fn at_index(&self, index: usize) -> &Type {
        let ty = match self {
            Self::Tuple(types) => types.get(index),
            _ => self.element(),
        };
        ty.unwrap_or(&Self::Dynamic)
    }

    pub(super) fn at_key(&self, key: &str) -> Result<&Type, Error> {
        match self {
            Self::Object(types) => {
                types.get(key).ok_or_else(|| Error::new("there is no such attribute").within(self.step(key)))
            }
            _ => Ok(self.element().unwrap_or(&Self::Dynamic)),
        }
    }

    pub(super) fn step(&self, key: &str) -> Step {
        match self {
            Self::Map(_) => Step::Key(key.to_owned()),
            _ => Step::Attribute(key.to_owned()),
        }
    }

    pub(super) fn sequence(&self, elements: Vec<Value>) -> Value {
        match self {
            Self::List(element) => Value::List(Type::clone(element), elements),
            Self::Set(element) => Value::set(Type::clone(element), elements),
            _ => Value::Tuple(elements),
        }
    }

    pub(super) fn mapping(&self, entries: BTreeMap<String, Value>) -> Result<Value, Error> {
        self.check_keys(&entries)?;
        Ok(match self {
            Self::Map(element) => Value::Map(Type::clone(element), entries),
            _ => Value::Object(entries),
        })
    }
}
