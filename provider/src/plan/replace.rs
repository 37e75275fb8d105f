//! Replacement that no single node can see: a value that forces it went away with the object that
//! held it, or changed inside a set, where elements have no prior value to compare with.

use std::collections::BTreeSet;

use tfcorner_proto::value::{Step, Value};

use super::prior::without_recomputing;
use crate::modifier::Modifier;
use crate::schema::Node;

/// Whether the members of this node, which is not inside a set, force replacement in either way.
pub fn by_members(node: &Node, config: &Value, prior: Option<&Value>) -> bool {
    if node.is_set() {
        let replacing_part = |value: Option<&Value>| {
            let elements = value.map(|value| node.members(value)).unwrap_or_default().into_iter();
            elements.filter_map(|(_, element, value)| replacing_part(element, value)).collect::<BTreeSet<_>>()
        };
        if config.is_unknown() {
            return !replacing_part(prior).is_empty();
        }
        return replacing_part(Some(&without_recomputing(node, config, prior))) != replacing_part(prior);
    }
    let members = prior.map(|prior| node.members(prior)).unwrap_or_default();
    let gone = |step: &Step| config.member(step).is_none();
    members.iter().any(|(step, child, value)| gone(step) && replacing_part(child, value).is_some())
}

/// The part of `value` that forces replacement, if any of that is set.
fn replacing_part(node: &Node, value: &Value) -> Option<Value> {
    if node.modifiers.iter().any(|modifier| matches!(modifier, Modifier::RequiresReplace)) {
        return (*value != node.absent()).then(|| value.clone());
    }
    let parts = node.members(value).into_iter().filter_map(|(step, child, member)| {
        let name = match step {
            Step::Attribute(name) | Step::Key(name) => name,
            Step::Index(_) if node.is_set() => String::new(),
            Step::Index(index) => index.to_string(),
        };
        Some(Value::Tuple(vec![name.into(), replacing_part(child, member)?]))
    });
    let parts: BTreeSet<_> = parts.collect();
    (!parts.is_empty()).then(|| Value::Tuple(parts.into_iter().collect()))
}
