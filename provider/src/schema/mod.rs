//! Schemas: a tree of [`Node`]s, with a version and perhaps an identity.

mod node;
mod walk;

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_proto::value::{Path, Type, Value};

pub use self::node::Node;
pub(crate) use self::node::{Collection, Form, Presence, Shape};
pub(crate) use self::walk::Cursor;

/// The schema of one type, or of the provider block.
#[derive(Clone)]
pub struct Schema {
    root: Node,
    pub(crate) version: i64,
    /// The resource identity, if the type has one.
    pub identity: Option<Identity>,
}

/// The attributes that name a remote object. Each takes the value of the state's attribute of the same name.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Identity {
    /// The version of the identity schema.
    pub version: i64,
    /// The type of each attribute.
    pub attributes: BTreeMap<String, Type>,
    /// The attributes that an import may leave out.
    pub optional: BTreeSet<String>,
}

impl Identity {
    /// An identity at version 0 whose attributes are all required strings.
    pub(crate) fn of(names: &[&str]) -> Self {
        let attributes = names.iter().map(|name| (name.to_string(), Type::String)).collect();
        Self { version: 0, attributes, optional: BTreeSet::new() }
    }

    /// The object type of an identity.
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
    pub(crate) fn new<S: Into<String>>(members: impl IntoIterator<Item = (S, Node)>) -> Self {
        Node::block(members).into()
    }

    #[must_use]
    pub(crate) fn describe(self, description: &str) -> Self {
        Self { root: self.root.describe(description), ..self }
    }

    #[must_use]
    pub(crate) fn deprecated(self, message: &str) -> Self {
        Self { root: self.root.deprecated(message), ..self }
    }

    #[must_use]
    pub(crate) fn version(self, version: i64) -> Self {
        Self { version, ..self }
    }

    #[must_use]
    pub(crate) fn identity(self, identity: Identity) -> Self {
        Self { identity: Some(identity), ..self }
    }

    /// The top-level block.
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
    pub(crate) fn secret_paths(&self, value: &Value) -> BTreeSet<Path> {
        self.paths_where(value, &|node, value| (node.sensitive || node.write_only) && !value.is_null())
    }

    fn paths_where(&self, value: &Value, wanted: &dyn Fn(&Node, &Value) -> bool) -> BTreeSet<Path> {
        let mut found = Vec::new();
        walk::collect(&self.root, value, Path(Vec::new()), wanted, &mut found);
        found.into_iter().collect()
    }
}
