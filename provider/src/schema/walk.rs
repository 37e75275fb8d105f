//! Walking a value together with its schema.

use tfcorner_proto::value::{Path, Step, Value};

use super::{Node, Shape};
use crate::custom_type::CustomType;
use crate::members;

/// A place in a value, with the innermost custom type that covers it.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    /// `None` inside a leaf.
    pub node: Option<&'a Node>,
    pub custom: Option<CustomType>,
}

impl<'a> Cursor<'a> {
    pub fn of(node: &'a Node) -> Self {
        Self { node: Some(node), custom: node.custom }
    }

    pub fn child(self, step: &Step) -> Self {
        let node = self.node.and_then(|node| node.child(step));
        Self { node, custom: node.and_then(|node| node.custom).or(self.custom) }
    }
}

/// Adds the outermost paths at which `wanted` holds. Paths cannot enter a set, so a match inside one adds the set.
pub fn collect(node: &Node, value: &Value, path: Path, wanted: &dyn Fn(&Node, &Value) -> bool, found: &mut Vec<Path>) {
    if wanted(node, value) {
        return found.push(path);
    }
    let before = found.len();
    for (step, child, member) in node.members(value) {
        collect(child, member, path.child(step), wanted, found);
    }
    if node.is_set() && found.len() > before {
        found.truncate(before);
        found.push(path);
    }
}

impl Node {
    /// `value` with null in every place for which `wanted` holds.
    pub(crate) fn blank(&self, value: &Value, wanted: &dyn Fn(&Node) -> bool) -> Value {
        if wanted(self) {
            return Value::Null(self.ty().clone());
        }
        self.map(value, |_, child, member| child.blank(member, wanted))
    }

    /// The members of `value` that have a node of their own.
    pub(crate) fn members<'a>(&'a self, value: &'a Value) -> Vec<(Step, &'a Node, &'a Value)> {
        if matches!(self.shape(), Shape::Leaf) {
            return Vec::new();
        }
        members::of(value)
            .into_iter()
            .filter_map(|(step, member)| self.child(&step).map(|child| (step, child, member)))
            .collect()
    }

    /// `value` with those members replaced.
    pub(crate) fn map(&self, value: &Value, mut replace: impl FnMut(Step, &Node, &Value) -> Value) -> Value {
        if matches!(self.shape(), Shape::Leaf) {
            return value.clone();
        }
        members::map(value, |step, member| match self.child(&step) {
            Some(child) => replace(step, child, member),
            None => member.clone(),
        })
    }
}
