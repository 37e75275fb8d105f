//! Terraform's implicit conversions, for values that a person wrote.

use std::collections::BTreeMap;

use super::error::descend;
use super::{Error, Refinement, Step, Type, Value};

impl Value {
    /// The value as a `ty`: primitives to and from strings, tuples to lists and sets, objects to
    /// and from maps. The elements of a collection of dynamic type get one common type.
    ///
    /// Terraform drops an attribute that the object type lacks. Here it is an error, since it is
    /// most likely a typo.
    pub fn convert(&self, ty: &Type) -> Result<Value, Error> {
        convert(self, ty, 0)
    }
}

fn convert(value: &Value, ty: &Type, depth: usize) -> Result<Value, Error> {
    match (value.elements(), value.entries()) {
        (Some(elements), _) if ty.is_sequence() => sequence(elements, ty, descend(depth)?),
        (_, Some(entries)) if ty.is_mapping() => mapping(entries, ty, descend(depth)?),
        _ => leaf(value, ty),
    }
}

fn leaf(value: &Value, ty: &Type) -> Result<Value, Error> {
    match (value, ty) {
        (Value::Null(_), _) if *ty != Type::Dynamic => Ok(Value::Null(ty.clone())),
        (Value::Unknown(own, refinement), _) if *ty != Type::Dynamic => {
            // The refinement of an untyped unknown was written with the wanted type in mind.
            if own == ty || *own == Type::Dynamic {
                refinement.suits(ty)?;
                return Ok(Value::Unknown(ty.clone(), refinement.clone()));
            }
            let not_null = refinement.not_null;
            Ok(Value::refined(ty.clone(), Refinement { not_null, ..Refinement::default() }))
        }
        (Value::Bool(flag), Type::String) => Ok(flag.to_string().into()),
        (Value::Number(number), Type::String) => Ok(number.to_string().into()),
        (Value::String(text), Type::Number) => text.parse().map(Value::Number),
        (Value::String(text), Type::Bool) => match &**text {
            "true" | "1" => Ok(true.into()),
            "false" | "0" => Ok(false.into()),
            _ => Err(Error::new(r#"expected a bool, or the string "true" or "false""#)),
        },
        _ => value.conforms(ty).map(|()| value.clone()),
    }
}

fn sequence(elements: &[Value], ty: &Type, depth: usize) -> Result<Value, Error> {
    ty.check_length(elements.len())?;
    let ty = resolve_element_type(ty, elements.iter())?;
    let mut converted = Vec::with_capacity(elements.len());
    for (index, element) in elements.iter().enumerate() {
        let element = convert(element, ty.at_index(index), depth);
        converted.push(element.map_err(|e| e.within(Step::Index(index)))?);
    }
    Ok(ty.sequence(converted))
}

fn mapping(entries: &BTreeMap<String, Value>, ty: &Type, depth: usize) -> Result<Value, Error> {
    let ty = resolve_element_type(ty, entries.values())?;
    let mut converted = BTreeMap::new();
    for (key, entry) in entries {
        let entry = convert(entry, ty.at_key(key)?, depth).map_err(|e| e.within(ty.step(key)))?;
        converted.insert(key.clone(), entry);
    }
    ty.mapping(converted)
}

/// A collection type with the dynamic parts of its element type filled in from `elements`.
fn resolve_element_type<'a>(ty: &Type, elements: impl Iterator<Item = &'a Value>) -> Result<Type, Error> {
    let Some(element) = ty.element().filter(|element| element.has_dynamic()) else {
        return Ok(ty.clone());
    };
    let own: Vec<_> = elements.map(Value::ty).collect();
    let element = resolve_dynamic(element, own.iter().collect())
        .ok_or_else(|| Error::new("all elements must have the same type"))?;
    Ok(match ty {
        Type::List(_) => Type::list(element),
        Type::Set(_) => Type::set(element),
        _ => Type::map(element),
    })
}

/// `wanted`, with each dynamic part replaced by a type that all of `given` convert to there.
fn resolve_dynamic(wanted: &Type, mut given: Vec<&Type>) -> Option<Type> {
    given.retain(|ty| **ty != Type::Dynamic);
    let all_parts = || given.iter().flat_map(|ty| parts(ty)).collect();
    Some(match wanted {
        Type::Dynamic if !given.is_empty() => resolve_dynamic(&common_outer_type(&given)?, given)?,
        Type::List(element) => Type::list(resolve_dynamic(element, all_parts())?),
        Type::Set(element) => Type::set(resolve_dynamic(element, all_parts())?),
        Type::Map(element) => Type::map(resolve_dynamic(element, all_parts())?),
        Type::Tuple(elements) => {
            let at = |index| given.iter().map(|ty| ty.at_index(index)).collect();
            let filled = elements.iter().enumerate().map(|(index, ty)| resolve_dynamic(ty, at(index)));
            Type::Tuple(filled.collect::<Option<_>>()?)
        }
        Type::Object(attributes) => {
            let at = |name| given.iter().filter_map(|ty| ty.at_key(name).ok()).collect();
            let filled = attributes.iter().map(|(name, ty)| Some((name, resolve_dynamic(ty, at(name))?)));
            Type::object(filled.collect::<Option<Vec<_>>>()?)
        }
        _ => wanted.clone(),
    })
}

fn parts(ty: &Type) -> Vec<&Type> {
    match ty {
        Type::Tuple(elements) => elements.iter().collect(),
        Type::Object(attributes) => attributes.values().collect(),
        _ => ty.element().into_iter().collect(),
    }
}

/// The outermost layer of the type that all of `given` convert to, with dynamic parts.
fn common_outer_type(given: &[&Type]) -> Option<Type> {
    let all = |test: &dyn Fn(&Type) -> bool| given.iter().all(|ty| test(ty));
    let first = *given.first()?;
    Some(match first {
        Type::Tuple(a) if all(&|ty| matches!(ty, Type::Tuple(b) if a.len() == b.len())) => {
            Type::tuple(a.iter().map(|_| Type::Dynamic))
        }
        Type::Object(a) if all(&|ty| matches!(ty, Type::Object(b) if a.keys().eq(b.keys()))) => {
            Type::object(a.keys().map(|name| (name, Type::Dynamic)))
        }
        Type::Set(_) if all(&|ty| matches!(ty, Type::Set(_))) => Type::set(Type::Dynamic),
        _ if all(&Type::is_sequence) => Type::list(Type::Dynamic),
        _ if all(&Type::is_mapping) => Type::map(Type::Dynamic),
        _ if all(&|ty| ty == first) => first.clone(),
        _ if all(&|ty| !ty.is_sequence() && !ty.is_mapping()) && given.contains(&&Type::String) => Type::String,
        _ => return None,
    })
}
