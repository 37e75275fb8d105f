//! Schemas: a tree of [`Node`]s, with a version and perhaps an identity.

mod node;

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_proto::value::{Path, Step, Type, Value};

pub use node::{Collection, Form, Node, Presence, Shape};

use crate::custom::CustomType;
use crate::members;

/// The schema of one type, or of the provider block.
#[derive(Clone)]
pub struct Schema {
    root: Node,
    pub version: i64,
    pub identity: Option<Identity>,
}

/// The attributes that name a remote object. Each takes the value of its namesake in the state.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Identity {
    pub version: i64,
    pub attributes: BTreeMap<String, Type>,
    /// The attributes that an import may leave out.
    pub optional: BTreeSet<String>,
}

impl Identity {
    /// An identity at version 0 whose attributes are all required strings.
    pub fn of(names: &[&str]) -> Self {
        let attributes = names.iter().map(|name| (name.to_string(), Type::String)).collect();
        Self { version: 0, attributes, optional: BTreeSet::new() }
    }

    pub fn ty(&self) -> Type {
        Type::object(self.attributes.clone())
    }
}

impl From<Node> for Schema {
    /// The schema whose top level is this block.
    fn from(root: Node) -> Self {
        Self { root, version: 0, identity: None }
    }
}

impl Schema {
    pub fn new<S: Into<String>>(members: impl IntoIterator<Item = (S, Node)>) -> Self {
        Node::block(members).into()
    }

    #[must_use]
    pub fn describe(self, description: &str) -> Self {
        Self { root: self.root.describe(description), ..self }
    }

    #[must_use]
    pub fn deprecated(self, message: &str) -> Self {
        Self { root: self.root.deprecated(message), ..self }
    }

    #[must_use]
    pub fn version(self, version: i64) -> Self {
        Self { version, ..self }
    }

    #[must_use]
    pub fn identity(self, identity: Identity) -> Self {
        Self { identity: Some(identity), ..self }
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    /// The type by which values of this schema are encoded.
    pub fn ty(&self) -> &Type {
        self.root.ty()
    }

    /// The places in `value` that the schema calls sensitive. A set with such a place inside is
    /// sensitive as a whole, as in Terraform.
    pub fn sensitive_paths(&self, value: &Value) -> BTreeSet<Path> {
        self.paths_where(value, &|node, _| node.sensitive)
    }

    /// The places in `value` that hold something sensitive or write-only.
    pub fn secret_paths(&self, value: &Value) -> BTreeSet<Path> {
        self.paths_where(value, &|node, value| (node.sensitive || node.write_only) && !value.is_null())
    }

    fn paths_where(&self, value: &Value, wanted: &dyn Fn(&Node, &Value) -> bool) -> BTreeSet<Path> {
        let mut found = Vec::new();
        collect(&self.root, value, Path(Vec::new()), wanted, &mut found);
        found.into_iter().collect()
    }
}

/// A place in a value, with the innermost custom type that covers it.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    /// `None` inside a leaf.
    pub node: Option<&'a Node>,
    pub custom: Option<CustomType>,
}

impl<'a> Place<'a> {
    pub fn of(node: &'a Node) -> Self {
        Self { node: Some(node), custom: node.custom }
    }

    pub fn child(self, step: &Step) -> Self {
        let node = self.node.and_then(|node| node.child(step));
        Self { node, custom: node.and_then(|node| node.custom).or(self.custom) }
    }
}

fn collect(node: &Node, value: &Value, path: Path, wanted: &dyn Fn(&Node, &Value) -> bool, found: &mut Vec<Path>) {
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
    pub fn blank(&self, value: &Value, wanted: &dyn Fn(&Node) -> bool) -> Value {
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
