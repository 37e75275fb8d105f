//! Replacement that no single node can see: a value that forces it went away with the object that
//! held it, may come with an object that is still unknown, or changed inside a set, where elements have no prior value
//! to compare with.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_proto::value::{Step, Value};

use super::prior::without_recomputing;
use crate::modifier::Modifier;
use crate::schema::Node;

/// Whether the members of this node, which is not inside a set, force replacement in either way.
pub fn by_members(node: &Node, config: &Value, prior: Option<&Value>) -> bool {
    // Once it is known, an engine does not let an update turn into a replacement.
    if config.is_unknown() && holds_replacing_member(node) {
        return true;
    }
    if node.is_set() {
        let replacing_part = |value: Option<&Value>| {
            let elements = value.map(|value| node.members(value)).unwrap_or_default().into_iter();
            elements.filter_map(|(_, element, value)| replacing_part(element, value)).collect::<BTreeSet<_>>()
        };
        return replacing_part(Some(&without_recomputing(node, config, prior))) != replacing_part(prior);
    }
    let members = prior.map(|prior| node.members(prior)).unwrap_or_default();
    let gone = |step: &Step| config.member(step).is_none();
    members.iter().any(|(step, child, value)| gone(step) && replacing_part(child, value).is_some())
}

fn forces_replacement(node: &Node) -> bool {
    node.modifiers.iter().any(|modifier| matches!(modifier, Modifier::RequiresReplace))
}

fn holds_replacing_member(node: &Node) -> bool {
    let element = node.child(&Step::Index(0));
    let mut members = node.attributes().into_iter().flat_map(BTreeMap::values);
    element.is_some_and(forces_replacement) || members.any(|it| forces_replacement(it) || holds_replacing_member(it))
}

/// The part of `value` that forces replacement, if any of that is set.
fn replacing_part(node: &Node, value: &Value) -> Option<Value> {
    if forces_replacement(node) || (value.is_unknown() && holds_replacing_member(node)) {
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
