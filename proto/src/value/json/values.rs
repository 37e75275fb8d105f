//! Reading and writing a value as JSON, by its type or with none.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::parse::parse;
use crate::value::error::descend;
use crate::value::{Error, Number, Step, Type, Value, text};

/// Writes `value` as state holds it: `{"value":…,"type":…}` wherever `ty` is dynamic.
pub fn encode(value: &Value, ty: &Type) -> Result<Vec<u8>, Error> {
    value.conforms(ty)?;
    Ok(write(value, Some(ty), 0)?.to_string().into_bytes())
}

/// The value with no types, as `jsonencode` gives it.
pub fn to_plain(value: &Value) -> Result<Json, Error> {
    write(value, None, 0)
}

/// Reads what [`encode`] writes. As in the engines, a missing attribute is null and primitives
/// convert to the wanted type.
pub fn decode(bytes: &[u8], ty: &Type) -> Result<Value, Error> {
    from_tree(&parse(bytes)?, ty)
}

/// As [`decode`], for JSON that is parsed already.
pub fn from_tree(tree: &Json, ty: &Type) -> Result<Value, Error> {
    read(tree, Some(ty), 0)
}

/// Reads JSON with no schema, as `jsondecode` does: arrays as tuples and objects as objects.
pub fn untyped(tree: &Json) -> Result<Value, Error> {
    read(tree, None, 0)
}

fn write(value: &Value, ty: Option<&Type>, depth: usize) -> Result<Json, Error> {
    if ty == Some(&Type::Dynamic) && !matches!(value, Value::Null(Type::Dynamic) | Value::Unknown(..)) {
        return wrap(value, depth);
    }
    if let Some(elements) = value.elements() {
        let (mut trees, depth) = (Vec::new(), descend(depth)?);
        for (index, element) in elements.iter().enumerate() {
            let tree = write(element, ty.map(|ty| ty.at_index(index)), depth);
            trees.push(tree.map_err(|e| e.within(Step::Index(index)))?);
        }
        Ok(Json::Array(trees))
    } else if let Some(entries) = value.entries() {
        let (mut trees, depth) = (serde_json::Map::new(), descend(depth)?);
        for (key, entry) in entries {
            let tree = write(entry, ty.and_then(|ty| ty.at_key(key).ok()), depth);
            let tree = tree.map_err(|e| e.within(ty.unwrap_or(&Type::Dynamic).step(key)))?;
            trees.insert(key.clone(), tree);
        }
        Ok(Json::Object(trees))
    } else {
        write_leaf(value)
    }
}

fn wrap(value: &Value, depth: usize) -> Result<Json, Error> {
    let own = value.ty();
    let tree = write(value, Some(&own), depth)?;
    let own = serde_json::to_value(own).map_err(|error| Error::new(error.to_string()))?;
    Ok(Json::from_iter([("value", tree), ("type", own)]))
}

fn write_leaf(value: &Value) -> Result<Json, Error> {
    match value {
        Value::Null(_) => Ok(Json::Null),
        Value::Bool(flag) => Ok(Json::Bool(*flag)),
        Value::String(text) => Ok(Json::from(&**text)),
        Value::Number(number) => {
            let digits = number.to_string().parse();
            digits.map(Json::Number).map_err(|_| Error::new("JSON cannot hold an infinity"))
        }
        _ => Err(Error::new("JSON cannot hold an unknown value")),
    }
}

fn read(tree: &Json, ty: Option<&Type>, depth: usize) -> Result<Value, Error> {
    match tree {
        Json::Object(fields) if ty == Some(&Type::Dynamic) => unwrap(fields, depth),
        Json::Array(trees) if ty.is_none_or(Type::is_sequence) => sequence(trees, ty, descend(depth)?),
        Json::Object(trees) if ty.is_none_or(Type::is_mapping) => mapping(trees, ty, descend(depth)?),
        _ => read_leaf(tree, ty),
    }
}

const WRAPPER: &str = r#"a dynamic value, written {"value":…,"type":…}"#;

fn unwrap(fields: &serde_json::Map<String, Json>, depth: usize) -> Result<Value, Error> {
    let (Some(tree), Some(ty), 2) = (fields.get("value"), fields.get("type"), fields.len()) else {
        return Err(Error::mismatch(WRAPPER, "another object"));
    };
    match Type::from_tree(ty)? {
        Type::Dynamic => read_leaf(tree, Some(&Type::Dynamic)),
        ty => read(tree, Some(&ty), depth),
    }
}

fn sequence(trees: &[Json], ty: Option<&Type>, depth: usize) -> Result<Value, Error> {
    let shape = ty.unwrap_or(&Type::Dynamic);
    shape.check_length(trees.len())?;
    let mut elements = Vec::with_capacity(trees.len());
    for (index, tree) in trees.iter().enumerate() {
        let element = read(tree, ty.map(|ty| ty.at_index(index)), depth);
        elements.push(element.map_err(|e| e.within(Step::Index(index)))?);
    }
    Ok(shape.sequence(elements))
}

fn mapping(trees: &serde_json::Map<String, Json>, ty: Option<&Type>, depth: usize) -> Result<Value, Error> {
    let shape = ty.unwrap_or(&Type::Dynamic);
    let mut entries = BTreeMap::new();
    for (key, tree) in trees {
        let key = text::nfc(key.clone());
        let entry = read(tree, ty.map(|ty| ty.at_key(&key)).transpose()?, depth);
        let entry = entry.map_err(|e| e.within(shape.step(&key)))?;
        entries.insert(key, entry);
    }
    if let Type::Object(attributes) = shape
        && entries.len() < attributes.len()
    {
        for (name, ty) in attributes.iter() {
            entries.entry(name.clone()).or_insert_with(|| Value::Null(ty.clone()));
        }
    }
    shape.mapping(entries)
}

fn read_leaf(tree: &Json, ty: Option<&Type>) -> Result<Value, Error> {
    let wanted = ty.unwrap_or(&Type::Dynamic);
    let value = match tree {
        Json::Null => return Ok(Value::Null(wanted.clone())),
        _ if ty == Some(&Type::Dynamic) => return Err(Error::mismatch(WRAPPER, "a bare one")),
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => number.as_str().parse::<Number>()?.into(),
        Json::String(text) => Value::string(text),
        Json::Array(_) => return Err(Error::mismatch(wanted.kind(), "an array")),
        Json::Object(_) => return Err(Error::mismatch(wanted.kind(), "an object")),
    };
    value.convert(wanted)
}
