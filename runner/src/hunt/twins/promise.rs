//! Whether a value that is partly unknown can still become another.

use tfcorner_proto::value::{Refinement, Type, Value};

/// What a plan said that turned out false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Breach {
    Type,
    /// A known part, or a refinement. The two are one, since tight bounds make a value known.
    Value,
}

/// `None` if `truth`, which is wholly known, is one of the values that `promise` stands for.
pub fn breach(promise: &Value, truth: &Value) -> Option<Breach> {
    if !is_of(&truth.ty(), &promise.ty()) && has_same_shape(promise, truth) {
        return Some(Breach::Type);
    }
    (!can_become(promise, truth)).then_some(Breach::Value)
}

/// A tuple of another length, or an object with other keys, has another type only because it is another value.
fn has_same_shape(promise: &Value, truth: &Value) -> bool {
    match (promise, truth) {
        (Value::Tuple(ours), Value::Tuple(theirs)) => ours.len() == theirs.len(),
        _ => true,
    }
}

/// `any` on either side fits all, since a bare null has no other type.
pub fn is_of(ty: &Type, promised: &Type) -> bool {
    match (ty, promised) {
        (Type::Dynamic, _) | (_, Type::Dynamic) => true,
        (Type::List(a), Type::List(b)) | (Type::Set(a), Type::Set(b)) | (Type::Map(a), Type::Map(b)) => is_of(a, b),
        (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_of(a, b)),
        (Type::Object(a), Type::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| is_of(a, b))
        }
        _ => ty == promised,
    }
}

/// Whatever their types.
pub fn can_become(promise: &Value, truth: &Value) -> bool {
    if let Value::Unknown(_, refinement) = promise {
        return is_within(truth, refinement);
    }
    match (promise.elements().zip(truth.elements()), promise.entries().zip(truth.entries())) {
        (Some((ours, theirs)), _) if matches!(promise, Value::Set(..)) => {
            theirs.len() <= ours.len()
                && ours.iter().all(|our| theirs.iter().any(|their| can_become(our, their)))
                && theirs.iter().all(|their| ours.iter().any(|our| can_become(our, their)))
        }
        (Some((ours, theirs)), _) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(our, their)| can_become(our, their))
        }
        (_, Some((ours, theirs))) => {
            ours.keys().eq(theirs.keys()) && ours.values().zip(theirs.values()).all(|(a, b)| can_become(a, b))
        }
        _ => promise == truth || (promise.is_null() && truth.is_null()),
    }
}

fn is_within(truth: &Value, refinement: &Refinement) -> bool {
    let Refinement { not_null, prefix, min, max, min_length, max_length } = refinement;
    match truth {
        Value::Null(_) => !not_null,
        Value::String(text) => prefix.iter().all(|prefix| text.starts_with(&**prefix)),
        Value::Number(number) => {
            min.iter().all(|min| *number > min.value || (min.inclusive && *number == min.value))
                && max.iter().all(|max| *number < max.value || (max.inclusive && *number == max.value))
        }
        _ => (min_length.unwrap_or(0)..=max_length.unwrap_or(u64::MAX)).contains(&(truth.members().count() as u64)),
    }
}
