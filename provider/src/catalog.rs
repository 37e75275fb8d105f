//! What a provider offers: its types and functions, as data that can be put together at run time.

use std::collections::BTreeMap;
use std::sync::Arc;

use tfcorner_proto::value::{Type, Value};

use crate::{Behaviour, DefaultBehaviour, Diagnostic, Kind, Schema};

/// One type: its schema and its behaviour.
#[derive(Clone)]
pub struct Definition {
    /// Its attributes and blocks.
    pub schema: Arc<Schema>,
    pub(crate) behaviour: Arc<dyn Behaviour>,
}

impl Definition {
    pub(crate) fn new(schema: Schema, behaviour: impl Behaviour + 'static) -> Self {
        Self { schema: Arc::new(schema), behaviour: Arc::new(behaviour) }
    }
}

/// A parameter of a provider function.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Parameter {
    /// The name that the engine shows in errors.
    pub name: String,
    /// The type that the engine converts an argument to.
    pub ty: Type,
    /// Whether the engine may pass null.
    pub allow_null: bool,
    /// Whether the engine calls the function with an unknown here. If not, the result is unknown.
    pub allow_unknown: bool,
}

impl Parameter {
    /// A parameter that takes neither null nor unknown.
    pub fn new(name: &str, ty: Type) -> Self {
        Self { name: name.into(), ty, allow_null: false, allow_unknown: false }
    }
}

type Body = dyn Fn(&[Value]) -> Result<Value, Diagnostic> + Send + Sync;

/// A provider function.
#[derive(Clone)]
pub struct Function {
    /// What the reference page says of it.
    pub description: String,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) variadic: Option<Parameter>,
    /// The type of the result.
    pub returns: Type,
    /// An error points at an argument by a path that starts with the argument's index.
    pub(crate) body: Arc<Body>,
}

impl Function {
    /// The parameter that takes the argument at `index`.
    pub(crate) fn parameter(&self, index: usize) -> Option<&Parameter> {
        self.parameters.get(index).or(self.variadic.as_ref())
    }
}

/// Everything that one provider offers. Cloning shares the schemas.
#[derive(Clone)]
pub struct Catalog {
    /// The `provider` block. Its behaviour's `validate` and `configure` are called.
    pub provider: Definition,
    /// The `provider_meta` block of a module, if it takes one.
    pub meta: Option<Arc<Schema>>,
    /// The types, by kind and name.
    pub types: BTreeMap<(Kind, String), Definition>,
    /// The functions, by name.
    pub functions: BTreeMap<String, Function>,
    /// Whether the provider offers to generate configuration. If not, the engine does it.
    pub(crate) generates_config: bool,
}

impl Default for Catalog {
    fn default() -> Self {
        Self {
            provider: Definition::new(Schema::new::<&str>([]), DefaultBehaviour),
            meta: None,
            types: BTreeMap::new(),
            functions: BTreeMap::new(),
            generates_config: false,
        }
    }
}

impl Catalog {
    /// Adds a type, in place of any of the same kind and name.
    pub(crate) fn add(&mut self, kind: Kind, name: &str, schema: Schema, behaviour: impl Behaviour + 'static) {
        self.types.insert((kind, name.into()), Definition::new(schema, behaviour));
    }

    /// The type of this kind and name.
    pub fn get(&self, kind: Kind, name: &str) -> Option<&Definition> {
        self.types.get(&(kind, name.into()))
    }

    /// Why this type cannot be served over protocol 5, or `None` if it can.
    pub fn protocol5_obstacle(&self, kind: Kind, name: &str) -> Option<String> {
        if let Some(path) = self.get(kind, name)?.schema.root().first_nested_attribute() {
            return Some(format!("protocol 5 has no nested attributes, and `{name}` has `{path}`"));
        }
        if let Some(path) = self.provider.schema.root().first_nested_attribute() {
            return Some(format!("protocol 5 has no nested attributes, and the provider block has `{path}`"));
        }
        // A list resource needs the resource that it lists.
        if kind == Kind::List { self.protocol5_obstacle(Kind::Resource, name) } else { None }
    }
}
