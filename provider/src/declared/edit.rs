//! Puts values that a person wrote into objects of a schema, whether they fit or not.

use std::borrow::Cow;

use tfcorner_proto::value::{Error, Path, Step, Type, Value};

use crate::members;
use crate::schema::{Node, Shape};

/// Values, each with the path at which to put it. The empty path is the whole object.
pub type Edits = Vec<(Path, Value)>;

/// The node one step down, also inside an attribute's type.
fn child_node<'a>(node: &'a Node, step: &Step) -> Option<Cow<'a, Node>> {
    let ty = match (node.ty(), step) {
        (Type::List(_) | Type::Set(_), Step::Attribute(_) | Step::Key(_)) | (Type::Map(_), Step::Index(_)) => None,
        _ if !matches!(node.shape(), Shape::Leaf) => return node.child(step).map(Cow::Borrowed),
        (Type::Dynamic, _) => Some(&Type::Dynamic),
        (Type::Object(types), Step::Attribute(name) | Step::Key(name)) => types.get(name),
        (Type::Tuple(types), Step::Index(index)) => types.get(*index),
        (ty, _) => ty.element(),
    };
    ty.map(|ty| Cow::Owned(Node::of(ty.clone())))
}

/// The node at `path`, if a value of `node` can have such a place.
pub fn node_at(node: &Node, path: &[Step]) -> Option<Node> {
    match path {
        [] => Some(node.clone()),
        [step, rest @ ..] => node_at(&*child_node(node, step)?, rest),
    }
}

/// `value` in the node's type. The attributes that it leaves out are unset.
pub fn fitted(node: &Node, value: &Value) -> Result<Value, Error> {
    converted(node, &with_absent_attributes(node, value))
}

/// Blocks that hold an attribute of type `any` have no type as a whole, so each member is converted by its own node.
fn converted(node: &Node, value: &Value) -> Result<Value, Error> {
    if !node.is_block() || !node.ty().has_dynamic() {
        return value.convert(node.ty());
    }
    let mut first_error = None;
    let value = node.map(value, |step, child, member| {
        converted(child, member).unwrap_or_else(|error| {
            first_error.get_or_insert(error.within(step));
            member.clone()
        })
    });
    first_error.map_or_else(|| value.convert(node.ty()), Err)
}

fn with_absent_attributes(node: &Node, value: &Value) -> Value {
    let mut value = members::map(value, |step, member| match child_node(node, &step) {
        Some(child) => with_absent_attributes(&child, member),
        None => member.clone(),
    });
    if let (Value::Object(entries), Type::Object(types)) = (&mut value, node.ty()) {
        for (name, ty) in types.iter() {
            let child = node.child(&Step::Attribute(name.clone()));
            entries.entry(name.clone()).or_insert_with(|| child.map_or(Value::Null(ty.clone()), Node::absent));
        }
    }
    value
}

/// Makes each edit that `value` has a place for, and says whether that was all of them. A value
/// that does not fit goes in as it is.
pub(crate) fn set(node: &Node, value: &mut Value, edits: &[(Path, Value)]) -> bool {
    let mut all_made = true;
    for (path, new) in edits {
        all_made &= match node_at(node, &path.0) {
            Some(target) => {
                put(value, &path.0, Some(fitted(&target, new).unwrap_or_else(|_| with_absent_attributes(&target, new))))
            }
            None => false,
        };
    }
    all_made
}

/// Takes out what is at `path`, and says whether anything was there.
pub(crate) fn remove(value: &mut Value, path: &Path) -> bool {
    put(value, &path.0, None)
}

fn put(value: &mut Value, path: &[Step], new: Option<Value>) -> bool {
    let [step, rest @ ..] = path else {
        let Some(new) = new else { return false };
        *value = new;
        return true;
    };
    let done = match (&mut *value, step, rest, new) {
        (Value::Map(_, entries) | Value::Object(entries), Step::Attribute(name) | Step::Key(name), [], new) => {
            match new {
                Some(new) => drop(entries.insert(name.clone(), new)),
                None => return entries.remove(name).is_some(),
            }
            true
        }
        (Value::List(_, items) | Value::Set(_, items) | Value::Tuple(items), Step::Index(at), [], new) => {
            let possible = *at < items.len() + usize::from(new.is_some());
            if possible {
                items.splice(*at..items.len().min(at + 1), new);
            }
            possible
        }
        (value, _, _, new) => value.at_mut(&Path(vec![step.clone()])).is_some_and(|inner| put(inner, rest, new)),
    };
    if let Value::Set(ty, items) = value {
        *value = Value::set(ty.clone(), std::mem::take(items));
    }
    done
}

/// Whether `object` has each of these values, once they are converted to the types that it has.
pub(crate) fn has_all(object: &Value, wanted: &[(Path, Value)]) -> bool {
    let has = |(path, wanted): &(Path, Value)| {
        object.at(path).is_some_and(|found| wanted.convert(&found.ty()).is_ok_and(|wanted| wanted == *found))
    };
    !object.is_null() && wanted.iter().all(has)
}

/// A value and a type by which it can be encoded, which is `ty` wherever the value fits that.
/// The wire does not tell a list from a tuple, or a map from an object.
pub(crate) fn loosened(value: &Value, ty: &Type) -> (Value, Type) {
    if value.conforms(ty).is_ok() {
        return (value.clone(), ty.clone());
    }
    let node = Node::of(ty.clone());
    let parts = members::of(value).into_iter().map(|(step, member)| {
        let wanted = if *ty == Type::Dynamic { None } else { child_node(&node, &step) };
        loosened(member, &wanted.map_or_else(|| member.ty(), |node| node.ty().clone()))
    });
    let (values, types): (Vec<_>, Vec<_>) = parts.unzip();
    let (value, own) = match (value.entries(), value.elements()) {
        (Some(entries), _) => (Value::object(entries.keys().zip(values)), Type::object(entries.keys().zip(types))),
        (_, Some(_)) => (Value::Tuple(values), Type::tuple(types)),
        _ => (value.clone(), value.ty()),
    };
    (value, if *ty == Type::Dynamic { Type::Dynamic } else { own })
}
